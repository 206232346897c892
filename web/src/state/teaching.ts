// What has been taught. state/lessons.ts changes it.

import { computed, effect, signal } from "@preact/signals";
import { parseItem } from "../address";
import { call } from "../api";
import { countOf } from "../format";
import type { Answers, Class, Filter, Teaching } from "../types";
import { info } from "./collection";
import { allSaved, unsaved } from "./outbox";
import { journey } from "./route";
import { attempt } from "./toasts";

export const stored = signal<Teaching>({ classes: [], marks: [] });
export const classes = computed(() => stored.value.classes);

/** Names that differ only in case are one name. */
export function classNamed(name: string): Class | undefined {
  return classes.value.find((each) => each.name.toLowerCase() === name.toLowerCase());
}

/** The id of each marked item's class, with the edits that are still on their way. */
export const marks = computed(() => {
  const all = new Map(stored.value.marks.map((mark) => [mark.item, mark.class_id]));
  for (const [item, id] of unsaved.value.flatMap((edit) => [...(edit.marks ?? [])])) {
    if (id === null) all.delete(item);
    else all.set(item, id);
  }
  return all;
});

export function itemsOfClass(id: number): string[] {
  return [...marks.value].filter(([, given]) => given === id).map(([item]) => item);
}

export const labellers = signal<Answers["labellers"]>({
  labellers: [],
  current: null,
  sorter: null,
});
export const labeller = computed(() => labellers.value.current);
export const sorter = computed(() => labellers.value.sorter);
export const versionsOf = (kind: "tiles" | "pictures") =>
  labellers.value.labellers.filter((each) => each.kind === kind);
export const isTraining = signal(false);

/** The warnings of the last training. */
export const advice = signal<string[]>([]);

export const referenceTo = ({ name, version }: { name: string; version: number }): string =>
  `${name}@${version}`;

export const titleOfLabeller = ({ name, version }: { name: string; version: number }): string =>
  `${name}, version ${version}`;

/** Changes when what was labelled is out of date. Labels name their classes. */
export const labellerInUse = computed(
  () =>
    labeller.value &&
    [referenceTo(labeller.value), ...labeller.value.classes.map(({ name }) => name)].join(),
);

/** Changes when another sorter would let other pictures through the filter. */
export const sorterFor = (filter: Filter) =>
  (filter.class ?? filter.confidence) && sorter.value ? referenceTo(sorter.value) : undefined;

effect(() => {
  const known = [labeller.value, sorter.value].flatMap((each) => each?.classes ?? []);
  journey.followClasses(Object.fromEntries(known.map(({ id, name }) => [id, name])));
});

export const tileSize = computed(
  () => labeller.value?.tile_size ?? info.value?.settings.tile_size ?? 64,
);

/** Such as "3 tiles". A mark that was not painted here may cover any number of them. */
export function countOfMarks(items: string[]): string {
  const isTile = (item: string) =>
    parseItem(item)
      .region?.slice(2)
      .every((side) => side === tileSize.value);
  return countOf(items.length, items.every(isTile) ? "tile" : "mark");
}

export const colours = computed(() => {
  const all = [...(labeller.value?.classes ?? []), ...classes.value];
  return new Map(all.map(({ name, colour }) => [name, colour]));
});

export const classOf = (id?: number | null): Class | undefined =>
  classes.value.find((each) => each.id === id);

/** The id of the class that painting gives: null erases, and undefined means that there is none. */
export const brush = signal<number | null | undefined>(undefined);

effect(() => {
  const [first] = classes.value;
  const chosen = brush.peek();
  if (unsaved.value.length > 0 || (chosen === null && first)) return;
  brush.value = (classOf(chosen) ?? first)?.id;
});

export async function loadLabellers(): Promise<void> {
  labellers.value = await call("labellers");
}

export async function loadTeaching(): Promise<void> {
  const before = stored.value;
  const [taught] = await Promise.all([call("classes"), loadLabellers()]);
  if (stored.value === before) stored.value = taught; // else an edit's answer is newer
}

export function chooseLabeller(use: string): void {
  advice.value = [];
  void attempt(async () => (labellers.value = await call("labellers", { use })));
}

export async function train(options: { pictures?: true; text?: string[] } = {}): Promise<void> {
  isTraining.value = true;
  await attempt(async () => {
    await allSaved();
    const { warnings } = await call("train", options);
    await loadLabellers();
    advice.value = warnings;
  });
  isTraining.value = false;
}
