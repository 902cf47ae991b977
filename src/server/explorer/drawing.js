// A graph in an SVG element, laid out by forces, that can be dragged and zoomed.

/** @typedef {{id: string, caption: string, colour: string, radius: number, badge?: string, gap?: number, data: any, x?: number, y?: number, fx?: number, fy?: number}} Dot */
/** @typedef {{id: string, source: any, target: any, caption: string, data: any, bend?: number}} Line */

const LONGEST_CAPTION = 22;
const MOST_CAPTIONED_LINES = 40;
const ARROW = 7;

/** @type {(text: string) => string} */
const clip = (text) => ([...text].length > LONGEST_CAPTION ? `${[...text].slice(0, LONGEST_CAPTION - 1).join("")}…` : text);

/** @type {(dot: Dot, angle: number, distance: number) => string} */
const around = (dot, angle, distance) => `${dot.x + Math.cos(angle) * distance},${dot.y + Math.sin(angle) * distance}`;

/** @type {(angle: number) => number} */
const upright = (angle) => (Math.atan(Math.tan(angle)) * 180) / Math.PI;

/**
 * The angle at which a dot has most room for loops, between its other lines and its caption.
 * @type {(dot: Dot, lines: Line[]) => number}
 */
function widestGap(dot, lines) {
  const others = lines.filter(({ source, target }) => (source === dot) !== (target === dot)).map(({ source, target }) => (source === dot ? target : source));
  const angles = [Math.PI / 2, ...others.map(({ x, y }) => Math.atan2(y - dot.y, x - dot.x))].sort((a, b) => a - b);
  const gaps = angles.map((angle, i) => (i + 1 < angles.length ? angles[i + 1] : angles[0] + 2 * Math.PI) - angle);
  const widest = gaps.indexOf(Math.max(...gaps));
  return angles[widest] + gaps[widest] / 2;
}

/**
 * The path of a line, and the place and turn of its caption.
 * @param {Line} line
 */
function course({ source, target, bend }) {
  if (source === target) {
    const reach = source.radius + 75 + 34 * Math.abs(bend);
    const [left, right] = [source.gap - 0.5, source.gap + 0.5];
    const ends = [around(source, left, source.radius), around(source, right, source.radius + ARROW)];
    const top = (0.25 * source.radius + 0.75 * reach) * Math.cos(0.5) + (Math.sin(source.gap) > 0 ? 14 : 0);
    const [x, y] = [source.x + top * Math.cos(source.gap), source.y + top * Math.sin(source.gap)];
    return { path: `M${ends[0]}C${around(source, left, reach)} ${around(source, right, reach)} ${ends[1]}`, x, y, turn: upright(source.gap + Math.PI / 2) };
  }
  const angle = Math.atan2(target.y - source.y, target.x - source.x);
  const [x, y] = [(source.x + target.x) / 2, (source.y + target.y) / 2];
  const [dx, dy] = [-Math.sin(angle) * 20 * bend, Math.cos(angle) * 20 * bend];
  /** @type {(dot: Dot, gap: number) => string} */
  const rim = (dot, gap) => around(dot, Math.atan2(y + 2 * dy - dot.y, x + 2 * dx - dot.x), dot.radius + gap);
  return { path: `M${rim(source, 0)}Q${x + 2 * dx},${y + 2 * dy} ${rim(target, ARROW)}`, x: x + dx, y: y + dy, turn: upright(angle) };
}

/**
 * Lines between the same two dots bend away from each other.
 * @param {Line[]} lines
 */
function spread(lines) {
  /** @type {Map<string, Line[]>} */
  const bundles = new Map();
  for (const line of lines) {
    const key = JSON.stringify([line.source.id, line.target.id].sort());
    bundles.set(key, [...(bundles.get(key) || []), line]);
  }
  for (const bundle of bundles.values()) {
    bundle.forEach((line, i) => {
      const place = line.source === line.target ? i : i - (bundle.length - 1) / 2;
      line.bend = line.source.id > line.target.id ? -place : place;
    });
  }
}

export class Drawing {
  /**
   * @param {Element} element
   * @param {number} distance that a line likes to have
   * @param {(item: Dot | Line | null) => void} choose is told of each click
   */
  constructor(element, distance, choose) {
    /** @type {Map<string, Dot>} */
    this.dots = new Map();
    /** @type {Map<string, Line>} */
    this.lines = new Map();
    this.choose = choose;
    this.svg = d3.select(element).on("click", () => choose(null));
    this.svg.append("marker").attr("id", `${element.id}-arrow`).attr("viewBox", "0 -4 8 8").attr("refX", 1)
      .attr("markerWidth", ARROW + 1).attr("markerHeight", ARROW + 1).attr("markerUnits", "userSpaceOnUse")
      .attr("orient", "auto").append("path").attr("d", "M0-3.5 8 0 0 3.5z");
    const scene = this.svg.append("g");
    this.lineLayer = scene.append("g");
    this.dotLayer = scene.append("g");
    this.zoom = d3.zoom().scaleExtent([0.05, 4]).on("zoom", () => scene.attr("transform", d3.event.transform));
    this.svg.call(this.zoom).on("dblclick.zoom", null);
    this.forces = d3.forceSimulation().stop()
      .force("lines", d3.forceLink().distance((line) => distance + line.source.radius + line.target.radius))
      .force("apart", d3.forceManyBody().strength(-6 * distance))
      .force("x", d3.forceX().strength(0.035))
      .force("y", d3.forceY().strength(0.06))
      .on("tick", () => this.place());
  }

