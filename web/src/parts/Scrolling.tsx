import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { journey, noteSpot } from "../state/route";

/** A column that is found as it was left, if `list` still names what it shows. */
export function Scrolling({ list, children }: { list: string; children: ComponentChildren }) {
  const column = useRef<HTMLDivElement>(null);
  const rows = () => [...(column.current?.querySelectorAll<HTMLElement>("[data-row]") ?? [])];
  useLayoutEffect(() => {
    const passed = journey.spotIn(list);
    if (passed > 0) rows()[passed]?.scrollIntoView();
  }, [list]);
  const note = ({ scrollTop }: HTMLElement) =>
    noteSpot(
      list,
      rows().findIndex((row) => row.offsetTop + row.offsetHeight / 2 > scrollTop),
    );
  return (
    <div class="scrolling" ref={column} onScroll={(event) => note(event.currentTarget)}>
      {children}
    </div>
  );
}
