"""Commands on a disk that fills up: a small tmpfs or, where none can be mounted, a size limit."""

import shutil
import subprocess
from contextlib import contextmanager, suppress

import pytest

from maintainer import MaintainerError

resource = pytest.importorskip("resource")


@pytest.fixture
def disk(tmp_path):
    (folder := tmp_path / "disk").mkdir()
    if shutil.which("mount"):
        mounting = ["mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", folder]
        subprocess.run(mounting, capture_output=True, check=False)
    yield folder
    if folder.is_mount():
        subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def room_left(disk, size):
    if disk.is_mount():
        (disk / "ballast").write_bytes(bytes(shutil.disk_usage(disk).free - size))
        yield
        (disk / "ballast").unlink()
        return
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)


def test_a_full_disk_gets_a_message_and_loses_nothing(job, disk, effort):
    job.run(job.copy_to(disk / "ws"))  # so that no module or kernel is cached under the limit
    for kilobytes in (0, 40, 160) if effort == 1 else range(0, 640, max(4, 160 // effort)):
        folder = job.copy_to(disk / "ws")
        with room_left(disk, kilobytes * 1024), suppress(MaintainerError):
            job.run(folder)
        if not kilobytes:
            with room_left(disk, 0), pytest.raises(MaintainerError, match="disk"):
                job.run(folder)
        job.assert_whole_and_repeatable(folder)
