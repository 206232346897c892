import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "./errors";
import { connection } from "./state/collection";

/** A refresh waits this many times as long as the last load took, to leave the server time. */
const REST = 2;

export interface Loaded<T> {
  value?: T;
  error?: string;
  busy: boolean;
  retry: () => void;
}

interface Outcome<T> {
  key: string;
  version: unknown;
  restsUntil: number;
  value?: T;
  error?: string;
}

/**
 * Loads again when the inputs change, cancelling the request before and keeping its last value.
 * A new `version` of the collection refreshes the value quietly, and cancels nothing: it may change
 * faster than the server answers. What has failed is tried again when the server comes back.
 */
export function useLoaded<T>(
  load: (signal: AbortSignal) => Promise<T> | undefined,
  inputs: unknown[],
  version?: unknown,
): Loaded<T> {
  const [retries, setRetries] = useState(0);
  const [refreshes, setRefreshes] = useState(0);
  const [outcome, setOutcome] = useState<Outcome<T>>();
  const key = JSON.stringify([inputs, retries]);
  useLayoutEffect(() => {
    const controller = new AbortController();
    const start = Date.now();
    const settle = (result: { value?: T; error?: string }): void => {
      const restsUntil = Date.now() + REST * (Date.now() - start);
      if (!controller.signal.aborted) setOutcome({ key, version, restsUntil, ...result });
    };
    Promise.resolve(load(controller.signal)).then(
      (value) => settle({ value }),
      (error: unknown) => settle({ error: messageOf(error) }),
    );
    return () => controller.abort();
  }, [key, refreshes]);

  const busy = outcome?.key !== key;
  const isOutdated = !busy && outcome.version !== version;
  useEffect(() => {
    if (!isOutdated) return;
    const timer = setTimeout(() => setRefreshes(refreshes + 1), outcome.restsUntil - Date.now());
    return () => clearTimeout(timer);
  }, [isOutdated, outcome]);

  const retry = () => setRetries(retries + 1);
  useEffect(() => {
    if (connection.value === "open" && outcome?.error !== undefined) retry();
  }, [connection.value]);
  return { value: outcome?.value, error: busy ? undefined : outcome.error, busy, retry };
}

/** `value`, or while `isHeld` what it was before. */
export function useHeld<T>(value: T, isHeld: boolean): T {
  const held = useRef(value);
  if (!isHeld) held.current = value;
  return held.current;
}

/** A function that never changes and always calls the newest `callback`. */
export function useLatest<Args extends unknown[]>(
  callback: (...args: Args) => void,
): (...args: Args) => void {
  const latest = useRef(callback);
  latest.current = callback;
  return useRef((...args: Args) => latest.current(...args)).current;
}

export type Shortcuts = Record<string, (() => void) | undefined>;

/** Such as "s", "ArrowUp" or "Control+Shift+z". */
function nameOfKey({ key, ctrlKey, metaKey, shiftKey }: KeyboardEvent): string {
  const name = key.length === 1 ? key.toLowerCase() : key;
  return ctrlKey || metaKey ? `Control+${shiftKey ? "Shift+" : ""}${name}` : name;
}

/** Whether the element in focus has a use of its own for the key. */
function isTaken({ target, key, ctrlKey, metaKey }: KeyboardEvent): boolean {
  if (!(target instanceof Element)) return false;
  if (key === " " && target.matches("button, input, video")) return true;
  if (target.matches("video")) return key.startsWith("Arrow");
  const typed = "input:not([type=checkbox], [type=file], [type=color], [type=range])";
  return target.matches(`.sheet *, ${typed}`) || (target.matches("select") && !ctrlKey && !metaKey);
}

export function runShortcut(event: KeyboardEvent, shortcuts: Shortcuts): void {
  const shortcut = shortcuts[nameOfKey(event)];
  if (!shortcut || isTaken(event) || event.altKey || event.defaultPrevented) return;
  event.preventDefault();
  shortcut();
}

export function useWindowEvent<Name extends keyof WindowEventMap>(
  name: Name,
  listener: (event: WindowEventMap[Name]) => void,
): void {
  const latest = useLatest(listener);
  useEffect(() => {
    addEventListener(name, latest);
    return () => removeEventListener(name, latest);
  }, [name]);
}

export function useShortcuts(shortcuts: Shortcuts): void {
  useWindowEvent("keydown", (event) => runShortcut(event, shortcuts));
}
