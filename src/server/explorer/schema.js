// What the store's schema says of the kinds of vertex, their properties, and the edges between them.
import { anyVertex, withIdFrom, withLabel, withoutLabel } from "./cypher.js";
import { rowsOf, schema } from "./store.js";
import { NO_LABEL } from "./text.js";

/** @typedef {import("./cypher.js").Properties} Properties */

/**
 * A label, a key space, or the vertices that have no label.
 * @typedef {object} Kind
 * @property {string} name
 * @property {number} count
 * @property {import("./cypher.js").Pattern} pattern
 * @property {string[]} spaces are the key spaces that it has vertices in
 */

/** @typedef {{from: Kind, type: string, to: Kind, count: number}} Link */

const MOST_SURVEYED = 2e6;

/**
 * Gathers the properties of some key spaces or edge types.
 * @type {(owners: any[]) => Properties}
 */
export function propertiesOf(owners) {
  const found = new Map();
  /** @type {(name: string, types: string[]) => void} */
  const add = (name, types) => found.set(name, [...new Set([...(found.get(name) || []), ...types])]);
  for (const { key = [], hidden_key, properties } of owners) {
    for (const { name, type } of hidden_key ? [] : key) add(name, [type]);
    for (const [name, counts] of Object.entries(properties)) add(name, Object.keys(counts));
  }
  return found;
}

/** @type {(kind: Kind) => any[]} */
export const spacesOf = (kind) => kind.spaces.map((name) => schema.key_spaces[name]);

/**
 * The schema lists properties by key space, so a kind that is only a part of one is looked through.
 * @type {(kind: Kind) => Promise<Properties>}
 */
export async function propertiesOfKind(kind) {
  const all = propertiesOf(spacesOf(kind));
  if (kind.count === spacesOf(kind).reduce((sum, { count }) => sum + count, 0)) return all;
  const used = new Set((await rowsOf(`MATCH ${kind.pattern("v")} UNWIND keys(v) AS k RETURN DISTINCT k`)).flat());
  return new Map([...all].filter(([name]) => used.has(name)));
}

/** Lists the labels or edge types that anything has. @type {(owners: Object<string, {count: number}>) => string[]} */
export const namesInUse = (owners) => Object.keys(owners).filter((name) => owners[name].count);

/** @type {() => Kind} */
export const allVertices = () =>
  ({ name: "", count: schema.vertices, pattern: anyVertex, spaces: Object.keys(schema.key_spaces) });

/** @type {(name: string) => Kind} */
export function labelKind(name) {
  const { count, key_spaces } = schema.labels[name];
  return { name, count, pattern: withLabel(name), spaces: Object.keys(key_spaces) };
}

/** A key space that no label names is a range of ids. @type {(name: string) => Kind} */
function spaceKind(name) {
  const { first, count, labels } = schema.key_spaces[name];
  return { name, count, pattern: labels[0] === name ? withLabel(name) : withIdFrom(first, count), spaces: [name] };
}

/** @type {() => {kinds: Kind[], links: Link[]}} */
function byKeySpace() {
  const kinds = new Map(Object.keys(schema.key_spaces).map((name) => [name, spaceKind(name)]));
  const links = Object.entries(schema.edge_types).flatMap(([type, { connections }]) =>
    connections.map(({ from, to, count }) => ({ from: kinds.get(from), type, to: kinds.get(to), count })));
  return { kinds: [...kinds.values()], links };
}

/** A vertex counts for each of its labels. @type {() => Promise<{kinds: Kind[], links: Link[]}>} */
async function byLabel() {
  /** @type {(name: string) => string} */
  const unwind = (name) => `UNWIND CASE labels(${name}) WHEN [] THEN [null] ELSE labels(${name}) END AS ${name}Kind`;
  const [[count]] = await rowsOf(`MATCH ${withoutLabel("v")} RETURN count(*)`);
  const rows = await rowsOf(`MATCH (a)-[e]->(b) ${unwind("a")} ${unwind("b")} RETURN aKind, type(e), bKind, count(*)`);
  const kinds = new Map(Object.keys(schema.labels).map((name) => [name, labelKind(name)]));
  kinds.set(null, { ...allVertices(), name: NO_LABEL, count, pattern: withoutLabel });
  return {
    kinds: [...kinds.values()].filter((kind) => kind.count),
    links: rows.map(([from, type, to, count]) => ({ from: kinds.get(from), type, to: kinds.get(to), count })),
  };
}

/**
 * Key spaces are the kinds, unless their names say nothing of their labels, as after Neo4j's or
 * Neptune's files. A graph that is small enough is then surveyed by label.
 */
export async function outline() {
  const areNamed = Object.entries(schema.key_spaces).every(([name, { labels }]) => labels[0] === name);
  return areNamed || schema.vertices + schema.edges > MOST_SURVEYED ? byKeySpace() : byLabel();
}
