"""Reading a first file of cases, which `import` and `reduce` do alike."""

from dataclasses import dataclass, field
from pathlib import Path

from maintainer import formats
from maintainer.arrays import Mask
from maintainer.config import Definition, Reading, checked
from maintainer.config.loading import read_toml
from maintainer.formats import CaseFile, CaseTable, Guess
from maintainer.workflow.cases.origins import Origins, origins_of, without_origins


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

    def cases(self) -> CaseFile:
        """Return the file's cells."""
        given = self.given()
        reading = self.reading.over(given.reading) if given else self.reading
        return formats.read_file(self.file, reading)

    def read(self) -> tuple[Guess, CaseTable]:
        """Return the checked cases, and what was guessed of them."""
        return self.read_marked()[:2]

    def read_marked(self) -> tuple[Guess, CaseTable, Mask]:
        """Return those, and which of the cases the file calls artificial."""
        given, file = self.given(), self.cases()
        origins, file = origins_of(file), without_origins(file)
        guess = formats.guess_definition(
            file, label=self.label, id=self.id, subject=self.subject, existing=given
        )
        table = formats.admit(file, guess.definition)
        formats.check_definition(guess.definition, table, str(self.definition or "the definition"))
        return _with_origin_notes(guess, origins), table, origins.artificial


def _with_origin_notes(guess: Guess, origins: Origins) -> Guess:
    definition, notes = guess.definition, list(guess.notes)
    if origins.artificial.any():
        notes.append(f"Marked as artificial: {origins.artificial.sum():,}.")
    if origins.simulated.any():
        definition = Definition.model_validate(dict(definition) | {"simulated": True})
        notes.append("Simulated: the file says so.")
    return Guess(definition, tuple(notes), guess.warnings)
