"""The options that set the rules, for every command that applies them."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from titlesmith.style import Limits

PANEL = "Rules"

Config = Annotated[
    Path | None, typer.Option(metavar="FILE", help="A TOML file of rule settings. Options win.", rich_help_panel=PANEL)
]
SkipRules = Annotated[
    list[str] | None,
    typer.Option(
        metavar="RULE",
        help="Switch off length, geography, punctuation, suboptimal_nouns, passive or abbreviations. Repeatable.",
        rich_help_panel=PANEL,
    ),
]
Preset = Annotated[
    str | None,
    typer.Option(
        metavar="default|callegari",
        help="callegari also bans compound hyphens, as that paper does.",
        rich_help_panel=PANEL,
    ),
]


def build_limits(
    config: Path | None = None,
    preset: str | None = None,
    skip_rule: list[str] | None = None,
    allow: list[str] | None = None,
    **settings: Any,
) -> "Limits":
    """The preset, then the config file, then the options. Lists add to the file's, and None leaves a setting alone."""
    from titlesmith.style.limits import Limits, find_preset

    base = find_preset(preset) if preset else None
    limits = Limits.from_file(config, base) if config else base or Limits()
    return limits.changed(
        skip_rules=(*limits.skip_rules, *(skip_rule or ())),
        allow=(*limits.allow, *(allow or ())),
        **{name: value for name, value in settings.items() if value is not None},
    )
