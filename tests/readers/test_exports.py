"""BibTeX, RIS, MEDLINE, Web of Science, EndNote, PubMed XML and Atom."""

import bz2
import gzip
import lzma

import pytest
from hypothesis import given
from hypothesis import strategies as st

from titlesmith.errors import TitlesmithError
from titlesmith.readers import read

PAPERS = [
    ("11", "Otters in winter", "Müller’s otters dive deeper in winter than in summer."),
    ("12", "A census of bees", "We followed 13 colonies of bees for two summers."),
]
# An opening, one record and a closing.
EXPORTS = {
    "a.bib": ("% Saved by hand\n", "@Article{{{0},\n  Title = {{{1}}},\n  abstract = {{{2}}},\n}}\n", ""),
    "a.ris": ("", "TY  - JOUR\nID  - {0}\nTI  - {1}\nAB  - {2}\nER  - \n\n", ""),
    "a.nbib": ("", "PMID- {0}\nOWN - NLM\nTI  - {1}\nAB  - {2}\nFAU - Doe, Jo\n\n", ""),
    "a.ciw": ("FN Clarivate\nVR 1.0\n", "PT J\nTI {1}\nID OTTERS\nAB {2}\nWC Zoology\nUT {0}\nER\n\n", "EF"),
    "a.enw": ("", "%0 Journal Article\n%T {1}\n%X {2}\n%M {0}\n\n", ""),
    "a.xml": (
        '<?xml version="1.0"?>\n<!DOCTYPE PubmedArticleSet SYSTEM "pubmed.dtd">\n<PubmedArticleSet>',
        "<PubmedArticle><PMID>{0}</PMID><ArticleTitle>{1}</ArticleTitle>"
        "<Abstract><AbstractText>{2}</AbstractText></Abstract></PubmedArticle>\n",
        "</PubmedArticleSet>",
    ),
    "a.atom": (
        '<feed xmlns="http://www.w3.org/2005/Atom"><title>A query</title>',
        "<entry><id>http://arxiv.org/abs/{0}</id><title>{1}</title><summary>{2}</summary></entry>\n",
        "</feed>",
    ),
    "a.jsonl": ("", '{{"id": {0}, "title": "{1}", "abstract": "{2}"}}\n', ""),
    "a.csv": ("ID,Title,Abstract\n", "{0},{1},{2}\n", ""),
    "a.tsv": ("PT\tTI\tID\tAB\tUT\n", "J\t{1}\tOTTERS\t{2}\t{0}\t\n", ""),
}
SAVED = {
    "clean": str.encode,
    "notepad": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "unicode text": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "old mac": lambda text: text.replace("\n", "\r").encode("mac_roman"),
    "decoded wrongly once": lambda text: text.encode().decode("cp1252").encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
    "xz": lambda text: lzma.compress(text.encode()),
    "bzip2": lambda text: bz2.compress(text.encode()),
}


def export(name, papers=PAPERS):
    opening, record, closing = EXPORTS[name]
    return opening + "".join(record.format(*paper) for paper in papers) + closing


def found(papers):
    return [(paper.id, paper.title, paper.abstract) for paper in papers]


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_reads_the_same_however_it_was_saved(read_file, name):
    for way, save in SAVED.items():
        assert found(read_file(name, save(export(name)))) == PAPERS, way


@pytest.mark.parametrize("name", EXPORTS)
def test_content_counts_for_more_than_the_ending(read_file, name):
    for lie in ("saved.txt", "saved.ris", "saved.csv", "saved.xls", "saved.json", "saved.gz", "saved"):
        assert found(read_file(lie, export(name))) == PAPERS, lie


@pytest.mark.parametrize("name", EXPORTS)
def test_a_record_without_an_abstract_keeps_its_place(read_file, name):
    papers = read_file(name, export(name, [("10", "Editorial", ""), *PAPERS]))
    assert found(papers) == [("10", "Editorial", None), *PAPERS]
    assert "empty" in papers[0].error


@pytest.mark.parametrize("name", ["a.bib", "a.ris", "a.nbib", "a.ciw", "a.xml"])
def test_an_export_without_abstracts_is_refused_but_its_titles_can_be_read(read_file, name):
    text = export(name, [("1", "Otters", ""), ("2", "", "")])
    with pytest.raises(TitlesmithError, match=r"None of its 2 records has an abstract\. Export"):
        read_file(name, text)
    titled = read_file(name, text, need="title")
    assert [(paper.title, paper.error) for paper in titled] == [("Otters", None), (None, "There is no title.")]


@given(st.sampled_from(list(EXPORTS)), st.integers(0, 400), st.integers(0, 40), st.binary(max_size=6))
def test_damage_gives_papers_or_a_message(tmp_path_factory, name, at, lost, noise):
    data, path = export(name).encode(), tmp_path_factory.mktemp("damaged") / name
    path.write_bytes(data[:at] + noise + data[at + lost :])
    try:
        assert all(bool(paper.abstract) != bool(paper.error) for paper in list(read(path)))
    except TitlesmithError as error:
        assert name in str(error)


