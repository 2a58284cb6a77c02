import os
import subprocess
import sys

PIECE = "from maintainer.compiled import inlined\n@inlined\ndef answer():\n    return {}\n"
KERNEL = """
from maintainer.compiled import bare_kernel
from answers import answer

@bare_kernel
def ask():
    return answer()

print(ask(), sum(ask.stats.cache_hits.values()))
"""


def run(folder, **environment):
    """Return the kernel's answer, and whether it came from the cache."""
    inherited = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    command = [sys.executable, "-B", folder / "ask.py"]
    output = subprocess.check_output(command, env=inherited | environment, text=True)
    return [int(word) for word in output.split()]


def test_a_kernel_is_compiled_anew_when_a_piece_in_another_file_changes(tmp_path):
    (tmp_path / "ask.py").write_text(KERNEL)
    (tmp_path / "answers.py").write_text(PIECE.format(1))
    assert run(tmp_path) == [1, False]

    (tmp_path / "answers.py").write_text(PIECE.format(2))

    assert run(tmp_path) == [2, False]


def test_kernels_are_cached_even_where_package_and_home_cannot_be_written(tmp_path):
    (tmp_path / "ask.py").write_text(KERNEL)
    (tmp_path / "answers.py").write_text(PIECE.format(1))
    blocked = tmp_path / "__pycache__"
    blocked.touch()  # a file in a folder's place stops root too
    runtime = tmp_path / "runtime"
    runtime.mkdir(mode=0o700)
    folders = {"HOME": blocked, "XDG_CACHE_HOME": blocked, "XDG_RUNTIME_DIR": runtime}

    assert [run(tmp_path, **folders), run(tmp_path, **folders)] == [[1, False], [1, True]]
