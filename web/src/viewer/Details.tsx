import { ChartBarStacked, Download, Film, LayoutGrid } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { folderOf, nameOf } from "../address";
import { mediaUrl, request, saveAs } from "../api";
import { clock, day, fileSize, percent } from "../format";
import { Button } from "../parts/controls";
import { isUpload, placeOf } from "../state/collection";
import { linkTo, route } from "../state/route";
import { hits, startSearch } from "../state/search";
import { colours } from "../state/teaching";
import { attempt } from "../state/toasts";
import { SharesBar } from "../teach/SharesBar";
import type { FileEntry, Labels } from "../types";

/** A photo's bounds are a point, which maps write with the latitude first. */
function position(bounds?: number[]) {
  if (!bounds) return {};
  const [west, south, east, north] = bounds.map((edge) => edge.toFixed(4));
  return west === east && south === north
    ? { Latitude: south, Longitude: west }
    : { Bounds: [west, south, east, north].join(", ") };
}

function FactList({ facts }: { facts: Record<string, ComponentChildren> }) {
  return (
    <dl class="facts">
      {Object.entries(facts).map(
        ([name, fact]) =>
          fact && (
            <>
              <dt>{name}</dt>
              <dd>{fact}</dd>
            </>
          ),
      )}
    </dl>
  );
}

/** `item` is the picture or frame that `labels` belong to. */
interface Props {
  file: FileEntry;
  item: string;
  labels?: Labels;
}

function ClassShares({ file, item, labels }: Required<Props>) {
  const download = () =>
    saveAs(
      `${nameOf(file.path).replace(/\.\w+$/, "")}.labels.tif`,
      request(mediaUrl(file.content, "labels")),
    );
  return (
    <section aria-label="Class shares">
      <h2>Class shares</h2>
      <SharesBar shares={labels.shares} />
      {Object.entries(labels.shares).map(([name, share]) => (
        <div class="choice">
          <span class="swatch" style={{ background: colours.value.get(name) }} />
          <span>{name}</span>
          <span class="faint">{percent(share)}</span>
        </div>
      ))}
      <div class="buttons">
        <Button
          icon={LayoutGrid}
          label="Same layout"
          onClick={() => startSearch({ layout: item }, "compose")}
        />
        <Button
          icon={ChartBarStacked}
          label="Same shares"
          onClick={() => startSearch({ shares_like: item }, "compose")}
        />
        {file.kind === "picture" && (
          <Button
            icon={Download}
            label="Labels as GeoTIFF"
            onClick={() => void attempt(download)}
          />
        )}
      </div>
    </section>
  );
}

/** The longest stretch that the server converts. */
const LONGEST_CLIP = 30;

function Match({ file }: { file: FileEntry }) {
  const rank = hits.value.findIndex(({ item }) => item === route.value.open);
  const hit = hits.value[rank];
  if (!hit) return null;
  const { score, distance, region, bounds, start, end } = hit;
  const isStretch = start !== undefined && end !== undefined && end > start;
  const clip = isStretch && { t: start, seconds: Math.min(end - start, LONGEST_CLIP) };
  return (
    <section>
      <h2>Hit {rank + 1}</h2>
      <FactList
        facts={{
          Score: score?.toFixed(3),
          Distance: distance.toFixed(3),
          Matches: isStretch && `${clock(start)} to ${clock(end)}`,
          Tile: region && `at ${region[0]}, ${region[1]}`,
          ...position(region && bounds),
        }}
      />
      {clip && (
        <a
          class="button plain"
          href={mediaUrl(file.content, "clip", clip)}
          download={`${nameOf(file.path)}-${Math.round(clip.t)}s.mp4`}
        >
          <Film size={17} /> Download this clip
        </a>
      )}
    </section>
  );
}

export function Details({ file, item, labels }: Props) {
  const folder = linkTo({ view: "search", query: { under: [folderOf(file.item)] } });
  const facts = {
    Date: file.date && `${day(file.date)}, ${file.date.slice(11, 16)}`,
    Pixels: `${file.width} × ${file.height}`,
    Length: file.duration !== undefined && clock(file.duration),
    Size: fileSize(file.bytes),
    ...position(file.bounds),
    Folder: !isUpload(file.item) && (
      <a href={folder} title={file.path}>
        {placeOf(file.path)}
      </a>
    ),
  };
  return (
    <>
      {labels && <ClassShares {...{ file, item, labels }} />}
      <Match file={file} />
      <section>
        <h2>File</h2>
        <FactList facts={facts} />
        <a class="button plain" href={mediaUrl(file.content, "original")} download>
          <Download size={17} /> Download
        </a>
      </section>
    </>
  );
}
