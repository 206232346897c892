import { render } from "preact";
import { App } from "./App";
import { ignoreSecondClicks } from "./doubleClicks";
import { watchServer } from "./state/collection";
import "./styles/page.css";

ignoreSecondClicks();
void watchServer();
render(<App />, document.body.appendChild(document.createElement("div")));
