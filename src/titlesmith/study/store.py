"""A study is one SQLite file. Each change is one transaction, on disk before the call returns."""

import secrets
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from importlib.resources import files
from itertools import count
from pathlib import Path

from titlesmith.errors import TitlesmithError
from titlesmith.study.protocols import GENERATED, ORIGINAL, Item, Judgements, Profile, Protocol, Ranking, Rating

FORMAT_VERSION = 1
APPLICATION_ID = int.from_bytes(b"TiSt")


class StorageError(TitlesmithError):
    """The file could not be read or written, and nothing in it has changed."""


def is_database(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(16) == b"SQLite format 3\0"
    except OSError as error:
        raise TitlesmithError(f"Cannot read {path}: {error.strerror}.") from error


def check_new(path: Path) -> None:
    """Refuse a place where a study cannot be made, before minutes are spent on its titles."""
    if path.exists():
        raise TitlesmithError(f"{path} already exists, and may hold answers. Give the new study another name.")
    if not path.parent.is_dir():
        raise TitlesmithError(f"The folder {path.parent} does not exist.")


class Study:
    """An open study. Items never change, so they are read once; threads and processes may share the rest."""

    def __init__(self, path: Path) -> None:
        self.path = path
        not_a_study = TitlesmithError(f"{path} is not a study. `titlesmith study create` makes one.")
        if not is_database(path):
            raise not_a_study
        with _transaction(path) as db:
            if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
                raise not_a_study
            if (version := db.execute("PRAGMA user_version").fetchone()[0]) > FORMAT_VERSION:
                raise TitlesmithError(
                    f"{path} is a study of format version {version}, and this Titlesmith reads up to "
                    f"{FORMAT_VERSION}. Upgrade Titlesmith."
                )
            protocol, self.seed, self.origin = db.execute("SELECT protocol, seed, origin FROM study").fetchone()
            self.protocol = Protocol(protocol)
            self.items = dict(_items(db))

    @classmethod
    def create(cls, path: Path, protocol: Protocol, items: Sequence[Item], seed: int, origin: str = "") -> "Study":
        """`origin` says where the papers and titles came from, for the report."""
        check_new(path)
        try:
            path.touch(mode=0o600, exist_ok=False)  # it holds every rater's link
        except OSError as error:
            raise TitlesmithError(f"Cannot write {path}: {error.strerror}.") from error
        try:
            with _transaction(path) as db:
                schema = files("titlesmith.study").joinpath("schema.sql").read_text(encoding="utf-8")
                db.executescript(
                    f"BEGIN; PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT_VERSION};{schema}"
                )
                db.execute("INSERT INTO study VALUES (?, ?, ?)", (protocol.value, seed, origin))
                for name, item in enumerate(items, 1):
                    db.execute("INSERT INTO items VALUES (?, ?, ?)", (name, item.paper, item.abstract))
                    db.executemany(
                        "INSERT INTO titles VALUES (?, ?, ?)", [(name, *t) for t in enumerate(item.titles, 1)]
                    )
                    db.executemany("INSERT INTO roles VALUES (?, ?, ?)", [(name, *role) for role in item.roles.items()])
        except BaseException:
            path.unlink()
            raise
        return cls(path)

    def invite(self, raters: int) -> None:
        """Add raters until the study has this many."""
        with _transaction(self.path, write=True) as db:
            taken = set(_tokens(db))
            free = (name for number in count(1) if (name := f"rater-{number}") not in taken)
            _add_raters(db, [next(free) for _ in range(raters - len(taken))])

    def tokens(self) -> dict[str, str]:
        """The secret part of each rater's link."""
        with _transaction(self.path) as db:
            return _tokens(db)

    def rater_with(self, token: str) -> str | None:
        with _transaction(self.path) as db:
            row = db.execute("SELECT rater FROM raters WHERE token = ?", (token,)).fetchone()
        return row[0] if row else None

    def judgements(self, rater: str | None = None) -> Judgements:
        """Everything that has been saved, or one rater's part of it."""
        with _transaction(self.path) as db:
            return self._judgements(db, rater)

    def unanswered(self, own: Judgements) -> set[str]:
        """The items that a rater has still to judge, given their judgements."""
        rated = [{rating.item for rating in own.ratings if rating.system == system} for system in (ORIGINAL, GENERATED)]
        return self.items.keys() - {ranking.item for ranking in own.rankings} - (rated[0] & rated[1])

    def save_profile(self, rater: str, profile: Profile) -> None:
        with _transaction(self.path, write=True) as db:
            _save_profile(db, rater, profile)

    def save(self, rater: str, answers: Sequence[Ranking | Rating]) -> bool:
        """Keep a rater's answers. False if they have finished: the last page has told them too much to go on."""
        with _transaction(self.path, write=True) as db:
            own = self._judgements(db, rater)
            if not self.unanswered(own):
                return set(answers) <= set(own.answers)  # a double click on the last page is no change
            _save_answers(db, answers)
        return True

    def add(self, judgements: Judgements, replace: bool = False) -> int:
        """Take in judgements from elsewhere, all or none, and return how many of them were new."""
        self._check_fit(judgements)
        with _transaction(self.path, write=True) as db:
            saved = {answer.key: answer for answer in self._judgements(db).answers}
            new = [answer for answer in judgements.answers if saved.get(answer.key) != answer]
            if not replace and (clash := next((answer for answer in new if answer.key in saved), None)):
                raise TitlesmithError(
                    f"{clash.rater} has already given another answer for item {clash.item}, so nothing was imported. "
                    "Use --replace to overwrite saved answers."
                )
            _add_raters(db, judgements.raters)
            for rater, profile in judgements.profiles.items():
                _save_profile(db, rater, profile)
            _save_answers(db, new)
        return len(new)

    def _check_fit(self, judgements: Judgements) -> None:
        if judgements.protocol != self.protocol:
            raise TitlesmithError(f"These are {judgements.protocol} judgements, and the study is {self.protocol}.")
        for name in judgements.items:
            if name not in self.items:
                raise TitlesmithError(f"The study has no item '{name}'. Its items are 1 to {len(self.items)}.")
            for role, number in judgements.roles.get(name, {}).items():
                if number != self.items[name].roles.get(role):
                    raise TitlesmithError(
                        f"Item {name}: '{role}' is not title {number} in this study. Is the table from another one?"
                    )
        for ranking in judgements.rankings:
            last = len(self.items[ranking.item].titles)
            if not all(1 <= number <= last for number in ranking.values):
                raise TitlesmithError(f"Item {ranking.item}, {ranking.rater}: titles are numbered 1 to {last}.")
        for rating in judgements.ratings:
            if rating.system not in (ORIGINAL, GENERATED):
                raise TitlesmithError(f"A study's systems are '{ORIGINAL}' and '{GENERATED}', not '{rating.system}'.")

    def _judgements(self, db: sqlite3.Connection, rater: str | None = None) -> Judgements:
        def rows(table: str, order: str) -> list[tuple]:
            where, values = ("", ()) if rater is None else ("WHERE rater = ?", (rater,))
            return db.execute(f"SELECT * FROM {table} {where} ORDER BY {order}", values).fetchall()

        raters = rows("raters", "rowid")
        return Judgements(
            self.protocol,
            items=list(self.items),
            raters=[row[0] for row in raters],
            rankings=[Ranking(str(row[0]), *row[1:]) for row in rows("rankings", "item, rater")],
            ratings=[Rating(str(row[0]), row[1], row[2], row[3:]) for row in rows("ratings", "item, rater, system")],
            roles={name: dict(item.roles) for name, item in self.items.items()},
            profiles={row[0]: Profile(*row[2:]) for row in raters if row[2] is not None},
        )


@contextmanager
def _transaction(path: Path, write: bool = False) -> Iterator[sqlite3.Connection]:
    # The default rollback journal, not WAL, so that a copy of the one file is always the whole study.
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=rw", uri=True, timeout=30)) as db, db:
            db.execute("PRAGMA foreign_keys = ON")
            db.execute("PRAGMA synchronous = FULL")
            db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            yield db
    except sqlite3.DatabaseError as error:
        raise StorageError(f"Cannot use the study {path}: {error}.") from error


def _items(db: sqlite3.Connection) -> Iterator[tuple[str, Item]]:
    for name, paper, abstract in db.execute("SELECT item, paper, abstract FROM items ORDER BY item").fetchall():
        titles = [row[0] for row in db.execute("SELECT title FROM titles WHERE item = ? ORDER BY number", (name,))]
        roles = dict(db.execute("SELECT role, number FROM roles WHERE item = ?", (name,)))
        yield str(name), Item(paper, abstract, tuple(titles), roles)


def _tokens(db: sqlite3.Connection) -> dict[str, str]:
    return dict(db.execute("SELECT rater, token FROM raters ORDER BY rowid"))


def _add_raters(db: sqlite3.Connection, names: Iterable[str]) -> None:
    # Hexadecimal, since mail programs cut a final hyphen or underscore off a link.
    rows = [(name, secrets.token_hex(16)) for name in names]
    db.executemany("INSERT OR IGNORE INTO raters (rater, token) VALUES (?, ?)", rows)


def _save_profile(db: sqlite3.Connection, rater: str, profile: Profile) -> None:
    db.execute(
        "UPDATE raters SET background = ?, field = ? WHERE rater = ?", (profile.background, profile.field, rater)
    )


def _save_answers(db: sqlite3.Connection, answers: Iterable[Ranking | Rating]) -> None:
    for answer in answers:
        table, row = "rankings" if isinstance(answer, Ranking) else "ratings", (*answer.key, *answer.values)
        db.execute(f"INSERT OR REPLACE INTO {table} VALUES ({', '.join('?' * len(row))})", row)