  clear() {
    this.dots.clear();
    this.lines.clear();
  }

  /**
   * @param {Dot} dot
   * @param {Dot} [near]
   */
  addDot(dot, near) {
    const angle = this.dots.size * 2.4;
    if (near) Object.assign(dot, { x: near.x + 40 * Math.cos(angle), y: near.y + 40 * Math.sin(angle) });
    if (!this.dots.has(dot.id)) this.dots.set(dot.id, dot);
  }

  /** @param {Line} line with the ids of its ends. It is left out unless both are there. */
  addLine(line) {
    const [source, target] = [this.dots.get(line.source), this.dots.get(line.target)];
    if (source && target && !this.lines.has(line.id)) this.lines.set(line.id, { ...line, source, target });
  }

  /** @param {Dot | Line | null} item */
  mark(item) {
    this.svg.selectAll(".vertex, .edge").classed("chosen", (each) => each === item);
  }

  /** @param {any} layer @param {string} kind @param {Map<string, Dot | Line>} items */
  bind(layer, kind, items) {
    const all = layer.selectAll(`.${kind}`).data([...items.values()], (item) => item.id);
    all.exit().remove();
    return all.enter().append("g").attr("class", kind).on("click", (item) => {
      d3.event.stopPropagation();
      this.choose(item);
    });
  }

  drag() {
    return d3.drag().clickDistance(4).on("drag", (dot) => {
      Object.assign(dot, { fx: d3.event.x, fy: d3.event.y });
      this.forces.alpha(0.08).restart();
    });
  }

  draw() {
    const lines = this.bind(this.lineLayer, "edge", this.lines);
    lines.append("path").attr("class", "grip");
    lines.append("path").attr("class", "line").attr("marker-end", `url(#${this.svg.attr("id")}-arrow)`);
    lines.append("text").attr("dy", -4);
    const dots = this.bind(this.dotLayer, "vertex", this.dots).call(this.drag());
    dots.append("title");
    dots.append("circle");
    dots.append("text").attr("class", "caption");
    dots.append("text").attr("class", "badge").attr("dy", 4);
    const all = this.dotLayer.selectAll(".vertex");
    all.select("title").text((dot) => dot.caption);
    all.select("circle").attr("r", (dot) => dot.radius).attr("fill", (dot) => dot.colour);
    all.select(".caption").attr("y", (dot) => dot.radius + 15).text((dot) => clip(dot.caption));
    all.select(".badge").text((dot) => dot.badge || "");
    this.lineLayer.selectAll(".edge").select("text").text((line) => line.caption);
    this.svg.classed("crowded", this.lines.size > MOST_CAPTIONED_LINES);
  }

  place() {
    this.dotLayer.selectAll(".vertex").attr("transform", (dot) => `translate(${dot.x},${dot.y})`);
    this.lineLayer.selectAll(".edge").each((line, i, groups) => {
      const { path, x, y, turn } = course(line);
      d3.select(groups[i]).selectAll("path").attr("d", path);
      d3.select(groups[i]).select("text").attr("transform", `translate(${x},${y})rotate(${turn})`);
    });
  }

  /**
   * Lays out what has been added, and brings it all into view.
   * @param {number} covered pixels at the right that are not free
   */
  settle(covered) {
    spread([...this.lines.values()]);
    this.forces.stop().nodes([...this.dots.values()]).force("lines").links([...this.lines.values()]);
    this.forces.force("room", null).alpha(1).alphaTarget(1).tick(150); // while dots can pass each other, knots come undone
    this.forces.force("room", d3.forceCollide((dot) => dot.radius + 24)).alphaTarget(0).tick(200);
    for (const { source, target } of this.lines.values())
      if (source === target) source.gap = widestGap(source, [...this.lines.values()]);
    this.draw();
    this.place();
    const box = this.dotLayer.node().parentNode.getBBox();
    const { width, height } = this.svg.node().getBoundingClientRect();
    const free = Math.max(width - covered, width / 2);
    const scale = Math.min(1.4, free / (box.width + 70), height / (box.height + 70));
    const view = d3.zoomIdentity.translate(free / 2, height / 2).scale(scale).translate(-box.x - box.width / 2, -box.y - box.height / 2);
    this.svg.call(this.zoom.transform, view);
  }
}
