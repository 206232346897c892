import { Keyboard } from "lucide-preact";
import { useState } from "preact/hooks";
import { useShortcuts } from "../hooks";
import { Button } from "./controls";
import { Dialog } from "./Dialog";

const KEYS = {
  "← ↑ → ↓": "Move in a grid",
  O: "Open",
  S: "Find similar",
  "Y, N": "More or less like this",
  "Ctrl-Z": "Undo",
  "/": "Search by words",
  "J, K": "Next or previous, in the viewer",
  "+, −, arrows": "Zoom and pan in a picture",
  "Space, ←, →": "Pause and seek in a video",
  "W, M, L": "Watch a video; move; show the labels",
  B: "Draw a box; Enter takes the middle of the view",
  P: "Paint; Enter paints the middle of the view",
  "Shift-drag": "Move while drawing or painting",
  "1 to 9, 0": "Choose a class, or the eraser",
};

export function Keys() {
  const [isOpen, setOpen] = useState(false);
  useShortcuts({ "?": () => setOpen(true) });
  return (
    <span class="keys">
      <Button look="icon" icon={Keyboard} label="Keys" shortcut="?" onClick={() => setOpen(true)} />
      {isOpen && (
        <Dialog label="Keys" onClose={() => setOpen(false)}>
          <h2>Keys</h2>
          <dl class="facts">
            {Object.entries(KEYS).map(([keys, meaning]) => (
              <>
                <dt>
                  <kbd>{keys}</kbd>
                </dt>
                <dd>{meaning}</dd>
              </>
            ))}
          </dl>
          <footer>
            <Button label="Close" onClick={() => setOpen(false)} />
          </footer>
        </Dialog>
      )}
    </span>
  );
}
