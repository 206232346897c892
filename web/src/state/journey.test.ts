import assert from "node:assert/strict";
import { test } from "node:test";
import type { Query } from "../types";
import { Journey, MOST_STEPS } from "./journey";
import { linkTo } from "./links";
import { marksOf, withMark } from "./query";

/** A browser's tab, with a page in it. */
class Tab {
  entries: { hash: string; state: unknown }[];
  index = 0;
  journey: Journey;

  constructor(hash = "") {
    this.entries = [{ hash, state: null }];
    this.journey = this.reload();
  }

  get state(): unknown {
    return this.entries[this.index]?.state;
  }
  get hash(): string {
    return this.entries[this.index]?.hash ?? "";
  }
  replaceState(state: unknown, _title: string, hash: string): void {
    this.entries[this.index] = { hash, state: structuredClone(state) };
  }
  pushState(state: unknown, title: string, hash: string): void {
    this.entries.length = ++this.index;
    this.replaceState(state, title, hash);
  }
  go(by: number): void {
    if (!this.entries[this.index + by]) return;
    this.index += by;
    this.journey.arrive();
  }
  back(): void {
    this.go(-1);
  }
  type(hash: string): void {
    this.pushState(null, "", hash);
    this.journey.arrive();
  }
  reload(): Journey {
    return (this.journey = new Journey({ history: this, location: this }));
  }

  get place() {
    return this.journey.place.value;
  }
  get marks(): string[] {
    return marksOf(this.place.query).map(({ item }) => item);
  }
  like(...items: string[]): void {
    for (const item of items) this.journey.step(withMark(this.place.query, { item }, "like"));
  }
}

function searching(query: Query = { like: ["a"] }): Tab {
  const tab = new Tab();
  tab.journey.begin(query);
  return tab;
}

test("Undo steps back from what is on screen, wherever Back has led", () => {
  const tab = searching();
  tab.like("b", "c", "d");
  tab.go(-2);
  tab.journey.undo();
  assert.deepEqual(tab.marks, ["a"]);
  tab.back();
  assert.deepEqual(tab.marks, ["a", "b"]);
});

test("a search that was just opened has nothing to undo", () => {
  for (const open of [
    (tab: Tab) => tab.journey.begin({ like: ["z"], recall: "saved" }),
    (tab: Tab) => tab.type(linkTo({ view: "search", query: { like: ["z"] } })),
  ]) {
    const tab = searching();
    tab.like("b");
    const { began } = tab.place;
    open(tab);
    tab.journey.undo();
    assert.deepEqual(tab.marks, ["z"]);
    assert.notEqual(tab.place.began, began);
  }
});

test("the search, its steps and its scrolling outlast other views and a reload", () => {
  const tab = searching();
  tab.like("b");
  tab.journey.noteSpot("hits", 40);
  tab.journey.visit({ view: "saved" });
  assert.equal(tab.journey.spotIn("hits"), 0);
  tab.reload().visit({ view: "search" });
  assert.deepEqual(tab.marks, ["a", "b"]);
  assert.equal(tab.journey.spotIn("hits"), 40);
  tab.journey.undo();
  assert.deepEqual(tab.marks, ["a"]);
});

test("Back returns to the order of a list and the place in it", () => {
  const tab = new Tab();
  tab.journey.visit({ order: "path" });
  tab.journey.noteSpot("files", 700);
  tab.journey.begin({ like: ["a"] });
  tab.journey.noteSpot("hits", 5);
  tab.back();
  assert.equal(tab.place.order, "path");
  assert.equal(tab.journey.spotIn("files"), 700);
  assert.equal(tab.journey.spotIn("other files"), 0);
});

test("closing the viewer, by Back too, keeps the marks that were given in it", () => {
  for (const close of [(tab: Tab) => tab.back(), (tab: Tab) => tab.journey.close()]) {
    const tab = searching();
    for (const item of ["b", "c"]) {
      tab.journey.open(item);
      tab.like(item);
    }
    close(tab);
    assert.equal(tab.place.open, undefined);
    assert.deepEqual(tab.marks, ["a", "b", "c"]);
    tab.journey.undo();
    assert.deepEqual(tab.marks, ["a", "b"]);
  }
});

