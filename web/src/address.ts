import type { Example, Region } from "./types";

/** An item taken apart. `file` is written as the server writes it, and is accepted back. */
export interface Address {
  file: string;
  time?: number;
  region?: Region;
}

const FRAGMENT = /#(?=t=|xywh=)(?:t=([\d.]+)(?:,[\d.]+)?&?)?(?:xywh=(\d+,\d+,\d+,\d+))?$/;

export function parseItem(item: string): Address {
  const match = FRAGMENT.exec(item);
  if (!match) return { file: item };
  const [, time, region] = match;
  return {
    file: item.slice(0, match.index),
    time: time === undefined ? undefined : Number(time),
    region: region?.split(",").map(Number) as Region | undefined,
  };
}

export function itemAt({ file, time, region }: Address): string {
  const parts = [];
  if (time !== undefined) parts.push(`t=${Number(time.toFixed(3))}`);
  if (region) parts.push(`xywh=${region.join()}`);
  return parts.length > 0 ? `${file}#${parts.join("&")}` : file;
}

export function itemOf(example: Example): string {
  return typeof example === "string" ? example : example.item;
}

/** Items give times to the millisecond. */
export const sameTime = (a = 0, b = 0): boolean => Math.abs(a - b) < 0.001;

export function sameFrame(a: Address, b: Address): boolean {
  return a.file === b.file && sameTime(a.time, b.time);
}

export const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);
export const folderOf = (path: string): string => path.slice(0, path.lastIndexOf("/")) || "/";
