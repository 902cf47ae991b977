// The page: what each control does.
import { query, request, takePasswordFromLink } from "./client.js";
import { Drawing } from "./drawing.js";
import { kindOf, outline, quoted, typesOf, withLabel } from "./schema.js";
import { brief, captionOf, coloured, colourOf, counted, isEdge, isVertex, make, planData, propertyTable, resultTable, vertexTable } from "./show.js";

/** @typedef {import("./drawing.js").Dot} Dot */
/** @typedef {import("./show.js").Vertex} Vertex */
/** @typedef {import("./show.js").Edge} Edge */

const PAGE = 25;
const MOST_ROWS = 1000;
const MOST_DRAWN = 300;
const DETAILS_WIDTH = 320;

/** @type {(id: string) => any} */
const part = (id) => document.getElementById(id);

/** @type {any} */
let schema;
/** @type {AbortController | undefined} */
let running;
/** @type {Object<string, string>} */
const statuses = { schema: "", graph: "Find a vertex, or run a query", table: "Run a query" };

/** @type {(work: (...all: any[]) => any) => (...all: any[]) => Promise<void>} */
const guarded = (work) => async (...all) => {
  part("problem").hidden = true;
  try {
    await work(...all);
  } catch (error) {
    if (error.name !== "AbortError") complain(error.message);
  }
};

const outlineDrawing = new Drawing(part("schema"), 150, chooseInSchema);
const drawing = new Drawing(part("graph"), 85, guarded(chooseInGraph));

/** @param {string} message */
function complain(message) {
  part("problem").textContent = message;
  part("problem").hidden = false;
}

/** @param {string} view */
function showView(view) {
  for (const tab of document.querySelectorAll("nav button")) {
    const name = tab.getAttribute("data-view");
    tab.toggleAttribute("aria-current", name === view);
    part(name).toggleAttribute("hidden", name !== view);
  }
  part("status").textContent = statuses[view];
  showDetails();
}

/** @param {...Node} children none hides them */
function showDetails(...children) {
  part("details").replaceChildren(...children);
  part("details").hidden = !children.length;
}

/** @type {(text: string, action: () => any) => HTMLElement} */
function button(text, action) {
  const made = make("button", "", text);
  made.addEventListener("click", guarded(action));
  return made;
}

/** @type {(vertex: Vertex, near?: Dot) => void} */
function addVertex(vertex, near) {
  const colour = colourOf(kindOf(vertex.labels));
  drawing.addDot({ id: vertex.elementId, caption: captionOf(vertex), colour, radius: 13, data: { vertex, next: 0 } }, near);
}

/** @param {Edge} edge */
function addEdge(edge) {
  drawing.addLine({ id: edge.elementId, source: edge.startNodeElementId, target: edge.endNodeElementId, caption: edge.type, data: { edge } });
}

/** @type {(covered: number, remark?: string) => void} */
function showGraph(covered, remark = "") {
  statuses.graph = `${counted(drawing.dots.size, "vertex", "vertices")} and ${counted(drawing.lines.size, "edge")}${remark}`;
  showView("graph");
  drawing.settle(covered);
}

/** @param {Dot} dot */
function describeVertex(dot) {
  const { vertex, next, total } = dot.data;
  const tags = vertex.labels.map((label) => coloured(make("span", "tag", label), kindOf(vertex.labels)));
  const more = next ? [button(`Show ${Math.min(PAGE, total - next)} more of ${counted(total, "edge")}`, () => expand(dot))] : [];
  drawing.mark(dot);
  showDetails(...tags, make("h3", "", dot.caption), vertexTable(vertex), ...more);
}

/** @param {Dot} dot */
async function expand(dot) {
  const page = await request(`neighbours?id=${dot.id}&offset=${dot.data.next}&limit=${PAGE}&digest=${schema.digest}`);
  if (drawing.dots.get(dot.id) !== dot) return;
  for (const { vertex, edge } of page.neighbours) {
    addVertex(vertex, dot);
    addEdge(edge);
  }
  Object.assign(dot.data, { next: page.next, total: page.total });
  Object.assign(dot, { radius: page.next ? 20 : 16, badge: page.next ? `+${brief(page.total - page.next)}` : "" });
  showGraph(DETAILS_WIDTH);
  describeVertex(dot);
}

