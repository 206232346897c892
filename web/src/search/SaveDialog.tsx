import { useState } from "preact/hooks";
import { call } from "../api";
import { countOf } from "../format";
import { AskName, Confirm } from "../parts/questions";
import { followMark, marksOf, summaryOf } from "../state/query";
import { journey, query } from "../state/route";
import { optionsOf } from "../state/search";
import { tell } from "../state/toasts";
import type { SavedSearch } from "../types";

async function save(name: string, { replace = false } = {}): Promise<void> {
  await call("search", { ...(await optionsOf(query.value)), save: name, replace });
  journey.amend({ query: { ...query.value, recall: name } });
  tell(`Saved as “${name}”`);
}

function countLostMarks(saved: SavedSearch): number {
  return marksOf(saved.query).filter((mark) => !followMark(mark, marksOf(query.value))).length;
}

/** Asks again before it replaces another search, or takes marks from the one that is open. */
export function SaveDialog({ onClose }: { onClose: () => void }) {
  const { recall } = query.value;
  const [atRisk, setAtRisk] = useState<SavedSearch>();
  const saveAs = async (name: string) => {
    const taken = (await call("searches")).searches.find((each) => each.name === name);
    const isSafe = !taken || (name === recall && countLostMarks(taken) === 0);
    if (isSafe) await save(name, { replace: taken !== undefined });
    else setAtRisk(taken);
    return isSafe;
  };
  const lost = atRisk ? countLostMarks(atRisk) : 0;
  return (
    <>
      <AskName
        title="Save this search"
        initial={recall}
        action={(name) => (name === recall ? "Replace" : "Save")}
        onAnswer={saveAs}
        onClose={onClose}
      >
        <p>It is kept in the collection, and works even when its examples are gone.</p>
      </AskName>
      {atRisk && (
        <Confirm
          title={`Replace the saved search “${atRisk.name}”?`}
          action="Replace"
          onYes={() => save(atRisk.name, { replace: true }).then(onClose)}
          onClose={() => setAtRisk(undefined)}
        >
          <p>
            It holds {summaryOf(atRisk.query)}.
            {lost > 0 && ` ${countOf(lost, "mark")} would be lost.`}
          </p>
        </Confirm>
      )}
    </>
  );
}
