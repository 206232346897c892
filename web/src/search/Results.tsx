import { Bookmark, ListFilter, SearchX, TriangleAlert, Undo2, X } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { call } from "../api";
import { countOf } from "../format";
import { useLoaded } from "../hooks";
import { Card } from "../parts/Card";
import { Button, Notice, Select, Spinner } from "../parts/controls";
import { Grid } from "../parts/Grid";
import { Waiting } from "../parts/Waiting";
import { info, status } from "../state/collection";
import { go, query, route } from "../state/route";
import * as search from "../state/search";
import { labellerInUse } from "../state/teaching";
import { attempt } from "../state/toasts";
import type { Answer } from "../types";
import { ActiveFilters } from "./ActiveFilters";
import { SaveDialog } from "./SaveDialog";

const MOST_HITS = 5000;

const FORMATS: [string, string][] = [
  ["", "Export…"],
  ["csv", "CSV"],
  ["geojson", "GeoJSON"],
  ["json", "JSON"],
];

function Toolbar({
  answer,
  busy,
  markable,
}: {
  answer?: Answer;
  busy: boolean;
  markable: boolean;
}) {
  const [isSaving, setSaving] = useState(false);
  const [format, setFormat] = useState("");
  const exportAs = async (chosen: string) => {
    setFormat(chosen);
    await attempt(() => search.download(chosen as "csv" | "geojson" | "json"));
    setFormat("");
  };
  const narrow = () =>
    search.refine({ among: query.value, keep: undefined, within: undefined, layer: undefined });
  return (
    <div class="toolbar">
      <h1>{answer ? countOf(answer.hits.length, "hit") : "Hits"}</h1>
      {query.value.recall && (
        <span class="chip">
          <Bookmark size={13} /> <span>{query.value.recall}</span>
        </span>
      )}
      <ActiveFilters />
      <p class="hint">
        {busy ? <Spinner /> : markable && "Mark hits with the thumbs, and the ranking follows."}
      </p>
      {answer?.survivors && (
        <Button
          icon={ListFilter}
          label={`Search among the ${countOf(answer.survivors.length, "survivor")}`}
          onClick={narrow}
        />
      )}
      <Button
        look="quiet"
        icon={Undo2}
        label="Undo"
        shortcut="Ctrl-Z"
        disabled={search.earlier.value.length === 0}
        onClick={search.undo}
      />
      <Button look="quiet" icon={Bookmark} label="Save" onClick={() => setSaving(true)} />
      <Select
        label="Export"
        value={format}
        choices={FORMATS}
        onChange={(to) => void exportAs(to)}
      />
      <Button
        look="quiet"
        icon={X}
        label="Clear"
        onClick={() => search.startSearch({}, route.value.view)}
      />
      {isSaving && <SaveDialog onClose={() => setSaving(false)} />}
    </div>
  );
}

function Remarks({ answer }: { answer: Answer }) {
  const passes = answer.passes?.map(
    ({ name, kept, seconds }) =>
      `${name}: kept ${kept.toLocaleString("en")} in ${(1000 * seconds).toFixed(1)} ms`,
  );
  return (
    <>
      {answer.warnings.map((warning) => (
        <p class="banner warning">{warning}</p>
      ))}
      {passes && <p class="banner">{passes.join(" → ")}</p>}
    </>
  );
}

/** The hits of the search in the URL. Scrolling to their end asks for more. */
export function Results({ markable }: { markable: boolean }) {
  // Hits hold still while indexing goes on, and are found again when it ends.
  const {
    value: answer,
    error,
    busy,
  } = useLoaded(
    async (signal) => call("search", await search.optionsOf(query.value, signal), signal),
    [query.value, status.value?.indexing, info.value?.settings.model, labellerInUse.value],
  );
  useEffect(() => {
    search.hits.value = answer?.hits ?? [];
    search.sequence.value = search.hits.value.map((hit) => hit.item);
    return () => void (search.hits.value = []);
  }, [answer]);

  const { k = search.PAGE_OF_HITS, like, text } = query.value;
  const extend = (_first: number, end: number) => {
    if (end >= k && k < MOST_HITS) go({ query: { ...query.value, k: 2 * k } }, { quietly: true });
  };
  const cell = (index: number, isCurrent: boolean) => {
    const hit = answer?.hits[index];
    if (!hit) return null;
    const note = (hit.score ?? hit.distance).toFixed(2);
    return <Card entry={hit} seconds={hit.time} action="open" {...{ note, markable, isCurrent }} />;
  };
  return (
    <section class="results" aria-busy={busy}>
      <Toolbar {...{ answer, busy, markable }} />
      {answer && <Remarks answer={answer} />}
      {error !== undefined && text && status.value?.indexing ? (
        <Waiting title="Getting ready to search by words" />
      ) : error !== undefined ? (
        <Notice icon={TriangleAlert} title="This search could not be made">
          <p>{error}</p>
        </Notice>
      ) : !answer ? (
        <Waiting title="Searching" command="search" />
      ) : answer.hits.length === 0 ? (
        <Notice icon={SearchX} title="Nothing was found">
          <p>Loosen the filters or the layers under Options.</p>
        </Notice>
      ) : (
        <Grid
          key={JSON.stringify([like?.[0], text])}
          label="Hits"
          count={answer.hits.length}
          cell={cell}
          opened={answer.hits.findIndex(({ item }) => item === route.value.open)}
          onVisible={extend}
        />
      )}
    </section>
  );
}
