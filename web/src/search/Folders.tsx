import { ChevronRight, Folder } from "lucide-preact";
import { folderOf, nameOf } from "../address";
import { fetchFolders } from "../api";
import { useLoaded } from "../hooks";
import { Link } from "../parts/Link";
import { info, revision } from "../state/collection";
import { query } from "../state/route";
import { refine } from "../state/search";

/** The folders from below the collection's top down to `folder`. */
function trail(top: string, folder?: string): string[] {
  const inside = folder?.replace(/^file:\/\//, "");
  if (!folder || !inside || inside.length <= top.length) return [];
  return [...trail(top, folderOf(folder)), folder];
}

/** Where in the tree of folders the filter is, and the folders one step down. */
export function Folders() {
  const under = query.value.under?.[0];
  const top = useLoaded(() => fetchFolders(), [], revision.value).value;
  const below = useLoaded(
    () => (under ? fetchFolders(under) : undefined),
    [under],
    revision.value,
  ).value;
  const folders = (under ? below : top)?.folders ?? [];
  if (!top || !info.value?.files || (!under && folders.length === 0)) return null;
  const link = (...under: string[]) => ({
    to: { query: { ...query.value, under } },
    onFollow: () => refine({ under }),
  });
  return (
    <div class="folders" role="group" aria-label="Folders">
      {under && (
        <span class="trail">
          <Link {...link()}>{nameOf(top.parent) || "All"}</Link>
          {trail(top.parent, under).map((folder) => (
            <>
              <ChevronRight size={14} />
              <Link {...link(folder)} aria-current={folder === under}>
                {nameOf(folder)}
              </Link>
            </>
          ))}
        </span>
      )}
      {folders.map(({ folder, files }) => (
        <Link class="chip" {...link(folder)}>
          <Folder size={14} /> <span>{nameOf(folder)}</span>{" "}
          <span class="faint">{files.toLocaleString("en")}</span>
        </Link>
      ))}
    </div>
  );
}
