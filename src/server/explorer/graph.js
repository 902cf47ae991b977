// The Graph view: the vertices and edges of a result, and the expansions that were added to them.
import { Drawing } from "./drawing.js";
import { closeDetails, enable, isTyping, part, setStatus, showView } from "./page.js";
import { colourOf } from "./show.js";
import { captionOf, counted, grouped, kindOf } from "./text.js";

/** @typedef {import("./text.js").Vertex} Vertex */
/** @typedef {import("./text.js").Edge} Edge */

const MOST_OF_A_RESULT = { vertices: 1000, edges: 3000 };
const MOST_EDGES = 5000;
const MOST_UNDONE = 100;

export const drawing = new Drawing("graph", 85);

/** @typedef {{remark: string, isExpanded: boolean}} State */

/** @type {State} The remark follows the counts in the status. */
let state = { remark: "", isExpanded: false };

/** @type {{saved: ReturnType<Drawing["save"]>, state: State}[]} What Undo goes back to, with the latest last. */
const earlier = [];

/** @type {(vertex: Vertex, near?: import("./drawing.js").Dot) => void} */
function addVertex(vertex, near) {
  const colour = colourOf(kindOf(vertex));
  drawing.addDot({ id: vertex.elementId, caption: captionOf(vertex), colour, radius: 13, data: vertex }, near);
}

/** @param {Edge} edge */
function addEdge(edge) {
  const { elementId: id, startNodeElementId: source, endNodeElementId: target, type: caption } = edge;
  drawing.addLine({ id, source, target, caption, data: edge });
}

function showCounts() {
  const { dots, lines } = drawing;
  setStatus("graph", `${counted(dots.size, "vertex", "vertices")} and ${counted(lines.size, "edge")}${state.remark}`);
  enable(part("undo"), earlier.length > 0);
}

function keepForUndo() {
  if (earlier.push({ saved: drawing.save(), state: { ...state } }) > MOST_UNDONE) earlier.shift();
}

/**
 * Undo can bring back a drawing that the user has expanded, as long as its ids hold.
 * @type {(status: string, isNewStore: boolean) => void}
 */
export function clearGraph(status, isNewStore) {
  if (state.isExpanded) keepForUndo();
  if (isNewStore) earlier.length = 0;
  for (const step of earlier) step.state.remark = ", from an earlier result";
  state = { remark: "", isExpanded: false };
  drawing.clear();
  showCounts();
  setStatus("graph", status);
}

/**
 * Fills an empty drawing.
 * @type {(vertices: Vertex[], edges: Edge[], isWhole: boolean) => void}
 */
export function drawResult(vertices, edges, isWhole) {
  vertices.slice(0, MOST_OF_A_RESULT.vertices).forEach((vertex) => addVertex(vertex));
  for (const edge of edges) if (drawing.lines.size < MOST_OF_A_RESULT.edges) addEdge(edge);
  const isAllDrawn = vertices.length === drawing.dots.size && edges.every((edge) => drawing.lines.has(edge.elementId));
  state.remark = isWhole && isAllDrawn ? "" : ", and more in the table";
  showCounts();
  drawing.settle();
}

/** @type {(vertex: Vertex, neighbours: {vertex: Vertex, edge: Edge}[]) => void} */
export function expand(vertex, neighbours) {
  const added = neighbours.filter(({ edge }) => !drawing.lines.has(edge.elementId));
  if (drawing.lines.size + added.length > MOST_EDGES)
    throw new Error(`A drawing may have ${grouped(MOST_EDGES)} edges. Choose fewer, or undo an expansion.`);
  showView("graph");
  if (!added.length && drawing.dots.has(vertex.elementId)) return;
  keepForUndo();
  state.isExpanded = true;
  addVertex(vertex);
  const hub = drawing.dots.get(vertex.elementId);
  for (const neighbour of added) {
    addVertex(neighbour.vertex, hub);
    addEdge(neighbour.edge);
  }
  showCounts();
  drawing.settle(hub);
  drawing.mark(hub);
}

function undo() {
  if (!earlier.length) return;
  const step = earlier.pop();
  state = step.state;
  if (![...step.saved.dots.values(), ...step.saved.lines.values()].includes(drawing.chosen)) closeDetails();
  drawing.restore(step.saved);
  showCounts();
}

part("undo").addEventListener("click", undo);
addEventListener("keydown", (event) => {
  if (event.key !== "z" || !(event.ctrlKey || event.metaKey) || part("graph").hidden || isTyping()) return;
  event.preventDefault();
  undo();
});
