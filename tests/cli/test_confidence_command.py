import json

import pytest


def test_text_gives_one_score(alison):
    assert float(alison("confidence", "I", "am", "the", "best").out) > 4


def test_every_line_of_input_gets_a_line(alison):
    lines = "I am the worst\r\n\r\nDas ist wirklich ein sehr schönes Haus\r\nhttps://example.org\r\n"
    low, *rest = alison("confidence", stdin=lines).out.splitlines()
    assert float(low) < 2.2
    assert rest == ["", "3.00 (not English)", "3.00 (no words)"]


def test_classic_averages_the_words_that_json_lists(alison):
    record, blank = map(
        json.loads, alison("confidence", "--json", "--classic", stdin="Maybe the best\n\n").out.splitlines()
    )
    words, scores = zip(*record["words"], strict=True)
    assert words == ("maybe", "the", "best")
    assert record["score"] == pytest.approx(sum(scores) / 3, abs=0.001)
    assert blank == {"score": 3, "words": [], "unscored": "no words"}


def test_training_says_what_it_lacks(alison, tmp_path):
    assert "nothing to learn from" in alison("train", "confidence").out
    for options, cause in (((), "pei.train.tsv"), (("--set", "size=1"), "size"), (("--set", "epochs=x"), "epochs")):
        result = alison("train", "confidence", "--data", tmp_path, *options)
        assert result.status
        assert cause in result.err
