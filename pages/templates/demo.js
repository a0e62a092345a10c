// Labels the text, and shows a picked predicate's syntax under its frame.
const MARGIN_PIXELS = 8;
const form = document.querySelector("form");
const main = document.querySelector("main");
const status = document.querySelector("[role=status]");
const panel = Object.assign(document.createElement("div"), { className: "syntax" });
let pending = new AbortController();
let answeredText; // The text that the frames, or the error, are about.

// Only the latest request is answered, so what is drawn is always what was last asked for.
async function ask(question, body) {
  pending.abort();
  const { signal } = (pending = new AbortController());
  const timeoutError = { error: `no answer came in ${TIMEOUT_SECONDS} seconds. Try again` };
  const timeout = new Promise((resolve) => setTimeout(resolve, 1000 * TIMEOUT_SECONDS, timeoutError));
  const answer = await Promise.race([send(question, JSON.stringify(body), signal), timeout]);
  return signal.aborted ? null : answer;
}

function showStatus(text, isError = false) {
  status.textContent = text;
  status.classList.toggle("error", isError);
}

function countLength() {
  const [length, limit] = [[...textBox.value].length, Number(textBox.dataset.limit)];
  const note = document.getElementById("length");
  note.textContent = `${length.toLocaleString("en")} of ${limit.toLocaleString("en")} characters`;
  note.classList.toggle("error", length > limit);
}

async function label() {
  countLength();
  try {
    await ready;
  } catch (cause) {
    return showStatus(cause, true);
  }
  main.replaceChildren();
  answeredText = undefined;
  showStatus("Labelling…");
  const text = textBox.value;
  const answer = await ask("label", text);
  if (!answer) return;
  answeredText = text;
  if (answer.error) return showStatus(`Not labelled: ${answer.error}.`, true);
  main.innerHTML = answer.html;
  answer.records.forEach((record, index) => offerPredicates(main.children[index], record));
  markIfStale();
}

function markIfStale() {
  if (answeredText === undefined) return;
  if (!main.firstChild) showStatus("");
  else if (main.classList.toggle("stale", textBox.value !== answeredText)) showStatus("These frames are of the text before your edit. Press Enter to label it again.");
  else showStatus(main.querySelector("input") ? "Click a predicate to see its tree and its guided attention. The arrow keys move between them, and Escape closes the tree." : "");
}

// Each predicate becomes a radio button, so that a click, a touch and the arrow keys all select it.
function offerPredicates(section, record) {
  for (const frame of record.frames) {
    const [word, row] = section.querySelectorAll(`[data-predicate="${frame.predicate}"]`);
    const radio = Object.assign(document.createElement("input"), { type: "radio", name: "predicate" });
    const button = document.createElement("label");
    word.replaceWith(button);
    button.append(radio, word);
    radio.onclick = () => pick(row, { words: record.words, heads: record.heads, frames: [frame] });
    radio.onkeydown = ({ key }) => void (key === "Enter" && radio.click());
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
  const [jump, attention] = ["#tree button", "#attention"].map((selector) => panel.querySelector(selector));
  if (jump) Object.assign(jump, { hidden: !attention, onclick: () => attention.scrollIntoView({ block: "end" }) });
  panel.querySelectorAll(".scroll").forEach(centreOnPredicate);
  bringIntoView(row, panel.firstElementChild ?? panel);
}

function closePanel() {
  const radio = main.querySelector(":checked");
  if (!radio) return;
  pending.abort();
  panel.remove();
  main.querySelector(".picked").classList.remove("picked");
  radio.checked = false;
  if (document.activeElement !== textBox) radio.focus(), radio.scrollIntoView({ block: "nearest" });
}

function centreOnPredicate(scroller) {
  const [inner, outer] = [scroller.querySelector(".centre"), scroller].map((node) => node.getBoundingClientRect());
  scroller.scrollLeft += inner.x + inner.width / 2 - (outer.x + outer.width / 2);
  scroller.scrollTop += inner.y + inner.height / 2 - (outer.y + outer.height / 2);
}

// Shows the frame, and as much of its tree as fits. The sentence sticks above them only if all three fit.
function bringIntoView(row, tree) {
  const sentence = row.parentElement.querySelector(".sgsrl-text");
  const height = tree.getBoundingClientRect().bottom - row.getBoundingClientRect().top + 2 * MARGIN_PIXELS;
  const isPinned = sentence.classList.toggle("pinned", sentence.offsetHeight + height <= innerHeight);
  const top = (isPinned ? sentence.offsetHeight : 0) + MARGIN_PIXELS;
  scrollBy(0, Math.max(tree.getBoundingClientRect().bottom + MARGIN_PIXELS - innerHeight, 0));
  scrollBy(0, Math.min(row.getBoundingClientRect().top - top, 0));
}

form.onsubmit = (event) => {
  event.preventDefault();
  label();
};
textBox.oninput = () => {
  countLength();
  markIfStale();
};
// Picking a predicate scrolls the page, so ignore the second click of a double click: it would hit something else.
main.addEventListener("click", (event) => {
  if (event.detail > 1) event.preventDefault(), event.stopPropagation();
}, true);
document.onkeydown = ({ key, isComposing }) => void (key === "Escape" && !isComposing && closePanel());
textBox.onkeydown = (event) => {
  if (event.key === "Enter" && !event.shiftKey && !event.isComposing) form.onsubmit(event);
};
label();
