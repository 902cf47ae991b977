// Runs a query and shows its result, as a graph and as a table that has pages and can be downloaded.
import { query, request } from "./client.js";
import { describeVertex, vertexLink } from "./details.js";
import { downloadButtons } from "./download.js";
import { remember, typedQuery } from "./editor.js";
import { clearGraph, drawResult } from "./graph.js";
import { closeDetails, complain, make, part, setStatus, showSidebar, showView } from "./page.js";
import { Pager, rowTable, shown } from "./show.js";
import { onNewStore, refresh, rowsOf, schema } from "./store.js";
import { perform } from "./task.js";
import { captionOf, counted, endCaptions, isEdge, isVertex } from "./text.js";

/** @typedef {import("./text.js").Vertex} Vertex */
/** @typedef {import("./text.js").Edge} Edge */
/** @typedef {{operatorType: string, arguments: Record<string, any>, children: Step[]}} Step */

/**
 * @typedef {object} Result
 * @property {string} text
 * @property {string[]} fields
 * @property {any[][]} values
 * @property {boolean} isPlan
 * @property {boolean} hasMore
 * @property {string} status
 */

const PAGE = 1000;
const PLAN_COLUMNS = [["Details", "detail"], ["EstimatedRows", "estimated rows"], ["Rows", "rows"], ["Time", "ns"]];

/** Lists a plan's steps in the order in which they run. @param {Step} plan */
function planData(plan) {
  /** @type {(step: Step) => Step[]} */
  const stepsOf = (step) => [...step.children.flatMap(stepsOf), step];
  const steps = stepsOf(plan);
  const columns = PLAN_COLUMNS.filter(([key]) => steps.some((step) => key in step.arguments));
  return {
    fields: ["step", ...columns.map(([, name]) => name)],
    values: steps.map(({ operatorType, arguments: given }) =>
      [operatorType, ...columns.map(([key]) => (key in given ? given[key] : ""))]),
  };
}

/** @type {(text: string, maxRows: number, signal: AbortSignal) => Promise<Result>} */
async function fetchResult(text, maxRows, signal) {
  const start = performance.now();
  const answer = await query(text, { maxRows }, signal);
  const milliseconds = Math.ceil(performance.now() - start);
  if (!schema || answer.digest !== schema.digest) await refresh();
  if (answer.notifications) complain(answer.notifications.map((note) => note.description).join(". "));
  const plan = answer.queryPlan || answer.profiledQueryPlan;
  const { fields, values } = plan ? planData(plan) : answer.data;
  const hasMore = !plan && Boolean(answer.truncated);
  const status = `${hasMore ? "The first " : ""}${counted(values.length, plan ? "step" : "row")} in ${milliseconds} ms`;
  return { text, fields, values, isPlan: Boolean(plan), hasMore, status };
}

/** @type {(value: any) => any[]} */
function elementsIn(value) {
  if (isVertex(value) || isEdge(value)) return [value];
  return value && typeof value === "object" ? Object.values(value).flatMap(elementsIn) : [];
}

/**
 * Finds the vertices and edges in some rows. It fetches the ends that the rows lack, and gives each
 * edge their captions.
 * @type {(rows: any[][], signal: AbortSignal) => Promise<{vertices: Vertex[], edges: Edge[]}>}
 */
async function graphOf(rows, signal) {
  /** @type {(edge: Edge) => string[]} */
  const endsOf = (edge) => [edge.startNodeElementId, edge.endNodeElementId];
  const elements = elementsIn(rows);
  const edges = elements.filter(isEdge);
  const found = new Map(elements.filter(isVertex).map((vertex) => [vertex.elementId, vertex]));
  const ids = [...new Set(edges.flatMap(endsOf))].filter((id) => !found.has(id)).slice(0, 2 * PAGE);
  const fetched = ids.length ? await rowsOf("MATCH (v) WHERE elementId(v) IN $ids RETURN v", { ids }, signal) : [];
  for (const [vertex] of fetched) found.set(vertex.elementId, vertex);
  for (const edge of edges)
    endCaptions.set(edge, endsOf(edge).map((id) => (found.has(id) ? captionOf(found.get(id)) : `#${id}`)));
  const inOrder = new Set(elements.flatMap((each) => (isEdge(each) ? endsOf(each) : [each.elementId])));
  signal.throwIfAborted();
  return { vertices: [...inOrder].map((id) => found.get(id)).filter(Boolean), edges };
}

