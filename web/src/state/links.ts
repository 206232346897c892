// The part of the page's state that a bookmark keeps. It lies in the URL's fragment, so that file
// names never reach a log.

import type { Query } from "../types";

const VIEWS = [
  "search",
  "groups",
  "teach",
  "compose",
  "duplicates",
  "saved",
  "collection",
] as const;
export type View = (typeof VIEWS)[number];

export interface Route {
  view: View;
  /** One search lies under all views. Those that do not rank use its filters. */
  query: Query;
  /** The item in the viewer. */
  open?: string;
  /** Of a list of files. */
  order?: string;
  /** Of the Teach view. */
  tab?: string;
  /** Of the Groups view: how many there are to be, and the number of the one that is open. */
  count?: string;
  group?: string;
}

const TEXTS = ["open", "order", "tab", "count", "group"] as const;

function parseQuery(text: string | null): Query {
  try {
    return { ...(JSON.parse(text ?? "{}") as Query) };
  } catch {
    return {};
  }
}

export function parseLink(link: string): Route {
  const fields = new URLSearchParams(link.slice(1));
  const route: Route = {
    view: VIEWS.find((view) => view === fields.get("view")) ?? "search",
    query: parseQuery(fields.get("query")),
  };
  for (const name of TEXTS) route[name] = fields.get(name) ?? undefined;
  return route;
}

function isBlank(value: unknown): boolean {
  if (typeof value === "object" && value !== null) return Object.keys(value).length === 0;
  return value === undefined || value === null || value === "" || value === false;
}

/** Equal queries give equal texts. */
export function queryText(query: Query): string {
  const options = Object.entries(query).filter(([, value]) => !isBlank(value));
  return JSON.stringify(Object.fromEntries(options.sort(([a], [b]) => (a < b ? -1 : 1))));
}

export function linkTo(route: Route): string {
  const fields = new URLSearchParams({ view: route.view });
  const query = queryText(route.query);
  if (query !== "{}") fields.set("query", query);
  for (const name of TEXTS) {
    if (route[name] !== undefined) fields.set(name, route[name]);
  }
  return `#${fields.toString()}`;
}
