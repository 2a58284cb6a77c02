"""Taking a small file all the way to typed cases, as `import` does."""

from dataclasses import dataclass

import numpy as np

from maintainer.cases import Cases
from maintainer.formats import (
    CaseTable,
    Guess,
    Reading,
    admit,
    check_definition,
    guess_definition,
    read_file,
    to_cases,
)


@dataclass
class Imported:
    guess: Guess
    table: CaseTable
    cases: Cases
    order: np.ndarray

    @property
    def definition(self):
        return self.guess.definition

    @property
    def cells(self):
        return self.table.cells.to_pydict()

    @property
    def said(self):
        return "\n".join([*self.guess.notes, *self.guess.warnings])

    def values(self, name):
        """Return a feature's values in the file's order, with None for missing."""
        place = [feature.name for feature in self.cases.features].index(name)
        values = self.cases.values[np.argsort(self.order), place]
        return [None if np.isnan(value) else value for value in values.tolist()]

    @property
    def meaning(self):
        """Return all that a plan depends on."""
        return (
            [(feature.name.casefold(), feature.categories) for feature in self.cases.features],
            np.nan_to_num(self.cases.values, nan=-999).tolist(),
            self.cases.labels.tolist(),
            self.cases.subjects.tolist(),
            self.table.ids.take(self.order).to_pylist(),
        )


def imported(path, content=None, *, reading=None, **roles):
    if content is not None:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    file = read_file(path, Reading(**(reading or {})))
    guess = guess_definition(file, **roles)
    table = admit(file, guess.definition)
    check_definition(guess.definition, table)
    return Imported(guess, table, *to_cases(table, guess.definition))


def lines(text):
    """Spell a file on one line, with ` / ` between its lines."""
    return text.replace(" / ", "\n") + "\n"
