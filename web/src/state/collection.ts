// What the server holds and is doing, kept fresh by polling.

import { batch, computed, signal } from "@preact/signals";
import { folderOf, nameOf, parseItem } from "../address";
import { call, fetchFacts, fetchStatus, pause } from "../api";
import { ApiError, isNotFound } from "../errors";
import { clock } from "../format";
import type { Answers, FileEntry, IndexOptions, Info, Status } from "../types";
import { attempt } from "./toasts";

export const BUSY_POLL_MS = 700;
const IDLE_POLL_MS = 3000;

export const connection = signal<"open" | "lost" | "refused">("open");
export const status = signal<Status | undefined>(undefined);
export const info = signal<Info | undefined>(undefined);

const models = signal<Answers["models"] | undefined>(undefined);

/** Whether the collection has a model that reads words, and its files are there. */
export const readsWords = computed(() => {
  const current = models.value?.current;
  return Boolean(current?.reads_text && current.present);
});

/** The collection's model, if its files are gone and the page can fetch them again. */
export const lostModel = computed(() => {
  const { current, recommended = [] } = models.value ?? {};
  return recommended.find(({ name }) => name === current?.name && !current.present)?.name;
});

/** Why the server cannot read the collection. */
export const fault = signal("");

/** Changes when what was fetched may be out of date. */
export const revision = signal("");

/** The same for what is costly to fetch: it holds still while files are indexed. */
export const settledRevision = computed(() => (status.value?.indexing ? "" : revision.value));

export function isUpload(item: string): boolean {
  return folderOf(item) === status.value?.uploads;
}

export function titleOf(item: string): string {
  const { file, time, page } = parseItem(item);
  const name = isUpload(file) ? "Your example" : nameOf(file);
  if (page !== undefined) return `${name}, page ${page}`;
  return time === undefined ? name : `${name} at ${clock(time)}`;
}

/** A file's folder, from the indexed folder that holds it on. */
export function placeOf(path: string): string {
  const root = info.value?.roots.find((each) => path.startsWith(`${each}/`)) ?? "";
  return folderOf(path).slice(root.lastIndexOf("/") + 1);
}

/** The file that an item is, or is part of. */
export async function lookUp(item: string): Promise<FileEntry> {
  if (isUpload(item)) {
    const path = parseItem(item).file;
    return { item: path, path, content: nameOf(path), ...(await fetchFacts(nameOf(path))) };
  }
  const listed = await call("list", { items: [item] }).catch((error: unknown) => {
    if (!isNotFound(error)) throw error;
  });
  const file = listed?.files[0];
  if (!file) throw new Error("This file has been deleted or moved, and has left the collection.");
  return file;
}

const files = new Map<string, Promise<FileEntry>>();

/** The same, remembered until the collection changes. */
export function fileEntry(item: string): Promise<FileEntry> {
  const entry = files.get(item) ?? lookUp(item);
  files.set(item, entry);
  entry.catch(() => files.delete(item));
  return entry;
}

async function refresh(): Promise<void> {
  const now = await fetchStatus();
  const stamp = [now.revision, now.indexing, now.labelling, now.stage, now.done].join();
  const isNew = stamp !== revision.value;
  const summary = isNew ? await call("info") : info.value;
  const hasNewModel = summary?.settings.model !== info.value?.settings.model;
  // A run of indexing may also have fetched a model whose files were lost.
  const known = hasNewModel || (isNew && !now.indexing) ? await call("models") : models.value;
  if (isNew) files.clear();
  batch(() => {
    status.value = now;
    info.value = summary;
    models.value = known;
    revision.value = stamp;
    connection.value = "open";
    fault.value = "";
  });
}

export async function poll(): Promise<void> {
  await refresh().catch((error: unknown) => {
    if (!(error instanceof ApiError)) connection.value = "lost";
    else if (error.status === 401) connection.value = "refused";
    else fault.value = error.message;
  });
}

export async function watchServer(): Promise<never> {
  for (;;) {
    await poll();
    await pause(status.value?.indexing ? BUSY_POLL_MS : IDLE_POLL_MS);
  }
}

async function steerIndexing(command: "index" | "stop", options: IndexOptions = {}): Promise<void> {
  await attempt(async () => {
    await call(command, options);
    revision.value = "";
    await refresh();
  });
}

export const reindex = (options?: IndexOptions) => steerIndexing("index", options);
export const stopIndexing = () => steerIndexing("stop");
