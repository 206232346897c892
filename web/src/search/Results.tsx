import { Hourglass, SearchX, Undo2 } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { call } from "../api";
import { useHeld, useLoaded } from "../hooks";
import { Card } from "../parts/Card";
import { Button, Failed, Notice, Warnings } from "../parts/controls";
import { Grid } from "../parts/Grid";
import { Incomplete } from "../parts/Indexing";
import { Waiting } from "../parts/Waiting";
import { revision, status } from "../state/collection";
import { filterOf, isComposed } from "../state/query";
import { journey, route } from "../state/route";
import { optionsOf, PAGE_OF_HITS, sequence, shown } from "../state/search";
import { labellerInUse } from "../state/teaching";
import type { Answer } from "../types";
import { Examples } from "./Examples";
import { CombineOffer, remedyFor, TileOffer } from "./Offers";
import { Toolbar } from "./Toolbar";

const MOST_HITS = 6400;

/** How many hits to ask for, so that some lie beyond the first `seen`. */
function enoughFor(seen: number): number {
  let count = PAGE_OF_HITS;
  while (count <= seen && count < MOST_HITS) count *= 2;
  return count;
}

function Remarks({ answer }: { answer: Answer }) {
  const passes = answer.passes?.map(
    ({ name, kept, seconds }) =>
      `${name}: kept ${kept.toLocaleString("en")} in ${(1000 * seconds).toFixed(1)} ms`,
  );
  return (
    <>
      <Incomplete analyses={answer.analyses} subject="The hits improve" />
      <Warnings of={answer.warnings} />
      {passes && <p class="banner">{passes.join(" → ")}</p>}
    </>
  );
}

/** Scrolling to the end of the hits asks for more. */
function OneSearch() {
  const { query, open, began, earlier } = route.value;
  const list = JSON.stringify([began, filterOf(query)]);
  const [k, setK] = useState(() => enoughFor(2 * journey.spotIn(list)));
  const [isAiming, setAiming] = useState(false);
  const [wantsNearest, setWantsNearest] = useState(false);

  // The hits follow the marks and the collection, but not while the viewer walks through them, and
  // indexing does not move a thumb from under the pointer.
  const isViewing = open !== undefined;
  const asked = useHeld(query, isViewing);
  const version = useHeld(revision.value, isViewing || (isAiming && !!status.value?.indexing));
  const remedy = remedyFor(asked);
  const { value, error, busy, retry } = useLoaded(
    async (signal) => {
      if (remedy) return undefined;
      const answer = await call("search", { ...(await optionsOf(asked, signal)), k }, signal);
      return { answer, isAll: answer.hits.length < k };
    },
    [asked, k, isComposed(asked) && labellerInUse.value, remedy === undefined],
    version,
  );
  const { answer, isAll = false } = value ?? {};
  const isUnmatched =
    !!asked.text &&
    answer?.unmatched?.length === asked.text.length &&
    !asked.like &&
    !isComposed(asked) &&
    !isViewing &&
    !wantsNearest;
  useEffect(() => {
    shown.value = answer;
    sequence.value = answer?.hits.map((hit) => hit.item) ?? [];
    return () => void (shown.value = undefined);
  }, [answer]);

  const cell = (index: number, isCurrent: boolean) => {
    const hit = answer?.hits[index];
    if (!hit) return null;
    const note = hit.corners ? `${hit.score} landmarks` : (hit.score ?? hit.distance).toFixed(2);
    const markable = !hit.corners;
    return <Card entry={hit} seconds={hit.time} action="open" {...{ note, markable, isCurrent }} />;
  };
  const body = () => {
    if (remedy) return remedy;
    if (error) {
      return (
        <Failed title="This search could not be made" error={error} onRetry={retry}>
          {earlier.length > 0 && (
            <Button icon={Undo2} label="Take the last step back" onClick={() => journey.undo()} />
          )}
        </Failed>
      );
    }
    if (!answer) return <Waiting title="Searching" command="search" />;
    if (answer.hits.length === 0 && answer.unreached) {
      return (
        <Notice icon={Hourglass} title="No hits yet">
          <p>The files that have been read so far give none.</p>
        </Notice>
      );
    }
    if (answer.hits.length === 0) {
      return (
        <Notice icon={SearchX} title="Nothing was found">
          <p>
            {asked.same
              ? "Try a closer crop of the thing, or loosen the filters."
              : "Loosen the filters or the layers under Options."}
          </p>
        </Notice>
      );
    }
    if (isUnmatched) {
      return (
        <Notice icon={SearchX} title="Nothing seems to match these words">
          <p>What is small or in the background may still be among the nearest.</p>
          <Button label="Show the nearest anyway" onClick={() => setWantsNearest(true)} />
        </Notice>
      );
    }
    return (
      <Grid
        key={list}
        list={list}
        label="Hits"
        count={answer.hits.length}
        cell={cell}
        opened={answer.hits.findIndex(({ item }) => item === open)}
        onVisible={(_first, end) => setK(Math.max(k, enoughFor(end)))}
      />
    );
  };
  return (
    <section
      class="results"
      aria-busy={busy}
      onPointerOver={({ target }) => setAiming(!!(target as Element).closest(".actions"))}
      onPointerLeave={() => setAiming(false)}
    >
      <Examples />
      <Toolbar {...{ answer, isAll, busy }} />
      <CombineOffer />
      <TileOffer />
      {answer && <Remarks answer={answer} />}
      {body()}
    </section>
  );
}

/** The hits of the search. Another search never shows this one's. */
export function Results() {
  return <OneSearch key={route.value.began} />;
}
