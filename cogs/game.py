"""/game: guess who is being imitated, or whether a message is real."""

import asyncio
import functools
from contextlib import suppress
from datetime import timedelta

import discord
from discord import app_commands

from alison.bot import PRIVATE, Alison, Cog, Interaction, button, edit, escape, row, scope_of, send
from alison.bot.again import again, mark, named, owners, take_down
from alison.bot.messages import author_of, place_of
from alison.bot.sending import take_over
from alison.errors import AlisonError
from alison.services.game import Games, Round
from alison.services.settings import Setting
from alison.store.records import Author, name_id
from alison.store.stats import Said
from alison.text import shorten

SECONDS = Setting("game_seconds", 30, "How long a round of /game lasts.", limits=(10, 600))

_SHOWN = 15


class Game(Cog):
    """Guessing games."""

    settings = (SECONDS,)
    group = app_commands.Group(name="game", description="Guess who is talking, or what is real.", guild_only=True)

    def __init__(self, bot: Alison) -> None:
        super().__init__(bot)
        self.games = self.app[Games]
        self._playing: set[int | None] = set()

    @group.command()
    async def who(self, interaction: Interaction) -> None:
        """Who is this? Guess which of four people is being imitated."""
        await self._start(interaction, who=True)

    @group.command()
    async def real(self, interaction: Interaction) -> None:
        """Real or fake? Guess whether a member really said it."""
        await self._start(interaction, who=False)

    @group.command(extras=PRIVATE)
    async def join(self, interaction: Interaction) -> None:
        """Let Real or fake? show your real messages."""
        await self.games.join(scope_of(interaction).guild_id, interaction.user.id)
        await send(
            interaction,
            "Your real messages, old ones too, may now come up in `/game real`, for people who could already read "
            "them. Press Strike under any that should not come up again, or stop with `/game leave`.",
        )

    @group.command(extras=PRIVATE)
    async def leave(self, interaction: Interaction) -> None:
        """Keep your real messages out of Real or fake?"""
        await self.games.leave(scope_of(interaction).guild_id, interaction.user.id)
        await send(interaction, "Your real messages stay out of the game. You can still guess.")

    @group.command()
    async def scores(self, interaction: Interaction) -> None:
        """See who has guessed best."""
        standings = await self.games.scores(scope_of(interaction), _place(interaction))
        lines = [
            f"{rank}. {escape(each.name)}: **{each.right:,}** of {each.played:,} right"
            for rank, each in enumerate(standings[:_SHOWN], 1)
        ]
        await send(interaction, "\n".join(["### Scoreboard", *(lines or ["Nobody has played yet; try `/game who`."])]))

    @button
    async def delete(self, interaction: Interaction, allowed: str) -> None:
        """Take a round down."""
        await take_down(interaction, allowed, "Only the member in this round, the asker or a moderator")

    @button
    async def strike(self, interaction: Interaction, author_id: str, message_id: str, text_mark: str) -> None:
        """Take down a round that showed a real message, which then never comes up again."""
        if author_id == str(interaction.user.id):
            guild_id = scope_of(interaction).guild_id
            await self.games.strike(guild_id, int(author_id), int(message_id), int(text_mark))
        await take_down(interaction, author_id, "Only the member who said it, or a moderator,")

    async def _start(self, interaction: Interaction, *, who: bool) -> None:
        if interaction.channel_id in self._playing:
            raise AlisonError("A round is running in this channel; have a guess at that one.")
        self._playing.add(interaction.channel_id)
        try:
            if interaction.type is discord.InteractionType.component:
                await _answer_anew(interaction)
            round_ = await (self.games.who if who else self.games.real_or_fake)(scope_of(interaction))
            await self._ask(interaction, round_, who)
        except BaseException:
            self._playing.discard(interaction.channel_id)
            raise

    async def _ask(self, interaction: Interaction, round_: Round, who: bool) -> None:
        seconds = self.app.settings.get(scope_of(interaction).guild_id, SECONDS)

        async def guess(choice: int, press: Interaction) -> None:
            self.bot.admit(self, press.guild_id, None)
            await self.games.guess(scope_of(press).guild_id, round_, author_of(press.user), choice)
            await send(press, f"You guessed **{escape(round_.choices[choice])}**.", private=True)

        async def remove(press: Interaction) -> None:
            # A bystander gets the same refusal whatever the answer is.
            if round_.real and press.user.id == round_.speaker.id:
                await self.strike(press, *_to_strike(round_.real))
            else:
                await self.delete(press, owners(interaction.user, [round_.speaker]))
            timer.cancel()

        async def wait() -> None:
            try:
                await asyncio.sleep(seconds)
            finally:
                self.bot.buttons.expire(*buttons)
                self._playing.discard(interaction.channel_id)
            with suppress(discord.NotFound):
                await self._reveal(interaction, round_, who)

        # These buttons have random ids, which cannot give the answer away.
        passing = functools.partial(self.bot.buttons.passing, seconds=seconds + 60)
        buttons = [
            passing(functools.partial(guess, choice), label=label, style=discord.ButtonStyle.primary)
            for choice, label in enumerate(round_.choices)
        ]
        buttons.append(passing(remove, label="Delete" if who else "Strike"))
        ends = discord.utils.format_dt(discord.utils.utcnow() + timedelta(seconds=seconds), "R")
        question = "Who is this?" if who else f"Real or fake? Did {named(round_.speaker)} say this?"
        small_print = mark("Generated imitation" if who else "May be a generated imitation", interaction.user)
        content = f"### {question}\n{_quoted(round_)}\nOne guess each. The answer comes {ends}.\n{small_print}"
        await send(interaction, content, view=row(*buttons))
        timer = self.app.spawn(wait())

    async def _reveal(self, interaction: Interaction, round_: Round, who: bool) -> None:
        scope, next_round = scope_of(interaction), again(self, functools.partial(self._start, who=who))
        if not await self.games.stands(scope, round_):
            await edit(interaction, "This round is off: its text was withdrawn.", view=row(next_round))
            return
        results = await self.games.settle(scope, _place(interaction), round_)
        name = named(round_.speaker)
        verdict = f"That was {name}!" if who else f"Real: {name} said it!" if round_.real else "Fake!"
        small_print = mark(
            f"{'Real message from' if round_.real else 'Generated imitation of'} {name}", interaction.user
        )
        if round_.real:
            remove = self.button(self.strike, *_to_strike(round_.real), label="Strike")
        else:
            remove = self.button(self.delete, owners(interaction.user, [round_.speaker]), label="Delete")
        content = f"### {verdict}\n{_quoted(round_)}\n{_winners(results)}\n{small_print}"
        await edit(interaction, content, view=row(next_round, remove))


async def _answer_anew(press: Interaction) -> None:
    """Make the press's own answer a new message, so that the reveal edits that and not the round before."""
    await take_over(press)
    await press.response.defer(thinking=True)
    press.extras["placeholder"] = False


def _to_strike(real: Said) -> tuple[str, str, str]:
    return str(real.author_id), str(real.id), str(name_id(real.text))


def _place(interaction: Interaction) -> int:
    """The channel whose audience saw a round. A private thread has its own."""
    place = place_of(interaction.channel)
    return place[0] if place else interaction.channel_id or 0


def _quoted(round_: Round) -> str:
    return "> " + escape(round_.text).replace("\n", "\n> ")


def _winners(results: dict[Author, bool]) -> str:
    right = [named(player) for player, won in results.items() if won]
    if not right:
        return "Nobody got it." if results else "Nobody guessed."
    return f"{len(right):,} of {len(results):,} got it: {shorten(', '.join(right), 500)}"


setup = Game.setup
