"""The pipeline on a real bundled model."""

import itertools
import re
from dataclasses import replace

import pytest

from titlesmith import Paper, TitlesmithError, read
from titlesmith.forms import FORMS, coined_name, has_form

SPEECH = (
    "Labels for sarcasm in speech are scarce. We train a model to detect sarcasm from the subtitles of television "
    "comedies. The model transfers to podcasts, and shows that pitch matters more than words."
)


def titles(titler, abstract, **options):
    [result] = titler.suggest_many([abstract], **options)
    assert result.error is None
    return [suggestion.title for suggestion in result.suggestions]


def test_five_scored_titles_best_first_and_the_same_each_time(titler):
    suggestions = titler.suggest(SPEECH, domain="cs.CL")
    assert len(suggestions) == 5
    assert all("sarcasm" in each.title.lower() for each in suggestions[:2])
    assert [each.score for each in suggestions] == sorted((each.score for each in suggestions), reverse=True)
    assert all(each.score == pytest.approx(each.ranker_probability * each.linguistic_score) for each in suggestions)
    assert titler.suggest(SPEECH, domain=["CS.cl"]) == suggestions
    assert titler.score(suggestions[1].title, SPEECH, domain="cs.CL") == suggestions[1]


def test_the_papers_own_title_is_scored_and_changes_nothing(titler, corpus):
    paper = next(read(corpus))
    own, other, none = titler.suggest_many(
        [paper, replace(paper, title="Cheap Flights to Mars"), replace(paper, title=None)]
    )
    assert own.suggestions == other.suggestions == none.suggestions
    assert own.current.ranker_probability > other.current.ranker_probability
    assert none.current is None


@pytest.mark.parametrize(
    ("opening", "name"),
    [
        ("We introduce Quip, a model that", "Quip"),
        ("This paper presents QUIP-2 (Quick Irony Probe), which", "QUIP-2"),
        ("We propose Bayesian methods, and one", None),
        ("We present a model, Quip, that", None),
    ],
)
def test_a_name_that_the_authors_coin_opens_a_title(titler, opening, name):
    abstract = f"Labels for sarcasm in speech are scarce. {opening} detects sarcasm in podcasts from pitch alone."
    assert coined_name(abstract) == name
    assert not name or any(title.startswith(f"{name}: ") for title in titles(titler, abstract, n=3))


def test_the_ranker_adds_titles_but_has_no_say_in_the_generators_order(titler, corpus, monkeypatch):
    papers = list(read(corpus))[:2]

    def shown(rank_by):
        return {each.title for result in titler.suggest_many(papers, rank_by=rank_by) for each in result.suggestions}

    advised, own = shown("ranker"), shown("generator")
    monkeypatch.setattr(titler.ranker, "word_chances", lambda pool: {})
    assert shown("ranker") != advised
    assert shown("generator") == own


def test_letters_outside_the_vocabulary_come_out_whole(titler):
    abstract = "We prove the Erdős–Rényi threshold for p < 1/n and apply it to TGF\u2011β signalling networks."
    text = " ".join(titles(titler, abstract))
    assert "Erdős–Rényi" in text and "TGF-β" in text
    assert not re.search(r"<unk>|Erdo?s|TGF(?!-β)|\b[Ll]t\b|[Bb]eta", text)


def test_maths_is_unicode_or_the_authors_tex(titler):
    abstract = r"We grow thin films of MoS$_2$ and show that MoS$_2$ films sense CO$_2$ at room temperature."
    assert "MoS₂" in " ".join(titles(titler, abstract))
    as_tex = " ".join(titles(titler, abstract, math="tex"))
    assert "MoS$_2$" in as_tex and as_tex.isascii()


def test_titles_differ_by_more_than_case_punctuation_or_an_article(titler):
    abstract = (
        "We measure the boiling point of salt water at five altitudes and find that it falls linearly with height."
    )
    [result] = titler.suggest_many([abstract])
    wordings = {tuple(re.findall(r"\b(?!(?:an?|the)\b)\w+", each.title.lower())) for each in result.suggestions}
    assert len(wordings) == len(result.suggestions) >= 3
    assert len(wordings) == 5 or "Only" in result.warnings[0]


