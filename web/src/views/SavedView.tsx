import { Bookmark, Trash2, TriangleAlert } from "lucide-preact";
import { useState } from "preact/hooks";
import { itemOf } from "../address";
import { call } from "../api";
import { useLoaded } from "../hooks";
import { Button, Notice } from "../parts/controls";
import { Confirm } from "../parts/questions";
import { Thumbnail } from "../parts/Thumbnail";
import { linkTo } from "../state/route";
import { isComposed } from "../state/search";
import type { Query } from "../types";

const PREVIEWS = 4;

function summaryOf({ text, like, unlike, grid, layout, shares, shares_like }: Query): string {
  return [
    ...(text ?? []).map((words) => `“${words}”`),
    ...Object.entries(shares ?? {}).map(([name, share]) => `${share}% ${name}`),
    (grid ?? layout) && "A layout",
    shares_like && "The shares of an example",
    like?.length && `${like.length} liked`,
    unlike?.length && `${unlike.length} unliked`,
  ]
    .filter(Boolean)
    .join(", ");
}

function Saved({ name, query, onDeleted }: { name: string; query: Query; onDeleted: () => void }) {
  const [isDeleting, setDeleting] = useState(false);
  const view = isComposed(query) ? "compose" : "search";
  return (
    <li>
      <a href={linkTo({ view, query: { ...query, k: undefined, recall: name } })}>
        <div>
          <strong>{name}</strong>
          <p>{summaryOf(query)}</p>
        </div>
        {query.like?.slice(0, PREVIEWS).map((example) => (
          <Thumbnail item={itemOf(example)} />
        ))}
      </a>
      <Button
        look="icon"
        icon={Trash2}
        label={`Delete ${name}`}
        onClick={() => setDeleting(true)}
      />
      {isDeleting && (
        <Confirm
          title={`Delete “${name}” and its marks?`}
          onYes={() => call("searches", { delete: name }).then(onDeleted)}
          onClose={() => setDeleting(false)}
        />
      )}
    </li>
  );
}

export function SavedView() {
  const [deletions, setDeletions] = useState(0);
  const { value, error } = useLoaded(() => call("searches"), [deletions]);
  if (!value?.searches.length) {
    return (
      <main>
        {error && <Notice icon={TriangleAlert} title={error} />}
        {value && (
          <Notice icon={Bookmark} title="No saved searches">
            <p>Save a search to keep its marks, and run it again as the collection grows.</p>
          </Notice>
        )}
      </main>
    );
  }
  return (
    <main class="document">
      <h1>Saved searches</h1>
      <ul class="rows">
        {value.searches.map((saved) => (
          <Saved key={saved.name} {...saved} onDeleted={() => setDeletions(deletions + 1)} />
        ))}
      </ul>
    </main>
  );
}
