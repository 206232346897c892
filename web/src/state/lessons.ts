// The edits of classes and marks. Whatever takes a mark away can be undone.

import { signal } from "@preact/signals";
import { call } from "../api";
import { isRefusal, messageOf } from "../errors";
import { countOf } from "../format";
import type { Class } from "../types";
import { submit, type Marks } from "./outbox";
import { brush, itemsOfClass, marks, stored } from "./teaching";
import { tell } from "./toasts";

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

/** Gives the causes of refusal. A tile that is refused, as one without data is, costs no other. */
async function store(items: string[], name: string | null): Promise<string[]> {
  if (items.length === 0) return [];
  try {
    stored.value = await call(
      "mark",
      name === null ? { items, remove: true } : { items, as: name },
    );
    return [];
  } catch (error) {
    if (!isRefusal(error)) throw error;
    if (items.length === 1) return [messageOf(error)];
    const causes = [];
    for (const item of items) causes.push(...(await store([item], name)));
    return causes;
  }
}

async function stillMarked(items: string[]): Promise<string[]> {
  stored.value = await call("classes");
  return items.filter((item) => stored.value.marks.some((mark) => mark.item === item));
}

function sendMarks(wanted: Marks): void {
  for (const [name, group] of Map.groupBy(wanted, ([, name]) => name)) {
    for (let first = 0; first < group.length; first += ITEMS_A_REQUEST) {
      const part = new Map(group.slice(first, first + ITEMS_A_REQUEST));
      const items = [...part.keys()];
      const send = async () => {
        const causes = await store(name === null ? await stillMarked(items) : items, name);
        if (causes[0]) tell(`Left out ${countOf(causes.length, "tile")}. ${causes[0]}`, "error");
      };
      submit({ send, marks: part });
    }
  }
}

/** A null class takes their marks away. */
export function markTiles(items: string[], name: string | null): void {
  const now = (item: string) => marks.value.get(item) ?? null;
  const changed = items.filter((item) => now(item) !== name);
  if (changed.length === 0) return;
  const before: Marks = new Map(changed.map((item) => [item, now(item)]));
  perform({
    name: `${name === null ? "erasing" : "painting"} ${countOf(changed.length, "tile")}`,
    apply: () => sendMarks(new Map(changed.map((item) => [item, name]))),
    revert: () => sendMarks(before),
  });
}

function editClasses(options: object): void {
  submit({ send: async () => (stored.value = await call("classes", options)) });
}

export function addClass(name: string): void {
  editClasses({ add: name });
  brush.value = name;
}

export function colourClass(name: string, colour: string): void {
  editClasses({ add: name, colour });
}

export function renameClass(name: string, newName: string): void {
  const rename = (from: string, to: string) => () => {
    editClasses({ rename: from, to });
    if (brush.value === from) brush.value = to;
  };
  perform({
    name: `renaming “${name}”`,
    apply: rename(name, newName),
    revert: rename(newName, name),
  });
}

export function deleteClass({ name, colour }: Class): void {
  const lost: Marks = new Map(itemsOfClass(name).map((item) => [item, name]));
  perform({
    name: `deleting “${name}”`,
    apply: () => editClasses({ delete: name }),
    revert: () => {
      colourClass(name, colour);
      sendMarks(lost);
    },
  });
}
