// A graph in an SVG element, which answers to the mouse and to the keyboard.
import { placeCaptions } from "./captions.js";
import { ARROW, route } from "./geometry.js";
import { closeDetails, guarded, part } from "./page.js";
import { Viewport } from "./viewport.js";

/**
 * @typedef {object} Dot
 * @property {string} id
 * @property {string} caption
 * @property {string} colour
 * @property {number} radius
 * @property {string} [badge] is written inside it
 * @property {any} data
 * @property {number} [x]
 * @property {number} [y]
 * @property {boolean} [isPinned] is set once the user has dragged it
 */

/**
 * @typedef {object} Line
 * @property {string} id
 * @property {any} source
 * @property {any} target
 * @property {string} caption
 * @property {any} data
 * @property {string} [path]
 * @property {number} [x]
 * @property {number} [y]
 * @property {number} [turn]
 */

const MOST_CAPTIONED_LINES = 60;
const HUB_DEGREE = 5;
const SMALLEST_ZOOM_WITH_BADGES = 0.7;
const GOLDEN_ANGLE = 2.4;
const PAN = 60;
const ARROW_KEYS = { ArrowLeft: [-1, 0], ArrowUp: [0, -1], ArrowRight: [1, 0], ArrowDown: [0, 1] };
const ZOOM_KEYS = { "+": 1, "=": 1, "-": -1 };

/** @type {(item: any) => string} */
const nameOf = ({ caption, badge, source, target }) =>
  (source ? `${caption}, from ${source.caption} to ${target.caption}` : [caption, badge].filter(Boolean).join(", "));

export class Drawing {
  /**
   * @param {string} view is the id of the element that holds it
   * @param {number} distance that a line likes to have
   */
  constructor(view, distance) {
    /** @type {Map<string, Dot>} */
    this.dots = new Map();
    /** @type {Map<string, Line>} */
    this.lines = new Map();
    /** @type {(item: Dot | Line) => any} It is told of each item that the user opens. */
    this.open = () => {};
    this.distance = distance;
    this.job = 0;
    this.svg = d3.select(part(view)).select("svg").on("click", closeDetails);
    this.svg.on("keydown", () => this.press(d3.event) && d3.event.preventDefault());
    this.arrow = `${view}-arrow`;
    this.svg.append("marker").attr("id", this.arrow).attr("viewBox", "0 -4 8 8").attr("markerUnits", "userSpaceOnUse")
      .attr("orient", "auto").append("path").attr("d", "M0-3.5 8 0 0 3.5z");
    this.scene = this.svg.append("g").attr("class", "scene");
    this.lineLayer = this.scene.append("g");
    this.dotLayer = this.scene.append("g");
    this.captionLayer = this.svg.append("g").attr("aria-hidden", true);
    this.viewport = new Viewport(part(view), () => this.items(), () => this.repaint());
    this.layout = new Worker("layout.js");
    this.layout.addEventListener("message", ({ data }) => data.job === this.job && this.takePlaces(data));
    part("details").addEventListener("close", () => this.mark(null));
  }

  /** @returns {(Dot | Line)[]} */
  items() {
    return [...this.dots.values(), ...this.lines.values()];
  }

  clear() {
    this.restore({ dots: new Map(), lines: new Map(), places: [] });
    this.viewport.fit();
  }

  /** Records what is drawn and where, for `restore`. */
  save() {
    const places = [...this.dots.values()].map(({ x, y }) => ({ x, y }));
    return { dots: new Map(this.dots), lines: new Map(this.lines), places };
  }

  /** @param {ReturnType<Drawing["save"]>} saved */
  restore({ dots, lines, places }) {
    Object.assign(this, { dots, lines, job: this.job + 1 });
    this.join();
    this.takePlaces({ places, isFinal: true });
  }

  /**
   * New dots start on a spiral around another dot, or around the middle.
   * @param {Dot} dot
   * @param {{x?: number, y?: number}} near
   */
  addDot(dot, near = { x: 0, y: 0 }) {
    const [angle, reach] = [this.dots.size * GOLDEN_ANGLE, 30 * Math.sqrt(this.dots.size)];
    if (!this.dots.has(dot.id))
      this.dots.set(dot.id, { ...dot, x: near.x + reach * Math.cos(angle), y: near.y + reach * Math.sin(angle) });
  }

  /** @param {Line} line with the ids of its ends. It is left out unless both are there. */
  addLine(line) {
    const [source, target] = [this.dots.get(line.source), this.dots.get(line.target)];
    if (source && target && !this.lines.has(line.id)) this.lines.set(line.id, { ...line, source, target });
  }

  /**
   * Draws what has been added, and starts to lay it out.
   * @param {Dot} [hub] stays in its place, and the other dots stay near theirs
   */
  settle(hub) {
    const dots = [...this.dots.values()];
    const indexes = new Map(dots.map((dot, i) => [dot, i]));
    const nodes = dots.map((dot) => {
      const { x, y, radius } = dot;
      return { x, y, radius, home: hub && [x, y], ...((dot === hub || dot.isPinned) && { fx: x, fy: y }) };
    });
    const links = [...this.lines.values()]
      .map(({ source, target }) => ({ source: indexes.get(source), target: indexes.get(target) }));
    this.layout.postMessage({ job: ++this.job, nodes, links, distance: this.distance });
    this.join();
    this.takePlaces({ places: dots, isFinal: false });
  }

