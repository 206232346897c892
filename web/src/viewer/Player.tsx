import { TriangleAlert } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { mediaUrl } from "../api";
import { useLoaded } from "../hooks";
import { Notice } from "../parts/controls";
import type { FileEntry } from "../types";
import { playConverted } from "./conversion";

interface Props {
  file: FileEntry;
  /** Each new object is a jump to its time. */
  cue: { time: number };
  onTime: (seconds: number) => void;
}

/** Plays the file itself if the browser can, and else what the server makes of it. */
export function Player({ file, cue, onTime }: Props) {
  const video = useRef<HTMLVideoElement>(null);
  const position = useRef(cue.time);
  const [isConverted, setConverted] = useState(false);
  useEffect(() => {
    position.current = cue.time;
    if (video.current) video.current.currentTime = cue.time;
  }, [cue]);
  const { error } = useLoaded(
    (signal) =>
      isConverted && video.current
        ? playConverted(video.current, file, position.current, signal)
        : undefined,
    [isConverted],
  );
  if (error) return <Notice icon={TriangleAlert} title={error} />;
  return (
    <video
      key={isConverted}
      ref={video}
      src={isConverted ? undefined : mediaUrl(file.content, "original")}
      controls
      autoplay
      playsInline
      onError={() => setConverted(true)}
      onLoadedMetadata={({ currentTarget }) => {
        // A browser that lacks only the picture's codec plays the sound, and reports no error.
        if (currentTarget.videoWidth === 0) setConverted(true);
      }}
      onTimeUpdate={({ currentTarget }) => onTime((position.current = currentTarget.currentTime))}
    />
  );
}
