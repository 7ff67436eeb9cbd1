"""Which of a file's channels are imported, who will hear their text, and what to tell the person about that."""

from collections.abc import Collection, Iterable, Iterator, Mapping

from alison.importers import DIRECT, Document, Place
from alison.services.importing.report import Options
from alison.store import Connection, guilds
from alison.store.records import PERSONAS, PLAYGROUND, Channel

OTHER_GUILD = "another server"


class Places:
    """The channels of one file."""

    def __init__(self, guild_id: int, options: Options, document: Document, known: Collection[int]) -> None:
        self._guild_id = guild_id
        self._options = options
        self._document = document
        self._known = known
        self._seen: set[Place] = set()
        self._left_out: set[str] = set()
        self._fates: dict[str, dict[int, str]] = {"unused": {}, "unsure": {}, "shared": {}, "own": {}}

    def exclusion(self, place: Place) -> str | None:
        """Why the channel's messages are left out, if they are."""
        package = self._document.guilds
        if place.closed:
            reason = None if place.closed == DIRECT and self._options.direct else place.closed
        elif package is None or self._options.all_guilds or place.guild_id == self._guild_id or place.id in self._known:
            reason = None
        else:
            # The playground is no guild, so one guild's text mixes with nothing there.
            alone = self._guild_id == PLAYGROUND and list(package) == [place.guild_id]
            reason = None if alone else OTHER_GUILD
        if reason:
            self._left_out.add(reason)
        return reason

    async def save(self, db: Connection, channels: Mapping[Place, Channel]) -> None:
        """Store the channels that are new, and share those that the guild lacks if that was asked for."""
        new = {place: each for place, each in channels.items() if place not in self._seen and each.id != PERSONAS}
        self._seen.update(channels)
        if not new:
            return
        await guilds.save_channels(db, self._guild_id, list(new.values()))
        stored = {each.id: each for each in await guilds.channels_of(db, self._guild_id)}
        for place, channel in new.items():
            here = stored[channel.id]
            if not here.shared and (fate := self._fate(place, here)):
                self._fates[fate][here.id] = f"#{here.name}"
                if fate == "shared":
                    await guilds.save_channels(db, self._guild_id, [here._replace(shared=True)], ["shared"])

    def _fate(self, place: Place, channel: Channel) -> str | None:
        present, share = self._options.channels, self._options.share
        if channel.enabled if present is None else channel.id in present:
            return "own" if share else None
        if share:
            return "shared"
        foreign = channel.id < 0 or place.closed or place.guild_id not in (None, self._guild_id)
        if present is not None or foreign or place.thread_id == place.id:
            return "unused"
        return None if place.guild_id else "unsure"

    def notices(self, served: Collection[int]) -> Iterator[str]:
        """Sentences on where the text went. `served` holds the guilds in which the bot learns."""
        terminal = self._options.terminal
        yield from self._destination(served)
        if DIRECT in self._left_out:
            yield "Direct messages were left out" + ("; --dms includes them." if terminal else ".")
        if OTHER_GUILD in self._left_out and terminal:
            package = self._document.guilds or {}
            others = _listed(f"{name} ({each})" for each, name in package.items() if each != self._guild_id)
            yield (
                f"Messages from {others or 'other servers'} were left out. "
                "Choose a server with --guild ID, or add --all-guilds."
            )
        if self._guild_id == PLAYGROUND:
            return
        again = f"To let it shape answers everywhere, import again with {'--share' if terminal else '`share: True`'}."
        sentences = {
            "unused": f"is unused until it is shared, since it belongs to no channel of this server. {again}",
            "unsure": f"is unused until it is shared, unless the server has that channel. {again}",
            "shared": "now shapes answers in every channel.",
            "own": "keeps that channel's audience; `/admin learn` can share it.",
        }
        for fate, names in self._fates.items():
            if names:
                yield f"Text from {_listed(names.values())} {sentences[fate]}"

    def _destination(self, served: Collection[int]) -> Iterator[str]:
        others = sorted({place.guild_id for place in self._seen if place.guild_id} - {self._guild_id})
        target = "the terminal's playground" if self._guild_id == PLAYGROUND else f"guild {self._guild_id}"
        if others and not self._options.terminal:
            yield "That is from another server than this one."
        elif others and not self._options.all_guilds:
            yield (
                f"That is from guild {_listed(map(str, others))}, but went to {target}. "
                f"For the bot to use it there, import it with --guild {others[0]}."
            )
        elif self._guild_id == PLAYGROUND and self._seen and (served or self._document.format.startswith("dce-")):
            option = f"--guild {next(iter(served)) if len(served) == 1 else 'ID'}"
            yield f"That went to {target}. For the bot to use it in a server, import it with {option}."


def _listed(each: Iterable[str]) -> str:
    names = list(each)
    return ", ".join(names[:5]) + (f" and {len(names) - 5:,} more" if len(names) > 5 else "")
