"""Reading a recording from a file in any format that cases come in."""

from pathlib import Path

import numpy as np

from maintainer.arrays import Floats, Mask
from maintainer.config import Reading
from maintainer.config.protocol import Protocol
from maintainer.errors import LISTED_FAULTS, InputError, list_faults
from maintainer.formats import CaseFile, read_file
from maintainer.formats.cells.notation import settle_notation
from maintainer.formats.cells.numbers import is_ambiguous
from maintainer.formats.cells.quantities import fault_in, shown
from maintainer.formats.rows.header import without_units
from maintainer.signals.cells import parse_temperatures, parse_times
from maintainer.signals.header import is_units, read_header
from maintainer.signals.recording import Recording


def read_recording(path: Path, protocol: Protocol, reading: Reading | None = None) -> Recording:
    """Read times and temperatures. The earliest row starts the first step.

    Times are numbers, mm:ss, hh:mm:ss or timestamps, oldest or newest first. A row without a
    temperature is a missed sample. Whether the signal is fit for use is for `measure` to say.
    """
    file = _read_with_units(path, reading or Reading())
    names = list(file.columns)
    units = [file.units.get(name, "") for name in names]
    header = read_header(names, protocol.sensor, file.name, units)
    time, temperature = names[header.time], names[header.temperature]
    notation = settle_notation(file).get(time, {})
    seconds = parse_times(file.columns[time], notation, header.seconds_per_unit)
    values, faulty = parse_temperatures(file.columns[temperature])
    faults = [
        *file.faults,
        *_cell_faults(file, time, np.isnan(seconds), "time"),
        *_cell_faults(file, temperature, faulty, "temperature"),
    ]
    if faults:
        worded = [f"{file.unit} {line}: {fault}." for line, fault in sorted(faults)]
        raise InputError(list_faults(f"Fix {file.name}", worded))
    order = _oldest_first(file, seconds)
    seconds, celsius = (seconds - seconds.min()).round(6)[order], header.celsius(values)[order]
    known = ~np.isnan(celsius)
    if not known.any():
        raise InputError(f"{file.name}: column {temperature!r} holds no temperatures.")
    unit = "Fahrenheit" if header.fahrenheit else "Celsius"
    notes = (*file.notes, f"Time: {time!r}. Temperature: {temperature!r}, in {unit}.")
    return Recording(file.name, seconds[known], celsius[known], notes)


def _read_with_units(path: Path, reading: Reading) -> CaseFile:
    """`read_file` knows units by their symbols, and keeps a row that spells them out."""
    file = read_file(path, reading)
    [first] = file.cells[:1].to_pylist()
    is_kept = not file.units and len(file) > 1 and is_units(list(first.values()))
    return without_units(file) if is_kept else file


def _cell_faults(file: CaseFile, name: str, faulty: Mask, kind: str) -> list[tuple[int, str]]:
    faults = []
    for row in np.flatnonzero(faulty)[:LISTED_FAULTS]:
        text = file.cells[name][row].as_py()
        plain = f"{shown(text)} is not a {kind}"
        fault = fault_in(text, "number") if is_ambiguous(text) else plain
        faults.append((int(file.lines[row]), fault))
    return faults


def _oldest_first(file: CaseFile, seconds: Floats) -> slice:
    """Refuse rows out of order: sorting them could shuffle two recordings into one."""
    steps = np.diff(seconds)
    direction = -1 if (steps < 0).sum() > (steps > 0).sum() else 1
    if (backwards := steps * direction < 0).any():
        raise InputError(
            f"{file.name}, {file.unit} {file.lines[backwards.argmax() + 1]}: the time is out of "
            "order. Keep one recording in a file, sorted by time."
        )
    return slice(None, None, direction)
