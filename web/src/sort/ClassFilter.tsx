import { percent } from "../format";
import { Select } from "../parts/controls";
import { query } from "../state/route";
import { refine } from "../state/search";
import { sorter } from "../state/teaching";
import type { Sorter } from "../types";

/** What a filter calls the pictures that are unlike every class. */
const NONE = "none";

export const titleOfClass = (name: string | null): string =>
  name === null || name === NONE ? "None of these" : name;

/** The filter counts a class that is called "none" with the pictures of no class. */
export const outcomesOf = ({ classes }: Sorter): { name: string; colour?: string }[] => [
  ...classes.filter(({ name }) => name.toLowerCase() !== NONE),
  { name: NONE },
];

const CONFIDENCES = [0.5, 0.8, 0.9, 0.95];

export function ClassFilter() {
  if (!sorter.value) return null;
  return (
    <div class="pair">
      <Select
        label="Class"
        value={query.value.class?.[0]}
        choices={[
          ["", "Any"],
          ...outcomesOf(sorter.value).map(({ name }): [string, string] => [
            name,
            titleOfClass(name),
          ]),
        ]}
        onChange={(name) => refine({ class: name ? [name] : undefined })}
      />
      <Select
        label="Confidence"
        value={query.value.confidence?.toString()}
        choices={[
          ["", "Any"],
          ...CONFIDENCES.map((least): [string, string] => [
            String(least),
            `${percent(least)} or more`,
          ]),
        ]}
        onChange={(least) => refine({ confidence: least ? Number(least) : undefined })}
      />
    </div>
  );
}
