// What the user can do to the search.

import { computed, signal } from "@preact/signals";
import { parseItem } from "../address";
import { call, upload } from "../api";
import { fileSize } from "../format";
import type { Answer, KnownMark, Mark, Query, Verdict } from "../types";
import { info, status } from "./collection";
import type { Route } from "./links";
import { filterOf, followMark, isComposed, isSearch, withMark, withoutIdleOptions } from "./query";
import { journey, query, route } from "./route";
import { attempt } from "./toasts";

export const PAGE_OF_HITS = 100;

/** The answer on screen, if there is one. */
export const shown = signal<Answer | undefined>(undefined);
export const hits = computed(() => shown.value?.hits);

/** A mark as the collection knows it now, under the name that its file has. */
export function knownAs(mark: Mark): KnownMark {
  return followMark(mark, shown.value?.examples ?? []) ?? mark;
}

/** The items on screen in their order, which the viewer steps through. */
export const sequence = signal<string[]>([]);

/**
 * The item before or after the one in the viewer, or else its file. From an example, which is not
 * among them, the way leads to the first hit.
 */
export function neighbour(by: -1 | 1): string | undefined {
  const { open = "" } = route.value;
  const items = sequence.value;
  return items[items.indexOf(items.includes(open) ? open : parseItem(open).file) + by];
}

export function showNeighbour(by: -1 | 1): void {
  const item = neighbour(by);
  if (item !== undefined) journey.open(item);
}

/** Changes some options of the search. */
export function refine(options: Query, gesture?: string): void {
  journey.step({ ...query.value, ...options }, gesture);
}

/** Changes the layout or shares. They join a search of another kind only if the user says so. */
export function compose(options: Query, gesture?: string): void {
  if (isSearch(query.value) && !isComposed(query.value)) journey.beginWithStep(options, gesture);
  else refine(options, gesture);
}

/** A new search under the same filters. */
export function startSearch(options: Query, change: Partial<Route> = {}): void {
  journey.begin({ ...filterOf(query.value), ...options }, { view: "search", ...change });
}

export function findSimilar({ item, hash }: Mark, change?: Partial<Route>): void {
  const tiles = parseItem(item).region !== undefined && Boolean(info.value?.tiles);
  startSearch({ like: [{ item, hash }], name: undefined, tiles }, change);
}

/** Without a verdict, takes the mark away. */
export function mark(example: Mark, verdict?: Verdict): void {
  journey.step(withMark(query.value, example, verdict));
}

export function searchByFiles(files: Iterable<File>): void {
  const chosen = [...files];
  if (chosen.length === 0) return;
  void attempt(async (signal) => {
    const like = [];
    const limit = status.value?.largest_upload ?? Infinity;
    for (const file of chosen) {
      if (file.size > limit) throw new Error(`${file.name}: is larger than ${fileSize(limit)}`);
      like.push(await upload(file, signal));
    }
    startSearch({ like, name: undefined });
  }, "Reading the example…");
}

/** The options of `search` that ask for the first hits of a query. */
export async function optionsOf(search: Query, signal?: AbortSignal): Promise<object> {
  const first = search.among && (await call("search", await optionsOf(search.among), signal));
  const among = first && (first.survivors ?? first.hits.map((hit) => hit.item));
  return { ...withoutIdleOptions(search), k: PAGE_OF_HITS, among };
}