/** @type {(value: any) => any} */
const cellOf = (value) =>
  (isVertex(value) ? make("div", {}, vertexLink(value), make("div", { className: "other" }, shown(value))) : value);

/** @param {Result} result */
function showTable(result) {
  /** @param {number} start */
  function showPage(start) {
    const rows = result.values.slice(start, start + PAGE).map((row) => row.map(cellOf));
    part("table").firstChild.replaceWith(rowTable(result.fields, rows));
    pager.update(start, result.values.length, result.hasMore);
  }
  // The server keeps no result, so the query runs again, for ten times as many rows.
  const pager = new Pager(PAGE, (start) => perform(["table"], async (signal) => {
    if (start === result.values.length) Object.assign(result, await fetchResult(result.text, 10 * start, signal));
    await graphOf(result.values.slice(start, start + PAGE), signal);
    if (pager.element.isConnected) showPage(start);
  }).finally(() => pager.element.isConnected && setStatus("table", result.status)));
  const downloads = result.isPlan ? "" : downloadButtons(result.text);
  part("table").replaceChildren(make("div", {}), make("footer", {}, pager.element, downloads));
  showPage(0);
  setStatus("table", result.status);
}

/**
 * Empties both views of a result, so that neither passes for the answer to another query.
 * @param {boolean} isNewStore
 */
function clearResult(isNewStore) {
  closeDetails();
  clearGraph("Find a vertex, or run a query", isNewStore);
  part("table").replaceChildren();
  part("source").hidden = true;
  setStatus("table", "Run a query");
}

/**
 * @param {string} source says where the result comes from, unless that is the query in the box
 * @param {(signal: AbortSignal) => Promise<void>} work
 */
function replaceResult(source, work) {
  clearResult(false);
  Object.assign(part("source"), { textContent: source, hidden: source === typedQuery() });
  showSidebar(false);
  if (part("table").hidden) showView("graph");
  return perform(["graph", "table"], work);
}

/**
 * Turns to the view that suits a result, unless the user has gone on to the schema or the history.
 * @type {(view: string, vertex?: Vertex) => void}
 */
function present(view, vertex) {
  if (part("graph").hidden && part("table").hidden) return;
  showView(view);
  if (vertex) describeVertex(vertex).catch((error) => complain(error.message));
}

/**
 * @param {string} text
 * @param {boolean} isSearch shows several vertices as a table, and one with its details
 */
export const run = (text, isSearch = false) => replaceResult(text, async (signal) => {
  remember(text);
  const result = await fetchResult(text, PAGE, signal);
  const { vertices, edges } = await graphOf(result.values, signal);
  showTable(result);
  if (vertices.length) drawResult(vertices, edges, !result.hasMore);
  else setStatus("graph", "The result has no vertices or edges");
  if (isSearch && vertices.length === 1) present("graph", vertices[0]);
  else present(vertices.length && !isSearch ? "graph" : "table");
});

/** @type {(space: string, key: string[]) => Promise<void>} */
export const lookUp = (space, key) => replaceResult(`${space} with the key ${key.join(", ")}`, async (signal) => {
  const address = new URLSearchParams([["label", space], ...key.map((text) => ["key", text])]);
  const { vertex, digest } = await request(`vertex?${address}`, { signal });
  if (digest !== schema.digest) await refresh();
  signal.throwIfAborted();
  part("table").append(rowTable(["v"], [[cellOf(vertex)]]));
  setStatus("table", "1 row");
  drawResult([vertex], [], true);
  present("graph", vertex);
});

onNewStore(() => clearResult(true));
