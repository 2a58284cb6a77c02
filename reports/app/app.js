// Conveniences only: every page works without this script.
"use strict";

const byId = (id) => document.getElementById(id);

// A veto takes a while on a large base, and a second click must not send it twice.
addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  if (form.ariaBusy) event.preventDefault();
  form.ariaBusy = "true";
});
addEventListener("pageshow", () => {
  for (const form of document.forms) form.ariaBusy = null;
});

// Ticks last through paging and searching. The tab stores case numbers, never ids.
function rememberTicks(form) {
  const key = form.dataset.plan;
  const boxes = [...form.querySelectorAll(".tick input")];
  const stored = `${sessionStorage.getItem(key) ?? ""} ${byId("elsewhere").value}`;
  const ticked = new Set(stored.split(" ").filter(Boolean));

  function update() {
    for (const box of boxes) ticked.delete(box.value);
    byId("elsewhere").value = [...ticked].join(" ");
    for (const box of boxes) if (box.checked) ticked.add(box.value);
    sessionStorage.setItem(key, [...ticked].join(" "));
    byId("ticks").textContent = ticked.size ? `${ticked.size} ticked` : "";
    byId("veto").disabled = byId("untick").hidden = !ticked.size;
    byId("veto").classList.toggle("primary", ticked.size > 0);
    byId("approve").disabled = ticked.size > 0;
    byId("approve").title = ticked.size ? "First keep or untick the ticked cases." : "";
    if (all) all.checked = boxes.length > 0 && boxes.every((box) => box.checked);
  }

  function tickPage(checked) {
    for (const box of boxes) box.checked = checked;
    update();
  }

  const all = byId("tick-all");
  if (all) all.hidden = false;
  for (const box of boxes) box.checked ||= ticked.has(box.value);
  form.addEventListener("change", ({ target }) => (target === all ? tickPage(all.checked) : update()));
  byId("untick").addEventListener("click", () => {
    ticked.clear();
    tickPage(false);
  });
  update();
}

function listenForKeys(form) {
  const changes = [...form.querySelectorAll("tbody")];
  const current = () => document.activeElement.closest(".changes tbody");

  function move(step) {
    const change = changes[changes.indexOf(current()) + step];
    change?.focus({ preventScroll: true });
    change?.scrollIntoView({ block: "nearest" });
  }

  const actions = {
    j: () => move(1),
    k: () => move(-1),
    x: () => current()?.querySelector(".tick input")?.click(),
    n: () => form.querySelector("[rel=next]")?.click(),
    p: () => form.querySelector("[rel=prev]")?.click(),
    "/": () => byId("search").focus(),
  };
  addEventListener("keydown", (event) => {
    const isTyping = event.target.matches("input:not([type=checkbox]), select");
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey || !actions[event.key]) return;
    event.preventDefault();
    actions[event.key]();
  });
}

if (byId("review")) listenForKeys(byId("review"));
if (byId("veto")) rememberTicks(byId("review"));
