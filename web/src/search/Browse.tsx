import { FolderOpen, SearchX } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { call } from "../api";
import { countOf, day, month } from "../format";
import { useLoaded } from "../hooks";
import { Card } from "../parts/Card";
import { Failed, Notice, Select } from "../parts/controls";
import { Grid } from "../parts/Grid";
import { Incomplete } from "../parts/Indexing";
import { Waiting } from "../parts/Waiting";
import { info, placeOf, revision, status } from "../state/collection";
import { filterOf } from "../state/query";
import { journey, route } from "../state/route";
import { sequence } from "../state/search";
import { sorterFor } from "../state/teaching";
import { ActiveFilters } from "./ActiveFilters";
import { Folders } from "./Folders";

/** Requests start at multiples of this, so that a little scrolling needs none. */
const STRIDE = 100;

const ORDERS: [string, string][] = [
  ["newest", "Newest first"],
  ["oldest", "Oldest first"],
  ["path", "By folder"],
];

function NoFiles() {
  if (info.value?.files) {
    return <Notice icon={SearchX} title="No file passes these filters" />;
  }
  if (status.value?.indexing) return <Waiting title="Pictures appear here as they are indexed" />;
  return (
    <Notice icon={FolderOpen} title="There are no pictures here yet">
      <p>Start quadrat with a folder of pictures, videos or rasters:</p>
      <code>quadrat serve ~/Pictures</code>
    </Notice>
  );
}

export function spanAround(first: number, end: number) {
  const offset = Math.max(0, Math.round(first / STRIDE) - 1) * STRIDE;
  return { offset, limit: (Math.round(end / STRIDE) + 1) * STRIDE - offset };
}

interface Props {
  action: "similar" | "open";
  hint: string;
}

/** Every file that passes the filters. Only the part around the view is fetched. */
export function Browse({ action, hint }: Props) {
  const { query, order = "newest" } = route.value;
  const listing = { ...filterOf(query), order };
  const list = JSON.stringify(listing);
  const [inSight, setInSight] = useState<{ list: string; first: number; end: number }>();
  const passed = Math.floor(journey.spotIn(list));
  const { first, end } = inSight?.list === list ? inSight : { first: passed, end: passed + STRIDE };
  const span = spanAround(first, end);
  const { value, error, busy, retry } = useLoaded(
    async (signal) => ({ list, ...span, ...(await call("list", { ...listing, ...span }, signal)) }),
    [list, span, sorterFor(query)],
    revision.value,
  );
  useEffect(() => {
    sequence.value = value?.files.map((file) => file.item) ?? [];
  }, [value]);

  const fileAt = (index: number) => value?.files[index - value.offset];
  const cell = (index: number, isCurrent: boolean) => {
    const file = fileAt(index);
    return (
      file && (
        <Card
          entry={file}
          seconds={file.duration}
          note={day(file.date)}
          {...{ action, isCurrent }}
        />
      )
    );
  };
  const opened = value?.files.findIndex(({ item }) => item === route.value.open) ?? -1;
  const top = first > 0 ? fileAt(first) : undefined;
  return (
    <>
      <div class="toolbar">
        <h1>{value ? countOf(value.total, "file") : "Files"}</h1>
        <ActiveFilters except="under" />
        <p class="hint">
          {top
            ? order === "path"
              ? placeOf(top.path)
              : month(top.date)
            : Boolean(value?.total) && hint}
        </p>
        <Select
          label="Order"
          value={order}
          choices={ORDERS}
          onChange={(order) => journey.visit({ order })}
        />
      </div>
      <Folders />
      <Incomplete analyses={value?.analyses} subject="Searches improve" />
      {error && <Failed title="The files could not be listed" error={error} onRetry={retry} />}
      {value?.total === 0 && (!busy || status.value?.indexing) && <NoFiles />}
      {value && value.total > 0 && (
        <Grid
          key={value.list}
          list={value.list}
          label="Files"
          count={value.total}
          cell={cell}
          opened={opened < 0 ? -1 : value.offset + opened}
          onVisible={(first, end) => setInSight({ list: value.list, first, end })}
        />
      )}
    </>
  );
}
