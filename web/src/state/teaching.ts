// What has been taught. state/lessons.ts changes it.

import { computed, effect, signal } from "@preact/signals";
import { call } from "../api";
import type { Answers, Class, Teaching } from "../types";
import { info } from "./collection";
import { allSaved, unsaved } from "./outbox";
import { attempt } from "./toasts";

export const stored = signal<Teaching>({ classes: [], marks: [] });
export const classes = computed(() => stored.value.classes);

/** Names that differ only in case are one name. */
export function classNamed(name?: string | null): Class | undefined {
  return classes.value.find((each) => each.name.toLowerCase() === name?.toLowerCase());
}

/** Each marked item's class, with the edits that are still on their way. */
export const marks = computed(() => {
  const all = new Map(stored.value.marks.map((mark) => [mark.item, mark.class]));
  for (const [item, name] of unsaved.value.flatMap((edit) => [...(edit.marks ?? [])])) {
    if (name === null) all.delete(item);
    else all.set(item, name);
  }
  return all;
});

export function itemsOfClass(name: string): string[] {
  return [...marks.value].filter(([, given]) => given === name).map(([item]) => item);
}

export const labellers = signal<Answers["labellers"]>({ labellers: [], current: null });
export const labeller = computed(() => labellers.value.current);
export const isTraining = signal(false);

/** The warnings of the last training. */
export const advice = signal<string[]>([]);

export const referenceTo = ({ name, version }: { name: string; version: number }): string =>
  `${name}@${version}`;

/** Changes when what was labelled is out of date. */
export const labellerInUse = computed(() => labeller.value && referenceTo(labeller.value));

export const tileSize = computed(
  () => labeller.value?.tile_size ?? info.value?.settings.tile_size ?? 64,
);

export const colours = computed(() => {
  const all = [...(labeller.value?.classes ?? []), ...classes.value];
  return new Map(all.map(({ name, colour }) => [name, colour]));
});

/** The class that painting gives: null erases, and undefined means that there is none yet. */
export const brush = signal<string | null | undefined>(undefined);

effect(() => {
  const names = classes.value.map(({ name }) => name);
  const chosen = brush.peek();
  if (unsaved.value.length > 0 || (chosen === null && names.length > 0)) return;
  brush.value = classNamed(chosen)?.name ?? names[0];
});

export async function loadTeaching(): Promise<void> {
  const before = stored.value;
  const [taught, trained] = await Promise.all([call("classes"), call("labellers")]);
  if (stored.value === before) stored.value = taught; // else an edit's answer is newer
  labellers.value = trained;
}

export function chooseLabeller(use: string): void {
  advice.value = [];
  void attempt(async () => (labellers.value = await call("labellers", { use })));
}

export async function train(): Promise<void> {
  isTraining.value = true;
  await attempt(async () => {
    await allSaved();
    const { warnings } = await call("train");
    labellers.value = await call("labellers");
    advice.value = warnings;
  });
  isTraining.value = false;
}
