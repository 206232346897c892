import { ChartBarStacked, Download, LayoutGrid } from "lucide-preact";
import { folderOf } from "../address";
import { mediaUrl } from "../api";
import { clock, day, fileSize, percent } from "../format";
import { Button } from "../parts/controls";
import { linkTo } from "../state/route";
import { startSearch } from "../state/search";
import { colours } from "../state/teaching";
import { SharesBar } from "../teach/SharesBar";
import type { FileEntry, Labels } from "../types";

function ClassShares({ item, labels }: { item: string; labels: Labels }) {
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
      </div>
    </section>
  );
}

/** `item` is the picture or frame that `labels` belong to. */
export function Details({
  file,
  item,
  labels,
}: {
  file: FileEntry;
  item: string;
  labels?: Labels;
}) {
  const folder = folderOf(file.path);
  const facts = {
    Date: `${day(file.date)}, ${file.date.slice(11, 16)}`,
    Pixels: `${file.width} × ${file.height}`,
    Length: file.duration === undefined ? undefined : clock(file.duration),
    Size: fileSize(file.bytes),
    Bounds: file.bounds?.map((degrees) => degrees.toFixed(4)).join(", "),
    Folder: <a href={linkTo({ view: "search", query: { under: [folder] } })}>{folder}</a>,
  };
  return (
    <>
      {labels && <ClassShares item={item} labels={labels} />}
      <section>
        <h2>File</h2>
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
        <a class="button plain" href={mediaUrl(file.content, "original")} download>
          <Download size={17} /> Download
        </a>
      </section>
    </>
  );
}
