"""An operator's side of the daemon: its process, its settings and the messages it sends."""

import json
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import tomlkit
from clinic import sql

from maintainer.files import replacing

PROGRAM = Path(sys.executable).with_name("maintainer")
PATIENCE_SECONDS = 180  # a first scan may have to compile its kernels


def eventually(found, explain=str):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := found()):
        assert time.monotonic() < deadline, explain()
        time.sleep(0.1)
    return result


def configure(workspace, **tables):
    """Set settings in maintainer.toml. A table's other settings stay."""
    file = workspace.folder / "maintainer.toml"
    values = tomlkit.parse(file.read_text()).unwrap()
    with replacing(file) as draft:
        merged = {name: values.get(name, {}) | table for name, table in tables.items()}
        draft.write_text(tomlkit.dumps(values | merged))


def scheduled_runs(workspace):
    rows = sql(workspace, "SELECT outcome FROM runs WHERE channel = 'schedule' ORDER BY id")
    return [outcome for (outcome,) in rows]


class Daemon:
    def __init__(self, workspace, options, log):
        self.log = log
        with log.open("w") as output:
            command = [PROGRAM, "-w", workspace.folder, "daemon", *options]
            self.process = subprocess.Popen(command, stdout=output, stderr=output)

    def has_logged(self, words):
        """Wait for some words, and return the rest of their line."""
        eventually(
            lambda: words in self.log.read_text() or self.process.poll() is not None,
            self.log.read_text,
        )
        assert words in self.log.read_text()
        return self.log.read_text().split(words)[1].split("\n")[0]

    def stop(self):
        self.process.terminate()
        try:
            return self.process.wait(PATIENCE_SECONDS)
        finally:
            self.process.kill()


class Inbox(HTTPServer):
    """A webhook on loopback. It takes messages while `status` is 200."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Receiver)
        self.url = f"json://ops:hunter2@127.0.0.1:{self.server_port}/hook"
        self.status, self.messages = 200, []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    @property
    def titles(self):
        return [message["title"] for message in self.messages]


class _Receiver(BaseHTTPRequestHandler):
    def do_POST(self):
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.server.status == 200:
            self.server.messages.append(message)
        self.send_response(self.server.status)
        self.end_headers()

    def log_message(self, *_):
        pass
