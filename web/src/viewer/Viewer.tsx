import { ArrowLeft, ChevronLeft, ChevronRight } from "lucide-preact";
import { nameOf, parseItem, type Address } from "../address";
import { call, fetchFacts } from "../api";
import { useLoaded, useShortcuts } from "../hooks";
import { Button, Failed } from "../parts/controls";
import { Dialog } from "../parts/Dialog";
import { isUpload, lookUp, titleOf } from "../state/collection";
import { closeViewer } from "../state/route";
import { neighbour, showNeighbour } from "../state/search";
import { Stage } from "./Stage";

async function open(item: string, signal: AbortSignal) {
  const file = await lookUp(item);
  const address: Address = file.item === item ? { file: item } : parseItem(item); // a name may hold "#t="
  if (file.pages) {
    const { page = 1 } = address;
    const size = file.state ? {} : await fetchFacts(file.content, page); // each has its own
    return { file: { ...file, ...size }, address: { ...address, page } };
  }
  if (file.kind !== "video") return { file, address };
  // Without its shots, as on a drive that is offline, a video still has its details.
  const shots = await call("shots", { video: file.item }, signal).catch(() => undefined);
  return { file, address, shots: shots?.shots };
}

export function Viewer({ item }: { item: string }) {
  const { value, error, busy, retry } = useLoaded((signal) => open(item, signal), [item]);
  const path = value && !busy ? value.file.path : parseItem(item).file;
  const step = (by: -1 | 1) => ({
    repeats: true,
    disabled: neighbour(by) === undefined,
    onClick: () => showNeighbour(by),
  });
  const [previous, next] = [step(-1), step(1)];
  useShortcuts({ k: previous.onClick, j: next.onClick });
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
        <div class="stage">
          {error && <Failed title="This could not be opened" error={error} onRetry={retry} />}
        </div>
      )}
    </Dialog>
  );
}
