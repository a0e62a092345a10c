// Searches the sentences, and shows a page of them at a time. The URL keeps the search and the
// page, so a reload or a link comes back to the same place.
"use strict";

const PAGE_SENTENCES = 50;
const PARTS_OF_SPEECH = ["AUX", "NOUN", "ADJ"];
const ANY_OR_NONE = new Map([["*", /./], ["none", /^$/]]);
const MAX_COMMONEST = 10;
const form = document.querySelector("form");
const fields = form.elements;
const main = document.querySelector("main");
const status = document.querySelector("[role=status]");
const pager = document.querySelector("nav");
const pagePicker = pager.querySelector("select");
const clearButton = form.querySelector("button");
// Unicode does not split these letters into a plain one and an accent.
const PLAIN_LETTERS = { ø: "o", ł: "l", đ: "d", ı: "i", ß: "ss", æ: "ae", œ: "oe", "’": "'" };

// A search minds neither letter case nor accents.
function fold(text) {
  if (!/[^\0-\x7f]/.test(text)) return text.toLowerCase(); // This is much quicker, and is the usual case.
  const plain = text.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f]/g, "");
  return plain.replace(/[øłđıßæœ’]/g, (letter) => PLAIN_LETTERS[letter]).normalize();
}
const normalise = (text) => fold(text).replace(/\s+/g, " ").trim();
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

// These unpack the index that frames_page.py writes. `words` are folded, and `written` are not.
function readSpan([role, start, end, head, unsure, parties], { words, written, mentions, documentId }) {
  const named = parties.map(([first, last, isPronoun, entity]) => ({ text: written.slice(first, last).join("").trim(), isPronoun, entity }));
  return {
    role,
    text: words.slice(start, end).join(""),
    entities: mentions.filter(({ head }) => start <= head && head < end).map(({ entity }) => entity),
    // The filter “The word names the span” searches these: its parties, or else its head word.
    parties: named.length
      ? named.map(({ text, entity }) => ({ text: fold(text), entity: entityOf(entity, documentId) }))
      : [{ text: words[head ?? (end - start === 1 ? start : -1)] ?? "" }],
    agents: named.filter(({ isPronoun, entity }) => entity || !isPronoun).map(({ text, entity }) => entity || text),
    hasHead: head !== null,
    unsure,
  };
}

function readFrame([names, pos, status, negated, source, speaker, predicate, spans], sentence) {
  const [action, lemma] = [names[0], fold(names[0])];
  // `Gave` is a form of `give up`, and so is `gave up`.
  const form = sentence.words[predicate].trim();
  for (const written of [form, lemma.replace(/^\S+/, () => form)]) getOrAdd(lemmasByForm, written, () => new Set()).add(lemma);
  return {
    action, lemma, pos, status, negated,
    names: names.map(fold),
    source: fold(source),
    speaker: entityOf(speaker, sentence.documentId),
    spans: spans.map((span) => readSpan(span, sentence)),
  };
}

function readMention([head, name, ...aliases], documentId) {
  const entity = entityOf(name, documentId);
  for (const alias of aliases) entity?.aliases.add(fold(alias));
  return { head, entity };
}

// An entity has one name, and its aliases are what its own document calls it.
const entityOf = (name, documentId) => (name ? getOrAdd(entitiesByKey, `${documentId} ${name}`, () => ({ name: fold(name), aliases: new Set() })) : null);
const getOrAdd = (map, key, make) => map.get(key) ?? map.set(key, make()).get(key);

const lemmasByForm = new Map();
const entitiesByKey = new Map();
const sentences = [...main.children].map((node) => {
  const [written, frames, packedMentions, documentId] = JSON.parse(node.dataset.index);
  const words = fold(written.join("\n")).split("\n");
  const mentions = packedMentions.map((mention) => readMention(mention, documentId));
  return { node, text: words.join(""), mentions, frames: frames.map((frame) => readFrame(frame, { words, written, mentions, documentId })) };
});
const allFrames = sentences.flatMap((sentence) => sentence.frames);
const allSpans = allFrames.flatMap((frame) => frame.spans);
const roles = [...new Set(allSpans.map((span) => span.role))].sort();

// Whole words only, so that "Mia" does not find "Miami". A star stands for any letters.
// Words in double quotes must match the whole text.
function wordPattern(text) {
  const [, whole] = /^"(.+)"$/.exec(text) ?? [];
  if (whole) return { test: (other) => other.trim() === whole, whole };
  const letter = "[\\p{L}\\p{M}\\p{N}]";
  const escaped = text.replace(/[\\^$.+?()[\]{}|/]/g, "\\$&").replace(/\*+/g, `${letter}*`);
  return new RegExp(`(?<!${letter})${escaped}(?!${letter})`, "u");
}

