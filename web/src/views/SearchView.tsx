import { Grid3x3 } from "lucide-preact";
import { itemOf, parseItem } from "../address";
import { Button } from "../parts/controls";
import { Browse } from "../search/Browse";
import { Examples } from "../search/Examples";
import { Results } from "../search/Results";
import { OtherMeaning } from "../search/Words";
import { info, reindex, status } from "../state/collection";
import { query } from "../state/route";
import { isSearch, refine } from "../state/search";

/** A patch finds its like in other pictures only once those are cut into tiles. */
function TileOffer() {
  const hasPatch = query.value.like?.some((example) => parseItem(itemOf(example)).region);
  if (!hasPatch || query.value.tiles) return null;
  const button = info.value?.tiles
    ? { label: "Search tiles", onClick: () => refine({ tiles: true, weight: {} }) }
    : {
        label: "Index tiles",
        onClick: () => void reindex({ tiles: true }),
        disabled: status.value?.indexing,
      };
  return (
    <p class="banner">
      <span>This patch is compared with whole pictures. Tiles find it inside them.</span>
      <Button icon={Grid3x3} {...button} />
    </p>
  );
}

export function SearchView() {
  return (
    <main>
      <OtherMeaning />
      {isSearch(query.value) ? (
        <>
          <Examples />
          <TileOffer />
          <Results markable />
        </>
      ) : (
        <Browse action="similar" hint="Click a picture to find others like it." />
      )}
    </main>
  );
}
