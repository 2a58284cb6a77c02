"""Every measure, one pair of values at a time, to check the searches against."""

import itertools
import math
import statistics

import numpy as np

from maintainer.cases import Cases, Feature
from maintainer.similarity.bayes.bif import read_bif
from maintainer.similarity.bayes.exchange import export_network

GRADES = ("high", "low", "mid")
FEATURES = (
    Feature("age"),
    Feature("grade", GRADES),
    Feature("site", ("arm", "back", "head", "leg")),
    Feature("smokes", ("no", "yes")),
    Feature("temp"),
)


def simulated(size, seed=0, classes=3, gaps=0.1):
    """Cases with linked categories, many ties, and a share of missing values."""
    rng = np.random.default_rng(seed)
    labels = rng.integers(classes, size=size)
    grade = (labels + (rng.random(size) < 0.2)) % 3
    site = (grade + (rng.random(size) < 0.3)) % 4
    smokes = (site > 1) ^ (rng.random(size) < 0.1)
    temp = (labels - 1 + rng.normal(size=size)).round(1)
    values = np.column_stack([rng.integers(20, 30, size), grade, site, smokes, temp])
    values[rng.random(values.shape) < gaps] = np.nan
    return Cases.build(FEATURES, values, "abc"[:classes], labels)


def terms(settings, cases, query):
    """Return cases by features: each weighted term."""
    network = read_bif(export_network(settings, cases)) if settings.measure == "network" else None
    columns = []
    for j, feature in enumerate(cases.features):
        term = _term(settings, cases, j, query, network)
        own = [1 if math.isnan(value) else term(value) for value in cases.values[:, j]]
        columns.append(np.array(own, float) * settings.weights.get(feature.name, 1))
    return np.column_stack(columns)


def distances(settings, cases, query, asked=slice(None)):
    sums = terms(settings, cases, query)[:, asked].sum(axis=1)
    weights = np.array([settings.weights.get(feature.name, 1) for feature in cases.features])
    return sums / weights[asked].sum() if settings.measure == "local" else np.sqrt(sums)


def _term(settings, cases, j, query, network):
    feature, asked = cases.features[j], query[j]
    names, order = feature.categories, settings.order.get(feature.name)
    if network and names and not order:
        chances = posterior(network, feature.name, _known(cases.features, query))
        return lambda value: 0 if value == asked else 1 - chances.get(names[int(value)], 0)
    if math.isnan(asked) or (names and not 0 <= asked < len(names)):
        return lambda value: 1
    local = settings.local.get(feature.name, None if names else settings.numbers)
    if local and local.function != "distance":
        return lambda value: 1 - _alike(local, names, asked, value)
    if names and not order and settings.measure == "hvdm":
        return lambda value: _value_difference(cases, j, asked, value) ** 2
    if names and not order:
        return lambda value: value != asked

    def number(value):
        return order.index(names[int(value)]) if order else value

    known = [number(value) for value in cases.values[:, j] if not math.isnan(value)] or [0]
    span = len(order) - 1 if order else max(known) - min(known)
    span = 4 * statistics.pstdev(known) if settings.measure == "hvdm" else span

    def gap(value):
        return abs(number(value) - number(asked)) / span if span else 0

    return lambda value: min(gap(value), 1) if settings.measure == "local" else gap(value) ** 2


def _value_difference(cases, j, one, other):
    ones, others = (cases.labels[cases.values[:, j] == value] for value in (one, other))
    if not len(ones):
        return 1
    return sum(abs(np.mean(ones == c) - np.mean(others == c)) for c in range(len(cases.classes)))


def _alike(local, names, asked, value):
    if local.categories:
        row, column = (local.categories.index(names[int(v)]) for v in (asked, value))
        return local.matrix[row][column]
    if local.bins:
        row, column = (sum(v >= edge for edge in local.bins) for v in (asked, value))
        return local.matrix[row][column]
    if asked == value or not asked or not value:
        return asked == value
    (low, a), (high, b) = sorted((v, abs(v) * (local.spread or 0.5)) for v in (asked, value))
    corners = np.sort(
        [low - a, low, low + a, high - b, high, high + b, (low * b + high * a) / (a + b)]
    )
    heights = np.minimum(1 - abs(corners - low) / a, 1 - abs(corners - high) / b).clip(0)
    return np.trapezoid(heights, corners) / (min if local.over == "smaller" else max)(a, b)


def _known(features, query):
    cells = zip(features, query, strict=True)
    return {f.name: f.categories[int(v)] for f, v in cells if 0 <= v < len(f.categories or ())}


def posterior(network, name, known):
    """Return P(a variable's states | the other known ones), by listing every world."""
    nodes, totals = network.nodes, {}
    given = {
        n.name: known[n.name] for n in nodes if n.name != name and known.get(n.name) in n.states
    }
    for world in itertools.product(*(range(len(node.states)) for node in nodes)):
        held = {node.name: node.states[state] for node, state in zip(nodes, world, strict=True)}
        if name in held and given.items() <= held.items():
            cells = (n.table[*(world[p] for p in n.parents), world[i]] for i, n in enumerate(nodes))
            totals[held[name]] = totals.get(held[name], 0) + math.prod(cells)
    return {state: total / sum(totals.values()) for state, total in totals.items()}
