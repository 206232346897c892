import { ImagePlus } from "lucide-preact";
import { useState } from "preact/hooks";
import { useWindowEvent } from "../hooks";
import { searchByFiles } from "../state/search";
import { Notice } from "./controls";

/** Takes files that are dropped or pasted anywhere as the examples of a new search. */
export function DropZone() {
  const [isOver, setOver] = useState(false);
  useWindowEvent("paste", (event) => searchByFiles(event.clipboardData?.files ?? []));
  useWindowEvent("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    setOver(true);
  });
  useWindowEvent("dragleave", () => setOver(false));
  useWindowEvent("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    setOver(false);
    searchByFiles(event.dataTransfer.files);
  });
  return isOver ? (
    <div class="drop">
      <Notice icon={ImagePlus} title="Drop it to find its like" />
    </div>
  ) : null;
}
