"""Real manuscripts and exports, against what each is known to hold."""

import json
import unicodedata

from titlesmith.errors import TitlesmithError
from titlesmith.readers import read


def letters(text):
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text or ""))).casefold()


def holds(text, phrase):
    # A phrase such as "©" has no letters to compare.
    return letters(phrase) in letters(text) if letters(phrase) else phrase in text


def faults(path, expected):
    try:
        papers = list(read(path))
    except TitlesmithError as error:
        return [] if "expect" in expected else [str(error)]
    usable = [paper for paper in papers if not paper.error]
    if "expect" in expected or not usable:
        return [] if "expect" in expected and not usable else [f"{len(usable)} usable: {papers[0].error}"]

    title, first = papers[0].title, usable[0]
    abstract = letters(first.abstract).removeprefix(letters(expected.get("optional_head")))
    abstract = abstract.removesuffix(letters(expected.get("optional_tail")))
    checks = {
        "records": len(papers) == expected["records"],
        "usable records": len(usable) == expected.get("records_with_abstract", 1),
        "title": letters(title) == letters(expected["title"]) or (not title and expected.get("title_optional")),
        "pairing": letters(first.title) == letters(expected.get("first_abstract_title", first.title)),
        "start": abstract.startswith(letters(expected["abstract_starts"])),
        "end": abstract.endswith(letters(expected["abstract_ends"])),
        **{f"lacks {phrase}": holds(first.abstract, phrase) for phrase in expected.get("must_contain", [])},
        **{f"has {phrase}": phrase not in first.abstract for phrase in expected["must_not_contain"]},
    }
    return [name for name, passed in checks.items() if not passed]


def test_real_files_read_as_expected(shared):
    folder = shared / "files"
    files = [json.loads(line) for line in (folder / "expected.jsonl").read_text(encoding="utf-8").splitlines()]
    misread = {file["path"]: found for file in files if (found := faults(folder / file["path"], file))}
    print(f"{len(files) - len(misread)} of {len(files)} files read as expected. Misread: {misread}")
    assert len(files) - len(misread) >= 45, misread
