// Shows the sentences behind a cell. Users' text only ever goes into text nodes.
"use strict";

const bank = JSON.parse(document.getElementById("bank").textContent);
const dialog = document.querySelector("dialog");
const ruler = document.createElement("canvas").getContext("2d");
ruler.font = "bold 12px system-ui, sans-serif";

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat()) node.append(child);
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// Grey for the verb, a hue for each core role, and yellow for the rest. Red is kept for errors.
function tint(role) {
  const base = role.replace(/^([BI]-)?([CR]-)?/, "");
  const core = /^(?:ARG|A)([0-5])$/.exec(base);
  if (core) return `hsl(${[215, 135, 280, 180, 320, 85][core[1]]} 70% 52%)`;
  return base === "V" ? "gray" : "hsl(45 95% 50%)";
}

// One labelling of the sentence. Spans that `others` lacks are outlined.
function drawSide(title, words, predicate, spans, others) {
  const text = (start, end) =>
    words.slice(start, end).flatMap((word, offset) => [
      offset ? " " : "",
      start + offset === predicate ? html("b", {}, word) : word,
    ]);
  const known = new Set(others?.map(String));
  const line = html("div", {});
  let position = 0;
  for (const span of spans ?? []) {
    const [start, end, role] = span;
    const style = { class: others && !known.has(String(span)) ? "differs" : "", style: `--tint: ${tint(role)}` };
    fill(line, {}, [text(position, start), " ", html("mark", style, html("small", {}, role), text(start, end)), " "]);
    position = end;
  }
  fill(line, {}, text(position, words.length));
  return html("div", { class: "side" }, html("h3", {}, spans ? title : `${title}: no labelled frame`), line);
}

function drawTree(words, predicate, heads) {
  let width = 0;
  const centres = words.map((word) => {
    const room = Math.max(ruler.measureText(word).width, 16) + 14;
    width += room;
    return width - room / 2;
  });
  // Each arc rises one level above the highest arc inside it.
  const arcs = heads
    .map((head, word) => ({ word, head: head - 1, left: Math.min(word, head - 1), right: Math.max(word, head - 1) }))
    .filter((arc) => arc.head >= 0)
    .sort((a, b) => a.right - a.left - (b.right - b.left));
  arcs.forEach((arc, index) => {
    const inside = arcs.slice(0, index).filter((other) => other.left >= arc.left && other.right <= arc.right);
    arc.level = 1 + Math.max(0, ...inside.map((other) => other.level));
  });
  const base = 16 * (Math.max(0, ...arcs.map((arc) => arc.level)) + 2);
  const picture = svg("svg", { width, height: base + 22, role: "img", "aria-label": "Dependency tree" });
  for (const { word, head, level } of arcs) {
    const turn = 5 * Math.sign(word - head);
    const [from, to, top] = [centres[head] + turn, centres[word], base - 16 * level];
    const d = `M${from},${base} V${top + 5} q0,-5 ${turn},-5 H${to - turn} q${turn},0 ${turn},5 V${base}`;
    picture.append(svg("path", { class: "arc", d }));
  }
  words.forEach((word, index) => {
    const x = centres[index];
    if (heads[index] === 0) {
      picture.append(svg("path", { class: "arc", d: `M${x},14 V${base}` }));
      picture.append(svg("text", { x, y: 10, class: "arrow", "text-anchor": "middle" }, "root"));
    }
    picture.append(svg("path", { class: "arrow", d: `M${x},${base + 1} l-3,-6 h6 z` }));
    const kind = index === predicate ? "predicate" : "";
    picture.append(svg("text", { x, y: base + 16, class: kind, "text-anchor": "middle" }, word));
  });
  return picture;
}

