// Only the chosen contract's text is parsed and drawn.
if (document.getElementById("contracts")) {
  const part = (name) => document.getElementById(`explore-${name}`);
  const [system, contract, topic, list, sheet] = ["system", "contract", "topic", "items", "text"].map(part);
  const { names, views } = JSON.parse(part("index").textContent);
  const STATES = { hit: "✓ Hit", miss: "✗ Miss", alarm: "! False alarm" };
  const NOTHING = { items: [], remarks: [] };

  const make = (tag, className, ...children) => {
    const element = Object.assign(document.createElement(tag), { className });
    element.append(...children);
    return element;
  };
  const tally = (items) =>
    Object.entries({ hit: "hit", miss: "missed", alarm: "false" })
      .map(([state, word]) => `${items.filter((item) => item[0] === state).length} ${word}`)
      .join(", ");
  const offer = (select, options) => {
    const kept = select.value;
    select.replaceChildren(...options);
    if (options.some((option) => option.value === kept)) select.value = kept;
  };
  const chosen = () => views[system.value][contract.value] ?? NOTHING;

  function offerContracts() {
    const option = (view, n) => (view ? [new Option(`${names[n].slice(0, 70)} (${tally(view.items)})`, n)] : []);
    offer(contract, views[system.value].flatMap(option));
    offerTopics();
  }

  function offerTopics() {
    const { items, remarks } = chosen();
    const topics = new Set([...items.map((item) => item[1]), ...remarks.map(([about]) => about), topic.value]);
    const option = (name) => new Option(`${name} (${tally(items.filter((item) => item[1] === name))})`, name);
    offer(topic, [new Option("Any", ""), ...[...topics].filter(Boolean).sort().map(option)]);
    draw();
  }

  function draw() {
    const source = part(`text-${contract.value}`);
    const text = [...(source ? JSON.parse(source.textContent) : "")]; // offsets count code points
    const items = chosen().items.filter((item) => !topic.value || item[1] === topic.value);
    const remarks = chosen().remarks.filter(([about]) => !about || about === topic.value);
    part("status").value = [`${tally(items)}.`, ...new Set(remarks.map(([, remark]) => remark))].join(" ");
    const tags = new Map();
    list.replaceChildren(...items.map((item) => entry(item, text, tags)));
    sheet.replaceChildren(...pieces(text, items, tags));
    list.scrollTop = sheet.scrollTop = 0;
  }

  // A button for each of the item's passages, which leads to the tag that it leaves in `tags`.
  function entry([state, name, marked, flagged, score, note], text, tags) {
    const details = [score === null ? "" : score.toFixed(2), note].filter(Boolean).join(", ");
    const buttons = (marked.length ? marked : flagged).map(([start, end]) => {
      const tag = make("span", `tag ${state}`);
      tag.dataset.says = topic.value || name.length > 40 ? STATES[state] : `${STATES[state]}: ${name}`;
      tags.set(start, [...(tags.get(start) ?? []), tag]);
      const button = make("button", "", text.slice(start, Math.min(end, start + 200)).join(""));
      button.addEventListener("click", () => {
        sheet.querySelector(".current")?.classList.remove("current");
        tag.classList.add("current");
        sheet.scrollTop = tag.offsetTop - sheet.clientHeight / 4;
      });
      return button;
    });
    return make("li", state, make("strong", "", STATES[state]), ` ${name} `, make("span", "note", details), ...buttons);
  }

  function pieces(text, items, tags) {
    const [marked, flagged] = [2, 3].map((column) => items.flatMap((item) => item[column]));
    const cuts = [...new Set([0, text.length, ...marked.flat(), ...flagged.flat()])].sort((a, b) => a - b);
    return cuts.slice(0, -1).flatMap((at, n) => {
      const within = (places) => places.some(([start, end]) => start <= at && at < end);
      const classes = [within(marked) && "marked", within(flagged) && "flagged"].filter(Boolean).join(" ");
      const words = text.slice(at, cuts[n + 1]).join("");
      return [...(tags.get(at) ?? []), classes ? make("span", classes, words) : words];
    });
  }

  system.addEventListener("change", offerContracts);
  contract.addEventListener("change", offerTopics);
  topic.addEventListener("change", draw);
  offerContracts();
}
