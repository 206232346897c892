import { Unplug, X } from "lucide-preact";
import { countOf } from "../format";
import { connection } from "../state/collection";
import { discardHindered, hindrance, unsaved } from "../state/outbox";
import { dismiss, toasts } from "../state/toasts";
import { Button, Spinner } from "./controls";

const REMEDIES = {
  lost: "quadrat is not answering. Start “quadrat serve” again, and this page goes on where it was.",
  refused: "quadrat has been started anew. Open its address in another tab, and this page goes on.",
};

/** Stays for as long as the server cannot be reached, or will not store an edit. */
function Trouble() {
  const state = connection.value;
  if (state === "open" && hindrance.value === undefined) return null;
  const edits = unsaved.value.length;
  return (
    <div class="toast error" role="alert">
      <Unplug size={18} />
      <span>
        {edits > 0 && (
          <strong>Keep this page open: it has {countOf(edits, "unsaved edit")}. </strong>
        )}
        {state === "open" ? hindrance.value : REMEDIES[state]}
      </span>
      {state === "open" && <Button label="Discard this edit" onClick={discardHindered} />}
    </div>
  );
}

export function Toasts() {
  return (
    <div class="toasts" aria-live="polite">
      {toasts.value.map((toast) => (
        <div class={`toast ${toast.tone}`} role={toast.tone === "error" ? "alert" : undefined}>
          {toast.tone === "busy" && <Spinner />}
          <span>{toast.text}</span>
          <Button look="icon" icon={X} label="Dismiss" onClick={() => dismiss(toast)} />
        </div>
      ))}
      <Trouble />
    </div>
  );
}
