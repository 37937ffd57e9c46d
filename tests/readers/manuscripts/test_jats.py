import pytest

from titlesmith.errors import TitlesmithError


def article(abstracts, doctype='<!DOCTYPE article SYSTEM "JATS-archivearticle1.dtd">'):
    return f"""<?xml version="1.0"?>{doctype}
    <article xmlns:mml="http://www.w3.org/1998/Math/MathML"><front><article-meta>
      <title-group>
        <article-title>Breath of <italic>Lutra</italic><xref ref-type="fn">*</xref></article-title>
      </title-group>
      {abstracts}
    </article-meta></front><body>
      <sec><label>1</label><title>Results</title>
        <p>They dive [<xref ref-type="bibr">1</xref>].<fig><p>A dive.</p></fig></p>
        <sec><title>In winter</title><p>They still do.</p></sec></sec>
      <sec><title>Conclusion</title><p>It costs.</p></sec>
    </body><back><ref-list><ref><article-title>Another paper</article-title></ref></ref-list></back></article>"""


def test_an_article(read):
    paper = read(
        "a.nxml",
        article(
            '<abstract abstract-type="summary"><p>Otters are fun to watch.</p></abstract>'
            "<abstract><title>Abstract</title><sec><title>Background</title>"
            "<p>Otters (<italic>Lutra lutra</italic>) exhale CO<sub>2</sub>.</p></sec>"
            "<sec><title>Results</title><p>Dives of 2&ndash;4 min cost <inline-formula><alternatives><graphic/>"
            r"<tex-math>\documentclass{minimal}\begin{document}$$t^2$$\end{document}</tex-math>"
            "<mml:math><mml:mi>t</mml:mi></mml:math></alternatives></inline-formula>.</p></sec></abstract>"
        ),
    )
    assert paper.title == "Breath of Lutra"
    assert paper.abstract == "Background: Otters (Lutra lutra) exhale CO₂. Results: Dives of 2–4 min cost $t^2$."
    assert paper.sections == (("Results", "They dive.\n\nThey still do."), ("Conclusion", "It costs."))


def test_no_abstract(read):
    paper = read("a.xml", article(""))
    assert (paper.abstract, len(paper.sections)) == (None, 2)
    assert "<abstract>" in paper.error


def test_an_entity_reads_no_other_file(read, save):
    doctype = f'<!DOCTYPE article [<!ENTITY other SYSTEM "{save("private.txt", "Private").as_uri()}">]>'
    paper = read("a.xml", article("<abstract><p>Otters dive for fish &other;</p></abstract>", doctype))
    assert paper.abstract == "Otters dive for fish &other;"


@pytest.mark.parametrize(
    ("content", "message"),
    [("<html/>", "not a JATS article"), ("<article>", "broken"), ("<a>" * 999 + "</a>" * 999, "depth")],
    ids=["other XML", "cut short", "nested"],
)
def test_other_xml_is_refused(read, content, message):
    with pytest.raises(TitlesmithError, match=message):
        read("a.xml", content)
