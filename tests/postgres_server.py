"""A throwaway PostgreSQL server on loopback, which the test processes of one run share."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest
from filelock import FileLock

PASSWORD = "s3cret-Passw0rd"
_QUICK = (
    "-c fsync=off -c synchronous_commit=off -c full_page_writes=off -c autovacuum=off -c jit=off"
)


class Server:
    """Makes databases, and runs statements in them."""

    def __init__(self, port):
        self.port = port
        self.later = ThreadPoolExecutor(1)

    def url(self, name):
        return f"postgresql://postgres:{PASSWORD}@127.0.0.1:{self.port}/{name}"

    def connect(self, name="postgres"):
        import psycopg

        return psycopg.connect(self.url(name), autocommit=True)

    def create(self, template="template0"):
        name = f"test_{secrets.token_hex(8)}"
        with self.connect() as connection:
            # A template may have no other session, and the store's pool keeps some open.
            ending = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = %s"
            connection.execute(ending, [template])
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {template} STRATEGY FILE_COPY")
        return name

    def drop(self, name):
        """The server sleeps while it ends a database's sessions, and no test need wait for that."""
        self.later.submit(self._drop, name)

    def _drop(self, name):
        with self.connect() as connection:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def shared_server(meeting):
    """Yield the server that the file `meeting` names. The first starts it and the last stops it."""
    programs = server_programs()
    with FileLock(f"{meeting}.lock"):
        folder, port, users = (
            meeting.read_text().split("\n") if meeting.exists() else _start(programs)
        )
        meeting.write_text(f"{folder}\n{port}\n{int(users) + 1}")
    try:
        server = Server(int(port))
        with server.later:
            yield server
    finally:
        with FileLock(f"{meeting}.lock"):
            users = int(meeting.read_text().split("\n")[2]) - 1
            meeting.write_text(f"{folder}\n{port}\n{users}")
            if not users:
                meeting.unlink()
                run_program(programs / "pg_ctl", "stop", "-D", f"{folder}/data", "-m", "immediate")
                shutil.rmtree(folder)


def server_programs():
    found = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")) or [shutil.which("initdb")]
    if found[-1] is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PostgreSQL is not installed.")
    return Path(found[-1]).resolve().parent


def _start(programs):
    folder = tempfile.mkdtemp(prefix="maintainer-postgresql-")
    if os.geteuid() == 0:
        shutil.chown(folder, "postgres")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    data = ["-D", f"{folder}/data"]
    run_program(
        programs / "initdb", *data, "-U", "postgres", "-A", "trust", "-N", "-EUTF8", "--no-locale"
    )
    options = f"-h 127.0.0.1 -p {port} -k {folder} {_QUICK} -c timezone=Asia/Tokyo"
    run_program(programs / "pg_ctl", "start", *data, "-l", f"{folder}/log", "-o", options)
    return folder, port, 0


def run_program(*command):
    user = "postgres" if os.geteuid() == 0 else None  # the server refuses to run as root
    subprocess.run(command, user=user, cwd="/", check=True, stdout=subprocess.DEVNULL)
