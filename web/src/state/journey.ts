// Where the user is, and how they got there. Each entry of the browser's history holds the whole
// state: the route, the steps that Undo takes back, and how far lists are scrolled. So Back, Forward,
// a reload and Undo cannot disagree with what is on screen.

import { signal, type Signal } from "@preact/signals";
import type { Query } from "../types";
import { linkTo, parseLink, queryText, type Route, type View } from "./links";
import { filterOf, isComposed, isSearch, withClassesRenamed } from "./query";

/** Each entry carries its own steps, and browsers limit an entry's size. */
export const MOST_STEPS = 50;

export interface Place extends Route {
  /** Its position in the browser's history. */
  depth: number;
  /** The depth at which this search began, which tells it from its neighbours. */
  began: number;
  /** What the query was before each step of this search, the latest last. */
  earlier: Query[];
  /** The slider or stroke that made the latest step, and may go on changing it. */
  gesture?: string;
  /** The search that this one took the place of. */
  replaced?: Query;
  /** Whether the entry before this one is the view beneath the viewer. */
  isOverView?: boolean;
}

/** For each view, the list that it showed last and how many of its items are scrolled past. */
type Spots = Partial<Record<View, { list: string; passed: number }>>;

/** What each class is called, by its id. */
export type ClassNames = Record<string, string>;

type Entry = Place & { spots: Spots; classNames: ClassNames };

export interface Browser {
  history: Pick<History, "state" | "pushState" | "replaceState" | "back">;
  location: { hash: string };
}

export class Journey {
  readonly place: Signal<Place>;
  /** Apart from the place, so that scrolling redraws nothing. */
  private spots: Spots = {};
  /** Those in which the place is written. Another entry may be older than a renaming. */
  private classNames: ClassNames = {};

  constructor(private readonly browser: Browser) {
    this.place = signal(this.read(0));
  }

  /** To be called when the browser has moved to another entry. */
  arrive(): void {
    const { now: left, classNames } = this;
    const found = this.reworded(this.read(left.depth + 1), classNames);
    // Back closes the viewer, and must not cost the marks that were given in it.
    const hasClosed = left.isOverView && found.depth === left.depth - 1;
    this.replace(
      hasClosed
        ? { ...found, query: left.query, earlier: left.earlier, gesture: undefined }
        : found,
    );
  }

  /** Goes to another view, tab or order. The search and its steps come along. */
  visit(change: Partial<Omit<Route, "query">>): void {
    const next = { ...this.now, open: undefined, gesture: undefined, ...change };
    if (linkTo(next) !== linkTo(this.now)) this.push(next);
  }

  /** Begins a search, which has no step to take back. */
  begin(query: Query, change: Partial<Route> = {}): void {
    this.push({ ...this.begun(query), ...change });
  }

  /** Takes one step. Changes in a row by the same `gesture` are a single step. */
  step(query: Query, gesture?: string): void {
    const { now } = this;
    if (queryText(query) === queryText(now.query)) return;
    if (this.continues(gesture)) this.replace({ ...now, query });
    else this.record({ ...stepped(now, query), gesture });
  }

  /** Begins a search under the present filters, with a first step that can be taken back. */
  beginWithStep(query: Query, gesture?: string): void {
    const filter = filterOf(this.now.query);
    this.push({ ...stepped(this.begun(filter), { ...filter, ...query }), gesture });
  }

  /** The query as it was before `gesture` took hold of it. */
  before(gesture: string): Query {
    return (this.continues(gesture) && this.now.earlier.at(-1)) || this.now.query;
  }

  undo(): void {
    const { earlier, query } = this.now;
    const last = earlier.at(-1);
    if (!last) return;
    this.record({
      ...this.now,
      query: { ...last, recall: query.recall },
      earlier: earlier.slice(0, -1),
      gesture: undefined,
    });
  }

  /** A change that neither Back nor Undo takes back. */
  amend(change: Partial<Place>): void {
    this.replace({ ...this.now, ...change });
  }

  /** Gives classes their present names, in the search and in all its steps. */
  followClasses(names: ClassNames): void {
    const place = this.reworded(this.now, names);
    if (place !== this.now) this.replace(place);
    else if (isComposed(place.query) || place.query.class) this.save();
  }

  /** Opens the viewer, or shows another item in it. */
  open(item: string): void {
    if (this.now.open === undefined) this.push({ ...this.now, open: item }, { isOverView: true });
    else this.amend({ open: item });
  }

  /** Steps back where that leads to the view beneath, so that Back is never needed twice. */
  close(): void {
    if (this.now.isOverView) this.browser.history.back();
    else this.amend({ open: undefined });
  }

  /** How many items of `list` were scrolled past when the user last saw it. */
  spotIn(list: string): number {
    const spot = this.spots[this.now.view];
    return spot?.list === list ? spot.passed : 0;
  }

  /** Is stored with the next change, or by `save`: browsers limit how often an entry is written. */
  noteSpot(list: string, passed: number): void {
    this.spots = { ...this.spots, [this.now.view]: { list, passed } };
  }

  save(): void {
    this.write("replaceState", this.now);
  }

  private get now(): Place {
    return this.place.peek();
  }

  private continues(gesture?: string): boolean {
    return gesture !== undefined && gesture === this.now.gesture;
  }

  private begun(query: Query): Place {
    const { view, order, tab, depth, query: old } = this.now;
    const replaced = isSearch(old) ? old : undefined;
    return { view, order, tab, query, depth, began: depth + 1, earlier: [], replaced };
  }

  /** An address that was typed or bookmarked has no state yet, and lies at `depth`. */
  private read(depth: number): Place {
    const { history, location } = this.browser;
    const { spots = {}, classNames = {}, ...stored } = (history.state ?? {}) as Partial<Entry>;
    this.spots = spots;
    this.classNames = classNames;
    return { depth, began: depth, earlier: [], ...stored, ...parseLink(location.hash) };
  }

  private reworded(place: Place, names: ClassNames): Place {
    const renamings = new Map<string, string>();
    for (const [id, old] of Object.entries(this.classNames)) {
      const name = names[id];
      if (name !== undefined && name !== old) renamings.set(old, name);
    }
    this.classNames = { ...this.classNames, ...names };
    if (renamings.size === 0) return place;
    const reword = (query: Query) => withClassesRenamed(query, renamings);
    const { query, earlier, replaced } = place;
    return {
      ...place,
      query: reword(query),
      earlier: earlier.map(reword),
      replaced: replaced && reword(replaced),
    };
  }

  private write(how: "pushState" | "replaceState", place: Place): void {
    const entry: Entry = { ...place, spots: this.spots, classNames: this.classNames };
    this.browser.history[how](entry, "", linkTo(place));
  }

  private show(how: "pushState" | "replaceState", place: Place): void {
    const tidy = { ...place, ...parseLink(linkTo(place)) };
    this.write(how, tidy);
    this.place.value = tidy;
  }

  private replace(place: Place): void {
    this.show("replaceState", place);
  }

  private push(place: Place, { isOverView = false } = {}): void {
    this.save();
    this.show("pushState", { ...place, depth: this.now.depth + 1, isOverView });
  }

  /** All that is done in the viewer is one entry, so that Back closes it. */
  private record(place: Place): void {
    if (place.open === undefined) this.push(place);
    else this.replace(place);
  }
}

function stepped(place: Place, query: Query): Place {
  return { ...place, query, earlier: [...place.earlier, place.query].slice(-MOST_STEPS) };
}
