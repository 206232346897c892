import { Brush, Shapes } from "lucide-preact";
import { Button, Notice } from "../parts/controls";
import { Thumbnail } from "../parts/Thumbnail";
import { Results } from "../search/Results";
import { titleOf } from "../state/collection";
import { go, query } from "../state/route";
import { isComposed } from "../state/search";
import { labeller } from "../state/teaching";
import { LayoutEditor } from "../teach/LayoutEditor";
import { SharesEditor } from "../teach/SharesEditor";

/** The semantic queries of Newsam et al., Figures 1 and 2. */
export function ComposeView() {
  const classes = labeller.value?.classes;
  if (!classes) {
    return (
      <main>
        <Notice icon={Shapes} title="Search by what lies where">
          <p>
            Ask for “water above, roofs below” or “half road”. First teach quadrat your classes by
            painting a few tiles.
          </p>
          <Button
            look="primary"
            icon={Brush}
            label="Start teaching"
            onClick={() => go({ view: "teach" })}
          />
        </Notice>
      </main>
    );
  }
  const { layout, shares_like } = query.value;
  const example = layout ?? shares_like;
  return (
    <>
      <aside class="panel" aria-label="Compose">
        {example && (
          <section>
            <h2>{layout ? "Laid out like" : "With the shares of"}</h2>
            <span class="specimen">
              <Thumbnail item={example} />
              <span>{titleOf(example)}</span>
            </span>
          </section>
        )}
        <LayoutEditor classes={classes} />
        <SharesEditor classes={classes} />
      </aside>
      <main>
        {isComposed(query.value) ? (
          <Results markable={false} />
        ) : (
          <Notice icon={Shapes} title="Paint a layout, or set the shares">
            <p>Pictures and frames are ranked as you go.</p>
          </Notice>
        )}
      </main>
    </>
  );
}
