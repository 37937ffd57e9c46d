"""The `titlesmith` command: parse, call the library, present."""

import atexit
import gc
import logging
import os
import sys

import typer

from titlesmith.cli.commands import Commands
from titlesmith.cli.console import complain, err
from titlesmith.errors import TitlesmithError

app = typer.Typer(
    cls=Commands,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.callback()
def _titlesmith() -> None:
    """Ranked, faithful titles for research papers. No text leaves this machine."""


class _ToTerminal(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        err.print(record.getMessage())


def main() -> None:
    atexit.register(gc.freeze)  # Python's last search for garbage is a sixth of a short command's time
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    if not err.is_terminal:
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    log = logging.getLogger("titlesmith")
    log.handlers = [_ToTerminal()]
    log.setLevel(logging.INFO)
    log.propagate = False
    try:
        app()
    except (TitlesmithError, OSError) as error:
        complain(str(error))
        sys.exit(2)
    except ImportError as error:
        # This is how a compiled module reports a Ctrl-C that came while it was loading.
        if isinstance(error.__context__, KeyboardInterrupt):
            sys.exit(130)
        raise
