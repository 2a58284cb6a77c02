import traceback

import pytest
from postgres_server import PASSWORD

from maintainer import MaintainerError, Workspace


@pytest.mark.parametrize(
    "form",
    [
        "postgres://postgres:{password}@127.0.0.1:{port}/absent",
        "postgresql://postgres@127.0.0.1:{port}/absent?password={password}",
        "postgresql://postgres:a@{password}@127.0.0.1:{port}/absent",
        "postgresql://127.0.0.1:{password}",
        "postgresql:/postgres:{password}@127.0.0.1:{port}/absent",
        "mysql://postgres:{password}@127.0.0.1:{port}/absent",
        "host=127.0.0.1 port={port} password={password}",
    ],
)
def test_no_error_shows_a_password(server, tmp_path, form):
    url = form.format(password=PASSWORD, port=server.port)
    with pytest.raises(MaintainerError) as failure:
        Workspace.init(tmp_path / "ws", database=url)
    assert PASSWORD not in "".join(traceback.format_exception(failure.value))
    assert not (tmp_path / "ws/maintainer.toml").exists()


def test_an_empty_database_does_not_stand_in_for_a_lost_store(
    server, new_database, tmp_path, monkeypatch
):
    monkeypatch.setenv("STORE", server.url(new_database()))
    (tmp_path / "a.csv").write_text("t,dx\n37,cold\n40,flu\n")
    Workspace.init(tmp_path / "ws", database_env="STORE").import_base("ward", tmp_path / "a.csv")
    monkeypatch.setenv("STORE", server.url(new_database()))
    with pytest.raises(MaintainerError, match="is empty, but the workspace has bases"):
        Workspace(tmp_path / "ws")
