import { Browse } from "../search/Browse";
import { FirstOffer } from "../search/ModelOffer";
import { Results } from "../search/Results";
import { OtherMeaning } from "../search/Words";
import { isSearch } from "../state/query";
import { query } from "../state/route";

export function SearchView() {
  return (
    <main>
      <FirstOffer />
      <OtherMeaning />
      {isSearch(query.value) ? (
        <Results />
      ) : (
        <Browse action="similar" hint="Click a picture to find others like it." />
      )}
    </main>
  );
}
