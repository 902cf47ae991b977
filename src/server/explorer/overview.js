// The store at a glance: the Schema view, the sidebar's labels and edge types, and their details.
import { someEdges, someVertices } from "./cypher.js";
import { Drawing } from "./drawing.js";
import { awaitFor, button, make, part, setStatus, showDetails } from "./page.js";
import { run } from "./result.js";
import { labelKind, namesInUse, outline, propertiesOf, propertiesOfKind } from "./schema.js";
import { bullet, colourOf, legendEntry, propertyTable, tag } from "./show.js";
import { onNewStore, schema } from "./store.js";
import { brief, counted, grouped } from "./text.js";

/** @typedef {import("./schema.js").Kind} Kind */

const MOST_KINDS = 300;
const MOST_LINKS = 1200;

const drawing = new Drawing("schema", 150);

/** @type {(title: HTMLElement, count: string, sample: string, properties: any) => Promise<void>} */
async function describe(title, count, sample, properties) {
  const heading = make("h2", {}, "Listing its properties…");
  showDetails(title, make("h3", {}, count, button("plain sample", () => run(sample), "Show some")), heading);
  const entries = [...(await awaitFor(heading, properties))].map(([name, types]) => [name, types.join(" or ")]);
  heading.textContent = counted(entries.length, "property", "properties");
  heading.after(propertyTable(entries));
}

/** @type {(kind: Kind) => Promise<void>} */
const describeKind = (kind) => describe(
  tag(kind.name, kind.name), counted(kind.count, "vertex", "vertices"), someVertices(kind.pattern),
  propertiesOfKind(kind));

/** Without its ends, it describes all edges of the type. @param {Partial<import("./schema.js").Link>} link */
function describeEdges({ from, type, to, count }) {
  const ends = from ? ` from ${from.name} to ${to.name}` : "";
  const sample = from ? someEdges(type, from.pattern, to.pattern) : someEdges(type);
  return describe(tag(type), `${counted(count, "edge")}${ends}`, sample, propertiesOf([schema.edge_types[type]]));
}

/** @param {string} name */
function labelEntry(name) {
  const kind = labelKind(name);
  const action = () => Promise.all([run(someVertices(kind.pattern)), describeKind(kind)]);
  return button("", action, ...legendEntry(bullet(name), name, kind.count));
}

/** @param {string} type */
function typeEntry(type) {
  const { count } = schema.edge_types[type];
  const action = () => Promise.all([run(someEdges(type)), describeEdges({ type, count })]);
  return button("", action, ...legendEntry(bullet(), type, count));
}

function showLegend() {
  part("vertex-count").textContent = grouped(schema.vertices);
  part("edge-count").textContent = grouped(schema.edges);
  part("labels").replaceChildren(...namesInUse(schema.labels).map(labelEntry));
  part("types").replaceChildren(...namesInUse(schema.edge_types).map(typeEntry));
}

async function drawSchema() {
  drawing.clear();
  setStatus("schema", "Counting…");
  const { kinds, links } = await outline().finally(() => setStatus("schema", ""));
  /** @type {(kind: Kind) => string} */
  const idOf = (kind) => kind.pattern("");
  /** @type {(items: any[], most: number) => any[]} */
  const largest = (items, most) => items.sort((a, b) => b.count - a.count).slice(0, most);
  for (const kind of largest(kinds, MOST_KINDS)) {
    const { name, count } = kind;
    const radius = 20 + 3.5 * Math.log10(1 + count);
    drawing.addDot({
      id: idOf(kind), caption: name, colour: colourOf(name), radius, badge: brief(count), data: kind,
    });
  }
  largest(links, MOST_LINKS).forEach((link, i) => {
    const caption = `${link.type} · ${brief(link.count)}`;
    drawing.addLine({ id: String(i), source: idOf(link.from), target: idOf(link.to), caption, data: link });
  });
  const isWhole = kinds.length <= MOST_KINDS && links.length <= MOST_LINKS;
  const remark = isWhole ? "" : "Only the largest parts are drawn. ";
  setStatus("schema", `${schema.vertices ? remark : "The store is empty. "}Digest ${schema.digest}`);
  drawing.settle();
}

drawing.open = ({ source, data }) => (source ? describeEdges(data) : describeKind(data));
onNewStore(showLegend);
onNewStore(drawSchema);
