import { Bookmark, Download, ListFilter, Undo2, X } from "lucide-preact";
import { useState } from "preact/hooks";
import { countOf } from "../format";
import { runShortcut } from "../hooks";
import { Button, Spinner } from "../parts/controls";
import { journey, route } from "../state/route";
import { refine, startSearch } from "../state/search";
import type { Answer } from "../types";
import { ActiveClauses, ActiveFilters } from "./ActiveFilters";
import { ExportDialog } from "./ExportDialog";
import { SameSwitch } from "./Same";
import { SaveDialog } from "./SaveDialog";

export function UndoButton() {
  return (
    <Button
      look="quiet"
      icon={Undo2}
      label="Undo"
      shortcut="Ctrl-Z"
      repeats
      disabled={route.value.earlier.length === 0}
      onClick={() => journey.undo()}
    />
  );
}

interface Props {
  answer?: Answer;
  /** Whether the answer holds every hit that there is. */
  isAll: boolean;
  busy: boolean;
}

/** Above the hits. */
export function Toolbar({ answer, isAll, busy }: Props) {
  const { view, query } = route.value;
  const [dialog, setDialog] = useState<"save" | "export">();
  const close = () => setDialog(undefined);
  const offerExport = () => setDialog("export");
  const found = answer?.hits.length ?? 0;
  const narrow = () =>
    refine({ among: query, keep: undefined, within: undefined, layer: undefined });
  return (
    <div class="toolbar">
      <h1>{answer ? `${isAll ? "" : "The best "}${countOf(found, "hit")}` : "Hits"}</h1>
      {query.recall && (
        <span class="chip">
          <Bookmark size={13} /> <span>{query.recall}</span>
        </span>
      )}
      <SameSwitch />
      <ActiveClauses />
      <ActiveFilters />
      <p class="hint">
        {busy && <Spinner />}
        {!busy && !query.same && <span>Mark hits with the thumbs, and the ranking follows.</span>}
      </p>
      {answer?.survivors && (
        <Button
          icon={ListFilter}
          label={`Search among the ${countOf(answer.survivors.length, "survivor")}`}
          onClick={narrow}
        />
      )}
      <span class="commands">
        <UndoButton />
        <Button look="quiet" icon={Bookmark} label="Save" onClick={() => setDialog("save")} />
        <span onKeyDown={(event) => runShortcut(event, { ArrowDown: offerExport })}>
          <Button
            look="quiet"
            icon={Download}
            label="Export"
            disabled={!answer}
            onClick={offerExport}
          />
        </span>
        <Button look="quiet" icon={X} label="Clear" onClick={() => startSearch({}, { view })} />
      </span>
      {dialog === "save" && <SaveDialog onClose={close} />}
      {dialog === "export" && <ExportDialog {...{ found, isAll }} onClose={close} />}
    </div>
  );
}
