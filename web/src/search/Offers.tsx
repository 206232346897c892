// What the page proposes above a search, and what it shows in place of one that cannot be made.

import { Brush, Combine, Grid3x3, Shapes, Sparkles, X } from "lucide-preact";
import { useState } from "preact/hooks";
import { parseItem } from "../address";
import { Button, Notice } from "../parts/controls";
import { Waiting } from "../parts/Waiting";
import { info, readsWords, reindex, status } from "../state/collection";
import { asMark, combined, comparesLooks, isComposed, summaryOf } from "../state/query";
import { journey, query, route } from "../state/route";
import { refine } from "../state/search";
import { labeller } from "../state/teaching";
import type { Query } from "../types";
import { ModelOffer } from "./ModelOffer";
import { NoLandmarks } from "./Same";

/** A new search stands alone, and can take in the one before it where that adds a kind of clause. */
export function CombineOffer() {
  const { query, replaced } = route.value;
  const adds = (has: (query: Query) => unknown) => replaced && has(replaced) && !has(query);
  const isUseful = adds(({ like }) => like) || adds(({ text }) => text) || adds(isComposed);
  if (!replaced || !isUseful || replaced.tiles || query.tiles || query.same || query.recall)
    return null;
  return (
    <p class="banner">
      <span>This is a new search. The one before it had {summaryOf(replaced)}.</span>
      <span class="buttons">
        <Button
          icon={Combine}
          label="Combine both"
          onClick={() => journey.step(combined(query, replaced))}
        />
        <Button
          look="icon"
          icon={X}
          label="Keep them apart"
          onClick={() => journey.amend({ replaced: undefined })}
        />
      </span>
    </p>
  );
}

function IndexTilesButton() {
  return (
    <Button
      icon={Grid3x3}
      label="Index tiles"
      disabled={status.value?.indexing}
      onClick={() => void reindex({ tiles: true })}
    />
  );
}

/** A patch finds its like in other pictures only once those are cut into tiles. */
export function TileOffer() {
  const hasPatch = query.value.like?.some((example) => parseItem(asMark(example).item).region);
  if (!hasPatch || query.value.tiles || query.value.same || !comparesLooks(query.value))
    return null;
  return (
    <p class="banner">
      <span>This patch is compared with whole pictures. Tiles find it inside them.</span>
      {info.value?.tiles ? (
        <Button
          icon={Grid3x3}
          label="Search tiles"
          onClick={() => refine({ tiles: true, weight: {} })}
        />
      ) : (
        <IndexTilesButton />
      )}
    </p>
  );
}

function NoModel() {
  const [isOffering, setOffering] = useState(false);
  if (status.value?.indexing) return <Waiting title="Getting ready to search by words" />;
  return (
    <Notice icon={Sparkles} title="Words need a model">
      <Button look="primary" label="Choose a model" onClick={() => setOffering(true)} />
      {isOffering && <ModelOffer onClose={() => setOffering(false)} />}
    </Notice>
  );
}

function NoTiles() {
  return (
    <Notice icon={Grid3x3} title="This search needs tiles">
      <IndexTilesButton />
    </Notice>
  );
}

export function NoLabeller() {
  return (
    <Notice icon={Shapes} title="Search by what lies where">
      <p>
        Ask for “water above, roofs below” or “half road”. First teach quadrat your classes by
        painting a few tiles.
      </p>
      <Button
        look="primary"
        icon={Brush}
        label="Start teaching"
        onClick={() => journey.visit({ view: "teach" })}
      />
    </Notice>
  );
}

/** The way to get what the collection lacks for a search, if it lacks anything. */
export function remedyFor(search: Query) {
  if ((search.text ?? search.not_text) && !readsWords.value) return <NoModel />;
  const hasLandmarks = info.value?.analyses.some(({ name }) => name === "landmarks");
  if (search.same && !hasLandmarks) return <NoLandmarks />;
  if (search.tiles && !info.value?.settings.tiles) return <NoTiles />;
  return isComposed(search) && !labeller.value ? <NoLabeller /> : undefined;
}
