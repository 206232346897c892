import { Bookmark, Brush, Copy, Database, Images, Shapes } from "lucide-preact";
import { info } from "../state/collection";
import { linkTo, route } from "../state/route";

const PLACES = [
  ["search", "Search", Images],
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
        <a href={linkTo({ view, query: {} })} aria-current={route.value.view === view && "page"}>
          <span
            class="counted"
            aria-hidden
            data-count={(view === "collection" && skipped) || undefined}
          >
            <Icon size={20} />
          </span>
          {name}
        </a>
      ))}
    </nav>
  );
}
