import { useEffect, useRef } from "preact/hooks";
import { itemAt } from "../address";
import { mediaUrl } from "../api";
import { openViewer } from "../state/route";
import type { FileEntry } from "../types";

interface Props {
  file: FileEntry;
  count: number;
  current?: number;
}

export function PageStrip({ file, count, current }: Props) {
  const strip = useRef<HTMLOListElement>(null);
  useEffect(() => {
    strip.current?.querySelector("[aria-current=true]")?.scrollIntoView({ inline: "center" });
  }, [current]);
  return (
    <ol class="strip" aria-label="Pages" ref={strip}>
      {Array.from({ length: count }, (_, i) => i + 1).map((page) => (
        <li>
          <button
            aria-label={`Go to page ${page}`}
            aria-current={page === current}
            onClick={() => openViewer(itemAt({ file: file.item, page }))}
          >
            <img src={mediaUrl(file.content, "thumbnail", { page })} alt="" loading="lazy" />
            <span class="badge">{page}</span>
          </button>
        </li>
      ))}
    </ol>
  );
}
