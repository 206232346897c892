import { ThumbsDown, ThumbsUp, X } from "lucide-preact";
import { itemOf } from "../address";
import { Button } from "../parts/controls";
import { Thumbnail } from "../parts/Thumbnail";
import { titleOf } from "../state/collection";
import { openViewer, query } from "../state/route";
import { mark } from "../state/search";

function Marks({ verdict }: { verdict: "like" | "unlike" }) {
  const items = query.value[verdict]?.map(itemOf);
  if (!items?.length) return null;
  const [Icon, label] = verdict === "like" ? [ThumbsUp, "Like"] : [ThumbsDown, "Unlike"];
  return (
    <div class={`marks ${verdict}`} role="group" aria-label={label}>
      <span class="verdict">
        <Icon size={16} /> {label}
      </span>
      {items.map((item) => (
        <span class="example" key={item}>
          <button title={titleOf(item)} onClick={() => openViewer(item)}>
            <Thumbnail item={item} />
          </button>
          <Button
            look="icon"
            icon={X}
            label={`Remove ${titleOf(item)}`}
            onClick={() => mark(item)}
          />
        </span>
      ))}
    </div>
  );
}

export function Examples() {
  return (
    <div class="examples">
      <Marks verdict="like" />
      <Marks verdict="unlike" />
    </div>
  );
}
