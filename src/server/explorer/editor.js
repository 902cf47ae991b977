// The box for a query, and the History view. The box's text lasts as long as the tab, and the
// history until it is cleared.
import { button, make, part, setStatus } from "./page.js";
import { counted } from "./text.js";

const MOST_KEPT = 100;
/** This keeps the history well within the 5 MB that browsers allow. */
const LONGEST_KEPT = 20000;

/** @type {HTMLTextAreaElement} */
const box = part("query");

/** The place in the history that the arrow keys have reached, and the text that they started from. */
let recalled = { index: -1, draft: "" };

/** The latest comes first. @type {() => string[]} */
const queries = () => JSON.parse(localStorage.getItem("history") || "[]");

function fitBox() {
  box.style.height = "auto";
  box.style.height = `${box.scrollHeight + 2}px`;
}

/** @param {string} text */
function setText(text) {
  box.value = text;
  fitBox();
  sessionStorage.setItem("query", text);
}

/** @param {string[]} texts */
function setHistory(texts) {
  localStorage.setItem("history", JSON.stringify(texts));
  recalled.index = -1;
  showHistory();
}

/** @param {string} text */
export function remember(text) {
  if (text && text.length <= LONGEST_KEPT)
    setHistory([text, ...queries().filter((other) => other !== text)].slice(0, MOST_KEPT));
}

/** Puts a query in the box. What was there goes to the history, so that it is not lost. @param {string} text */
function edit(text) {
  if (!queries().includes(box.value.trim())) remember(box.value.trim());
  setText(text);
  box.focus();
}

function showHistory() {
  const entries = queries().map((text) => button("entry", () => edit(text), make("code", {}, text)));
  const clear = button("plain clear", () => setHistory([]), "Clear the history");
  part("history").replaceChildren(...entries, ...(entries.length ? [clear] : []));
  setStatus("history", `${counted(entries.length, "query", "queries")}, kept in this browser`);
}

/** @param {number} by 1 for an older query, and -1 for a newer one */
function recall(by) {
  const index = recalled.index + by;
  const draft = recalled.index < 0 ? box.value : recalled.draft;
  const text = index === -1 ? draft : queries().filter((other) => other !== draft.trim())[index];
  if (text === undefined) return false;
  recalled = { index, draft };
  setText(text);
  return true;
}

/**
 * The up arrow recalls a query from the first line, and the down arrow from the last.
 * @param {KeyboardEvent} event
 * @returns {boolean} whether the key has been dealt with
 */
function press({ key, shiftKey, isComposing }) {
  if (shiftKey || isComposing) return false;
  if (key === "Enter") box.form.requestSubmit();
  if (key === "ArrowUp" && !box.value.slice(0, box.selectionStart).includes("\n")) return recall(1);
  if (key === "ArrowDown" && !box.value.slice(box.selectionEnd).includes("\n")) return recall(-1);
  return key === "Enter";
}

export const typedQuery = () => box.value.trim() || box.placeholder;

box.addEventListener("keydown", (event) => press(event) && event.preventDefault());
box.addEventListener("input", () => setText(box.value));
addEventListener("resize", fitBox);
addEventListener("storage", showHistory);
setText(sessionStorage.getItem("query") || "");
showHistory();
