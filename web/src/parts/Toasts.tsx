import { Unplug, X } from "lucide-preact";
import { countOf } from "../format";
import { connection } from "../state/collection";
import { discardHindered, hindrance, unsaved } from "../state/outbox";
import { dismiss, toasts, type Toast } from "../state/toasts";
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

function Message({ toast }: { toast: Toast }) {
  const { text, tone, action } = toast;
  const act = () => {
    dismiss(toast);
    action?.run();
  };
  return (
    <div class={`toast ${tone}`} role={tone === "error" ? "alert" : undefined}>
      {tone === "busy" && <Spinner />}
      <span>{text}</span>
      {action && <Button label={action.label} onClick={act} />}
      {tone !== "busy" && (
        <Button look="icon" icon={X} label="Dismiss" onClick={() => dismiss(toast)} />
      )}
    </div>
  );
}

export function Toasts() {
  return (
    <div class="toasts" aria-live="polite">
      {toasts.value.map((toast) => (
        <Message toast={toast} />
      ))}
      <Trouble />
    </div>
  );
}
