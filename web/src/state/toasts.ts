import { signal } from "@preact/signals";
import { messageOf } from "../api";

export interface Toast {
  text: string;
  tone: "done" | "busy" | "error";
}

const LIFETIME_MS = { done: 3000, error: 10_000 };

export const toasts = signal<Toast[]>([]);

export function dismiss(toast: Toast): void {
  toasts.value = toasts.value.filter((other) => other !== toast);
}

export function tell(text: string, tone: Toast["tone"] = "done"): Toast {
  const toast = { text, tone };
  toasts.value = [...toasts.value, toast];
  if (tone !== "busy") setTimeout(() => dismiss(toast), LIFETIME_MS[tone]);
  return toast;
}

/** Does what the user asked for, and shows its error if it fails. */
export async function attempt(action: () => Promise<unknown>, meanwhile?: string): Promise<void> {
  const waiting = meanwhile === undefined ? undefined : tell(meanwhile, "busy");
  try {
    await action();
  } catch (error) {
    tell(messageOf(error), "error");
  } finally {
    if (waiting) dismiss(waiting);
  }
}
