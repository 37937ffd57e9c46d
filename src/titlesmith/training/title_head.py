"""The small parts of the default ranker, which are fitted once its BERT is tuned."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler

from titlesmith.evaluation.rouge import rouge_table
from titlesmith.notation import to_unicode
from titlesmith.paper import Paper, Pool
from titlesmith.ranking.features import Clues, units
from titlesmith.ranking.ranker import WordRanker
from titlesmith.words import stem, words

_MIN_PAPERS_FOR_A_STEM = 3
_HIDDEN_UNITS = 16
_TARGET_TEMPERATURE = 0.15
_RIDGE = 0.05


def word_habits(papers: Sequence[Paper]) -> dict[str, Any]:
    """How often authors take each stem from the abstract into the title. Counting is cheap, so every paper counts."""
    in_abstract, in_both, in_title_alone = Counter[str](), Counter[str](), Counter[str]()
    for paper in papers:
        abstract, title = ({stem(word) for word in set(words(text or ""))} for text in (paper.abstract, paper.title))
        in_abstract.update(abstract)
        in_both.update(abstract & title)
        in_title_alone.update(title - abstract)
    common = sorted(word for word, count in (in_abstract + in_title_alone).items() if count >= _MIN_PAPERS_FOR_A_STEM)
    return {"papers": len(papers), "stems": {w: [in_abstract[w], in_both[w], in_title_alone[w]] for w in common}}


def fit_head(ranker: WordRanker, papers: Sequence[Paper], pools: Sequence[Pool], seed: int) -> dict[str, np.ndarray]:
    """Fit each layer on the output of the one before. Real titles are only ever labels."""
    clues = [ranker.clues(pool) for pool in pools]
    titles = [[candidate.title for candidate in pool.evidence] for pool in pools]
    tables = [
        rouge_table([paper.title or ""] * len(pool), pool)[:, :, -1] / 100
        for paper, pool in zip(papers, titles, strict=True)
    ]
    scores = [table[:, 0] for table in tables]
    ranker.head = head = _fit_words(papers, clues, seed)
    described = [ranker.describe(pool, clue) for pool, clue in zip(titles, clues, strict=True)]
    # ROUGE-2 and -L count too, or the order of the words would be worth nothing.
    head["title"] = _fit_listwise(described, [table.mean(1) for table in tables])

    # The paper's labels give the scale: 1 for each abstract's oracle and 0 for its worst candidate.
    margins = []
    for features, score in zip(described, scores, strict=True):
        merits = features @ head["title"]
        margins += list(merits[[score.argmax(), score.argmin()]] - merits.mean())
    scale = LogisticRegression().fit(np.array(margins)[:, None], [1, 0] * len(scores))
    return head | {"slope": scale.coef_[0, 0], "shift": scale.intercept_[0]}


def _fit_words(papers: Sequence[Paper], clues: Sequence[Clues], seed: int) -> dict[str, np.ndarray]:
    """Each word of the text and the candidates is an example, so a few hundred abstracts give tens of thousands."""
    rows, labels = [], []
    for paper, clue in zip(papers, clues, strict=True):
        real = set(units(to_unicode(paper.title or "")))
        for unit in clue.units:
            rows.append(clue.of_word(unit))
            labels.append(unit in real)
    scaler = StandardScaler().fit(rows)
    network = MLPClassifier([_HIDDEN_UNITS], alpha=0.1, max_iter=1000, random_state=seed)
    network.fit(scaler.transform(rows), labels)
    first = network.coefs_[0].T / scaler.scale_
    return {
        "0.weight": first,
        "0.bias": network.intercepts_[0] - first @ scaler.mean_,
        "2.weight": network.coefs_[1].T,
        "2.bias": network.intercepts_[1],
    }


def _fit_listwise(described: Sequence[np.ndarray], scores: Sequence[np.ndarray]) -> np.ndarray:
    """Weights under which a softmax over each whole pool favours its titles as their scores do."""
    spread = np.concatenate([pool - pool.mean(0) for pool in described]).std(0).clip(1e-3)
    lists = [(pool / spread, softmax(s / _TARGET_TEMPERATURE)) for pool, s in zip(described, scores, strict=True)]

    def loss_and_gradient(weights: np.ndarray) -> tuple[float, np.ndarray]:
        loss, gradient = 0.0, np.zeros_like(weights)
        for features, target in lists:
            predicted = log_softmax(features @ weights)
            loss -= target @ predicted / len(lists)
            gradient += (np.exp(predicted) - target) @ features / len(lists)
        return loss + _RIDGE * weights @ weights / 2, gradient + _RIDGE * weights

    return np.asarray(minimize(loss_and_gradient, np.zeros(len(spread)), jac=True).x / spread)
