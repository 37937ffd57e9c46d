from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from titlesmith.errors import TitlesmithError
from titlesmith.readers.manuscripts import read_plain

TEXT = "Moths sort their wings in linear time."
ABSTRACT = rf"\begin{{abstract}}{TEXT}\end{{abstract}}"


def paper_of(body, preamble=""):
    return read_plain(f"\\documentclass{{article}}\n{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}", "1")


def test_macros_in_a_title():
    paper = paper_of(
        ABSTRACT, r"\newcommand{\sys}{\textsc{Moth}\xspace} \title[\sys]{\sys: Fast\\ Sorting\thanks{Grant {A-1}.}}"
    )
    assert paper.title == "Moth: Fast Sorting"


@pytest.mark.parametrize(
    ("preamble", "typed", "expected"),
    [
        (
            "",
            r"Erd\H{o}s, Schr\"odinger, Mart\'{\i}n and Gau\ss{} ({\it \`a la})",
            "Erdős, Schrödinger, Martín and Gauß (à la)",
        ),
        ("", "95\\% of them % or fewer\n  ``fly''---far", "95% of them “fly”—far"),
        ("", r"moths~\cite[p.~2]{a,b}\footnote{And {flies}.} (\citealp{c}), too\label{x}", "moths, too"),
        ("", r"\href{http://a.org/%20}{our code} at \url{http://a.org/~b%20c}", "our code at http://a.org/~b%20c"),
        ("", r"\SI{5}{\kilo\metre} and \textcolor{red}{more}\todo[inline]{Check}", "5 km and more"),
        ("", r"\deleted{some}\replaced{all}{no} \unheardof{moths} with \ourtool now", "all moths with ourtool now"),
        ("", r"\(a<b\) and \begin{equation}c=d\label{e}\end{equation}", "$a<b$ and $c=d$"),
        (r"\def\R{\ensuremath{\mathbb{R}}}", r"\R and $\R^n$", "ℝ and ℝⁿ"),
        (r"\newcommand\g{\gamma}\def\p{p}", r"$\g\p$ and $\frac{\g\p}2$", r"γp and $\frac{\gamma p}2$"),
        (r"\newcommand{\pair}[2][left]{#1 and #2}", r"\pair{right}, \pair[up]{down}", "left and right, up and down"),
        (r"\def\m{Moth}\def\mc{\m-Chat}", r"\mc and \m{}s", "Moth-Chat and Moths"),
        (r"\NewDocumentCommand{\x}{s m}{(#2)}", r"\x*{it}", "(it)"),
        (r"\let\old\emph\renewcommand{\emph}[1]{\old{#1}!}", r"\emph{it}", "it!"),
        (r"\newif\ifblind\blindtrue", r"\ifblind ours\else Ada's\fi \iffalse \ifx ab\fi no\fi", "ours"),
        (r"\def\kms{\ifmmode k\else km\fi}", r"\kms, $\kms$", "km, $k$"),
        (r"\def\all#1{\ifx\all#1\else\expandafter\all\fi}\all abc\all", "it", "it"),
        (r"\newacronym{ml}{ML}{machine learning}", r"\gls{ml} and \gls{ml}", "machine learning (ML) and ML"),
        ("", r"it\begin{comment} not 100% this\end{comment}\vskip 2pt", "it"),
    ],
)
def test_prose_and_simple_maths_become_unicode(preamble, typed, expected):
    paper = paper_of(rf"\begin{{abstract}}Here we study {typed}.\end{{abstract}}", preamble)
    assert paper.abstract == f"Here we study {expected}."


