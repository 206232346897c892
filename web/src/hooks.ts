import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "./api";

export interface Loaded<T> {
  value?: T;
  error?: string;
  busy: boolean;
}

/** Loads again when the inputs change, cancelling the request before and keeping its last value. */
export function useLoaded<T>(
  load: (signal: AbortSignal) => Promise<T> | undefined,
  inputs: unknown[],
): Loaded<T> {
  const key = JSON.stringify(inputs);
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

/** Runs the shortcut of a key, unless the user is typing or the browser has a use for it. */
export function runShortcut(event: KeyboardEvent, shortcuts: Shortcuts): void {
  const isTyping =
    event.target instanceof Element &&
    event.target.matches("select, input:not([type=checkbox], [type=file])");
  const name = (event.ctrlKey || event.metaKey ? "Control+" : "") + event.key;
  const shortcut = shortcuts[name];
  if (!shortcut || isTyping || event.altKey || event.defaultPrevented) return;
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
