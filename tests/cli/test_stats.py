import json

import pytest


def test_the_figures_as_text_json_and_a_chart(alison, learn, tmp_path):
    learn(1, "toad")
    learn(2, "mole", ["dig dig <:spade:12>"])
    assert "Most used words: dig (2)\nDistinctive words (next to everyone else): dig\n" in alison("stats", "mole").out
    assert "Favourite emoji: :spade: (1)" in alison("stats", "--channel", "#general").out
    figures = json.loads(alison("stats", "--json", "--chart", tmp_path / "chart.png").out)
    assert (figures["messages"], figures["pairs"], figures["authors"], figures["hours"][0]) == (16, 0, 2, 16)
    assert -1 <= figures["sentiment"] <= 1 <= figures["confidence"] <= 5
    assert (tmp_path / "chart.png").read_bytes().startswith(b"\x89PNG")
    said = json.loads(alison("stats", "--word", "soup", "--json").out)
    assert said == {"word": "soup", "times": 3, "over_time": {"unit": "day", "values": {"1970-01-01": 3}}}
    assert alison("stats", "--board").out.startswith("Nobody is ranked")


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["nobody"], "called nobody"),
        (["--channel", "x"], "No single channel"),
        (["x", "--board"], "do not go together"),
    ],
)
def test_mistakes_are_explained(alison, arguments, says):
    result = alison("stats", *arguments)
    assert (result.status, result.out) == (1, "")
    assert says in result.err
