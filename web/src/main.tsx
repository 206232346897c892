import { render } from "preact";
import { App } from "./App";
import { watchServer } from "./state/collection";
import "./styles/page.css";

void watchServer();
render(<App />, document.body.appendChild(document.createElement("div")));
