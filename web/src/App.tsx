import { KeyRound, TriangleAlert, Unplug } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { useShortcuts, useWindowEvent } from "./hooks";
import { Notice } from "./parts/controls";
import { DropZone } from "./parts/DropZone";
import { Header } from "./parts/Header";
import { IndexingFault } from "./parts/Indexing";
import { Navigation } from "./parts/Navigation";
import { Toasts } from "./parts/Toasts";
import { Options } from "./search/Options";
import { connection, fault, info, settledRevision } from "./state/collection";
import { isSearch } from "./state/query";
import { journey, route } from "./state/route";
import { loadTeaching } from "./state/teaching";
import { attempt } from "./state/toasts";
import type { Info } from "./types";
import { Viewer } from "./viewer/Viewer";
import { CollectionView } from "./views/CollectionView";
import { ComposeView } from "./views/ComposeView";
import { DuplicatesView } from "./views/DuplicatesView";
import { GroupsView } from "./views/GroupsView";
import { SavedView } from "./views/SavedView";
import { SearchView } from "./views/SearchView";
import { TeachView } from "./views/TeachView";

function Workspace({ info }: { info: Info }) {
  const { view, query, open } = route.value;
  const [wantsOptions, setWantsOptions] = useState(false);
  const hasOptions = view !== "saved" && view !== "collection";
  // Another tab or the command line may have taught, and indexing may have moved marked files.
  const reload = () => connection.value === "open" && void attempt(loadTeaching);
  useEffect(() => void reload(), [connection.value, settledRevision.value]);
  useWindowEvent("focus", reload);
  const showsHits = view === "search" || view === "compose";
  useShortcuts({ "Control+z": showsHits ? () => journey.undo() : undefined });
  const views = {
    search: <SearchView />,
    groups: <GroupsView />,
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
      {fault.value ? (
        <p class="banner warning" role="alert">
          {fault.value}
        </p>
      ) : (
        <IndexingFault />
      )}
      <div class="content">
        {views[view]}
        {hasOptions && wantsOptions && <Options ranked={showsHits && isSearch(query)} />}
      </div>
      {open !== undefined && <Viewer item={open} />}
      <DropZone />
      <Toasts />
    </div>
  );
}

export function App() {
  if (info.value) return <Workspace info={info.value} />;
  if (fault.value) return <Notice icon={TriangleAlert} title={fault.value} />;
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
  return <Notice title="Opening the collection" />;
}
