import { Brush } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { itemAt, parseItem } from "../address";
import { Notice } from "../parts/controls";
import { Thumbnail } from "../parts/Thumbnail";
import { titleOf } from "../state/collection";
import { openViewer } from "../state/route";
import { sequence } from "../state/search";
import { classOf, countOfMarks, marks } from "../state/teaching";
import { SharesBar } from "./SharesBar";

/** The pictures and frames that bear marks. */
export function Painted() {
  const frames = Map.groupBy(marks.value, ([item]) =>
    itemAt({ ...parseItem(item), region: undefined }),
  );
  useEffect(() => void (sequence.value = [...frames.keys()]), [marks.value]);
  if (frames.size === 0) return <Notice icon={Brush} title="Nothing is painted yet" />;
  return (
    <div class="scrolling">
      <div class="specimens">
        {[...frames].map(([frame, given]) => {
          const counts = [...Map.groupBy(given, ([, id]) => id)].map(
            ([id, all]) => [classOf(id)?.name ?? "", all.length] as const,
          );
          return (
            <button key={frame} class="specimen" onClick={() => openViewer(frame)}>
              <Thumbnail item={frame} />
              <strong>{titleOf(frame)}</strong>
              <span>{countOfMarks(given.map(([item]) => item))}</span>
              <SharesBar shares={Object.fromEntries(counts)} whole={given.length} />
            </button>
          );
        })}
      </div>
    </div>
  );
}
