import { ArrowLeft, ChevronLeft, ChevronRight, TriangleAlert } from "lucide-preact";
import { nameOf, parseItem } from "../address";
import { useLoaded, useShortcuts } from "../hooks";
import { Button, Notice } from "../parts/controls";
import { Dialog } from "../parts/Dialog";
import { fileEntry } from "../state/collection";
import { closeViewer, go } from "../state/route";
import { sequence } from "../state/search";
import { Stage } from "./Stage";

export function Viewer({ item }: { item: string }) {
  const address = parseItem(item);
  const { value: file, error, busy } = useLoaded(() => fileEntry(address.file), [address.file]);
  const position = sequence.value.indexOf(item);
  const step = (by: number) => {
    const open = position < 0 ? undefined : sequence.value[position + by];
    return { disabled: open === undefined, onClick: () => open && go({ open }, { quietly: true }) };
  };
  const [previous, next] = [step(-1), step(1)];
  useShortcuts({ k: previous.onClick, j: next.onClick });
  return (
    <Dialog class="viewer" label="Viewer" onClose={closeViewer}>
      <header>
        <Button look="icon" icon={ArrowLeft} label="Close" shortcut="Esc" onClick={closeViewer} />
        <h1>{nameOf(file && !busy ? file.path : address.file)}</h1>
        <Button look="icon" icon={ChevronLeft} label="Previous" shortcut="K" {...previous} />
        <Button look="icon" icon={ChevronRight} label="Next" shortcut="J" {...next} />
      </header>
      {error && (
        <div class="stage">
          <Notice icon={TriangleAlert} title={error} />
        </div>
      )}
      {file && !busy && <Stage key={item} file={file} address={address} />}
    </Dialog>
  );
}
