// Keeps the reviewer's decisions. The browser stores only digests and the words "accepted" and "dismissed".

const root = document.documentElement;
const byId = (id) => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

const cards = all("article[data-key]");
const DECISIONS = { accepted: "Accepted", dismissed: "Dismissed", undecided: "" };
const decisionOf = (card) => card.dataset.decision ?? "undecided";
// A saved copy has a key of its own, so it opens with the decisions that it was sent with.
const storageKey = `promptclf:${root.dataset.digest}:${root.dataset.copy ?? ""}`;
let unsaved = false;

function stored() {
  try {
    return JSON.parse(localStorage.getItem(storageKey)) ?? {};
  } catch {
    return {};
  }
}

function showDecision(card, decision) {
  card.dataset.decision = decision;
  card.querySelector(".decision").textContent = DECISIONS[decision];
  for (const button of all(".decide button", card)) button.setAttribute("aria-pressed", button.value === decision);
}

function showProgress() {
  for (const row of all("#summary tr[data-check]")) {
    const decisions = cards.filter((card) => card.dataset.check === row.dataset.check).map(decisionOf);
    row.querySelector(".progress").textContent = ["accepted", "dismissed"]
      .filter((decision) => decisions.includes(decision))
      .map((decision) => `${decisions.filter((other) => other === decision).length} ${decision}`)
      .join(", ");
  }
  for (const link of all("#summary [data-findings]")) {
    const own = link.dataset.findings.split(" ").map((number) => byId(`f${number}`));
    link.classList.toggle("dismissed", own.every((card) => decisionOf(card) === "dismissed"));
  }
}

function restoreDecisions() {
  const decisions = stored();
  for (const card of cards) {
    const decision = decisions[card.dataset.key];
    if (Object.hasOwn(DECISIONS, decision)) showDecision(card, decision);
  }
  showProgress();
}

// The same decision a second time undoes it.
function decide(card, decision) {
  if (card.dataset.kind === "failed") return;
  showDecision(card, decisionOf(card) === decision ? "undecided" : decision);
  try {
    localStorage.setItem(storageKey, JSON.stringify({ ...stored(), [card.dataset.key]: decisionOf(card) }));
  } catch {
    unsaved = true;
    byId("unsaved").hidden = false;
  }
  showProgress();
  paint();
  say(`Finding ${card.id.slice(1)} ${decisionOf(card)}`);
}

byId("findings").addEventListener("click", ({ target }) => {
  if (target.matches(".decide button")) decide(target.closest("article"), target.value);
});
addEventListener("storage", ({ key }) => {
  if (key !== storageKey) return;
  restoreDecisions(); // from another tab
  paint();
});
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());

root.classList.add("live");
restoreDecisions();
