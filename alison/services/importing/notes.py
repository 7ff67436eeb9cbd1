"""Restoring cogs' notes from an export."""

from collections.abc import Sequence

from alison.importers import NoteLine
from alison.services.consent import starting_times
from alison.store import Connection, imports, removal
from alison.store.records import NOBODY, PLAYGROUND, Author, Note


async def restore(db: Connection, guild_id: int, lines: Sequence[NoteLine]) -> int:
    """Store the notes that are new and that nothing has ruled out since, and count them."""
    batch = [
        (line.cog, Note(line.key, line.value, **{name: line.ids[name] for name in line.ids.keys() & Note._fields}))
        for line in lines
        if guild_id == PLAYGROUND or line.ids.get("guild_id", PLAYGROUND) in (guild_id, PLAYGROUND)
    ]
    people = {each for _, note in batch for each in (note.member_id, note.source_author_id) if each}
    times = await starting_times(db, {(guild_id, each): Author(each, "", "") for each in people})
    # A note has no time, so it may be older than any opt-out or purge that touches it.
    gone = {member_id for (_, member_id), since in times.items() if since > 0}
    buried = await removal.buried(db, guild_id, [note.source_id for _, note in batch if note.source_id])
    purges = [match for match, _ in await removal.past_purges(db, guild_id)]

    def allowed(note: Note) -> bool:
        about = {note.member_id, note.source_author_id or NOBODY}
        purged = any(
            (match.author_id in about if match.author_id else note.channel_id is not None)
            and match.channel_id in (None, note.channel_id, note.thread_id)
            for match in purges
        )
        return not purged and gone.isdisjoint(about) and note.source_id not in buried

    return await imports.restore_notes(db, guild_id, [(cog, note) for cog, note in batch if allowed(note)])
