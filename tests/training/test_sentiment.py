import random
from types import SimpleNamespace

import numpy as np
import pytest

from alison.engines import oat
from alison.errors import AlisonError
from alison.training.sentiment import sources
from alison.training.sentiment.examples import Writer


def test_no_entry_has_two_tones():
    signs = {}
    for entry in sources.entries():
        assert entry.text
        assert signs.setdefault(entry.text, np.sign(entry.tone)) == np.sign(entry.tone), entry.text


def test_every_template_is_filled():
    writer = Writer(sources.entries(), ["soup"], random.Random(0))
    for text, shares in (writer.example() for _ in range(2000)):
        assert "{" not in text
        assert sum(shares) == pytest.approx(1)


def test_a_corpus_is_read_as_people_save_it(tmp_path):
    path = tmp_path / "chat.train.tsv"
    path.write_bytes("\ufefflabel\ttext\r\nPositive\tyay \r\n\r\nneutral\ta\tb".encode())
    assert sources.corpora(tmp_path) == [[("positive", "yay"), ("neutral", "a\tb")]]
    path.write_text("positive\tyay\npositive,yay\n")
    with pytest.raises(AlisonError, match="Line 2"):
        sources.corpora(tmp_path)


def sense(word):
    lemma = SimpleNamespace(name=lambda: word, antonyms=list)
    return SimpleNamespace(
        pos=lambda: "a",
        lexname=lambda: "adj.all",
        definition=lambda: word,
        lemma_names=lambda: [word],
        lemmas=lambda: [lemma],
        similar_tos=list,
    )


@pytest.mark.slow
def test_a_build_learns_its_corpus(app, tmp_path, monkeypatch):
    msgpack = pytest.importorskip("msgpack")
    pytest.importorskip("sklearn")
    pytest.importorskip("wordfreq")
    from alison.progress import quietly
    from alison.services.retraining import Retraining
    from alison.training.sentiment import knowledge, lexicon
    from alison.training.vectors import WordVectors

    # spaCy's keys for "coffee" and "apple".
    (tmp_path / "key2row").write_bytes(msgpack.packb({3197928453018144401: 0, 8566208034543834098: 1}))
    with (tmp_path / "vectors").open("wb") as file:
        np.save(file, np.eye(2, dtype=np.float32))
    assert WordVectors(str(tmp_path)).of(["apple", "tea", "coffee"]).tolist() == [[0, 1], [0, 0], [1, 0]]
    monkeypatch.setattr(lexicon, "open_wordnet", lambda: SimpleNamespace(synsets=lambda word, _: [sense(word)]))
    monkeypatch.setattr(knowledge, "top_n_list", lambda *_: ["apple"])
    monkeypatch.setattr("alison.training.sentiment.teaching._BUCKETS", 4093)
    monkeypatch.setattr("alison.training.sentiment.network._STOCK", 1 << 19)
    rows = "positive\tthe coffee is here\nnegative\tthe apple is here\nneutral\tthe table is here\n"
    (tmp_path / "menu.train.tsv").write_text(rows * 300)
    sizes = {"vectors": str(tmp_path), "teachers": "1", "examples": "4", "remixes": "1", "epochs": "8"}

    with pytest.raises(AlisonError, match="did you mean epochs"):
        app[Retraining].rebuild("sentiment", tmp_path, tmp_path / "out", 0, {"epoch": "1"}, quietly)
    report = app[Retraining].rebuild("sentiment", tmp_path, tmp_path / "out", 0, sizes, quietly)
    assert "held-out twentieth: 100.0" in report
    (verdict,) = oat.Analyser(oat.Model(tmp_path / "out")).verdicts(["the apple is here"])
    assert verdict.label == "negative"
