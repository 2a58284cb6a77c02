import subprocess
import sys

from clinic import files_holding

from maintainer.files import replacing

DIE_WHILE_WRITING = """
import os, pathlib, sys
from maintainer.files import replacing
with replacing(pathlib.Path(sys.argv[1])) as draft:
    draft.write_text("Zelda Quill")
    os._exit(0)
"""


def test_the_next_write_deletes_a_dead_writers_draft_and_nothing_else(tmp_path):
    (tmp_path / ".draft-letter.txt").write_text("Dear colleague")
    with replacing(tmp_path / "slow.csv") as live:
        live.write_text("slow")
        subprocess.run([sys.executable, "-c", DIE_WHILE_WRITING, tmp_path / "a.csv"], check=True)
        assert files_holding(tmp_path, "Zelda")
        with replacing(tmp_path / "next.csv") as draft:
            draft.write_text("next")

    left = {file.name: file.read_text() for file in tmp_path.iterdir()}
    assert left == {".draft-letter.txt": "Dear colleague", "slow.csv": "slow", "next.csv": "next"}
