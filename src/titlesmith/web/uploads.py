"""Papers from an uploaded file."""

import re
import shutil
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from fastapi import HTTPException, UploadFile

from titlesmith.errors import TitlesmithError
from titlesmith.paper import Paper
from titlesmith.web.schema import MAX_RECORDS


def name_of(upload: UploadFile) -> str:
    """The file's own name, whose ending tells its format, made safe for any file system."""
    name = re.split(r"[/\\]", upload.filename or "")[-1]
    name = re.sub(r'[\x00-\x1f<>:"|?*]', "_", name).encode(errors="replace")[-200:].decode(errors="ignore")
    return name.strip(". ") or "upload.txt"


def read_upload(upload: UploadFile, column: list[str]) -> list[Paper]:
    """Every record, if at least one can be titled. `column` holds choices such as "abstract=Summary"."""
    from titlesmith.readers import read

    if unclear := [choice for choice in column if "=" not in choice]:
        raise TitlesmithError(f"Write a column as FIELD=NAME, such as abstract=Summary, not '{unclear[0][:80]}'.")
    columns = dict(choice.split("=", 1) for choice in column)
    with TemporaryDirectory(prefix="titlesmith-") as scratch:
        # Alone in its folder, so that \input finds nothing else of the machine's.
        folder = Path(scratch).resolve()
        path = folder / name_of(upload)
        with path.open("wb") as copy:
            shutil.copyfileobj(upload.file, copy)
        try:
            papers = list(islice(read(path, columns or None), MAX_RECORDS + 1))
        except TitlesmithError as error:
            raise TitlesmithError(str(error).replace(str(path), path.name)) from error
    if len(papers) > MAX_RECORDS:
        raise HTTPException(
            413, f"{path.name} has more than {MAX_RECORDS:,} records. Split it, or run: titlesmith suggest FILE -o OUT"
        )
    if not papers:
        raise TitlesmithError(f"{path.name} holds no papers.")
    if all(paper.error for paper in papers):
        cause = str(papers[0].error).replace(str(path), path.name)
        raise TitlesmithError(cause if len(papers) == 1 else f"No record of {path.name} can be titled. First: {cause}")
    return papers
