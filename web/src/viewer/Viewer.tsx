import { ArrowLeft, ChevronLeft, ChevronRight, TriangleAlert } from "lucide-preact";
import { nameOf, parseItem } from "../address";
import { call } from "../api";
import { useLoaded, useShortcuts } from "../hooks";
import { Button, Notice } from "../parts/controls";
import { Dialog } from "../parts/Dialog";
import { fileEntry, isUpload, titleOf } from "../state/collection";
import { closeViewer, go } from "../state/route";
import { sequence } from "../state/search";
import { Stage } from "./Stage";

async function open(item: string, signal: AbortSignal) {
  const file = await fileEntry(item);
  const address = file.item === item ? { file: item } : parseItem(item); // a name may hold "#t="
  if (file.kind !== "video") return { file, address };
  // Without its shots, as on a drive that is offline, a video still has its details.
  const shots = await call("shots", { video: file.item }, signal).catch(() => undefined);
  return { file, address, shots: shots?.shots };
}

export function Viewer({ item }: { item: string }) {
  const { value, error, busy } = useLoaded((signal) => open(item, signal), [item]);
  const path = value && !busy ? value.file.path : parseItem(item).file;
  const position = sequence.value.indexOf(item);
  const step = (by: number) => {
    const open = position < 0 ? undefined : sequence.value[position + by];
    return { disabled: open === undefined, onClick: () => open && go({ open }, { quietly: true }) };
  };
  const [previous, next] = [step(-1), step(1)];
  useShortcuts({
    k: previous.onClick,
    ArrowLeft: previous.onClick,
    j: next.onClick,
    ArrowRight: next.onClick,
  });
  return (
    <Dialog class="viewer" label="Viewer" onClose={closeViewer}>
      <header>
        <Button look="icon" icon={ArrowLeft} label="Close" shortcut="Esc" onClick={closeViewer} />
        <Button look="icon" icon={ChevronLeft} label="Previous" shortcut="K" {...previous} />
        <Button look="icon" icon={ChevronRight} label="Next" shortcut="J" {...next} />
        <h1>{isUpload(item) ? titleOf(path) : nameOf(path)}</h1>
      </header>
      {value && !busy ? (
        <Stage key={item} {...value} />
      ) : (
        <div class="stage">{error && <Notice icon={TriangleAlert} title={error} />}</div>
      )}
    </Dialog>
  );
}
