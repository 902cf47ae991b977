// The form that finds vertices, by the values of their properties or by a whole key.
import { search } from "./cypher.js";
import { guarded, make, onSubmit, part } from "./page.js";
import { lookUp, run } from "./result.js";
import { allVertices, labelKind, namesInUse, propertiesOf, propertiesOfKind, spacesOf } from "./schema.js";
import { onNewStore, schema } from "./store.js";

/** @typedef {import("./schema.js").Kind} Kind */
/** @typedef {import("./cypher.js").Properties} Properties */

/**
 * One way to search, which is an option of the form.
 * @typedef {{name: string, fields: string[], find: (texts: string[]) => Promise<void>}} Way
 */

/** @type {(kind: Kind, name: string, properties: Properties, withKey: boolean) => Way} */
const byValue = (kind, name, properties, withKey) => ({
  name,
  fields: ["A value, or a part of one"],
  find: ([text]) => run(search(kind.pattern, properties, withKey, text.trim()), true),
});

/** @type {(space: string) => Way} */
function byKey(space) {
  const fields = schema.key_spaces[space].key.map(({ name }) => name);
  return { name: `Key of ${space}: ${fields.join(", ")}`, fields, find: (texts) => lookUp(space, texts) };
}

/** @type {() => Way} */
const chosenWay = () => part("property").selectedOptions[0].way;

/** It keeps what has been typed. */
function showFields() {
  const old = [...part("wanted").children];
  const fields = chosenWay().fields.map((name, i, { length }) =>
    Object.assign(old[i] || make("input", {}), { placeholder: name, ariaLabel: name, required: length === 1 }));
  old.slice(fields.length).forEach((field) => field.remove());
  part("wanted").append(...fields.slice(old.length));
}

/** @type {(way: Way) => HTMLOptionElement} */
const optionFor = (way) => make("option", { way }, way.name);

/** The options that need no query come at once, and those for the properties follow. */
async function showWays() {
  const kind = part("label").selectedIndex ? labelKind(part("label").value) : allVertices();
  const spaces = spacesOf(kind);
  const any = optionFor(byValue(kind, "Any property", propertiesOf(spaces), spaces.some((space) => space.hidden_key)));
  const keyed = kind.spaces.filter((space) => schema.key_spaces[space].key.length);
  part("property").replaceChildren(any, ...keyed.map((space) => optionFor(byKey(space))));
  showFields();
  const properties = [...(await propertiesOfKind(kind))];
  if (any.isConnected)
    any.after(...properties.map(([name, types]) => optionFor(byValue(kind, name, new Map([[name, types]]), false))));
}

onNewStore(() => {
  const labels = namesInUse(schema.labels);
  part("label").replaceChildren(new Option("Any label"), ...labels.map((name) => new Option(name, name)));
  return showWays();
});
onSubmit("find", () => chosenWay().find([...part("wanted").children].map((field) => field.value)));
part("label").addEventListener("change", guarded(showWays));
part("property").addEventListener("change", showFields);
