// Chooses the captions that a drawing has room for. They keep their size at every zoom, so each one
// claims the cells of the screen that it covers, and a caption that finds no free cells is left out.
import { clip } from "./text.js";

/** @typedef {import("./drawing.js").Dot} Dot */
/** @typedef {import("./drawing.js").Line} Line */

/**
 * Its middle is in pixels of the screen, and its turn in radians.
 * @typedef {{item: Dot | Line, text: string, x: number, y: number, turn: number}} Caption
 */

const LONGEST = 22;
const CELL = 5;
/** These are the font of `.caption` in style.css, and the height of its line. */
const FONT = "12px system-ui, sans-serif";
const HEIGHT = 15;

const ruler = Object.assign(new OffscreenCanvas(1, 1).getContext("2d"), { font: FONT });

/** @type {WeakMap<Dot | Line, {text: string, width: number}>} */
const measured = new WeakMap();

/** @param {Dot | Line} item */
function measure(item) {
  if (!measured.has(item)) {
    const text = clip(item.caption, item.source ? 2 * LONGEST : LONGEST);
    measured.set(item, { text, width: ruler.measureText(text).width + 4 });
  }
  return measured.get(item);
}

/** Lists offsets from one side of a length to the other, at most a cell apart. @type {(size: number) => number[]} */
function across(size) {
  const steps = Math.ceil(size / CELL);
  return Array.from({ length: steps + 1 }, (_, i) => size * (i / steps - 0.5));
}

/** The cells of the screen, and the item that has taken each. */
class Grid {
  /** @param {{width: number, height: number}} size */
  constructor({ width, height }) {
    [this.columns, this.rows] = [Math.floor(width / CELL), Math.floor(height / CELL)];
    /** @type {Map<number, Dot | Line>} */
    this.owners = new Map();
  }

  /** Gives -1 for a point off the screen. @param {number} x @param {number} y */
  cellAt(x, y) {
    const [column, row] = [Math.floor(x / CELL), Math.floor(y / CELL)];
    return column >= 0 && column < this.columns && row >= 0 && row < this.rows ? row * this.columns + column : -1;
  }

  /** Takes the free cells under the middle of a dot. @param {Dot} dot @param {any} view */
  reserve(dot, view) {
    const [[x, y], offsets] = [view.apply([dot.x, dot.y]), across(1.4 * dot.radius * view.k)];
    for (const cell of offsets.flatMap((u) => offsets.map((v) => this.cellAt(x + u, y + v))))
      if (!this.owners.has(cell)) this.owners.set(cell, dot);
  }

  /**
   * Takes the cells under an item's caption, unless another item has one of them.
   * @param {Dot | Line} item
   * @param {{x: number, y: number, turn: number}} place
   * @param {number} width
   */
  claim(item, { x, y, turn }, width) {
    const [cos, sin, heights, cells] = [Math.cos(turn), Math.sin(turn), across(HEIGHT), []];
    for (const u of across(width)) {
      for (const v of heights) {
        const cell = this.cellAt(x + u * cos - v * sin, y + u * sin + v * cos);
        if (cell < 0 || (this.owners.get(cell) || item) !== item) return false;
        cells.push(cell);
      }
    }
    for (const cell of cells) this.owners.set(cell, item);
    return true;
  }
}

/**
 * A dot's caption may go below, above or beside it, and a line's goes along it.
 * @type {(item: any, width: number, view: any) => {x: number, y: number, turn: number}[]}
 */
function placesFor(item, width, view) {
  const [x, y] = view.apply([item.x, item.y]);
  if (item.source) return [{ x: x + 7 * Math.sin(item.turn), y: y - 7 * Math.cos(item.turn), turn: item.turn }];
  const [dx, dy] = [width / 2, HEIGHT / 2].map((half) => item.radius * view.k + half + 2);
  return [[0, dy], [0, -dy], [dx, 0], [-dx, 0]].map(([right, down]) => ({ x: x + right, y: y + down, turn: 0 }));
}

/**
 * @param {(Dot | Line)[]} leading items, whose captions may cover other dots
 * @param {(Dot | Line)[]} others the most important first
 * @param {{transform: any, size: {width: number, height: number}}} viewport
 * @returns {Caption[]}
 */
export function placeCaptions(leading, others, { transform: view, size }) {
  const grid = new Grid(size);
  /** @type {(item: Dot | Line) => boolean} */
  const isInView = ({ x, y }) => grid.cellAt(...view.apply([x, y])) >= 0;
  /** @type {(item: Dot | Line) => Caption[]} */
  const place = (item) => {
    const { text, width } = measure(item);
    const found = placesFor(item, width, view).find((each) => grid.claim(item, each, width));
    return found ? [{ item, text, ...found }] : [];
  };
  const first = leading.filter(isInView).flatMap(place);
  for (const item of [...leading, ...others].filter(isInView)) if (!item.source) grid.reserve(item, view);
  return [...first, ...others.filter(isInView).flatMap(place)];
}
