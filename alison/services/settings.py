"""What a guild's admins can change. The core and the cogs each declare their own."""

from dataclasses import dataclass
from typing import Any, Generic, TypeVar, cast

from pydantic import TypeAdapter, ValidationError

from alison.errors import AlisonError
from alison.store import Store, guilds
from alison.store.records import now
from alison.text import Blocklist, blocklist, fold

T = TypeVar("T")

_LONGEST_TEXT = 1500
_LONGEST_LIST = 2000


@dataclass(frozen=True)
class Setting(Generic[T]):
    """A per-guild value of its default's type: bool, int, float, str, or a tuple of words."""

    name: str
    default: T
    description: str = ""
    limits: tuple[float, float] | None = None
    warning: str = ""
    """If changing it can delete something: the question that is asked first."""

    def parse(self, text: str, current: T) -> T:
        """Read what an admin typed. A list takes words to add, and words after a minus sign to remove."""
        if isinstance(current, tuple):
            entries = [fold(entry) for entry in text.split(",")]
            removed = {entry[1:].strip() for entry in entries if entry.startswith("-")}
            words = {*current, *(entry for entry in entries if not entry.startswith("-"))} - removed - {""}
            if len(words) > _LONGEST_LIST or any(len(word) > 100 for word in words):
                raise AlisonError(
                    f"{self.name} holds up to {_LONGEST_LIST:,} entries of 100 characters, with commas between."
                )
            return cast(T, tuple(sorted(words)))
        try:
            value = TypeAdapter(type(self.default)).validate_python(text.strip())
        except ValidationError:
            wanted = {bool: "on or off", int: "a whole number"}.get(type(self.default), "a number")
            raise AlisonError(f"{self.name} must be {wanted}.") from None
        if isinstance(value, str) and len(value) > _LONGEST_TEXT:
            raise AlisonError(f"{self.name} can be at most {_LONGEST_TEXT:,} characters long.")
        if self.limits and not self.limits[0] <= cast(float, value) <= self.limits[1]:
            raise AlisonError(f"{self.name} must be between {self.limits[0]:g} and {self.limits[1]:g}.")
        return value


OPT_IN = Setting("opt_in", False, "Learn only from members who have used /privacy optin.")
NOTICE = Setting(
    "notice",
    "I now learn from messages here and in public threads under it, to imitate members and to chat. I keep each "
    "message's text, author and time, but no links, spoilers or code blocks. Editing or deleting a message "
    "changes my copy too.",
    "What is posted when a channel is enabled.",
)
BLOCKED_WORDS: Setting[tuple[str, ...]] = Setting(
    "blocked_words", (), "Words that I never post. Add with `soup, stew`; remove with `-soup`."
)
BLOCK_SLURS = Setting("block_slurs", True, "Never post English slurs.")
RETENTION_DAYS = Setting(
    "retention_days",
    0,
    "Erase messages once they are this many days old; 0 keeps them.",
    limits=(0, 36_500),
    warning="Erase every stored message that is older than that, now and from now on?",
)


class Settings:
    """Every guild's settings, held in memory: only the process that serves a guild changes them."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.declared: dict[str, Setting[Any]] = {}
        self._values: dict[tuple[int, str], Any] = {}
        self.declare(OPT_IN, NOTICE, BLOCKED_WORDS, BLOCK_SLURS, RETENTION_DAYS)

    def declare(self, *settings: Setting[Any]) -> None:
        """Offer settings in /admin settings."""
        for setting in settings:
            if self.declared.setdefault(setting.name, setting) != setting:
                raise AlisonError(f"Two settings are called {setting.name}; rename one.")

    async def load(self) -> None:
        """Read the stored values."""
        async with self.store.read() as db:
            stored = await guilds.all_settings(db)
        self._values = {key: tuple(value) if isinstance(value, list) else value for key, value in stored.items()}

    def get(self, guild_id: int, setting: Setting[T]) -> T:
        """The guild's value."""
        return cast(T, self._values.get((guild_id, setting.name), setting.default))

    def guilds_with(self, setting: Setting[T], value: T) -> list[int]:
        """The guilds that have stored this value."""
        return [guild_id for (guild_id, name), each in self._values.items() if (name, each) == (setting.name, value)]

    async def set(self, guild_id: int, setting: Setting[T], value: T) -> None:
        """Change the guild's value."""
        async with self.store.write() as db:
            if value == setting.default:
                await guilds.drop_setting(db, guild_id, setting.name)
            else:
                await guilds.save_setting(db, guild_id, setting.name, value)
        self._values[guild_id, setting.name] = value

    def clear(self, guild_id: int) -> None:
        """Drop the values of a guild whose data is being removed."""
        self._values = {key: value for key, value in self._values.items() if key[0] != guild_id}

    def kept_since(self, guild_id: int) -> int:
        """The time before which the guild's messages have expired, or 0."""
        days = self.get(guild_id, RETENTION_DAYS)
        return max(now() - days * 86_400_000, 0) if days else 0

    def blocklist(self, guild_id: int) -> Blocklist:
        """The words that may not be posted in the guild."""
        return blocklist(self.get(guild_id, BLOCKED_WORDS), self.get(guild_id, BLOCK_SLURS))
