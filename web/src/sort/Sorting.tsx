import { GraduationCap, Type } from "lucide-preact";
import { parseItem } from "../address";
import { call } from "../api";
import { countOf, percent } from "../format";
import { useLoaded } from "../hooks";
import { Button, Warnings } from "../parts/controls";
import { Link } from "../parts/Link";
import { readsWords, settledRevision } from "../state/collection";
import { filterOf } from "../state/query";
import { query } from "../state/route";
import { advice, classes, isTraining, marks, referenceTo, sorter, train } from "../state/teaching";
import { NewClass } from "../teach/Classes";
import { Versions } from "../teach/Report";
import type { Sorter } from "../types";
import { outcomesOf, titleOfClass } from "./ClassFilter";

function Row({ name, colour, note }: { name: string; colour?: string; note?: string }) {
  return (
    <span class="choice">
      <span class="swatch" style={{ background: colour }} />
      <span>{name}</span>
      <span class="faint">{note}</span>
    </span>
  );
}

function trustIn({ accuracy, pictures }: Sorter): string {
  if (accuracy === null) return "Its accuracy is unknown: it had too few examples to test itself.";
  return `From ${countOf(pictures, "picture")}. Right on ${percent(accuracy)} of those held out.`;
}

/** Each class leads to the files that the sorter puts in it. */
function Outcome({ sorter }: { sorter: Sorter }) {
  const rows = outcomesOf(sorter).map(({ name, colour }) => ({
    name,
    colour,
    filter: { ...filterOf(query.value), class: [name] },
  }));
  const {
    value: counts,
    error,
    busy,
  } = useLoaded(
    (signal) =>
      Promise.all(rows.map(({ filter }) => call("list", { ...filter, limit: 0 }, signal))),
    [rows, referenceTo(sorter)],
    settledRevision.value,
  );
  return (
    <section aria-label="Sorter">
      <h2>
        Sorter
        <Versions kind="pictures" current={sorter} />
      </h2>
      <p>{trustIn(sorter)}</p>
      {rows.map(({ name, colour, filter }, i) => {
        const count = busy ? undefined : counts?.[i];
        return (
          <Link to={{ view: "search", query: filter }} class="sorted">
            <Row
              name={titleOfClass(name)}
              colour={colour}
              note={count && countOf(count.total, "file")}
            />
          </Link>
        );
      })}
      <Warnings of={error ? [error] : advice.value} />
    </section>
  );
}

export function Sorting() {
  const whole = [...marks.value].filter(([item]) => !parseItem(item).region);
  const marked = Map.groupBy(whole, ([, id]) => id);
  const names = classes.value.map(({ name }) => name);
  return (
    <>
      <section aria-label="Classes">
        <h2>Sort your pictures</h2>
        {marked.size < 2 && <p>Name two or more groups, and every picture can be given a class.</p>}
        {classes.value.map(({ id, name, colour }) => (
          <Row {...{ name, colour }} note={`${marked.get(id)?.length ?? 0} marked`} />
        ))}
        <NewClass example="beaches" />
        <Button
          look="primary"
          icon={GraduationCap}
          label={isTraining.value ? "Training…" : "Sort by the marks"}
          disabled={marked.size < 2 || isTraining.value}
          onClick={() => void train({ pictures: true })}
        />
        {readsWords.value && (
          <Button
            icon={Type}
            label="Sort by the names alone"
            disabled={names.length < 2 || isTraining.value}
            onClick={() => void train({ text: names })}
          />
        )}
      </section>
      {sorter.value && <Outcome sorter={sorter.value} />}
    </>
  );
}
