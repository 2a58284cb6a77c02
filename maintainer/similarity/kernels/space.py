"""HEOM's arithmetic: exact in float64, and rough in float32 with a known error."""

from typing import NamedTuple

import numpy as np

from maintainer.arrays import Floats, Ints, Mask
from maintainer.compiled import bare_kernel, inlined

DECIMAL_DIGITS = 15  # float64 holds any whole number of this many digits
SAMPLE = 128


class HeomSpace(NamedTuple):
    """Cases as distances see them. A squared gap over its limit, or NaN, counts 1."""

    values: Floats  # cases by features, each times its unit
    units: Floats  # makes decimals whole, so that 37.2 - 37.1 is exactly 37.1 - 37.0
    weights: Floats  # 1 over the range; 1 for a category; 0 where there is no range
    limits: Floats  # 0 for a category, infinity for a number
    centres: Floats  # float32 is finest near 0, so rough values are measured from here
    axes: Ints  # rough values list the features in this order, the most telling first
    case_limits: Floats  # float32, by axis
    box_limits: Floats  # likewise; 1 wherever a box may hide a case whose term is only 1


def make_space(values: Floats, nominal: Mask, lows: Floats, highs: Floats) -> HeomSpace:
    """Scale the cases to the given ranges, which do not matter for categories."""
    ranged = (highs > lows) & ~nominal
    sizes = np.where(ranged, np.maximum(np.abs(lows), np.abs(highs)), 1.0)
    tens = 10.0 ** np.minimum(np.maximum(DECIMAL_DIGITS - np.ceil(np.log10(sizes)), 0), 22)
    decimal, gappy = ranged & (sizes < 10.0**DECIMAL_DIGITS), np.zeros_like(nominal)
    _inspect(values, tens, decimal, gappy)
    # A power of two changes no digit, and keeps a range and its inverse finite.
    twos = np.ldexp(1.0, np.minimum(1 - np.frexp(sizes)[1], 1000))
    units = np.where(decimal, tens, twos)
    values, (lows, highs) = in_units(values, units), in_units(np.array([lows, highs]), units)
    weights = np.divide(1.0, highs - lows, out=nominal.astype(float), where=ranged)
    limits = np.where(nominal, 0.0, np.inf)
    sample = values[:: len(values) // SAMPLE + 1]
    spreads = np.nansum(np.minimum(np.abs(sample[1:] - sample[:-1]) * weights, 1) ** 2, axis=0)
    axes = np.argsort(-spreads)
    centres = np.where(ranged, _medians(sample, lows), 0.0)
    case_limits = limits[axes].astype(np.float32)
    box_limits = np.where(nominal | gappy, 1, limits)[axes].astype(np.float32)
    return HeomSpace(values, units, weights, limits, centres, axes, case_limits, box_limits)


def ranges(values: Floats) -> tuple[Floats, Floats]:
    """Return each feature's least and greatest value, or 0 and 0 where none is known."""
    lows, highs = np.full(values.shape[1], np.inf), np.full(values.shape[1], -np.inf)
    _stretch(values, lows, highs)
    return np.where(lows > highs, 0.0, lows), np.where(lows > highs, 0.0, highs)


def _medians(sample: Floats, otherwise: Floats) -> Floats:
    known = np.count_nonzero(sample == sample, axis=0)
    ordered = np.sort(np.vstack([sample, otherwise]), axis=0)  # NaN goes last
    medians: Floats = ordered[known // 2, np.arange(len(known))]
    return medians


def in_units(values: Floats, units: Floats) -> Floats:
    """Return values as a space holds them."""
    result = np.empty_like(values)
    _convert(values, units, result)
    return result


@bare_kernel
def _stretch(values: Floats, lows: Floats, highs: Floats) -> None:
    for row in range(len(values)):
        for j in range(len(lows)):
            value = values[row, j]
            lows[j] = value if value < lows[j] else lows[j]
            highs[j] = value if value > highs[j] else highs[j]


@bare_kernel
def _inspect(values: Floats, tens: Floats, decimal: Mask, gappy: Mask) -> None:
    for row in range(len(values)):
        for j in range(len(tens)):
            value = values[row, j]
            if value != value:
                gappy[j] = True
            elif decimal[j] and np.rint(value * tens[j]) / tens[j] != value:
                decimal[j] = False


@bare_kernel
def _convert(values: Floats, units: Floats, result: Floats) -> None:
    for row in range(len(values)):
        for j in range(len(units)):
            result[row, j] = _in_unit(values[row, j], units[j])


@inlined
def _in_unit(value: float, unit: float) -> float:
    whole: float = np.rint(value * unit)
    return whole if whole / unit == value else value * unit


@inlined
def _rough(space: HeomSpace, value: float, j: int) -> float:
    rough: float = (value - space.centres[j]) * space.weights[j]
    return rough


@bare_kernel
def roughen(space: HeomSpace, rows: Ints, points: Floats) -> None:
    """Fill `points` with the rough values of some cases."""
    for i in range(len(rows)):
        for axis in range(len(space.axes)):
            j = space.axes[axis]
            points[i, axis] = _rough(space, space.values[rows[i], j], j)


@inlined
def place(space: HeomSpace, queries: Floats, q: int, exact: Floats, rough: Floats) -> float:
    """Fill in a query's exact and rough values, and return the slack that `widened` needs.

    The slack is 0 where no number takes part, for then rough distances are exact.
    """
    size = 0.0
    for axis in range(len(space.axes)):
        j = space.axes[axis]
        exact[j] = _in_unit(queries[q, j], space.units[j])
        rough[axis] = value = _rough(space, exact[j], j)
        if space.limits[j] > 0 and space.weights[j] > 0 and value == value:
            size += value * value + 1e-22  # the constant covers squares too small for float32
    return np.sqrt(size) * 2.0**-21 if size < 1e60 else np.inf


@inlined
def widened(square: np.float32, slack: float, features: int) -> np.float32:
    """Return the greatest rough square of any case as near as one whose rough square is given.

    A rough gap is off by at most 2 ** -23 of itself plus as much of the query's value, and each
    addition by 2 ** -24 of the sum. Both cases may be off, and this allows twice that again.
    """
    distance = np.sqrt(np.float64(square)) * (1 + (features + 8) * 2.0**-23) + slack
    return np.float32(distance * distance)


@inlined
def exact_square(space: HeomSpace, query: Floats, row: int) -> float:
    """Return the squared distance. Every answer comes from this one sum, in feature order."""
    total = 0.0
    for j in range(len(query)):
        gap = (query[j] - space.values[row, j]) * space.weights[j]
        total += gap * gap if gap * gap <= space.limits[j] else 1.0
    return total
