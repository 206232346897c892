import { computed, signal } from "@preact/signals";
import { call } from "../api";
import type { Labeller, Teaching } from "../types";
import { info } from "./collection";
import { attempt } from "./toasts";

export const teaching = signal<Teaching>({ classes: [], marks: [] });
export const labeller = signal<Labeller | null>(null);
export const isTraining = signal(false);

/** The class that painting gives; null erases. */
export const brush = signal<string | null>(null);

export const tileSize = computed(
  () => labeller.value?.tile_size ?? info.value?.settings.tile_size ?? 64,
);

export const colours = computed(() => {
  const classes = [...(labeller.value?.classes ?? []), ...teaching.value.classes];
  return new Map(classes.map(({ name, colour }) => [name, colour]));
});

export async function loadTeaching(): Promise<void> {
  const [taught, labellers] = await Promise.all([call("classes"), call("labellers")]);
  teaching.value = taught;
  labeller.value = labellers.current;
  brush.value = taught.classes[0]?.name ?? null;
}

// Edits go one after another, so that a quick stroke cannot overtake a slow one.
let edits = Promise.resolve();

function enqueue(edit: () => Promise<unknown>): Promise<void> {
  edits = edits.then(() => attempt(edit));
  return edits;
}

export function editClasses(options: object, select?: string): void {
  void enqueue(async () => {
    teaching.value = await call("classes", options);
    const names = teaching.value.classes.map(({ name }) => name);
    brush.value = names.find((name) => name === (select ?? brush.value)) ?? names[0] ?? null;
  });
}

export function markTiles(items: string[], name: string | null): Promise<void> {
  const options = name === null ? { items, remove: true } : { items, as: name };
  return enqueue(async () => (teaching.value = await call("mark", options)));
}

export async function train(): Promise<void> {
  isTraining.value = true;
  await enqueue(async () => (labeller.value = await call("train")));
  isTraining.value = false;
}
