import { KeyRound, Unplug } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { useShortcuts } from "./hooks";
import { Notice } from "./parts/controls";
import { DropZone } from "./parts/DropZone";
import { Header } from "./parts/Header";
import { Navigation } from "./parts/Navigation";
import { Toasts } from "./parts/Toasts";
import { Options } from "./search/Options";
import { connection, info, status } from "./state/collection";
import { route } from "./state/route";
import { isSearch, undo } from "./state/search";
import { loadTeaching } from "./state/teaching";
import { attempt } from "./state/toasts";
import type { Info } from "./types";
import { Viewer } from "./viewer/Viewer";
import { CollectionView } from "./views/CollectionView";
import { ComposeView } from "./views/ComposeView";
import { DuplicatesView } from "./views/DuplicatesView";
import { SavedView } from "./views/SavedView";
import { SearchView } from "./views/SearchView";
import { TeachView } from "./views/TeachView";

function Workspace({ info }: { info: Info }) {
  const { view, query, open } = route.value;
  const [wantsOptions, setWantsOptions] = useState(false);
  const hasOptions = view === "search" || view === "teach" || view === "compose";
  useEffect(() => void attempt(loadTeaching), []);
  useShortcuts({ "Control+z": open === undefined ? undo : undefined });
  const views = {
    search: <SearchView />,
    teach: <TeachView />,
    compose: <ComposeView />,
    duplicates: <DuplicatesView />,
    saved: <SavedView />,
    collection: <CollectionView info={info} />,
  };
  return (
    <div class="workspace">
      <Header
        showsOptions={hasOptions ? wantsOptions : undefined}
        onOptions={() => setWantsOptions(!wantsOptions)}
      />
      <Navigation />
      {status.value?.error && (
        <p class="banner warning" role="alert">
          Indexing stopped: {status.value.error}
        </p>
      )}
      <div class="content">
        {views[view]}
        {hasOptions && wantsOptions && <Options ranked={view === "search" && isSearch(query)} />}
      </div>
      {open !== undefined && <Viewer item={open} />}
      <DropZone />
      <Toasts />
    </div>
  );
}

export function App() {
  if (connection.value === "refused") {
    return (
      <Notice icon={KeyRound} title="This page needs its token">
        <p>
          Open the address that <code>quadrat serve</code> printed in the terminal.
        </p>
      </Notice>
    );
  }
  if (connection.value === "lost") {
    return (
      <Notice icon={Unplug} title="quadrat is not answering">
        <p>
          Start <code>quadrat serve</code> again, and this page goes on where it was.
        </p>
      </Notice>
    );
  }
  return info.value ? <Workspace info={info.value} /> : <Notice title="Opening the collection" />;
}
