"""A single query on simulated cases, beside CBRkit's, and the API's latency while a scan runs.

python3 -m venv peer && peer/bin/pip install cbrkit
python benchmarks/querying.py --cbrkit peer/bin/python [--rows 10000]
"""

import argparse
import http.client
import json
import socket
import subprocess
import time
from contextlib import closing, contextmanager
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from simulated import simulated
from timing import COMMAND, timed

from maintainer import Workspace
from maintainer.workflow.users import accounts

K, QUERIES, PEER_QUERIES = 5, 1000, 7


def records(frame):
    return json.loads(frame.to_json(orient="records"))


def beside_cbrkit(python, workspace, cases, queries, ours):
    """Check that both find the same cases at the same distances, and only then compare times."""
    numbers = cases.select_dtypes("number")
    job = {
        "k": K,
        "spans": (numbers.max() - numbers.min()).to_dict(),
        "cases": {case.pop("id"): case for case in records(cases)},
        "queries": queries[:PEER_QUERIES],
    }
    line = [python, Path(__file__).with_name("cbrkit_peer.py")]
    done = subprocess.run(
        line, input=json.dumps(job), stdout=subprocess.PIPE, text=True, check=True
    )
    peer = json.loads(done.stdout)
    for way, answers in peer["ways"].items():
        for query, theirs in zip(job["queries"], answers, strict=True):
            found = workspace.query("cases", query, k=K).neighbours
            assert [one.id for one in found] == list(theirs["nearest"]), "the answers differ"
            np.testing.assert_allclose([n.distance for n in found], [*theirs["nearest"].values()])
        seconds = np.median([one["seconds"] for one in answers])
        name = f"CBRkit {peer['version']}, HEOM {way}"
        print(f"{name:44} median {1000 * seconds:8.2f} ms, {seconds / ours:.0f} times as long")


@contextmanager
def serving(workspace):
    """Run `serve` on a free loopback port, and yield a function that posts a query to it."""
    accounts.add_user(workspace.context, "benchmark", "client", None)
    token = accounts.issue_token(workspace.context, "benchmark", None).token
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    line = [COMMAND, "-w", workspace.folder, "serve", "--port", str(port)]
    with subprocess.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            with closing(connected(server, port)) as connection:
                yield lambda query: post(connection, token, query)
        finally:
            server.terminate()


def connected(server, port):
    while server.poll() is None:
        connection = http.client.HTTPConnection("127.0.0.1", port)
        try:
            connection.connect()
            return connection
        except ConnectionRefusedError:
            time.sleep(0.1)
    raise RuntimeError("The service did not start.")


def post(connection, token, query):
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    connection.request("POST", "/api/bases/cases/query", json.dumps({"case": query}), headers)
    reply = connection.getresponse()
    answer = json.loads(reply.read())
    assert reply.status == 200, answer
    return answer


def during_a_scan(workspace, ask, queries):
    line = [COMMAND, "-w", workspace.folder, "scan", "--json"]
    seconds, turns = [], cycle(queries)
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as scan:
        while scan.poll() is None:
            seconds.append(timed(lambda: ask(next(turns))).seconds)
        assert json.load(scan.stdout)[0]["planned"]
    return seconds


def show(name, seconds):
    median, tail = 1000 * np.percentile(seconds, [50, 99])
    print(f"{name:44} median {median:8.2f} ms, 99th percentile {tail:.2f} ms, of {len(seconds):,}")


def each(ask, queries):
    return [timed(lambda query=query: ask(query)).seconds for query in queries]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--cbrkit", metavar="PYTHON", help="a Python that has cbrkit")
    parser.add_argument("--rows", type=int, default=10_000)
    given = parser.parse_args()
    cases = simulated(given.rows).assign(id=[f"c{row}" for row in range(given.rows)])
    queries = records(simulated(QUERIES, seed=1).drop(columns="class"))
    with TemporaryDirectory() as folder:
        cases.to_csv(file := Path(folder, "cases.csv"), index=False)
        workspace = Workspace.init(Path(folder, "workspace"))
        workspace.import_base("cases", file, label="class", id="id")

        def ask(query):
            return workspace.query("cases", query, k=K)

        print(f"{'The first query, with loading':44} {sum(each(ask, queries[:1])):.2f} s")
        show("Workspace.query", seconds := each(ask, queries))
        whole = timed(lambda: workspace.query_all("cases", queries, k=K)).seconds
        print(f"{'Workspace.query_all':44} {1000 * whole / len(queries):.2f} ms a query")
        if given.cbrkit:
            beside_cbrkit(given.cbrkit, workspace, cases, queries, np.median(seconds))
        ticket = ask(queries[0]).ticket
        workspace.confirm("cases", ticket, values={"id": "new"})
        print(f"{'The query after a confirm':44} {1000 * sum(each(ask, queries[:1])):.1f} ms")
        with serving(workspace) as ask_api:
            assert ask_api(queries[0])["neighbours"][0]["id"] == "new"
            show("API", each(ask_api, queries))
            show("API while a scan runs", during_a_scan(workspace, ask_api, queries))


if __name__ == "__main__":
    main()
