"""The list of commands, made so that `--help` and `check` start quickly."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any, get_type_hints

import typer
from rich.panel import Panel
from rich.table import Table
from typer.core import TyperCommand, TyperGroup

from titlesmith.cli.console import out

NAMES = ("suggest", "read", "check", "download", "serve", "evaluate", "data", "train", "study")
"""Each is a module here, with a function of the same name or a typer `app`."""


class _Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _take_text_as_it_is(self, ctx)
        return super().parse_args(ctx, args)


class Commands(TyperGroup):
    """Imports only the command that is run."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _take_text_as_it_is(self, ctx)
        return super().parse_args(ctx, args)

    def list_commands(self, ctx: Any) -> list[str]:
        return list(NAMES)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        # An unknown name needs them all, for "Did you mean".
        for name in [cmd_name] if cmd_name in NAMES else NAMES:
            if name not in self.commands:
                self.add_command(_load(name), name)
        return self.commands.get(cmd_name)

    def format_help(self, ctx: Any, formatter: Any) -> None:
        """As typer would draw it, without the Markdown parser and syntax highlighter that it imports to do so."""
        commands = Table.grid(padding=(0, 2))
        commands.add_column(style="bold cyan", no_wrap=True)
        for name in NAMES:
            commands.add_row(name, self.get_command(ctx, name).help)
        out.print(f"\n Usage: {ctx.command_path} COMMAND [ARGS]...\n", style="bold")
        out.print(f" {self.help}\n")
        out.print(Panel(commands, title="Commands", title_align="left", border_style="dim"))
        out.print(f" For a command's options: {ctx.command_path} COMMAND --help")


def _load(name: str) -> Any:
    module, holder = import_module(f"titlesmith.cli.{name}"), typer.Typer()
    if hasattr(module, "app"):
        holder.add_typer(module.app, name=name)
    else:
        holder.command(cls=_Command)(getattr(module, name))
    return typer.main.get_group(holder).commands[name]


def _take_text_as_it_is(command: Any, ctx: Any) -> None:
    """Typer imports pydantic to convert any value, even text or none at all. That is a quarter of `check`'s time."""
    kinds = get_type_hints(command.callback)

    def convert(by_typer: Callable[[Any, Any], Any], is_text: bool, ctx: Any, value: Any) -> Any:
        return value if value is None or is_text else by_typer(ctx, value)

    for option in command.get_params(ctx):
        if not option.required:
            option.process_value = partial(convert, option.process_value, kinds.get(option.name) in (str, str | None))
