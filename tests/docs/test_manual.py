"""The manual's commands run, its links resolve, and its references are complete."""

import re
import shlex
import typing
from datetime import UTC, datetime
from pathlib import Path

import click
import numpy as np
import pandas as pd
import pytest
import tomlkit
from click.testing import CliRunner
from clinic import edit_definition, exported
from markdown_it import MarkdownIt
from pydantic import BaseModel

from maintainer import Workspace
from maintainer.cli import main
from maintainer.config.definition import Definition
from maintainer.config.workspace import WorkspaceSettings

ROOT = Path(__file__).parents[2]
DOCS = sorted(ROOT.glob("docs/*.md"))
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", ROOT / "data/README.md", *DOCS]
# These never end, so they are only parsed. The daemon's and the app's own tests start them.
ENDLESS = (["serve"], ["daemon"])

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def tokens(page):
    for token in MarkdownIt().enable("table").parse(page.read_text()):
        yield token
        yield from token.children or ()


def blocks(page, *languages):
    code = (token for token in tokens(page) if token.type in ("fence", "code_block"))
    return [token for token in code if token.info in languages]


def command_lines(block):
    """Split each line into words, up to any pipe or redirection."""
    for line in block.content.replace("\\\n", " ").splitlines():
        if words := shlex.split(re.split(r" [|>] ", line.removeprefix("$ "))[0], comments=True):
            yield words


def anchors(page):
    parsed = MarkdownIt().parse(page.read_text())
    titles = [parsed[at + 1].content for at, t in enumerate(parsed) if t.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


def links(page):
    targets = (token.attrs.get("href") or token.attrs.get("src") for token in tokens(page))
    return [target for target in targets if target and "://" not in target]


def admissions(count, first=1):
    random = np.random.default_rng(first)
    numbers = np.arange(first, first + count)
    is_flu = numbers % 2 == 1
    return pd.DataFrame(
        {
            "id": [f"W{number:03}" for number in numbers],
            "admitted": [f"2026-02-{number % 28 + 1:02}" for number in numbers],
            "age": np.where(numbers % 20 == 0, 12, random.integers(30, 60, count)),
            "crp": np.where(is_flu, 20, 120) + random.integers(0, 15, count),
            "discharge_drug": random.choice(["none", "amoxicillin"], count),
            "diagnosis": np.where(is_flu, "flu", "pneumonia"),
        }
    )


@pytest.fixture
def follow(tmp_path, monkeypatch):
    """Do what a page says, in a folder with the files that the guides name."""
    monkeypatch.chdir(tmp_path)
    admissions(60).to_csv("cases.csv", index=False)
    admissions(60).to_excel("cases.xlsx", index=False)
    admissions(4, first=61).to_csv("new-cases.csv", index=False)
    today = datetime.now(UTC).date().isoformat()  # no base here existed on the pages' dates

    def run(words):
        words = [re.sub(r"^\d{4}-\d\d-\d\d$", today, word) for word in words]
        result = CliRunner().invoke(main, words, input="a password\n" * 2, catch_exceptions=False)
        assert result.exit_code == 0, f"{shlex.join(words)}\n{result.output}"
        return result.output

    def follow_page(name, languages=("sh",), **variables):
        printed = []
        variables["MAINTAINER_WORKSPACE"] = "ws"
        for block in blocks(ROOT / name, *languages):
            if block.info == "toml":
                edit_definition(Workspace("ws"), "ward", **tomlkit.parse(block.content).unwrap())
                continue
            for program, *words in command_lines(block):
                if program == "export":
                    variable = words[0].partition("=")[0]
                    monkeypatch.setenv(variable, variables[variable])
                elif program == "maintainer" and words not in ENDLESS:
                    printed.append(run(words))
        return "".join(printed)

    return follow_page


def test_the_readme_reduces_a_base_and_the_auditor_finds_out_why(follow):
    follow("README.md")
    printed = follow("docs/auditing.md")

    assert 0 < len(pd.read_csv("reduced.csv")) < 60
    assert "retired by plan 1, approved by" in printed
    assert Path("march.xlsx").is_file()


def test_the_engineers_guide_vetoes_commits_and_reverts(follow):
    follow("docs/engineering.md", ("sh", "toml"))

    kept = {case["id"] for case in exported(Workspace("ws"), "ward", revision=3)}
    assert {"W039", "W020", "W040", "W060"} < kept  # the veto, and the children
    assert len(kept) < 60
    assert Workspace("ws").status()[0].active == 63


def test_the_operators_guide_scans_a_base_on_postgresql(follow, server, new_database):
    follow("docs/operating.md", STORE=server.url(new_database()))

    assert [plan.status for plan in Workspace("ws").plans()] == ["pending"]
    assert not Path("ws/store.sqlite").exists()


def test_the_estimators_example_runs():
    [example] = blocks(ROOT / "docs/estimators.md", "python")
    names = {}

    exec(example.content, names)

    assert 0 < len(names["X_kept"]) < len(names["X"])


@every_page
def test_every_command_on_a_page_exists_with_its_options(page):
    for block in blocks(page, "sh", "console", ""):
        for program, *words in command_lines(block):
            if program == "make":
                assert f"\n{words[0]}:" in (ROOT / "Makefile").read_text()
            elif program == "maintainer":
                parse(main, words)


def parse(command, words):
    """Raise a usage error for an unknown command or option, without looking at any value."""
    context = click.Context(command)
    _, rest, _ = command.make_parser(context).parse_args(words)
    if isinstance(command, click.Group):
        parse(command.commands[rest[0]], rest[1:])
    else:
        assert not rest


@every_page
def test_every_link_resolves(page):
    for link in links(page):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_readme_lists_every_page():
    assert {f"docs/{page.name}" for page in DOCS} <= set(links(ROOT / "README.md"))


def setting_names(annotation):
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        for name, field in annotation.model_fields.items():
            yield field.alias or name
            yield from setting_names(field.annotation)
    for inner in typing.get_args(annotation):
        yield from setting_names(inner)


@pytest.mark.parametrize("settings", [Definition, WorkspaceSettings])
def test_every_setting_is_documented(settings):
    kinds = ("fence", "code_inline")
    code = " ".join(token.content for page in DOCS for token in tokens(page) if token.type in kinds)

    assert set(setting_names(settings)) - set(re.findall(r"\w+", code)) == set()
