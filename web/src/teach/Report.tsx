import { Scale } from "lucide-preact";
import { useState } from "preact/hooks";
import { percent } from "../format";
import { Button, Select, Warnings } from "../parts/controls";
import {
  advice,
  chooseLabeller,
  referenceTo,
  titleOfLabeller,
  versionsOf,
} from "../state/teaching";
import type { Labeller } from "../types";
import { Comparison } from "./Comparison";

export function Versions(props: {
  kind: "tiles" | "pictures";
  current: Pick<Labeller, "name" | "version">;
}) {
  return (
    <Select
      label="Version"
      value={referenceTo(props.current)}
      choices={versionsOf(props.kind).map((each) => [referenceTo(each), titleOfLabeller(each)])}
      onChange={chooseLabeller}
    />
  );
}

/** How good the labeller is, with the way back to an earlier one. */
export function Report({ labeller }: { labeller: Labeller }) {
  const { accuracy, held_out, classes } = labeller;
  const [isComparing, setComparing] = useState(false);
  return (
    <section aria-label="Labeller">
      <h2>
        Labeller
        <Versions kind="tiles" current={labeller} />
      </h2>
      {accuracy !== null && (
        <p>
          Right on {percent(accuracy)} of the tiles in its own test, on held-out {held_out}.
        </p>
      )}
      {classes.map(({ name, colour, accuracy }) => (
        <div class="slider">
          <span>{name}</span>
          <span class="shares">
            <span style={{ width: percent(accuracy ?? 0), background: colour }} />
          </span>
          <span class="value">{accuracy === null ? "–" : percent(accuracy)}</span>
        </div>
      ))}
      {versionsOf("tiles").length > 1 && (
        <Button icon={Scale} label="Compare on one test" onClick={() => setComparing(true)} />
      )}
      {isComparing && (
        <Comparison current={referenceTo(labeller)} onClose={() => setComparing(false)} />
      )}
      <Warnings of={advice.value} />
    </section>
  );
}
