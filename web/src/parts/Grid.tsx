import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { runShortcut } from "../hooks";
import { journey, noteSpot } from "../state/route";

const GAP = 8;
const WIDE_CELL = 160;
const NARROW_CELL = 110;
const NARROW_GRID = 600;
const SPARE_ROWS = 1;
/** Browsers limit an element's height; past this, a pixel of scrolling moves further. */
const TALLEST = 8_000_000;

interface Props {
  label: string;
  /** Names what is listed, so that the grid is found as it was left. Give it as the key too. */
  list: string;
  count: number;
  /** One element of each cell should be `data-stop`; the arrow keys move between those. */
  cell: (index: number, isCurrent: boolean) => ComponentChildren;
  onVisible: (first: number, end: number) => void;
  /** The cell that is open in the viewer, or -1. The grid keeps up with it. */
  opened: number;
}

function measure(count: number, width: number, height: number) {
  const least = width < NARROW_GRID ? NARROW_CELL : WIDE_CELL;
  const columns = Math.max(1, Math.floor((width + GAP) / (least + GAP)));
  const pitch = Math.max(1, (width + GAP) / columns);
  const full = Math.ceil(count / columns) * pitch;
  const speed = full > TALLEST ? (full - height) / (TALLEST - height) : 1;
  return { columns, pitch, speed, scrollHeight: Math.min(full, TALLEST) };
}

/** A scrolling grid of squares, of which only those in sight exist. */
export function Grid({ label, list, count, cell, onVisible, opened }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const [{ width, height }, setSize] = useState({ width: 0, height: 0 });
  const [scrollTop, setScrollTop] = useState(0);
  const [current, setCurrent] = useState(0);
  const wantsFocus = useRef(false);

  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => entry && setSize(entry.contentRect));
    if (scroller.current) observer.observe(scroller.current);
    return () => observer.disconnect();
  }, []);

  const { columns, pitch, speed, scrollHeight } = measure(count, width, height);
  const top = scrollTop * speed;
  const firstInSight = Math.floor(top / pitch) * columns;
  const first = Math.max(0, firstInSight - SPARE_ROWS * columns);
  const end = width && Math.min(count, (Math.ceil((top + height) / pitch) + SPARE_ROWS) * columns);
  const tabStop = current >= first && current < end ? current : first;

  // The place is counted in cells, so that it outlasts a change of width.
  const passed = useRef(journey.spotIn(list));
  const scrollTo = (y: number) => {
    scroller.current?.scrollTo({ top: y / speed });
    setScrollTop(scroller.current?.scrollTop ?? 0);
  };
  useLayoutEffect(() => {
    if (width > 0) scrollTo((passed.current / columns) * pitch);
  }, [width]);
  const onScroll = (y: number) => {
    setScrollTop(y);
    passed.current = ((y * speed) / pitch) * columns;
    noteSpot(list, passed.current);
  };

  useEffect(() => {
    if (width > 0) onVisible(firstInSight, end);
  }, [firstInSight, end, count]);
  // The cell may not exist until the grid has scrolled to it, and its files have come.
  const takeFocus = () => {
    const selector = `[aria-posinset="${current + 1}"] [data-stop]`;
    const stop = wantsFocus.current && scroller.current?.querySelector<HTMLElement>(selector);
    if (!stop) return;
    wantsFocus.current = false;
    stop.focus({ preventScroll: true });
  };
  useLayoutEffect(takeFocus);

  const moveTo = (wanted: number) => () => {
    const index = Math.max(0, Math.min(count - 1, wanted));
    const y = Math.floor(index / columns) * pitch;
    scrollTo(Math.min(y, Math.max(top, y + pitch - height)));
    wantsFocus.current = true;
    setCurrent(index);
  };
  const wasOpened = useRef(-1);
  useEffect(() => {
    const index = opened < 0 ? wasOpened.current : opened;
    wasOpened.current = opened;
    if (index < 0 || width === 0) return;
    moveTo(index)();
    if (index === current) takeFocus();
  }, [opened]);
  const page = Math.max(1, Math.floor(height / pitch)) * columns;
  const keys = {
    ArrowLeft: moveTo(current - 1),
    ArrowRight: moveTo(current + 1),
    ArrowUp: moveTo(current - columns),
    ArrowDown: moveTo(current + columns),
    PageUp: moveTo(current - page),
    PageDown: moveTo(current + page),
    Home: moveTo(0),
    End: moveTo(count - 1),
  };

  return (
    <div
      class="grid"
      ref={scroller}
      onScroll={(event) => onScroll(event.currentTarget.scrollTop)}
      onKeyDown={(event) => runShortcut(event, keys)}
    >
      <ul aria-label={label} style={{ height: `${scrollHeight}px`, "--side": `${pitch - GAP}px` }}>
        {Array.from({ length: end - first }, (_, i) => first + i).map((index) => (
          <li
            key={index}
            aria-posinset={index + 1}
            aria-setsize={count}
            style={{
              left: `${(index % columns) * pitch}px`,
              top: `${Math.floor(index / columns) * pitch - top + scrollTop}px`,
            }}
            onFocusIn={() => setCurrent(index)}
          >
            {cell(index, index === tabStop)}
          </li>
        ))}
      </ul>
    </div>
  );
}
