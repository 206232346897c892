import { Button, Slider } from "../parts/controls";
import { go, query } from "../state/route";
import { filterOf, startSearch } from "../state/search";
import type { Class } from "../types";
import { SharesBar } from "./SharesBar";

const STEP = 5;

export function SharesEditor({ classes }: { classes: Class[] }) {
  const shares = new Map(Object.entries(query.value.shares ?? {}));
  const sumOf = (parts: [string, number][]) => parts.reduce((sum, [, share]) => sum + share, 0);

  // The other classes give way, so that the sum stays within 100.
  const set = (name: string, share: number) => {
    const others = [...shares].filter(([other]) => other !== name);
    const scale = Math.min(1, (100 - share) / Math.max(1, sumOf(others)));
    const scaled = others.map(([other, part]): [string, number] => [
      other,
      Math.floor(part * scale),
    ]);
    const wanted = Object.fromEntries([...scaled, [name, share]]);
    go({ query: { ...filterOf(query.value), shares: wanted } }, { quietly: shares.size > 0 });
  };
  return (
    <section>
      <h2>
        Shares
        {shares.size > 0 && (
          <Button look="quiet" label="Reset" onClick={() => startSearch({}, "compose")} />
        )}
      </h2>
      <SharesBar shares={query.value.shares ?? {}} whole={100} />
      {classes.map(({ name, colour }) => {
        const share = shares.get(name);
        return (
          <Slider
            label={name}
            colour={colour}
            value={share ?? 0}
            text={share === undefined ? "any" : `${share}%`}
            max={100}
            step={STEP}
            onChange={(to) => set(name, to)}
          />
        );
      })}
      {shares.size > 0 && <p>{100 - sumOf([...shares])}% may be any other class.</p>}
    </section>
  );
}
