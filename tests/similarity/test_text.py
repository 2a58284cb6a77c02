import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from small_bases import propose

from maintainer import formats
from maintainer.config.measure import TextSettings
from maintainer.errors import SettingsError
from maintainer.similarity import measure_of
from maintainer.similarity.text.corpus import Histories
from maintainer.similarity.text.words import Vocabulary
from maintainer.workflow.cases.intake import Intake

NOTES = [
    "Headaches after working late",
    "She works nights and sleeps badly",
    "",
    "Insomnia since the heart attack",
    "Back pain, no headache",
]


def terms(text, **wording):
    return next(Vocabulary(TextSettings(**wording)).terms([text]))


def test_stop_words_go_and_the_rest_is_stemmed_but_negations_stay():
    assert terms("She's NOT sleeping, and her back aches") == ["not", "sleep", "back", "ach"]
    assert terms("the patient sleeps", stop_words=["Patient"], language="none") == ["the", "sleeps"]
    assert terms("die Schmerzen", stop_words=["die"], language="german") == ["schmerz"]


def test_synonyms_match_whole_phrases_in_any_inflection():
    synonyms = {"infarct": ["heart attack", "MI"], "cardiac": ["heart"]}

    found = terms("Heart attacks, MI; a weak heart", synonyms=synonyms)

    assert found == ["infarct", "infarct", "weak", "cardiac"]


def test_a_term_also_counts_for_each_concept_above_it_even_in_a_circle():
    ontology = {"stress": ["sleep trouble"], "sleep trouble": ["insomnia"], "insomnia": ["stress"]}

    assert terms("insomnia", ontology=ontology) == ["insomnia", "sleep troubl", "stress"]


@pytest.mark.parametrize(
    ("wording", "message"),
    [
        ({"language": "germna"}, "Did you mean 'german'"),
        ({"synonyms": {"spondylitis": ["AS"]}}, "only stop words"),
        ({"synonyms": {"ache": ["pains"], "hurt": ["pain"]}}, "in two groups"),
    ],
)
def test_words_that_cannot_work_are_refused(wording, message):
    with pytest.raises(SettingsError, match=message):
        Vocabulary(TextSettings(**wording))


def naive_cosines(texts, queries):
    vectorizer = TfidfVectorizer(analyzer=terms).fit(filter(None, texts))
    return (vectorizer.transform(queries) @ vectorizer.transform(texts).T).toarray()


def test_related_histories_are_ranked_by_the_cosine_of_tf_idf():
    histories, query = Histories(NOTES, TextSettings()), "headache, headache at work, and dizzy"

    rows, cosines = histories.related(query, 9)

    assert rows.tolist() == [0, 4, 1]
    assert cosines == pytest.approx(naive_cosines(NOTES, [query])[0, rows])
    assert histories.related(query, 1, among=np.arange(5) > 0).rows.tolist() == [4]
    assert not len(histories.related("the", 9).rows)
    assert not len(Histories(["", ""], TextSettings()).related("pain", 9).rows)


def test_the_ontology_relates_siblings_and_its_boost_can_change_the_order():
    def related(query, **wording):
        return Histories(NOTES, TextSettings(**wording)).related(query, 9).rows.tolist()

    ontology = {"stress": ["insomnia", "anxiety"]}

    assert (related("anxiety"), related("anxiety", ontology=ontology)) == ([], [3])
    assert related("back pain, anxiety", ontology=ontology, boost=1) == [4, 3]
    assert related("back pain, anxiety", ontology=ontology, boost=3) == [3, 4]


def read(tmp_path, similarity="", age="number"):
    """Read 60 simulated cases whose note alone gives the class away."""
    rows = (f"{i},{i % 7},{('poor sleep', 'back pain')[i % 2]} day {i},c{i % 2}" for i in range(60))
    (cases := tmp_path / "cases.csv").write_text(
        "\n".join(["id,age,note,class", *rows, "60,1,?,c0"])
    )
    (given := tmp_path / "base.toml").write_text(f'label = "class"\n{similarity}')
    guess, table = Intake(cases, definition=given).read()
    return table, guess.definition.model_copy(update={"columns": {"age": age, "note": "text"}})


def test_a_text_column_does_not_vote_by_default(tmp_path):
    table, definition = read(tmp_path)

    cases, _ = formats.to_cases(table, definition)

    assert [feature.name for feature in cases.features] == ["age"]
    assert formats.case_texts(table, definition)["note"][-2:] == ["back pain day 59", ""]


@pytest.mark.parametrize(("measure", "age"), [("heom", "number"), ("local", "ignore")])
def test_a_text_with_a_weight_votes_in_a_scan(tmp_path, measure, age):
    settings = f'[similarity]\nmeasure = "{measure}"\nweights.Note = 9'
    table, definition = read(tmp_path, settings, age)
    cases, _ = formats.to_cases(table, definition)

    nearest = measure_of(definition.similarity).fit(cases).nearest(cases.values[:60], 5).rows

    assert (cases.labels[nearest] == cases.labels[:60, None]).all()
    assert propose(cases, similarity=definition.similarity).findings.after < 30


def test_idf_is_learned_from_the_fitted_cases_and_a_query_may_bring_a_new_text(tmp_path):
    table, definition = read(tmp_path, '[similarity]\nmeasure = "local"\nweights.note = 1')
    cases, order = formats.to_cases(table, definition)
    texts = [formats.case_texts(table, definition)["note"][row] for row in order]
    index = measure_of(definition.similarity).fit(cases.take(np.arange(50, 61)))
    note_only = np.array([False, True])

    held_out = index.for_queries(note_only).nearest(cases.values[:1], 11)
    new = index.for_queries(note_only, {"note": ["Pains, 53"]}).nearest(np.zeros((1, 2)), 11)

    for (rows, distances), text in ((held_out, texts[0]), (new, "Pains, 53")):
        assert 1 - distances[0] == pytest.approx(naive_cosines(texts[50:], [text])[0, rows[0]])


@pytest.mark.parametrize("suffix", ["csv", "arff", "parquet", "xlsx", "json"])
def test_texts_are_exported_as_typed(tmp_path, suffix):
    table, definition = read(tmp_path, "[similarity]\nweights.note = 1")

    formats.write_table(target := tmp_path / f"out.{suffix}", table, definition)

    written = formats.read_file(target).cells["note"].to_pylist()
    assert written[:60] == table.cells["note"].to_pylist()[:60]
