import re
import tomllib
from pathlib import Path

from alison.config import Config
from docs import generate

ROOT = Path(__file__).parents[2]
KEYS = Config.model_fields.keys() - {"home"}


async def test_the_command_reference_is_current():
    assert generate.PAGE.read_text(encoding="utf-8") == await generate.page(), "Run `make docs`."


def test_the_example_config_explains_every_key_and_shows_its_default():
    text = (ROOT / "config.example.toml").read_text(encoding="utf-8")
    values = tomllib.loads("\n".join(re.findall(r"^# .+\n# (\w+ = .+)$", text, re.MULTILINE)))
    assert values.keys() == KEYS
    for key, value in values.items():
        assert Config.model_fields[key].default in (None, value)


def test_the_readme_lists_every_page():
    linked = set(re.findall(r"\]\(docs/([\w-]+\.md)", (ROOT / "README.md").read_text(encoding="utf-8")))
    assert linked == {page.name for page in ROOT.glob("docs/*.md")}
