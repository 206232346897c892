import { call } from "../api";
import { useLoaded } from "../hooks";
import { AskName } from "../parts/questions";
import { go, query } from "../state/route";
import { optionsOf } from "../state/search";
import { tell } from "../state/toasts";

export function SaveDialog({ onClose }: { onClose: () => void }) {
  const saved = useLoaded(() => call("searches"), []).value?.searches;
  const isTaken = (name: string) => saved?.some((search) => search.name === name);
  const save = async (name: string) => {
    await call("search", { ...(await optionsOf(query.value)), save: name, replace: isTaken(name) });
    go({ query: { ...query.value, recall: name } }, { quietly: true });
    tell(`Saved as “${name}”`);
  };
  return (
    <AskName
      title="Save this search"
      initial={query.value.recall}
      action={(name) => (isTaken(name) ? "Replace" : "Save")}
      onAnswer={save}
      onClose={onClose}
    >
      <p>It is kept in the collection, and works even when its examples are gone.</p>
    </AskName>
  );
}
