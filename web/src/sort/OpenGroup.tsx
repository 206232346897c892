import { useEffect, useState } from "preact/hooks";
import { parseItem } from "../address";
import { call } from "../api";
import { day } from "../format";
import { useLoaded } from "../hooks";
import { Card } from "../parts/Card";
import { Warnings } from "../parts/controls";
import { Grid } from "../parts/Grid";
import { spanAround } from "../search/Browse";
import { route } from "../state/route";
import { sequence } from "../state/search";

/** All the items of a group. Only the files around the view are looked up. */
export function OpenGroup({ items, list }: { items: string[]; list: string }) {
  const [{ offset, limit }, setSpan] = useState(spanAround(0, 0));
  const near = items.slice(offset, offset + limit);
  const { value, error } = useLoaded(
    async (signal) => ({ offset, ...(await call("list", { items: near }, signal)) }),
    [near],
  );
  useEffect(() => void (sequence.value = items), [items]);
  const cell = (index: number, isCurrent: boolean) => {
    const [item, file] = [items[index], value?.files[index - value.offset]];
    if (!item || !file) return null;
    const { time, page } = parseItem(item);
    const entry = { ...file, item, page, pages: undefined };
    return <Card {...{ entry, isCurrent }} seconds={time} note={day(file.date)} action="open" />;
  };
  return (
    <>
      <Warnings of={error ? [error] : []} />
      <Grid
        label="Pictures"
        count={items.length}
        opened={items.indexOf(route.value.open ?? "")}
        onVisible={(first, end) => setSpan(spanAround(first, end))}
        {...{ list, cell }}
      />
    </>
  );
}
