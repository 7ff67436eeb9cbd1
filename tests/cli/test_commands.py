import json

import pytest

MEMBER = 123456789012345678


def test_a_newcomer_can_imitate_the_demo_personas(alison):
    result = alison("imitate", "captain", "goblin", "-n", 5)
    assert (result.status, result.err) == (0, "")
    assert len(set(result.out.splitlines())) == 5


def test_a_seed_repeats_and_long_runs_do_not(alison):
    first, second = (alison("imitate", "-n", 400, "--seed", 3).out.splitlines() for _ in range(2))
    assert first == second
    assert len(first) == 400
    assert first[:200] != first[200:]


def test_about_and_a_name_with_a_space(alison, learn):
    learn(1, "Mr Toad")
    lines = alison("imitate", "mr", "toad", "--about", "SOUP", "-n", 3).out.splitlines()
    assert len(lines) == 3
    assert all("soup" in line for line in lines)


@pytest.mark.parametrize(
    ("args", "status", "says"),
    [
        (["imitate", "captain", "nobody"], 1, "called nobody"),
        (["imitate", "\x1b[2Jnobody\nthere"], 1, "called nobody there"),
        (["imitate", "-n", "0"], 2, "alison imitate --help"),
        (["imitat"], 2, "'imitate'"),
        (["stats", "--guild", "-1"], 1, "Copy Server ID"),
        (["stats", "--guild", "9" * 30], 1, "Copy Server ID"),
        (["stats", "--config", "missing.toml"], 1, "missing.toml"),
        (["export", "nobody"], 1, "called nobody"),
        (["forget", "nobody", "--yes"], 1, "called nobody"),
        (["run"], 1, "alison setup"),
    ],
)
def test_a_failure_is_one_line(alison, args, status, says):
    result = alison(*args)
    assert (result.status, result.out) == (status, "")
    assert says in result.err
    assert result.err.count("\n") == 1


def test_shared_options_work_on_either_side(alison, learn, home, monkeypatch, tmp_path):
    learn(1, "toad", guild=5)
    monkeypatch.setenv("ALISON_HOME", str(tmp_path / "other"))
    totals = {"messages": 15, "pairs": 0, "authors": 1}.items()
    assert json.loads(alison("--home", home, "--guild", 5, "stats", "--json").out).items() >= totals
    assert json.loads(alison("--guild", 6, "stats", "--json", f"--home={home}", "--guild", 5).out).items() >= totals
    assert alison("stats", "--home", home).out == "0 messages, 0 reply pairs and 0 authors in the playground.\n"


def test_export_is_one_safe_line_a_message(alison, learn):
    learn(1, "to\u202ead\x9b", ["один\nдва", "a\u2028b"])
    learn(2, "mole", ["dig"])
    out = alison("export").out
    assert [json.loads(line)["text"] for line in out.splitlines()] == ["один\nдва", "a\u2028b", "dig"]
    assert all(line.isprintable() for line in out.split("\n"))
    assert json.loads(alison("export", "Mole").out)["text"] == "dig"


@pytest.mark.parametrize("answer", ["", "\n", "n\n", "yellow\n"])
def test_forget_needs_a_yes(alison, learn, answer):
    learn(1, "toad")
    assert alison("forget", "toad", stdin=answer).status == 1
    assert alison("stats").out.startswith("15 messages")


def test_forget_erases_the_text_from_the_home_folder(alison, learn, home):
    learn(1, "toad", ["a xylophonic secret"], guild=5)
    learn(2, "mole", ["dig"], guild=5)
    result = alison("forget", "toad", "--guild", 5, stdin="y\n")
    assert result.out == "Forgot toad in guild 5: erased 1 message, and opted them out.\n"
    assert not any(b"xylophonic" in file.read_bytes() for file in home.rglob("*") if file.is_file())
    assert alison("forget", "toad", "--guild", 5, "--yes").status == 0
    assert alison("stats", "--guild", 5).out.startswith("1 message,")


def test_forget_opts_out_a_discord_id_with_nothing_stored(alison, learn):
    assert alison("forget", MEMBER, "--guild", 5, "--yes").status == 0
    learn(MEMBER, "toad", guild=5)
    assert alison("export", "--guild", 5).out == ""


def test_forget_in_the_playground_points_to_guilds(alison):
    assert "--guild" in alison("forget", MEMBER, "--yes").err


def test_a_path_that_the_system_refuses_is_one_sentence(alison):
    for command in ("import", "backup", "restore"):
        status, _, err = alison(command, "soup" * 2000)
        assert (status, err.count("\n")) == (1, 1)
        assert err.endswith("check the path.\n")
