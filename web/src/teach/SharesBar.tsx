import { percent } from "../format";
import { colours } from "../state/teaching";
import type { Shares } from "../types";

export function SharesBar({ shares, whole = 1 }: { shares: Shares; whole?: number }) {
  const parts = Object.entries(shares).filter(([, share]) => share > 0);
  const text = parts.map(([name, share]) => `${percent(share / whole)} ${name}`).join(", ");
  return (
    <span class="shares" role="img" aria-label={text || "No shares"} title={text}>
      {parts.map(([name, share]) => (
        <span style={{ width: `${(100 * share) / whole}%`, background: colours.value.get(name) }} />
      ))}
    </span>
  );
}
