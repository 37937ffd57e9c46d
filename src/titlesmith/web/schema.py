"""What the API takes and gives, with its limits. The library decides what the values mean."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, field_validator

from titlesmith.options import MAX_TERM_CHARS, MAX_TERMS, MAX_TITLES, Options
from titlesmith.paper import Suggestion

MAX_UPLOAD_BYTES = 50_000_000
MAX_RECORDS = 5_000
MAX_WAITING = 32

Abstract = Annotated[str, StringConstraints(max_length=50_000)]
Title = Annotated[str, StringConstraints(max_length=1_000)]
Term = Annotated[str, StringConstraints(max_length=MAX_TERM_CHARS)]
Terms = Annotated[list[Term], Field(max_length=MAX_TERMS)]
Count = Annotated[int, Field(ge=1, le=10_000, strict=True)]


class Question(BaseModel):
    # A mistyped constraint that was ignored would pass for one that was met.
    model_config = ConfigDict(extra="forbid")


class Wishes(Question):
    """The options of `titlesmith suggest`."""

    domain: Terms = Field(default=[], description="arXiv categories, such as cs.CL.")
    n: int = Field(default=5, ge=1, le=MAX_TITLES, strict=True, description="How many titles.")
    max_words: Count | None = None
    max_chars: Count | None = None
    require: Terms = Field(default=[], description="Terms that every title must contain.")
    avoid: Terms = Field(default=[], description="Terms that no title may contain.")
    form: Literal["short", "long", "subtitle", "statement", "question"] | None = None
    rank_by: Literal["combined", "ranker", "generator"] | None = None
    venue: Term | None = None
    case: Literal["title", "sentence"] | None = None
    math: Literal["unicode", "tex"] | None = None

    @field_validator("domain", "require", "avoid", mode="before")
    @classmethod
    def _one_or_many(cls, given: Any) -> Any:
        return [given] if isinstance(given, str) else [] if given is None else given

    def options(self) -> Options:
        given = self.model_dump(include=set(Wishes.model_fields) - {"domain"})
        given |= {"require": tuple(self.require), "avoid": tuple(self.avoid)}
        return Options(**{name: value for name, value in given.items() if value})


class SuggestQuestion(Wishes):
    abstract: Abstract
    title: Title | None = Field(None, description="The paper's own title: scored as `current`, and nothing more.")
    id: Term = Field("1", description="Given back in the answer.")


class CheckQuestion(Question):
    title: Title
    venue: Term | None = None
    abstract: Abstract | None = Field(None, description="If given, the ranker also says how well the title fits it.")
    options: Wishes = Field(
        Wishes(), description="With `abstract`: those of the suggestions to compare the score with."
    )


class PaperAnswer(BaseModel):
    id: str
    title: str | None
    abstract: str | None
    domain: list[str]
    warnings: list[str]
    error: str | None


class SuggestAnswer(PaperAnswer):
    suggestions: list[Suggestion]
    current: Suggestion | None


class Refusal(BaseModel):
    detail: str = Field(description="The cause and, where there is one, the way out.")
