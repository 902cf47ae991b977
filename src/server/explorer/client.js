// Requests to the server, with the password.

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
  typeof value === "number" && context && context.source !== String(value)
    ? new Digits(context.source)
    : value;

const dialog = /** @type {HTMLDialogElement} */ (document.getElementById("login"));
const field = /** @type {HTMLInputElement} */ (document.getElementById("password"));

/**
 * A link has the password behind its #, which reaches no log. It is taken out of the address, and
 * answers any question for it that is open.
 * @returns {boolean} whether there was one
 */
export function takePasswordFromLink() {
  const password = new URLSearchParams(location.hash.slice(1)).get("password");
  if (password === null) return false;
  sessionStorage.setItem("password", (field.value = password));
  history.replaceState(null, "", location.pathname);
  dialog.close();
  return true;
}

/** @param {string} reason */
function askForPassword(reason) {
  document.getElementById("login-reason").textContent = reason;
  field.value = "";
  if (!dialog.open) dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => resolve(sessionStorage.setItem("password", field.value)), { once: true }));
}

/**
 * @param {string} path
 * @param {RequestInit} options
 * @returns {Promise<any>}
 */
export async function request(path, options = {}) {
  if (!sessionStorage.getItem("password")) await askForPassword("Give the password that the server was started with.");
  const bytes = new TextEncoder().encode(`graphkiln:${sessionStorage.getItem("password")}`);
  const headers = { Authorization: `Basic ${btoa(String.fromCharCode(...bytes))}`, "Content-Type": "application/json" };
  const response = await fetch(path, { ...options, headers, credentials: "omit" }).catch((error) => {
    throw error.name === "AbortError" ? error : new Error(`Nothing answers at ${location.host}. See that graphkiln serve still runs, and try again.`);
  });
  if (response.status === 401) {
    await askForPassword("That is not the password.");
    return request(path, options);
  }
  const body = JSON.parse(await response.text(), keepDigits);
  if (!response.ok) throw new Error(body.errors[0].message);
  return body;
}

/**
 * @param {string} statement
 * @param {{parameters?: object, maxRows?: number}} more
 * @param {AbortSignal} [signal]
 */
export function query(statement, more = {}, signal = undefined) {
  return request("db/neo4j/query/v2", { method: "POST", body: JSON.stringify({ statement, ...more }), signal });
}
