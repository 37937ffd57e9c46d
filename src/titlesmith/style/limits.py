"""What the rules allow, and the config file that changes it."""

import re
import tomllib
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from titlesmith.errors import TitlesmithError

CONFIG_VERSION = 1
_MAX_CONFIG_BYTES = 1_000_000


@dataclass(frozen=True)
class Limits:
    """The settings of the six rules. Numbers and nouns are those of Callegari et al. (2023), section 4."""

    min_words: int = 5
    max_words: int = 16
    skip_rules: tuple[str, ...] = ()
    ban_hyphens: bool = False
    """Whether the hyphen of a compound breaks the punctuation rule, as a dash always does."""
    suboptimal_nouns: tuple[str, ...] = ("analysis", "effects", "comparison", "treatment", "report", "reports")
    allow: tuple[str, ...] = ()
    """Abbreviations and places that your readers expect, such as DNA."""

    def __post_init__(self) -> None:
        for name in "min_words", "max_words":
            if type(value := getattr(self, name)) is not int or value < 1:
                raise TitlesmithError(f"{name} must be a whole number, 1 or more, not {value!r}.")
        if self.min_words > self.max_words:
            raise TitlesmithError(f"min_words ({self.min_words}) is more than max_words ({self.max_words}).")
        if not isinstance(self.ban_hyphens, bool):
            raise TitlesmithError(f"ban_hyphens must be true or false, not {self.ban_hyphens!r}.")
        for name in "skip_rules", "suboptimal_nouns", "allow":
            object.__setattr__(self, name, _terms(name, getattr(self, name)))
        object.__setattr__(self, "skip_rules", tuple(map(_rule_name, self.skip_rules)))

    @classmethod
    def from_file(cls, path: str | Path, base: "Limits | None" = None) -> "Limits":
        """Read a TOML file. What it leaves out comes from `base`, or else from the preset that it names."""
        settings = {_key(key): value for key, value in _read_toml(Path(path)).items()}
        known = ["version", "preset", *(field.name for field in fields(cls))]
        try:
            if (version := settings.pop("version", CONFIG_VERSION)) != CONFIG_VERSION:
                raise TitlesmithError(
                    f"it has format version {version!r}, and this Titlesmith reads version {CONFIG_VERSION}. "
                    "Upgrade Titlesmith."
                )
            if unknown := [key for key in settings if key not in known]:
                raise TitlesmithError(f"there is no setting '{unknown[0]}'. The settings are {', '.join(known)}.")
            preset = find_preset(str(settings.pop("preset", "default")))
            return (base or preset).changed(**settings)
        except TitlesmithError as error:
            raise TitlesmithError(f"{path}: {error}") from error

    def changed(self, **settings: Any) -> "Limits":
        """A copy with other settings. Whoever asks only for a maximum below the minimum wants no minimum."""
        most = settings.get("max_words")
        if isinstance(most, int) and most < self.min_words:
            settings.setdefault("min_words", 1)
        return replace(self, **settings)


def _read_toml(path: Path) -> dict[str, Any]:
    from ftfy import guess_bytes

    try:
        with path.open("rb") as file:
            content = file.read(_MAX_CONFIG_BYTES + 1)
    except OSError as error:
        raise TitlesmithError(f"Cannot read the config file {path}: {error.strerror}.") from error
    if len(content) > _MAX_CONFIG_BYTES:
        raise TitlesmithError(f"{path} is not a config file: that is TOML text of at most 1 MB.")
    try:
        return tomllib.loads(guess_bytes(content)[0].lstrip("\ufeff"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError, RecursionError) as error:
        raise TitlesmithError(f"{path} is not valid TOML: {error}.") from error


def _key(name: str) -> str:
    return re.sub(r"[\s-]+", "_", name.strip().lower())


def _terms(name: str, terms: Any) -> tuple[str, ...]:
    terms = [terms] if isinstance(terms, str) else terms
    if not isinstance(terms, list | tuple | set | frozenset) or not all(isinstance(term, str) for term in terms):
        raise TitlesmithError(f"{name} must be a list of words in quotes, not {terms!r}.")
    return tuple(part.strip() for term in terms for part in term.split(",") if part.strip())


def _rule_name(name: str) -> str:
    from titlesmith.style.rules import RULES  # which imports this module

    if _key(name) not in RULES:
        raise TitlesmithError(f"There is no rule '{name}'. The rules are {', '.join(RULES)}.")
    return _key(name)


PRESETS = {"default": Limits(), "callegari": Limits(ban_hyphens=True)}


def find_preset(name: str) -> Limits:
    if _key(name) not in PRESETS:
        raise TitlesmithError(f"There is no preset '{name}'. The presets are {', '.join(PRESETS)}.")
    return PRESETS[_key(name)]
