// What the server holds and is doing, kept fresh by polling.

import { batch, signal } from "@preact/signals";
import { ApiError, call, fetchStatus } from "../api";
import type { FileEntry, Info, Status } from "../types";
import { attempt } from "./toasts";

const BUSY_POLL_MS = 700;
const IDLE_POLL_MS = 3000;

export const connection = signal<"open" | "lost" | "refused">("open");
export const status = signal<Status | undefined>(undefined);
export const info = signal<Info | undefined>(undefined);

/** Changes when what was fetched may be out of date. */
export const revision = signal("");

const files = new Map<string, Promise<FileEntry | undefined>>();

export function fileEntry(file: string): Promise<FileEntry | undefined> {
  const entry = files.get(file) ?? call("list", { items: [file] }).then(({ files }) => files[0]);
  files.set(file, entry);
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
  });
}

export async function watchServer(): Promise<never> {
  for (;;) {
    await refresh().catch((error: unknown) => {
      connection.value = error instanceof ApiError && error.status === 401 ? "refused" : "lost";
    });
    const pause = status.value?.indexing ? BUSY_POLL_MS : IDLE_POLL_MS;
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
}

export function reindex(options: { tiles?: boolean; model?: string } = {}): void {
  void attempt(async () => {
    await call("index", options);
    revision.value = "";
    await refresh();
  });
}
