import pytest
from formats.case_files import imported, lines


@pytest.fixture
def take(tmp_path):
    """Import a file that is given as bytes, or as text with ` / ` between its lines."""

    def take(content, name="cases.csv", **options):
        content = lines(content) if isinstance(content, str) else content
        return imported(tmp_path / name, content, **options)

    return take
