import { Pause, Play, TriangleAlert } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { mediaUrl, request } from "../api";
import { clock } from "../format";
import { useLoaded } from "../hooks";
import { Button, Notice, Spinner } from "../parts/controls";
import type { FileEntry } from "../types";

/** Seconds of video that the server converts at a time. */
const STRETCH = 6;
/** Less than this at a video's end holds no frame worth asking for. */
const SLIVER = 0.1;

interface Props {
  file: FileEntry;
  /** Each new object is a jump to its time. */
  cue: { time: number };
  onTime: (seconds: number) => void;
}

async function convert(file: FileEntry, start: number, signal: AbortSignal): Promise<Blob> {
  const playsMp4 = document.createElement("video").canPlayType('video/mp4; codecs="avc1.42E01E"');
  const parameters = { t: start, seconds: STRETCH, format: playsMp4 ? "mp4" : "webm" };
  return (await request(mediaUrl(file.content, "clip", parameters), { signal })).blob();
}

/** Plays converted stretches one after another, fetching each while the one before it plays. */
function ConvertedPlayer({ file, cue, onTime }: Props) {
  const duration = file.duration ?? 0;
  const video = useRef<HTMLVideoElement>(null);
  const [start, setStart] = useState(cue.time);
  const [position, setPosition] = useState(cue.time);
  const [isPlaying, setPlaying] = useState(true);
  const jump = (time: number) => {
    setStart(Math.max(0, Math.min(time, duration - SLIVER)));
    if (video.current && time === start) video.current.currentTime = 0;
  };
  useEffect(() => jump(cue.time), [cue]);

  const next = start + STRETCH < duration - SLIVER ? start + STRETCH : undefined;
  const ahead = useRef<{ start: number; clip: Promise<Blob>; controller: AbortController }>(null);
  useEffect(() => () => ahead.current?.controller.abort(), []);
  const { value, error, busy } = useLoaded(
    async (signal) => {
      if (ahead.current?.start !== start) ahead.current?.controller.abort();
      const clip = await (ahead.current?.start === start
        ? ahead.current.clip
        : convert(file, start, signal));
      signal.throwIfAborted();
      const controller = new AbortController();
      ahead.current =
        next === undefined
          ? null
          : { start: next, clip: convert(file, next, controller.signal), controller };
      ahead.current?.clip.catch(() => undefined); // shown if its turn comes
      return { start, url: URL.createObjectURL(clip) };
    },
    [start],
  );
  useEffect(() => () => value && URL.revokeObjectURL(value.url), [value]);

  if (error) return <Notice icon={TriangleAlert} title={error} />;
  const toggle = () => {
    if (isPlaying) video.current?.pause();
    else if (video.current?.ended && start > 0) jump(0);
    else video.current?.play().catch(() => undefined);
    setPlaying(!isPlaying);
  };
  return (
    <div class="player">
      <video
        ref={video}
        src={value?.url}
        autoplay={isPlaying}
        playsInline
        onClick={toggle}
        onEnded={() => (next === undefined ? setPlaying(false) : setStart(next))}
        onTimeUpdate={({ currentTarget }) => {
          if (busy || !value) return;
          setPosition(value.start + currentTarget.currentTime);
          onTime(value.start + currentTarget.currentTime);
        }}
      />
      <div class="transport">
        <Button
          look="icon"
          icon={isPlaying ? Pause : Play}
          label={isPlaying ? "Pause" : "Play"}
          onClick={toggle}
        />
        <input
          type="range"
          aria-label="Position"
          max={duration}
          step="any"
          value={busy ? start : position}
          onInput={(event) => jump(event.currentTarget.valueAsNumber)}
        />
        {busy && <Spinner />}
        <span>
          {clock(busy ? start : position)} / {clock(duration)}
        </span>
      </div>
    </div>
  );
}

/** Plays the file itself if the browser can, and else what the server makes of it. */
export function Player({ file, cue, onTime }: Props) {
  const video = useRef<HTMLVideoElement>(null);
  const [isUnplayable, setUnplayable] = useState(false);
  useEffect(() => {
    if (video.current) video.current.currentTime = cue.time;
  }, [cue]);
  if (isUnplayable) return <ConvertedPlayer {...{ file, cue, onTime }} />;
  return (
    <div class="player">
      <video
        ref={video}
        src={mediaUrl(file.content, "original")}
        controls
        autoplay
        playsInline
        onError={() => setUnplayable(true)}
        // A browser that lacks only the picture's codec plays the sound, and reports no error.
        onLoadedMetadata={(event) => setUnplayable(event.currentTarget.videoWidth === 0)}
        onTimeUpdate={(event) => onTime(event.currentTarget.currentTime)}
      />
    </div>
  );
}
