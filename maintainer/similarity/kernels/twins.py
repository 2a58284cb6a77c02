"""Finding identical rows, so that the search measures each only once."""

import numpy as np

from maintainer.arrays import Floats, Ints
from maintainer.compiled import bare_kernel, inlined

GOLDEN = 0x9E3779B97F4A7C15 - 2**64  # the multiplier of Fibonacci hashing, as an int64


def first_twins(values: Floats) -> Ints:
    """Return for each row the first row with the same bits, which is often itself."""
    table = np.full(2 << len(values).bit_length(), -1, np.int32)
    firsts = np.empty(len(values), np.int32)
    _look_up(values.view(np.int64), table, firsts)
    return firsts


@inlined
def same_rows(bits: Ints, one: int, other: int) -> bool:
    differences = 0
    for j in range(bits.shape[1]):
        differences |= bits[one, j] ^ bits[other, j]
    return differences == 0


@bare_kernel
def _look_up(bits: Ints, table: Ints, firsts: Ints) -> None:
    last = len(table) - 1
    for row in range(len(bits)):
        digest = 0
        for j in range(bits.shape[1]):
            digest = (digest ^ bits[row, j] ^ (bits[row, j] >> 32)) * GOLDEN
            digest ^= digest >> 29
        firsts[row] = (digest * GOLDEN >> 32) & last
    for row in range(len(bits)):  # apart from the hashing, so that reads of the table overlap
        spot = firsts[row]
        while table[spot] >= 0 and not same_rows(bits, table[spot], row):
            spot = (spot + 1) & last
        if table[spot] < 0:
            table[spot] = row
        firsts[row] = table[spot]
