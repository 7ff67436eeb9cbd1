import pytest

from alison.engines.claire import Matcher
from alison.errors import AlisonError
from alison.services.retraining import Build, claire

SOUNDS = {"frog": "ribbit", "duck": "quack", "owl": "hoot", "bee": "buzz", "cow": "moo"}


def test_the_exported_matcher_has_learned_the_pairs(tmp_path):
    lines = [f"the {animal} is here {n}\tit goes {sound}\r\n" for n in range(25) for animal, sound in SOUNDS.items()]
    (tmp_path / "dialogue").mkdir()
    (tmp_path / "dialogue" / "train.tsv").write_text("".join(lines), encoding="utf-8-sig")
    assert "125 pairs" in claire.rebuild(Build(tmp_path, tmp_path, settings={"width": "16", "epochs": "40"}))
    matcher = Matcher(tmp_path)
    assert [matcher.scores(f"a {animal}", list(SOUNDS.values())).argmax() for animal in SOUNDS] == [0, 1, 2, 3, 4]


@pytest.mark.parametrize(
    ("content", "settings", "cause"),
    [
        (None, {}, "no train.tsv"),
        ("", {}, "Cannot read"),
        ("hello there\tgood day\n", {}, "under 100"),
        ("", {"epoch": "1"}, "rows, width, epochs"),
        ("", {"epochs": "0"}, "above 0"),
    ],
)
def test_bad_input_is_named(tmp_path, content, settings, cause):
    if content is not None:
        (tmp_path / "train.tsv").write_text(content)
    with pytest.raises(AlisonError, match=cause):
        claire.rebuild(Build(tmp_path, tmp_path, settings=settings))
