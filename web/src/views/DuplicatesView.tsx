import { CopyCheck, Download, TriangleAlert } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { nameOf } from "../address";
import { call, post, saveAs } from "../api";
import { countOf, day, fileSize } from "../format";
import { useLoaded } from "../hooks";
import { Button, Notice } from "../parts/controls";
import { Thumbnail } from "../parts/Thumbnail";
import { Waiting } from "../parts/Waiting";
import { ActiveFilters } from "../search/ActiveFilters";
import { placeOf, status } from "../state/collection";
import { openViewer, query } from "../state/route";
import { filterOf, sequence } from "../state/search";
import { attempt } from "../state/toasts";
import type { Copy } from "../types";

const PAGE = 40;

function Member({ item, path, content, width, height, bytes, date, identical, reason }: Copy) {
  return (
    <button class="copy" title={path} onClick={() => openViewer(item)}>
      <Thumbnail item={item} content={content} />
      <span>
        <span class={`tag ${reason ? "best" : ""}`}>
          {reason ? `Best: ${reason}` : identical ? "The same bytes" : "A changed copy"}
        </span>
        <strong>{nameOf(path)}</strong>
        <span class="faint">{placeOf(path)}</span>
        <span class="faint">{`${width} × ${height}, ${fileSize(bytes)}, ${day(date)}`}</span>
      </span>
    </button>
  );
}

function Groups({ groups }: { groups: Copy[][] }) {
  const [shown, setShown] = useState(PAGE);
  if (groups.length === 0) {
    return (
      <Notice icon={CopyCheck} title="No duplicates">
        <p>No file here is a copy of another.</p>
      </Notice>
    );
  }
  return (
    <div class="scrolling">
      {groups.slice(0, shown).map((group) => (
        <section class="group" key={group[0]?.item}>
          {group.map((copy) => (
            <Member key={copy.item} {...copy} />
          ))}
        </section>
      ))}
      {groups.length > shown && <Button label="Show more" onClick={() => setShown(shown + PAGE)} />}
    </div>
  );
}

export function DuplicatesView() {
  const filter = filterOf(query.value);
  const { value, error, busy } = useLoaded(
    (signal) => call("duplicates", filter, signal),
    [filter, status.value?.indexing],
  );
  const groups = busy ? undefined : value?.details;
  useEffect(() => void (sequence.value = groups?.flat().map(({ item }) => item) ?? []), [groups]);
  const download = () => saveAs("copies.csv", post("duplicates", { ...filter, csv: true }));
  const spare = groups?.flatMap((group) => group.slice(1)) ?? [];
  const spareBytes = spare.reduce((sum, copy) => sum + copy.bytes, 0);
  return (
    <main>
      <div class="toolbar">
        <h1>{groups ? `${countOf(groups.length, "group")} of copies` : "Copies"}</h1>
        <ActiveFilters />
        <p class="hint">
          {spare.length > 0 &&
            `${countOf(spare.length, "spare file")}, ${fileSize(spareBytes)} in all. quadrat deletes nothing.`}
        </p>
        {spare.length > 0 && (
          <Button
            look="quiet"
            icon={Download}
            label="Export as CSV"
            onClick={() => void attempt(download, "Comparing your files…")}
          />
        )}
      </div>
      {error ? (
        <Notice icon={TriangleAlert} title="Copies could not be looked for">
          <p>{error}</p>
        </Notice>
      ) : groups ? (
        <Groups groups={groups} />
      ) : (
        <Waiting title="Comparing your files" command="duplicates" />
      )}
    </main>
  );
}
