// Keeps what the visitor has typed: when an example takes its place, and over a reload.
const STORAGE_KEY = `sgsrl ${location.pathname}`;
const textBox = document.querySelector("textarea");
const exampleButtons = [...document.querySelectorAll("[aria-label=Examples] button")];
const examples = exampleButtons.map((button) => button.value);
let drafts = []; // The visitor's texts that are not in the box, the newest first.

// Only this tab and this origin can read the session's storage. No request or URL carries it, and
// unlike the history, it outlasts a reload of a page that holds ours in an iframe.
function keepTexts() {
  const texts = JSON.stringify([textBox.value, ...drafts]);
  try {
    sessionStorage.setItem(STORAGE_KEY, texts);
  } catch {
    history.replaceState(texts, ""); // The browser is set to forbid storage.
  }
}

function restoreTexts() {
  let texts;
  try {
    texts = sessionStorage.getItem(STORAGE_KEY);
  } catch {
    texts = history.state;
  }
  if (texts) [textBox.value, ...drafts] = JSON.parse(texts);
  offerDrafts();
}

function replaceText(text) {
  const others = new Set([textBox.value, ...drafts]);
  drafts = [...others].filter((draft) => draft.trim() && draft !== text && !examples.includes(draft));
  textBox.value = text;
  keepTexts();
  offerDrafts();
  textBox.form.requestSubmit();
}

function isEditedExample(text) {
  const words = new Set(text.split(/\s+/));
  const isMostlyThere = (example) => example.filter((word) => words.has(word)).length > example.length / 2;
  return examples.some((example) => isMostlyThere(example.split(" ")));
}

// “Your text” is the newest that the visitor wrote from the start. The others are named by their first words.
function offerDrafts() {
  const sorted = drafts.toSorted((a, b) => isEditedExample(a) - isEditedExample(b));
  const buttons = sorted.map((draft, index) => {
    const textContent = index ? `Back to “${draft}”` : "Back to your text";
    const onclick = () => (replaceText(draft), textBox.form.querySelector("[type=submit]").focus());
    return Object.assign(document.createElement("button"), { type: "button", className: "pill", textContent, onclick });
  });
  document.getElementById("drafts").replaceChildren(...buttons);
}

textBox.addEventListener("input", keepTexts);
for (const button of exampleButtons) button.onclick = () => replaceText(button.value);
restoreTexts();