test("a search that began in the viewer stays when the viewer closes", () => {
  const tab = new Tab();
  tab.journey.open("map");
  tab.journey.begin({ like: ["patch"] }, { open: "map" });
  tab.journey.close();
  assert.deepEqual([tab.place.open, tab.marks], [undefined, ["patch"]]);
});

test("a gesture is one step, and remembers what it started from", () => {
  const tab = searching({ shares: { land: 40 } });
  const entries = tab.entries.length;
  for (const water of [10, 20, 30]) tab.journey.step({ shares: { water } }, "slider");
  assert.equal(tab.entries.length, entries + 1);
  assert.deepEqual(tab.journey.before("slider"), { shares: { land: 40 } });
  assert.deepEqual(tab.journey.before("another"), { shares: { water: 30 } });
  tab.journey.undo();
  assert.deepEqual(tab.place.query, { shares: { land: 40 } });
});

test("a first stroke keeps the filters, can be undone, and recalls the search it replaced", () => {
  const old = { kind: "video", like: ["a"] };
  const tab = searching(old);
  tab.journey.beginWithStep({ grid: [["water"]] });
  assert.deepEqual(tab.place.query, { grid: [["water"]], kind: "video" });
  assert.deepEqual(tab.place.replaced, old);
  tab.journey.undo();
  assert.deepEqual(tab.place.query, { kind: "video" });
});

test("a renamed class has its new name in the search, also after Undo, Back and a reload", () => {
  const tab = searching({ grid: [["water", null, "land"]] });
  tab.journey.followClasses({ 1: "water", 2: "land" });
  tab.journey.step({ ...tab.place.query, shares: { water: 5 } });
  tab.journey.followClasses({ 1: "sea", 2: "land" });
  assert.deepEqual(tab.place.query.shares, { sea: 5 });
  tab.journey.undo();
  assert.deepEqual(tab.place.query, { grid: [["sea", null, "land"]] });
  tab.reload().followClasses({ 1: "land", 2: "sea" });
  assert.deepEqual(tab.place.query, { grid: [["land", null, "sea"]] });
  tab.go(-2);
  assert.deepEqual(tab.place.query, { grid: [["land", null, "sea"]] });
});

test("a change that changes nothing is no step, and old steps are dropped", () => {
  const tab = searching({ like: ["a"], kind: "video" });
  tab.journey.step({ name: "", kind: "video", unlike: [], like: ["a"] });
  assert.equal(tab.place.earlier.length, 0);
  tab.like(...Array.from({ length: 2 * MOST_STEPS }, (_, i) => `hit ${i}`));
  assert.equal(tab.place.earlier.length, MOST_STEPS);
});

test("after any moves, Undo takes off the last mark and a reload changes nothing", () => {
  let seed = 1;
  const random = (count: number) => (seed = (seed * 48271) % 2147483647) % count;
  for (let round = 0; round < 200; ++round) {
    const tab = searching();
    const moves = [
      () => tab.like(`hit ${seed}`),
      () => tab.like(`hit ${seed}`),
      () => tab.journey.begin({ like: [`example ${seed}`] }),
      () => tab.journey.visit({ view: random(2) ? "saved" : "search" }),
      () => tab.journey.open(`item ${seed}`),
      () => tab.journey.close(),
      () => tab.index > 1 && tab.back(),
      () => tab.go(1),
      () => {
        const { marks } = tab;
        tab.journey.undo();
        assert.deepEqual(tab.marks, marks.slice(0, Math.max(1, marks.length - 1)));
      },
      () => {
        const { place } = tab;
        assert.deepEqual(tab.reload().place.value, place);
      },
    ];
    for (let move = 0; move < 40; ++move) {
      moves[random(moves.length)]?.();
      assert.equal(tab.hash, linkTo(tab.place));
      assert.equal(tab.place.depth, tab.index);
    }
  }
});
