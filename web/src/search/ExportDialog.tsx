import { useState } from "preact/hooks";
import { post } from "../api";
import { LABELS } from "../errors";
import { countOf } from "../format";
import { Select, Switch } from "../parts/controls";
import { Form } from "../parts/questions";
import { download } from "../state/downloads";
import { asMark } from "../state/query";
import { query } from "../state/route";
import { knownAs, optionsOf, PAGE_OF_HITS } from "../state/search";

const FORMATS: [string, string][] = [
  ["csv", "CSV"],
  ["geojson", "GeoJSON"],
  ["json", "JSON"],
];

interface Props {
  /** How many hits have been found, and whether there are no others. */
  found: number;
  isAll: boolean;
  onClose: () => void;
}

export function ExportDialog({ found, isAll, onClose }: Props) {
  const search = query.value;
  // An upload is no file of the collection, so it has no row.
  const liked =
    search.like?.filter((each) => knownAs(asMark(each)).content !== undefined).length ?? 0;
  const [format, setFormat] = useState("csv");
  const [typed, setTyped] = useState(String(Math.min(found, PAGE_OF_HITS) || 1));
  const [withLiked, setWithLiked] = useState(liked > 0);
  const k = Number(typed);
  const rows = (withLiked ? liked : 0) + (isAll ? Math.min(k, found) : k);
  const start = () =>
    download(`${search.recall ?? "hits"}.${format}`, async (signal) => {
      const form = format === "json" ? {} : { [format]: true };
      const options = { ...(await optionsOf(search, signal)), k, with_liked: withLiked, ...form };
      return post("search", options, signal);
    });
  return (
    <Form
      title="Export the hits"
      action={`Export ${isAll || k <= found ? "" : "up to "}${countOf(rows, "row")}`}
      onSubmit={start}
      onClose={onClose}
    >
      <div class="pair">
        <Select label="Format" value={format} choices={FORMATS} onChange={setFormat} />
        <label class="field">
          <span>{LABELS.k}</span>
          <input
            type="number"
            min={1}
            required
            value={typed}
            onInput={(event) => setTyped(event.currentTarget.value)}
          />
        </label>
      </div>
      {liked > 0 && (
        <Switch
          label={`Put the ${countOf(liked, "liked example")} first`}
          value={withLiked}
          onChange={setWithLiked}
        />
      )}
    </Form>
  );
}
