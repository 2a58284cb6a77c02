"""The pages as a reader meets them."""

import re
from datetime import timedelta

from browsing import SCREEN
from sample_reports import NOON, class_change, comparison, findings, guard, html, report

from maintainer.plan.figures import Standing
from maintainer.render import IndexDecision, IndexEntry, index_html

AWKWARD = ["<5 & stable", "$a_$b", "甲状腺機能亢進症", "<img src=x>", "{{ 7 * 7 }}"]


def test_the_first_screen_holds_the_whole_verdict_even_when_much_is_wrong(page):
    labels = [f"class number {number}" for number in range(40)]
    guards = [guard(name, False) for name in ("accuracy", "balanced accuracy", "headline")]
    troubled = findings(
        labels,
        blocked=True,
        guards=guards + [guard("recall", i > 9, label) for i, label in enumerate(labels)],
        classes=[class_change(label, saved_by_floor=2) for label in labels],
    )
    standing = Standing(comparison=comparison(), guards=guards)
    loosened = [f"recall_loss went from 5 to 9 for {label}" for label in labels]

    page.set_content(html(report(troubled, standing=standing, loosened=loosened)))

    for part in ("#verdict", "#loosened", "#classes table", "#saved", "#guards ul"):
        box = page.locator(part).bounding_box()
        assert box["y"] + box["height"] <= SCREEN["height"], part
    assert "recall_loss went from 5 to 9" in page.inner_text("#loosened")


def test_a_report_shows_names_as_text_asks_for_nothing_and_prints(page, tmp_path):
    path = tmp_path / "report.html"
    path.write_text(html(report(findings(AWKWARD, AWKWARD), base=AWKWARD[3])), encoding="utf-8")
    requests, complaints = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))

    page.goto(path.as_uri())

    assert page.locator("#classes tbody th").all_inner_texts() == AWKWARD
    assert [url for url in requests if not url.startswith("data:")] == [path.as_uri()]
    assert complaints == []
    assert page.locator("script").count() == 0
    assert page.evaluate("[...document.images].map(i => i.naturalWidth > 0)") == [True, True]
    assert page.evaluate(
        "[...document.links].every(a => !a.hash || document.querySelector(a.hash))"
    )
    assert 3 <= len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) <= 10
    page.set_viewport_size({"width": 400, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") == 400


def test_the_index_shows_who_decided_when_and_why_with_overrides_first(page):
    override = IndexDecision(
        "chief", NOON + timedelta(hours=1), override="<b>Agreed</b>", revision=2
    )
    refusal = IndexDecision("engineer", NOON, reason="Too few left")
    plans = [
        IndexEntry(base="b", time=NOON, status="committed", report="b/#1.html", decision=override),
        IndexEntry(base="a", time=NOON, status="rejected", report="a/2.html", decision=refusal),
    ]
    nights = [
        IndexEntry(base="a", time=NOON + timedelta(days=day), status="unchanged", report="a/n.html")
        for day in range(1, 60)
    ]

    page.set_content(index_html(plans + nights).decode())

    assert page.locator("h2").all_inner_texts() == ["Overrides", "a", "b"]
    overrides = " ".join(page.inner_text("#overrides").split())
    assert "chief 2026-03-01 13:00 UTC Committed although blocked: <b>Agreed</b>" in overrides
    assert page.get_attribute("#overrides a", "href") == "./b/%231.html"
    assert "Too few left" in page.inner_text("#base-1")
    assert page.locator("#base-1 tbody tr:visible").count() == 6
