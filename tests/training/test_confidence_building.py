import random

import numpy as np
import pytest

from alison.engines.confidence import Scorer, Source, split
from alison.errors import AlisonError
from alison.progress import quietly
from alison.training.confidence import building, resources, sentences
from alison.training.confidence.growing import Growth
from alison.training.confidence.sentences import Sentence

RATED = [
    Sentence(rating, text) for text, ratings in {"the bold": (4, 4, 4), "meek": (1, 2, 3)}.items() for rating in ratings
]
RATED += [Sentence(5, "alligator"), *[Sentence(5, "mighty")] * 3]
SENSES = {
    "bold": [(["bold", "heroic"], "mighty"), (["brash", "meek"], "meek swagger")],
    "heroic": [(["epic"], "mighty")],
}


def grown(seed=0):
    growth = Growth(RATED, random.Random(seed))
    growth.spread(lambda word: SENSES.get(word, []), str.isalpha)
    return growth


def test_words_need_three_sentences_and_stop_words_are_neutral():
    entries = grown().entries()
    assert entries["meek"][:3] == (2, Source.SENTENCES, 3)
    assert entries["the"][:2] == (3, Source.STOP_WORD)
    assert "alligator" not in entries


def test_scores_spread_with_a_nudge_toward_the_definition():
    entries = grown().entries()
    assert 4 < entries["heroic"].score <= 4.2
    assert 3.8 <= entries["brash"].score < 4
    assert entries["epic"].score > entries["heroic"].score
    assert (entries["epic"].source, entries["epic"].origin) == (Source.SYNONYM, "heroic")
    assert entries["swagger"].source == Source.DEFINITION
    assert entries["swagger"].score == pytest.approx(4, abs=0.2)
    assert entries == grown().entries() != grown(1).entries()


def test_neighbours_are_filled_three_levels_deep_and_no_further():
    # Words along an arc, where each sees the four on either side.
    words = [f"w{step}" for step in range(40)]
    words[10] = "bold"
    vectors = {word: np.float32([np.cos(step / 20), np.sin(step / 20)]) for step, word in enumerate(words)}
    growth = grown()
    growth.fill(vectors, 1000)
    entries = growth.entries()
    assert [entries[word].number for word in ("w14", "w18", "w22")] == [1, 2, 3]
    assert entries["w22"][:2] == (4, Source.NEIGHBOUR)
    assert "w23" not in entries


def test_ratings_are_read_as_saved_and_a_bad_line_is_named(tmp_path):
    file = tmp_path / "rated.tsv"
    file.write_bytes("\ufeff4.5\tsure\r\n\r\n2\tum\r\n".encode())
    assert sentences.read(file) == [(4.5, "sure"), (2, "um")]
    file.write_text("4\tsure\n9\tum\n")
    with pytest.raises(AlisonError, match=r"Line 2 of rated\.tsv"):
        sentences.read(file)


def test_a_small_build_writes_a_model_that_has_learned(tmp_path, monkeypatch):
    pytest.importorskip("onnx")
    rated = [Sentence(4.5, "i am sure"), Sentence(1.5, "i am lost")] * 40
    words = ["sure", "lost", "i", "am", *(a + b + "x" for a in "bcdfghjklmnpqrstvwxz" for b in "bcdfghjklmnpqrstvwxz")]
    table = np.random.default_rng(0).normal(size=(len(words), 16)).astype(np.float32) / 4
    monkeypatch.setattr(sentences, "rated", lambda: rated)
    monkeypatch.setattr(resources, "wordnet_senses", lambda: lambda word: [(words[4:], "")] if word == "sure" else [])
    monkeypatch.setattr(resources, "word_vectors", lambda *_: dict(zip(words, table, strict=True)))
    monkeypatch.setattr(resources, "polarities", dict)
    (tmp_path / "findings.tsv").write_text("3\tit may rain\n")
    report = building.build(tmp_path / "findings.tsv", "", tmp_path, epochs=4, seed=0, progress=quietly)
    assert "80 rated sentences" in report
    high, low = Scorer(tmp_path).scores([split("I'm sure"), split("I'm lost")])
    assert high > low + 1
