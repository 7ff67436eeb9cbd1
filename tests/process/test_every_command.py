"""Every command, menu and button, with awkward input. The `scene` fixture checks the log and each request's schema."""

import pytest

from tests.loopback import until

pytestmark = [pytest.mark.asyncio(loop_scope="module"), pytest.mark.xdist_group("every_command")]

AWKWARD = {
    "plain": "soup",
    "blank": "\u200b \u00a0",
    "huge": "wide 🐸 *soup* " * 500,
    "emoji": "🐸👩‍👩‍👧 <:frog:123456789012345678>",
    "right to left": "\u202eשלום مرحبا بالعالم",
    "markdown": "# **@everyone** ``` [x](https://example.org/a) ||y|| <@1> $a^b$ %s '; -- \\",
}
STRING, INTEGER, BOOLEAN, USER, CHANNEL, NUMBER, ATTACHMENT = 3, 4, 5, 6, 7, 10, 11
# These change what the rest would find, or start a process each time; they have tests of their own.
APART = ("privacy optout", "admin retrain", "admin import")
RED = 4


def leaves(definitions, path=()):
    for each in definitions:
        options = each.get("options", [])
        if any(option["type"] <= 2 for option in options):
            yield from leaves(options, (*path, each["name"]))
        elif path or each.get("type", 1) == 1:
            yield " ".join((*path, each["name"])), options


def filled(options, text, scene, member):
    """A value for each text option, and for whichever others are required."""
    usual = {INTEGER: 1, NUMBER: 1, BOOLEAN: True, USER: member, CHANNEL: scene.general}
    values = {}
    for option in options:
        if option.get("choices"):
            values[option["name"]] = option["choices"][0]["value"]
        elif option["type"] == STRING:
            values[option["name"]] = text[: option.get("max_length", 6000)]
        elif option.get("required"):
            values[option["name"]] = option.get("min_value") or usual[option["type"]]
    return values


def check(answer, what):
    assert "went wrong" not in answer.text, what
    assert "@everyone" not in answer.content, what


async def press_all(discord, answer, what):
    for button in answer.message.buttons[:3]:
        if button["style"] != RED and not answer.message.deleted and button in answer.message.buttons:
            pressed = await discord.click(answer, button["label"], wait=False)
            await until(pressed.acknowledged.is_set)
            await discord.settle()
            if pressed.message:
                check(pressed, f"{what} [{button['label']}]")


@pytest.mark.parametrize("kind", AWKWARD)
async def test_commands_and_menus(discord, scene, kind):
    text = AWKWARD[kind]
    voice = scene.talk(member=scene.member(text[:32]), suffix=f" {text[:40]}")
    for path, options in leaves(discord.commands):
        if path in APART or not (kind == "plain" or any(option["type"] in (STRING, USER) for option in options)):
            continue
        asker = scene.guild.owner if path.startswith("admin") else scene.member(text[:32])
        answer = await discord.slash(path, at=scene.general, by=asker, **filled(options, text, scene, voice.member))
        check(answer, f"/{path}")
        if kind == "plain" and not path.startswith("admin"):
            await press_all(discord, answer, f"/{path}")
    message = discord.say(scene.general, voice.member, text[:2000])
    for menu in (each for each in discord.commands if each.get("type", 1) > 1):
        target = voice.member if menu["type"] == 2 else message
        check(await discord.menu(menu["name"], target, at=scene.general), menu["name"])
    for path in ("stats me", "nickname", "quote"):
        check(await discord.slash(path, at=scene.general, by=voice.member), f"/{path} as the member")


async def test_members_are_refused_every_admin_command(discord, scene):
    member = scene.member()
    for path, options in leaves(discord.commands):
        if path.startswith("admin") and all(option["type"] != ATTACHMENT for option in options):
            answer = await discord.slash(path, at=scene.general, by=member, **filled(options, "soup", scene, member))
            assert "Manage Server" in answer.text, path


async def test_commands_in_a_dm(discord, scene):
    offered = [
        each for each in discord.commands if 1 in (each.get("contexts") or [1]) and each.get("dm_permission", True)
    ]
    for path, options in leaves(offered):
        member = scene.member()
        if path not in APART:
            values = filled(options, "soup", scene, member)
            check(await discord.slash(path, at=discord.dm(member), by=member, **values), f"/{path}")
