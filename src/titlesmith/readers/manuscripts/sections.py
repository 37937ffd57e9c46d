"""A manuscript's body as top-level sections, without its references and other back matter."""

import re
from collections import Counter
from collections.abc import Iterator

from titlesmith.readers.manuscripts.blocks import CAPTION, MINOR, Block, is_prose
from titlesmith.readers.manuscripts.headings import BODY, KEYWORDS, role, unnumbered

# Physical Review Letters has no headings but these: "Conclusion.—We have shown".
_RUN_IN_SECTION = re.compile(r"(?P<heading>[A-Z][a-z ]{5,40})\.? ?[—–] ?(?P<text>[A-Z].*)")


def sections_of(blocks: list[Block]) -> list[tuple[str, str]]:
    """The top-level sections, each with its subsections' text. A conclusion counts at any level."""
    blocks = list(_with_run_in_sections(blocks))
    top = _top_level(blocks)
    sections: list[tuple[str, list[str]]] = [("", [])]
    skipped_level, past_references = 0, False
    for block in blocks:
        kind = block.role
        if kind == "appendix":
            break
        if kind == "references":
            past_references = True
        elif past_references and not (kind in BODY and block.level <= top):  # Nature prints its Methods last
            continue
        elif not block.level:
            wanted = is_prose(block.text) if len(sections) == 1 else not CAPTION.match(block.text)
            if wanted and not skipped_level and not KEYWORDS.match(block.text):
                sections[-1][1].append(block.text)
        elif kind in {"aside", "abstract"} or KEYWORDS.match(block.text):
            skipped_level = block.level if block.marked else MINOR
        elif not skipped_level or block.level <= skipped_level:
            skipped_level, past_references = 0, False
            closes = kind == "conclusion" or (kind == "summary" and not block.marked)
            if block.text and (block.level <= top or closes):
                sections.append((unnumbered(block.text).rstrip(":."), []))
    return [(heading, "\n\n".join(texts)) for heading, texts in sections if texts]


def _with_run_in_sections(blocks: list[Block]) -> Iterator[Block]:
    for block in blocks:
        if not block.level and (run_in := _RUN_IN_SECTION.match(block.text)) and role(run_in["heading"]):
            yield from (Block(run_in["heading"], 1), Block(run_in["text"]))
        else:
            yield block


def _top_level(blocks: list[Block]) -> int:
    headings = [block for block in blocks if block.level and block.text and block.role in BODY | {None}]
    levels = Counter(block.level for block in [block for block in headings if block.marked] or headings)
    # A level that is used once, above all the rest, is a part or the title again.
    repeated = [level for level, count in levels.items() if count > 1]
    known = [block.level for block in headings if block.role and block.level in levels]
    return min(repeated + known or levels, default=1)
