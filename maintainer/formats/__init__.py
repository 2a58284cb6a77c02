"""Case files in and out. Readers yield text cells, and one path types them.

    file = read_file(path)                          # a CaseFile: named columns of text
    guess = guess_definition(file, label=label)     # print guess.notes and guess.warnings
    table = admit(file, guess.definition)           # a CaseTable: checked cells, with ids
    cases, order = to_cases(table, guess.definition)
    write_table(target, table.take(kept), guess.definition, scaling)

Every cell is a string, never null: a format's own mark for a missing value is read as "".

Where to look:

    reading, writing    choose the file type by a file's name
    filetypes/          CSV, ARFF, workbooks, Parquet and JSON
    rows/               which rows of a sheet are cases, and which are titles, headers or totals
    cells/              one column's text as numbers, dates or categories
    features            which columns a definition uses, and their typed values
    guessing/           a first file's label, id, subject and column types, and the warnings
    admission           checks a file against a definition; `arrivals` says what is new in it
    conversion          makes `Cases` of a table; `conditions` tests its rows
"""

from maintainer.config import Reading
from maintainer.formats.admission import admit
from maintainer.formats.cells.columns import find_column, name_key
from maintainer.formats.conditions import evaluate_conditions, parse_condition
from maintainer.formats.conversion import to_cases
from maintainer.formats.definition_checks import check_definition
from maintainer.formats.features import case_texts
from maintainer.formats.filetypes.readable_csv import write_readable_csv
from maintainer.formats.guessing.definition import Guess, guess_definition
from maintainer.formats.guessing.template import definition_toml
from maintainer.formats.reading import checked_file, read_file, read_records
from maintainer.formats.table import CaseFile, CaseTable, Notation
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
