// Labels the text, and shows a picked predicate's syntax under its frame.
"use strict";

const form = document.querySelector("form");
const box = document.querySelector("textarea");
const main = document.querySelector("main");
const status = document.querySelector("[role=status]");
const panel = Object.assign(document.createElement("div"), { className: "syntax" });
let pending = new AbortController();

// Only the latest request is answered, so what is drawn is always what was last asked for.
async function ask(path, body) {
  pending.abort();
  const { signal } = (pending = new AbortController());
  try {
    const response = await fetch(path, { method: "POST", body: JSON.stringify(body), signal });
    if (response.ok || response.status === 400) return await response.json();
    return { error: `the server failed, with status ${response.status}` };
  } catch {
    return signal.aborted ? null : { error: "the server cannot be reached. Your text is still here, so try again" };
  }
}

function say(text, isError = false) {
  status.textContent = text;
  status.classList.toggle("error", isError);
}

function countLength() {
  const [length, limit] = [[...box.value].length, Number(box.dataset.limit)];
  const note = document.getElementById("length");
  note.textContent = `${length.toLocaleString("en")} of ${limit.toLocaleString("en")} characters`;
  note.classList.toggle("error", length > limit);
}

// The history keeps the text over a reload, and out of the address.
const keepText = () => history.replaceState(box.value, "");

async function label() {
  keepText();
  countLength();
  main.replaceChildren();
  say("Labelling…");
  const answer = await ask("label", box.value);
  if (!answer) return;
  if (answer.error) return say(`Not labelled: ${answer.error}.`, true);
  main.innerHTML = answer.html;
  answer.records.forEach((record, index) => offerPredicates(main.children[index], record));
  say(main.querySelector("input") ? "Click a predicate to see its tree. The arrow keys move between them." : "");
}

// As radio buttons, the predicates take a click, a touch and the arrow keys.
function offerPredicates(section, record) {
  for (const frame of record.frames) {
    const [word, row] = section.querySelectorAll(`[data-predicate="${frame.predicate}"]`);
    const radio = Object.assign(document.createElement("input"), { type: "radio", name: "predicate" });
    const button = document.createElement("label");
    word.replaceWith(button);
    button.append(radio, word);
    radio.onclick = () => pick(row, { words: record.words, heads: record.heads, frames: [frame] });
    row.onclick = ({ target }) => target.closest(".sgsrl-sense, .sgsrl-predicate") && radio.click();
  }
}

async function pick(row, record) {
  main.querySelector(".picked")?.classList.remove("picked");
  row.classList.add("picked");
  row.after(panel);
  panel.textContent = "Drawing…";
  const answer = await ask("syntax", record);
  if (!answer) return;
  if (answer.error) panel.textContent = `Not drawn: ${answer.error}.`;
  else panel.innerHTML = answer.html;
  panel.querySelectorAll(".scroll").forEach(centreOnPredicate);
  bringIntoView(row, panel.firstElementChild ?? panel);
}

function centreOnPredicate(scroller) {
  const [inner, outer] = [scroller.querySelector(".centre"), scroller].map((node) => node.getBoundingClientRect());
  scroller.scrollLeft += inner.x + inner.width / 2 - (outer.x + outer.width / 2);
  scroller.scrollTop += inner.y + inner.height / 2 - (outer.y + outer.height / 2);
}

// Shows the frame and its tree under the sentence, which sticks to the top. If both cannot fit, the tree wins.
function bringIntoView(row, tree) {
  const top = row.parentElement.querySelector(".sgsrl-text").offsetHeight + 8;
  scrollBy(0, Math.min(row.getBoundingClientRect().top - top, 0));
  scrollBy(0, Math.max(tree.getBoundingClientRect().bottom + 8 - innerHeight, 0));
}

form.onsubmit = (event) => {
  event.preventDefault();
  label();
};
box.oninput = countLength;
box.onchange = window.onbeforeunload = () => void keepText();
box.onkeydown = (event) => {
  if (event.key === "Enter" && !event.shiftKey && !event.isComposing) form.onsubmit(event);
};
for (const example of form.querySelectorAll("[type=button]")) {
  example.onclick = () => {
    box.value = example.value;
    label();
  };
}
box.value = history.state ?? box.value;
label();