// Returns the entities that the pattern finds under any of their mentions. `Mia` is in the name
// `Mia’s brother` but does not name him, so `mustName` leaves him out.
function findEntities(pattern, mustName) {
  const textsOf = ({ name, aliases }) => (pattern.whole ? [name] : mustName ? [...aliases] : [name, ...aliases]);
  return new Set(pattern ? [...entitiesByKey.values()].filter((entity) => textsOf(entity).some((text) => pattern.test(text))) : []);
}

// A field that is `ignored` counts as empty.
function readQuery(ignored) {
  const value = (name) => (fields[name] === ignored ? "" : fields[name].value);
  const isChecked = (name) => fields[name] !== ignored && fields[name].checked;
  const [typed, lemma, source] = ["word", "lemma", "source"].map((name) => normalise(value(name)));
  const [, before, named] = /^(.*) as (\S+)$/.exec(typed) ?? [];
  const typedRole = roles.find((role) => fold(role) === named);
  const word = typedRole ? before : typed;
  const pattern = word && wordPattern(word);
  return {
    word: pattern,
    entities: findEntities(pattern, isChecked("head")),
    typedWord: word,
    wordLemmas: lemmasByForm.get(word),
    role: typedRole ?? value("role"),
    lemma: lemma && wordPattern(lemma),
    lemmas: lemmasByForm.get(lemma),
    speakers: findEntities(!ANY_OR_NONE.has(source) && source && wordPattern(source), true),
    source: ANY_OR_NONE.get(source) ?? (source && wordPattern(source)),
    status: value("status"),
    unsure: value("unsure"),
    negated: isChecked("negated"),
    head: isChecked("head"),
    hidden: PARTS_OF_SPEECH.filter(isChecked),
  };
}

const seeksSpans = (query) => query.word || query.role || query.unsure === "only";

function spanMatches(span, frame, query) {
  if (query.unsure === (span.unsure ? "hide" : "only")) return false;
  if (query.role && span.role !== query.role) return false;
  if (!query.word || (span.role === "V" && hasLemma(frame, query))) return true;
  const { word, entities } = query;
  // A whole name finds just what the summary counts under it.
  if (query.head) return span.parties.some(({ text, entity }) => entities.has(entity) || (!(word.whole && entity) && word.test(text)));
  return word.test(span.text) || (word.whole ? span.parties.map(({ entity }) => entity) : span.entities).some((entity) => entities.has(entity));
}

const hasLemma = (frame, query) => query.wordLemmas?.has(frame.lemma) || query.typedWord === frame.lemma;

function frameMatches(frame, query) {
  if (query.hidden.includes(frame.pos) || (query.negated && !frame.negated)) return false;
  if (query.status && frame.status !== query.status) return false;
  if (query.source && !query.source.test(frame.source) && !query.speakers.has(frame.speaker)) return false;
  if (query.lemma && !query.lemmas?.has(frame.lemma) && !frame.names.some((name) => query.lemma.test(name))) return false;
  // Hiding an unsure predicate hides its whole frame.
  if (query.unsure === "hide" && frame.spans.some((span) => span.unsure && span.role === "V")) return false;
  return !seeksSpans(query) || frame.spans.some((span) => spanMatches(span, frame, query));
}

function search(query) {
  const seeksFrames = query.role || query.lemma || query.negated || query.status || query.source || query.unsure === "only" || (query.word && (query.head || query.word.whole));
  let frames = 0; // How many frames match, in all sentences.
  const matching = sentences.filter((sentence) => {
    const matches = sentence.frames.filter((frame) => frameMatches(frame, query)).length;
    frames += matches;
    if (matches || seeksFrames) return matches;
    return !query.word || query.word.test(sentence.text) || sentence.mentions.some(({ entity }) => query.entities.has(entity));
  });
  return [matching, frames];
}

function draw(sentence, query) {
  const holder = document.createElement("template");
  holder.innerHTML = sentence.node.textContent;
  holder.content.querySelectorAll(".sgsrl-frame").forEach((node, index) => {
    const frame = sentence.frames[index];
    if (!frameMatches(frame, query)) return node.remove();
    node.querySelectorAll("mark").forEach((mark, position) => {
      if (seeksSpans(query) && spanMatches(frame.spans[position], frame, query)) mark.classList.add("found");
    });
  });
  return holder.content;
}

const filtersInUse = () => [...fields].filter((field) => (field.type === "checkbox" ? field.checked : field.value.trim()));

// Says which one filter, if it were cleared, would let some frames through.
function suggestFiltersToClear() {
  const notes = filtersInUse().flatMap((field) => {
    const [, frames] = search(readQuery(field));
    const name = [...field.parentElement.childNodes].find((node) => node.nodeType === Node.TEXT_NODE).data.trim();
    return frames ? [`${counted(frames, "frame")} without “${name}”`] : [];
  });
  return notes.length ? ` · ${notes.join(", ")}` : "";
}

