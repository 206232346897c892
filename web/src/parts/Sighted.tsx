import type { Corner, Entry } from "../types";
import { Thumbnail } from "./Thumbnail";

/** The whole of a hit in small, with the thing that was looked for outlined. */
export function Sighted({ hit, corners }: { hit: Entry; corners: Corner[] }) {
  const { item, content, state, width, height } = hit;
  const points = corners.join(" ");
  return (
    <Thumbnail {...{ item, content, state }}>
      <svg class="sighting" viewBox={`0 0 ${width} ${height}`} aria-hidden>
        <svg {...{ width, height }}>
          <polygon points={points} />
          <polygon points={points} />
        </svg>
      </svg>
    </Thumbnail>
  );
}
