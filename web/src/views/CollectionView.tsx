import { Grid3x3, RefreshCw, Sparkles } from "lucide-preact";
import { useState } from "preact/hooks";
import { nameOf } from "../address";
import { fileSize } from "../format";
import { Button } from "../parts/controls";
import { ModelOffer } from "../search/ModelOffer";
import { placeOf, reindex, status } from "../state/collection";
import { linkTo } from "../state/route";
import type { Info } from "../types";

const PAGE = 200;

function Skipped({ files }: { files: Info["skipped"] }) {
  const [shown, setShown] = useState(PAGE);
  return (
    <section aria-label="Skipped files">
      <h2>Skipped files</h2>
      {files.length === 0 && <p>Every picture and video could be read.</p>}
      <ul class="rows">
        {files.slice(0, shown).map(({ path, reason }) => (
          <li>
            <div>
              <strong>{nameOf(path)}</strong> <span class="faint">in {placeOf(path)}</span>
              <p>{reason}</p>
            </div>
          </li>
        ))}
      </ul>
      {files.length > shown && <Button label="Show more" onClick={() => setShown(2 * shown)} />}
    </section>
  );
}

export function CollectionView({ info }: { info: Info }) {
  const [isOffering, setOffering] = useState(false);
  const disabled = status.value?.indexing === true || info.roots.length === 0;
  const figures = {
    Pictures: info.files - info.videos,
    Videos: info.videos,
    Tiles: info.tiles,
    Skipped: info.skipped.length,
    "Index size": fileSize(info.bytes),
  };
  return (
    <main class="document">
      <h1>Collection</h1>
      <dl class="figures">
        {Object.entries(figures).map(([name, figure]) => (
          <div>
            <dt>{name}</dt>
            <dd>{figure.toLocaleString("en")}</dd>
          </div>
        ))}
      </dl>
      <section>
        <h2>Folders</h2>
        <ul class="rows">
          {info.roots.map((root) => (
            <li>
              <a href={linkTo({ view: "search", query: { under: [root] } })}>{root}</a>
            </li>
          ))}
        </ul>
        <div class="buttons">
          <Button
            icon={RefreshCw}
            label="Look for changes"
            disabled={disabled}
            onClick={() => void reindex()}
          />
          {!info.settings.tiles && (
            <Button
              icon={Grid3x3}
              label="Index tiles"
              disabled={disabled}
              onClick={() => void reindex({ tiles: true })}
            />
          )}
          {!info.settings.model && (
            <Button icon={Sparkles} label="Add search by words" onClick={() => setOffering(true)} />
          )}
        </div>
        {status.value?.warnings.map((warning) => (
          <p class="banner warning">{warning}</p>
        ))}
      </section>
      <Skipped files={info.skipped} />
      {isOffering && <ModelOffer onClose={() => setOffering(false)} />}
    </main>
  );
}
