import { useState } from "preact/hooks";
import { itemAt, sameTime, type Address } from "../address";
import { call } from "../api";
import { clock } from "../format";
import { useLoaded } from "../hooks";
import { Button } from "../parts/controls";
import { ABSENCES } from "../parts/Thumbnail";
import { route } from "../state/route";
import { findSimilar } from "../state/search";
import { labeller, labellerInUse, referenceTo } from "../state/teaching";
import { Classes } from "../teach/Classes";
import type { FileEntry, Shot } from "../types";
import { Details } from "./Details";
import { PageStrip } from "./PageStrip";
import { Player } from "./Player";
import { keyFrameNear, labelsAt, ShotStrip } from "./ShotStrip";
import { Still } from "./Still";
import { Tools, type Tool } from "./Tools";

/** A player stops at a video's very end, where there is no frame. */
const LAST_FRAME = 0.05;

interface Props {
  file: FileEntry;
  address: Address;
  shots?: Shot[];
}

/** One file in the viewer. A video plays unless a tool, a patch or labels need a still frame. */
export function Stage({ file, address, shots }: Props) {
  const { view, query } = route.value;
  const isTeaching = view === "teach";
  const isVideo = file.kind === "video";
  const [showsLabels, setShowsLabels] = useState(isTeaching || view === "compose");
  const canPlay = isVideo && !file.state;
  const isOutlined = address.region ?? (query.same && address.time !== undefined);
  const [tool, setTool] = useState<Tool>(
    isTeaching ? "paint" : canPlay && !isOutlined && !showsLabels ? "watch" : "move",
  );
  const start = address.time ?? (showsLabels ? keyFrameNear(shots, 0) : 0);
  const [cue, setCue] = useState({ time: start });
  const [time, setTime] = useState(start);
  const jump = (to: number) => {
    setCue({ time: to });
    setTime(to);
  };

  const isLabelled = labellerInUse.value !== null && (showsLabels || isVideo);
  const labelled = useLoaded(
    (signal) => {
      const options = {
        items: [file.item],
        labeller: labeller.value && referenceTo(labeller.value),
      };
      return isLabelled ? call("label", options, signal) : undefined;
    },
    [isLabelled, labellerInUse.value],
  );
  const keyTime = keyFrameNear(shots, time);
  const isKeyFrame = sameTime(time, keyTime);
  const labels = labelsAt(
    labelled.value?.pictures.filter(({ page }) => page === address.page),
    keyTime,
  );
  const frameAt = (seconds: number) => ({
    file: file.item,
    time: isVideo ? seconds : undefined,
    page: address.page,
  });
  const frame = frameAt(
    isKeyFrame ? keyTime : Math.min(time, Math.max(0, (file.duration ?? 0) - LAST_FRAME)),
  );
  const region = time === start ? address.region : undefined;

  const choose = (next: Tool) => {
    jump(time);
    setTool(next);
  };
  const toggleLabels = () => {
    setShowsLabels(tool === "watch" || !showsLabels);
    if (tool !== "watch") return;
    jump(keyTime);
    setTool("move");
  };
  const offered: Tool[] = ["move", "box"];
  if (canPlay) offered.unshift("watch");
  if (isTeaching) offered.push("paint");
  return (
    <>
      <Tools
        {...{ offered, tool, isVideo }}
        showsLabels={showsLabels && tool !== "watch"}
        isBusy={isLabelled && labelled.busy}
        onTool={choose}
        onLabels={toggleLabels}
        onSimilar={() => findSimilar({ item: itemAt({ ...frame, region }), hash: file.hash })}
      />
      <div class="stage">
        {file.state && <p class="banner warning">{ABSENCES[file.state].text}</p>}
        {labelled.error && <p class="banner warning">{labelled.error}</p>}
        {labels && showsLabels && !isKeyFrame && tool !== "watch" && (
          <p class="banner">
            <span>Only key frames are labelled.</span>
            <Button label={`Show ${clock(keyTime)}`} onClick={() => jump(keyTime)} />
          </p>
        )}
        {tool === "watch" ? (
          <Player file={file} cue={cue} onTime={setTime} />
        ) : (
          <Still
            key={frame.time}
            address={{ ...frame, region }}
            labels={showsLabels && isKeyFrame ? labels : undefined}
            {...{ file, tool, isTeaching }}
          />
        )}
        {file.pages && <PageStrip file={file} count={file.pages} current={address.page} />}
        {shots && (
          <ShotStrip {...{ file, shots, time }} labels={labelled.value?.pictures} onPick={jump} />
        )}
      </div>
      <aside class="panel">
        {isTeaching && <Classes />}
        <Details file={file} item={itemAt(frameAt(keyTime))} labels={labels} />
      </aside>
    </>
  );
}
