// The box for a query, and the History view. The box's text lasts as long as the tab, and the
// history until it is cleared.
import { button, make, part, setStatus } from "./page.js";
import { counted } from "./text.js";

const MOST_KEPT = 100;
/** This keeps the history within the 5 MB that browsers allow. */
const MOST_CHARACTERS = 1e6;

/** @type {HTMLTextAreaElement} */
const box = part("query");

/** The place in the history that the arrow keys have reached, or -1. */
let recalled = -1;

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
  recalled = -1;
  showHistory();
}

/** @param {string} text */
export function remember(text) {
  if (!text || text.length > MOST_CHARACTERS) return;
  const texts = [text, ...queries().filter((other) => other !== text)].slice(0, MOST_KEPT);
  let size = 0;
  setHistory(texts.filter(({ length }) => (size += length) <= MOST_CHARACTERS));
}

/** Puts a query in the box. What was there goes to the history, so that it is not lost. @param {string} text */
function edit(text) {
  if (!queries().includes(box.value.trim())) remember(box.value.trim());
  recalled = -1;
  setText(text);
  box.focus();
}

function clearHistory() {
  setHistory([]);
  box.focus();
}

function showHistory() {
  const entries = queries().map((text) => button("entry", () => edit(text), make("code", {}, text)));
  const clear = button("plain clear", clearHistory, "Clear the history");
  part("history").replaceChildren(...entries, ...(entries.length ? [clear] : []));
  setStatus("history", `${counted(entries.length, "query", "queries")}, kept in this browser`);
}

/**
 * What has been typed goes to the history first, so that it is not lost.
 * @param {number} by 1 for an older query, and -1 for a newer one
 */
function recall(by) {
  if (recalled < 0 && by > 0) {
    remember(box.value.trim());
    recalled = queries().indexOf(box.value.trim());
  }
  const text = ["", ...queries()][recalled + by + 1];
  if (text === undefined) return false;
  recalled += by;
  setText(text);
  return true;
}

/**
 * In a text of several lines, the arrow keys recall a query only from its very start or end.
 * @param {KeyboardEvent} event
 * @returns {boolean} whether the key has been dealt with
 */
function press({ key, shiftKey, isComposing }) {
  const isOneLine = box.scrollHeight < 2 * parseFloat(getComputedStyle(box).lineHeight);
  if (shiftKey || isComposing) return false;
  if (key === "Enter") box.form.requestSubmit();
  if (key === "ArrowUp" && (isOneLine || box.selectionEnd === 0)) return recall(1);
  if (key === "ArrowDown" && (isOneLine || box.selectionStart === box.value.length)) return recall(-1);
  return key === "Enter";
}

export const typedQuery = () => box.value.trim() || box.placeholder;

box.addEventListener("keydown", (event) => press(event) && event.preventDefault());
box.addEventListener("input", () => {
  recalled = -1;
  setText(box.value);
});
addEventListener("resize", fitBox);
addEventListener("storage", showHistory);
setText(sessionStorage.getItem("query") || "");
showHistory();
