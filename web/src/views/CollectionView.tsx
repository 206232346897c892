import { Grid3x3, RefreshCw, Sparkles } from "lucide-preact";
import { useState } from "preact/hooks";
import { nameOf } from "../address";
import { countOf, fileSize } from "../format";
import { Button, Warnings } from "../parts/controls";
import { ANALYSES, coverageOf, StopButton } from "../parts/Indexing";
import { Link } from "../parts/Link";
import { ModelOffer } from "../search/ModelOffer";
import { placeOf, readsWords, reindex, status } from "../state/collection";
import type { Analysis, IndexReport, Info } from "../types";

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

function findingsOf({ added, updated, moved, removed, skipped }: IndexReport): string {
  const found = Object.entries({ added, changed: updated, moved, removed })
    .filter(([, count]) => count > 0)
    .map(([what, count]) => `${countOf(count, "file")} ${what}`);
  const aside = skipped > 0 ? ` It skipped ${countOf(skipped, "file")}.` : "";
  return `The last look found ${found.join(", ") || "no changes"}.${aside}`;
}

function Analyses({ analyses }: { analyses: Analysis[] }) {
  return (
    <section aria-label="Analyses">
      <h2>What has been read</h2>
      <ul class="rows">
        {analyses.map((analysis) => (
          <li class="analysis">
            <strong>{ANALYSES[analysis.name]}</strong>
            <progress value={analysis.done + analysis.failed} max={analysis.total} />
            <span class="faint">{coverageOf(analysis)}</span>
          </li>
        ))}
      </ul>
    </section>
  );
}

export function CollectionView({ info }: { info: Info }) {
  const [isOffering, setOffering] = useState(false);
  const { indexing = false, report, warnings } = status.value ?? {};
  const analyses = info.analyses.filter(({ total }) => total > 0);
  const disabled = indexing || info.roots.length === 0;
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
              <Link to={{ view: "search", query: { under: [root] } }}>{root}</Link>
              {report?.offline.includes(root) && <span class="tag">Offline</span>}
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
          {!readsWords.value && (
            <Button icon={Sparkles} label="Add search by words" onClick={() => setOffering(true)} />
          )}
          {indexing && <StopButton />}
        </div>
        {report && (
          <p class="banner" role="status">
            {findingsOf(report)}
          </p>
        )}
        <Warnings of={warnings} />
      </section>
      {analyses.length > 0 && <Analyses analyses={analyses} />}
      <Skipped files={info.skipped} />
      {isOffering && <ModelOffer onClose={() => setOffering(false)} />}
    </main>
  );
}
