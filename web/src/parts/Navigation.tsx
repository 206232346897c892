import { Bookmark, Brush, Copy, Database, Images, Shapes } from "lucide-preact";
import { info } from "../state/collection";
import { linkTo, query, route } from "../state/route";
import { filterOf } from "../state/search";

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
        <a
          href={linkTo({ view, query: filterOf(query.value) })}
          aria-current={route.value.view === view && "page"}
        >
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
