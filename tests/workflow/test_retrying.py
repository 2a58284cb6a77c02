import pytest
from clinic import patients, write_cases

from maintainer.errors import InputError, LimitError, RefusedError


def test_a_repeat_under_the_same_ids_adds_only_what_is_new(imported):
    new = patients(3, 60)
    assert imported.retain("clinic", new[:2], key="a").changed == 2
    assert imported.retain("clinic", new[:2], key="a").changed == 0
    with pytest.raises(RefusedError, match="other cases"):
        imported.retain("clinic", new, key="a")
    assert imported.retain("clinic", new).changed == 1
    with pytest.raises(InputError, match="already has a case 'MRN0060'"):
        imported.retain("clinic", [new[0] | {"dx": "flu"}])


def test_without_ids_a_key_tells_a_retry_from_a_twin(empty, tmp_path):
    cases = [{"temp": "40.1", "dx": "flu"}, {"temp": "37.1", "dx": "cold"}]
    empty.import_base("ward", write_cases(tmp_path / "a.csv", cases))
    assert [empty.retain("ward", cases, key=key).changed for key in "aab"] == [2, 0, 2]
    with pytest.raises(RefusedError, match="other cases"):
        empty.retain("ward", cases[:1], key="a")


@pytest.mark.sqlite_only
def test_the_change_that_would_pass_the_limit_of_classes_is_refused(imported):
    cases = [case | {"dx": case["id"]} for case in patients(999, 60)]
    imported.retain("clinic", cases[:998])
    assert imported.retain("clinic", patients(2, 2000)).changed == 2
    with pytest.raises(LimitError, match="1,001 classes"):
        imported.retain("clinic", cases[998:])
    with pytest.raises(LimitError, match="1,001 classes"):
        imported.revise("clinic", "MRN0000", values={"dx": "new"})
