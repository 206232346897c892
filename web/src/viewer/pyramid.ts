import type { Address } from "../address";
import { mediaUrl } from "../api";
import type { Entry } from "../types";

const TILE = 1024;

/** An OpenSeadragon tile source for a picture or a frame, which the server renders on demand. */
export function pyramidOf({ content, width, height }: Entry, { time, page }: Address) {
  const levelFor = (side: number) => Math.ceil(Math.log2(side));
  const maxLevel = levelFor(Math.max(width, height));
  return {
    width,
    height,
    tileSize: TILE,
    minLevel: Math.min(maxLevel, levelFor(TILE)),
    maxLevel,
    getTileUrl(level: number, column: number, row: number): string {
      const shrink = 2 ** (maxLevel - level);
      const span = TILE * shrink;
      const [x, y] = [column * span, row * span];
      const [w, h] = [Math.min(span, width - x), Math.min(span, height - y)];
      const size = Math.ceil(Math.max(w, h) / shrink);
      return mediaUrl(content, "picture", { t: time, page, xywh: [x, y, w, h], size });
    },
  };
}
