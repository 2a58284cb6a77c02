"""Networks in the Bayesian Interchange Format.

Its names are plain words, so any other character is spelled by its code: `a b` is `a_x20_b`.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter
from math import prod

import numpy as np

from maintainer.arrays import Floats
from maintainer.errors import SettingsError, unknown
from maintainer.similarity.bayes.inference import MOST_AXES, MOST_CELLS
from maintainer.similarity.bayes.network import Network, Node

ROUNDING = 0.011  # by which typed probabilities may miss a sum of 1, as three times 0.33 does
_KEYWORDS = "network|variable|probability|property|type|discrete|default|table"
_TOKEN = re.compile(r'//.*|/\*[\s\S]*?(?:\*/|\Z)|("[^"]*"|[{}()\[\];|]|[^\s,{}()\[\];|]+)')
_UNSAFE = re.compile(rf"[^A-Za-z0-9_]|_(?=x[0-9a-f])|^(?=(?:{_KEYWORDS})$).|^\d")
_ESCAPED = re.compile(r"_x([0-9a-f]{1,5})_")

Statements = list[list[str]]


def write_bif(network: Network) -> str:
    nodes, lines = network.nodes, ["network cases {", "}"]
    states = [
        [s if re.fullmatch("0|[1-9][0-9]{0,8}", s) else _word(s) for s in n.states] for n in nodes
    ]
    for node, own in zip(nodes, states, strict=True):
        lines += [f"variable {_word(node.name)} {{"]
        lines += [f"  type discrete [ {len(own)} ] {{ {', '.join(own)} }};"]
        lines += ["  property hidden;"] * node.is_hidden + ["}"]
    for node in nodes:
        given = ", ".join(_word(nodes[parent].name) for parent in node.parents)
        lines.append(f"probability ( {_word(node.name)}{given and f' | {given}'} ) {{")
        for row in np.ndindex(node.table.shape[:-1]):
            held = ", ".join(states[p][state] for p, state in zip(node.parents, row, strict=True))
            numbers = (np.format_float_positional(p, 12, trim="0") for p in node.table[row])
            lines.append(f"  {f'({held})' if row else 'table'} {', '.join(numbers)};")
        lines.append("}")
    return "\n".join([*lines, ""])


@lru_cache(maxsize=8)  # every fold asks again
def read_bif(text: str) -> Network:
    """Parse and check a network. A SettingsError names the block that is wrong."""
    variables: dict[str, Statements] = {}
    tables: dict[str, tuple[list[str], Statements]] = {}
    for kind, names, statements in _blocks(text):
        if kind != "network" and names[0] in (variables if kind == "variable" else tables):
            raise _fault(f"{kind} {names[0]}", "It is given twice.")
        if kind == "variable":
            variables[names[0]] = statements
        elif kind == "probability":
            tables[names[0]] = names[1:], statements
    states = {name: _states(name, statements) for name, statements in variables.items()}
    _check_links({name: parents for name, (parents, _) in tables.items()}, list(states))
    places, nodes = {name: place for place, name in enumerate(states)}, []
    for name, own in states.items():
        parents, statements = tables[name]
        table = _table(f"probability {name}", [*(states[p] for p in parents), own], statements)
        is_hidden = ["property", "hidden"] in variables[name]
        nodes.append(Node(name, own, tuple(places[p] for p in parents), table, is_hidden))
    return Network(tuple(nodes))


def _word(name: str) -> str:
    return _UNSAFE.sub(lambda found: f"_x{ord(found[0]):x}_", name)


def _names(tokens: list[str]) -> list[str]:
    words = (token.strip('"') for token in tokens if token not in "{}()[]|")
    return [_ESCAPED.sub(lambda found: chr(int(found[1], 16)), word) for word in words]


def _fault(place: str, message: str) -> SettingsError:
    return SettingsError(f"Fix the network (BIF), at {place}: {message}")


def _blocks(text: str) -> Iterator[tuple[str, list[str], Statements]]:
    """Yield each block's keyword, the names in its head, and its statements."""
    head: list[str] = []
    body: Statements = [[]]
    depth = 0
    for token in filter(None, _TOKEN.findall(text.removeprefix("\ufeff"))):
        if not head and token not in ("network", "variable", "probability"):
            raise _fault(repr(token[:40]), "Expected network, variable or probability.")
        depth += (token == "{") - (token == "}")
        if depth == 0 and token == "}":
            if body[-1] or (head[0] != "network" and not _names(head[1:])):
                raise _fault(" ".join(head), "A name or a semicolon is missing.")
            yield head[0], _names(head[1:]), [statement for statement in body if statement]
            head, body = [], [[]]
        elif depth == 0:
            head.append(token)
        elif token == ";":
            body.append([])
        elif token != "{":
            body[-1].append(token)
    if head:
        raise _fault(" ".join(head[:8]), "Its braces do not close.")


