// Starts the page. Each module that it imports sets up its own controls.
import { takePasswordFromLink } from "./client.js";
import { typedQuery } from "./editor.js";
import "./find.js";
import "./overview.js";
import { guarded, onSubmit, showView } from "./page.js";
import { run } from "./result.js";
import { refresh } from "./store.js";

onSubmit("ask", () => run(typedQuery()));
addEventListener("hashchange", () => takePasswordFromLink() && guarded(refresh)());
takePasswordFromLink();
showView("schema");
guarded(refresh)();
