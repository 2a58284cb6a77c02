"""From a base's settings to its measure. The default one loads none of the others."""

from collections.abc import Sequence

from maintainer.cases import Feature
from maintainer.config.measure import Similarity
from maintainer.plan.proposal import Scaling
from maintainer.similarity.heom import Heom
from maintainer.similarity.measure import Measure


def measure_of(settings: Similarity, scaling: Scaling | None = None) -> Measure:
    """Return the declared measure. A revision's `scaling` takes the place of learned ranges."""
    if settings.measure == "heom" and not (settings.weights or settings.order):
        return Heom(scaling)
    from maintainer.similarity.declared import Declared

    return Declared(settings, scaling)


def check_similarity(settings: Similarity, features: Sequence[Feature]) -> None:
    """Raise a SettingsError that lists each setting which does not fit a base's features."""
    if settings != Similarity():
        from maintainer.similarity.checking import check

        check(settings, features)
