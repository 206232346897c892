import { X } from "lucide-preact";
import { nameOf } from "../address";
import { day } from "../format";
import { query } from "../state/route";
import { refine } from "../state/search";
import type { Filter } from "../types";

/** The filters that are in force, each of which a click takes away. */
export function ActiveFilters({ except }: { except?: keyof Filter }) {
  const { under, name, kind, after, before, bbox } = query.value;
  const texts: Record<keyof Filter, string | undefined> = {
    under: under && `In ${under.map(nameOf).join(", ")}`,
    name: name && `Named “${name}”`,
    kind: kind && (kind === "video" ? "Videos" : "Pictures"),
    after: after && `From ${day(after)}`,
    before: before && `Before ${day(before)}`,
    bbox: bbox && "In an area",
  };
  return (
    <>
      {Object.entries(texts).map(
        ([filter, text]) =>
          text &&
          filter !== except && (
            <button
              class="chip active"
              title="Drop this filter"
              onClick={() => refine({ [filter]: undefined })}
            >
              <span>{text}</span> <X size={13} />
            </button>
          ),
      )}
    </>
  );
}
