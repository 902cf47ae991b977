// The text of the queries that the page writes for its user, who may go on to edit them.

/** Each property's name and its types. @typedef {Map<string, string[]>} Properties */
/** It matches some vertices, under the name that it is given. @typedef {(name: string) => string} Pattern */

const SAMPLE = 25;
/** A search names each property, which is quickest, unless there are more than this. */
const MOST_NAMED = 100;
const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?(e[-+]?\d{1,2})?$/;

/** @type {(name: string) => string} */
const quoted = (name) => (/^[A-Za-z_]\w*$/.test(name) ? name : `\`${name.replace(/`/g, "``")}\``);

/** @type {(label: string) => Pattern} */
export const withLabel = (label) => (name) => `(${name}:${quoted(label)})`;

/** @type {Pattern} */
export const withoutLabel = (name) => `(${name}:!%)`;

/** @type {(first: number, count: number) => Pattern} */
export const withIdFrom = (first, count) => (name) => `(${name} WHERE ${first} <= id(${name}) < ${first + count})`;

/** @type {Pattern} */
export const anyVertex = (name) => `(${name})`;

/** @type {(pattern: Pattern) => string} */
export const someVertices = (pattern) => `MATCH ${pattern("v")} RETURN v LIMIT ${SAMPLE}`;

/** @type {(type: string, from?: Pattern, to?: Pattern) => string} */
export const someEdges = (type, from = anyVertex, to = anyVertex) =>
  `MATCH p = ${from("a")}-[:${quoted(type)}]->${to("b")} RETURN p LIMIT ${SAMPLE}`;

/** Tells whether Cypher reads the text as a number, which an int of over 64 bits is not. @param {string} text */
const isNumber = (text) =>
  NUMBER.test(text) && (/[.e]/.test(text) || BigInt.asIntN(64, BigInt(text)) === BigInt(text));

/**
 * Gives a condition on a value that has one of the types, or null if no such value can match.
 * A number must equal the text, and anything else is compared with it as text in lower case.
 * @type {(value: string, types: string[], operator: string, text: string) => string | null}
 */
function matches(value, types, operator, text) {
  const wanted = `${operator} toLower(${JSON.stringify(text)})`;
  if (types.every((type) => type === "int" || type === "float")) return isNumber(text) ? `${value} = ${text}` : null;
  if (types.every((type) => type === "string")) return `toLower(${value}) ${wanted}`;
  return `any(x IN [] + ${value} WHERE toLower(toStringOrNull(x)) ${wanted})`;
}

/** @type {(properties: Properties, hasHiddenKey: boolean, operator: string, text: string) => string} */
function anyMatches(properties, hasHiddenKey, operator, text) {
  const conditions = properties.size > MOST_NAMED
    ? [`any(k IN keys(v) WHERE ${matches("v[k]", ["any"], operator, text)})`]
    : [...properties].map(([name, types]) => matches(`v.${quoted(name)}`, types, operator, text));
  if (hasHiddenKey) conditions.push(matches("key(v)", ["any"], operator, text));
  return conditions.filter(Boolean).join(" OR ") || "false";
}

/**
 * Finds the vertices in whose properties the text occurs. Those in which it is a whole value come first.
 * @type {(pattern: Pattern, properties: Properties, hasHiddenKey: boolean, text: string) => string}
 */
export function search(pattern, properties, hasHiddenKey, text) {
  const [partly, wholly] = ["CONTAINS", "="].map((operator) => anyMatches(properties, hasHiddenKey, operator, text));
  const order = partly === wholly ? "" : `\nORDER BY coalesce(${wholly}, false) DESC`;
  return `MATCH ${pattern("v")}\nWHERE ${partly}\nRETURN v${order}`;
}
