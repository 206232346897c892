// Edits on their way to the server. They go in order, so that a quick one cannot overtake a slow
// one, and each is tried until the server has stored it or has said that it never will.

import { batch, signal } from "@preact/signals";
import { pause } from "../api";
import { isRefusal, messageOf } from "../errors";
import { tell } from "./toasts";

const RETRY_MS = 2000;

/** The id of each item's class, or null for none. */
export type Marks = Map<string, number | null>;

interface Edit {
  send: () => unknown;
  /** What to show until it is stored. */
  marks?: Marks;
}

export const unsaved = signal<Edit[]>([]);

/** Why the first edit could not be stored just now. */
export const hindrance = signal<string | undefined>(undefined);

let isSending = false;

function drop(edit?: Edit): void {
  batch(() => {
    unsaved.value = unsaved.value.filter((other) => other !== edit);
    hindrance.value = undefined;
  });
}

async function sendAll(): Promise<void> {
  isSending = true;
  for (let edit = unsaved.value[0]; edit; edit = unsaved.value[0]) {
    try {
      await edit.send();
      drop(edit);
    } catch (error) {
      if (isRefusal(error)) {
        tell(messageOf(error), "error");
        drop(edit);
      } else if (edit === unsaved.value[0]) {
        hindrance.value = messageOf(error);
        await pause(RETRY_MS);
      }
    }
  }
  isSending = false;
}

export function submit(edit: Edit): void {
  unsaved.value = [...unsaved.value, edit];
  if (!isSending) void sendAll();
}

export function allSaved(): Promise<void> {
  return new Promise((send) => submit({ send }));
}

export function discardHindered(): void {
  drop(unsaved.value[0]);
}

addEventListener("beforeunload", (event) => {
  if (unsaved.value.length > 0) event.preventDefault();
});
