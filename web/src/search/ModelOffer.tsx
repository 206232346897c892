import { Download } from "lucide-preact";
import { call } from "../api";
import { fileSize } from "../format";
import { useLoaded } from "../hooks";
import { Button, Spinner } from "../parts/controls";
import { Dialog } from "../parts/Dialog";
import { StopButton } from "../parts/Indexing";
import { reindex, status } from "../state/collection";
import { startSearch } from "../state/search";

/** `words` are searched for once the model is there. */
export function ModelOffer({ words, onClose }: { words?: string; onClose: () => void }) {
  const { value, error, busy } = useLoaded(() => call("models"), []);
  const indexing = status.value?.indexing;
  const choose = async (model: string) => {
    onClose();
    await reindex({ model });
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
      {indexing && (
        <p class="banner">
          <span>You can add one when indexing has ended. What it has read is kept.</span>
          <StopButton />
        </p>
      )}
      <ul class="rows">
        {value?.recommended
          .filter((model) => model.reads_text)
          .map(({ name, summary, licence, megabytes, downloaded }, rank) => (
            <li>
              <div>
                <strong>{name}</strong> <span class="faint">{licence}</span>
                <p>{summary}</p>
              </div>
              <Button
                look={rank === 0 ? "primary" : "plain"}
                icon={downloaded ? undefined : Download}
                label={downloaded ? "Use" : `Get ${fileSize(1e6 * megabytes)}`}
                disabled={indexing}
                onClick={() => void choose(name)}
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
