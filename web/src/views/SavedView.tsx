import { Bookmark, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { call } from "../api";
import { useLoaded } from "../hooks";
import { Button, Failed, Notice } from "../parts/controls";
import { Link } from "../parts/Link";
import { Confirm } from "../parts/questions";
import { Thumbnail } from "../parts/Thumbnail";
import { settledRevision } from "../state/collection";
import { asMark, isComposed, summaryOf } from "../state/query";
import { journey, route } from "../state/route";
import type { SavedSearch } from "../types";

const PREVIEWS = 4;

function Saved({ name, query, onDeleted }: SavedSearch & { onDeleted: () => void }) {
  const [isDeleting, setDeleting] = useState(false);
  const view = isComposed(query) ? "compose" : "search";
  const remove = async () => {
    await call("searches", { delete: name, yes: true });
    const open = route.value.query;
    if (open.recall === name) journey.amend({ query: { ...open, recall: undefined } });
    onDeleted();
  };
  return (
    <li>
      <Link to={{ view, query: { ...query, recall: name } }}>
        <div>
          <strong>{name}</strong>
          <p>{summaryOf(query)}</p>
        </div>
        {query.like?.slice(0, PREVIEWS).map((example) => (
          <Thumbnail item={asMark(example).item} />
        ))}
      </Link>
      <Button
        look="icon"
        icon={Trash2}
        label={`Delete ${name}`}
        onClick={() => setDeleting(true)}
      />
      {isDeleting && (
        <Confirm
          title={`Delete “${name}” and its marks?`}
          onYes={remove}
          onClose={() => setDeleting(false)}
        />
      )}
    </li>
  );
}

export function SavedView() {
  const [deletions, setDeletions] = useState(0);
  const { value, error, retry } = useLoaded(
    () => call("searches"),
    [deletions],
    settledRevision.value,
  );
  if (!value?.searches.length) {
    return (
      <main>
        {error && <Failed title="The searches could not be listed" error={error} onRetry={retry} />}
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
