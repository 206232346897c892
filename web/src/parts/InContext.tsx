import { itemAt, parseItem } from "../address";
import type { Entry, Region } from "../types";
import { Thumbnail } from "./Thumbnail";

interface Props {
  item: string;
  tile: Region;
  file: Entry;
  /** How many tiles fit across. */
  across: number;
}

/** A tile, outlined among its surroundings: alone and enlarged it is hard to read. */
export function InContext({ item, tile: [x, y, side], file, across }: Props) {
  const span = Math.min(across * side, file.width, file.height);
  const place = (at: number, limit: number) =>
    Math.max(0, Math.min(Math.round(at - (span - side) / 2), limit - span));
  const [left, top] = [place(x, file.width), place(y, file.height)];
  const part = (pixels: number) => `${(100 * pixels) / span}%`;
  const around = itemAt({ ...parseItem(item), region: [left, top, span, span] });
  return (
    <Thumbnail item={around} content={file.content} state={file.state}>
      <span
        class="outline"
        style={{ left: part(x - left), top: part(y - top), width: part(side) }}
      />
    </Thumbnail>
  );
}
