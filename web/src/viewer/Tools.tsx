import {
  Brush,
  Hand,
  Layers,
  Play,
  ScanSearch,
  SquareDashed,
  ThumbsDown,
  ThumbsUp,
  type LucideIcon,
} from "lucide-preact";
import { useShortcuts } from "../hooks";
import { Button, Spinner } from "../parts/controls";
import { verdictOn } from "../state/query";
import { closeViewer, route } from "../state/route";
import { hits, mark, neighbour, showNeighbour } from "../state/search";
import { labeller } from "../state/teaching";
import type { Verdict } from "../types";

export type Tool = "watch" | "move" | "box" | "paint";

const TOOLS: Record<Tool, { label: string; icon: LucideIcon; shortcut: string }> = {
  watch: { label: "Watch", icon: Play, shortcut: "W" },
  move: { label: "Move", icon: Hand, shortcut: "M" },
  box: { label: "Search a patch", icon: SquareDashed, shortcut: "B" },
  paint: { label: "Paint", icon: Brush, shortcut: "P" },
};

/** Marks the hit that is open, and goes on to the next. */
function Verdicts() {
  const { query, open } = route.value;
  const hit = query.same ? undefined : hits.value?.find(({ item }) => item === open);
  const give = (verdict: Verdict) => () => {
    if (!hit) return;
    mark(hit, verdict);
    if (neighbour(1) === undefined) closeViewer();
    else showNeighbour(1);
  };
  useShortcuts({ y: give("like"), n: give("unlike") });
  if (!hit) return null;
  const given = verdictOn(query, hit);
  return (
    <>
      <Button
        look="icon"
        icon={ThumbsUp}
        label="More like this"
        shortcut="Y"
        pressed={given === "like"}
        onClick={give("like")}
      />
      <Button
        look="icon"
        icon={ThumbsDown}
        label="Less like this"
        shortcut="N"
        pressed={given === "unlike"}
        onClick={give("unlike")}
      />
    </>
  );
}

interface Props {
  offered: Tool[];
  tool: Tool;
  onTool: (tool: Tool) => void;
  showsLabels: boolean;
  onLabels: () => void;
  onSimilar: () => void;
  isVideo: boolean;
  isBusy: boolean;
}

export function Tools(props: Props) {
  const { offered, tool, onTool, showsLabels, onLabels, onSimilar, isVideo, isBusy } = props;
  useShortcuts({
    s: onSimilar,
    l: labeller.value ? onLabels : undefined,
    ...Object.fromEntries(
      offered.map((name) => [TOOLS[name].shortcut.toLowerCase(), () => onTool(name)]),
    ),
  });
  return (
    <div class="tools">
      {isBusy && <Spinner />}
      <Verdicts />
      {offered.map((name) => (
        <Button
          {...TOOLS[name]}
          look="quiet"
          pressed={tool === name}
          onClick={() => onTool(name)}
        />
      ))}
      {labeller.value && (
        <Button
          look="quiet"
          icon={Layers}
          label="Labels"
          shortcut="L"
          pressed={showsLabels}
          onClick={onLabels}
        />
      )}
      <Button
        look="primary"
        icon={ScanSearch}
        label={isVideo ? "Search this frame" : "Find similar"}
        shortcut="S"
        onClick={onSimilar}
      />
    </div>
  );
}
