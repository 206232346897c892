import { percent } from "../format";
import { Select } from "../parts/controls";
import { advice, chooseLabeller, labellers, referenceTo } from "../state/teaching";
import type { Labeller } from "../types";

/** How good the labeller is, with the way back to an earlier one. */
export function Report({ labeller }: { labeller: Labeller }) {
  const { accuracy, classes } = labeller;
  const choices = labellers.value.labellers.map((each): [string, string] => [
    referenceTo(each),
    `${each.name}, version ${each.version}`,
  ]);
  return (
    <section aria-label="Labeller">
      <h2>
        Labeller
        <Select
          label="Version"
          value={referenceTo(labeller)}
          choices={choices}
          onChange={chooseLabeller}
        />
      </h2>
      {accuracy !== null && <p>Right on {percent(accuracy)} of the tiles that it was tested on.</p>}
      {classes.map(({ name, colour, accuracy }) => (
        <div class="slider">
          <span>{name}</span>
          <span class="shares">
            <span style={{ width: percent(accuracy ?? 0), background: colour }} />
          </span>
          <span class="value">{accuracy === null ? "–" : percent(accuracy)}</span>
        </div>
      ))}
      {advice.value.map((warning) => (
        <p class="banner warning">{warning}</p>
      ))}
    </section>
  );
}
