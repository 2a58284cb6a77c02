import pytest
from clinic import edit_definition, events

from maintainer.errors import SettingsError

pytestmark = pytest.mark.sqlite_only


def test_a_measure_that_does_not_fit_the_cases_is_never_recorded(imported):
    edit_definition(imported, similarity={"weights": {"tmep": 2}})
    with pytest.raises(SettingsError, match="Did you mean 'temp'"):
        imported.protect("clinic", "MRN0001")
    assert events(imported, "settings") == []


def test_turning_auto_commit_on_counts_as_loosening(imported):
    edit_definition(imported, auto_commit=True)
    imported.protect("clinic", "MRN0001")
    [edit] = events(imported, "settings")
    assert "auto_commit was turned on" in edit["loosened"][0]
