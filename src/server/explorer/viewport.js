// The part of a drawing that is in view. It keeps the whole drawing in view until the user zooms or
// pans, and from then on stays where they put it.
import { button } from "./page.js";

const LARGEST_FIT = 1.4;
const MARGIN = 55;
const ZOOM_STEP = 1.5;

export class Viewport {
  /**
   * @param {Element} frame holds an SVG element and its tools
   * @param {() => {x: number, y: number, radius?: number}[]} contents
   * @param {() => void} changed
   */
  constructor(frame, contents, changed) {
    this.svg = d3.select(frame).select("svg");
    this.contents = contents;
    this.size = { width: 0, height: 0 };
    this.transform = d3.zoomIdentity;
    this.isFollowing = true;
    this.zoom = d3.zoom().scaleExtent([0.02, 4]).extent(() => [[0, 0], [this.size.width, this.size.height]]);
    this.zoom.clickDistance(4).on("zoom", () => {
      const { transform, sourceEvent } = d3.event;
      if (sourceEvent && transform.toString() !== this.transform.toString()) this.isFollowing = false;
      this.transform = transform;
      changed();
    });
    this.svg.call(this.zoom).on("dblclick.zoom", null);
    frame.querySelector(".tools").append(
      Object.assign(button("plain zoom-out", () => this.zoomBy(-1), "−"), { ariaLabel: "Zoom out" }),
      Object.assign(button("plain zoom-in", () => this.zoomBy(1), "+"), { ariaLabel: "Zoom in" }),
      button("plain fit", () => this.fit(), "Fit"));
    new ResizeObserver(([{ contentRect }]) => {
      if (contentRect.width) this.size = contentRect;
      this.follow();
      changed();
    }).observe(frame);
  }

  fit() {
    this.isFollowing = true;
    this.follow();
  }

  follow() {
    const items = this.contents();
    if (!this.isFollowing || !items.length) return;
    /** @type {(axis: string) => {middle: number, length: number}} */
    const spanOf = (axis) => {
      const low = Math.min(...items.map((item) => item[axis] - (item.radius || 0)));
      const high = Math.max(...items.map((item) => item[axis] + (item.radius || 0)));
      return { middle: (low + high) / 2, length: high - low };
    };
    const [x, y, { width, height }] = [spanOf("x"), spanOf("y"), this.size];
    const room = Math.min((width - 2 * MARGIN) / x.length, (height - 2 * MARGIN) / y.length, LARGEST_FIT);
    const view = d3.zoomIdentity.translate(width / 2, height / 2).scale(Math.max(room, this.zoom.scaleExtent()[0]));
    this.svg.call(this.zoom.transform, view.translate(-x.middle, -y.middle));
  }

  /** @param {number} steps */
  zoomBy(steps) {
    this.isFollowing = false;
    this.svg.call(this.zoom.scaleBy, ZOOM_STEP ** steps);
  }

  /** @param {number} right @param {number} down in pixels */
  panBy(right, down) {
    this.isFollowing = false;
    this.svg.call(this.zoom.translateBy, -right / this.transform.k, -down / this.transform.k);
  }

  /** Pans to a point that is out of view. @param {{x: number, y: number}} point */
  reveal({ x, y }) {
    const [left, top] = this.transform.apply([x, y]);
    if (left < 0 || top < 0 || left > this.size.width || top > this.size.height)
      this.svg.call(this.zoom.translateTo, x, y);
  }
}
