// What can be said of a query and done to one. Nothing here knows the browser or the server.

import { parseItem } from "../address";
import type { Example, Filter, Mark, Query, Shares, Verdict } from "../types";

export function filterOf(query: Query): Filter {
  const { under, name, kind, after, before, bbox, confidence } = query;
  return { under, name, kind, after, before, bbox, class: query.class, confidence };
}

export function isComposed({ grid, layout, shares, shares_like }: Query): boolean {
  return (
    Boolean(layout ?? shares_like) ||
    Object.keys(shares ?? {}).length > 0 ||
    Boolean(grid?.flat().some(Boolean))
  );
}

/** Whether it ranks, and does not merely filter. */
export function isSearch(query: Query): boolean {
  return hasAim(query) || isComposed(query);
}

export const asMark = (example: Example): Mark =>
  typeof example === "string" ? { item: example } : example;

export function marksOf({ like = [], unlike = [] }: Query): Mark[] {
  return [...like, ...unlike].map(asMark);
}

/** A file that took another's name is not that file. */
export function isSameMark(a: Mark, b: Mark): boolean {
  return a.item === b.item && (!a.hash || !b.hash || a.hash === b.hash);
}

/** The one of `known` that is this mark, under whatever name its file has now. */
export function followMark<Known extends Mark>(mark: Mark, known: Known[]): Known | undefined {
  const partOf = ({ item }: Mark) => item.slice(parseItem(item).file.length);
  return (
    known.find((each) => isSameMark(each, mark)) ??
    known.find((each) => mark.hash && each.hash === mark.hash && partOf(each) === partOf(mark))
  );
}

export function verdictOn(query: Query, mark: Mark): Verdict | undefined {
  const verdicts: Verdict[] = ["like", "unlike"];
  return verdicts.find((verdict) => query[verdict]?.some((each) => isSameMark(asMark(each), mark)));
}

/** Without a verdict, takes the mark away. */
export function withMark(query: Query, { item, hash }: Mark, verdict?: Verdict): Query {
  const mark = { item, hash };
  if (verdict === verdictOn(query, mark)) return query;
  const others = (examples: Example[] = []) =>
    examples.filter((each) => !isSameMark(asMark(each), mark));
  const marks = { like: others(query.like), unlike: others(query.unlike) };
  if (verdict) marks[verdict].push(mark);
  return { ...query, ...marks };
}

/** `query`, with the examples of `other` and each kind of clause that only `other` has. */
export function combined(query: Query, other: Query): Query {
  const { grid, layout } = (query.grid ?? query.layout) ? query : other;
  const { shares, shares_like } = (query.shares ?? query.shares_like) ? query : other;
  const examples = (verdict: Verdict) => [
    ...(other[verdict] ?? []).filter((each) => !verdictOn(query, asMark(each))),
    ...(query[verdict] ?? []),
  ];
  return {
    text: other.text,
    not_text: other.not_text,
    recall: other.recall,
    ...query,
    ...{ grid, layout, shares, shares_like, like: examples("like"), unlike: examples("unlike") },
  };
}

/** A search for the very thing in the liked examples, without all that cannot go with that. */
export function forTheSame(query: Query): Query {
  const { like, per_file, among, recall } = query;
  return { ...filterOf(query), like, per_file, among, recall, same: true };
}

export const sumOf = (shares: Shares): number => Object.values(shares).reduce((a, b) => a + b, 0);

/** No share means any. The other classes give way, so that the sum stays within 100. */
export function withShare(shares: Shares, name: string, share?: number): Shares {
  const others = Object.entries(shares).filter(([other]) => other !== name);
  if (share === undefined) return Object.fromEntries(others);
  const [room, wanted] = [100 - share, sumOf(Object.fromEntries(others))];
  const fit = (part: number) => (wanted > room ? Math.floor((part * room) / wanted) : part);
  return {
    ...Object.fromEntries(others.map(([other, part]) => [other, fit(part)])),
    [name]: share,
  };
}

export function withClassesRenamed(query: Query, newNames: Map<string, string>): Query {
  const renamed = (name: string) => newNames.get(name) ?? name;
  const { grid, shares } = query;
  return {
    ...query,
    ...(query.class && { class: query.class.map(renamed) }),
    grid: grid?.map((row) => row.map((name) => name && renamed(name))),
    shares:
      shares &&
      Object.fromEntries(Object.entries(shares).map(([name, share]) => [renamed(name), share])),
  };
}

/** Words go by the model alone, and labels by no feature at all. */
export function comparesLooks({ like, text, not_text }: Query): boolean {
  return Boolean(like?.length) && !text?.length && !not_text?.length;
}

/** Whether it has a point to be near, which labels alone have not. */
export const hasAim = ({ like, text }: Query): boolean =>
  Boolean(like?.length) || Boolean(text?.length);

/** Without the options that its clauses have no use for, which Options does not show either. */
export function withoutIdleOptions(query: Query): Query {
  return {
    ...query,
    ...(!comparesLooks(query) && { tiles: undefined, weight: undefined }),
    ...(!hasAim(query) && { layer: undefined }),
  };
}

/** Its clauses in a few words each. */
export function summaryOf(query: Query): string {
  const { text = [], not_text = [], like, unlike, grid, layout, shares = {}, shares_like } = query;
  return [
    ...text.map((words) => `“${words}”`),
    ...not_text.map((words) => `not “${words}”`),
    ...Object.entries(shares).map(([name, share]) => `${share}% ${name}`),
    (grid ?? layout) && "a layout",
    shares_like && "the shares of an example",
    query.same && "the very thing",
    like?.length && `${like.length} liked`,
    unlike?.length && `${unlike.length} unliked`,
  ]
    .filter(Boolean)
    .join(", ");
}
