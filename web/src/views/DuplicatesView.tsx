import { CopyCheck, TriangleAlert } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { folderOf, nameOf } from "../address";
import { call } from "../api";
import { countOf, fileSize } from "../format";
import { useLoaded } from "../hooks";
import { Button, Notice } from "../parts/controls";
import { Thumbnail } from "../parts/Thumbnail";
import { status } from "../state/collection";
import { openViewer } from "../state/route";
import { sequence } from "../state/search";
import type { Answers } from "../types";

const PAGE = 20;

function Copy({ copy, isBest }: { copy: Answers["duplicates"]["details"][0][0]; isBest: boolean }) {
  const { item, path, content, width, height, bytes, reason } = copy;
  return (
    <button class="specimen" title={path} onClick={() => openViewer(item)}>
      <Thumbnail item={item} content={content} />
      {isBest && <span class="badge">Best</span>}
      <strong>{nameOf(path)}</strong>
      <span>in {nameOf(folderOf(path))}</span>
      <span>{`${width} × ${height}, ${fileSize(bytes)}`}</span>
      {reason && <span title={reason}>{reason}</span>}
    </button>
  );
}

export function DuplicatesView() {
  const [shown, setShown] = useState(PAGE);
  const { value, error } = useLoaded(
    (signal) => call("duplicates", {}, signal),
    [status.value?.indexing],
  );
  useEffect(() => {
    sequence.value = value?.details.flat().map(({ item }) => item) ?? [];
  }, [value]);

  if (!value?.details.length) {
    return (
      <main>
        {error ? (
          <Notice icon={TriangleAlert} title="Copies could not be looked for">
            <p>{error}</p>
          </Notice>
        ) : value ? (
          <Notice icon={CopyCheck} title="No duplicates">
            <p>No file here is a copy of another.</p>
          </Notice>
        ) : (
          <Notice title="Comparing your files" />
        )}
      </main>
    );
  }
  return (
    <main class="document">
      <h1>{countOf(value.details.length, "group")} of copies</h1>
      <p>The best of each comes first. quadrat deletes nothing.</p>
      <div class="groups">
        {value.details.slice(0, shown).map((group) => (
          <section class="group" key={group[0]?.item}>
            {group.map((copy, rank) => (
              <Copy key={copy.item} copy={copy} isBest={rank === 0} />
            ))}
          </section>
        ))}
      </div>
      {value.details.length > shown && (
        <Button label="Show more" onClick={() => setShown(shown + PAGE)} />
      )}
    </main>
  );
}
