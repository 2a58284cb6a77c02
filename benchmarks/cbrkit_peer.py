"""CBRkit's side of querying.py. It runs under any Python that has cbrkit, and needs nothing else.

HEOM is given to it in two ways: feature by feature, which like a query here also tells each
feature's part, and as one function of two whole cases, which is quicker and tells nothing.
"""

import json
import math
import sys
import time
from importlib.metadata import version

import cbrkit


def by_feature(spans, names):
    def closeness(span):
        return lambda x, y: 1 - ((x - y) / span) ** 2

    local = {n: closeness(spans[n]) if n in spans else cbrkit.sim.generic.equality() for n in names}
    return cbrkit.sim.attribute_value(local, cbrkit.sim.aggregator(sum), default=0.0)


def as_a_whole(spans, names):
    numbers, words = list(spans.items()), [name for name in names if name not in spans]

    def closeness(x, y):
        total = len(names)
        for name, span in numbers:
            a, b = x[name], y[name]
            total -= 1 if a is None or b is None else ((a - b) / span) ** 2
        for name in words:
            total -= x[name] != y[name]
        return total

    return closeness


def answers(similarity, job):
    retriever = cbrkit.retrieval.dropout(cbrkit.retrieval.build(similarity), limit=job["k"])
    for query in job["queries"]:
        started = time.perf_counter()
        [(_, found)] = retriever([(job["cases"], query)])
        seconds = time.perf_counter() - started
        sums = {key: getattr(one, "value", one) for key, one in found.items()}
        nearest = {key: math.sqrt(len(query) - total) for key, total in sums.items()}
        yield {"seconds": seconds, "nearest": nearest}


if __name__ == "__main__":
    job = json.load(sys.stdin)
    ways = {"by feature": by_feature, "as one function": as_a_whole}
    found = {
        name: list(answers(way(job["spans"], list(job["queries"][0])), job))
        for name, way in ways.items()
    }
    json.dump({"version": version("cbrkit"), "ways": found}, sys.stdout)
