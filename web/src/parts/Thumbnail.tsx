import { FileX, ImageOff, Unplug } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { nameOf, parseItem } from "../address";
import { mediaUrl } from "../api";
import { useLoaded } from "../hooks";
import { fileEntry, isUpload } from "../state/collection";
import type { Absence } from "../types";

export const ABSENCES = {
  offline: { Icon: Unplug, label: "Offline", text: "This file's drive or folder is offline." },
  gone: { Icon: FileX, label: "Deleted", text: "This file has been deleted, or moved away." },
  missing: { Icon: FileX, label: "Missing", text: "This file is not where it was indexed." },
};

function AbsenceBadge({ state }: { state: Absence }) {
  const { Icon, label } = ABSENCES[state];
  return (
    <span class="badge absence">
      <Icon size={12} /> <span>{label}</span>
    </span>
  );
}

function Picture({ id, item }: { id: number | string; item: string }) {
  const { time, page, region } = parseItem(item);
  const url = mediaUrl(id, "thumbnail", { t: time, page, xywh: region });
  const [broken, setBroken] = useState("");
  if (broken === url) return <ImageOff class="missing" />;
  return <img key={url} src={url} alt="" draggable={false} onError={() => setBroken(url)} />;
}

function LookedUp({ item }: { item: string }) {
  const { file } = parseItem(item);
  const { value, error, busy } = useLoaded(() => fileEntry(file), [file]);
  if (error) return <ImageOff class="missing" />;
  return value && !busy ? <Picture id={value.content} item={item} /> : null;
}

interface Props {
  item: string;
  /** Saves a request. */
  content?: number | string;
  state?: Absence;
  /** Lie on top. */
  children?: ComponentChildren;
}

/** Any item in small. */
export function Thumbnail({ item, content, state, children }: Props) {
  const id = isUpload(item) ? nameOf(parseItem(item).file) : content;
  return (
    <span class="thumbnail">
      {id === undefined ? <LookedUp item={item} /> : <Picture id={id} item={item} />}
      {children}
      {state && <AbsenceBadge state={state} />}
    </span>
  );
}
