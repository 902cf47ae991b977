// Values as text and as parts of the page. Stored text only ever becomes text nodes.
import { Digits } from "./client.js";

/** @typedef {{elementId: string, labels: string[], key?: any[], properties: Object<string, any>}} Vertex */
/** @typedef {{elementId: string, type: string, startNodeElementId: string, endNodeElementId: string, ends?: string[], properties: Object<string, any>}} Edge */

const PALETTE = ["#e8743b", "#3d8bd4", "#2fa37a", "#9a66d2", "#d9558a", "#c39a1c", "#2aa3b5", "#7c8798", "#6a9a2d", "#5c62d6", "#a8603c", "#c0413f"];
const CAPTIONS = ["name", "title", "displayname", "fullname", "username", "companyname", "lastname", "label", "code"];

/** @type {Map<string, string>} */
const colours = new Map();

/** @param {string} label */
export function colourOf(label) {
  if (!colours.has(label)) colours.set(label, PALETTE[colours.size % PALETTE.length]);
  return colours.get(label);
}

/** @type {(value: any) => boolean} */
const isElement = (value) =>
  Boolean(value) && typeof value.elementId === "string" && Boolean(value.properties);

/** @type {(value: any) => boolean} */
export const isVertex = (value) => isElement(value) && Array.isArray(value.labels);

/** @type {(value: any) => boolean} */
export const isEdge = (value) => isElement(value) && typeof value.startNodeElementId === "string";

/** @type {(count: number, one: string, many?: string) => string} */
export const counted = (count, one, many = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

/** @type {(count: number) => string} */
export const brief = (count) => count.toLocaleString("en", /** @type {object} */ ({ notation: "compact" }));

/** A key that is no property, as key() gives it. @type {(vertex: {key?: any[]}) => any} */
const keyOf = ({ key }) => (key.length === 1 ? key[0] : key);

/** @type {(edge: Edge, isForward?: boolean) => string} */
function arrow(edge, isForward = true) {
  const inside = `[:${edge.type} ${literal(edge.properties)}]`;
  return isForward ? `-${inside}->` : `<-${inside}-`;
}

/** @type {(edge: Edge, from: Vertex, to: Vertex) => boolean} */
const leads = (edge, from, to) => edge.startNodeElementId === from.elementId && edge.endNodeElementId === to.elementId;

/** The server sends a path as the list of its vertices and the edges between them. @type {(items: any[]) => boolean} */
const isPath = (items) =>
  items.length > 1 && items.length % 2 === 1 &&
  items.every((item, i) => (i % 2 ? isEdge(item) : isVertex(item))) &&
  items.every((item, i) => i % 2 === 0 || leads(item, items[i - 1], items[i + 1]) || leads(item, items[i + 1], items[i - 1]));

/** @type {(value: any) => string} */
function literal(value) {
  if (isVertex(value)) return `(${value.labels.map((label) => `:${label}`).join("")} ${value.key ? `key ${literal(keyOf(value))} ` : ""}${literal(value.properties)})`;
  if (isEdge(value)) return (value.ends || ["", ""]).map((caption) => `(${caption})`).join(arrow(value));
  if (Array.isArray(value) && isPath(value))
    return value.map((item, i) => (i % 2 ? arrow(item, leads(item, value[i - 1], value[i + 1])) : literal(item))).join("");
  if (Array.isArray(value)) return `[${value.map(literal).join(", ")}]`;
  if (value instanceof Digits) return String(value);
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  return `{${Object.entries(value).map(([key, item]) => `${key}: ${literal(item)}`).join(", ")}}`;
}

/** @type {(value: any) => string} */
const text = (value) => (typeof value === "string" ? value : literal(value));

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
  if (!best && key) return text(keyOf({ key }));
  return best ? text(properties[best]) : `#${elementId}`;
}

/** @type {(tag: string, className: string, ...children: (Node | string)[]) => HTMLElement} */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/** @type {(element: HTMLElement, label: string) => HTMLElement} */
export function coloured(element, label) {
  element.style.background = colourOf(label);
  return element;
}

/** @param {Object<string, any>} properties */
export function propertyTable(properties) {
  const rows = Object.entries(properties).map(([name, value]) => make("tr", "", make("th", "", name), make("td", "", text(value))));
  return make("table", "", ...rows);
}

/** Its properties, after its key if that is not among them. @param {Vertex} vertex */
export const vertexTable = (vertex) => propertyTable({ ...(vertex.key && { "key()": keyOf(vertex) }), ...vertex.properties });

/** @typedef {{operatorType: string, arguments: Record<string, any>, children?: Step[]}} Step */

/** Lists a plan's steps in the order in which they run. @param {Step} plan */
export function planData(plan) {
  /** @type {(step: Step) => Step[]} */
  const stepsOf = (step) => [...(step.children || []).flatMap(stepsOf), step];
  const steps = stepsOf(plan);
  const columns = [["Details", "detail"], ["EstimatedRows", "estimated rows"], ["Rows", "rows"], ["Time", "ns"]]
    .filter(([key]) => steps.some((step) => key in step.arguments));
  return {
    fields: ["step", ...columns.map(([, name]) => name)],
    values: steps.map((step) => [step.operatorType, ...columns.map(([key]) => (key in step.arguments ? step.arguments[key] : ""))]),
  };
}

/** @param {{fields: string[], values: any[][]}} data */
export function resultTable({ fields, values }) {
  /** @type {(value: any) => string} */
  const kind = (value) => (typeof value === "number" || value instanceof Digits ? "number" : typeof value === "string" ? "" : "other");
  const heading = fields.map((name, i) => make("th", values.length && kind(values[0][i]) === "number" ? "number" : "", name));
  const rows = values.map((row) => make("tr", "", ...row.map((value) => make("td", kind(value), text(value)))));
  return make("table", "", make("thead", "", make("tr", "", ...heading)), make("tbody", "", ...rows));
}
