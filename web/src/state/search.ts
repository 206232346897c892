import { signal } from "@preact/signals";
import { itemOf, parseItem } from "../address";
import { call, post, saveAs, upload } from "../api";
import { fileSize } from "../format";
import type { Filter, Hit, Query } from "../types";
import { info, status } from "./collection";
import { go, query, route, type Route, type View } from "./route";
import { attempt } from "./toasts";

export const PAGE_OF_HITS = 100;

/** The hits on screen, which the viewer draws. */
export const hits = signal<Hit[]>([]);

/** The items on screen in their order, which the viewer steps through. */
export const sequence = signal<string[]>([]);

export const earlier = signal<Route[]>([]);

export function filterOf({ under, name, kind, after, before, bbox }: Query): Filter {
  return { under, name, kind, after, before, bbox };
}

export function isSearch({ like, text }: Query): boolean {
  return Boolean(like?.length) || Boolean(text?.length);
}

export function isComposed({ grid, layout, shares, shares_like }: Query): boolean {
  return (
    Boolean(layout ?? shares_like) ||
    Object.keys(shares ?? {}).length > 0 ||
    Boolean(grid?.flat().some(Boolean))
  );
}

function change(to: Partial<Route>): void {
  earlier.value = [...earlier.value, { ...route.value, open: undefined }];
  go(to);
}

export function undo(): void {
  const last = earlier.value.at(-1);
  earlier.value = earlier.value.slice(0, -1);
  if (last) go(last);
}

/** Changes some options of the search. */
export function refine(options: Query): void {
  change({ query: { ...query.value, ...options } });
}

/** A new search under the same filters. */
export function startSearch(options: Query, view: View = "search"): void {
  change({ view, query: { ...filterOf(query.value), ...options }, open: undefined });
}

export function findSimilar(item: string): void {
  const isPatch = parseItem(item).region !== undefined;
  startSearch({ like: [item], name: undefined, tiles: isPatch && Boolean(info.value?.tiles) });
}

/** Without a verdict, takes the item's mark away. */
export function mark(item: string, verdict?: "like" | "unlike"): void {
  const others = (name: "like" | "unlike") =>
    (query.value[name] ?? []).filter((example) => itemOf(example) !== item);
  const marks = { like: others("like"), unlike: others("unlike") };
  if (verdict) marks[verdict].push(item);
  refine(marks);
}

export function searchByFiles(files: Iterable<File>): void {
  const chosen = [...files];
  if (chosen.length === 0) return;
  void attempt(async () => {
    const like = [];
    const limit = status.value?.largest_upload ?? Infinity;
    for (const file of chosen) {
      if (file.size > limit) throw new Error(`${file.name}: is larger than ${fileSize(limit)}`);
      like.push(await upload(file));
    }
    startSearch({ like, name: undefined });
  }, "Reading the example…");
}

export async function optionsOf(search: Query, signal?: AbortSignal): Promise<object> {
  const first = search.among && (await call("search", await optionsOf(search.among), signal));
  const among = first && (first.survivors ?? first.hits.map((hit) => hit.item));
  return { k: PAGE_OF_HITS, ...search, among };
}

export async function download(format: "csv" | "geojson" | "json"): Promise<void> {
  const flag = format === "json" ? {} : { [format]: true };
  const options = { ...(await optionsOf(query.value)), ...flag };
  await saveAs(`${query.value.recall ?? "hits"}.${format}`, post("search", options));
}
