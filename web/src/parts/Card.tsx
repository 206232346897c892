import { Maximize2, Play, ScanSearch, ThumbsDown, ThumbsUp } from "lucide-preact";
import { nameOf } from "../address";
import { clock } from "../format";
import { runShortcut } from "../hooks";
import { openViewer } from "../state/route";
import { findSimilar, mark } from "../state/search";
import type { Corner, Entry, Region } from "../types";
import { Button } from "./controls";
import { InContext } from "./InContext";
import { Sighted } from "./Sighted";
import { Thumbnail } from "./Thumbnail";

const TILES_ACROSS = 2;

interface Props {
  entry: Entry & { region?: Region; corners?: Corner[]; page?: number; pages?: number };
  /** A video's length, or a hit's moment. */
  seconds?: number;
  note: string;
  /** What a click does. The other has a small button. */
  action: "similar" | "open";
  markable?: boolean;
  isCurrent: boolean;
}

export function Card({ entry, seconds, note, action, markable, isCurrent }: Props) {
  const { item, path, content, state, region, corners, page, pages } = entry;
  const open = () => openViewer(item);
  const similar = () => findSimilar(entry);
  const like = () => mark(entry, "like");
  const unlike = () => mark(entry, "unlike");
  const keys = { o: open, s: similar, ...(markable && { y: like, n: unlike }) };
  const small = { look: "icon", tabIndex: -1 } as const;
  return (
    <div class="card" onKeyDown={(event) => runShortcut(event, keys)}>
      <button
        data-stop
        tabIndex={isCurrent ? 0 : -1}
        aria-label={nameOf(item)}
        title={path}
        onClick={action === "open" ? open : similar}
      >
        {corners ? (
          <Sighted hit={entry} corners={corners} />
        ) : region ? (
          <InContext item={item} tile={region} file={entry} across={TILES_ACROSS} />
        ) : (
          <Thumbnail item={item} content={content} state={state} />
        )}
      </button>
      {seconds !== undefined && (
        <span class="badge">
          <Play size={10} fill="currentColor" /> {clock(seconds)}
        </span>
      )}
      {page && <span class="badge">Page {page}</span>}
      {pages && <span class="badge">{pages} pages</span>}
      <div class="actions">
        {markable && (
          <>
            <Button {...small} icon={ThumbsUp} label="More like this" shortcut="Y" onClick={like} />
            <Button
              {...small}
              icon={ThumbsDown}
              label="Less like this"
              shortcut="N"
              onClick={unlike}
            />
          </>
        )}
        {action === "open" ? (
          <Button
            {...small}
            icon={ScanSearch}
            label="Find similar"
            shortcut="S"
            onClick={similar}
          />
        ) : (
          <Button {...small} icon={Maximize2} label="Open" shortcut="O" onClick={open} />
        )}
      </div>
      <div class="caption">
        <span>{nameOf(path)}</span>
        <span>{note}</span>
      </div>
    </div>
  );
}
