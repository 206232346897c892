import { CircleCheck, TriangleAlert } from "lucide-preact";
import { call } from "../api";
import { percent } from "../format";
import { useLoaded } from "../hooks";
import { Notice } from "../parts/controls";
import { Thumbnail } from "../parts/Thumbnail";
import { openViewer } from "../state/route";
import { colours, labeller, markTiles, teaching } from "../state/teaching";
import type { Suggestion } from "../types";

const COUNT = 24;

function Question({ item, labels }: Suggestion) {
  const given = teaching.value.marks.find((mark) => mark.item === item)?.class;
  const guesses = new Map(labels.map((label) => [label.class, label.probability]));
  return (
    <div class="specimen" role="group" aria-label="Tile">
      <button title="See it in its picture" onClick={() => openViewer(item)}>
        <Thumbnail item={item} />
      </button>
      {[...new Set([...guesses.keys(), ...colours.value.keys()])].map((name) => {
        const probability = guesses.get(name);
        return (
          <button
            class="choice"
            aria-pressed={given === name}
            onClick={() => void markTiles([item], given === name ? null : name)}
          >
            <span class="swatch" style={{ background: colours.value.get(name) }} />
            <span>{name}</span>
            <span class="faint">{probability !== undefined && percent(probability)}</span>
          </button>
        );
      })}
    </div>
  );
}

/** The tiles whose marks would teach the most. */
export function Suggestions() {
  const { value, error, busy } = useLoaded(
    (signal) => call("suggest", { k: COUNT }, signal),
    [labeller.value?.version],
  );
  if (error) return <Notice icon={TriangleAlert} title={error} />;
  if (busy || !value) return <Notice title="Looking for doubtful tiles" />;
  if (value.tiles.length === 0) return <Notice icon={CircleCheck} title="Every tile is marked" />;
  return (
    <div class="scrolling">
      <p>Say what these show, then train again.</p>
      <div class="specimens">
        {value.tiles.map((tile) => (
          <Question key={tile.item} {...tile} />
        ))}
      </div>
    </div>
  );
}
