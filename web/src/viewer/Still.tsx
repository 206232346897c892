import { useMemo, useState } from "preact/hooks";
import { itemAt, parseItem, sameFrame, type Address } from "../address";
import { call } from "../api";
import { useLoaded } from "../hooks";
import { findSimilar, hits } from "../state/search";
import { brush, colours, labeller, markTiles, teaching, tileSize } from "../state/teaching";
import type { FileEntry, Labels, Region } from "../types";
import { labelImage, type Box } from "./overlay";
import { boxOf, tilesUnder, type Point } from "./strokes";
import { Zoom } from "./Zoom";

export type Tool = "move" | "box" | "paint";

const COLOURS = { chosen: "#fde047", hit: "#5eead4", doubtful: "#ffffff", eraser: "#000000" };
const SUGGESTIONS = 5;

interface Props {
  file: FileEntry;
  address: Address;
  tool: Tool;
  labels?: Labels;
  isTeaching: boolean;
}

function boxIn(frame: Address, item: string, style: Omit<Box, "region">): Box[] {
  const address = parseItem(item);
  return address.region && sameFrame(address, frame) ? [{ region: address.region, ...style }] : [];
}

/** A picture or a frame, with hits, labels and marks on top, and the tools that draw on it. */
export function Still({ file, address, tool, labels, isTeaching }: Props) {
  const [draft, setDraft] = useState<Box[]>([]);
  const here = (region?: Region) => itemAt({ ...address, region });
  const image = useMemo(() => labels && labelImage(labels, colours.value), [labels, colours.value]);
  const doubtful = useLoaded(
    (signal) =>
      isTeaching && labels
        ? call("suggest", { items: [here()], k: SUGGESTIONS }, signal)
        : undefined,
    [isTeaching, labels !== undefined, labeller.value?.version],
  ).value?.tiles;

  const drawBox = (stroke: Point[], isDone: boolean) => {
    const region = boxOf(stroke, file, tileSize.value);
    setDraft(region ? [{ region, colour: COLOURS.chosen }] : []);
    if (isDone && region) findSimilar(here(region));
  };
  const paint = (stroke: Point[], isDone: boolean) => {
    const tiles = tilesUnder(stroke, file, tileSize.value);
    const colour = (brush.value !== null && colours.value.get(brush.value)) || COLOURS.eraser;
    const boxes = tiles.map((region) => ({ region, colour, filled: true }));
    setDraft(boxes);
    if (!isDone || tiles.length === 0) return;
    void markTiles(tiles.map(here), brush.value).then(() =>
      setDraft((now) => (now === boxes ? [] : now)),
    );
  };

  const lessons = [
    ...teaching.value.marks.flatMap((mark) =>
      boxIn(address, mark.item, { colour: colours.value.get(mark.class) ?? "", filled: true }),
    ),
    ...(doubtful ?? []).flatMap(({ item }) =>
      boxIn(address, item, { colour: COLOURS.doubtful, dashed: true, text: "?" }),
    ),
  ];
  const found = hits.value.flatMap(({ item }, rank) =>
    boxIn(address, item, { colour: COLOURS.hit, text: String(rank + 1) }),
  );
  const chosen = address.region ? [{ region: address.region, colour: COLOURS.chosen }] : [];
  return (
    <Zoom
      file={file}
      time={address.time}
      focus={address.region}
      overlay={{ labels: image, boxes: [...(isTeaching ? lessons : found), ...chosen, ...draft] }}
      onStroke={{ move: undefined, box: drawBox, paint }[tool]}
    />
  );
}
