"""Time the exact 10-neighbour graph by CaseRetriever and by its peers.

    python benchmarks/neighbours.py DATA_FOLDER [--sets letter,adult] [--peers faiss,pykdtree]

Every time runs from the DataFrame to the graph, on NUMBA_NUM_THREADS threads (by default, all).
Peers know only Euclidean distance, so they get an encoding under which it is HEOM. None exists for
a missing value, so for everyone a missing category is one more category, and a missing number the
median. A time counts only if the answer agrees with a plain NumPy search on a sample of rows.
"""

import argparse
import multiprocessing
import os
import statistics
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import suite

from maintainer.compiled import thread_count

K = 10
LEAST_ROWS = 4000
CHECKED_ROWS = 100
OUR_TOLERANCE, PEER_TOLERANCE = 1e-9, 1e-5  # on squared distances; some peers work in float32
REPEAT_SECONDS = 2.0
PATIENCE = 3  # a peer that needs this many times as long as another cannot be the fastest
OURS = "CaseRetriever"

Graph = Callable[[pd.DataFrame], np.ndarray]


def complete(frame: pd.DataFrame) -> pd.DataFrame:
    def filled(column: pd.Series) -> pd.Series:
        if column.dtype == "category":
            return column.cat.codes.astype("category")
        return column.fillna(column.median())

    return pd.DataFrame({name: filled(column) for name, column in frame.items()})


def euclidean(frame: pd.DataFrame, dtype: type = np.float64) -> np.ndarray:
    """Scale numbers to their range, and spread each category over columns one apart."""
    blocks = []
    for _, column in frame.items():
        if column.dtype == "category":
            count = len(column.cat.categories)
            corners = np.eye(count) * 0.5**0.5 if count > 2 else np.arange(count)[:, None]
            blocks.append(corners.astype(dtype)[column.cat.codes.to_numpy()])
        elif span := np.ptp(values := column.to_numpy()):
            blocks.append(((values - values.min()) / span).astype(dtype)[:, None])
    return np.hstack(blocks)


def case_retriever() -> Graph:
    from maintainer.estimators.retriever import CaseRetriever

    return lambda frame: CaseRetriever(n_neighbors=K).fit(frame).kneighbors()[1]


def scikit_learn(algorithm: str) -> Graph:
    from sklearn.neighbors import NearestNeighbors

    search = NearestNeighbors(n_neighbors=K, algorithm=algorithm, n_jobs=thread_count())
    return lambda frame: search.fit(euclidean(frame)).kneighbors()[1]


def scipy_tree() -> Graph:
    from scipy.spatial import cKDTree

    def graph(frame: pd.DataFrame) -> np.ndarray:
        points = euclidean(frame)
        return cKDTree(points).query(points, K + 1, workers=thread_count())[1]

    return graph


def pykdtree() -> Graph:
    from pykdtree.kdtree import KDTree

    def graph(frame: pd.DataFrame) -> np.ndarray:
        points = euclidean(frame, np.float32)
        return KDTree(points).query(points, K + 1)[1]

    return graph


def flat_faiss() -> Graph:
    import faiss

    def graph(frame: pd.DataFrame) -> np.ndarray:
        points = euclidean(frame, np.float32)
        index = faiss.IndexFlatL2(points.shape[1])
        index.add(points)
        return index.search(points, K + 1)[1]

    return graph


PEERS: dict[str, Callable[[], Graph]] = {
    "pykdtree": pykdtree,
    "ckdtree": scipy_tree,
    "faiss": flat_faiss,
    "sklearn-brute": lambda: scikit_learn("brute"),
    "sklearn-tree": lambda: scikit_learn("kd_tree"),
}


