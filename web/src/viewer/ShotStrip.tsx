import { useEffect, useRef } from "preact/hooks";
import { call, mediaUrl } from "../api";
import { clock } from "../format";
import { useLoaded } from "../hooks";
import { SharesBar } from "../teach/SharesBar";
import type { FileEntry, Labels } from "../types";

interface Props {
  file: FileEntry;
  time: number;
  labels?: Labels[];
  onPick: (seconds: number) => void;
}

export function labelsAt(labels: Labels[] | undefined, time = 0): Labels | undefined {
  return labels?.find((frame) => Math.abs((frame.time ?? 0) - time) < 0.001);
}

/** Each shot's key frames, over their class shares. */
export function ShotStrip({ file, time, labels, onPick }: Props) {
  const shots = useLoaded((signal) => call("shots", { video: file.item }, signal), []).value?.shots;
  const current = shots?.findLast((shot) => shot.start <= time);
  const strip = useRef<HTMLOListElement>(null);
  useEffect(() => {
    strip.current?.querySelector("[aria-current=true]")?.scrollIntoView({ inline: "nearest" });
  }, [current]);

  const keyFrame = (t: number) => {
    const shares = labelsAt(labels, t)?.shares;
    return (
      <button aria-label={`Go to ${clock(t)}`} onClick={() => onPick(t)}>
        <img src={mediaUrl(file.content, "thumbnail", { t })} alt="" loading="lazy" />
        <span class="badge">{clock(t)}</span>
        {shares && <SharesBar shares={shares} />}
      </button>
    );
  };
  return (
    <ol class="strip" aria-label="Shots" ref={strip}>
      {shots?.map((shot) => (
        <li aria-current={shot === current}>{shot.keyframes.map(keyFrame)}</li>
      ))}
    </ol>
  );
}
