// Draws an example's tree and guidance mask. The user's text goes only into text nodes, so it is never read as HTML.
"use strict";

// The examples that `ExampleBank` in report_examples.py has packed.
const bank = JSON.parse(document.getElementById("bank").textContent);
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

function drawTree(words, predicate, heads) {
  let width = 0;
  const centres = words.map((word) => {
    const wordWidth = Math.max(ruler.measureText(word).width, 16) + 14;
    width += wordWidth;
    return width - wordWidth / 2;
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
  const picture = svg("svg", { width: size, viewBox: `0 0 ${size} ${size}`, class: "mask", role: "img", "aria-label": "Guidance mask" });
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
    html("label", {}, "Guidance ", guidance),
    html("p", {}, "An arrow runs from a head to its word. In the mask, a row’s word attends to the filled columns."),
    drawing,
  );
  const labels = words.map((word) => ([...word].length > 20 ? `${[...word].slice(0, 19).join("")}…` : word));
  details.ontoggle = details.onchange = () => {
    const { heads, masks } = bank.trees[source.value];
    const mask = masks[guidance.value];
    const note = `This mask is empty: here, ${bank.guidances[guidance.value]} guidance lets no word attend to another.`;
    drawing.replaceChildren(
      drawTree(labels, predicate, heads),
      /[^\0]/.test(atob(mask)) ? drawMask(labels, predicate, mask) : html("p", {}, note),
    );
  };
  return details;
}
