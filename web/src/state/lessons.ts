// The edits of classes and marks. Whatever takes a mark away can be undone.

import { signal } from "@preact/signals";
import { call } from "../api";
import { isRefusal, messageOf } from "../errors";
import { countOf } from "../format";
import type { Mark, Stroke } from "../types";
import { submit, type Marks } from "./outbox";
import { brush, classNamed, loadLabellers, marks, stored } from "./teaching";
import { attempt, tell } from "./toasts";

/** So that a long stroke is stored bit by bit. */
const ITEMS_A_REQUEST = 100;

interface Step {
  name: string;
  apply: () => void;
  revert: () => void;
}

export const done = signal<Step[]>([]);
export const undone = signal<Step[]>([]);

function perform(step: Step): void {
  step.apply();
  done.value = [...done.value, step];
  undone.value = [];
}

export function undoLesson(): void {
  const step = done.value.at(-1);
  if (!step) return;
  step.revert();
  done.value = done.value.slice(0, -1);
  undone.value = [...undone.value, step];
  tell(`Undone: ${step.name}`);
}

export function redoLesson(): void {
  const step = undone.value.at(-1);
  if (!step) return;
  step.apply();
  undone.value = undone.value.slice(0, -1);
  done.value = [...done.value, step];
}

function applyStroke({ classes, marks: made, removed }: Stroke): void {
  const touched = new Set([...made, ...removed].map(({ item }) => item));
  const others = stored.value.marks.filter(({ item }) => !touched.has(item));
  stored.value = { classes, marks: [...others, ...made] };
}

/** Gives the causes of refusal. A tile that is refused, as one without data is, costs no other. */
async function store(items: Mark[], id: number | null): Promise<string[]> {
  const what = id === null ? { remove: true, if_marked: true } : { class_id: id };
  try {
    applyStroke(await call("mark", { items, ...what }));
    return [];
  } catch (error) {
    if (!isRefusal(error)) throw error;
    if (items.length === 1) return [messageOf(error)];
    const causes = [];
    for (const item of items) causes.push(...(await store([item], id)));
    return causes;
  }
}

function sendMarks(wanted: Marks, hash?: string): void {
  for (const [id, group] of Map.groupBy(wanted, ([, id]) => id)) {
    for (let first = 0; first < group.length; first += ITEMS_A_REQUEST) {
      const part = group.slice(first, first + ITEMS_A_REQUEST);
      const items = part.map(([item]) => ({ item, hash }));
      const send = async () => {
        const causes = await store(items, id);
        if (causes[0]) tell(`Left out ${countOf(causes.length, "tile")}. ${causes[0]}`, "error");
      };
      submit({ send, marks: new Map(part) });
    }
  }
}

/** The items lie in one file, which its `hash` finds if it moves. A null class erases. */
export function markTiles(items: string[], hash: string | undefined, id: number | null): void {
  const now = (item: string) => marks.value.get(item) ?? null;
  const changed = items.filter((item) => now(item) !== id);
  if (changed.length === 0) return;
  const before: Marks = new Map(changed.map((item) => [item, now(item)]));
  perform({
    name: `${id === null ? "erasing" : "painting"} ${countOf(changed.length, "tile")}`,
    apply: () => sendMarks(new Map(changed.map((item) => [item, id])), hash),
    revert: () => sendMarks(before, hash),
  });
}

/** Whole pictures, pages or moments, of any files. A null class takes their marks away. */
export function markPictures(pictures: Mark[], id: number | null): void {
  const before = marks.value;
  const give = (classFor: (item: string) => number | null) => () => {
    for (const { item, hash } of pictures) sendMarks(new Map([[item, classFor(item)]]), hash);
  };
  perform({
    name: `${id === null ? "unmarking" : "marking"} ${countOf(pictures.length, "picture")}`,
    apply: give(() => id),
    revert: give((item) => before.get(item) ?? null),
  });
}

/** The same, with a class that may be new. */
export function namePictures(pictures: Mark[], name: string): void {
  editClasses({ add: name }, () => {
    const named = classNamed(name);
    if (named) markPictures(pictures, named.id);
  });
}

/** The labeller names and colours its classes too, so it is fetched anew. */
function editClasses(options: object, afterwards?: () => void): void {
  const send = async () => {
    stored.value = await call("classes", options);
    afterwards?.();
    void attempt(loadLabellers);
  };
  submit({ send });
}

export function addClass(name: string): void {
  brush.value = undefined;
  editClasses({ add: name }, () => (brush.value = classNamed(name)?.id));
}

export function colourClass(name: string, colour: string): void {
  editClasses({ add: name, colour });
}

export function renameClass(name: string, newName: string): void {
  if (newName === name) return;
  const rename = (from: string, to: string) => () => editClasses({ rename: from, to });
  perform({
    name: `renaming “${name}”`,
    apply: rename(name, newName),
    revert: rename(newName, name),
  });
}

/** The user has agreed to it. */
export function deleteClass(name: string): void {
  perform({
    name: `deleting “${name}”`,
    apply: () => editClasses({ delete: name, yes: true }),
    revert: () => editClasses({ undelete: name }),
  });
}
