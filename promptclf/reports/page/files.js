// What leaves the page: a table of decisions for each check, a copy of the page, and a print.

const reviewName = document.querySelector("h1").textContent;

function download(name, type, content) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type }));
  link.download = name;
  link.click();
}

// As a JSON list if a label holds the separator, or could start a formula. The other cells come guarded.
function labelCell(labels) {
  return labels.every((label) => /^[\p{L}\p{N}][^;]*$/u.test(label)) ? labels.join("; ") : JSON.stringify(labels);
}

// A row says which labels a passage has and which it lacks, so it waits until all its findings are decided.
function decidedRows(table) {
  const rows = [];
  const waiting = [];
  let used = 0;
  for (const { inputs, details, findings } of table.rows) {
    const own = findings.map((finding) => byId(`f${finding.number}`));
    const undecided = own.filter((card) => decisionOf(card) === "undecided");
    used += own.length - undecided.length;
    if (!undecided.length) {
      const labels = [...new Set(findings.map((finding, i) => finding[decisionOf(own[i])]))].filter(Boolean);
      rows.push([...inputs, labels.length ? labelCell(labels) : table.none, ...details]);
    } else if (undecided.length < own.length) {
      waiting.push(undecided[0]);
    }
  }
  const decided = cards.filter((card) => card.dataset.check === table.check && decisionOf(card) !== "undecided");
  return { rows, waiting, textless: decided.length - used };
}

function exportTable(table) {
  const quoted = (cell) => (/[",\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
  const text = [table.columns, ...decidedRows(table).rows].map((row) => `${row.map(quoted).join(",")}\r\n`).join("");
  const mark = /[^\0-\x7f]/.test(text) ? "\ufeff" : ""; // Excel needs it to read UTF-8
  download(`${reviewName} - ${table.check} decisions.csv`, "text/csv", mark + text);
}

function showExports() {
  const tables = JSON.parse(byId("tables").textContent);
  for (const line of all("#exports tr")) {
    const table = tables.find(({ check }) => check === line.dataset.check);
    const { rows, waiting, textless } = decidedRows(table);
    const about = line.querySelector(".note");
    about.textContent = rows.length || waiting.length || textless ? `${count(rows.length, "row")}.` : "No decisions yet.";
    if (textless) about.append(` Left out: ${count(textless, "finding")} with no passage, or no second input, to learn from.`);
    if (waiting.length) {
      const link = Object.assign(document.createElement("a"), { href: `#${waiting[0].id}` });
      link.textContent = `finding ${waiting[0].id.slice(1)}`;
      about.append(` Held back: ${count(waiting.length, "passage")} with another finding still to decide, such as `, link, ".");
    }
    line.querySelector("button").disabled = !rows.length;
    line.querySelector("button").onclick = () => exportTable(table);
  }
  byId("exports").showModal();
}

// The copy holds the decisions in its markup, where a reader without scripts sees them too, and no filter.
function saveCopy() {
  const values = selects.map((select) => select.value);
  const open = groups.map((group) => group.open);
  byId("filters").reset();
  groups.forEach((group, position) => (group.open = (openBefore ?? open)[position]));
  applyFilters();
  forgetCurrent();
  unsaved = false;
  byId("unsaved").hidden = true;
  const copy = root.cloneNode(true);
  copy.classList.remove("live");
  copy.dataset.copy = crypto.getRandomValues(new Uint32Array(2)).join("-");
  selects.forEach((select, position) => (select.value = values[position]));
  groups.forEach((group, position) => (group.open = open[position]));
  applyFilters();
  download(`${reviewName} - review.html`, "text/html", `<!doctype html>\n${copy.outerHTML}`);
}

byId("export").addEventListener("click", showExports);
byId("close").addEventListener("click", () => byId("exports").close());
byId("save").addEventListener("click", saveCopy);
byId("print").addEventListener("click", () => print());

let foldedForScreen = [];
addEventListener("beforeprint", () => {
  applyFilters();
  foldedForScreen = groups.filter((group) => !group.open);
  for (const group of foldedForScreen) group.open = true;
});
addEventListener("afterprint", () => foldedForScreen.forEach((group) => (group.open = false)));
