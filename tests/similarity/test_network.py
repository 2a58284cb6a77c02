import tomllib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from similarity.naive_measures import FEATURES, posterior, simulated

from maintainer.cases import Cases, Feature
from maintainer.config import Definition
from maintainer.config.measure import Similarity
from maintainer.errors import LimitError, SettingsError
from maintainer.formats import definition_toml
from maintainer.similarity import measure_of
from maintainer.similarity.bayes.bif import read_bif, write_bif
from maintainer.similarity.bayes.exchange import export_network, import_network
from maintainer.similarity.bayes.inference import Inference
from maintainer.similarity.bayes.network import Network, Node, learn

# The three small probabilities are the paper's; the others only complete the tables.
ACCIDENTS = """
network accidents { }
variable ACCIDENT { type discrete [ 3 ] { HAND-CRUSHED, FOOT-CRUSHED, OTHER }; }
variable GLOVES { type discrete [ 2 ] { NO, YES }; }  // a comment
variable POSITION { type discrete [ 2 ] { BOWING, UPRISED }; property place = (1, 2); }
probability ( GLOVES ) { table 0.5, 0.5; }
probability ( POSITION ) { table 0.5, 0.5; }
probability ( ACCIDENT | POSITION, GLOVES ) {
  (BOWING, NO) 0.0001, 0.000001, 0.999899;
  (UPRISED, NO) 0.000001, 0.000001, 0.999998;
  default 0, 0, 1;
}
"""
ACCIDENT_FEATURES = (
    Feature("accident", ("foot-crushed", "hand-crushed")),
    Feature("gloves", ("no",)),
    Feature("position", ("bowing", "uprised")),
    Feature("surface", ("oily",)),
)
quickly = settings(derandomize=True, deadline=None, max_examples=25, database=None)


def ranking(network, values, query):
    cases = Cases.build(ACCIDENT_FEATURES, np.array(values), "a", np.zeros(len(values), int))
    index = measure_of(Similarity(measure="network", network=network)).fit(cases)
    return index.nearest(np.array([query], float), len(values))


def test_the_papers_query_finds_the_crushed_hand_before_its_twin_with_a_crushed_foot():
    stored = [[1, 0, 1, 0], [1, 0, 0, np.nan], [0, 0, 0, 0], [1, 0, 0, 0]]

    rows, distances = ranking(ACCIDENTS, stored, [np.nan, 0, 0, 0])

    assert rows[0, :2].tolist() == [3, 2]
    assert distances[0, :2] ** 2 == pytest.approx([1 - 0.0001, 1 - 0.000001], abs=1e-8)


def test_an_exact_match_comes_before_a_value_that_the_network_is_sure_of():
    sure = ACCIDENTS.replace("0.0001, 0.000001, 0.999899", "1, 0, 0")

    rows, distances = ranking(sure, [[1, 0, 0, 0], [0, 0, 0, 0]], [0, 0, 0, 0])

    assert rows.tolist() == [[1, 0]]
    assert distances[0, 0] == 0 < distances[0, 1] < 0.01


def random_network(rng, size, density=0.5):
    sizes, turns, nodes = rng.integers(2, 4, size), rng.permutation(size), []
    for i in range(size):
        parents = rng.permutation(np.flatnonzero((turns < turns[i]) & (rng.random(size) < density)))
        table = rng.dirichlet(np.ones(sizes[i]), tuple(sizes[parents]))
        nodes.append(Node(f"v{i}", tuple("abc"[: sizes[i]]), tuple(parents.tolist()), table))
    return Network(tuple(nodes))


@quickly
@given(st.integers(0, 9999), st.integers(1, 5))
def test_inference_agrees_with_listing_every_world(seed, size):
    rng = np.random.default_rng(seed)
    network = read_bif(write_bif(random_network(rng, size)))
    known = {node.name: rng.choice([*node.states, "?"]) for node in network.nodes}
    evidence = [np.c_[[float(known[n.name] in (s, "?")) for s in n.states]] for n in network.nodes]

    found = Inference(network).given_the_others(evidence)

    for node, chances in zip(network.nodes, found, strict=True):
        expected = posterior(network, node.name, known)
        assert chances[:, 0] == pytest.approx([expected[state] for state in node.states])


