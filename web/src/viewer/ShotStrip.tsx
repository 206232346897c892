import { useEffect, useRef } from "preact/hooks";
import { sameTime } from "../address";
import { mediaUrl } from "../api";
import { clock } from "../format";
import { SharesBar } from "../teach/SharesBar";
import type { FileEntry, Labels, Shot } from "../types";

interface Props {
  file: FileEntry;
  shots: Shot[];
  time: number;
  labels?: Labels[];
  onPick: (seconds: number) => void;
}

export function labelsAt(labels: Labels[] | undefined, time: number): Labels | undefined {
  return labels?.find((frame) => sameTime(frame.time, time));
}

function shotAt(shots: Shot[], time: number): Shot | undefined {
  return shots.findLast((shot) => shot.start <= time || sameTime(shot.start, time)) ?? shots[0];
}

/** The nearest one of the same shot; 0 for a picture. */
export function keyFrameNear(shots: Shot[] | undefined, time: number): number {
  const times = shotAt(shots ?? [], time)?.keyframes ?? [];
  return times.toSorted((a, b) => Math.abs(a - time) - Math.abs(b - time))[0] ?? 0;
}

/** Each shot's key frames, over their class shares. */
export function ShotStrip({ file, shots, time, labels, onPick }: Props) {
  const current = shotAt(shots, time);
  const keyTime = keyFrameNear(shots, time);
  const strip = useRef<HTMLOListElement>(null);
  useEffect(() => {
    strip.current?.querySelector("button[aria-current=true]")?.scrollIntoView({ inline: "center" });
  }, [keyTime]);

  const keyFrame = (t: number) => {
    const shares = labelsAt(labels, t)?.shares;
    return (
      <button
        aria-label={`Go to ${clock(t)}`}
        aria-current={t === keyTime}
        onClick={() => onPick(t)}
      >
        <img src={mediaUrl(file.content, "thumbnail", { t })} alt="" loading="lazy" />
        <span class="badge">{clock(t)}</span>
        {shares && <SharesBar shares={shares} />}
      </button>
    );
  };
  return (
    <ol class="strip" aria-label="Shots" ref={strip}>
      {shots.map((shot) => (
        <li aria-current={shot === current}>{shot.keyframes.map(keyFrame)}</li>
      ))}
    </ol>
  );
}
