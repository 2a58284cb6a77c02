"""The term of a text that has been given a weight: 1 - the cosine."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from maintainer.arrays import Floats
from maintainer.cases import Cases, Feature
from maintainer.config.measure import TextSettings
from maintainer.similarity.kernels.blocks import TermKind
from maintainer.similarity.measure import Texts
from maintainer.similarity.terms import Tabulator, Term, levels_of
from maintainer.similarity.text.corpus import Corpus, Sparse, Weighting, cosines

# Every fold has the same feature, so its texts are split once, and forgotten with it.
_corpora: WeakKeyDictionary[Feature, tuple[TextSettings, Corpus]] = WeakKeyDictionary()


def text_term(
    cases: Cases, column: int, settings: TextSettings, power: int
) -> tuple[Term, Tabulator]:
    feature = cases.features[column]
    texts, known = feature.categories or (), _corpora.get(feature)
    if known is None or known[0] != settings:
        known = _corpora[feature] = settings, Corpus(texts, settings)
    corpus, places = known[1], levels_of(cases.values[:, column], len(texts))
    weighting = Weighting.fit(corpus, places[places < len(texts)])
    vectors = weighting.vectors(corpus.counts)
    tabulator = _Cosine(column, feature.name, power, corpus, weighting, vectors.T.tocsr(), vectors)
    return Term(TermKind.TABLE, levels=len(texts)), tabulator


@dataclass(frozen=True, eq=False)
class _Cosine(Tabulator):
    column: int
    name: str
    power: int
    corpus: Corpus
    weighting: Weighting
    by_term: Sparse
    asked: Sparse  # the vectors of the texts that queries' cells point to

    def tables(self, queries: Floats) -> Iterator[tuple[int, Floats]]:
        places = levels_of(queries[:, self.column], self.asked.shape[0])
        known = places < self.asked.shape[0]
        terms = np.ones((len(queries), self.by_term.shape[1]))
        terms[known] = (1 - cosines(self.asked[places[known]], self.by_term)) ** self.power
        yield self.column, terms

    def with_texts(self, texts: Texts) -> Tabulator:
        if self.name not in texts:
            return self
        return replace(self, asked=self.weighting.vectors(self.corpus.count(texts[self.name])))