def test_learning_links_what_depends_and_counts_from_one():
    rng = np.random.default_rng(0)
    a, d = rng.integers(2, size=(2, 2000))
    c = a ^ (rng.random(2000) < 0.1)
    b = c ^ (rng.random(2000) < 0.1)
    features = [Feature(name, ("no", "yes")) for name in "abcd"]

    nodes = learn(Cases.build(features, np.c_[a, b, c, d], "x", np.zeros(2000, int))).nodes

    assert [node.parents for node in nodes] == [(), (2,), (0,), ()]
    assert nodes[2].table[1, 0] == pytest.approx((np.sum(a > c) + 1) / (a.sum() + 2))


@quickly
@given(st.lists(st.text('ax2_ é<-.{"/', min_size=1) | st.just("table"), min_size=2, unique=True))
def test_any_names_come_back_from_bif(names):
    node = Node(names[0], tuple(names), (), np.full(len(names), 1 / len(names)), is_hidden=True)

    [back] = read_bif(write_bif(Network((node,)))).nodes

    assert (back.name, back.states, back.is_hidden) == (node.name, node.states, True)


@pytest.mark.parametrize(
    "definition",
    [
        definition_toml(Definition(label="x")),
        'label = "x"  # mine\n',
        'label = "x"\n[similarity.weights]\nage = 1\n[guards]\nclass_floor = 4\n',
        'label = "x"\nsimilarity.measure = "hvdm"\nseed = 3\n',
        'label = "x"\nsimilarity = {measure = "hvdm"}\n',
    ],
    ids=["generated", "bare", "subtable", "dotted", "inline"],
)
def test_an_exported_network_goes_into_the_definition_and_measures_the_same(definition):
    cases, learned = simulated(200), Similarity(measure="network")
    bif = export_network(learned, cases) + '// saved in C:\\new, """twice"""\n'

    edited = import_network(definition, "\ufeff" + bif.replace("\n", "\r\n"), FEATURES)

    imported = Definition(**tomllib.loads(edited)).similarity
    assert export_network(imported, cases) == bif
    assert edited.count("#") == definition.count("#")
    assert ("read.\n[reading]" in edited) == ("[reading]" in definition)
    one, other = (measure_of(s).fit(cases).nearest(cases.values, 9) for s in (learned, imported))
    np.testing.assert_allclose(one.distances, other.distances, rtol=1e-8)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("GLOVES", "GLOVS", "Unknown feature 'GLOVS'. Did you mean 'gloves'"),
        ("UPRISED", "UPRISE", "Unknown category 'UPRISE'. Did you mean 'uprised'"),
        ("(BOWING,", "(BOWIN,", "Unknown state 'BOWIN'. Did you mean 'BOWING'"),
        ("(BOWING,", "(UPRISED,", "given twice"),
        ("0.999899", "0.5", r"for \(BOWING, NO\) sum to 0.5"),
        ("default 0, 0, 1;", "", r"for \(BOWING, YES\) are missing"),
        ("0, 0, 1;", "0, -1, 2;", "3 probabilities from 0 to 1"),
        ("0, 0, 1;", "0, 0, 1", "semicolon"),
        ("1;\n}", "1;", "do not close"),
        ("[ 3 ]", "[ 4 ]", "4 different states"),
        ("( GLOVES )", "( GLOVES | ACCIDENT )", "circle"),
        ("( GLOVES )", "( GLOVES | AGE )", "Unknown variable 'AGE'"),
        ("probability ( GLOVES ) { table 0.5, 0.5; }", "", "no probability block"),
        (ACCIDENTS, "<?xml version='1.0'?>", "Expected network, variable or probability"),
        (ACCIDENTS, "", "no variable"),
    ],
    ids=lambda text: text[:12],
)
def test_a_faulty_network_is_refused_with_the_place(old, new, message):
    with pytest.raises(SettingsError, match=message):
        import_network('label = "x"', ACCIDENTS.replace(old, new), ACCIDENT_FEATURES)


def test_a_hidden_variable_need_not_be_a_feature():
    hidden = ACCIDENTS.replace("GLOVES", "SHIFT").replace("YES };", "YES }; property hidden;")

    _, distances = ranking(hidden, [[1, 0, 0, 0]], [np.nan, 0, 0, 0])

    assert distances.item() ** 2 == pytest.approx(1 - 0.0001 / 2, abs=1e-8)


def test_a_network_too_dense_for_exact_inference_is_refused():
    pairs = [(i, j) for i in range(22) for j in range(i)]
    roots = [Node(f"r{i}", ("a", "b"), (), np.full(2, 0.5)) for i in range(22)]
    links = [Node(str(pair), ("a", "b"), pair, np.full((2, 2, 2), 0.5)) for pair in pairs]

    with pytest.raises(LimitError, match="too densely linked"):
        Inference(Network((*roots, *links)))