/** @param {any} item */
async function chooseInGraph(item) {
  drawing.mark(item);
  if (!item) return showDetails();
  if (item.data.edge) {
    const ends = `${item.source.caption} → ${item.target.caption}`;
    return showDetails(make("span", "tag", item.caption), make("h3", "", ends), propertyTable(item.data.edge.properties));
  }
  describeVertex(item);
  if (item.data.next === 0) await expand(item);
}

/** @type {(pattern: string) => string} */
const someVertices = (pattern) => `MATCH ${pattern} RETURN v LIMIT ${PAGE}`;

/** @type {(type: string) => string} */
const someEdges = (type) => `MATCH p = ()-[:${quoted(type)}]->() RETURN p LIMIT ${PAGE}`;

/** @param {any} item */
function chooseInSchema(item) {
  outlineDrawing.mark(item);
  if (!item) return showDetails();
  const { name, type, count, properties, pattern } = item.data;
  const tag = type ? make("span", "tag", type) : coloured(make("span", "tag", name), name);
  const heading = make("h3", "", type ? counted(count, "edge") : counted(count, "vertex", "vertices"));
  const table = propertyTable(type ? typesOf(schema.edge_types[type]) : properties);
  showDetails(tag, heading, table, button("Show some", () => run(type ? someEdges(type) : someVertices(pattern))));
}

/** @type {(value: any, found: any[]) => any[]} */
function elementsIn(value, found) {
  if (isVertex(value) || isEdge(value)) found.push(value);
  else if (value && typeof value === "object") Object.values(value).forEach((item) => elementsIn(item, found));
  return found;
}

/**
 * Fetches the vertices that a result names, and gives each edge the captions of its ends.
 * @type {(elements: any[], signal: AbortSignal) => Promise<Vertex[]>}
 */
async function verticesOf(elements, signal) {
  const endsOf = (/** @type {Edge} */ edge) => [edge.startNodeElementId, edge.endNodeElementId];
  const ids = [...new Set(elements.flatMap((each) => (isEdge(each) ? endsOf(each) : [each.elementId])))].slice(0, 2 * MOST_ROWS);
  if (!ids.length) return [];
  const { data } = await query("MATCH (v) WHERE elementId(v) IN $ids RETURN v", { parameters: { ids } }, signal);
  const found = new Map(data.values.map(([vertex]) => [vertex.elementId, vertex]));
  for (const edge of elements.filter(isEdge))
    edge.ends = endsOf(edge).map((id) => (found.has(id) ? captionOf(found.get(id)) : `#${id}`));
  return ids.map((id) => found.get(id)).filter(Boolean);
}

/** @type {(vertices: Vertex[], edges: Edge[]) => void} */
function drawResult(vertices, edges) {
  vertices.slice(0, MOST_DRAWN).forEach((vertex) => addVertex(vertex));
  edges.slice(0, 4 * MOST_DRAWN).forEach(addEdge);
  const partly = vertices.length > MOST_DRAWN || edges.length > 4 * MOST_DRAWN;
  showGraph(0, partly ? ", and more in the table" : ". Click a vertex for its edges");
}

/** Empties both views of a result, so that neither passes for the answer to another query. @param {string} status */
function clearResult(status) {
  drawing.clear();
  drawing.draw();
  part("table").replaceChildren();
  showDetails();
  part("status").textContent = statuses.graph = statuses.table = status;
}

/** @type {(text: string, signal: AbortSignal) => Promise<void>} */
async function showAnswer(text, signal) {
  const start = performance.now();
  const answer = await query(text, { maxRows: MOST_ROWS }, signal);
  const milliseconds = Math.ceil(performance.now() - start);
  const plan = answer.queryPlan || answer.profiledQueryPlan;
  const data = plan ? planData(plan) : answer.data;
  const elements = elementsIn(data.values, []);
  const vertices = await verticesOf(elements, signal);
  await refresh();
  signal.throwIfAborted();
  statuses.table = `${answer.truncated && !plan ? "The first " : ""}${counted(data.values.length, plan ? "step" : "row")} in ${milliseconds} ms`;
  statuses.graph = "The result has no vertices or edges";
  // Each table scrolls in a box of its own, since a hidden box keeps its position.
  part("table").replaceChildren(make("div", "", resultTable(data)));
  if (elements.length) drawResult(vertices, elements.filter(isEdge));
  else showView("table");
  if (answer.notifications) complain(answer.notifications.map((note) => note.description).join(". "));
}

