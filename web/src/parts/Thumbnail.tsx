import { ImageOff } from "lucide-preact";
import { useState } from "preact/hooks";
import { nameOf, parseItem } from "../address";
import { mediaUrl } from "../api";
import { useLoaded } from "../hooks";
import { fileEntry, status } from "../state/collection";

export function isUpload(item: string): boolean {
  return status.value !== undefined && item.startsWith(`${status.value.uploads}/`);
}

export function titleOf(item: string): string {
  return isUpload(item) ? "Your example" : nameOf(item);
}

function Picture({ id, item }: { id: number | string; item: string }) {
  const { time, region } = parseItem(item);
  const url = mediaUrl(id, "thumbnail", { t: time, xywh: region });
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

/** Any item in small. Giving its content saves a request. */
export function Thumbnail({ item, content }: { item: string; content?: number }) {
  const id = isUpload(item) ? nameOf(parseItem(item).file) : content;
  return (
    <span class="thumbnail">
      {id === undefined ? <LookedUp item={item} /> : <Picture id={id} item={item} />}
    </span>
  );
}