// Lists the commonest names among the verbs whose status is fact. Each name links to its frames.
function listCommonest(list, namesOf, filterFor) {
  const counts = new Map();
  for (const frame of allFrames.filter((frame) => frame.pos === "VERB" && frame.status === "fact")) {
    for (const name of namesOf(frame)) {
      const [spelling, count] = counts.get(fold(name)) ?? [name, 0];
      counts.set(fold(name), [spelling, count + 1]);
    }
  }
  for (const [name, count] of [...counts.values()].sort((a, b) => b[1] - a[1]).slice(0, MAX_COMMONEST)) {
    const filter = { ...filterFor(name), status: "fact", ...Object.fromEntries(PARTS_OF_SPEECH.map((pos) => [pos, "on"])) };
    addLink(list, name, count, filter);
  }
  list.hidden = list.previousElementSibling.hidden = !counts.size;
}

// Counts the frames of each status, less the auxiliaries. Each count links to its frames.
function listStatuses(list) {
  for (const { value } of fields.status.options) {
    const count = allFrames.filter((frame) => frame.status === value && frame.pos !== "AUX").length;
    if (count) addLink(list, value, count, { status: value, AUX: "on" });
  }
  list.hidden = list.previousElementSibling.hidden = !offered.status;
}

function addLink(list, name, count, filter) {
  const link = Object.assign(document.createElement("a"), { href: `#${new URLSearchParams(filter)}` });
  link.append(Object.assign(document.createElement("bdi"), { textContent: name }), ` ${count.toLocaleString("en")}`);
  list.append(link);
}

function show(wantedPage) {
  const query = readQuery();
  const [matching, frames] = search(query);
  const pages = Math.max(1, Math.ceil(matching.length / PAGE_SENTENCES));
  const page = Math.min(Math.max(wantedPage, 1), pages);
  const shown = matching.slice((page - 1) * PAGE_SENTENCES, page * PAGE_SENTENCES);
  main.replaceChildren(...shown.map((sentence) => draw(sentence, query)));
  main.classList.toggle("hide-unsure", query.unsure === "hide");

  const inUse = filtersInUse().length;
  Object.assign(clearButton, { hidden: !inUse, textContent: `Clear ${counted(inUse, "filter")}` });
  const extent = matching.length < sentences.length ? `${matching.length.toLocaleString("en")} of ` : "";
  status.textContent = `${counted(frames, "frame")} in ${extent}${counted(sentences.length, "sentence")}`;
  if (!frames) status.append(suggestFiltersToClear());
  if (pages > 1) status.append(` · page ${page} of ${pages}`);
  pager.hidden = pages === 1;
  pagePicker.replaceChildren(...Array.from({ length: pages }, (_, index) => new Option(index + 1)));
  pagePicker.value = page;
  pager.firstElementChild.disabled = page === 1;
  pager.lastElementChild.disabled = page === pages;
}

function address() {
  const entries = [...new FormData(form), ["page", pagePicker.value]];
  return `#${new URLSearchParams(entries.filter(([, value]) => value))}`;
}

function restore() {
  const saved = new URLSearchParams(location.hash.slice(1));
  for (const field of fields) {
    if (field.type === "checkbox") field.checked = saved.has(field.name);
    else field.value = saved.get(field.name) ?? "";
  }
  show(parseInt(saved.get("page")) || 1);
}

function turnTo(page) {
  show(page);
  history.pushState(null, "", address());
  status.focus({ preventScroll: true });
  status.scrollIntoView();
}

// A filter is offered only if the records hold what it tests.
const offered = {
  ...Object.fromEntries(PARTS_OF_SPEECH.map((pos) => [pos, allFrames.some((frame) => frame.pos === pos)])),
  negated: allFrames.some((frame) => frame.negated),
  status: allFrames.some((frame) => frame.status !== "fact"),
  source: allFrames.some((frame) => frame.source),
  head: allSpans.some((span) => span.hasHead),
  unsure: allSpans.some((span) => span.unsure),
};
for (const [name, isOffered] of Object.entries(offered)) fields[name].parentElement.hidden = !isOffered;
fields.role.append(...roles.map((role) => new Option(role, role)));

const [statuses, agents, actions] = document.querySelectorAll(".commonest dd");
const agentsOf = (frame) => frame.spans.filter((span) => span.role === "ARG0").flatMap((span) => span.agents);
listCommonest(agents, agentsOf, (name) => ({ word: `"${name}"`, role: "ARG0", head: "on" }));
listCommonest(actions, (frame) => [frame.action.toLowerCase()], (name) => ({ lemma: `"${name}"` }));
listStatuses(statuses);
agents.parentElement.hidden = false;

form.onsubmit = (event) => event.preventDefault();
form.oninput = () => {
  show(1);
  history.replaceState(null, "", address());
};
clearButton.onclick = () => {
  form.reset();
  show(1);
  history.pushState(null, "", address());
  status.focus({ preventScroll: true });
};
pagePicker.onchange = () => turnTo(Number(pagePicker.value));
for (const button of pager.querySelectorAll("button")) {
  button.onclick = () => turnTo(Number(pagePicker.value) + Number(button.dataset.step));
}
window.onpopstate = restore;
restore();
