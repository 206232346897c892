import { FolderOpen, SearchX, TriangleAlert } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { call } from "../api";
import { countOf, day, month } from "../format";
import { useLoaded } from "../hooks";
import { Card } from "../parts/Card";
import { Notice, Select } from "../parts/controls";
import { Grid } from "../parts/Grid";
import { Waiting } from "../parts/Waiting";
import { info, placeOf, revision, status } from "../state/collection";
import { query, route } from "../state/route";
import { filterOf, sequence } from "../state/search";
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

/** Every file that passes the filters. Only the part around the view is fetched. */
export function Browse({ action, hint }: { action: "similar" | "open"; hint: string }) {
  const [order, setOrder] = useState("newest");
  const [span, setSpan] = useState({ offset: 0, limit: 2 * STRIDE });
  const [first, setFirst] = useState(0);
  const listing = { ...filterOf(query.value), order };
  const { value, error, busy } = useLoaded(
    async (signal) => ({ ...span, ...(await call("list", { ...listing, ...span }, signal)) }),
    [listing, span, revision.value],
  );
  useEffect(() => {
    sequence.value = value?.files.map((file) => file.item) ?? [];
  }, [value]);

  const fileAt = (index: number) => value?.files[index - value.offset];
  const fetchAround = (first: number, end: number) => {
    const offset = Math.max(0, Math.round(first / STRIDE) - 1) * STRIDE;
    setSpan({ offset, limit: (Math.round(end / STRIDE) + 1) * STRIDE - offset });
    setFirst(first);
  };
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
        <Select label="Order" value={order} choices={ORDERS} onChange={setOrder} />
      </div>
      <Folders />
      {error && (
        <Notice icon={TriangleAlert} title="The files could not be listed">
          <p>{error}</p>
        </Notice>
      )}
      {value?.total === 0 && (!busy || status.value?.indexing) && <NoFiles />}
      {value && value.total > 0 && (
        <Grid
          key={JSON.stringify(listing)}
          label="Files"
          count={value.total}
          cell={cell}
          opened={opened < 0 ? -1 : value.offset + opened}
          onVisible={fetchAround}
        />
      )}
    </>
  );
}