def test_a_negative_result_stays_negative(titler):
    abstract = "In 412 adults, daily zinc did not shorten colds, and it had no effect on fever or days off work."
    found = titles(titler, abstract, n=10)
    assert found
    for title in found:
        assert title.endswith("?") or not re.search(r"(?<!not )\b(shorten|reduc|improv)", title.lower())


@pytest.mark.parametrize(
    ("abstract", "warning"),
    [
        ("Soil health matters to farmers everywhere. " * 150, "were not read"),
        (
            "Wir untersuchen das Wachstum von Moosen auf alten Dächern und finden große Unterschiede.",
            "not seem to be English",
        ),
    ],
    ids=["long", "German"],
)
def test_warnings(titler, abstract, warning):
    with pytest.warns(UserWarning, match=warning):
        assert titler.suggest(abstract, n=1)


@pytest.mark.parametrize("abstract", ["", "TO DO", "[No abstract available]", "N/A"])
def test_placeholders_are_refused(titler, abstract):
    with pytest.raises(TitlesmithError, match=r"empty|placeholder"):
        titler.suggest(abstract)


def test_an_unknown_domain_is_refused_but_a_records_is_only_a_warning(titler):
    with pytest.raises(TitlesmithError, match=r"Nearest: cs\.CL"):
        titler.suggest(SPEECH, domain="cs.LC")
    [result] = titler.suggest_many([Paper("1", abstract=SPEECH, domain=("cs.XX", "cs.CL"))])
    assert result.suggestions and result.paper.domain == ("cs.CL",)
    assert "cs.XX" in result.warnings[0]


def test_many_is_lazy_in_order_and_goes_on_past_a_bad_record(titler):
    endless = (Paper(str(number), abstract=SPEECH if number == 1 else "N/A") for number in itertools.count())
    results = list(itertools.islice(titler.suggest_many(endless), 3))
    assert [(each.paper.id, bool(each.error), bool(each.suggestions)) for each in results] == [
        ("0", True, False),
        ("1", False, True),
        ("2", True, False),
    ]


@pytest.mark.parametrize(
    ("options", "holds"),
    [
        ({"max_words": 5}, lambda title: len(title.split()) <= 5),
        ({"max_chars": 50, "avoid": "model"}, lambda title: len(title) <= 50 and "model" not in title.lower()),
        ({"avoid": ["speech", "quantum"]}, lambda title: "speech" not in title.lower()),
        ({"require": ["prosody", "podcasts"]}, lambda title: "Prosody" in title and "Podcasts" in title),
        ({"venue": "nature"}, lambda title: len(title) <= 75 and ":" not in title and title[1:] == title[1:].lower()),
        *(({"form": form}, lambda title, form=form: has_form(title, form)) for form in FORMS),
    ],
    ids=lambda value: "" if callable(value) else str(value),
)
def test_constraints_hold_and_leave_a_choice(titler, options, holds):
    found = titles(titler, SPEECH, n=2, **options)
    assert len(found) == 2 and all(map(holds, found)), found


def test_avoiding_the_only_topic_gives_fewer_titles_and_says_why(titler):
    [result] = titler.suggest_many([SPEECH], n=20, avoid="sarcasm")
    assert result.suggestions and not any("sarcasm" in each.title.lower() for each in result.suggestions)
    assert "--avoid 'sarcasm'" in result.warnings[0]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"require": "deep models", "avoid": "model"}, "both required and avoided"),
        ({"require": "one two three", "max_words": 2}, "more than 2 words"),
        ({"form": "long", "max_words": 6}, "a long title has"),
        ({"form": "question", "venue": "nature"}, "needs punctuation"),
        ({"max_chars": 2}, "--max-chars 2"),
        ({"n": 0}, "from 1 to 20"),
        ({"rank_by": "luck"}, "combined, ranker, generator"),
    ],
)
def test_impossible_wishes_are_named(titler, options, cause):
    with pytest.raises(TitlesmithError, match=cause):
        titler.suggest(SPEECH, **options)


def test_a_conclusion_can_stand_in_for_a_missing_abstract(titler):
    sections = (("Methods", "We weighed otters daily in the river."), ("Conclusion", SPEECH))
    paper = Paper("1", error="No abstract was found.", sections=sections)
    [refused], [titled] = titler.suggest_many([paper]), titler.suggest_many([paper], part="conclusion")
    assert refused.error == "No abstract was found."
    assert titled.error is None and "Sarcasm" in titled.suggestions[0].title
