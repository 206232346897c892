import assert from "node:assert/strict";
import { test } from "node:test";
import { linkTo, parseLink, queryText } from "./links";
import {
  combined,
  followMark,
  sumOf,
  verdictOn,
  withMark,
  withoutIdleOptions,
  withShare,
} from "./query";

const boat = { item: "/boat.jpg", hash: "b0a7" };

test("a mark has one verdict, and is not the file that took its name", () => {
  const query = withMark(withMark({}, boat, "like"), boat, "unlike");
  assert.deepEqual(query, { like: [], unlike: [boat] });
  assert.equal(verdictOn(query, { item: boat.item }), "unlike");
  assert.equal(verdictOn(query, { ...boat, hash: "ca7" }), undefined);
  assert.deepEqual(withMark(query, boat), { like: [], unlike: [] });
});

test("a mark follows its content to the same part of another file", () => {
  const known = [
    { item: "/old.mp4#t=2", hash: "other" },
    { item: "/new.mp4#t=1", hash: "film" },
    { item: "/new.mp4#t=2", hash: "film" },
  ];
  assert.equal(followMark({ item: "/old.mp4#t=2", hash: "film" }, known), known[2]);
  assert.equal(followMark({ item: "/old.mp4#t=3", hash: "film" }, known), undefined);
});

test("combining keeps the new search, and adds the marks and clauses that it lacks", () => {
  const old = { like: [boat, "/b"], text: ["sea"], shares: { water: 50 }, kind: "video" };
  const now = { unlike: ["/b"], text: ["a laptop"] };
  const both = { like: [boat], unlike: ["/b"], text: ["a laptop"], shares: { water: 50 } };
  assert.equal(queryText(combined(now, old)), queryText(both));
});

test("options are asked for only beside the clauses that use them", () => {
  const asked = (clauses: object) =>
    queryText(withoutIdleOptions({ ...clauses, tiles: true, weight: { colour: 2 }, layer: "1" }));
  assert.match(asked({ like: [boat] }), /layer.*tiles.*weight/);
  assert.equal(asked({ text: ["sea"] }), queryText({ text: ["sea"], layer: "1" }));
  assert.equal(asked({ shares: { sea: 5 } }), queryText({ shares: { sea: 5 } }));
});

test("other shares give way only as far as they must", () => {
  const shares = { land: 40, road: 20 };
  assert.deepEqual(withShare(shares, "water", 40), { ...shares, water: 40 });
  assert.deepEqual(withShare(shares, "water", 70), { land: 20, road: 10, water: 70 });
  assert.deepEqual(withShare(shares, "land"), { road: 20 });
  for (let share = 0; share <= 100; ++share) {
    assert.ok(sumOf(withShare({ a: 33, b: 33, c: 34 }, "d", share)) <= 100);
  }
});

test("a link gives back its route, and a broken one the first view", () => {
  const query = { like: ["/a&b=#t=1 +%.jpg"], per_file: 0 };
  const texts = { open: "/é#xywh=0,0,1,1", order: "path", tab: "x", count: "3", group: "2" };
  const route = { view: "teach", query, ...texts } as const;
  assert.deepEqual(parseLink(linkTo(route)), route);
  assert.equal(linkTo(parseLink("#view=nowhere&query={")), "#view=search");
});
