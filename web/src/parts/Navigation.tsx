import { Bookmark, Brush, Copy, Database, Grid2x2, Images, Shapes } from "lucide-preact";
import { info } from "../state/collection";
import { route } from "../state/route";
import { Link } from "./Link";

const PLACES = [
  ["search", "Search", Images],
  ["groups", "Groups", Grid2x2],
  ["teach", "Teach", Brush],
  ["compose", "Compose", Shapes],
  ["duplicates", "Duplicates", Copy],
  ["saved", "Saved", Bookmark],
  ["collection", "Collection", Database],
] as const;

export function Navigation() {
  const skipped = info.value?.skipped.length;
  return (
    <nav>
      {PLACES.map(([view, name, Icon]) => (
        <Link to={{ view }} aria-current={route.value.view === view && "page"}>
          <span
            class="counted"
            aria-hidden
            data-count={(view === "collection" && skipped) || undefined}
          >
            <Icon size={20} />
          </span>
          {name}
        </Link>
      ))}
    </nav>
  );
}
