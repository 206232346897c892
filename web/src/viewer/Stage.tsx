import { Brush, Hand, Layers, Play, ScanSearch, SquareDashed } from "lucide-preact";
import { useState } from "preact/hooks";
import { itemAt, type Address } from "../address";
import { call } from "../api";
import { useLoaded, useShortcuts } from "../hooks";
import { Button, Spinner } from "../parts/controls";
import { route } from "../state/route";
import { findSimilar } from "../state/search";
import { brush, labeller, teaching } from "../state/teaching";
import { Classes } from "../teach/Classes";
import type { FileEntry } from "../types";
import { Details } from "./Details";
import { Player } from "./Player";
import { labelsAt, ShotStrip } from "./ShotStrip";
import { Still, type Tool } from "./Still";

/** A player stops at a video's very end, where there is no frame. */
const LAST_FRAME = 0.05;

function brushKeys() {
  const names = [null, ...teaching.value.classes.map(({ name }) => name)];
  return Object.fromEntries(names.map((name, key) => [key, () => void (brush.value = name)]));
}

/** One file in the viewer. A video plays until a tool needs its frame to hold still. */
export function Stage({ file, address }: { file: FileEntry; address: Address }) {
  const isTeaching = route.value.view === "teach";
  const isVideo = file.kind === "video";
  const [tool, setTool] = useState<Tool>(isTeaching ? "paint" : "move");
  const [showsLabels, setShowsLabels] = useState(isTeaching || route.value.view === "compose");
  const [cue, setCue] = useState({ time: address.time ?? 0 });
  const [time, setTime] = useState(cue.time);
  const jump = (to: number) => {
    setCue({ time: to });
    setTime(to);
  };
  const choose = (next: Tool) => () => {
    setCue({ time });
    setTool(next);
  };

  const isLabelled = labeller.value !== null && (showsLabels || isVideo);
  const labelled = useLoaded(
    (signal) => (isLabelled ? call("label", { items: [file.item] }, signal) : undefined),
    [isLabelled, labeller.value?.version],
  );
  const lastTime = Math.max(0, (file.duration ?? 0) - LAST_FRAME);
  const frame = { file: file.item, time: isVideo ? Math.min(time, lastTime) : undefined };
  const region = time === (address.time ?? 0) ? address.region : undefined;
  const labels = labelsAt(labelled.value?.pictures, frame.time);

  const similar = () => findSimilar(itemAt({ ...frame, region }));
  const toggleLabels = () => setShowsLabels(!showsLabels);
  useShortcuts({
    s: similar,
    m: choose("move"),
    b: choose("box"),
    l: toggleLabels,
    ...(isTeaching && { p: choose("paint"), ...brushKeys() }),
  });
  const toolButton = (name: Tool) =>
    ({ look: "quiet", pressed: tool === name, onClick: choose(name) }) as const;
  return (
    <>
      <div class="tools">
        {isLabelled && labelled.busy && <Spinner />}
        <Button
          {...toolButton("move")}
          icon={isVideo ? Play : Hand}
          label={isVideo ? "Watch" : "Move"}
          shortcut="M"
        />
        <Button {...toolButton("box")} icon={SquareDashed} label="Search a patch" shortcut="B" />
        {isTeaching && <Button {...toolButton("paint")} icon={Brush} label="Paint" shortcut="P" />}
        {labeller.value && (
          <Button
            look="quiet"
            icon={Layers}
            label="Labels"
            shortcut="L"
            pressed={showsLabels}
            onClick={toggleLabels}
          />
        )}
        <Button
          look="primary"
          icon={ScanSearch}
          label={isVideo ? "Search this frame" : "Find similar"}
          shortcut="S"
          onClick={similar}
        />
      </div>
      <div class="stage">
        {labelled.error && <p class="banner warning">{labelled.error}</p>}
        {isVideo && tool === "move" ? (
          <Player file={file} cue={cue} onTime={setTime} />
        ) : (
          <Still
            key={frame.time}
            address={{ ...frame, region }}
            labels={showsLabels ? labels : undefined}
            {...{ file, tool, isTeaching }}
          />
        )}
        {isVideo && (
          <ShotStrip file={file} time={time} labels={labelled.value?.pictures} onPick={jump} />
        )}
      </div>
      <aside class="panel">
        {isTeaching && <Classes />}
        <Details file={file} item={itemAt(frame)} labels={labels} />
      </aside>
    </>
  );
}
