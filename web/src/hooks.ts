import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "./api";
import { connection } from "./state/collection";

export interface Loaded<T> {
  value?: T;
  error?: string;
  busy: boolean;
}

/**
 * Loads again when the inputs change, cancelling the request before and keeping its last value.
 * What has failed is tried again when the server comes back.
 */
export function useLoaded<T>(
  load: (signal: AbortSignal) => Promise<T> | undefined,
  inputs: unknown[],
): Loaded<T> {
  const [retries, setRetries] = useState(0);
  const key = JSON.stringify([inputs, retries]);
  const [state, setState] = useState<{ key?: string; value?: T; error?: string }>({});
  useLayoutEffect(() => {
    const controller = new AbortController();
    const settle = (result: { value?: T; error?: string }): void => {
      if (!controller.signal.aborted) setState({ key, ...result });
    };
    Promise.resolve(load(controller.signal)).then(
      (value) => settle({ value }),
      (error: unknown) => settle({ error: messageOf(error) }),
    );
    return () => controller.abort();
  }, [key]);
  useEffect(() => {
    if (connection.value === "open" && state.error !== undefined) setRetries(retries + 1);
  }, [connection.value]);
  const busy = state.key !== key;
  return { value: state.value, error: busy ? undefined : state.error, busy };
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
function isTaken({ target, key }: KeyboardEvent): boolean {
  if (!(target instanceof Element)) return false;
  if (target.matches("video")) return key.startsWith("Arrow");
  return target.matches(".sheet *, select, input:not([type=checkbox], [type=file], [type=color])");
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
