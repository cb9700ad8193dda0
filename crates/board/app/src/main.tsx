import { render } from "preact";
import { isPaired, pair } from "./api.ts";
import { App } from "./app.tsx";
import { Pairing } from "./views/pairing.tsx";
import { speak } from "./words.ts";
import "./styles/base.css";
import "./styles/shell.css";
import "./styles/views.css";
import "./styles/screen.css";

// The token leaves the address at once, so that no history entry or screenshot holds it.
if (pair(location.hash)) history.replaceState(null, "", "/");
addEventListener("hashchange", () => pair(location.hash) && location.replace("/"));
speak(navigator.language.slice(0, 2));
navigator.serviceWorker?.register("/worker.js");
render(isPaired() ? <App /> : <Pairing />, document.body);
