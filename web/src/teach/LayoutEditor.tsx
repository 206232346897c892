import { useRef, useState } from "preact/hooks";
import { Select } from "../parts/controls";
import { query } from "../state/route";
import { compose } from "../state/search";
import type { Class, LabelGrid } from "../types";

const USUAL_SIDE = 4;
const SIDES = ["2", "3", "4", "6", "8"].map((n): [string, string] => [n, `${n} × ${n}`]);

function resampled(grid: LabelGrid, side: number): LabelGrid {
  const at = <T,>(line: T[] | undefined, i: number) =>
    line?.[Math.floor(((i + 0.5) * line.length) / side)];
  const steps = [...Array(side).keys()];
  return steps.map((y) => steps.map((x) => at(at(grid, y), x) ?? null));
}

export function LayoutEditor({ classes }: { classes: Class[] }) {
  const [brush, setBrush] = useState(classes[0]?.name ?? null);
  const stroke = useRef("");
  const [blankSide, setBlankSide] = useState(USUAL_SIDE);
  const grid = query.value.grid ?? resampled([], blankSide);
  const colourOf = (name: string | null) => classes.find((each) => each.name === name)?.colour;

  // A blank grid asks for nothing, so its size must not take the place of a search.
  const resize = (side: number) => {
    setBlankSide(side);
    if (query.value.grid) compose({ grid: resampled(grid, side) });
  };
  // A stroke is one step of Undo, however many cells it crosses.
  const paint = (x: number, y: number) => {
    const row = grid[y];
    if (!row || row[x] === brush) return;
    compose({ grid: grid.with(y, row.with(x, brush)), layout: undefined }, stroke.current);
  };
  const cell = (name: string | null, x: number, y: number) => {
    const begin = ({ timeStamp }: Event) => {
      stroke.current = `stroke at ${timeStamp}`;
      paint(x, y);
    };
    return (
      <button
        aria-label={`Row ${y + 1}, column ${x + 1}: ${name ?? "anything"}`}
        style={{ background: colourOf(name) }}
        data-repeats
        onPointerDown={(event) => {
          event.currentTarget.releasePointerCapture(event.pointerId); // a finger may then move on
          begin(event);
        }}
        onPointerEnter={(event) => {
          if (event.buttons === 1) paint(x, y);
        }}
        onClick={begin}
      />
    );
  };
  return (
    <section class="layout-editor">
      <h2>
        Layout
        <Select
          label="Cells"
          value={String(grid.length)}
          choices={SIDES}
          onChange={(side) => resize(Number(side))}
        />
      </h2>
      <div class="buttons" role="group" aria-label="Brush">
        {[...classes.map(({ name }) => name), null].map((name) => (
          <button class="button plain" aria-pressed={name === brush} onClick={() => setBrush(name)}>
            <span class="swatch" style={{ background: colourOf(name) }} />
            {name ?? "Anything"}
          </button>
        ))}
      </div>
      <div class="layout" style={{ "--columns": String(grid[0]?.length) }}>
        {grid.flatMap((row, y) => row.map((name, x) => cell(name, x, y)))}
      </div>
    </section>
  );
}
