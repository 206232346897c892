import { ChartBarStacked, Download, Film, LayoutGrid } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { folderOf, parseItem, stemOf } from "../address";
import { mediaUrl, request } from "../api";
import { clock, day, fileSize, percent } from "../format";
import { Button } from "../parts/controls";
import { Link } from "../parts/Link";
import { PictureClass } from "../sort/PictureClass";
import { isUpload, placeOf } from "../state/collection";
import { download } from "../state/downloads";
import { route } from "../state/route";
import { hits, startSearch } from "../state/search";
import { colours } from "../state/teaching";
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
  const example = { item, hash: file.hash };
  const { page } = parseItem(item);
  const downloadLabels = () =>
    download(`${stemOf(file.path)}${page ? `.page${page}` : ""}.labels.tif`, (signal) =>
      request(mediaUrl(file.content, "labels", { page }), { signal }),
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
          onClick={() => startSearch({ layout: example }, { view: "compose" })}
        />
        <Button
          icon={ChartBarStacked}
          label="Same shares"
          onClick={() => startSearch({ shares_like: example }, { view: "compose" })}
        />
        {file.kind === "picture" && (
          <Button icon={Download} label="Labels as GeoTIFF" onClick={downloadLabels} />
        )}
      </div>
    </section>
  );
}

function ClipButton({ file, around }: { file: FileEntry; around: number }) {
  const name = `${stemOf(file.path)}-${Math.round(around)}s.mp4`;
  const ask = (signal: AbortSignal) =>
    request(mediaUrl(file.content, "clip", { around }), { signal });
  return <Button icon={Film} label="Download this clip" onClick={() => download(name, ask)} />;
}

function Match({ file }: { file: FileEntry }) {
  const rank = hits.value?.findIndex(({ item }) => item === route.value.open) ?? -1;
  const hit = hits.value?.[rank];
  if (!hit) return null;
  const { score, distance, region, corners, bounds, time, start, end } = hit;
  const isStretch = start !== undefined && end !== undefined && end > start;
  return (
    <section>
      <h2>Hit {rank + 1}</h2>
      <FactList
        facts={{
          ...(corners
            ? { Landmarks: score?.toString() }
            : { Score: score?.toFixed(3), Distance: distance.toFixed(3) }),
          Matches: isStretch && `${clock(start)} to ${clock(end)}`,
          [corners ? "Found" : "Tile"]: region && `at ${region[0]}, ${region[1]}`,
          ...position(region && bounds),
        }}
      />
      {time !== undefined && !file.state && <ClipButton file={file} around={time} />}
    </section>
  );
}

export function Details({ file, item, labels }: Props) {
  const facts = {
    Date: file.date && `${day(file.date)}, ${file.date.slice(11, 16)}`,
    Pixels: `${file.width} × ${file.height}`,
    Pages: file.pages,
    Length: file.duration !== undefined && clock(file.duration),
    Size: fileSize(file.bytes),
    ...position(file.bounds),
    Folder: !isUpload(file.item) && (
      <Link to={{ view: "search", query: { under: [folderOf(file.item)] } }} title={file.path}>
        {placeOf(file.path)}
      </Link>
    ),
  };
  return (
    <>
      {labels && <ClassShares {...{ file, item, labels }} />}
      {!isUpload(file.item) && <PictureClass {...{ file, item }} />}
      <Match file={file} />
      <section>
        <h2>File</h2>
        <FactList facts={facts} />
        {!file.state && (
          <a class="button plain" href={mediaUrl(file.content, "original")} download>
            <Download size={17} /> Download
          </a>
        )}
      </section>
    </>
  );
}
