// The one query that is running, and the button that stops it. The server ends a query
// when its connection closes.
import { part, setStatus } from "./page.js";

/** @type {AbortController | undefined} */
let running;

function hideStop() {
  if (document.activeElement === part("stop")) part("query").focus();
  part("stop").hidden = true;
}

/**
 * Runs some work in place of any other, and counts its seconds in the status of some views. The
 * work sets their status when it succeeds.
 * @type {(views: string[], work: (signal: AbortSignal) => Promise<void>) => Promise<void>}
 */
export async function perform(views, work) {
  if (running) running.abort();
  const task = (running = new AbortController());
  const start = performance.now();
  /** @type {(status: string) => void} */
  const report = (status) => views.forEach((view) => task === running && setStatus(view, status));
  const clock = setInterval(() => report(`Running… ${Math.round((performance.now() - start) / 1000)} s`), 1000);
  report("Running…");
  part("stop").hidden = false;
  try {
    await work(task.signal);
  } catch (error) {
    report(task.signal.aborted ? "The query was stopped" : "The query failed");
    throw error;
  } finally {
    clearInterval(clock);
    if (task === running) hideStop();
  }
}

const stop = () => running && running.abort();

part("stop").addEventListener("click", stop);
addEventListener("keydown", (event) => event.key === "Escape" && !event.defaultPrevented && stop());
