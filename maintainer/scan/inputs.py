"""What a scan needs of its evidence."""

import numpy as np

from maintainer.cases import UNLABELLED, Evidence
from maintainer.config import ScanSettings
from maintainer.errors import InputError, SettingsError, unknown
from maintainer.similarity import check_scan_size, check_similarity
lazy from maintainer.reasoning.checking import check_taxonomy

LARGEST = 1e150  # beyond this, squares overflow


def labelled(evidence: Evidence, settings: ScanSettings) -> Evidence:
    """Return the cases that vote and count. The others are left as they are.

    Where all labelled cases are artificial, return those: they can be surveyed, if not measured.
    """
    cases = evidence.cases
    has_label = evidence.counted if evidence.counted.any() else cases.labels != UNLABELLED
    if not has_label.any():
        raise InputError("No case has a label, so there is nothing to measure.")
    if not cases.features:
        raise InputError("No column is a feature, so cases cannot be compared.")
    known = {label.casefold() for label in cases.classes}
    for name in settings.guards.classes:
        if name.casefold() not in known:
            raise SettingsError(f"guards.classes: {unknown('class', name, cases.classes)}")
    magnitudes = np.fmax.reduce(np.abs(cases.values))
    extreme = (magnitudes > LARGEST) | ((magnitudes > 0) & (magnitudes < 1 / LARGEST))
    if extreme.any():
        name = cases.features[extreme.argmax()].name
        raise InputError(f"The numbers in {name!r} are too large or too small. Change their unit.")
    check_similarity(settings.similarity, cases.features)
    check_scan_size(settings.similarity, cases)
    if taxonomy := settings.reasoner.taxonomy:
        check_taxonomy(taxonomy, cases, names_too=True)
    return evidence if has_label.all() else evidence.take(has_label)
