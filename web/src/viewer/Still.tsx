import { useMemo, useState } from "preact/hooks";
import { itemAt, parseItem, sameFrame, type Address } from "../address";
import { call } from "../api";
import { countOf } from "../format";
import { useLoaded, useShortcuts } from "../hooks";
import { Button } from "../parts/controls";
import { info } from "../state/collection";
import { markTiles } from "../state/lessons";
import { asMark } from "../state/query";
import { closeViewer, route } from "../state/route";
import { findSimilar, hits, knownAs } from "../state/search";
import {
  brush,
  classes,
  classOf,
  colours,
  labellerInUse,
  marks,
  tileSize,
} from "../state/teaching";
import { tell } from "../state/toasts";
import type { FileEntry, Labels, Region } from "../types";
import { labelImage, type Box } from "./overlay";
import { boxOf, overlap, tilesUnder, type Point } from "./strokes";
import type { Tool } from "./Tools";
import { Zoom } from "./Zoom";

const COLOURS = { chosen: "#fde047", hit: "#5eead4", doubtful: "#ffffff", eraser: "#000000" };
const SUGGESTIONS = 5;

/** How many of the hits in one picture stand out. */
const BEST = 5;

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

/** A mark made elsewhere may cover any region, or the whole frame. */
function marksIn(frame: Address, { width, height }: FileEntry): (Box & { item: string })[] {
  return [...marks.value].flatMap(([item, id]) => {
    const address = parseItem(item);
    if (!sameFrame(address, frame)) return [];
    const region = address.region ?? [0, 0, width, height];
    return { item, region, colour: classOf(id)?.colour ?? COLOURS.doubtful, filled: true };
  });
}

/** The worst first, so that the best lie on top. The further down the ranking, the fainter. */
function hitsIn(frame: Address): Box[] {
  const found = (hits.value ?? []).flatMap(({ item, region, corners }, rank): Box[] => {
    if (!region || !corners)
      return boxIn(frame, item, { colour: COLOURS.hit, text: String(rank + 1) });
    return sameFrame(parseItem(item), frame) ? [{ region, corners, colour: COLOURS.chosen }] : [];
  });
  const styled = found.map((box, i) =>
    i < BEST
      ? { ...box, bold: true }
      : { ...box, text: undefined, opacity: 0.85 - (0.5 * i) / found.length },
  );
  return styled.reverse();
}

function Tally({ here }: { here: number }) {
  return (
    <p class="banner" role="status">
      <span>
        {hits.value
          ? `${here} of the best ${countOf(hits.value.length, "hit")} lie here.`
          : "Searching…"}
      </span>
      <Button label="See all hits" onClick={closeViewer} />
    </p>
  );
}

function brushKeys() {
  const ids = [null, ...classes.value.map(({ id }) => id)];
  return Object.fromEntries(ids.map((id, key) => [key, () => void (brush.value = id)]));
}

/** A picture or a frame, with hits, labels and marks on top, and the tools that draw on it. */
export function Still({ file, address, tool, labels, isTeaching }: Props) {
  const [draft, setDraft] = useState<Box[]>([]);
  const here = (region?: Region) => itemAt({ ...address, region });
  const image = useMemo(() => labels && labelImage(labels, colours.value), [labels, colours.value]);
  const marked = useMemo(() => marksIn(address, file), [marks.value, colours.value]);
  const doubtful = useLoaded(
    (signal) =>
      isTeaching && labels
        ? call("suggest", { items: [here()], k: SUGGESTIONS }, signal)
        : undefined,
    [isTeaching, labels !== undefined, labellerInUse.value],
  ).value?.tiles.filter(({ item }) => !marks.value.has(item));
  useShortcuts(isTeaching && classes.value.length > 0 ? brushKeys() : {});

  const drawBox = (stroke: Point[], isDone: boolean) => {
    const region = boxOf(stroke, file, tileSize.value);
    setDraft(region && !isDone ? [{ region, colour: COLOURS.chosen }] : []);
    // Tiles are drawn in place. Whole pictures can only be shown as a list.
    const open = info.value?.tiles ? route.value.open : undefined;
    if (isDone && region) findSimilar({ item: here(region), hash: file.hash }, { open });
  };
  const paint = (stroke: Point[], isDone: boolean) => {
    const id = brush.value;
    const tiles = id === undefined ? [] : tilesUnder(stroke, file, tileSize.value);
    const colour = classOf(id)?.colour ?? COLOURS.eraser;
    setDraft(isDone ? [] : tiles.map((region) => ({ region, colour, filled: true })));
    if (!isDone) return;
    const touched = marked.filter(({ region }) => tiles.some((tile) => overlap(tile, region)));
    if (id === undefined) tell("Name a class first, to paint with");
    else markTiles(id === null ? touched.map(({ item }) => item) : tiles.map(here), file.hash, id);
  };

  const questions = (doubtful ?? []).flatMap(({ item }) =>
    boxIn(address, item, { colour: COLOURS.doubtful, dashed: true, text: "?" }),
  );
  const { query } = route.value;
  const found = hitsIn(address);
  const examples = (query.like ?? []).flatMap((example) =>
    boxIn(address, knownAs(asMark(example)).item, {
      colour: COLOURS.chosen,
      dashed: true,
      bold: true,
    }),
  );
  const chosen = address.region ? [{ region: address.region, colour: COLOURS.chosen }] : [];
  const boxes = isTeaching ? [...marked, ...questions] : [...found, ...examples];
  return (
    <Zoom
      file={file}
      address={address}
      overlay={{
        labels: image,
        grid: tool === "paint" ? { ...file, tileSize: tileSize.value } : undefined,
        boxes: [...boxes, ...chosen, ...draft],
      }}
      onStroke={tool === "box" ? drawBox : tool === "paint" ? paint : undefined}
    >
      {!isTeaching && tool === "box" && examples.length > 0 && <Tally here={found.length} />}
    </Zoom>
  );
}
