import json


def test_one_line_for_each_line(alison):
    result = alison("sentiment", "--json", stdin="not good\n\ndie Sonne war hell und schön\n")
    negated, blank, german = map(json.loads, result.out.splitlines())
    assert negated.pop("score") < -0.5
    assert negated == {
        "label": "negative",
        "positives": ["good"],
        "negatives": [],
        "total": 1,
        "average": 1,
        "adjusted": 2,
        "english": True,
    }
    assert (blank["label"], blank["score"], blank["average"]) == ("neutral", 0, 0)
    assert (german["label"], german["negatives"], german["reason"]) == ("neutral", [], "not English")


def test_classic_decides_from_the_count(alison):
    result = alison("sentiment", "--classic", "not good, not great, just bad")
    assert result.out == "positive +0.33  total 1, average 0.33, adjusted 2  positive: good, great  negative: bad\n"


def test_a_missing_word_list_is_named(alison, home, monkeypatch):
    monkeypatch.setenv("ALISON_SENTIMENT_NEGATIVE_WORDS", "mine.txt")
    result = alison("sentiment", "hello")
    assert result.status
    assert f"Cannot read the word list {home / 'mine.txt'}" in result.err