function drawMask(words, predicate, packed) {
  const bytes = atob(packed);
  const step = 16;
  const margin = Math.max(...words.map((word) => ruler.measureText(word).width)) + 8;
  const size = margin + step * words.length;
  const picture = svg("svg", { width: size, height: size, role: "img", "aria-label": "Guidance mask" });
  words.forEach((word, row) => {
    const kind = row === predicate ? "predicate" : "";
    const offset = margin + step * row;
    picture.append(svg("text", { x: margin - 5, y: offset + 12, class: kind, "text-anchor": "end" }, word));
    picture.append(svg("text", { transform: `translate(${offset + 12},${margin - 5}) rotate(-90)`, class: kind }, word));
    words.forEach((_, column) => {
      const bit = row * words.length + column;
      const allowed = bytes.charCodeAt(bit >> 3) & (128 >> (bit & 7));
      const square = { x: margin + step * column, y: offset, width: step - 1, height: step - 1 };
      picture.append(svg("rect", { ...square, class: allowed ? "allowed" : "blocked" }));
    });
  });
  return picture;
}

// `trees` holds pairs of a name and a tree's number. Nothing is drawn until the reader asks.
function drawSyntax(words, predicate, trees) {
  const options = (pairs) => pairs.map(([name, value]) => html("option", { value }, name));
  const source = html("select", {}, options(trees));
  const guidance = html("select", {}, options(bank.guidances.map((name, index) => [name, index])));
  guidance.value = bank.guidances.indexOf("predicate");
  const drawing = html("div", { class: "drawing" });
  const details = html(
    "details", {},
    html("summary", {}, "Tree and guidance mask"),
    html("label", {}, "Heads ", source),
    html("label", {}, "Guidance ", guidance, " (a row’s word attends to the filled columns)"),
    drawing,
  );
  const labels = words.map((word) => ([...word].length > 20 ? `${[...word].slice(0, 19).join("")}…` : word));
  details.ontoggle = details.onchange = () => {
    const { heads, masks } = bank.trees[source.value];
    drawing.replaceChildren(drawTree(labels, predicate, heads), drawMask(labels, predicate, masks[guidance.value]));
  };
  return details;
}

function drawExample(key, system) {
  const { sentence, predicate, sides } = bank.frames[key];
  const { words, id } = bank.sentences[sentence];
  const [gold, ...systems] = sides;
  const own = systems[system];
  const name = bank.systems[system];
  const columns = [
    drawSide("Gold", words, predicate, gold.spans, own.spans ?? []),
    drawSide(name, words, predicate, own.spans, gold.spans ?? []),
  ];
  if (own.raw) columns.push(drawSide(`${name}, before constraints`, words, predicate, own.raw));
  systems.forEach((other, index) => {
    if (index !== system) columns.push(drawSide(bank.systems[index], words, predicate, other.spans, gold.spans ?? []));
  });
  const trees = [["gold", gold.tree], [name, own.tree]].filter(([, tree]) => tree !== undefined);
  return html(
    "div", { class: "example" },
    html("p", {}, `Sentence ${sentence + 1}`, id && ` · ${id}`),
    html("div", { class: "sides" }, columns),
    trees.length ? drawSyntax(words, predicate, trees) : [],
  );
}

function showCell(button) {
  const { system, total, frames } = bank.cells[button.dataset.cell];
  const count = `${total.toLocaleString("en")} frame${total === 1 ? "" : "s"}`;
  const extent = frames.length < total ? `The ${frames.length} shortest of ${count}` : count;
  document.getElementById("caption").textContent = button.title;
  document.getElementById("extent").textContent = `${extent}. Spans that differ are outlined.`;
  document.getElementById("examples").replaceChildren(...frames.map((key) => drawExample(key, system)));
  dialog.showModal();
  dialog.scrollTop = 0;
}

function showSystem(chosen) {
  const articles = document.querySelectorAll("article");
  for (const button of document.querySelectorAll("[data-system]")) {
    button.setAttribute("aria-pressed", button === chosen);
    articles[button.dataset.system].hidden = button !== chosen;
  }
}

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-cell]")) showCell(target);
  if (target.matches("[data-system]")) showSystem(target);
});
