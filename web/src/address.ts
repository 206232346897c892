import type { Region } from "./types";

/** An item taken apart. `file` is written as the server writes it, and is accepted back. */
export interface Address {
  file: string;
  time?: number;
  /** From 1, in a file of several pages. */
  page?: number;
  region?: Region;
}

const FRAGMENT =
  /#(?=t=|page=|xywh=)(?:t=([\d.]+)(?:,[\d.]+)?&?)?(?:page=(\d+)&?)?(?:xywh=(\d+,\d+,\d+,\d+))?$/;

export function parseItem(item: string): Address {
  const match = FRAGMENT.exec(item);
  if (!match) return { file: item };
  const [, time, page, region] = match;
  return {
    file: item.slice(0, match.index),
    time: time === undefined ? undefined : Number(time),
    page: page === undefined ? undefined : Number(page),
    region: region?.split(",").map(Number) as Region | undefined,
  };
}

export function itemAt({ file, time, page, region }: Address): string {
  const parts = [];
  if (time !== undefined) parts.push(`t=${Number(time.toFixed(3))}`);
  if (page !== undefined) parts.push(`page=${page}`);
  if (region) parts.push(`xywh=${region.join()}`);
  return parts.length > 0 ? `${file}#${parts.join("&")}` : file;
}

/** Items give times to the millisecond. */
export const sameTime = (a = 0, b = 0): boolean => Math.abs(a - b) < 0.001;

export function sameFrame(a: Address, b: Address): boolean {
  return a.file === b.file && sameTime(a.time, b.time) && (a.page ?? 1) === (b.page ?? 1);
}

export const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);
export const stemOf = (path: string): string => nameOf(path).replace(/\.\w+$/, "");
export const folderOf = (path: string): string => path.slice(0, path.lastIndexOf("/")) || "/";

/** The folder of each path, from the last one that they all share on. */
export function distinctFolders(paths: string[]): string[] {
  const folders = paths.map((path) => folderOf(path).split("/"));
  const [first = []] = folders;
  const differing = first.findIndex((name, i) => folders.some((other) => other[i] !== name));
  const shared = differing < 0 ? first.length : differing;
  return folders.map((names) => names.slice(shared - 1).join("/"));
}
