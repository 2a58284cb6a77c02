"""What a page needs to know to ask a person for a query, and for the rest of its case."""

from dataclasses import dataclass

from maintainer.cases import Feature
from maintainer.workflow.context import Context
from maintainer.workflow.queries.cache import served_now

LISTED_CHOICES = 200


@dataclass(frozen=True)
class FormField:
    """One column to fill in."""

    name: str
    hint: str = ""
    choices: tuple[str, ...] = ()
    is_text: bool = False


@dataclass(frozen=True)
class QueryForm:
    """A base's columns by the part that they play."""

    base: str
    description: str
    revision: int
    asked: list[FormField]
    completing: list[str]  # the other columns, which only a retained case needs
    course: list[str]  # what to show of a visit
    classes: tuple[str, ...]
    label: str
    id: str | None
    subject: str | None


def form_of(context: Context, name: str) -> QueryForm:
    """Describe the served revision. The columns stand in the base's order."""
    served = served_now(context, name)
    definition, cases = served.loaded.definition, served.loaded.cases
    entries = {one.name: _entry(one, served.whole.index.scaling) for one in cases.features}
    entries |= {text: FormField(text, is_text=True) for text in served.parser.texts}
    if definition.subject:
        entries[definition.subject] = FormField(definition.subject)
    columns = served.parser.columns
    return QueryForm(
        base=name,
        description=definition.description,
        revision=served.head.revision.number,
        asked=[entries[column] for column in columns if column in entries],
        completing=[one for one in columns if one not in entries and one != definition.label],
        course=[one for one in columns if one in definition.set_aside],
        classes=cases.classes,
        label=definition.label,
        id=definition.id,
        subject=definition.subject,
    )


def _entry(feature: Feature, scaling: dict[str, tuple[float, float]]) -> FormField:
    if feature.categories is not None:
        return FormField(feature.name, choices=feature.categories[:LISTED_CHOICES])
    low, high = scaling[feature.name]
    return FormField(feature.name, "YYYY-MM-DD" if feature.is_date else f"{low:g} to {high:g}")
