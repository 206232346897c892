import { Bookmark, Trash2, TriangleAlert } from "lucide-preact";
import { useState } from "preact/hooks";
import { itemOf } from "../address";
import { call } from "../api";
import { useLoaded } from "../hooks";
import { Button, Notice } from "../parts/controls";
import { Thumbnail } from "../parts/Thumbnail";
import { linkTo } from "../state/route";
import { PAGE_OF_HITS } from "../state/search";
import { attempt } from "../state/toasts";

const PREVIEWS = 4;

export function SavedView() {
  const [deletions, setDeletions] = useState(0);
  const { value, error } = useLoaded(() => call("searches"), [deletions]);
  const remove = async (name: string) => {
    if (!confirm(`Delete “${name}” and its marks?`)) return;
    await call("searches", { delete: name });
    setDeletions((count) => count + 1);
  };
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
        {value.searches.map(({ name, query }) => (
          <li key={name}>
            <a href={linkTo({ view: "search", query: { ...query, k: PAGE_OF_HITS } })}>
              <div>
                <strong>{name}</strong>
                <p>
                  {query.text?.map((words) => `“${words}”, `)}
                  {query.like?.length ?? 0} liked, {query.unlike?.length ?? 0} unliked
                </p>
              </div>
              {query.like?.slice(0, PREVIEWS).map((example) => (
                <Thumbnail item={itemOf(example)} />
              ))}
            </a>
            <Button
              look="icon"
              icon={Trash2}
              label={`Delete ${name}`}
              onClick={() => void attempt(() => remove(name))}
            />
          </li>
        ))}
      </ul>
    </main>
  );
}
