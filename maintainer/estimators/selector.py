"""Case selection as an imbalanced-learn style sampler."""

import warnings
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, OneToOneFeatureMixin
from sklearn.utils import InputTags, Tags

from maintainer import scan
from maintainer.arrays import Ints, Mask
from maintainer.cases import Evidence
from maintainer.config import ScanSettings, checked
from maintainer.errors import InputError
from maintainer.estimators.frames import Encoding, checked_frame
from maintainer.estimators.targets import encode_labels
from maintainer.formats.guessing.column_types import (
    CASE_ID,
    FEW_CATEGORIES,
    FRAME_INDEX,
    SUBJECT,
    words_of,
)
from maintainer.policy.catalogue import load_catalogue


class BlockedPlanWarning(UserWarning):
    """The policy's plan failed a guard, so every row was kept."""


class CaseSelector(OneToOneFeatureMixin, BaseEstimator):  # type: ignore[misc]
    """Keep the rows that a nearest-neighbour reasoner needs, as a scan would.

    Every column is a feature, so one that is named like an identifier is refused.

    Parameters
    ----------
    policy : str, default="auto"
        A shipped policy's name, or the path of a policy file.
    objective : str, default="smallest"
        "smallest", "most-accurate", or a budget such as "budget:500" or "budget:20%".
    guards : bool or dict, default=True
        True for the default guards, a dict to set some, or False for the textbook algorithm:
        no evaluation, no class floors.
    n_neighbors : int, default=1
        The k of the reasoner that the rows are kept for.
    headroom : float, default=0
        The share of new rows that the kept ones must bear, unpruned. A workspace's bases grow
        between scans and leave 0.04; a fitted estimator does not.
    random_state : int, default=0
        Seeds the folds, the clustering and any lots drawn.

    Attributes
    ----------
    sample_indices_ : ndarray
        The kept rows, rising; all rows if the plan is blocked.
    sampling_strategy_ : dict
        How many rows each class keeps.
    policy_ : str
        The policy that was chosen.
    headline_ : Comparison or None
        The held-out figures before and after, where they were measured.
    blocked_ : bool
        Whether the plan failed a guard.
    """

    def __init__(
        self,
        policy: str = "auto",
        *,
        objective: str = "smallest",
        guards: bool | Mapping[str, Any] = True,
        n_neighbors: int = 1,
        headroom: float = 0.0,
        random_state: int = 0,
    ) -> None:
        self.policy = policy
        self.objective = objective
        self.guards = guards
        self.n_neighbors = n_neighbors
        self.headroom = headroom
        self.random_state = random_state

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Choose the rows. `groups` names each row's subject, whose rows are held out together."""
        frame = checked_frame(self, X, reset=True)
        _refuse_identifiers(frame)
        classes, labels = encode_labels(y, len(frame), is_sampler=True)
        if len(classes) < 2:
            raise InputError("Selecting cases needs more than one class, but y holds 1 class.")
        cases = Encoding.learn(frame).cases(frame, [str(label) for label in classes], labels)
        if groups is not None:
            if len(groups) != len(frame):
                raise InputError(f"groups has {len(groups)} entries for {len(frame)} rows.")
            cases = replace(cases, subjects=pd.factorize(np.asarray(groups))[0])
        kept = self._select(Evidence.fresh(cases))
        self.sample_indices_ = np.flatnonzero(kept)
        sizes = np.bincount(labels[kept], minlength=len(classes))
        self.sampling_strategy_ = dict(zip(classes.tolist(), sizes.tolist(), strict=True))
        return self

    def fit_resample(self, X: Any, y: Any, groups: Any = None) -> tuple[Any, Any]:
        """Return the kept rows of X and y, in the types that they came in."""
        rows = self.fit(X, y, groups).sample_indices_
        return _take(X, rows), _take(y, rows)

    def _select(self, evidence: Evidence) -> Mask:
        path = Path(self.policy)
        is_file = path.suffix == ".toml"
        given = {
            "policy": path.stem if is_file else self.policy,
            "objective": self.objective,
            "headroom": self.headroom,
            "seed": self.random_state or 0,
            "reasoner": {"k": self.n_neighbors},
            "guards": {} if isinstance(self.guards, bool) else self.guards,
        }
        settings = checked(ScanSettings, given, "CaseSelector's parameters")
        catalogue = load_catalogue(path if is_file else None)
        self.policy_, self.headline_, self.blocked_ = settings.policy, None, False
        if self.guards is False:
            return scan.textbook(evidence, settings, catalogue)
        decision = scan.decide(evidence, settings, catalogue)
        self.policy_, self.blocked_ = decision.chosen.policy, not decision.passes
        if decision.measurement:
            self.headline_ = decision.measurement.headline().comparison(0, evidence.cases.classes)
        if decision.passes:
            return decision.kept
        failures = " ".join(guard.detail for guard in decision.guards if not guard.passed)
        message = f"Every row is kept, for the plan of {self.policy_} is blocked. {failures}"
        warnings.warn(message, BlockedPlanWarning, stacklevel=4)
        return np.ones_like(decision.kept)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.target_tags.required = True
        # imbalanced-learn reads these beside scikit-learn's own.
        tags.input_tags = _InputTags(**asdict(tags.input_tags))
        return _Tags(**{tag.name: getattr(tags, tag.name) for tag in fields(tags)})


@dataclass
class _InputTags(InputTags):  # type: ignore[misc]
    dataframe: bool = True


@dataclass
class _SamplerTags:
    sample_indices: bool = True


@dataclass
class _Tags(Tags):  # type: ignore[misc]
    sampler_tags: _SamplerTags = field(default_factory=_SamplerTags)


def _refuse_identifiers(frame: pd.DataFrame) -> None:
    """Ids often follow the class. Rows chosen by them pass the guards, and fail on new cases."""
    for name, cells in frame.items():
        words = words_of(str(name))
        is_named = any(pattern.fullmatch(words) for pattern in (CASE_ID, SUBJECT, FRAME_INDEX))
        if is_named and cells.nunique() > FEW_CATEGORIES and _could_be_ids(cells):
            raise InputError(
                f"Column {name!r} looks like an identifier, which would count in the distance."
                " Drop it, and pass it as `groups` if it names subjects. If it is a real feature,"
                " rename it."
            )


def _could_be_ids(cells: pd.Series[Any]) -> bool:
    return cells.dtype.kind != "f" or not (cells.dropna() % 1).any()


def _take(table: Any, rows: Ints) -> Any:
    if isinstance(table, pd.DataFrame | pd.Series):
        return table.iloc[rows]
    return [table[row] for row in rows] if isinstance(table, list) else np.asarray(table)[rows]
