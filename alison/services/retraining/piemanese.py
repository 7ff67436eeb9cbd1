"""Refit each taught speaker's boldness, or rebuild the Piemanese model that ships."""

import json
from collections import defaultdict

from alison.engines.piemanese.dialect import Dialect
from alison.engines.piemanese.tokens import Pair, words_of
from alison.errors import AlisonError
from alison.services.models import Sources
from alison.services.notes import NOBODY
from alison.services.piemanese import LEANS, Teaching, Translating
from alison.services.retraining import Build, Outcome, Scores, Task, held_out
from alison.training.piemanese.refitting import LEAST_SENTENCES, best_lean, errors
from alison.wording import counted


async def retrain(task: Task) -> Outcome:
    """Taught pairs work at once. This finds, from their sentences, how readily to change each speaker's other words."""
    translating, notes = task.app[Translating], await task.app[Teaching].everything(task.scope)
    taught: dict[int, list[Pair]] = defaultdict(list)
    for note in notes:
        taught[note.member_id].append((note.value[0], note.value[1]))
    shared = taught.pop(NOBODY, [])
    leans: dict[int, float] = {}
    before = after = scored = 0
    for done, (speaker_id, pairs) in enumerate(taught.items()):
        task.progress("Fitting speakers", done, len(taught))
        words, sentences = ([pair for pair in pairs if (" " in pair[0]) == long] for long in (False, True))
        if len(sentences) < LEAST_SENTENCES:
            continue
        translator, (fitted, judged) = await translating.translator(), held_out(sorted(sentences))
        leans[speaker_id] = best_lean(translator, fitted, words, shared)
        old = await translating.lean(task.scope, speaker_id)
        before += errors(translator, Dialect([*words, *fitted], shared, old), judged)
        after += errors(translator, Dialect([*words, *fitted], shared, leans[speaker_id]), judged)
        scored += sum(len(words_of(english)) for _, english in judged)
    if not leans:
        return Outcome(
            f"There was nothing to learn from: no speaker has {LEAST_SENTENCES} taught sentences yet. "
            "What has been taught is already in use."
        )
    (task.out / LEANS).write_text(json.dumps(leans), encoding="utf-8")
    used = [note for note in notes if note.member_id in leans]
    return Outcome(
        f"Refitted {counted(len(leans), 'speaker')} from {counted(len(used), 'taught pair')}: "
        f"bolder for {sum(lean > 0 for lean in leans.values())}, "
        f"more careful for {sum(lean < 0 for lean in leans.values())}.",
        Sources(set(leans), {note.channel_id for note in used if note.channel_id}),
        Scores("Word error rate", before / scored, after / scored, higher_is_better=False),
    )


def rebuild(build: Build) -> str:
    """Build the lexicon and the weights. Options: `vectors`, a spaCy pipeline's folder, and `speakers` to invent."""
    if unknown := build.settings.keys() - {"vectors", "speakers"}:
        raise AlisonError(f"piemanese has no option called {min(unknown)}; it has speakers and vectors.")
    speakers = build.settings.get("speakers", "120")
    if not (speakers.isdecimal() and 0 < int(speakers) <= 2000):
        raise AlisonError("speakers must be a whole number from 1 to 2,000.")
    from alison.training.piemanese import building

    return building.build(
        build.data, build.out, build.seed, int(speakers), build.settings.get("vectors"), build.progress
    )