  /** @param {{places: {x?: number, y?: number}[], isFinal: boolean}} report */
  takePlaces({ places, isFinal }) {
    [...this.dots.values()].forEach((dot, i) => dot.isPinned || Object.assign(dot, { x: places[i].x, y: places[i].y }));
    this.svg.attr("aria-busy", !isFinal);
    this.move();
    this.viewport.follow();
  }

  /** @param {Dot | Line | null | undefined} item */
  mark(item) {
    this.chosen = item;
    this.scene.selectAll(".item").classed("chosen", (each) => each === item);
    this.repaint();
  }

  /**
   * Makes an item the drawing's one stop for the Tab key.
   * @param {Dot | Line} item
   * @param {boolean} takesFocus
   */
  setCursor(item, takesFocus) {
    this.cursor = item;
    const all = this.scene.selectAll(".item").attr("tabindex", (each) => (each === item ? 0 : -1));
    if (takesFocus && item) all.filter((each) => each === item).node().focus({ preventScroll: true });
  }

  /** @param {Dot | Line} item */
  choose(item) {
    this.setCursor(item, true);
    this.mark(item);
    guarded(this.open)(item);
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {boolean} whether the key means something here
   */
  press({ key, shiftKey, ctrlKey, altKey, metaKey }) {
    const [right, down] = ARROW_KEYS[key] || [0, 0];
    if (ctrlKey || altKey || metaKey) return false;
    if (right + down && shiftKey) this.viewport.panBy(PAN * right, PAN * down);
    else if (right + down) this.step(right + down);
    else if (key === "Enter" || key === " ") this.choose(this.cursor);
    else if (key in ZOOM_KEYS) this.viewport.zoomBy(ZOOM_KEYS[key]);
    else if (key === "0") this.viewport.fit();
    else return false;
    return true;
  }

  /** Moves the focus to the next item or the one before. @param {number} by */
  step(by) {
    const items = this.items();
    const item = items.at((items.indexOf(this.cursor) + by) % items.length);
    this.viewport.reveal(item);
    this.setCursor(item, true);
    this.repaint();
  }

  /** Gives a layer an element for each item, and returns the new ones. */
  enter(/** @type {any} */ layer, /** @type {string} */ kind, /** @type {Map<string, Dot | Line>} */ items) {
    const all = layer.selectAll(".item").data([...items.values()], (item) => item.id);
    all.exit().remove();
    const added = all.enter().append("g").attr("class", `item ${kind}`).attr("role", "button");
    added.append("title").text(nameOf);
    return added.on("click", (item) => {
      d3.event.stopPropagation();
      this.choose(item);
    });
  }

  join() {
    const hadFocus = this.svg.node().contains(document.activeElement);
    const lines = this.enter(this.lineLayer, "edge", this.lines);
    lines.append("path").attr("class", "grip");
    lines.append("path").attr("class", "line").attr("marker-end", `url(#${this.arrow})`);
    const dots = this.enter(this.dotLayer, "vertex", this.dots);
    dots.append("circle").attr("r", (dot) => dot.radius).attr("fill", (dot) => dot.colour);
    dots.filter((dot) => dot.badge).append("text").attr("class", "badge").text((dot) => dot.badge);
    dots.call(d3.drag().clickDistance(4).on("drag", (dot) => {
      Object.assign(dot, { x: d3.event.x, y: d3.event.y, isPinned: true });
      this.move();
    }));
    const items = this.items();
    this.setCursor(items.includes(this.cursor) ? this.cursor : items[0], hadFocus);
  }

  move() {
    route([...this.lines.values()]);
    this.dotLayer.selectAll(".vertex").attr("transform", (dot) => `translate(${dot.x},${dot.y})`);
    this.lineLayer.selectAll("path").attr("d", (line) => line.path);
    this.repaint();
  }

  /** The items in hand and the hubs get the first captions, then dots by their degree, and lines last. */
  captions() {
    const degrees = new Map([...this.dots.values()].map((dot) => [dot, 0]));
    for (const { source, target } of this.lines.values())
      for (const dot of [source, target]) degrees.set(dot, degrees.get(dot) + 1);
    const dots = [...degrees.keys()].sort((a, b) => degrees.get(b) - degrees.get(a));
    const lines = this.lines.size > MOST_CAPTIONED_LINES ? [] : this.lines.values();
    const inHand = this.items().filter((item) => item === this.chosen || item === this.cursor);
    const leading = new Set([...inHand, ...dots.filter((dot) => degrees.get(dot) >= HUB_DEGREE)]);
    return placeCaptions([...leading], [...dots, ...lines].filter((item) => !leading.has(item)), this.viewport);
  }

  /** Applies the viewport and places the captions, once in a frame. */
  repaint() {
    cancelAnimationFrame(this.frame);
    this.frame = requestAnimationFrame(() => {
      const { transform } = this.viewport;
      this.scene.attr("transform", transform).classed("far", transform.k < SMALLEST_ZOOM_WITH_BADGES);
      // Arrows shrink less than the rest, and keep their tips on the dots.
      const size = Math.min(Math.max(8, 7 / transform.k), 20);
      this.svg.select("marker").attr("markerWidth", size).attr("markerHeight", size).attr("refX", 8 - 8 * ARROW / size);
      this.captionLayer.selectAll("text").data(this.captions()).join("text")
        .attr("class", ({ item }) => (item.source ? "caption along" : "caption"))
        .attr("transform", ({ x, y, turn }) => `translate(${x},${y})rotate(${(turn * 180) / Math.PI})`)
        .text(({ text }) => text);
    });
  }
}
