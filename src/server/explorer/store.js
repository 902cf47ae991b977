// The store that is served. The server may switch to another, in which every id means something else.
import { query, request } from "./client.js";

/** @type {any} */
export let schema;

/** @type {(() => any)[]} */
const listeners = [];

/** @param {() => any} listener is called for the first store, and for each that replaces it */
export const onNewStore = (listener) => listeners.push(listener);

export async function refresh() {
  const latest = await request("schema");
  if (schema && schema.digest === latest.digest) return;
  schema = latest;
  await Promise.all(listeners.map((listener) => listener()));
}

/**
 * Passes on an answer to a request that named ids, unless another store gave it.
 * @type {(pending: Promise<any>) => Promise<any>}
 */
export async function fromSameStore(pending) {
  const { digest } = schema;
  const answer = await pending;
  if (answer.digest === digest) return answer;
  await refresh();
  throw new Error("Another store is served now. Find the vertex or run the query again.");
}

/** @type {(statement: string, parameters?: object, signal?: AbortSignal) => Promise<any[][]>} */
export const rowsOf = async (statement, parameters, signal) =>
  (await fromSameStore(query(statement, { parameters }, signal))).data.values;
