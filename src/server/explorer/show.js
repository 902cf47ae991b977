// Values as parts of the page: tags, tables, and the controls of a table that has pages.
import { Digits } from "./client.js";
import { button, enable, make } from "./page.js";
import { grouped, textOf } from "./text.js";

const LONGEST_UNFOLDED = 600;

/** White text has a contrast of at least 4.5 to 1 on each of these. */
const PALETTE = [
  "#c2501a", "#2670b8", "#1b7f5c", "#8551c0", "#c03a72", "#8f6d00",
  "#147c8c", "#667080", "#517a1c", "#5c62d6", "#9c5633", "#c0413f",
];

/** @type {Map<string, string>} */
const colours = new Map();

/** @param {string} kind */
export function colourOf(kind) {
  if (!colours.has(kind)) colours.set(kind, PALETTE[colours.size % PALETTE.length]);
  return colours.get(kind);
}

/** @type {(className: string, text: string, kind?: string) => HTMLElement} */
function swatch(className, text, kind) {
  const element = make("span", { className }, text);
  if (kind !== undefined) element.style.background = colourOf(kind);
  return element;
}

/** It has the colour of a kind of vertex, if one is given. @type {(text: string, kind?: string) => HTMLElement} */
export const tag = (text, kind) => swatch("tag", text, kind);

/** @type {(kind?: string) => HTMLElement} */
export const bullet = (kind) => swatch(kind === undefined ? "dash" : "dot", "", kind);

/** @type {(mark: Node | string, name: string, count: number) => (Node | string)[]} */
export const legendEntry = (mark, name, count) =>
  [mark, make("span", { className: "name" }, name), make("span", { className: "count" }, grouped(count))];

/** A long text scrolls in a box of its own. @type {(value: any) => Node | string} */
export function shown(value) {
  if (value instanceof Node) return value;
  const text = textOf(value);
  return text.length > LONGEST_UNFOLDED ? make("div", { className: "long", tabIndex: 0 }, text) : text;
}

/** @type {(entries: [string, any][]) => HTMLElement} */
export const propertyTable = (entries) => make("table", { className: "properties" },
  ...entries.map(([name, value]) => make("tr", {}, make("th", {}, name), make("td", {}, shown(value)))));

/** @type {(value: any) => string} */
function classOf(value) {
  if (typeof value === "number" || value instanceof Digits) return "number";
  return typeof value === "string" || value instanceof Node ? "" : "other";
}

/**
 * A name or a value may also be an element. The table scrolls in a box of its own, so a new one
 * starts at its top.
 * @type {(names: any[], rows: any[][]) => HTMLElement}
 */
export function rowTable(names, rows) {
  /** @type {(tag: string, className: string, value: any) => HTMLElement} */
  const cell = (tag, className, value) => make(tag, { className }, shown(value));
  /** @type {(i: number) => boolean} */
  const isNumeric = (i) => rows.some((row) => classOf(row[i]) === "number");
  const head = make("tr", {}, ...names.map((name, i) => cell("th", isNumeric(i) ? "number" : "", name)));
  const body = rows.map((row) => make("tr", {}, ...row.map((value) => cell("td", classOf(value), value))));
  const table = make("table", {}, make("thead", {}, head), make("tbody", {}, ...body));
  const box = make("div", { className: "rows", tabIndex: 0 }, table);
  // When the box is first shown, Firefox gives it the position of a hidden one that it replaced.
  new ResizeObserver((_, observer) => {
    if (!box.clientHeight) return;
    box.scrollTo(0, 0);
    observer.disconnect();
  }).observe(box);
  return box;
}

/** The buttons that turn a table's pages, with the place between them. */
export class Pager {
  /**
   * @param {number} size rows of a page
   * @param {(start: number) => any} turn shows the page that starts at a row, and calls `update`
   */
  constructor(size, turn) {
    this.size = size;
    this.start = 0;
    this.previous = button("plain previous", () => turn(this.start - size), "Previous");
    this.next = button("plain next", () => turn(this.start + size), "Next");
    this.place = make("span", { className: "place" });
    this.element = make("div", { className: "pager", hidden: true }, this.previous, this.place, this.next);
  }

  /** @param {number} start @param {number} total @param {boolean} hasMore whether rows follow that total */
  update(start, total, hasMore = false) {
    const end = Math.min(start + this.size, total);
    this.start = start;
    this.place.textContent = `${grouped(start + 1)}–${grouped(end)} of ${hasMore ? "over " : ""}${grouped(total)}`;
    enable(this.previous, start > 0);
    enable(this.next, end < total || hasMore);
    this.element.hidden = total <= this.size && !hasMore;
  }
}
