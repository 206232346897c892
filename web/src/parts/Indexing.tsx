// How far indexing has got, and the buttons that steer it.

import { Download, Play, RotateCw, Square } from "lucide-preact";
import { countOf } from "../format";
import { lostModel, reindex, status, stopIndexing } from "../state/collection";
import type { Analysis } from "../types";
import { Button } from "./controls";

export const ANALYSES: Record<Analysis["name"], string> = {
  look: "Colour and texture",
  moments: "Moments of videos",
  tiles: "Tiles",
  landmarks: "Landmarks",
  model: "The model",
  patches: "The model's patches",
  labels: "Labels",
};

export function coverageOf({ done, failed, total }: Analysis): string {
  const read = `${done.toLocaleString("en")} of ${countOf(total, "file")}`;
  return failed > 0 ? `${read}, ${failed.toLocaleString("en")} failed` : read;
}

export function StopButton() {
  return <Button icon={Square} label="Stop indexing" onClick={() => void stopIndexing()} />;
}

/** Says which analyses an answer had to do without, for some files. */
export function Incomplete({ analyses = [], subject }: { analyses?: Analysis[]; subject: string }) {
  const waiting = analyses.filter(({ done, failed, total }) => done + failed < total);
  if (waiting.length === 0) return null;
  const isIndexing = status.value?.indexing === true || status.value?.labelling;
  return (
    <p class="banner" role="status">
      <span>
        {isIndexing ? `${subject} as files are read. ` : "Indexing is not finished. "}
        {waiting.map((each) => `${ANALYSES[each.name]}: ${coverageOf(each)}. `)}
      </span>
      {!isIndexing && <Button icon={Play} label="Go on" onClick={() => void reindex()} />}
    </p>
  );
}

/** What ended the last run early, such as a model's download that failed. */
export function IndexingFault() {
  if (!status.value?.error) return null;
  const { error, options } = status.value;
  const model = lostModel.value;
  if (model !== undefined && options.model === undefined) {
    return (
      <p class="banner warning" role="alert">
        <span>Indexing stopped, since the files of the model {model} are gone.</span>
        <Button
          icon={Download}
          label="Get it again"
          onClick={() => void reindex({ ...options, model })}
        />
      </p>
    );
  }
  return (
    <p class="banner warning" role="alert">
      <span>Indexing stopped: {error}</span>
      <Button icon={RotateCw} label="Try again" onClick={() => void reindex(options)} />
    </p>
  );
}
