import { ThumbsDown, ThumbsUp, X } from "lucide-preact";
import { Button } from "../parts/controls";
import { Thumbnail } from "../parts/Thumbnail";
import { titleOf } from "../state/collection";
import { asMark, followMark } from "../state/query";
import { openViewer, query } from "../state/route";
import { mark } from "../state/search";
import type { KnownMark, Mark, Verdict } from "../types";

function Marked({ example, known }: { example: Mark; known: KnownMark[] }) {
  const { item, content, state }: KnownMark = followMark(example, known) ?? example;
  return (
    <span class="example">
      <button title={titleOf(item)} onClick={() => openViewer(item)}>
        <Thumbnail {...{ item, content, state }} />
      </button>
      <Button
        look="icon"
        icon={X}
        label={`Remove ${titleOf(item)}`}
        onClick={() => mark(example)}
      />
    </span>
  );
}

function Marks({ verdict, known }: { verdict: Verdict; known: KnownMark[] }) {
  const examples = query.value[verdict]?.map(asMark);
  if (!examples?.length) return null;
  const [Icon, label] = verdict === "like" ? [ThumbsUp, "Like"] : [ThumbsDown, "Unlike"];
  return (
    <div class={`marks ${verdict}`} role="group" aria-label={label}>
      <span class="verdict">
        <Icon size={16} /> {label}
      </span>
      {examples.map((example) => (
        <Marked key={example.item} {...{ example, known }} />
      ))}
    </div>
  );
}

/** The marks of the search, each under the name that its file has now. */
export function Examples({ known = [] }: { known?: KnownMark[] }) {
  return (
    <div class="examples">
      <Marks verdict="like" known={known} />
      <Marks verdict="unlike" known={known} />
    </div>
  );
}
