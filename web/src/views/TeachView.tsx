import { useState } from "preact/hooks";
import { useShortcuts } from "../hooks";
import { Button } from "../parts/controls";
import { ActiveFilters } from "../search/ActiveFilters";
import { Browse } from "../search/Browse";
import { redoLesson, undoLesson } from "../state/lessons";
import { labeller } from "../state/teaching";
import { Classes } from "../teach/Classes";
import { Painted } from "../teach/Painted";
import { Suggestions } from "../teach/Suggestions";

type Tab = "Pictures" | "Painted" | "Least sure tiles";

export function TeachView() {
  const [tab, setTab] = useState<Tab>("Pictures");
  useShortcuts({ "Control+z": undoLesson, "Control+Shift+z": redoLesson, "Control+y": redoLesson });
  const tabButton = (name: Tab) => (
    <Button label={name} pressed={tab === name} onClick={() => setTab(name)} />
  );
  return (
    <>
      <aside class="panel" aria-label="Teach">
        <Classes />
      </aside>
      <main>
        <div class="tabs">
          {tabButton("Pictures")}
          {tabButton("Painted")}
          {labeller.value && tabButton("Least sure tiles")}
          {tab === "Least sure tiles" && <ActiveFilters />}
        </div>
        {tab === "Pictures" && <Browse action="open" hint="Open a picture to paint its tiles." />}
        {tab === "Painted" && <Painted />}
        {tab === "Least sure tiles" && <Suggestions />}
      </main>
    </>
  );
}
