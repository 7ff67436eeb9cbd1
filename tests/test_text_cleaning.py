import base64
import random
import string

import pytest

from alison.text import clean, is_command, name_mentions


@pytest.mark.parametrize(
    "link",
    [
        "https://example.com/a_(b)?c=d#e",
        "HTTP://EXAMPLE.COM",
        "steam://run/440",
        "<https://example.com/x>",
        "(example.com)",
        "**example.org**",
        "www.example.horse",
        "example.co.uk:8080/soup",
        "example.com?ref=1",
        "youtu.be/abc",
        "пример.рф",
        "192.0.2.1:8080/admin",
        "discord.gg/soup",
        "discord . gg/soup",
        ".gg/soup",
        "discord.com/invite/soup",
        "magnet:?xt=urn:btih:abc",
        "mailto:newt@example.com",
        "old.toad+soup@mail.example.horse",
        "ht\u200btps://example.horse",
        "example\u200d.c\u00adom",
    ],
)
def test_links_and_addresses_go_and_the_rest_stays(link):
    assert clean(f"Look at {link} NOW 🦆") == "Look at NOW 🦆"


@pytest.mark.parametrize(
    ("text", "stored"),
    [
        ("read [the menu](https://example.com/a_(b)) first", "read the menu first"),
        ('[menu](<https://example.com> "Soup")', "menu"),
        ("[https://example.com](https://example.org)", ""),
        ("try example.com, then (see https://example.org).", "try, then (see)."),
        ("[Newt](https://example.com)'s [soup](example.org)", "Newt's soup"),
        ("example.com?", ""),
        ("请看example.com很好", "请看 很好"),
        ("the butler ||did\nit|| obviously", "the butler obviously"),
        ("||a ``` b|| c", "c"),
        ("||```a || b```|| c", "c"),
        ("before ```py\nprint(1)\n``` after", "before after"),
        ("before\n```\nnever closed", "before"),
        ("run `ls -l` now", "run ls -l now"),
        ("> their words\nmine", "mine"),
        ("mine\n>>> theirs\nstill theirs", "mine"),
        ("  a \t b\r\n\r\n c\u00a0d ", "a b\nc d"),
        ("a\0b\ud800c\u202ed\x1b[31me", "abcde"),
        ("<@1> <@!1> <@&1> <#1> </admin learn:1>", "@someone @someone @role #channel /admin learn"),
        ("<t:86400:R> or <t:99999999999999999>", "1970-01-02 or someday"),
        ("key\n-----BEGIN PRIVATE KEY-----\nabc\n-----END PRIVATE KEY-----\nthere", "key\nthere"),
        ("set API_KEY=hunter22 first", "set first"),
    ],
)
def test_what_is_stored(text, stored):
    assert clean(text) == stored


@pytest.mark.parametrize(
    "text",
    [
        "edit xorg.conf, setup.py or install.sh in /etc/apt/sources.list.d/extra",
        "node.js/python and/or ASP.NET, e.g. version 2.6.32 on 192.0.2.1/24",
        "well...it works.it really does",
        ">.<",
        ">:( a > b || c",
        "don`t and can`t",
        "<:spotify:123456789012345678> <a:x9Kq2LmZ7pR4tY8wB3nV6c:123456789012345678>",
        "👨‍👩‍👧 🏳️‍🌈 🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f می\u200cخواهم",
        "Привет, МИР!\n你好。",
        "a" * 50 + " " + "haHA" * 10 + " asdfjkhasdkfjhqwelkrjhzxcv AbstractSingletonProxyFactoryBean",
        "linux-image-2.6.15-23-386_2.6.15-23.39_i386.deb",
        "root@box:~$ hi @everyone",
    ],
)
def test_ordinary_text_is_untouched(text):
    assert clean(text) == text


def test_secrets_go():
    rng = random.Random(0)

    def noise(length, alphabet=string.ascii_letters + string.digits):
        return "".join(rng.choices(alphabet, k=length))

    for _ in range(200):
        for secret in (
            f"M{noise(25)}.{noise(6)}.{noise(38, string.ascii_letters + '-_')}",
            f"eyJ{noise(17)}.eyJ{noise(30)}.{noise(43)}",
            f"sk-{noise(48)}",
            f"ghp_{noise(36)}",
            f"AKIA{noise(16, string.ascii_uppercase)}",
            rng.randbytes(16).hex(),
            base64.b64encode(rng.randbytes(32)).decode(),
            noise(32),
        ):
            assert clean(f"use {secret} today") == "use today", secret


def test_cleaning_twice_changes_nothing_and_assembles_no_link():
    rng = random.Random(0)
    parts = ["https", "://", "example", ".", "com", "||", "`", "```", "> ", "\n", " ", "\u200d", "\0", "<", ">", "@"]
    parts += ["[", "](", ")", "(", "<@1>", "gg/", "discord", "*", "é", ","]
    for _ in range(5000):
        stored = clean("".join(rng.choices(parts, k=rng.randint(1, 14))))
        assert clean(stored) == stored
        assert "https://" not in stored
        assert "example.com " not in f"{stored} "


def test_mentions_get_their_names():
    names = {"@1": "Newt", "@&1": "Mods", "#1": r"pond\1"}
    assert name_mentions("<@1> <@!1> <@&1> <#1> <@2>", names) == r"@Newt @Newt @Mods #pond\1 <@2>"


@pytest.mark.parametrize("text", ["!imitate newt", "/play x", "$balance", "?ban x", ".help", "t!rank", "~~soup"])
def test_commands(text):
    assert is_command(text, "~~")


@pytest.mark.parametrize("text", ["", "!", "!!!", "! hi", "/etc/fstab is odd", "...and", "$5", "$HOME is", "-_-", "hi"])
def test_not_commands(text):
    assert not is_command(text)
