import { X } from "lucide-preact";
import { nameOf } from "../address";
import { day, percent } from "../format";
import { titleOfClass } from "../sort/ClassFilter";
import { summaryOf } from "../state/query";
import { query } from "../state/route";
import { refine } from "../state/search";
import type { Filter, Query } from "../types";

/** A chip for each option that has a text. A click takes the option away. */
function Chips({ texts }: { texts: Partial<Record<keyof Query, string>> }) {
  return (
    <>
      {Object.entries(texts).map(
        ([option, text]) =>
          text && (
            <button
              class="chip active"
              title="Drop this"
              onClick={() => refine({ [option]: undefined })}
            >
              <span>{text}</span> <X size={13} />
            </button>
          ),
      )}
    </>
  );
}

export function ActiveFilters({ except }: { except?: keyof Filter }) {
  const { under, name, kind, after, before, bbox, confidence } = query.value;
  const texts: Record<keyof Filter, string | undefined> = {
    under: under && `In ${under.map(nameOf).join(", ")}`,
    name: name && `Named “${name}”`,
    kind: kind && (kind === "video" ? "Videos" : "Pictures"),
    after: after && `From ${day(after)}`,
    before: before && `Before ${day(before)}`,
    bbox: bbox && "In an area",
    class: query.value.class?.map(titleOfClass).join(", "),
    confidence: confidence ? `At least ${percent(confidence)} sure` : undefined,
  };
  if (except) texts[except] = undefined;
  return <Chips texts={texts} />;
}

/** What ranks the hits besides their examples. */
export function ActiveClauses() {
  const clauses = ["text", "not_text", "grid", "layout", "shares", "shares_like"] as const;
  const texts = clauses.map((name) => [name, summaryOf({ [name]: query.value[name] })] as const);
  return <Chips texts={Object.fromEntries(texts)} />;
}
