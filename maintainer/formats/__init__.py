"""Case files in and out. Readers yield text cells, and one path types them.

Importing a file, and later scanning and exporting what was stored:

    file = read_file(path, Reading())
    guess = guess_definition(file, label=label)     # print guess.notes and guess.warnings
    table = admit(file, guess.definition)           # store ids, cells and table.notations[0]
    check_definition(guess.definition, table)
    text = definition_toml(guess.definition)

    table = CaseTable(ids, cells, notations, batches)
    cases, order = to_cases(table, definition, numbers)
    symptoms = evaluate_conditions(table, definition, definition.master_symptoms)[order]
    write_table(target, table.take(kept), definition, scaling)

Retaining is `admit(read_file(path, options.over(definition.reading)), definition, columns=...,
last_id=..., taken=...)`; print that table's `notes`, which say what was left out of the file.
Every cell is a string, never null: a format's own mark for a missing value is read as "".
"""

from maintainer.config import Reading
from maintainer.formats.admission import admit
from maintainer.formats.checking import check_definition
from maintainer.formats.columns import find_column, name_key
from maintainer.formats.conditions import evaluate_conditions, parse_condition
from maintainer.formats.conversion import to_cases
from maintainer.formats.guessing import Guess, guess_definition
from maintainer.formats.readable import write_readable_csv
from maintainer.formats.reading import checked_file, read_file, read_records
from maintainer.formats.table import CaseFile, CaseTable, Notation
from maintainer.formats.template import definition_toml
from maintainer.formats.typed import case_texts
from maintainer.formats.writing import check_target, scaling_file, write_table

__all__ = [
    "CaseFile",
    "CaseTable",
    "Guess",
    "Notation",
    "Reading",
    "admit",
    "case_texts",
    "check_definition",
    "check_target",
    "checked_file",
    "definition_toml",
    "evaluate_conditions",
    "find_column",
    "guess_definition",
    "name_key",
    "parse_condition",
    "read_file",
    "read_records",
    "scaling_file",
    "to_cases",
    "write_readable_csv",
    "write_table",
]
