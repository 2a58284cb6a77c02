"""Sets of case numbers as bytes, a bit a case."""

import zlib

import numpy as np

from maintainer.arrays import Ints


def pack_numbers(numbers: Ints) -> bytes:
    """Return a set in a form to store."""
    return zlib.compress(np.packbits(np.bincount(numbers) > 0).tobytes())


def unpack_numbers(packed: bytes | None) -> Ints:
    """Return a stored set, in order. None is the empty set."""
    bits = zlib.decompress(packed) if packed else b""
    return np.flatnonzero(np.unpackbits(np.frombuffer(bits, np.uint8)))
