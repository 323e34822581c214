// Moves between a finding and its words in the contract, by link, by click and by key.

const contract = byId("contract");
const isBeside = () => getComputedStyle(byId("reader")).position === "sticky";

// Unfolds a link's target, whatever hides it, and marks it as the current one.
function reveal(target) {
  if (target.closest("#findings") && target.closest("[hidden]")) clearFilters();
  target.closest("details")?.setAttribute("open", "");
  if (!target.matches("article, .pin")) return;
  forgetCurrent();
  const pin = target.matches(".pin") ? target : byId(target.querySelector(".place")?.hash.slice(1));
  const card = pin ? pins.get(pin.id).card : target;
  for (const element of pin ? [card, pin, ...all(`[data-pins~="${pin.id}"]`)] : [card]) element.dataset.current = "";
}

function forgetCurrent() {
  for (const element of all("[data-current]")) delete element.dataset.current;
}

// Beside the findings, the contract scrolls alone, so that the finding stays where it is.
function scrollContract(pin) {
  const words = contract.querySelector(`[data-pins~="${pin.id}"]`) ?? pin;
  contract.scrollTop += words.getBoundingClientRect().top - contract.getBoundingClientRect().top - innerHeight / 5;
}

function showCard(card) {
  reveal(card);
  card.focus({ preventScroll: true });
  card.scrollIntoView({ block: card.offsetHeight > innerHeight / 2 ? "start" : "center" });
}

function step(card, direction) {
  for (let position = cards.indexOf(card) + direction; cards[position]; position += direction) {
    if (cards[position].hidden) continue;
    showCard(cards[position]);
    const pin = contract.querySelector(".pin[data-current]");
    if (pin && isBeside()) scrollContract(pin);
    return;
  }
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  const words = event.target.closest("[data-pins]");
  if (link) {
    const target = byId(link.hash.slice(1));
    byId("exports").close();
    reveal(target);
    if (target.matches(".pin") && isBeside()) {
      event.preventDefault();
      if (byId("desk").getBoundingClientRect().top > innerHeight / 4) byId("desk").scrollIntoView();
      scrollContract(target);
      target.focus({ preventScroll: true });
    } else if (target.matches("article") && isBeside() && !link.matches(".pin")) {
      const pin = contract.querySelector(".pin[data-current]");
      if (pin) scrollContract(pin);
    }
  } else if (words && getSelection().isCollapsed) {
    // Where several findings share the words, each click goes to the next.
    const marked = words.dataset.pins.split(" ").map((id) => pins.get(id)).filter(({ pin }) => !pin.matches(".off"));
    const next = marked[(marked.findIndex(({ pin }) => "current" in pin.dataset) + 1) % marked.length];
    if (next) {
      showCard(next.card);
      reveal(next.pin);
    }
  }
});

const KEYS = {
  j: (card) => step(card, 1),
  k: (card) => step(card, -1),
  a: (card) => decide(card, "accepted"),
  d: (card) => decide(card, "dismissed"),
  c: (card) => card.querySelector(".place")?.click(),
};

byId("findings").addEventListener("keydown", (event) => {
  const card = event.target.closest("article");
  const action = KEYS[event.key.toLowerCase()];
  if (card && action && !(event.ctrlKey || event.metaKey || event.altKey)) {
    event.preventDefault();
    action(card);
  }
});

// A link from the portfolio names a finding.
const linked = byId(location.hash.slice(1));
if (linked?.matches("article")) {
  showCard(linked);
  const pin = contract.querySelector(".pin[data-current]");
  if (pin && isBeside()) scrollContract(pin);
}
