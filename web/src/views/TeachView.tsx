import { useShortcuts } from "../hooks";
import { Button } from "../parts/controls";
import { ActiveFilters } from "../search/ActiveFilters";
import { Browse } from "../search/Browse";
import { redoLesson, undoLesson } from "../state/lessons";
import { journey, route } from "../state/route";
import { labeller } from "../state/teaching";
import { Classes } from "../teach/Classes";
import { Painted } from "../teach/Painted";
import { Suggestions } from "../teach/Suggestions";

const TABS = { pictures: "Pictures", painted: "Painted", doubtful: "Least sure tiles" };

export function TeachView() {
  const { tab = "pictures" } = route.value;
  useShortcuts({ "Control+z": undoLesson, "Control+Shift+z": redoLesson, "Control+y": redoLesson });
  const tabButton = (name: keyof typeof TABS) => (
    <Button
      label={TABS[name]}
      pressed={tab === name}
      onClick={() => journey.visit({ tab: name })}
    />
  );
  return (
    <>
      <aside class="panel" aria-label="Teach">
        <Classes />
      </aside>
      <main>
        <div class="tabs">
          {tabButton("pictures")}
          {tabButton("painted")}
          {labeller.value && tabButton("doubtful")}
          {tab === "doubtful" && <ActiveFilters />}
        </div>
        {tab === "pictures" && <Browse action="open" hint="Open a picture to paint its tiles." />}
        {tab === "painted" && <Painted />}
        {tab === "doubtful" && <Suggestions />}
      </main>
    </>
  );
}
