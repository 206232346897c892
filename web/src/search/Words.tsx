import { Download, Search } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { call } from "../api";
import { fileSize } from "../format";
import { useLoaded, useShortcuts } from "../hooks";
import { Button, Spinner } from "../parts/controls";
import { Dialog } from "../parts/Dialog";
import { reindex, status } from "../state/collection";
import { query, route } from "../state/route";
import { refine, startSearch } from "../state/search";
import { attempt } from "../state/toasts";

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
      {indexing && <p class="banner">You can add one when indexing has ended.</p>}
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

export function Words() {
  const input = useRef<HTMLInputElement>(null);
  const [text, setText] = useState("");
  const [isOffering, setOffering] = useState(false);
  const asked = query.value.text?.join(", ") ?? "";
  useEffect(() => setText(asked), [asked]);
  useShortcuts({ "/": () => input.current?.focus() });

  const search = async () => {
    const model = (await call("models")).current;
    const words = { text: text.trim() ? [text.trim()] : [] };
    if (!model?.reads_text && text.trim()) setOffering(true);
    else if (route.value.view === "search" && !query.value.tiles) refine(words);
    else startSearch(words);
  };
  const submit = (event: Event) => {
    event.preventDefault();
    void attempt(search);
  };
  return (
    <>
      <form class="words" role="search" onSubmit={submit}>
        <Search size={17} />
        <input
          ref={input}
          type="search"
          aria-label="Search by words"
          placeholder="Type words, or drop a picture"
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
      </form>
      {isOffering && <ModelOffer words={text.trim()} onClose={() => setOffering(false)} />}
    </>
  );
}
