import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Toasts } from "./Toasts";

interface Props {
  label: string;
  class?: "sheet" | "viewer";
  onClose: () => void;
  children: ComponentChildren;
}

/** Open for as long as it is rendered. The browser traps the focus, and gives it back. */
export function Dialog({ label, class: look = "sheet", onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    // The viewer's first button closes it, which Space must not do by chance.
    if (look === "viewer") element?.focus();
    return () => element?.close();
  }, []);
  return (
    <dialog ref={dialog} class={look} aria-label={label} tabIndex={-1} onCancel={onClose}>
      {children}
      <Toasts />
    </dialog>
  );
}
