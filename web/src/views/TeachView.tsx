import { useState } from "preact/hooks";
import { Button } from "../parts/controls";
import { Browse } from "../search/Browse";
import { labeller } from "../state/teaching";
import { Classes } from "../teach/Classes";
import { Suggestions } from "../teach/Suggestions";

export function TeachView() {
  const [isReviewing, setReviewing] = useState(false);
  return (
    <>
      <aside class="panel" aria-label="Teach">
        <Classes />
      </aside>
      <main>
        {labeller.value && (
          <div class="tabs">
            <Button label="Pictures" pressed={!isReviewing} onClick={() => setReviewing(false)} />
            <Button
              label="Least sure tiles"
              pressed={isReviewing}
              onClick={() => setReviewing(true)}
            />
          </div>
        )}
        {isReviewing ? (
          <Suggestions />
        ) : (
          <Browse action="open" hint="Open a picture to paint its tiles." />
        )}
      </main>
    </>
  );
}
