// The details of a vertex or an edge. Those of a vertex list its edges, and draw the chosen ones.
import { request } from "./client.js";
import { drawing, expand } from "./graph.js";
import { button, guarded, make, showDetails } from "./page.js";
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
    const neighbours = await neighboursOf(this.group, 0, MOST_AT_ONCE);
    if (this.element.isConnected) expand(this.group.vertex, neighbours);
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
    this.drawChosen.disabled = !this.chosen.size;
  }

  /** @param {string} ariaLabel @param {Neighbour[]} neighbours */
  checkbox(ariaLabel, neighbours) {
    const onchange = (/** @type {any} */ event) => this.choose(neighbours, event.target.checked);
    return make("input", { type: "checkbox", ariaLabel, neighbours, onchange });
  }

  /** @param {number} start */
  async turn(start) {
    const page = await neighboursOf(this.group, start, PAGE);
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
    const table = new EdgeTable(group);
    element.append(table.element);
    await table.turn(0);
    element.scrollIntoView({ block: "nearest" });
  }), { once: true });
  return element;
}

/** @param {Vertex} vertex */
export async function describeVertex(vertex) {
  const dot = drawing.dots.get(vertex.elementId);
  const heading = make("h2", {}, "Counting its edges…");
  const key = vertex.key ? [["key()", keyOf(vertex)]] : [];
  const draw = button("plain draw", () => {
    expand(vertex, []);
    draw.remove();
  }, "Draw");
  drawing.mark(dot);
  showDetails(
    ...vertex.labels.map((label) => tag(label, kindOf(vertex))),
    make("h3", {}, captionOf(vertex), dot ? "" : draw),
    heading,
    make("h2", {}, "Properties"),
    propertyTable([...key, ...Object.entries(vertex.properties)]));
  const rows = await rowsOf(COUNTS, { id: vertex.elementId });
  heading.textContent = counted(rows.reduce((sum, [, , count]) => sum + count, 0), "edge");
  heading.after(...rows.map(([direction, type, count]) => disclosure({ vertex, direction, type, count })));
}

/** @param {import("./drawing.js").Line} line */
function describeEdge({ source, target, data }) {
  const ends = make("h3", {}, vertexLink(source.data), " → ", vertexLink(target.data));
  showDetails(tag(data.type), ends, propertyTable(Object.entries(data.properties)));
}

drawing.open = (item) => (item.source ? describeEdge(item) : describeVertex(item.data));
