"""Storing the bot's token, and inviting the bot."""

import base64
import getpass
import os
import re
import sys
import textwrap
from pathlib import Path

import typer

from alison.cli import common
from alison.errors import AlisonError

commands = typer.Typer()

PERMISSIONS = 274878024768
"""View channels, send messages, send in threads, embed links, attach files, read history and add reactions."""

_POLICY = (
    "Its Developer Policy forbids training machine-learning or AI models on messages without Discord's express "
    "permission, even for a small, private or opted-in bot. That may also cover imitation. ALISON fits no weights to "
    "a server's messages unless you set discord_training_permission.",
    "It forbids profiling users, and mining or scraping, which bears on learning from a channel's history. It "
    "requires honouring opt-outs.",
    "Its Developer Terms require a privacy policy, prompt deletion on request, no sharing with third parties, and "
    "encryption at rest. ALISON does not encrypt, so keep its home folder on an encrypted volume.",
    "Using ALISON does not make you compliant; that is yours to judge.",
)
_STEPS = (
    "1. Create an application at https://discord.com/developers/applications",
    "2. On its Bot page, switch on Message Content Intent.",
    "3. On the same page, press Reset Token and copy the token.",
)


@commands.command()
def setup() -> None:
    """Store the bot's token, and print its invite link.

    It asks for the token without showing it, or reads it from standard input. The rest of an existing config is
    kept. Nothing is sent anywhere.
    """
    from alison.config import home_folder, load_config

    options = common.session.options
    home = home_folder(options.home)
    path = options.config or home / "config.toml"
    known = load_config(home, path if path.exists() else None).token
    rules = (line for rule in _POLICY for line in textwrap.wrap(rule, 79, initial_indent="- ", subsequent_indent="  "))
    common.tell("Discord's rules bind whoever runs a bot:", *rules, "", f"The home folder is {home}", "", *_STEPS, "")

    typed = _ask(f"Paste the token{', or press Enter to keep the present one' if known else ''} (it is not shown): ")
    if not (token := typed or (known and known.get_secret_value())):
        raise AlisonError("No token was given, so nothing was changed; run `alison setup` again and paste one.")
    link = invite_link(token)
    if typed:
        save_key(path, "token", token)
        common.tell(f"Saved in {path}")
    for name in ("ALISON_TOKEN", "DISCORD_TOKEN"):
        if typed and os.environ.get(name, "").strip() not in ("", token):
            common.tell(f"{name} holds another token and outranks the file; unset it to use this one.")
    common.tell("Open this link to add the bot to a server:")
    common.say(link)
    start = "type /run" if common.session.chatting else "run `alison run`"
    common.tell(f"Then {start}, and use /admin start in the server.")


def invite_link(token: str) -> str:
    """The link that adds the token's bot to a server. A token starts with the bot's id, in base64."""
    parts = re.fullmatch(r"([\w-]{20,27})\.[\w-]+\.[\w-]+", token, re.ASCII)
    bot_id = base64.urlsafe_b64decode(parts[1] + "==") if parts and len(parts[1]) % 4 != 1 else b""
    if not bot_id.isdigit():
        raise AlisonError(
            "That is not a bot token, which has three parts with dots between; "
            "copy it from Reset Token on the application's Bot page."
        )
    return (
        f"https://discord.com/oauth2/authorize?client_id={bot_id.decode()}"
        f"&scope=bot+applications.commands&permissions={PERMISSIONS}"
    )


def _ask(question: str) -> str:
    typed = getpass.getpass(question) if sys.stdin.isatty() else sys.stdin.readline()
    return typed.strip("\ufeff \t\r\n\"'").removeprefix("Bot ")


def save_key(path: Path, key: str, value: str) -> None:
    """Set one key of a config file, keeping the rest and its comments."""
    import tempfile

    import tomlkit

    path = path.resolve()
    try:
        document = tomlkit.parse(path.read_text(encoding="utf-8-sig") if path.exists() else "")
        document[key] = value
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder, path.name)
            draft.touch(mode=0o600)
            draft.write_text(tomlkit.dumps(document), encoding="utf-8")
            draft.replace(path)
    except OSError as error:
        raise AlisonError(f"Cannot write {path} ({error.strerror}); choose another file with --config.") from error