/** @param {string} text */
async function run(text) {
  if (running) running.abort();
  const { signal } = (running = new AbortController());
  part("query").value = text;
  clearResult("Running…");
  try {
    await showAnswer(text, signal);
  } catch (error) {
    if (!signal.aborted) clearResult("The query failed");
    throw error;
  }
}

async function find() {
  const keys = [...part("key").children].map((input) => ["key", input.value]);
  const { vertex } = await request(`vertex?${new URLSearchParams([["label", part("space").value], ...keys])}`);
  await refresh();
  drawing.clear();
  addVertex(vertex);
  showGraph(DETAILS_WIDTH);
  await expand(drawing.dots.get(vertex.elementId));
}

function showKeyFields() {
  const { key } = schema.key_spaces[part("space").value] || { key: [] };
  part("key").replaceChildren(...key.map(({ name }) => Object.assign(make("input", ""), { placeholder: name, ariaLabel: name })));
}

/** @type {(id: string, entries: object, sample: (name: string) => string) => void} */
function showLegend(id, entries, sample) {
  part(id).replaceChildren(...Object.entries(entries).filter(([, { count }]) => count).map(([name, { count }]) => {
    const row = button("", () => run(sample(name)));
    const dot = id === "labels" && outlineDrawing.dots.has(name) ? coloured(make("span", "dot"), name) : make("span", "dot");
    row.append(dot, make("span", "name", name), make("span", "count", count.toLocaleString("en")));
    return row;
  }));
}

async function drawSchema() {
  const { kinds, links } = await outline(schema);
  const drawn = kinds.sort((a, b) => b.count - a.count).slice(0, MOST_DRAWN);
  outlineDrawing.clear();
  for (const kind of drawn) {
    const radius = 20 + 3.5 * Math.log10(1 + kind.count);
    outlineDrawing.addDot({ id: kind.name, caption: kind.name, colour: colourOf(kind.name), radius, badge: brief(kind.count), data: kind });
  }
  links.slice(0, 4 * MOST_DRAWN).forEach((link, i) =>
    outlineDrawing.addLine({ id: String(i), source: link.from, target: link.to, caption: `${link.type} · ${brief(link.count)}`, data: link }));
  statuses.schema = `${drawn.length < kinds.length ? `The ${MOST_DRAWN} largest kinds. ` : ""}Digest ${schema.digest}`;
  showView("schema");
  outlineDrawing.settle(0);
}

/** Shows the store that is served now, if that is another. */
async function refresh() {
  const latest = await request("schema");
  if (schema && schema.digest === latest.digest) return;
  schema = latest;
  drawing.clear();
  drawing.draw();
  await drawSchema();
  const keyed = Object.keys(schema.key_spaces).filter((name) => schema.key_spaces[name].key.length);
  part("space").replaceChildren(...keyed.map((name) => new Option(name, name)));
  part("find").hidden = !keyed.length;
  part("vertex-count").textContent = schema.vertices.toLocaleString("en");
  part("edge-count").textContent = schema.edges.toLocaleString("en");
  showKeyFields();
  showLegend("labels", schema.labels, (label) => someVertices(withLabel(label)));
  showLegend("types", schema.edge_types, someEdges);
}

/** @type {(id: string, action: () => any) => void} */
function onSubmit(id, action) {
  part(id).addEventListener("submit", (event) => {
    event.preventDefault();
    guarded(action)();
  });
}

onSubmit("find", find);
onSubmit("ask", () => run(part("query").value.trim() || part("query").placeholder));
part("space").addEventListener("change", showKeyFields);
part("query").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  part("ask").requestSubmit();
});
for (const tab of document.querySelectorAll("nav button"))
  tab.addEventListener("click", () => showView(tab.getAttribute("data-view")));
addEventListener("hashchange", () => takePasswordFromLink() && guarded(refresh)());
takePasswordFromLink();
showView("schema");
guarded(refresh)();
