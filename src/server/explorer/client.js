// Requests to the server, with the password.
import { part } from "./page.js";

const QUERY_API = "db/neo4j/query/v2";

/** A number as the server wrote it, where JavaScript's own would show another: 1.0, or a long int. */
export class Digits {
  /** @param {string} text */
  constructor(text) {
    this.text = text;
  }

  toString() {
    return this.text;
  }
}

/** @type {(key: string, value: unknown, context?: {source: string}) => unknown} */
const keepDigits = (key, value, context) =>
  typeof value === "number" && context && context.source !== String(value) ? new Digits(context.source) : value;

/**
 * A link has the password behind its #, which reaches no log. It is taken out of the address, and
 * answers any question for it that is open.
 * @returns {boolean} whether there was one
 */
export function takePasswordFromLink() {
  const password = new URLSearchParams(location.hash.slice(1)).get("password");
  if (password === null) return false;
  sessionStorage.setItem("password", (part("password").value = password));
  history.replaceState(null, "", location.pathname);
  part("login").close();
  return true;
}

/** @param {string} reason */
async function askForPassword(reason) {
  part("login-reason").textContent = reason;
  part("password").value = "";
  if (!part("login").open) part("login").showModal();
  await new Promise((resolve) => part("login").addEventListener("close", resolve, { once: true }));
  sessionStorage.setItem("password", part("password").value);
}

/** @param {Error} error */
function explainSilence(error) {
  if (error.name === "AbortError") throw error;
  throw new Error(`Nothing answers at ${location.host}. See that graphkiln serve still runs, and try again.`);
}

/** @type {(path: string, options: RequestInit, accept: string) => Promise<Response>} */
async function send(path, options, accept) {
  if (!sessionStorage.getItem("password")) await askForPassword("Give the password that the server was started with.");
  const bytes = new TextEncoder().encode(`graphkiln:${sessionStorage.getItem("password")}`);
  const headers = {
    Accept: accept,
    Authorization: `Basic ${btoa(String.fromCharCode(...bytes))}`,
    "Content-Type": "application/json",
  };
  const response = await fetch(path, { ...options, headers, credentials: "omit" }).catch(explainSilence);
  if (response.ok) return response;
  if (response.status !== 401) throw new Error((await response.json()).errors[0].message);
  await askForPassword("That is not the password.");
  return send(path, options, accept);
}

/** @type {(path: string, options?: RequestInit) => Promise<any>} */
export async function request(path, options = {}) {
  const response = await send(path, options, "application/json");
  return JSON.parse(await response.text(), keepDigits);
}

/**
 * Runs a query. Its answer gets the `digest` of the store that gave it.
 * @type {(statement: string, more: {parameters?: object, maxRows?: number}, signal?: AbortSignal) => Promise<any>}
 */
export async function query(statement, more, signal) {
  const answer = await request(QUERY_API, { method: "POST", body: JSON.stringify({ statement, ...more }), signal });
  return { ...answer, digest: answer.bookmarks[0].split(":")[1] };
}

/** @type {(statement: string, mediaType: string, signal: AbortSignal) => Promise<Response>} */
export const queryAsFile = (statement, mediaType, signal) =>
  send(QUERY_API, { method: "POST", body: JSON.stringify({ statement }), signal }, mediaType);
