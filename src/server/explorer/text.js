// Values as text.
import { Digits } from "./client.js";

/** @typedef {{elementId: string, labels: string[], key?: any[], properties: Object<string, any>}} Vertex */

/**
 * @typedef {object} Edge
 * @property {string} elementId
 * @property {string} type
 * @property {string} startNodeElementId
 * @property {string} endNodeElementId
 * @property {Object<string, any>} properties
 */

export const NO_LABEL = "(no label)";
const LONGEST_CAPTION = 120;
const CAPTIONS = ["name", "title", "displayname", "fullname", "username", "companyname", "lastname", "label", "code"];

/** @type {WeakMap<Edge, string[]>} The captions of an edge's ends, which the server does not send with it. */
export const endCaptions = new WeakMap();

/** @type {(text: string, most: number) => string} */
export function clip(text, most) {
  const letters = [...text.slice(0, 2 * most + 1)];
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : text;
}

/** @type {(vertex: Vertex) => string} */
export const kindOf = ({ labels }) => (labels.length ? labels[0] : NO_LABEL);

/**
 * The server sends a vertex or an edge as a map, which only its members tell from any other.
 * @type {(value: any, ...shapes: string[]) => boolean}
 */
const isElement = (value, ...shapes) =>
  Boolean(value) && typeof value.elementId === "string" && Object(value.properties) === value.properties &&
  shapes.includes(Object.keys(value).join(" "));

/** @type {(value: any) => boolean} */
export const isVertex = (value) =>
  isElement(value, "elementId labels properties", "elementId labels key_space key properties") &&
  Array.isArray(value.labels);

/** @type {(value: any) => boolean} */
export const isEdge = (value) => isElement(value, "elementId startNodeElementId endNodeElementId type properties");

/** @type {(count: number) => string} */
export const grouped = (count) => count.toLocaleString("en");

/** @type {(count: number, one: string, many?: string) => string} */
export const counted = (count, one, many = `${one}s`) => `${grouped(count)} ${count === 1 ? one : many}`;

/** @type {(count: number) => string} */
export const brief = (count) => count.toLocaleString("en", /** @type {object} */ ({ notation: "compact" }));

/** A key that is no property, as key() gives it. @type {(vertex: {key?: any[]}) => any} */
export const keyOf = ({ key }) => (key.length === 1 ? key[0] : key);

/** @type {(edge: Edge, isForward?: boolean) => string} */
function arrow(edge, isForward = true) {
  const inside = `[:${edge.type} ${literal(edge.properties)}]`;
  return isForward ? `-${inside}->` : `<-${inside}-`;
}

/** @type {(edge: Edge, from: Vertex, to: Vertex) => boolean} */
const leads = (edge, from, to) =>
  edge.startNodeElementId === from.elementId && edge.endNodeElementId === to.elementId;

/**
 * The server sends a path as the list of its vertices and the edges between them.
 * @type {(items: any[]) => boolean}
 */
const isPath = (items) =>
  items.length > 1 && items.length % 2 === 1 &&
  items.every((item, i) => (i % 2 ? isEdge(item) : isVertex(item))) &&
  items.every((item, i) =>
    i % 2 === 0 || leads(item, items[i - 1], items[i + 1]) || leads(item, items[i + 1], items[i - 1]));

/** @type {(items: any[]) => string} */
const pathLiteral = (items) =>
  items.map((item, i) => (i % 2 ? arrow(item, leads(item, items[i - 1], items[i + 1])) : literal(item))).join("");

/** @type {(vertex: Vertex) => string} */
function vertexLiteral(vertex) {
  const key = vertex.key ? `key ${literal(keyOf(vertex))} ` : "";
  return `(${vertex.labels.map((label) => `:${label}`).join("")} ${key}${literal(vertex.properties)})`;
}

/** @type {(value: any) => string} */
function literal(value) {
  if (isVertex(value)) return vertexLiteral(value);
  if (isEdge(value)) return (endCaptions.get(value) || ["", ""]).map((caption) => `(${caption})`).join(arrow(value));
  if (Array.isArray(value) && isPath(value)) return pathLiteral(value);
  if (Array.isArray(value)) return `[${value.map(literal).join(", ")}]`;
  if (value instanceof Digits) return String(value);
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  return `{${Object.entries(value).map(([key, item]) => `${key}: ${literal(item)}`).join(", ")}}`;
}

/** @type {(value: any) => string} */
export const textOf = (value) => (typeof value === "string" ? value : literal(value));

/** @type {(name: string) => string} */
const folded = (name) => name.toLowerCase().replace(/[ _-]/g, "");

/**
 * What people would call it, such as a Product's product_name; failing that, its key.
 * @param {Vertex} vertex
 */
export function captionOf({ labels, key, properties, elementId }) {
  const names = Object.keys(properties);
  const wanted = [...labels.flatMap((label) => [folded(`${label}name`), folded(`${label}title`)]), ...CAPTIONS];
  const best = [...wanted.map((each) => names.find((name) => folded(name) === each)), !key && names[0]].find(Boolean);
  if (!best && !key) return `#${elementId}`;
  return clip(textOf(best ? properties[best] : keyOf({ key })), LONGEST_CAPTION);
}
