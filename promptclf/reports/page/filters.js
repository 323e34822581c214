// Shows the findings that match the filters, and marks the contract to match.

const selects = all("#filters select");
const groups = all("details.group");
const pins = new Map(all(".pin").map((pin) => [pin.id, { pin, card: byId(pin.getAttribute("href").slice(1)) }]));
const pieces = all("[data-pins]");
const chosen = () => Object.fromEntries(selects.map((select) => [select.name, select.value]));
let openBefore = null; // the groups as the reader had them before a filter opened them

function say(message) {
  byId("status").textContent = message;
}

function matches(card, filter) {
  const { check, party, score, kind } = card.dataset;
  return (
    (!filter.check || check === filter.check) &&
    (!filter.party || party === filter.party) &&
    (!filter.score || score === undefined || Number(score) >= Number(filter.score)) &&
    (!filter.decision || decisionOf(card) === filter.decision) &&
    (!filter.concern || kind !== "described")
  );
}

function isMarked(card, filter) {
  const decision = decisionOf(card);
  if (card.hidden || decision === "dismissed") return !card.hidden && filter.decision === decision;
  return Boolean(!("quiet" in card.dataset) || filter.check || filter.party || filter.decision === "accepted");
}

function paint() {
  const filter = chosen();
  const styles = new Map();
  for (const { pin, card } of pins.values()) {
    if (!pin.classList.toggle("off", !isMarked(card, filter))) styles.set(pin.id, pin.dataset.style);
  }
  for (const piece of pieces) {
    const names = new Set(piece.dataset.pins.split(" ").map((id) => styles.get(id)));
    const className = [...names].filter(Boolean).join(" ");
    if (piece.className !== className) piece.className = className;
  }
}

// A finding that is decided under a filter stays in view, to be undone, until this runs again.
function applyFilters() {
  const filter = chosen();
  const active = selects.filter((select) => select.value);
  for (const card of cards) card.toggleAttribute("hidden", !matches(card, filter));
  for (const group of groups) {
    const own = all("article", group);
    const shown = own.filter((card) => !card.hidden).length;
    group.hidden = !shown;
    group.querySelector(".size").textContent = shown < own.length ? `${shown} of ${own.length}` : shown;
  }
  for (const part of all(".part")) {
    const empty = active.length > 0 && !part.querySelector("article:not([hidden])");
    part.hidden = empty && part.dataset.check !== filter.check;
  }
  paint();
  const shown = cards.filter((card) => !card.hidden).length;
  const extent = `${active.length ? `${shown.toLocaleString("en")} of ` : ""}${count(cards.length, "finding")}`;
  const terms = active.map((select) => `${select.name === "concern" ? "" : `${select.name}: `}${select.selectedOptions[0].text}`);
  byId("filters-stated").textContent = active.length ? `Showing ${extent}. Filtered by ${terms.join("; ")}.` : "";
  byId("no-match").hidden = shown > 0 || !active.length;
  say(extent);
}

function changeFilters() {
  const { check, party, decision } = chosen();
  if (check || party || (decision && decision !== "undecided")) {
    openBefore ??= groups.map((group) => group.open);
    for (const group of groups) group.open = true;
  } else if (openBefore) {
    groups.forEach((group, position) => (group.open = openBefore[position]));
    openBefore = null;
  }
  applyFilters();
}

function clearFilters() {
  byId("filters").reset();
  changeFilters();
}

byId("filters").addEventListener("change", () => {
  changeFilters();
  if (byId("findings").getBoundingClientRect().top < 0) byId("findings").scrollIntoView();
});
byId("clear").addEventListener("click", clearFilters);

applyFilters();
