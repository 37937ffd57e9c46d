"""A report as one HTML file that needs nothing else."""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from jinja2 import Environment, PackageLoader


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Text:
    text: str


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    caption: str = ""


@dataclass(frozen=True)
class Plot:
    png: bytes
    caption: str = ""


Block = Heading | Text | Table | Plot


def render_report(title: str, blocks: Iterable[Block]) -> str:
    templates = Environment(loader=PackageLoader("titlesmith.evaluation", "."), autoescape=True, trim_blocks=True)
    templates.filters["base64"] = lambda data: b64encode(data).decode()
    kinds = [(type(block).__name__, block) for block in blocks]
    return templates.get_template("report.html").render(title=title, blocks=kinds)
