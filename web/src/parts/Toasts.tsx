import { X } from "lucide-preact";
import { dismiss, toasts } from "../state/toasts";
import { Button, Spinner } from "./controls";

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
    </div>
  );
}
