import pytest

from titlesmith.errors import TitlesmithError

TEXT = "Ferns grow faster in the shade."
BODY = """
# Introduction {#sec-intro}

Ferns are old [@smith2020; see @jones, p. 3].

```{r}
# Conclusion
plot(ferns)
```

![A fern](fern.png)

| a | b |
|---|---|
| 1 | 2 |

## Fronds
<!-- rewrite -->
They unroll.[^1]

# Conclusions {-}

Plant them.

# References

[^1]: Slowly.
"""


@pytest.mark.parametrize(
    "front",
    [
        f'---\nshorttitle: Short\x0b\ntitle: "*Ferns*: Shade"\nabstract: |\n  {TEXT}\ndate: !r Sys.Date()\n---\n',
        f"---\ntitle: >\n  Ferns:\n  Shade\n---\n\n# Summary\n\n{TEXT}\n",
        f"---\ntitle: 'Ferns: Shade'\nabstract: |\n  # Word count: 6\n  # Abstract\n  {TEXT}\n  \\newpage\n...\n",
        f"---\ntitle: 'Ferns: Shade'\n---\n::: {{.abstract}}\n{TEXT}\n:::\nAda Author\n",
        f"# Ferns: Shade\n\nAda Author\n\n## Abstract {{.unnumbered}}\n\n{TEXT}\n\n**Keywords:** ferns\n",
        f"Ferns: Shade\n===\n\n**Abstract.** {TEXT}\n",
    ],
)
def test_where_the_title_and_abstract_may_stand(read, front):
    paper = read("paper.Rmd", (front + BODY).replace("\n", "\r\n").encode("utf-8-sig"))
    assert (paper.title, paper.abstract) == ("Ferns: Shade", TEXT)
    assert paper.sections == (("Introduction", "Ferns are old.\n\nThey unroll."), ("Conclusions", "Plant them."))


def test_markup_goes_and_maths_stays(read):
    typed = r"[Ferns](http://a.org) fix CO~2~ at $a_i * b_i \, c$ per m<sup>2</sup> for $5 or ~~less~~ $10."
    assert read("a.md", typed).abstract == r"Ferns fix CO₂ at $a_i * b_i \, c$ per m² for $5 or $10."


def test_inline_code_is_not_run(read):
    paper = read("a.qmd", "# Abstract\n\nWe grew `r nrow(ferns)` ferns in shade.")
    assert paper.abstract == "We grew […] ferns in shade."
    assert "not run" in paper.warnings[0]


def test_no_abstract(read):
    paper = read("a.md", "# Ferns\n" + BODY)
    assert (paper.title, paper.abstract, len(paper.sections)) == ("Ferns", None, 2)
    assert '"abstract:"' in paper.error


@pytest.mark.parametrize(
    ("header", "message"), [("date: 1\ntitle: Ferns: Shade", "line 3"), ("a: " + "[" * 2000, "nested too deeply")]
)
def test_a_broken_header_is_named(read, header, message):
    with pytest.raises(TitlesmithError, match=message):
        read("a.md", f"---\n{header}\n---\n{TEXT}")
