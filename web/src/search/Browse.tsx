import { FolderOpen, SearchX, TriangleAlert } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { call } from "../api";
import { countOf, day } from "../format";
import { useLoaded } from "../hooks";
import { Card } from "../parts/Card";
import { Notice, Select } from "../parts/controls";
import { Grid } from "../parts/Grid";
import { info, revision, status } from "../state/collection";
import { query } from "../state/route";
import { filterOf, sequence } from "../state/search";

/** Requests start at multiples of this, so that a little scrolling needs none. */
const STRIDE = 100;

const ORDERS: [string, string][] = [
  ["newest", "Newest first"],
  ["oldest", "Oldest first"],
  ["path", "By folder"],
];

function NoFiles() {
  if (info.value?.files) {
    return (
      <Notice icon={SearchX} title="No file passes these filters">
        <p>Loosen them under Options.</p>
      </Notice>
    );
  }
  if (status.value?.indexing) {
    return (
      <Notice title="Reading your folders">
        <p>Pictures appear here as they are indexed.</p>
      </Notice>
    );
  }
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
  const listing = { ...filterOf(query.value), order };
  const { value, error, busy } = useLoaded(
    async (signal) => ({ ...span, ...(await call("list", { ...listing, ...span }, signal)) }),
    [listing, span, revision.value],
  );
  useEffect(() => {
    sequence.value = value?.files.map((file) => file.item) ?? [];
  }, [value]);

  if (error) {
    return (
      <Notice icon={TriangleAlert} title="The files could not be listed">
        <p>{error}</p>
      </Notice>
    );
  }
  if (!value) return null;
  if (value.total === 0) return busy && !status.value?.indexing ? null : <NoFiles />;

  const fetchAround = (first: number, end: number) => {
    const offset = Math.max(0, Math.round(first / STRIDE) - 1) * STRIDE;
    setSpan({ offset, limit: (Math.round(end / STRIDE) + 1) * STRIDE - offset });
  };
  const cell = (index: number, isCurrent: boolean) => {
    const file = value.files[index - value.offset];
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
  return (
    <>
      <div class="toolbar">
        <h1>{countOf(value.total, "file")}</h1>
        <p class="hint">{hint}</p>
        <Select label="Order" value={order} choices={ORDERS} onChange={setOrder} />
      </div>
      <Grid
        key={JSON.stringify(listing)}
        label="Files"
        count={value.total}
        cell={cell}
        onVisible={fetchAround}
      />
    </>
  );
}
