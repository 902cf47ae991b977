// Buttons that save a query's rows. The server runs it again, to its end, and writes the file.
import { queryAsFile } from "./client.js";
import { button, complain, make } from "./page.js";
import { counted } from "./text.js";

const FORMATS = [
  { name: "CSV", mediaType: "text/csv", extension: "csv" },
  { name: "JSON lines", mediaType: "application/x-ndjson", extension: "jsonl" },
];

/** @type {(text: string, format: typeof FORMATS[0], signal: AbortSignal) => Promise<void>} */
async function download(text, { mediaType, extension }, signal) {
  const response = await queryAsFile(text, mediaType, signal);
  const href = URL.createObjectURL(await response.blob());
  make("a", { href, download: `result.${extension}` }).click();
  URL.revokeObjectURL(href);
  const guarded = Number(response.headers.get("Graphkiln-Guarded-Values"));
  if (guarded)
    complain(`A ' was put before ${counted(guarded, "value")} that a spreadsheet would take for a formula. ` +
      "JSON lines have every value as it is.");
}

/** A second click stops the download, and nothing else does. @type {(text: string, format: any) => HTMLElement} */
function downloadButton(text, format) {
  /** @type {AbortController | undefined} */
  let running;
  /** @type {(controller?: AbortController) => void} */
  const setRunning = (controller) => {
    running = controller;
    made.textContent = running ? `Stop ${format.name}` : format.name;
  };
  const made = button(`plain ${format.extension}`, () => {
    if (running) return running.abort();
    setRunning(new AbortController());
    return download(text, format, running.signal).finally(setRunning);
  }, format.name);
  return made;
}

/** @type {(text: string) => HTMLElement} */
export const downloadButtons = (text) =>
  make("div", { className: "actions" }, "Download all rows", ...FORMATS.map((format) => downloadButton(text, format)));
