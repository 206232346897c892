import { Eraser, GraduationCap, Pencil, Plus, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { countOf, percent } from "../format";
import { Button } from "../parts/controls";
import { brush, editClasses, isTraining, labeller, teaching, train } from "../state/teaching";
import type { Labeller, Teaching } from "../types";

function ClassRow({ name, colour, marks }: Teaching["classes"][number]) {
  const rename = () => {
    const to = prompt(`Rename “${name}” to`, name)?.trim();
    if (to && to !== name) editClasses({ rename: name, to }, to);
  };
  const remove = () => {
    if (marks === 0 || confirm(`Delete “${name}” and its ${countOf(marks, "mark")}?`)) {
      editClasses({ delete: name });
    }
  };
  return (
    <li>
      <input
        type="color"
        aria-label={`Colour of ${name}`}
        value={colour.toLowerCase()}
        onChange={(event) => editClasses({ add: name, colour: event.currentTarget.value })}
      />
      <button
        class="choice"
        aria-pressed={brush.value === name}
        onClick={() => (brush.value = name)}
      >
        <span>{name}</span>
        <span class="faint">{countOf(marks, "tile")}</span>
      </button>
      <Button look="icon" icon={Pencil} label={`Rename ${name}`} onClick={rename} />
      <Button look="icon" icon={Trash2} label={`Delete ${name}`} onClick={remove} />
    </li>
  );
}

function NewClass() {
  const [typed, setTyped] = useState("");
  const name = typed.trim();
  const add = (event: Event) => {
    event.preventDefault();
    editClasses({ add: name }, name);
    setTyped("");
  };
  return (
    <form class="inline" onSubmit={add}>
      <input
        aria-label="New class"
        placeholder="New class, such as water"
        value={typed}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
      <Button look="icon" icon={Plus} label="Add the class" disabled={!name} />
    </form>
  );
}

function Report({ version, accuracy, classes }: Labeller) {
  return (
    <section aria-label="Labeller">
      <h2>Labeller, version {version}</h2>
      {accuracy !== null && <p>Right on {percent(accuracy)} of the tiles that it was tested on.</p>}
      {classes.map(({ name, colour, accuracy }) => (
        <div class="slider">
          <span>{name}</span>
          <span class="shares">
            <span style={{ width: percent(accuracy ?? 0), background: colour }} />
          </span>
          <span class="value">{accuracy === null ? "–" : percent(accuracy)}</span>
        </div>
      ))}
    </section>
  );
}

export function Classes() {
  const { classes } = teaching.value;
  const canTrain = classes.filter(({ marks }) => marks > 0).length >= 2;
  return (
    <>
      <section>
        <h2>Classes</h2>
        <ul class="classes">
          {classes.map((each) => (
            <ClassRow key={each.name} {...each} />
          ))}
          {classes.length > 0 && (
            <li>
              <Eraser size={18} />
              <button
                class="choice"
                aria-pressed={brush.value === null}
                onClick={() => (brush.value = null)}
              >
                Eraser
              </button>
            </li>
          )}
        </ul>
        <NewClass />
        {!canTrain && (
          <p>Name two or more classes, open a picture, and paint a few tiles of each.</p>
        )}
        <Button
          look="primary"
          icon={GraduationCap}
          label={isTraining.value ? "Training…" : "Train"}
          disabled={!canTrain || isTraining.value}
          onClick={() => void train()}
        />
      </section>
      {labeller.value && <Report {...labeller.value} />}
    </>
  );
}
