// What the server holds and is doing, kept fresh by polling.

import { batch, signal } from "@preact/signals";
import { folderOf, nameOf, parseItem } from "../address";
import { ApiError, call, fetchFacts, fetchStatus, pause } from "../api";
import { clock } from "../format";
import type { FileEntry, Info, Status } from "../types";
import { attempt } from "./toasts";

export const BUSY_POLL_MS = 700;
const IDLE_POLL_MS = 3000;

export const connection = signal<"open" | "lost" | "refused">("open");
export const status = signal<Status | undefined>(undefined);
export const info = signal<Info | undefined>(undefined);

/** What is wrong with the collection, or ended its indexing. */
export const fault = signal("");

/** Changes when what was fetched may be out of date. */
export const revision = signal("");

export function isUpload(item: string): boolean {
  return status.value !== undefined && item.startsWith(`${status.value.uploads}/`);
}

export function titleOf(item: string): string {
  const { file, time } = parseItem(item);
  const name = isUpload(file) ? "Your example" : nameOf(file);
  return time === undefined ? name : `${name} at ${clock(time)}`;
}

/** A file's folder, from the indexed folder that holds it on. */
export function placeOf(path: string): string {
  const root = info.value?.roots.find((each) => path.startsWith(`${each}/`)) ?? "";
  return folderOf(path).slice(root.lastIndexOf("/") + 1);
}

async function lookUp(item: string): Promise<FileEntry> {
  if (isUpload(item)) {
    const path = parseItem(item).file;
    return { item: path, path, content: nameOf(path), ...(await fetchFacts(nameOf(path))) };
  }
  const [file] = (await call("list", { items: [item] })).files;
  if (!file) throw new Error(`${item}: is not in the collection`);
  return file;
}

const files = new Map<string, Promise<FileEntry>>();

/** The file that an item is, or is part of. */
export function fileEntry(item: string): Promise<FileEntry> {
  const entry = files.get(item) ?? lookUp(item);
  files.set(item, entry);
  entry.catch(() => files.delete(item));
  return entry;
}

async function refresh(): Promise<void> {
  const now = await fetchStatus();
  const stamp = [now.revision, now.indexing].join();
  const summary = stamp === revision.value ? info.value : await call("info");
  if (stamp !== revision.value) files.clear();
  batch(() => {
    status.value = now;
    info.value = summary;
    revision.value = stamp;
    connection.value = "open";
    fault.value = now.error && `Indexing stopped: ${now.error}`;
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

export async function reindex(options: { tiles?: boolean; model?: string } = {}): Promise<void> {
  await attempt(async () => {
    await call("index", options);
    revision.value = "";
    await refresh();
  });
}
