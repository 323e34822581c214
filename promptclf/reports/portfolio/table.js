// Sorts and filters the contracts, and shows a page of them at a time.

const PAGE = 100;
const byId = (id) => document.getElementById(id);
const body = document.querySelector("tbody");
const headings = [...document.querySelectorAll(".headings th")];
const collator = new Intl.Collator(undefined, { numeric: true });
const rows = [...body.rows];
const names = new Map(rows.map((row) => [row, row.querySelector("a").textContent.normalize().toLowerCase()]));
let matching = rows;
let first = 0;

// An absent clause ranks below none. What was not checked has no key, and comes last either way.
function sortKey(row, column) {
  if (column === 0) return names.get(row);
  const { textContent: text, className } = row.cells[column];
  if (text === "–") return null;
  if (!headings[column].matches(".counts")) return text;
  return className.includes("absent") ? -1 : Number(text);
}

function sort(column, sign) {
  const keys = new Map(rows.map((row) => [row, sortKey(row, column)]));
  rows.sort((one, other) => {
    const [a, b] = [keys.get(one), keys.get(other)];
    if (a === null || b === null) return (a === null) - (b === null);
    return sign * (typeof a === "number" ? a - b : collator.compare(a, b));
  });
  for (const heading of headings) heading.removeAttribute("aria-sort");
  headings[column].setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  filter();
}

function filter() {
  const name = byId("name").value.trim().normalize().toLowerCase();
  const column = byId("concern").value;
  const hasConcern = (row) => !column || row.cells[column].matches(".concern, .absent");
  matching = rows.filter((row) => names.get(row).includes(name) && hasConcern(row));
  show(0);
}

function show(start) {
  first = start;
  const shown = matching.slice(first, first + PAGE);
  body.replaceChildren(...shown.map(dressed));
  byId("matrix").scrollTop = 0;
  byId("previous").disabled = first === 0;
  byId("next").disabled = first + PAGE >= matching.length;
  const [from, to, all] = [first + 1, first + shown.length, matching.length].map((n) => n.toLocaleString("en"));
  byId("status").textContent = shown.length ? `${from} to ${to} of ${all}` : "No contract matches.";
}

// Links each cell to its finding. The file leaves these links out, as they would triple its size.
function dressed(row) {
  for (const [column, cell] of [...row.cells].entries()) {
    for (const kind of ["words", "total"]) cell.classList.toggle(kind, headings[column].classList.contains(kind));
    if (!cell.dataset.finding || cell.firstElementChild) continue;
    const link = document.createElement("a");
    link.setAttribute("href", `${row.querySelector("a").getAttribute("href")}#f${cell.dataset.finding}`);
    link.title = headings[column].title;
    link.append(...cell.childNodes);
    cell.append(link);
  }
  return row;
}

for (const [column, heading] of headings.entries()) {
  heading.addEventListener("click", () => {
    const order = heading.getAttribute("aria-sort") ?? (heading.matches(".counts") ? "ascending" : "descending");
    sort(column, order === "ascending" ? -1 : 1);
  });
}
byId("tools").addEventListener("input", filter);
byId("tools").addEventListener("submit", (event) => event.preventDefault());
byId("previous").addEventListener("click", () => show(first - PAGE));
byId("next").addEventListener("click", () => show(first + PAGE));
sort(0, 1);
document.documentElement.classList.add("live");
