"""A guild's sentiment model is the shipped one, plus a tone for each of its custom emoji."""

import json
from dataclasses import fields

from alison.config import nearest
from alison.engines import oat
from alison.errors import AlisonError
from alison.services.models import Sources
from alison.services.retraining import Build, Outcome, Task
from alison.services.sentiment import EMOJI_FILE, Sentiment
from alison.store import messages
from alison.text.display import CUSTOM_EMOJI
from alison.wording import counted

_MOST_LISTED = 30
_LAST_SEQ = 2**62


async def retrain(task: Task) -> Outcome:
    """Give each custom emoji the average tone of the messages that it appears in."""
    selection = await task.app.select(task.scope)
    rows: list[messages.Row] = []
    after = read = 0
    while True:
        async with task.app.store.read() as db:
            page = await messages.page(db, selection, after, _LAST_SEQ, ("text", "author_id", "channel_id"))
        if not page:
            break
        rows += [row for row in page if CUSTOM_EMOJI.search(row[1])]
        after, read = page[-1][0], read + len(page)
        task.progress("Reading messages", read, 0)
    sentiment = task.app[Sentiment]
    tones = oat.emoji_tones(await sentiment.analyser(task.scope, learned=False), [row[1] for row in rows])
    if not tones:
        return Outcome(
            f"There was nothing to learn from: no custom emoji is in {oat.FEWEST_USES} stored messages that say more."
        )
    (task.out / EMOJI_FILE).write_text(json.dumps({name: each.tone for name, each in tones.items()}), encoding="utf-8")
    overridden = await sentiment.slang(task.scope.guild_id)
    lines = [
        f"{name} {each.tone:+.2f}, from {counted(each.messages, 'message')}"
        + ("; an admin's tone outranks it" if name in overridden else "")
        for name, each in sorted(tones.items(), key=lambda item: -item[1].messages)[:_MOST_LISTED]
    ]
    more = [f"and {len(tones) - len(lines):,} more, which `/admin slang list` shows."] * (len(tones) > len(lines))
    report = "\n".join([f"I learned the tone of {counted(len(tones), 'custom emoji', 'custom emoji')}:", *lines, *more])
    return Outcome(report, Sources({row[2] for row in rows}, {row[3] for row in rows}))


def rebuild(build: Build) -> str:
    """Build the lexicon and the network from labelled corpora."""
    from alison.training.sentiment import building, knowledge, lexicon, sources
    from alison.training.vectors import WordVectors

    sizes = dict(build.settings)
    folder = sizes.pop("vectors", None)
    known = [each.name for each in fields(building.Recipe)]
    for name, value in sizes.items():
        if name not in known:
            raise AlisonError(f"sentiment has no option {name}; did you mean {nearest(name, [*known, 'vectors'])}?")
        if not (value.isdecimal() and int(value)):
            raise AlisonError(f"{name} must be a whole number above 0.")
    recipe = building.Recipe(**{name: int(value) for name, value in sizes.items()})
    corpora = sources.corpora(build.data)
    training, held_out = building.split(corpora, build.seed)
    build.progress("Building the lexicon", 0, 0)
    labelled = [row for corpus in training for row in corpus]
    gathered = knowledge.gather(labelled, WordVectors(folder), lexicon.open_wordnet(), recipe.words)
    trainer = building.Trainer(training, gathered, recipe, build.seed, build.progress)
    building.write(trainer.student(trainer.opinions()), gathered, build.out)
    score = building.macro_f1(oat.Analyser(oat.Model(build.out)), [row for corpus in held_out for row in corpus])
    return (
        f"Trained on {counted(len(labelled), 'labelled text')}. Macro-F1 on a held-out twentieth: {score:.1f}.\n"
        f"The lexicon has {len(gathered.positives):,} positive and {len(gathered.negatives):,} negative entries."
    )
