"""Searches of the real `small` model."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from titlesmith import read
from titlesmith.generation.engine import Input
from titlesmith.generation.guide import Guide, Speller, Spelt, Worth
from titlesmith.generation.search import Search

FORMS = Search(openings=(2, 2, 1), min_tokens=6, no_repeat=4)


@pytest.fixture(scope="module")
def sources(titler, corpus):
    return [titler.generator.prompter.source([paper.abstract], paper.domain).ids for paper in read(corpus)]


@pytest.fixture(scope="module")
def search(titler):
    return lambda source, how: titler.generator.engine.search(Input(source), how)


@pytest.mark.parametrize("how", [FORMS, Search(samples=3)], ids=["beams", "samples"])
def test_papers_that_share_steps_get_exactly_what_they_get_alone(search, sources, how):
    with ThreadPoolExecutor(len(sources)) as threads:
        together = list(threads.map(lambda source: search(source, how), sources))
    assert together == [search(source, how) for source in sources]


def test_a_beam_sees_its_own_beginning_and_no_others(search, sources):
    found = search(sources[0], FORMS)
    assert len({each.ids for each in found}) == 5 and len({each.ids[0] for each in found}) == 3
    for each in found:
        [alone] = search(sources[0], Search(prefix=each.ids))
        assert alone.log_probabilities == pytest.approx(each.log_probabilities, abs=0.25)


def test_a_banned_sequence_never_appears(search, sources):
    [free] = search(sources[0], Search(min_tokens=6))
    banned = free.ids[3:5]
    for each in search(sources[0], Search(beams=3, min_tokens=6, banned=(banned,))):
        assert banned not in zip(each.ids, each.ids[1:], strict=False)


def test_a_guide_brings_a_word_in_or_keeps_it_out(titler, search):
    prompter = titler.generator.prompter
    source = prompter.source(["We count the moths that visit street lamps in three towns. Amber lamps draw fewer."]).ids

    def title(worth):
        guide = Guide((Worth("towns", (worth,)),), otherwise=0.0)
        [best, *_] = search(source, Search(tuple(prompter.ids("medium:")), beams=4, min_tokens=6, guide=guide))
        return prompter.title(best.ids)[1]

    assert "town" in title(15.0) and "town" not in title(-15.0)


@given(st.lists(st.sampled_from(["moth", "moths", "lamp", "of", "x2"]), max_size=8), st.data())
def test_a_title_is_worth_its_words_however_it_is_cut_into_tokens(title, data):
    text = "-".join(title) + " "
    cuts = [0, *sorted(data.draw(st.sets(st.integers(1, len(text))))), len(text)]
    speller = Speller(
        Guide((Worth("moths", (5.0, 2.0)), Worth("lamp", (3.0,))), -1.0), lambda at: text[cuts[at] : cuts[at + 1]]
    )
    spelt = Spelt()
    for token in range(len(cuts) - 1):
        spelt = speller.then(spelt, token)
    worths = [5, 2][: title.count("moth") + title.count("moths")] + [3][: title.count("lamp")]
    assert spelt.value == sum(worths) - (len(title) - len(worths))
