// The details of a vertex or an edge. Those of a vertex list its edges, and draw the chosen ones.
import { request } from "./client.js";
import { drawing, expand } from "./graph.js";
import { awaitFor, button, enable, guarded, make, part, showDetails } from "./page.js";
import { bullet, legendEntry, Pager, propertyTable, rowTable, tag } from "./show.js";
import { fromSameStore, rowsOf } from "./store.js";
import { captionOf, counted, grouped, keyOf, kindOf } from "./text.js";

/** @typedef {import("./text.js").Vertex} Vertex */
/** @typedef {{vertex: Vertex, edge: import("./text.js").Edge}} Neighbour */

/**
 * The edges of one type and direction at a vertex.
 * @typedef {{vertex: Vertex, direction: string, type: string, count: number}} EdgeGroup
 */

const PAGE = 25;
const MOST_AT_ONCE = 1000;

const COUNTS = `
  MATCH (v)-[e]->() WHERE elementId(v) = $id RETURN "out" AS direction, type(e) AS type, count(*) AS n ORDER BY type
  UNION ALL
  MATCH (v)<-[e]-() WHERE elementId(v) = $id RETURN "in" AS direction, type(e) AS type, count(*) AS n ORDER BY type`;

/** @type {(group: EdgeGroup, offset: number, limit: number) => Promise<Neighbour[]>} */
async function neighboursOf({ vertex, direction, type }, offset, limit) {
  const wanted = new URLSearchParams({ id: vertex.elementId, direction, type, offset, limit });
  return (await fromSameStore(request(`neighbours?${wanted}`))).neighbours;
}

/** @type {(vertex: Vertex) => HTMLElement} */
export const vertexLink = (vertex) =>
  button("link", () => describeVertex(vertex), bullet(kindOf(vertex)), captionOf(vertex));

/** A table of a group's edges, in which some can be chosen. The choice lasts from page to page. */
class EdgeTable {
  /** @param {EdgeGroup} group */
  constructor(group) {
    this.group = group;
    /** @type {Map<string, Neighbour>} */
    this.chosen = new Map();
    this.pager = new Pager(PAGE, (start) => this.turn(start));
    this.drawChosen = button("primary draw-chosen", () => expand(group.vertex, [...this.chosen.values()]));
    const drawAll = button("plain draw-all", () => this.drawAll(),
      group.count > MOST_AT_ONCE ? `Draw the first ${grouped(MOST_AT_ONCE)}` : `Draw all ${grouped(group.count)}`);
    const actions = make("div", { className: "actions" }, this.drawChosen, drawAll);
    this.element = make("div", {}, make("div", {}), this.pager.element, actions);
    this.choose([], false);
  }

  async drawAll() {
    const { dots } = drawing;
    const neighbours = await neighboursOf(this.group, 0, MOST_AT_ONCE);
    if (dots === drawing.dots) expand(this.group.vertex, neighbours);
  }

  /** @param {Neighbour[]} neighbours @param {boolean} isChosen */
  choose(neighbours, isChosen) {
    for (const neighbour of neighbours) {
      if (isChosen) this.chosen.set(neighbour.edge.elementId, neighbour);
      else this.chosen.delete(neighbour.edge.elementId);
    }
    for (const box of this.element.querySelectorAll("input"))
      box.checked = box.neighbours.every(({ edge }) => this.chosen.has(edge.elementId));
    this.drawChosen.textContent = `Draw ${grouped(this.chosen.size)} chosen`;
    enable(this.drawChosen, this.chosen.size > 0);
  }

  /** @param {string} ariaLabel @param {Neighbour[]} neighbours */
  checkbox(ariaLabel, neighbours) {
    const onchange = (/** @type {any} */ event) => this.choose(neighbours, event.target.checked);
    return make("input", { type: "checkbox", ariaLabel, neighbours, onchange });
  }

  /** @param {number} start */
  async turn(start) {
    this.wanted = start;
    const page = await neighboursOf(this.group, start, PAGE);
    if (start !== this.wanted) return;
    const names = [...new Set(page.flatMap(({ edge }) => Object.keys(edge.properties)))];
    const rows = page.map((neighbour) => [
      this.checkbox(`Choose ${captionOf(neighbour.vertex)}`, [neighbour]),
      vertexLink(neighbour.vertex),
      ...names.map((name) => (Object.hasOwn(neighbour.edge.properties, name) ? neighbour.edge.properties[name] : null)),
    ]);
    const head = [this.checkbox("Choose this page", page), this.group.direction === "out" ? "to" : "from", ...names];
    this.element.firstChild.replaceWith(rowTable(head, rows));
    this.pager.update(start, this.group.count);
    this.choose([], false);
  }
}

/** Its table is fetched when it is first opened. @param {EdgeGroup} group */
function disclosure(group) {
  const mark = make("span", { className: "direction" }, group.direction === "out" ? "out →" : "in ←");
  const element = make("details", {}, make("summary", {}, ...legendEntry(mark, group.type, group.count)));
  element.addEventListener("toggle", guarded(async () => {
    if (!element.open || element.children.length > 1) return;
    const table = new EdgeTable(group);
    await table.turn(0);
    if (element.children.length === 1) element.append(table.element);
    element.scrollIntoView({ block: "nearest" });
  }));
  return element;
}

/** @param {Vertex} vertex */
export async function describeVertex(vertex) {
  const dot = drawing.dots.get(vertex.elementId);
  const heading = make("h2", {}, "Counting its edges…");
  const key = vertex.key ? [["key()", keyOf(vertex)]] : [];
  const draw = button("plain draw", () => {
    expand(vertex, []);
    part("details").focus();
    draw.remove();
  }, "Draw");
  drawing.mark(dot);
  showDetails(
    ...vertex.labels.map((label) => tag(label, label)),
    make("h3", {}, captionOf(vertex), dot ? "" : draw),
    heading,
    make("h2", {}, "Properties"),
    propertyTable([...key, ...Object.entries(vertex.properties)]));
  const rows = await awaitFor(heading, rowsOf(COUNTS, { id: vertex.elementId }));
  const groups = rows.map(([direction, type, count]) => ({ vertex, direction, type, count }));
  /** @type {(wanted: string) => number} */
  const total = (wanted) => groups.reduce((sum, { direction, count }) => sum + (direction === wanted ? count : 0), 0);
  heading.textContent = `${counted(total("out"), "edge")} out, ${grouped(total("in"))} in`;
  heading.after(...groups.map(disclosure));
}

/** @param {import("./drawing.js").Line} line */
function describeEdge({ source, target, data }) {
  const ends = make("h3", {}, vertexLink(source.data), " → ", vertexLink(target.data));
  showDetails(tag(data.type), ends, propertyTable(Object.entries(data.properties)));
}

drawing.open = (item) => (item.source ? describeEdge(item) : describeVertex(item.data));
