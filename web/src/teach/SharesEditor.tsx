import { Button, Slider } from "../parts/controls";
import { sumOf, withShare } from "../state/query";
import { journey, query } from "../state/route";
import { compose } from "../state/search";
import type { Class } from "../types";
import { SharesBar } from "./SharesBar";

const STEP = 5;

/** A slider's first stop, before 0%. */
const ANY = -STEP;

/** Goes by the shares from before this slider was touched, so that those which gave way return. */
function setShare(name: string, share: number): void {
  const gesture = `share of ${name}`;
  const { shares = {} } = journey.before(gesture);
  const wanted = withShare(shares, name, share === ANY ? undefined : share);
  compose({ shares: wanted, shares_like: undefined }, gesture);
}

export function SharesEditor({ classes }: { classes: Class[] }) {
  const { shares } = query.value;
  const shareOf = new Map(Object.entries(shares ?? {}));
  return (
    <section>
      <h2>
        Shares
        {shares && <Button look="quiet" label="Reset" onClick={() => compose({ shares: {} })} />}
      </h2>
      <SharesBar shares={shares ?? {}} whole={100} />
      {classes.map(({ name, colour }) => {
        const share = shareOf.get(name);
        return (
          <Slider
            label={name}
            colour={colour}
            value={share ?? ANY}
            text={share === undefined ? "any" : `${share}%`}
            min={ANY}
            max={100}
            step={STEP}
            onChange={(to) => setShare(name, to)}
          />
        );
      })}
      {shares && <p>{100 - sumOf(shares)}% may be any other class.</p>}
    </section>
  );
}
