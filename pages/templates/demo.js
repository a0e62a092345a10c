// Labels the text, and shows a picked predicate's syntax under its frame.
const PATIENCE_SECONDS = 30;
const form = document.querySelector("form");
const box = document.querySelector("textarea");
const main = document.querySelector("main");
const status = document.querySelector("[role=status]");
const panel = Object.assign(document.createElement("div"), { className: "syntax" });
const own = document.getElementById("own");
const examples = [...form.querySelectorAll("[type=button]")];
let pending = new AbortController();
let labelled;

// Only the latest request is answered, so what is drawn is always what was last asked for.
async function ask(question, body) {
  pending.abort();
  const { signal } = (pending = new AbortController());
  const late = { error: `no answer came in ${PATIENCE_SECONDS} seconds. Try again` };
  const timeout = new Promise((resolve) => setTimeout(resolve, 1000 * PATIENCE_SECONDS, late));
  const answer = await Promise.race([send(question, JSON.stringify(body), signal), timeout]);
  return signal.aborted ? null : answer;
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
  try {
    await ready;
  } catch (cause) {
    return say(cause, true);
  }
  main.replaceChildren();
  say("Labelling…");
  const text = box.value;
  const answer = await ask("label", text);
  if (!answer) return;
  if (answer.error) return say(`Not labelled: ${answer.error}.`, true);
  main.innerHTML = answer.html;
  answer.records.forEach((record, index) => offerPredicates(main.children[index], record));
  labelled = text;
  markIfStale();
}

function markIfStale() {
  if (!main.firstChild) return;
  if (main.classList.toggle("stale", box.value !== labelled)) say("These frames are of the text before your edit. Press Enter to label it again.");
  else say(main.querySelector("input") ? "Click a predicate to see its tree and its guided attention. The arrow keys move between them." : "");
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
  // A sentence stays pinned above its frames only if all of it fits.
  const sentence = row.parentElement.querySelector(".sgsrl-text");
  sentence.classList.add("pinned");
  sentence.classList.toggle("pinned", sentence.offsetHeight < 0.4 * innerHeight);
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

function centreOnPredicate(scroller) {
  const [inner, outer] = [scroller.querySelector(".centre"), scroller].map((node) => node.getBoundingClientRect());
  scroller.scrollLeft += inner.x + inner.width / 2 - (outer.x + outer.width / 2);
  scroller.scrollTop += inner.y + inner.height / 2 - (outer.y + outer.height / 2);
}

// Shows the frame and its tree under the sentence, which sticks to the top. If both cannot fit, the tree wins.
function bringIntoView(row, tree) {
  const top = (row.parentElement.querySelector(".pinned")?.offsetHeight ?? 0) + 8;
  scrollBy(0, Math.min(row.getBoundingClientRect().top - top, 0));
  scrollBy(0, Math.max(tree.getBoundingClientRect().bottom + 8 - innerHeight, 0));
}

form.onsubmit = (event) => {
  event.preventDefault();
  label();
};
box.oninput = () => {
  countLength();
  markIfStale();
};
// A pick moves the page, so a double click's second half would land on something else.
main.addEventListener("click", (event) => {
  if (event.detail > 1) event.preventDefault(), event.stopPropagation();
}, true);
box.onchange = window.onbeforeunload = () => void keepText();
box.onkeydown = (event) => {
  if (event.key === "Enter" && !event.shiftKey && !event.isComposing) form.onsubmit(event);
};
for (const example of examples) {
  example.onclick = () => {
    const { value } = example;
    if (box.value.trim() && examples.every((other) => other.value !== box.value)) Object.assign(own, { value: box.value, hidden: false });
    box.value = value;
    label();
  };
}
box.value = history.state ?? box.value;
label();
