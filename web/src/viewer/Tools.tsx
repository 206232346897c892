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
import { go, route } from "../state/route";
import { hits, mark } from "../state/search";
import { labeller } from "../state/teaching";

export type Tool = "watch" | "move" | "box" | "paint";

const TOOLS: Record<Tool, { label: string; icon: LucideIcon; shortcut: string }> = {
  watch: { label: "Watch", icon: Play, shortcut: "W" },
  move: { label: "Move", icon: Hand, shortcut: "M" },
  box: { label: "Search a patch", icon: SquareDashed, shortcut: "B" },
  paint: { label: "Paint", icon: Brush, shortcut: "P" },
};

/** Marks the hit that is open, and goes on to the next. */
function Verdicts() {
  const { view, open } = route.value;
  const rank = view === "search" ? hits.value.findIndex((hit) => hit.item === open) : -1;
  const give = (verdict: "like" | "unlike") => () => {
    if (rank < 0 || open === undefined) return;
    const next = hits.value[rank + 1]?.item;
    mark(open, verdict);
    go({ open: next }, { quietly: true });
  };
  useShortcuts({ y: give("like"), n: give("unlike") });
  if (rank < 0) return null;
  return (
    <>
      <Button
        look="icon"
        icon={ThumbsUp}
        label="More like this"
        shortcut="Y"
        onClick={give("like")}
      />
      <Button
        look="icon"
        icon={ThumbsDown}
        label="Less like this"
        shortcut="N"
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
  isBusy: boolean;
}

export function Tools({ offered, tool, onTool, showsLabels, onLabels, onSimilar, isBusy }: Props) {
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
        label={offered.includes("watch") ? "Search this frame" : "Find similar"}
        shortcut="S"
        onClick={onSimilar}
      />
    </div>
  );
}
