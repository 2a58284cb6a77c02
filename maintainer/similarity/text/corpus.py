"""Texts as tf-idf vectors, and the search for related ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from maintainer.arrays import Floats, Ints, Mask
from maintainer.config.measure import TextSettings
from maintainer.similarity.text.words import Vocabulary

DIGITS = 12  # cosines are rounded, so that equal ones tie and a text is exactly like itself

Sparse = Any  # texts by terms


class Corpus:
    """Texts with their terms counted. Nothing in it is learned, so folds may share it."""

    def __init__(self, texts: Sequence[str], settings: TextSettings) -> None:
        self._vocabulary = Vocabulary(settings)
        terms = list(self._vocabulary.terms(texts))
        self._columns = {term: j for j, term in enumerate(sorted(set().union(*terms)))}
        self.counts = self._counted(terms)
        self.boosts = np.array([self._vocabulary.boost(term) for term in self._columns])

    def count(self, texts: Sequence[str]) -> Sparse:
        """Count the corpus's terms in other texts."""
        return self._counted(list(self._vocabulary.terms(texts)))

    def _counted(self, terms: list[list[str]]) -> Sparse:
        known = [[self._columns[term] for term in own if term in self._columns] for own in terms]
        columns = np.array([column for own in known for column in own], np.int64)
        rows = np.repeat(np.arange(len(known)), np.array([len(own) for own in known], np.int64))
        shape = len(known), len(self._columns)
        return sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape)


@dataclass(frozen=True, eq=False)
class Weighting:
    """Each term's idf times its boost. A term that no fitted text holds is left out."""

    weights: Floats

    @classmethod
    def fit(cls, corpus: Corpus, places: Ints) -> Weighting:
        """Learn from the corpus's texts at `places`, which may repeat."""
        holders = np.bincount(corpus.counts[places].indices, minlength=len(corpus.boosts))
        idf = np.log((1 + len(places)) / (1 + holders)) + 1
        return cls(np.where(holders > 0, idf * corpus.boosts, 0.0))

    def vectors(self, counts: Sparse) -> Sparse:
        """Return vectors of length 1, or of 0 for a text with no known term."""
        vectors = counts.copy()
        vectors.data *= self.weights[vectors.indices]
        rows = np.repeat(np.arange(vectors.shape[0]), np.diff(vectors.indptr))
        lengths = np.sqrt(np.bincount(rows, vectors.data**2))
        vectors.data /= np.where(lengths > 0, lengths, 1)[rows]
        return vectors


def cosines(vectors: Sparse, by_term: Sparse) -> Floats:
    """Return queries by texts. `by_term` is the texts' vectors, transposed."""
    return np.asarray((vectors @ by_term).toarray().round(DIGITS))


class TextMatches(NamedTuple):
    rows: Ints  # the most alike first, and ties by row
    cosines: Floats


class Histories:
    """One text for each case, "" where it has none, ready to be searched."""

    def __init__(self, texts: Sequence[str], settings: TextSettings) -> None:
        self._corpus = Corpus(texts, settings)
        self._weighting = Weighting.fit(self._corpus, np.flatnonzero([*map(bool, texts)]))
        self._by_term = self._weighting.vectors(self._corpus.counts).T.tocsr()

    def related(self, text: str, k: int, among: Mask | None = None) -> TextMatches:
        """Return up to k cases whose texts share a term with this one."""
        [alike] = cosines(self._weighting.vectors(self._corpus.count([text])), self._by_term)
        rows = np.flatnonzero(alike > 0 if among is None else (alike > 0) & among)
        rows = rows[np.argsort(-alike[rows], kind="stable")[:k]]
        return TextMatches(rows, alike[rows])
