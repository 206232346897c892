// Plays a video that the browser cannot decode. The server converts a stretch at a time, a little
// ahead of where it plays, and a MediaSource joins them.

import { mediaUrl, request } from "../api";
import type { FileEntry } from "../types";

/** All in seconds. The first stretch after a jump is short, so that playing starts soon. */
const FIRST_STRETCH = 2;
const STRETCH = 5;
const AHEAD = 10;
const SLIVER = 0.1;

function nextEvent(target: EventTarget, names: string[], signal: AbortSignal): Promise<unknown> {
  signal.throwIfAborted();
  const heard = new AbortController();
  return new Promise((resolve) => {
    const options = { signal: AbortSignal.any([signal, heard.signal]) };
    for (const name of names) target.addEventListener(name, resolve, options);
  }).finally(() => heard.abort());
}

/** How far the video can play from `time` on, if at all. */
function readyUntil({ buffered }: HTMLVideoElement, time: number): number | undefined {
  for (let i = 0; i < buffered.length; ++i) {
    if (buffered.start(i) - SLIVER <= time && time <= buffered.end(i)) return buffered.end(i);
  }
  return undefined;
}

/** Gives nothing if, meanwhile, the user jumps to where the stretch from `t` on is no help. */
async function fetchStretch(video: HTMLVideoElement, t: number, url: string, signal: AbortSignal) {
  const jumped = new AbortController();
  const onJump = () => {
    if (Math.abs((readyUntil(video, video.currentTime) ?? video.currentTime) - t) > SLIVER)
      jumped.abort();
  };
  video.addEventListener("seeking", onJump);
  try {
    const response = await request(url, { signal: AbortSignal.any([signal, jumped.signal]) });
    return {
      type: response.headers.get("Content-Type") ?? "",
      bytes: await response.arrayBuffer(),
    };
  } catch (error) {
    if (jumped.signal.aborted) return undefined;
    throw error;
  } finally {
    video.removeEventListener("seeking", onJump);
  }
}

/** Feeds the element until `signal` aborts or a stretch fails. */
export async function playConverted(
  video: HTMLVideoElement,
  { content, duration = 0 }: FileEntry,
  start: number,
  signal: AbortSignal,
): Promise<never> {
  const format = MediaSource.isTypeSupported('video/mp4; codecs="avc1.42E01F"') ? "m4s" : "m4s_vp9";
  const source = new MediaSource();
  video.src = URL.createObjectURL(source);
  video.currentTime = start;
  await nextEvent(source, ["sourceopen"], signal);
  URL.revokeObjectURL(video.src);
  source.duration = duration;

  for (let end = duration; ;) {
    const now = Math.max(0, Math.min(video.currentTime, end - 2 * SLIVER));
    const ready = readyUntil(video, now);
    const isWhole = ready !== undefined && ready > end - SLIVER;
    if (isWhole && source.readyState === "open") source.endOfStream();
    if (isWhole || (ready ?? now) > now + AHEAD) {
      await nextEvent(video, ["timeupdate", "seeking"], signal);
      continue;
    }
    const [t, seconds] = ready === undefined ? [now, FIRST_STRETCH] : [ready, STRETCH];
    const url = mediaUrl(content, "clip", { t: t.toFixed(3), seconds, format });
    const stretch = await fetchStretch(video, t, url, signal);
    if (!stretch) continue;
    const buffer = source.sourceBuffers[0] ?? source.addSourceBuffer(stretch.type);
    buffer.timestampOffset = t;
    buffer.appendBuffer(stretch.bytes);
    await nextEvent(buffer, ["updateend"], signal);
    const reached = readyUntil(video, t) ?? t;
    if (t + seconds >= duration) end = reached; // which a file's header gives only roughly
    if (video.error || (reached <= t && t + seconds < duration)) {
      throw new Error("This video cannot be played here.");
    }
  }
}
