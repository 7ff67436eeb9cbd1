"""A guild for one test, whose members each speak a vocabulary that nobody else has."""

import gzip
import itertools
import json
import random
from dataclasses import dataclass

from tests.loopback import Answer, Channel, Discord, Message, User, until

SYLLABLES = ("ba", "de", "fi", "go", "hu", "la", "me", "ni", "po", "ru", "sa", "te", "vi", "wo", "zu")
_marks = ("qz" + "".join(parts) for parts in itertools.product(SYLLABLES, repeat=2))


@dataclass
class Voice:
    """Every word of these messages starts with `mark`, so any trace of them can be recognised."""

    member: User
    mark: str
    messages: list[Message]

    def heard_in(self, answer: Answer | Message) -> bool:
        return self.mark in answer.text.casefold()


class Scene:
    def __init__(self, discord: Discord):
        self.discord, self.guild = discord, discord.add_guild()
        self.general = self.guild.general

    def member(self, name="member", *roles) -> User:
        return self.discord.add_member(self.guild, name, *roles)

    async def learn(self, channel: Channel | None = None):
        return await self.discord.slash("admin learn", channel=channel or self.general, enabled=True)

    async def channel(self, name: str, **fields) -> Channel:
        """A new channel, with learning enabled."""
        channel = self.discord.add_channel(self.guild, name, **fields)
        await self.learn(channel)
        return channel

    def talk(self, channel: Channel | None = None, member: User | None = None, suffix="", **fields) -> Voice:
        """Enough messages to imitate."""
        mark = next(_marks)
        rng, member = random.Random(mark), member or self.member()
        lines = [" ".join(mark + each for each in rng.sample(SYLLABLES, rng.randint(5, 9))) for _ in range(50)]
        said = [self.discord.say(channel or self.general, member, line + suffix, **fields) for line in lines]
        return Voice(member, mark, said)

    async def imitate(self, at: Channel | None = None, **options) -> Answer:
        """Asked by a new member each time, whom no cooldown holds back."""
        return await self.discord.slash("imitate", at=at or self.general, by=self.member("asker"), **options)

    async def speaks(self, voice: Voice, at: Channel | None = None) -> bool:
        """Whether the voice's words come out, as that member's or as the whole server's."""
        answers = [await self.imitate(at, member=voice.member), await self.imitate(at, about=voice.mark + "ba")]
        # A refusal may echo the topic, and nothing else of the voice.
        return any(voice.mark in answer.text.casefold().replace(voice.mark + "ba", "") for answer in answers)

    async def confirm(self, path: str, by: User | None = None, **options) -> Answer:
        """Use a command that deletes, press its red button, and wait for the outcome."""
        question = await self.discord.slash(path, at=self.general, by=by, **options)
        red = next(button for button in question.message.buttons if button["style"] == 4)
        answer = await self.discord.click(question, red["label"])
        await until(lambda: not answer.content.startswith("Working"))
        return answer

    async def stored(self, member: User, at: Channel | None = None) -> list[str]:
        """The member's texts, by their own export."""
        answer = await self.discord.slash("privacy export", at=at or self.general, by=member)
        data = [gzip.decompress(file.data) if file.name.endswith(".gz") else file.data for file in answer.message.files]
        return [json.loads(line)["text"] for part in data for line in part.splitlines()]
