"""The limits that a plan must stay within. Losses are in percentage points."""

from typing import Annotated

from pydantic import Field

from maintainer.config.loading import Settings

Points = Annotated[float, Field(ge=0, le=100)]
Share = Annotated[float, Field(ge=0, le=1)]
Count = Annotated[int, Field(ge=1, le=10_000_000)]


class ClassGuards(Settings):
    """One class's own limits; those left out are the base's."""

    recall_loss: Points | None = None
    significant_recall_loss: Points | None = None
    class_floor: Count | None = None


class Guards(Settings):
    """A base's limits, each against the never-pruned base."""

    accuracy_loss: Points = 1.0
    balanced_accuracy_loss: Points = 1.0
    recall_loss: Points = 5.0
    significant_recall_loss: Points = 2.0
    error_loss: Points = 5.0  # the rise of a numeric solution's mean error, in % of its tolerance
    measurable_size: Count = 10
    class_floor: Count = 3
    max_removed_share: Share | None = None
    grace_days: float | None = Field(default=None, ge=0)
    min_neighbours_kept: Share | None = None
    classes: dict[str, ClassGuards] = Field(default_factory=dict)

    def for_class(self, label: str) -> Guards:
        """Return the limits that hold for one class."""
        for name, own in self.classes.items():
            if name.casefold() == label.casefold():
                return self.model_copy(update=own.model_dump(exclude_none=True))
        return self

    def loosened_from(self, earlier: Guards) -> list[str]:
        """Word each limit that allows more than it did in `earlier`."""
        loosened = _loosened(earlier, self, [n for n in Guards.model_fields if n != "classes"])
        for label in sorted({*self.classes, *earlier.classes}):
            own = _loosened(
                earlier.for_class(label), self.for_class(label), list(ClassGuards.model_fields)
            )
            loosened += [f"{change} for {label}" for change in own if change not in loosened]
        return loosened


def _loosened(earlier: Guards, later: Guards, names: list[str]) -> list[str]:
    changes = []
    for name in names:
        old, new = getattr(earlier, name), getattr(later, name)
        is_ceiling = name.endswith("_loss") or name.startswith("max_")
        if old is not None and (new is None or (new > old if is_ceiling else new < old)):
            changes.append(f"{name} went from {old:g} to {'off' if new is None else f'{new:g}'}")
    return changes
