import { call } from "../api";
import { percent } from "../format";
import { useLoaded } from "../hooks";
import { Select } from "../parts/controls";
import { markPictures } from "../state/lessons";
import { classes, marks, referenceTo, sorter } from "../state/teaching";
import type { FileEntry } from "../types";
import { titleOfClass } from "./ClassFilter";

/** What the sorter makes of the picture in the viewer, and the way to put it right. */
export function PictureClass({ file, item }: { file: FileEntry; item: string }) {
  const labeller = sorter.value && referenceTo(sorter.value);
  const { value, error, busy } = useLoaded(
    (signal) => (labeller ? call("label", { items: [item], labeller }, signal) : undefined),
    [item, labeller],
  );
  const sorted = busy ? undefined : value?.pictures[0];
  if (classes.value.length === 0) return null;
  return (
    <section aria-label="Whole picture">
      <h2>Whole picture</h2>
      {sorted && (
        <p>
          {titleOfClass(sorted.class)}
          {sorted.class !== null && `, ${percent(sorted.confidence)} sure`}
        </p>
      )}
      {error && <p class="faint">{error}</p>}
      <Select
        label="Marked as"
        value={marks.value.get(item)?.toString()}
        choices={[
          ["", "Not marked"],
          ...classes.value.map(({ id, name }): [string, string] => [String(id), name]),
        ]}
        onChange={(id) => markPictures([{ item, hash: file.hash }], id ? Number(id) : null)}
      />
    </section>
  );
}
