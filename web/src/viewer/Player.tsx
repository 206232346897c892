import { useEffect, useRef, useState } from "preact/hooks";
import { fetchFacts, mediaUrl } from "../api";
import { useLoaded, useShortcuts } from "../hooks";
import { Button, Failed, Spinner } from "../parts/controls";
import type { Facts, FileEntry } from "../types";
import { playConverted } from "./conversion";

/** Seconds. Browsers disagree on the times of a video whose clock starts later or earlier. */
const LARGEST_OFFSET = 0.02;

interface Props {
  file: FileEntry;
  /** Each new object is a jump to its time. */
  cue: { time: number };
  onTime: (seconds: number) => void;
}

/** With its sound, and at quadrat's times. */
function playsAsItIs({ type, start = 0 }: Facts): boolean {
  const isKnown = type && document.createElement("video").canPlayType(type);
  return Boolean(isKnown) && Math.abs(start) < LARGEST_OFFSET;
}

function Video({ file, cue, onTime, facts }: Props & { facts: Facts }) {
  const video = useRef<HTMLVideoElement>(null);
  const position = useRef(cue.time);
  const [isConverted, setConverted] = useState(() => !playsAsItIs(facts));
  const [isWaiting, setWaiting] = useState(true);
  const [isCancelled, setCancelled] = useState(false);
  useEffect(() => {
    position.current = cue.time;
    if (video.current) video.current.currentTime = cue.time;
  }, [cue]);
  const { error, retry } = useLoaded(
    (signal) =>
      isConverted && video.current
        ? playConverted(video.current, file, position.current, signal)
        : undefined,
    [isConverted, isCancelled],
  );
  // With the focus, it seeks on the arrows.
  useEffect(() => video.current?.focus(), [cue, isConverted, isCancelled, error]);
  useShortcuts({
    " ": () => (video.current?.paused ? void video.current.play() : video.current?.pause()),
  });

  if (error) return <Failed title="This video could not be played" error={error} onRetry={retry} />;
  if (isCancelled) {
    const again = () => setCancelled(false);
    return <Failed title="Playing was cancelled" onRetry={again} />;
  }
  return (
    <div class="player">
      <video
        key={isConverted}
        ref={video}
        src={isConverted ? undefined : mediaUrl(file.content, "original")}
        tabIndex={0}
        controls
        autoplay
        playsInline
        onError={() => setConverted(true)}
        onLoadStart={() => setWaiting(true)}
        onWaiting={() => setWaiting(true)}
        onCanPlay={() => setWaiting(false)}
        onLoadedMetadata={({ currentTarget }) => {
          // A browser that lacks only the picture's codec plays the sound, and reports no error.
          if (currentTarget.videoWidth === 0) setConverted(true);
        }}
        onTimeUpdate={({ currentTarget }) => {
          if (currentTarget.readyState > 0) onTime((position.current = currentTarget.currentTime));
        }}
      />
      {isConverted && isWaiting && (
        <p class="toast">
          <Spinner /> Converting the video…
          <Button label="Cancel" onClick={() => setCancelled(true)} />
        </p>
      )}
    </div>
  );
}

/** Plays the file itself if the browser can, and else what the server makes of it. */
export function Player(props: Props) {
  const { value, error, retry } = useLoaded(() => fetchFacts(props.file.content), []);
  if (error) return <Failed title="This video could not be read" error={error} onRetry={retry} />;
  return value ? <Video {...props} facts={value} /> : <div class="player" />;
}
