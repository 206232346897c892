import { FileSearch, Search, Sparkles } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { call } from "../api";
import { countOf } from "../format";
import { useLoaded, useShortcuts } from "../hooks";
import { Button } from "../parts/controls";
import { filterOf, isSearch } from "../state/query";
import { journey, query, route } from "../state/route";
import { refine, startSearch } from "../state/search";
import { attempt } from "../state/toasts";
import type { Query } from "../types";
import { ModelOffer, takesWords } from "./ModelOffer";

async function countNamed(name: string): Promise<number> {
  return (await call("list", { ...filterOf(query.value), name, limit: 0 })).total;
}

/** Beside a search, a name is only a filter. */
const nameAskedFor = (query: Query) => (isSearch(query) ? undefined : query.name);

function searchByWords(words: string): void {
  startSearch({ text: [words], name: undefined });
}

/** Words may be meant as a file's name or as what it shows. This leads to the other meaning. */
export function OtherMeaning() {
  const name = nameAskedFor(query.value);
  const words = query.value.name ? undefined : query.value.text?.[0];
  const [isOffering, setOffering] = useState(false);
  const named = useLoaded(
    () => (words ? countNamed(words) : undefined),
    [words, filterOf(query.value)],
  );
  if (name) {
    const search = () => (takesWords.value ? searchByWords(name) : setOffering(true));
    return (
      <div class="banner">
        <span>These are found by their names and folders.</span>
        <Button icon={Sparkles} label="Search by what they show" onClick={search} />
        {isOffering && <ModelOffer words={name} onClose={() => setOffering(false)} />}
      </div>
    );
  }
  if (!named.value || named.busy) return null;
  return (
    <p class="banner">
      <span>These words are also in the name or folder of {countOf(named.value, "file")}.</span>
      <Button icon={FileSearch} label="Find by name" onClick={() => startSearch({ name: words })} />
    </p>
  );
}

export function Words() {
  const input = useRef<HTMLInputElement>(null);
  const [typed, setTyped] = useState("");
  const words = typed.trim();
  const [isOffering, setOffering] = useState(false);
  const asked = query.value.text?.join(", ") ?? nameAskedFor(query.value) ?? "";
  useEffect(() => setTyped(asked), [asked, route.value.began]);
  useShortcuts({ "/": () => input.current?.focus() });

  const search = async () => {
    if (words === asked) journey.visit({ view: "search" });
    else if (!words) refine(query.value.text ? { text: [] } : { name: undefined });
    else if (takesWords.value) searchByWords(words);
    else if ((await countNamed(words)) > 0) startSearch({ name: words });
    else setOffering(true);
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
          value={typed}
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
      </form>
      {isOffering && <ModelOffer words={words} onClose={() => setOffering(false)} />}
    </>
  );
}
