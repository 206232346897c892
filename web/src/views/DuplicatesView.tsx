import { CopyCheck, Download } from "lucide-preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { distinctFolders, nameOf } from "../address";
import { call, post } from "../api";
import { countOf, day, fileSize } from "../format";
import { useLoaded } from "../hooks";
import { Button, Failed, Notice, Warnings } from "../parts/controls";
import { Incomplete } from "../parts/Indexing";
import { Scrolling } from "../parts/Scrolling";
import { Thumbnail } from "../parts/Thumbnail";
import { Waiting } from "../parts/Waiting";
import { ActiveFilters } from "../search/ActiveFilters";
import { settledRevision } from "../state/collection";
import { download } from "../state/downloads";
import { filterOf } from "../state/query";
import { journey, openViewer, query } from "../state/route";
import { sequence } from "../state/search";
import type { Copy } from "../types";

const PAGE = 40;

const ROLES = { best: "Best", same: "The same bytes", copy: "A changed copy" };

function notesOn({ differences, reason, link, frees }: Copy): string[] {
  const notes = differences.filter((difference) => !reason?.split(", ").includes(difference));
  if (link) notes.push(`a ${link} link${frees === 0 ? ": deleting it frees no space" : ""}`);
  return notes;
}

function Member({ copy, folder, isFirst }: { copy: Copy; folder?: string; isFirst: boolean }) {
  const { item, path, content, state, width, height, bytes, date, role, reason } = copy;
  const size = state === "missing" ? "" : `${fileSize(bytes)}, `;
  const verdict = role === "best" && !isFirst ? "Keep this too" : ROLES[role];
  return (
    <button class="copy" title={path} onClick={() => openViewer(item)}>
      <Thumbnail {...{ item, content }} state={state === "missing" ? state : undefined} />
      <span>
        <span class={role === "best" ? "tag best" : "tag"}>
          {reason ? `${verdict}: ${reason}` : verdict}
        </span>
        <strong>{nameOf(path)}</strong>
        <span class="faint">{folder}</span>
        <span class="faint">{`${width} × ${height}, ${size}${day(date)}`}</span>
        <span class="differences">
          {notesOn(copy).map((note) => (
            <span class="tag">{note}</span>
          ))}
        </span>
      </span>
    </button>
  );
}

function Group({ copies }: { copies: Copy[] }) {
  const folders = distinctFolders(copies.map(({ path }) => path));
  return (
    <section class="group" data-row>
      {copies.map((copy, i) => (
        <Member key={copy.item} copy={copy} folder={folders[i]} isFirst={i === 0} />
      ))}
    </section>
  );
}

function Groups({ groups, list }: { groups: Copy[][]; list: string }) {
  const [shown, setShown] = useState(() => journey.spotIn(list) + PAGE);
  if (groups.length === 0) {
    return (
      <Notice icon={CopyCheck} title="No duplicates">
        <p>No file here is a copy of another.</p>
      </Notice>
    );
  }
  return (
    <Scrolling list={list}>
      {groups.slice(0, shown).map((copies) => (
        <Group key={copies[0]?.item} copies={copies} />
      ))}
      {groups.length > shown && <Button label="Show more" onClick={() => setShown(shown + PAGE)} />}
    </Scrolling>
  );
}

export function DuplicatesView() {
  const filter = filterOf(query.value);
  const { value, error, busy, retry } = useLoaded(
    (signal) => call("duplicates", filter, signal),
    [filter],
    settledRevision.value,
  );
  const answer = busy ? undefined : value;
  const groups = useMemo(
    () => answer && [...Map.groupBy(answer.details.flat(), ({ family }) => family).values()],
    [answer],
  );
  useEffect(() => void (sequence.value = groups?.flat().map(({ item }) => item) ?? []), [groups]);
  const exportAll = () =>
    download("copies.csv", (signal) => post("duplicates", { ...filter, csv: true }, signal));
  return (
    <main>
      <div class="toolbar">
        <h1>{groups ? `${countOf(groups.length, "group")} of copies` : "Copies"}</h1>
        <ActiveFilters />
        <span class="hint" />
        {Boolean(groups?.length) && (
          <Button look="quiet" icon={Download} label="Export as CSV" onClick={exportAll} />
        )}
      </div>
      {answer && answer.spare > 0 && (
        <p class="banner">
          Deleting the {countOf(answer.spare, "spare file")} would free {fileSize(answer.frees)}.
          quadrat deletes nothing.
        </p>
      )}
      <Incomplete analyses={value?.analyses} subject="More may turn up" />
      <Warnings of={answer?.warnings} />
      {error ? (
        <Failed title="Copies could not be looked for" error={error} onRetry={retry} />
      ) : groups ? (
        <Groups groups={groups} list={JSON.stringify(filter)} />
      ) : (
        <Waiting title="Comparing your files" command="duplicates" />
      )}
    </main>
  );
}
