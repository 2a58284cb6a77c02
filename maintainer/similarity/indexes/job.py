"""How a tree search is ordered, routed and shared among threads. None of it changes an answer."""

from typing import NamedTuple

import numpy as np

from maintainer.arrays import Ints
from maintainer.compiled import in_threads, thread_count
from maintainer.similarity.kernels.search import SearchBatch, search
from maintainer.similarity.kernels.shortlist import Shortlists
from maintainer.similarity.kernels.space import HeomSpace
from maintainer.similarity.kernels.sweep import PACKET, Packet
from maintainer.similarity.kernels.tree import BoxTree, Members
from maintainer.similarity.kernels.walk import Trail, find_homes

MANY_QUERIES = 256
CACHED_CELLS = 100_000  # leaves this small stay in the cache, in whatever order they are read
PROBES = 16
SWEEP_SHARE = 0.05  # of the leaves: walks that read more are slower than a sweep
SHARE_OF_WORK = 500_000  # about a millisecond
SHARES_A_THREAD = 8
FEWEST_SWEPT_AXES = 8  # with fewer, boxes rule out enough
ANY_LENGTH = 2**62


class Job(NamedTuple):
    """One batch of queries to one tree."""

    space: HeomSpace
    tree: BoxTree
    members: Members
    batch: SearchBatch
    k: int  # with one to spare if rows are skipped
    cases: int

    def run(self, homes: Ints | None) -> None:
        """Answer the batch. `homes`, if known, gives a slot near each query."""
        order = self._order(homes)
        longest_walk = self._longest_walk(order)
        work = len(order) * (self.cases * len(self.space.axes) // 64 + 16 * self.k)
        count = min(work // SHARE_OF_WORK, len(order) // PACKET)
        if count < 2:
            self._search(order, longest_walk)
        else:
            threads = thread_count()  # each gets as many shares as the others
            shares = np.array_split(
                order, threads * min(count // threads, SHARES_A_THREAD) or count
            )
            in_threads(lambda share: self._search(share, longest_walk), shares)

    def _order(self, homes: Ints | None) -> Ints:
        """Put like queries together: they read the same leaves, and equal ones share an answer."""
        order = np.arange(len(self.batch.queries))
        if homes is None:
            if len(order) < MANY_QUERIES or self.tree.leaves.size < CACHED_CELLS:
                return order
            homes, short = np.empty(len(order), np.int32), self._shortlists(1)
            find_homes(self.space, self.tree, self.members, short, self.batch.queries, homes)
        return np.sort(homes.astype(np.int64) << 32 | order) & 0xFFFFFFFF

    def _longest_walk(self, order: Ints) -> int:
        """Try a few walks. If they are long, walk only far enough to get a fair cutoff."""
        leaves, axes, _ = self.tree.leaves.shape
        far_enough = 4 + self.k // 8
        if len(order) < MANY_QUERIES or leaves < 8 * far_enough or axes < FEWEST_SWEPT_AXES:
            return ANY_LENGTH
        probes = order[:: len(order) // PROBES][:PROBES].copy()
        length = self._search(probes, ANY_LENGTH) / PROBES
        return far_enough if length > 4 * far_enough + SWEEP_SHARE * leaves else ANY_LENGTH

    def _search(self, order: Ints, longest_walk: int) -> int:
        short = self._shortlists(1 if longest_walk == ANY_LENGTH else PACKET)
        memory = Trail.empty(self.tree), Packet.empty(self.tree), short
        return search(self.space, self.tree, self.members, self.batch, order, longest_walk, *memory)

    def _shortlists(self, count: int) -> Shortlists:
        return Shortlists.empty(count, self.k, self.cases, len(self.space.axes))