def _states(name: str, statements: Statements) -> tuple[str, ...]:
    types = [_names(statement) for statement in statements if statement[0] != "property"]
    if len(types) != 1 or types[0][:2] != ["type", "discrete"] or len(types[0]) < 4:
        raise _fault(f"variable {name}", "Give one line like: type discrete [ 2 ] { no, yes };")
    count, *states = types[0][2:]
    if count != str(len(states)) or len(set(states)) < len(states):
        raise _fault(f"variable {name}", f"It must list {count} different states.")
    return tuple(states)


def _check_links(parents: dict[str, list[str]], variables: list[str]) -> None:
    if not variables:
        raise _fault("its start", "It has no variable.")
    for name, own in parents.items():
        for other in sorted({name, *own}.difference(variables)):
            raise _fault(f"probability {name}", unknown("variable", other, variables))
        if len(set(own)) < len(own):
            raise _fault(f"probability {name}", "A parent is named twice.")
    for name in variables:
        if name not in parents:
            raise _fault(f"variable {name}", "It has no probability block.")
    try:
        TopologicalSorter(parents).prepare()
    except CycleError as error:
        raise _fault(" -> ".join(error.args[1]), "The links run in a circle.") from None


def _table(place: str, states: list[tuple[str, ...]], statements: Statements) -> Floats:
    """Read the probabilities of the last of `states`, for each row of the others."""
    shape = [len(own) for own in states]
    if prod(shape) > MOST_CELLS or len(shape) > MOST_AXES:
        raise _fault(place, f"A table has at most {MOST_CELLS:,} cells and {MOST_AXES} variables.")
    table, default = np.full(shape, np.nan), np.full(shape[-1], np.nan)
    for first, *rest in statements:
        if first == "table":  # the variable's own state changes slowest
            cells = _numbers(place, rest, table.size).reshape(shape[-1], *shape[:-1])
            table[...] = np.moveaxis(cells, 0, -1)
        elif first == "default":
            default[:] = _numbers(place, rest, shape[-1])
        elif first == "(" and ")" in rest:
            end = rest.index(")")
            row = _row(place, _names(rest[:end]), states[:-1])
            if not np.isnan(table[row]).all():
                raise _fault(place, f"The row ({', '.join(rest[:end])}) is given twice.")
            table[row] = _numbers(place, rest[end + 1 :], shape[-1])
        elif first != "property":
            raise _fault(place, f"Expected table, default or a row in brackets, not {first!r}.")
    return _normalised(place, np.where(np.isnan(table), default, table), states)


def _normalised(place: str, table: Floats, states: list[tuple[str, ...]]) -> Floats:
    sums = table.sum(axis=-1, keepdims=True)
    for *row, _ in np.argwhere(~(np.abs(sums - 1) <= ROUNDING)):
        held = ", ".join(own[state] for own, state in zip(states, row, strict=False))
        total = sums[tuple(row)][0]
        fault = "are missing" if np.isnan(total) else f"sum to {total:g}, not 1"
        raise _fault(place, f"The probabilities{held and f' for ({held})'} {fault}.")
    return np.asarray(table / sums)


def _row(place: str, held: list[str], states: list[tuple[str, ...]]) -> tuple[int, ...]:
    if len(held) != len(states):
        raise _fault(place, f"({', '.join(held)}) must name one state for each parent.")
    for state, own in zip(held, states, strict=True):
        if state not in own:
            raise _fault(place, unknown("state", state, own))
    return tuple(own.index(state) for state, own in zip(held, states, strict=True))


def _numbers(place: str, tokens: list[str], count: int) -> Floats:
    try:
        numbers = np.array(tokens, np.float64)
    except ValueError:
        numbers = np.empty(0)
    if len(numbers) != count or not ((numbers >= 0) & (numbers <= 1)).all():
        shown = " ".join(tokens[:12])
        raise _fault(place, f"Expected {count} probabilities from 0 to 1, not {shown!r}.")
    return numbers
