import { useState } from "preact/hooks";
import { call } from "../api";
import { useLoaded } from "../hooks";
import { Button } from "../parts/controls";
import { Dialog } from "../parts/Dialog";
import { query } from "../state/route";
import { optionsOf } from "../state/search";
import { attempt, tell } from "../state/toasts";

export function SaveDialog({ onClose }: { onClose: () => void }) {
  const [typed, setTyped] = useState("");
  const name = typed.trim();
  const saved = useLoaded(() => call("searches"), []).value?.searches;
  const replace = saved?.some((search) => search.name === name);
  const save = async () => {
    await call("search", { ...(await optionsOf(query.value)), save: name, replace });
    onClose();
    tell(`Saved as “${name}”`);
  };
  return (
    <Dialog label="Save this search" onClose={onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          void attempt(save);
        }}
      >
        <h2>Save this search</h2>
        <p>Its marks, weights and filters are kept in the collection.</p>
        <label class="field">
          <span>Name</span>
          <input value={typed} onInput={(event) => setTyped(event.currentTarget.value)} />
        </label>
        <footer>
          <Button label="Cancel" onClick={onClose} />
          <Button look="primary" label={replace ? "Replace" : "Save"} disabled={!name} />
        </footer>
      </form>
    </Dialog>
  );
}
