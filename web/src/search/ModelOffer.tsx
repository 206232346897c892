import { computed, signal } from "@preact/signals";
import { Download } from "lucide-preact";
import { call, pause } from "../api";
import { fileSize } from "../format";
import { useLoaded } from "../hooks";
import { Button, Spinner } from "../parts/controls";
import { Dialog } from "../parts/Dialog";
import { BUSY_POLL_MS, info, readsWords, reindex, status } from "../state/collection";
import { startSearch } from "../state/search";
import { attempt } from "../state/toasts";
import type { Model } from "../types";

/** What the user has said to the offer since the page was loaded. */
const reply = signal<"none" | "waiting" | "accepted" | "declined">("none");

/** Whether words can be searched for now, or once the model that was accepted has come. */
export const takesWords = computed(
  () =>
    readsWords.value ||
    reply.value === "waiting" ||
    (reply.value === "accepted" && !!status.value?.indexing),
);

/** The files that are being read come first, so that they can all be searched meanwhile. */
async function addModel(model: string): Promise<void> {
  reply.value = "waiting";
  while (status.value?.indexing) await pause(BUSY_POLL_MS);
  reply.value = "accepted";
  await reindex({ model, words: true });
}

function timeFor({ seconds_each = 0 }: Model): string {
  const { items = 0, files = 0 } = info.value ?? {};
  const unread = status.value?.indexing ? Math.max(status.value.total - files, 0) : 0;
  const minutes = (seconds_each * (items + unread)) / 60;
  if (minutes < 1) return "under a minute";
  return minutes < 90 ? `about ${Math.round(minutes)} min` : `about ${(minutes / 60).toFixed(1)} h`;
}

/** Stands above the search until the collection has a model, or the user declines one. */
export function FirstOffer() {
  const isWanted = !!info.value?.items && !info.value.settings.model && reply.value === "none";
  const { value } = useLoaded(
    () => (isWanted ? call("models", { timed: true }) : undefined),
    [isWanted],
  );
  if (reply.value === "waiting") {
    return (
      <p class="banner" role="status">
        The model follows once the files have been read. Keep this page open until then.
      </p>
    );
  }
  const model = value?.recommended[0];
  if (!isWanted || !value?.offer || !model) return null;
  const decline = async () => {
    await call("models", { decline: true });
    reply.value = "declined";
  };
  const download = model.downloaded ? "" : `a download of ${fileSize(1e6 * model.megabytes)} and `;
  return (
    <aside class="banner" aria-label="Search by meaning">
      <span>
        <strong>Search by words and by meaning.</strong> A model that runs on this machine takes{" "}
        {download}
        {timeFor(model)} for your files. You can search meanwhile.
      </span>
      <span class="buttons">
        <Button
          look="primary"
          icon={model.downloaded ? undefined : Download}
          label="Add the model"
          onClick={() => void addModel(model.name)}
        />
        <Button label="No thanks" onClick={() => void attempt(decline)} />
      </span>
    </aside>
  );
}

/** `words` are searched for once the model is there. */
export function ModelOffer({ words, onClose }: { words?: string; onClose: () => void }) {
  const { value, error, busy } = useLoaded(() => call("models", { timed: true }), []);
  const choose = async (model: string) => {
    onClose();
    await addModel(model);
    if (words) startSearch({ text: [words], name: undefined });
  };
  return (
    <Dialog label="Search by words" onClose={onClose}>
      <h2>Search by words</h2>
      <p>
        Words need a neural model. It is downloaded once and runs on this machine, so your pictures
        go nowhere. Each file is then read again, in the background.
      </p>
      {busy && <Spinner />}
      {error && <p class="banner warning">{error}</p>}
      <ul class="rows">
        {value?.recommended
          .filter((model) => model.reads_text)
          .map((model, rank) => (
            <li>
              <div>
                <strong>{model.name}</strong> <span class="faint">{model.licence}</span>
                <p>
                  {model.summary}. It takes {timeFor(model)} for your files.
                </p>
              </div>
              <Button
                look={rank === 0 ? "primary" : "plain"}
                icon={model.downloaded ? undefined : Download}
                label={model.downloaded ? "Use" : `Get ${fileSize(1e6 * model.megabytes)}`}
                onClick={() => void choose(model.name)}
              />
            </li>
          ))}
      </ul>
      <footer>
        <Button label="Not now" onClick={onClose} />
      </footer>
    </Dialog>
  );
}
