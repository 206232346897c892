import { percent } from "../format";
import { Select } from "../parts/controls";
import { query } from "../state/route";
import { refine } from "../state/search";
import { sorter } from "../state/teaching";

/** What a filter calls the pictures that are unlike every class. */
export const NONE = "none";

export const titleOfClass = (name: string | null): string =>
  name === null || name === NONE ? "None of these" : name;

const CONFIDENCES = [0.5, 0.8, 0.9, 0.95];

export function ClassFilter() {
  if (!sorter.value) return null;
  const names = new Set([...sorter.value.classes.map(({ name }) => name), NONE]);
  return (
    <div class="pair">
      <Select
        label="Class"
        value={query.value.class?.[0]}
        choices={[
          ["", "Any"],
          ...[...names].map((name): [string, string] => [name, titleOfClass(name)]),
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