def test_bibtex_joins_strings_and_reads_past_a_broken_entry(read_file):
    fins, broken, bees = read_file(
        "a.bib",
        """@string{org = "Zebrafish"}
        @article{fins, title = org # " Fin Regrowth", month = jul, abstract = {Fins regrew in 95% of fish.}}
        @article{open, title = {Never {closed}, abstract = {Nor is this one.}
        @article{bees, title = {Bees}, abstract = {We followed 13 colonies of bees.}}""",
    )
    assert (fins.title, fins.abstract) == ("Zebrafish Fin Regrowth", "Fins regrew in 95% of fish.")
    assert (broken.id, broken.abstract) == ("open", None)
    assert "line 3" in broken.error
    assert bees.abstract == "We followed 13 colonies of bees."


def test_bibtex_is_turned_into_text(read_file):
    first, second = read_file(
        "a.bib",
        r"""% @article{gone, title = {Commented out}}
        @misc{key, title = {{E}rd{\H{o}}s and {{DNA}}: {CO$_2$} in \emph{Troms{\o}}}, primaryClass = {math.CO},
          % checked twice
          abstract = "R\&D rose by 5\% in the G{\"o}del years.", keywords = {graphs, cs.DM}}
        @misc{key, title = {One}, title = {Two}, subtitle = {More}, abstract = {A repeated key is still a record.}}""",
    )
    assert first.title == "Erdős and DNA: CO₂ in Tromsø"
    assert (first.abstract, first.domain) == ("R&D rose by 5% in the Gödel years.", ("math.CO", "cs.DM"))
    assert (second.title, second.error) == ("One: More", None)


@pytest.mark.parametrize(
    "fields",
    ["title = {Otters}\n abstract = {Otters dive deep in winter.}", "abstract = {Otters do not dive} in May.}"],
)
def test_a_bibtex_slip_is_reported_and_not_misread(read_file, fields):
    assert "broken" in read_file("a.bib", f"@article{{slip,\n {fields}\n}}\n" + export("a.bib"))[0].error


def test_bibtex_strings_that_keep_doubling_are_stopped(read_file):
    strings = '@string{s0 = "ha "}\n' + "".join(f"@string{{s{n + 1} = s{n} # s{n}}}\n" for n in range(60))
    assert "limit" in read_file("a.bib", strings + "@misc{a, abstract = s60}")[0].error


def test_ris_with_a_header_and_a_wrapped_abstract(read_file):
    text = "\ufeffRecord #1 of 1\r\nTY  - JOUR\r\nT1  - Otters\r\nN2  - Otters dive deeper\r\nin winter.\r\nER  - \r\n"
    assert found(read_file("a.ris", text)) == [("1", "Otters", "Otters dive deeper in winter.")]


def test_ris_records_that_lack_their_end_tag_stay_apart(read_file):
    assert found(read_file("a.ris", export("a.ris").replace("ER  - \n", ""))) == PAPERS


def test_medline_joins_wrapped_lines_that_look_like_tags(read_file):
    text = "PMID- 7\nTI  - Otters in\n      winter.\nAB  - We sequenced their\n      DNA - all of it.\nCI  - Wiley\n"
    assert found(read_file("a.txt", text)) == [("7", "Otters in winter.", "We sequenced their DNA - all of it.")]


def test_pubmed_keeps_inline_markup_and_every_part(read_file):
    inline = "Otters (<i>Lutra lutra</i>) exhale CO<sub>2</sub>."
    parts = 'Why.</AbstractText><AbstractText Label="RESULTS">We saw 10<sup>6</sup> dives (p &lt; 0.01).'
    one, two = read_file("a.xml", export("a.xml", [("1", "A", inline), ("2", "B", parts)]))
    assert one.abstract == "Otters (Lutra lutra) exhale CO₂."
    assert two.abstract == "Why. RESULTS: We saw 10⁶ dives (p < 0.01)."


def test_broken_xml_spoils_one_record(read_file):
    broken, *rest = read_file("a.xml", export("a.xml", [("9", "R & D", "Text"), *PAPERS]))
    assert (broken.id, found(rest)) == ("9", PAPERS)
    assert "broken" in broken.error


def test_xml_entities_are_refused(read_file):
    text = export("a.xml", [("1", "A", "&a;")]).replace('SYSTEM "pubmed.dtd"', '[<!ENTITY a "ha ha">]')
    with pytest.raises(TitlesmithError, match="entities"):
        read_file("a.xml", text)


def test_atom_gives_arxiv_categories_with_the_primary_one_first(read_file):
    terms = '<category term="cs.AI"/><category term="I.2.7"/><arxiv:primary_category term="cs.CL"/></entry>'
    assert read_file("a.xml", export("a.atom").replace("</entry>", terms))[0].domain == ("cs.CL", "cs.AI")
