import base64
import os

import pytest

from alison.cli.setup import invite_link
from alison.config import load_config


def token_of(bot_id):
    return base64.b64encode(str(bot_id).encode()).decode().rstrip("=") + ".middle.not-a-real_secret"


TOKEN = token_of(1234567890123456789)


@pytest.mark.parametrize("digits", [17, 18, 19, 20])
def test_the_invite_link_names_the_bot(digits):
    assert f"client_id={'1' * digits}&" in invite_link(token_of("1" * digits))


@pytest.mark.parametrize("pasted", [TOKEN, f' "{TOKEN}" \r\n', f"\ufeffBot {TOKEN}\n"])
def test_setup_stores_the_token_and_never_shows_it(alison, home, pasted):
    result = alison("setup", stdin=pasted)
    assert (result.status, result.out) == (0, invite_link(TOKEN) + "\n")
    assert load_config().token.get_secret_value() == TOKEN
    assert "not-a-real" not in result.out + result.err
    assert [file.name for file in home.iterdir()] == ["config.toml"]
    assert os.name != "posix" or (home / "config.toml").stat().st_mode & 0o777 == 0o600


def test_setup_states_the_policy(alison):
    said = " ".join(alison("setup", stdin=TOKEN).err.split())
    assert all(words in said for words in ("express permission", "also cover imitation", "encrypted volume"))


def test_setup_keeps_the_rest_of_a_config(alison, tmp_path):
    file = tmp_path / "mine.toml"
    file.write_text('\ufeff# mine\ntoken = "old"\nprefix = "¿"  # for us\n', encoding="utf-8")
    expected = f'# mine\ntoken = "{TOKEN}"\nprefix = "¿"  # for us\n'
    for pasted, status in [(TOKEN, 0), ("\n", 0), ("a-client-secret", 1), ("x" * 21 + ".y.z", 1)]:
        result = alison("setup", "--config", file, stdin=pasted)
        assert (result.status, file.read_text(encoding="utf-8")) == (status, expected)
        assert "a-client-secret" not in result.err


def test_setup_says_when_the_environment_outranks_the_file(alison, monkeypatch):
    monkeypatch.setenv("DISCORD_TOKEN", token_of(10**17))
    assert "DISCORD_TOKEN holds another token" in alison("setup", stdin=TOKEN).err


def test_with_a_token_alison_runs_the_bot(alison, monkeypatch):
    tokens = []

    async def run(config):
        tokens.append(config.token.get_secret_value())

    monkeypatch.setattr("alison.bot.runner.run", run)
    monkeypatch.setenv("DISCORD_TOKEN", TOKEN)
    assert (alison().status, tokens) == (0, [TOKEN])


def test_doctor_passes_a_fresh_install(alison, monkeypatch):
    monkeypatch.setenv("DISCORD_TOKEN", TOKEN)
    result = alison("doctor")
    assert (result.status, result.err) == (0, "")
    assert invite_link(TOKEN) in result.out
    assert "not-a-real" not in result.out


@pytest.mark.parametrize(
    ("file", "content", "check"),
    [
        ("config.toml", "prefx = '?'", "config"),
        ("config.toml", "token = 'oops'", "token"),
        ("alison.db", "not a database" * 100, "database"),
        ("cogs/broken.py", "raise ValueError", "cogs"),
    ],
    ids=["config", "token", "database", "cogs"],
)
def test_doctor_names_what_is_wrong(alison, home, file, content, check):
    (home / file).parent.mkdir(parents=True)
    (home / file).write_text(content)
    result = alison("doctor")
    assert result.status == 1
    assert [line.split()[1] for line in result.out.splitlines() if line.startswith("FAIL")] == [check]
