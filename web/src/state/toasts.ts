import { signal } from "@preact/signals";
import { messageOf } from "../errors";

export interface Toast {
  text: string;
  tone: "done" | "busy" | "error";
  /** A button, which also dismisses the toast. A toast that has one stays until it is dismissed. */
  action?: { label: string; run: () => void };
}

const LIFETIME_MS = { done: 3000, error: 10_000 };

export const toasts = signal<Toast[]>([]);

export function dismiss(toast: Toast): void {
  toasts.value = toasts.value.filter((other) => other !== toast);
}

export function tell(text: string, tone: Toast["tone"] = "done", action?: Toast["action"]): Toast {
  const toast = { text, tone, action };
  toasts.value = [...toasts.value, toast];
  if (tone !== "busy" && !action) setTimeout(() => dismiss(toast), LIFETIME_MS[tone]);
  return toast;
}

/**
 * Does what the user asked for, and shows its error if it fails. Work that says what it does
 * `meanwhile` can be cancelled, and tried again.
 */
export async function attempt(
  work: (signal: AbortSignal) => Promise<unknown>,
  meanwhile?: string,
): Promise<void> {
  const controller = new AbortController();
  const cancel = { label: "Cancel", run: () => controller.abort() };
  const again = { label: "Try again", run: () => void attempt(work, meanwhile) };
  const waiting = meanwhile === undefined ? undefined : tell(meanwhile, "busy", cancel);
  try {
    await work(controller.signal);
  } catch (error) {
    if (!controller.signal.aborted) tell(messageOf(error), "error", waiting && again);
  } finally {
    if (waiting) dismiss(waiting);
  }
}
