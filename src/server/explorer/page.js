// The frame of the page: its views and their statuses, the details, and the line for a problem.

/** @type {(id: string) => any} */
export const part = (id) => document.getElementById(id);

/**
 * Makes an element. Strings among its children become text nodes, so stored text is never markup.
 * @type {(tag: string, properties: object, ...children: (Node | string)[]) => any}
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** @param {string} message */
export function complain(message) {
  part("problem").textContent = message;
  part("problem").hidden = false;
}

/**
 * Wraps what a control does, so that its failure is shown.
 * @type {(work: (...all: any[]) => any) => (...all: any[]) => Promise<void>}
 */
export const guarded = (work) => async (...all) => {
  part("problem").hidden = true;
  try {
    await work(...all);
  } catch (error) {
    if (error.name !== "AbortError") complain(error.message);
  }
};

/** @type {(className: string, action: () => any, ...children: (Node | string)[]) => HTMLButtonElement} */
export function button(className, action, ...children) {
  const onclick = () => made.ariaDisabled === "true" || guarded(action)();
  const made = make("button", { className, onclick }, ...children);
  return made;
}

/** Unlike `disabled`, this lets a button keep the focus. @type {(control: HTMLElement, isOn: boolean) => void} */
export const enable = (control, isOn) => control.setAttribute("aria-disabled", String(!isOn));

export const isTyping = () => document.activeElement.matches("textarea, input:not([type=checkbox])");

/** @type {(id: string, action: () => any) => void} */
export function onSubmit(id, action) {
  part(id).addEventListener("submit", (event) => {
    event.preventDefault();
    guarded(action)();
  });
}

/** @type {Object<string, string>} */
const statuses = {};

/** @type {(view: string, status: string) => void} */
export function setStatus(view, status) {
  statuses[view] = status;
  if (!part(view).hidden) part("status").textContent = status;
}

/** @param {string} view */
export function showView(view) {
  for (const tab of document.querySelectorAll("[data-view]")) {
    const name = tab.getAttribute("data-view");
    tab.setAttribute("aria-current", String(name === view));
    part(name).hidden = name !== view;
  }
  part("status").textContent = statuses[view] || "";
}

/** Opens or closes the sidebar of a narrow window. @param {boolean} isOpen */
export const showSidebar = (isOpen) => part("browse").setAttribute("aria-expanded", String(isOpen));

/** @type {any} The element that had the focus before the details opened. */
let opener;

/** @param {...Node} children */
export function showDetails(...children) {
  const details = part("details");
  if (!details.contains(document.activeElement)) opener = document.activeElement;
  details.lastElementChild.replaceWith(make("div", {}, ...children));
  details.hidden = false;
  if (!isTyping()) details.focus({ preventScroll: true });
}

/**
 * Waits for what goes under a heading of the details, and says there if that cannot be had.
 * @type {(heading: HTMLElement, pending: any) => Promise<any>}
 */
export const awaitFor = (heading, pending) => Promise.resolve(pending).catch((error) => {
  heading.append(" failed");
  throw error;
});

export function closeDetails() {
  const details = part("details");
  if (details.hidden) return;
  if (details.contains(document.activeElement)) opener.focus({ preventScroll: true });
  details.hidden = true;
  details.lastElementChild.replaceChildren();
  details.dispatchEvent(new Event("close"));
}

for (const tab of document.querySelectorAll("[data-view]")) {
  tab.addEventListener("click", () => {
    closeDetails();
    showView(tab.getAttribute("data-view"));
  });
}
part("browse").addEventListener("click", () => showSidebar(part("browse").getAttribute("aria-expanded") !== "true"));
part("close").addEventListener("click", closeDetails);
addEventListener("keydown", (event) => {
  if (event.key !== "Escape" || part("details").hidden) return;
  event.preventDefault();
  closeDetails();
});
