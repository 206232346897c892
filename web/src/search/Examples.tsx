import { ThumbsDown, ThumbsUp, X } from "lucide-preact";
import { Button } from "../parts/controls";
import { Thumbnail } from "../parts/Thumbnail";
import { titleOf } from "../state/collection";
import { asMark } from "../state/query";
import { openViewer, query } from "../state/route";
import { knownAs, mark } from "../state/search";
import type { Mark, Verdict } from "../types";

function Marked({ example }: { example: Mark }) {
  const { item, content, state } = knownAs(example);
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

function Marks({ verdict }: { verdict: Verdict }) {
  const examples = query.value[verdict]?.map(asMark);
  if (!examples?.length) return null;
  const [Icon, label] = verdict === "like" ? [ThumbsUp, "Like"] : [ThumbsDown, "Unlike"];
  return (
    <div class={`marks ${verdict}`} role="group" aria-label={label}>
      <span class="verdict">
        <Icon size={16} /> {label}
      </span>
      {examples.map((example) => (
        <Marked key={example.item} example={example} />
      ))}
    </div>
  );
}

/** The marks of the search, each under the name that its file has now. */
export function Examples() {
  return (
    <div class="examples">
      <Marks verdict="like" />
      <Marks verdict="unlike" />
    </div>
  );
}
