// Shows the sentences behind a cell. The URL keeps the system and the open cell, so Back closes
// the dialog, and a reload or a link comes back to the same place.

const dialog = document.querySelector("dialog");
let openedBy;
const drawings = document.querySelectorAll("template");
const drawing = (number) => drawings[number].content.firstElementChild.cloneNode(true);

// Draws one labelling of the frame: the gold, or a system's. A span is outlined if it holds one of the `marked` words.
function drawSide(title, side, { marked = [], gold } = {}) {
  if (!side.spans) return html("div", { class: "side" }, html("h3", {}, title), html("p", {}, "No labelled frame."));
  const frame = drawing(side.drawing);
  const goldSpans = new Set(gold?.spans?.map(String));
  frame.querySelectorAll("mark").forEach((mark, index) => {
    const [start, end] = side.spans[index];
    mark.classList.toggle("about", marked.some((word) => start <= word && word < end));
    if (gold && !goldSpans.has(String(side.spans[index]))) {
      mark.lastElementChild.append(" ", html("span", { class: "differs" }, "≠ gold"));
    }
  });
  return html("div", { class: "side" }, html("h3", {}, title), frame);
}

function drawExample([key, marks], system) {
  const { sentence, predicate, text, sides } = bank.frames[key];
  const { words, id } = bank.sentences[sentence];
  const [gold, ...systems] = sides;
  const predicted = systems[system];
  const name = bank.systems[system];
  const rows = [
    drawSide("Gold", gold, { marked: marks.gold }),
    drawSide(name, predicted, { marked: marks.predicted ?? (predicted.raw ? [] : marks.raw), gold }),
  ];
  if (predicted.raw) rows.push(drawSide(`${name}, before constraints`, predicted.raw, { marked: marks.raw }));
  systems.forEach((other, index) => {
    if (index !== system) rows.push(drawSide(bank.systems[index], other, { gold }));
  });
  const trees = [["gold", gold.tree], [name, predicted.tree]].filter(([, tree]) => tree !== undefined);
  return html(
    "div", { class: "sgsrl-sentence" },
    html("p", { class: "sgsrl-note" }, `Sentence ${sentence + 1}`, id && ` · ${id}`),
    drawing(text),
    rows,
    trees.length ? drawSyntax(words, predicate, trees) : [],
  );
}

function showCell(button) {
  const { system, total, frames } = bank.cells[button.dataset.cell];
  const count = `${total.toLocaleString("en")} frame${total === 1 ? "" : "s"}`;
  const extent = frames.length < total ? `They lie in ${count}, of which these are the ${frames.length} shortest` : `They lie in ${count}`;
  document.getElementById("caption").textContent = button.title;
  document.getElementById("system").textContent = `System: ${bank.systems[system]}`;
  document.getElementById("extent").textContent = `${extent}. The spans that this figure is about are outlined.`;
  document.getElementById("examples").replaceChildren(...frames.map((example) => drawExample(example, system)));
  openedBy = button;
  dialog.showModal();
  dialog.scrollTop = 0;
}

function readAddress() {
  const saved = new URLSearchParams(location.hash.slice(1));
  const system = parseInt(saved.get("system"));
  return {
    system: system in bank.systems ? system : 0,
    cell: document.querySelector(`[data-cell="${parseInt(saved.get("cell"))}"]`),
  };
}

function show() {
  const { system, cell } = readAddress();
  document.querySelectorAll("article").forEach((article, index) => (article.hidden = index !== system));
  document.querySelectorAll("[data-system]").forEach((button, index) => (button.ariaPressed = index === system));
  if (cell) showCell(cell);
  else dialog.close();
}

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-cell]")) {
    history.pushState("opened", "", `#system=${readAddress().system}&cell=${target.dataset.cell}`);
    show();
  } else if (target.matches("[data-system]")) {
    history.replaceState(null, "", `#system=${target.dataset.system}`);
    show();
  }
});
dialog.onclose = () => {
  if (!dialog.open) openedBy?.focus();
  if (dialog.open || !readAddress().cell) return;
  // If a link opened the dialog, going back would leave the report. So then only the URL is changed.
  if (history.state === "opened") history.back();
  else history.replaceState(null, "", `#system=${readAddress().system}`);
};
window.onpopstate = show;
show();
