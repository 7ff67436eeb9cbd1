import pytest


@pytest.fixture
def pairs(tmp_path):
    path = tmp_path / "pairs.tsv"
    path.write_text("".join(f"is pond {n} warm\tyes, pond {n % 7} is lovely\n" for n in range(120)))
    return path


def test_each_line_gets_one_line(alison):
    text = "hi\n\nПривет, как у тебя дела?\nthanks\n"
    status, out, err = alison("steve", "--seed", 1, stdin=text)
    assert (status, [bool(line) for line in out.splitlines()]) == (0, [True, False, False, True])
    assert "English" in err
    assert alison("steve", "--seed", 1, stdin=text).out == out


def test_an_operator_trains_on_their_own_pairs(alison, pairs):
    settings = ("steps=40", "width=16", "batch=16", "rate=0.02", "polish=0.02")
    result = alison("train", "steve", "--data", pairs, *(part for each in settings for part in ("--set", each)))
    assert "Trained STEVE on 120 pairs" in result.out
    assert "lovely" in alison("steve", "is pond 3 warm", "--seed", 0).out


@pytest.mark.parametrize(
    ("setting", "message"),
    [("minuts=3", "did you mean minutes"), ("middle=ham", "'mixture'"), ("start=now", "shipped or scratch")],
)
def test_a_bad_setting_is_named(alison, pairs, setting, message):
    status, _, err = alison("train", "steve", "--data", pairs, "--set", setting)
    assert status
    assert message in err
