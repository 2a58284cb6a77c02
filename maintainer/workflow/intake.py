"""Reading a first file of cases, which `import` and `reduce` do alike."""

from dataclasses import dataclass, field
from pathlib import Path

from maintainer import formats
from maintainer.config import Definition, Reading, checked
from maintainer.formats import CaseTable, Guess
from maintainer.workflow.layout import read_toml


@dataclass(frozen=True)
class Intake:
    """A file, and all that the user says of it. An `id` or `subject` of "" means none."""

    file: Path
    label: str | None = None
    id: str | None = None
    subject: str | None = None
    definition: Path | None = None
    reading: Reading = field(default_factory=Reading)

    def given(self) -> Definition | None:
        """Return the user's definition, which may leave even the label to be guessed."""
        if self.definition is None:
            return None
        return checked(
            Definition, {"label": "", **read_toml(self.definition)}, str(self.definition)
        )

    def read(self) -> tuple[Guess, CaseTable]:
        """Return the checked cases, and what was guessed of them."""
        given = self.given()
        file = formats.read_file(
            self.file, self.reading.over(given.reading) if given else self.reading
        )
        guess = formats.guess_definition(
            file, label=self.label, id=self.id, subject=self.subject, existing=given
        )
        table = formats.admit(file, guess.definition)
        formats.check_definition(guess.definition, table, str(self.definition or "the definition"))
        return guess, table
