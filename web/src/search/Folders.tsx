import { ChevronRight, Folder } from "lucide-preact";
import { folderOf, nameOf } from "../address";
import { fetchFolders } from "../api";
import { useLoaded } from "../hooks";
import { info, revision } from "../state/collection";
import { linkTo, route } from "../state/route";

/** The folders from below the collection's top down to `folder`. */
function trail(top: string, folder?: string): string[] {
  const inside = folder?.replace(/^file:\/\//, "");
  if (!folder || !inside || inside.length <= top.length) return [];
  return [...trail(top, folderOf(folder)), folder];
}

/** Where in the tree of folders the filter is, and the folders one step down. */
export function Folders() {
  const { view, query } = route.value;
  const under = query.under?.[0];
  const top = useLoaded(() => fetchFolders(), [revision.value]).value;
  const below = useLoaded(
    () => (under ? fetchFolders(under) : undefined),
    [under, revision.value],
  ).value;
  const folders = (under ? below : top)?.folders ?? [];
  if (!top || !info.value?.files || (!under && folders.length === 0)) return null;
  const link = (folder?: string) =>
    linkTo({ view, query: { ...query, under: folder ? [folder] : [] } });
  return (
    <div class="folders" role="group" aria-label="Folders">
      {under && (
        <span class="trail">
          <a href={link()}>{nameOf(top.parent) || "All"}</a>
          {trail(top.parent, under).map((folder) => (
            <>
              <ChevronRight size={14} />
              <a href={link(folder)} aria-current={folder === under}>
                {nameOf(folder)}
              </a>
            </>
          ))}
        </span>
      )}
      {folders.map(({ folder, files }) => (
        <a class="chip" href={link(folder)}>
          <Folder size={14} /> <span>{nameOf(folder)}</span>{" "}
          <span class="faint">{files.toLocaleString("en")}</span>
        </a>
      ))}
    </div>
  );
}