def agrees(frame: pd.DataFrame, graph: np.ndarray, tolerance: float) -> bool:
    """Compare true distances, for peers break ties as they like, and may list the row itself."""
    points = euclidean(frame)
    lengths = np.einsum("ij,ij->i", points, points)
    for row in np.random.default_rng(0).choice(len(points), CHECKED_ROWS):
        squares = lengths + lengths[row] - 2 * (points @ points[row])
        found = np.sort(squares[np.setdiff1d(graph[row], [row])])[:K]
        squares[row] = np.inf
        nearest = np.sort(np.partition(squares, K)[:K])
        if len(found) < K or not np.allclose(found, nearest, rtol=tolerance, atol=tolerance):
            return False
    return True


def contest(name: str, frame: pd.DataFrame, pipe) -> None:
    """Report being ready, then having run once, then the best time or a wrong answer."""
    build = case_retriever() if name == OURS else PEERS[name]()
    try:
        build(frame[:1000])  # loads libraries and compiled code
    except ValueError:  # pykdtree takes at most 127 columns
        pipe.send("refuses")
        return
    pipe.send("ready")
    times: list[float] = []
    while sum(times) < REPEAT_SECONDS and len(times) < 30:
        start = time.perf_counter()
        graph = build(frame)
        times.append(time.perf_counter() - start)
        if len(times) == 1:
            pipe.send("ran")
    tolerance = OUR_TOLERANCE if name == OURS else PEER_TOLERANCE
    pipe.send(min(times) if agrees(frame, graph, tolerance) else "wrong")


def timed(name: str, frame: pd.DataFrame, limit: float | None) -> float | str:
    """Run in a process apart, which can be stopped and leaves no threads spinning."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=contest, args=(name, frame, theirs))
    process.start()
    theirs.close()
    try:
        if (state := ours.recv()) != "ready":
            return state
        if not ours.poll(limit):
            return f">{limit:.1f}"
        ours.recv()
        return ours.recv()
    finally:
        process.kill()
        process.join()


def compare(name: str, frame: pd.DataFrame, peers: list[str], limit: float) -> float:
    """Print a set's times, and return the least that the fastest peer takes over ours."""
    ours = timed(OURS, frame, None)
    if isinstance(ours, str):
        raise SystemExit(f"{OURS} on {name}: {ours}.")
    results, fastest = [], limit
    for peer in peers:
        results.append(timed(peer, frame, min(limit, 1 + PATIENCE * fastest)))
        if not isinstance(results[-1], str):
            fastest = min(fastest, results[-1])
    if set(results) <= {"wrong", "refuses"}:
        raise SystemExit(f"No peer gave a right answer on {name}.")
    cells = [cell if isinstance(cell, str) else f"{cell:.4f}" for cell in [ours, *results]]
    ratio = f"{'>' if fastest == limit else ''}{fastest / ours:.1f}"
    print_row([name, f"{len(frame):,}", *cells, ratio])
    return fastest / ours


def print_row(cells: list[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="the data folder; see suite.py")
    parser.add_argument("--sets", help=f"default: every set over {LEAST_ROWS:,} rows")
    parser.add_argument("--peers", default=",".join(PEERS), help="default: %(default)s")
    parser.add_argument("--limit", type=float, default=30, help="seconds before a peer is stopped")
    options = parser.parse_args()
    sizes = suite.sizes(options.folder)
    sets = options.sets.split(",") if options.sets else [s for s in sizes if sizes[s] > LEAST_ROWS]
    peers = options.peers.split(",")
    if unknown := [*(set(sets) - set(sizes)), *(set(peers) - set(PEERS))]:
        parser.error(f"no such set or peer: {', '.join(unknown)}")
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = str(thread_count())
    print(f"Seconds on {thread_count()} threads. A peer that was stopped shows as >seconds.\n")
    header = ["Set", "Rows", OURS, *peers, "Times as fast"]
    print_row(header)
    print_row(["---"] * len(header))
    frames = ((name, complete(suite.load(options.folder, name)[0])) for name in sets)
    ratios = [compare(name, frame, peers, options.limit) for name, frame in frames]
    print(f"\nGeometric mean: {statistics.geometric_mean(ratios):.1f}. Least: {min(ratios):.1f}.")


if __name__ == "__main__":
    main()
