import { CircleCheck } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { parseItem } from "../address";
import { call } from "../api";
import { percent } from "../format";
import { useLoaded } from "../hooks";
import { Failed, Notice } from "../parts/controls";
import { InContext } from "../parts/InContext";
import { Waiting } from "../parts/Waiting";
import { fileEntry, settledRevision, titleOf } from "../state/collection";
import { markTiles } from "../state/lessons";
import { filterOf } from "../state/query";
import { openViewer, query } from "../state/route";
import { sequence } from "../state/search";
import { classes, labellerInUse, marks } from "../state/teaching";
import type { Class, Filter, Suggestion } from "../types";

const COUNT = 24;
const MOST_FILES = 500;
const TILES_ACROSS = 3;

function Question({ item, region, labels }: Suggestion) {
  const file = useLoaded(() => fileEntry(parseItem(item).file), []).value;
  const given = marks.value.get(item);
  const guesses = new Map(labels.map((label) => [label.class_id, label.probability]));
  const likelihood = ({ id }: Class) => guesses.get(id) ?? 0;
  const choices = classes.value.toSorted((a, b) => likelihood(b) - likelihood(a));
  return (
    <div class="specimen" role="group" aria-label="Tile">
      <button title={`See it in ${titleOf(item)}`} onClick={() => openViewer(item)}>
        {file ? (
          <InContext item={item} tile={region} file={file} across={TILES_ACROSS} />
        ) : (
          <span class="thumbnail" />
        )}
      </button>
      {choices.map(({ id, name, colour }) => {
        const probability = guesses.get(id);
        return (
          <button
            class="choice"
            aria-pressed={given === id}
            onClick={() => markTiles([item], file?.hash, given === id ? null : id)}
          >
            <span class="swatch" style={{ background: colour }} />
            <span>{name}</span>
            <span class="faint">{probability !== undefined && percent(probability)}</span>
          </button>
        );
      })}
    </div>
  );
}

async function suggest(filter: Filter, signal: AbortSignal): Promise<Suggestion[]> {
  const isFiltered = Object.values(filter).some(Boolean);
  const listed = isFiltered ? await call("list", { ...filter, limit: MOST_FILES }, signal) : null;
  if (listed?.total === 0) return [];
  const items = listed?.files.map(({ item }) => item);
  return (await call("suggest", { items, k: COUNT }, signal)).tiles;
}

/** The tiles whose marks would teach the most. */
export function Suggestions() {
  const filter = filterOf(query.value);
  const { value, error, busy, retry } = useLoaded(
    (signal) => suggest(filter, signal),
    [filter, labellerInUse.value],
    settledRevision.value,
  );
  useEffect(() => void (sequence.value = value?.map(({ item }) => item) ?? []), [value]);
  if (error) return <Failed title="No tiles could be chosen" error={error} onRetry={retry} />;
  if (busy || !value) return <Waiting title="Looking for doubtful tiles" command="suggest" />;
  if (value.length === 0) return <Notice icon={CircleCheck} title="No tile is left to ask about" />;
  return (
    <div class="scrolling">
      <p>Say what the outlined tiles show, then train again.</p>
      <div class="specimens">
        {value.map((tile) => (
          <Question key={tile.item} {...tile} />
        ))}
      </div>
    </div>
  );
}