@pytest.mark.parametrize(
    ("preamble", "body"),
    [
        (r"\title{Moths} " + ABSTRACT, r"\maketitle"),
        (rf"\Title{{Moths}}\abstract{{{TEXT}}}\keyword{{wings}}", ""),
        ("", r"\twocolumn[\icmltitle{Moths}\icmlkeywords{wings}\vskip 0.3in]" + ABSTRACT),
        ("", rf"\title [mode = title]{{Moths$^\star$}}\begin{{highlights}}\item Fast\end{{highlights}}{ABSTRACT}"),
        ("", r"\title{Moths}\abstract{}{Moths sort}{their wings}{in linear time.}{}\keywords{wings}"),
        ("", rf"\title{{Moths}}\begin{{sciabstract}}{TEXT}\keywords{{a \and b}} Accepted today\end{{sciabstract}}"),
        ("", f"{{\\Large\n\\textbf\\newline{{Moths}}\n}}\\newline Ada Author\n\n\\section*{{Abstract}}{TEXT}"),
        ("", f"\\title{{Moths}}\\begin{{center}}\\bf Abstract\\end{{center}}{TEXT}"),
        ("", f"\\title{{Moths}}\n\n\\noindent\\textbf{{Abstract.}} {TEXT}\n\n\\textbf{{Keywords:}} wings"),
        ("", f"% \\title{{Old}}\n\\title{{Moths}}\\maketitle{ABSTRACT}\\title{{Supplement}}"),
        (r"\renewenvironment{abstract}{\section*{Abstract}}{\par}\def\title#1{}", r"\title{Moths}" + ABSTRACT),
        ("", rf"\title{{Moths}}\begin{{abstract}}{TEXT}"),
    ],
)
def test_the_journal_classes(preamble, body):
    paper = paper_of(body + r"\section{Wings}They have four.", preamble)
    assert (paper.title, paper.abstract, paper.sections) == ("Moths", TEXT, (("Wings", "They have four."),))


def test_sections_hold_only_the_argument():
    paper = paper_of(
        ABSTRACT
        + r"""\section{Introduction}\label{s} Moths fly. \begin{figure}\caption{A moth}\end{figure}
        \subsection{At night} They see.
        \section{Concluding remarks} They sort. \paragraph{Acknowledgements.} Thanks.
        \begin{thebibliography}{9}\bibitem{a} A book.\end{thebibliography}
        \appendix\section{Proofs} Easy."""
    )
    assert paper.sections == (("Introduction", "Moths fly.\n\nThey see."), ("Concluding remarks", "They sort."))


def test_an_opening_paragraph_is_not_taken_for_a_missing_abstract():
    paper = paper_of(rf"\maketitle {TEXT} \section{{Conclusion}} They sort.", r"\title{Moths}")
    assert (paper.title, paper.abstract, paper.sections[-1]) == ("Moths", None, ("Conclusion", "They sort."))
    assert r"\begin{abstract}" in paper.error


def test_a_file_that_is_only_the_abstract(read):
    paper = read("abstract.tex", r"We cut CO$_2$ by 8\% in \emph{every} case.")
    assert (paper.title, paper.abstract) == (None, "We cut CO₂ by 8% in every case.")


@pytest.mark.parametrize(
    "preamble",
    [
        r"\def\a{\a}",
        r"\newcommand{\a}{x\a\a}",
        r"\def\a{\b}\def\b{\a}",
        r"\def\b#1{\b{#1#1}}\def\a{\b{x}}",
        "".join(rf"\def\{a}{{{(chr(92) + b) * 10}}}" for a, b in zip("abcdefghi", "bcdefghij", strict=True)),
    ],
)
def test_macros_without_end_are_refused(preamble):
    with pytest.raises(TitlesmithError, match="calls itself, or expands without end"):
        paper_of(r"\begin{abstract}\a\end{abstract}", preamble)


def test_deep_braces_need_no_recursion():
    assert paper_of(r"\begin{abstract}" + r"\emph{" * 5000 + TEXT + "}" * 5000 + r"\end{abstract}").abstract == TEXT


PIECES = r"""{ } [ ] $ $$ # #1 % \ \\ \def \let \newcommand \a \begin \end {abstract} {document} {figure} \title
\abstract \section \input \iffalse \ifx \else \fi \' \gls \acro \usepackage \Large \vskip \endinput
\verb \ensuremath word"""


@given(st.lists(st.sampled_from([*PIECES.split(), " ", "\n\n"]), max_size=40))
def test_broken_source_gives_a_paper_or_a_message(pieces):
    with suppress(TitlesmithError):
        paper = paper_of("".join(pieces))
        assert (paper.abstract is None) != (paper.error is None)
