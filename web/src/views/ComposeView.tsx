import { Shapes } from "lucide-preact";
import { Notice } from "../parts/controls";
import { Thumbnail } from "../parts/Thumbnail";
import { NoLabeller } from "../search/Offers";
import { Results } from "../search/Results";
import { UndoButton } from "../search/Toolbar";
import { titleOf } from "../state/collection";
import { asMark, isComposed, isSearch } from "../state/query";
import { query, route } from "../state/route";
import { knownAs } from "../state/search";
import { labeller } from "../state/teaching";
import { LayoutEditor } from "../teach/LayoutEditor";
import { SharesEditor } from "../teach/SharesEditor";
import type { Example } from "../types";

function Specimen({ title, example }: { title: string; example: Example }) {
  const { item, content, state } = knownAs(asMark(example));
  return (
    <section>
      <h2>{title}</h2>
      <span class="specimen">
        <Thumbnail {...{ item, content, state }} />
        <span>{titleOf(item)}</span>
      </span>
    </section>
  );
}

/** The semantic queries of Newsam et al., Figures 1 and 2. */
export function ComposeView() {
  const classes = labeller.value?.classes.filter(({ deleted }) => !deleted);
  if (!classes) {
    return (
      <main>
        <NoLabeller />
      </main>
    );
  }
  const { layout, shares_like } = query.value;
  return (
    <>
      <aside class="panel" aria-label="Compose">
        {layout && <Specimen title="Laid out like" example={layout} />}
        {shares_like && <Specimen title="With the shares of" example={shares_like} />}
        <LayoutEditor classes={classes} />
        <SharesEditor classes={classes} />
      </aside>
      <main>
        {isComposed(query.value) ? (
          <Results />
        ) : (
          <Notice icon={Shapes} title="Paint a layout, or set the shares">
            <p>Pictures and frames are ranked as you go.</p>
            {route.value.earlier.length > 0 && !isSearch(query.value) && <UndoButton />}
          </Notice>
        )}
      </main>
    </>
  );
}
