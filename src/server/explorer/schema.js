// The schema as kinds of vertex and the edges between them.
import { query } from "./client.js";

/** @typedef {{name: string, count: number, properties: Object<string, string>}} Kind */
/** @typedef {{from: string, type: string, to: string, count: number}} Link */

const MOST_SURVEYED = 2e6;
const NO_LABEL = "(no label)";

/** @type {(labels: string[]) => string} */
export const kindOf = (labels) => (labels.length ? labels[0] : NO_LABEL);

/** @type {(name: string) => string} */
export const quoted = (name) => (/^[A-Za-z_]\w*$/.test(name) ? name : `\`${name.replace(/`/g, "``")}\``);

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
    kinds: spaces.map(([name, space]) => ({ name, count: space.count, properties: typesOf(space) })),
    links: Object.entries(schema.edge_types).flatMap(([type, { connections }]) => connections.map((each) => ({ ...each, type }))),
  };
}

/** @type {() => Promise<{kinds: Kind[], links: Link[]}>} */
async function byLabel() {
  /** @type {(name: string) => string} */
  const kind = (name) => `coalesce(labels(${name})[0], '${NO_LABEL}')`;
  const vertices = await query(`MATCH (v) RETURN ${kind("v")}, count(*)`);
  const edges = await query(`MATCH (a)-[e]->(b) RETURN ${kind("a")}, type(e), ${kind("b")}, count(*)`);
  return {
    kinds: vertices.data.values.map(([name, count]) => ({ name, count, properties: {} })),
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
  return named || schema.vertices + schema.edges > MOST_SURVEYED ? byKeySpace(schema) : byLabel();
}
