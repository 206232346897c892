// Where the user is. It lives in the URL's fragment, so Back and bookmarks work and file names
// never reach a log.

import { computed, signal } from "@preact/signals";
import type { Query } from "../types";

const VIEWS = ["search", "teach", "compose", "duplicates", "saved", "collection"] as const;
export type View = (typeof VIEWS)[number];

export interface Route {
  view: View;
  query: Query;
  /** The item in the viewer. */
  open?: string;
}

function parseQuery(text: string | null): Query {
  try {
    return { ...(JSON.parse(text ?? "{}") as Query) };
  } catch {
    return {};
  }
}

function readRoute(): Route {
  const fields = new URLSearchParams(location.hash.slice(1));
  return {
    view: VIEWS.find((view) => view === fields.get("view")) ?? "search",
    query: parseQuery(fields.get("query")),
    open: fields.get("open") ?? undefined,
  };
}

function isBlank(value: unknown): boolean {
  if (typeof value === "object" && value !== null) return Object.keys(value).length === 0;
  return value === undefined || value === null || value === "" || value === false;
}

export function linkTo({ view, query, open }: Route): string {
  const fields = new URLSearchParams({ view });
  const options = Object.entries(query).filter(([, value]) => !isBlank(value));
  if (options.length > 0) fields.set("query", JSON.stringify(Object.fromEntries(options)));
  if (open !== undefined) fields.set("open", open);
  return `#${fields.toString()}`;
}

export const route = signal(readRoute());
export const query = computed(() => route.value.query);

addEventListener("popstate", () => (route.value = readRoute()));

/** `quietly` leaves no entry in the browser's history. */
export function go(change: Partial<Route>, { quietly = false } = {}): void {
  const link = linkTo({ ...route.value, ...change });
  if (quietly) history.replaceState(history.state, "", link);
  else history.pushState(null, "", link);
  route.value = readRoute();
}

const OVER_A_VIEW = "over a view";

export function openViewer(open: string): void {
  go({ open });
  history.replaceState(OVER_A_VIEW, "");
}

/** Steps back where that leads to the view beneath, so that Back is never needed twice. */
export function closeViewer(): void {
  if (history.state === OVER_A_VIEW) history.back();
  else go({ open: undefined }, { quietly: true });
}
