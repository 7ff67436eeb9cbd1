"""Damaged input to the parsers that ALISON has of its own: each gives a result or a plain error, and nothing else."""

import json
import os
import random
import re
from contextlib import suppress

import pytest

from alison.engines.conlang import dictionary
from alison.engines.conlang.parsing import Parser
from alison.errors import AlisonError
from alison.services.importing import Importing, Options
from tests.importers.test_exports import ROWS, WRITERS

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "20"))
PIECES = [
    *'{}[]()<>",;:&@+-*\\\n\t\0#',
    *("null", "true", "[]", "{}", '""', "-1", "1e999", "1.5", "9" * 25, "\\ud800", "\\u0000", " or ", "\u202e", "🐸"),
    *("9999-12-31T23:59:59-23:00", "0001-01-01T00:00:00+23:00"),
]
OWN = {"id": 7, "channel": "pond", "author": "newt", "time": "2025-01-01T10:00:00+00:00", "text": "soup", "reply_to": 6}
EXPORTED = OWN | {"message_id": "70", "guild_id": "1", "channel_id": "2", "author_id": "3", "thread_id": "4"}
NOTE = {"cog": "motto", "key": "a", "value": {"b": 1}, "guild_id": "1", "member_id": "3", "source_id": "70"}
SAMPLES = {
    **{writer.__name__: "".join(writer(ROWS)) for writer in WRITERS},
    "jsonl": "".join(json.dumps(line) + "\n" for line in (OWN, EXPORTED, NOTE)),
    "pairs": "how are you\tfine thanks\n" * 4,
}


def damaged(text, rng):
    """The text with a few values or marks replaced, repeated or dropped."""
    parts = re.findall(r'"[^"\n<>]*"|\w+|.', text, re.DOTALL)
    for _ in range(rng.randint(1, 3)):
        piece = rng.choice(PIECES)
        parts[rng.randrange(len(parts))] = rng.choice([piece, piece, f'"{piece}"', rng.choice(parts), ""])
    return "".join(parts)


@pytest.mark.parametrize("name", SAMPLES)
async def test_importing(app, tmp_path, name):
    rng, path = random.Random(name), tmp_path / "sample"
    for _ in range(ROUNDS):
        path.write_text(damaged(SAMPLES[name], rng), encoding="utf-8")
        (report,) = await app[Importing].run(1, [path], Options())
        assert report.error.endswith(".") if report.error else report.format, path.read_text(encoding="utf-8")


def test_link_grammar_dictionaries():
    rng, read = random.Random(0), 0
    sample = "LEFT-WALL: W+;\n<p>: W- & {@A+} & B+;\na b: <p> or (Aa- & C+); % soup\nc: C- & B-;\n"
    for _ in range(10 * ROUNDS):
        with suppress(AlisonError):
            assert Parser(dictionary.read(damaged(sample, rng))).accepts(["a", "b", "c"]) in (True, False)
            read += 1
    assert 0 < read < 10 * ROUNDS
