import assert from "node:assert/strict";
import { test } from "node:test";
import { distinctFolders, itemAt, parseItem } from "./address";
import { ApiError } from "./errors";

test("an item is taken apart and put together again", () => {
  for (const part of ["", "#t=1.5", "#page=2", "#t=0&xywh=1,2,3,4", "#page=3&xywh=1,2,3,4"]) {
    assert.equal(parseItem(`/a#b.tif${part}`).file, "/a#b.tif");
    assert.equal(itemAt(parseItem(`/a#b.tif${part}`)), `/a#b.tif${part}`);
  }
});

test("folders are shown from where they part", () => {
  const paths = ["/home/a/Pictures/x.jpg", "/home/b/Pictures/x.jpg", "/home/x.jpg"];
  assert.deepEqual(distinctFolders(paths), ["home/a/Pictures", "home/b/Pictures", "home"]);
  assert.deepEqual(distinctFolders(["/a/b/x.jpg", "/a/b/y.jpg"]), ["b", "b"]);
  assert.deepEqual(distinctFolders(["/a/x.jpg", "/a/b/x.jpg"]), ["a", "a/b"]);
  assert.deepEqual(distinctFolders(["/c/p/x.jpg", "/d/p/x.jpg"]), ["/c/p", "/d/p"]);
});

test("an error names an option as the page does, and a file by its name", () => {
  const about = (subject: string) =>
    new ApiError({ error: `${subject}: is wrong`, subject, cause: "is wrong" }, 400).message;
  assert.equal(about("per_file"), "Hits from one file: is wrong");
  assert.equal(about("/long/way/a.jpg"), "a.jpg: is wrong");
  assert.equal(about("constructor"), "constructor: is wrong");
});
