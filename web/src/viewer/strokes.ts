// From where the pointer went, in the picture's pixels, to the regions that the user meant.

import type { Region } from "../types";

export interface Point {
  x: number;
  y: number;
}

interface Size {
  width: number;
  height: number;
}

const LEAST_PATCH = 8;

/** The box from a stroke's start to its end. A mere click takes a tile's worth around it. */
export function boxOf(stroke: Point[], picture: Size, tileSize: number): Region | undefined {
  const [from, to] = [stroke[0], stroke.at(-1)];
  if (!from || !to) return undefined;
  const isClick = Math.hypot(to.x - from.x, to.y - from.y) < LEAST_PATCH;
  const margin = isClick ? tileSize / 2 : 0;
  const extent = (a: number, b: number, limit: number): [number, number] => {
    const start = Math.max(0, Math.round(Math.min(a, b) - margin));
    return [start, Math.min(limit, Math.round(Math.max(a, b) + margin)) - start];
  };
  const [x, width] = extent(from.x, to.x, picture.width);
  const [y, height] = extent(from.y, to.y, picture.height);
  return Math.min(width, height) < LEAST_PATCH ? undefined : [x, y, width, height];
}

/** The whole tiles that a stroke crosses, however fast it was drawn. */
export function tilesUnder(stroke: Point[], picture: Size, side: number): Region[] {
  const tiles = new Map<string, Region>();
  stroke.forEach((to, i) => {
    const from = stroke[i - 1] ?? to;
    const steps = Math.ceil((2 * Math.hypot(to.x - from.x, to.y - from.y)) / side) || 1;
    for (let step = 1; step <= steps; ++step) {
      const snap = (a: number, b: number) =>
        Math.floor((a + ((b - a) * step) / steps) / side) * side;
      const [x, y] = [snap(from.x, to.x), snap(from.y, to.y)];
      if (x >= 0 && y >= 0 && x + side <= picture.width && y + side <= picture.height) {
        tiles.set(`${x},${y}`, [x, y, side, side]);
      }
    }
  });
  return [...tiles.values()];
}

export function overlap([x, y, width, height]: Region, other: Region): boolean {
  const [left, top, across, down] = other;
  return x < left + across && left < x + width && y < top + down && top < y + height;
}
