"""Eight programs use a real server on loopback while an engineer approves plans."""

import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import chain

import httpx2
import pytest
from clinic import exported, patients
from visiting import on_both_databases

from maintainer import web
from maintainer.workflow.users import accounts

CLIENTS = 8


@pytest.fixture
def connect(scanned):
    accounts.add_user(scanned.context, "engineer", "engineer", "long enough")
    accounts.add_user(scanned.context, "client", "client")
    server = web.start(scanned.folder, 0)

    def client(role):
        headers = {"Authorization": f"Bearer {accounts.issue_token(scanned.context, role).token}"}
        url = f"{server.url}/api"
        return httpx2.Client(base_url=url, headers=headers, trust_env=False, timeout=120)

    yield client
    server.stop()


def posted(client, path, body):
    answer = client.post(path, json=body)
    assert answer.status_code == 200, answer.text
    return answer.json()


def retain_and_query(client, first, go_on):
    """Return the cases sent, and each answer's revision and neighbours."""
    sent, answers = [], []
    with client:
        while not sent or go_on():
            [case] = patients(1, first + len(sent))
            retained = posted(client, "/bases/clinic/cases", [case])
            answer = posted(client, "/bases/clinic/query", {"case": {"temp": case["temp"]}, "k": 3})
            assert retained["changed"] == 1
            assert answer["revision"] >= retained["revision"]
            assert answer["solution"] == case["dx"]
            sent.append(case)
            answers.append((answer["revision"], {near["id"] for near in answer["neighbours"]}))
    return sent, answers


@on_both_databases
def test_every_case_is_kept_once_and_every_answer_is_from_one_revision(scanned, connect, effort):
    turns, over = threading.Semaphore(0), threading.Event()

    def go_on():
        turns.acquire()
        return not over.is_set()

    with ThreadPoolExecutor(CLIENTS) as pool, connect("engineer") as engineer:
        work = [
            pool.submit(retain_and_query, connect("client"), 1000 * (n + 1), go_on)
            for n in range(CLIENTS)
        ]
        try:
            posted(engineer, "/plans/1/approve", {})
            for _ in range(effort):
                scanned.revert("clinic", 1)
                turns.release(CLIENTS * min(effort - 1, 2) + 1)
                [scan] = scanned.scan()
                turns.release(CLIENTS)
                posted(engineer, f"/plans/{scan.plan}/approve", {})
        finally:
            over.set()
            turns.release(CLIENTS)
        results = [one.result() for one in work]
    sent, answers = (list(chain(*part)) for part in zip(*results, strict=True))

    active = {}
    for revision, neighbours in answers:
        if revision not in active:
            active[revision] = {case["id"] for case in exported(scanned, revision=revision)}
        assert neighbours <= active[revision]
    scanned.revert("clinic", 1)
    assert sorted(exported(scanned), key=str) == sorted(patients(60) + sent, key=str)
    assert scanned.verify().faults == []
    print(f"{len(sent)} cases retained and asked for, around {effort + 1} approvals")
