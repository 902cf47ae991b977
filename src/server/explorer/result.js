// Runs a query and shows its result, as a graph and as a table that has pages and can be downloaded.
import { query, queryAsFile } from "./client.js";
import { describeVertex, vertexLink } from "./details.js";
import { remember } from "./editor.js";
import { clearGraph, drawResult } from "./graph.js";
import { button, closeDetails, complain, make, part, setStatus, showSidebar, showView } from "./page.js";
import { Pager, rowTable } from "./show.js";
import { onNewStore, refresh, rowsOf, schema } from "./store.js";
import { perform } from "./task.js";
import { captionOf, counted, isEdge, isVertex, textOf } from "./text.js";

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
const FILES = [["CSV", "text/csv", "csv"], ["JSON lines", "application/x-ndjson", "jsonl"]];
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
  for (const edge of edges) edge.ends = endsOf(edge).map((id) => (found.has(id) ? captionOf(found.get(id)) : `#${id}`));
  const inOrder = new Set(elements.flatMap((each) => (isEdge(each) ? endsOf(each) : [each.elementId])));
  signal.throwIfAborted();
  return { vertices: [...inOrder].map((id) => found.get(id)).filter(Boolean), edges };
}

/**
 * The server runs the query again, to its end, and writes the file.
 * @type {(result: Result, mediaType: string, extension: string) => Promise<void>}
 */
const download = (result, mediaType, extension) => perform(["table"], "Downloading", async (signal) => {
  const response = await queryAsFile(result.text, mediaType, signal);
  const href = URL.createObjectURL(await response.blob());
  make("a", { href, download: `result.${extension}` }).click();
  URL.revokeObjectURL(href);
  setStatus("table", result.status);
  const guarded = Number(response.headers.get("Graphkiln-Guarded-Values"));
  if (guarded)
    complain(`A ' was put before ${counted(guarded, "value")} that a spreadsheet would take for a formula. ` +
      "JSON lines have every value as it is.");
});

/** @type {(value: any) => any} */
const cellOf = (value) =>
  (isVertex(value) ? make("div", {}, vertexLink(value), make("div", { className: "other" }, textOf(value))) : value);

/** @param {Result} result */
function showTable(result) {
  /** @param {number} start */
  function showPage(start) {
    const rows = result.values.slice(start, start + PAGE).map((row) => row.map(cellOf));
    part("table").firstChild.replaceWith(rowTable(result.fields, rows));
    pager.update(start, result.values.length, result.hasMore);
    setStatus("table", result.status);
  }
  // The server keeps no result, so the query runs again, for ten times as many rows.
  const pager = new Pager(PAGE, (start) => perform(["table"], "Running", async (signal) => {
    if (start === result.values.length) Object.assign(result, await fetchResult(result.text, 10 * start, signal));
    await graphOf(result.values.slice(start, start + PAGE), signal);
    if (pager.element.isConnected) showPage(start);
  }));
  const files = FILES.map(([name, mediaType, extension]) =>
    button(`plain ${extension}`, () => download(result, mediaType, extension), name));
  const downloads = result.isPlan ? "" : make("div", { className: "actions" }, "Download all rows", ...files);
  part("table").replaceChildren(make("div", {}), make("footer", {}, pager.element, downloads));
  showPage(0);
}

/** Empties both views of a result, so that neither passes for the answer to another query. */
function clearResult() {
  closeDetails();
  clearGraph("Find a vertex, or run a query");
  part("table").replaceChildren();
  setStatus("table", "Run a query");
}

/** @type {(doing: string, work: (signal: AbortSignal) => Promise<void>) => Promise<void>} */
function replaceResult(doing, work) {
  clearResult();
  showSidebar(false);
  if (part("table").hidden) showView("graph");
  return perform(["graph", "table"], doing, work);
}

/** @param {Vertex} vertex */
function showOnly(vertex) {
  showView("graph");
  describeVertex(vertex).catch((error) => complain(error.message));
}

/**
 * @param {string} text
 * @param {boolean} isSearch shows several vertices as a table, and one with its details
 */
export const run = (text, isSearch = false) => replaceResult("Running", async (signal) => {
  remember(text);
  const result = await fetchResult(text, PAGE, signal);
  const { vertices, edges } = await graphOf(result.values, signal);
  showTable(result);
  if (vertices.length) drawResult(vertices, edges, !result.hasMore);
  else setStatus("graph", "The result has no vertices or edges");
  if (isSearch && vertices.length === 1) showOnly(vertices[0]);
  else showView(vertices.length && !isSearch ? "graph" : "table");
});

/** @type {(lookUp: (signal: AbortSignal) => Promise<{vertex: Vertex, digest: string}>) => Promise<void>} */
export const showFound = (lookUp) => replaceResult("Finding", async (signal) => {
  const { vertex, digest } = await lookUp(signal);
  if (digest !== schema.digest) await refresh();
  signal.throwIfAborted();
  setStatus("table", "Run a query");
  drawResult([vertex], [], true);
  showOnly(vertex);
});

onNewStore(clearResult);
