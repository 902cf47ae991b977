// The schema as kinds of vertex and the edges between them.
import { query } from "./client.js";

/** Its pattern matches its vertices as v. @typedef {{name: string, count: number, properties: Object<string, string>, pattern: string}} Kind */
/** @typedef {{from: string, type: string, to: string, count: number}} Link */

const MOST_SURVEYED = 2e6;
const MOST_SAMPLED = 1000;
const NO_LABEL = "(no label)";

/** @type {(labels: string[]) => string} */
export const kindOf = (labels) => (labels.length ? labels[0] : NO_LABEL);

/** @type {(name: string) => string} */
export const quoted = (name) => (/^[A-Za-z_]\w*$/.test(name) ? name : `\`${name.replace(/`/g, "``")}\``);

/** @type {(label: string) => string} */
export const withLabel = (label) => `(v:${quoted(label)})`;

/** A key space is a range of ids. @type {(space: {first: number, count: number}) => string} */
const within = ({ first, count }) => `(v) WHERE id(v) IN range(${first}, ${first + Math.min(count, MOST_SAMPLED) - 1})`;

/**
 * Each property of a key space or an edge type, and its types.
 * @param {{key?: {name: string, type: string}[], properties: object}} owner
 * @returns {Object<string, string>}
 */
export function typesOf({ key = [], properties }) {
  return Object.fromEntries([
    ...key.map(({ name, type }) => [name, `${type}, key`]),
    ...Object.entries(properties).map(([name, types]) => [name, Object.keys(types).join(" or ")]),
  ]);
}

/** @type {(schema: any) => {kinds: Kind[], links: Link[]}} */
function byKeySpace(schema) {
  const spaces = Object.entries(schema.key_spaces);
  return {
    kinds: spaces.map(([name, space]) =>
      ({ name, count: space.count, properties: typesOf(space), pattern: space.labels[0] === name ? withLabel(name) : within(space) })),
    links: Object.entries(schema.edge_types).flatMap(([type, { connections }]) => connections.map((each) => ({ ...each, type }))),
  };
}

/** A vertex counts for each of its labels. @type {(schema: any) => Promise<{kinds: Kind[], links: Link[]}>} */
async function byLabel(schema) {
  /** @type {(name: string) => string} */
  const kinds = (name) => `UNWIND CASE labels(${name}) WHEN [] THEN ['${NO_LABEL}'] ELSE labels(${name}) END AS ${name}Kind`;
  const vertices = await query(`MATCH (v) ${kinds("v")} RETURN vKind, count(*)`);
  const edges = await query(`MATCH (a)-[e]->(b) ${kinds("a")} ${kinds("b")} RETURN aKind, type(e), bKind, count(*)`);
  return {
    kinds: vertices.data.values.map(([name, count]) =>
      ({ name, count, properties: {}, pattern: name in schema.labels ? withLabel(name) : "(v:!%)" })),
    links: edges.data.values.map(([from, type, to, count]) => ({ from, type, to, count })),
  };
}

/**
 * Key spaces are the kinds, unless their names say nothing of their labels, as after Neo4j's or
 * Neptune's files. A graph that is small enough is then surveyed by label.
 * @param {any} schema
 */
export async function outline(schema) {
  const named = Object.entries(schema.key_spaces).every(([name, { labels }]) => labels[0] === name);
  return named || schema.vertices + schema.edges > MOST_SURVEYED ? byKeySpace(schema) : byLabel(schema);
}
