"""An expert's priors: from shares, or from a relevance and an order, to probabilities."""

from collections.abc import Iterator, Sequence

import numpy as np

from maintainer.arrays import Floats, Ints
from maintainer.cases import Feature
from maintainer.config.reasoner import Prior, Taxonomy
from maintainer.similarity.names import by_column, places_in

HALVINGS = 60


def from_relevance(relevance: float, ranks: Ints) -> Floats:
    """Return probabilities whose entropy is (1 - relevance) times the greatest possible.

    Many do; ours fall by one ratio from each rank to the next.
    """
    wanted, low, high = (1 - relevance) * np.log(len(ranks)), 0.0, 1.0
    for _ in range(HALVINGS):
        ratio = (low + high) / 2
        shares = ratio**ranks / (ratio**ranks).sum()
        entropy = -(shares * np.log(shares.clip(1e-300))).sum()
        low, high = (ratio, high) if entropy < wanted else (low, ratio)
    return np.asarray(shares)


def expected(prior: Prior, feature: Feature) -> Floats:
    """Return the prior of each of a feature's categories. Named ones that no case holds count."""
    named = len(prior.categories)
    places = places_in(prior.categories, feature).table
    others = int(np.isnan(places).sum())
    if prior.shares is None:
        shares = from_relevance(prior.relevance or 0, np.arange(named + others).clip(max=named))
    else:
        given = np.array(list(prior.shares.values()))
        shares = np.append(given, np.full(others, max(1 - given.sum(), 0) / max(others, 1)))
        shares /= shares.sum()
    return shares[np.nan_to_num(places, nan=named).astype(np.int64)]


def declared(
    taxonomy: Taxonomy, classes: Sequence[str], features: Sequence[Feature]
) -> Iterator[tuple[int, int, Prior]]:
    """Yield class, column and prior. A class takes what it lacks from its nearest family."""
    given = {name.casefold(): by_column(own, features) for name, own in taxonomy.priors.items()}
    for code, label in enumerate(classes):
        inherited: dict[int, Prior] = {}
        for name in taxonomy.lineage(label):
            inherited = given.get(name.casefold(), {}) | inherited
        yield from ((code, column, prior) for column, prior in inherited.items())
