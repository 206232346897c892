import { Eraser, GraduationCap, Pencil, Plus, Redo2, Trash2, Undo2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { countOf } from "../format";
import { Button } from "../parts/controls";
import { AskName, Confirm } from "../parts/questions";
import * as lessons from "../state/lessons";
import { unsaved } from "../state/outbox";
import {
  brush,
  classes,
  classNamed,
  countOfMarks,
  isTraining,
  itemsOfClass,
  labeller,
  marks,
  train,
} from "../state/teaching";
import type { Class } from "../types";
import { Report } from "./Report";

function ClassRow({ id, name, colour }: Class) {
  const [asking, setAsking] = useState<"name" | "deletion">();
  const close = () => setAsking(undefined);
  const items = itemsOfClass(id);
  const remove = () => lessons.deleteClass(name);
  const objection = (to: string) => {
    const other = classNamed(to)?.name ?? name;
    return other === name ? undefined : `There is a class “${other}” already.`;
  };
  return (
    <li>
      <input
        type="color"
        aria-label={`Colour of ${name}`}
        value={colour.toLowerCase()}
        onChange={(event) => lessons.colourClass(name, event.currentTarget.value)}
      />
      <button class="choice" aria-pressed={brush.value === id} onClick={() => (brush.value = id)}>
        <span>{name}</span>
        <span class="faint">{countOfMarks(items)}</span>
      </button>
      <Button
        look="icon"
        icon={Pencil}
        label={`Rename ${name}`}
        onClick={() => setAsking("name")}
      />
      <Button
        look="icon"
        icon={Trash2}
        label={`Delete ${name}`}
        onClick={() => setAsking("deletion")}
      />
      {asking === "name" && (
        <AskName
          title={`Rename “${name}”`}
          initial={name}
          action={() => "Rename"}
          objection={objection}
          onAnswer={(to) => lessons.renameClass(name, to)}
          onClose={close}
        />
      )}
      {asking === "deletion" && (
        <Confirm
          title={`Delete “${name}” and its ${countOf(items.length, "mark")}?`}
          onYes={remove}
          onClose={close}
        />
      )}
    </li>
  );
}

export function NewClass({ example }: { example: string }) {
  const [typed, setTyped] = useState("");
  const name = typed.trim();
  const add = (event: Event) => {
    event.preventDefault();
    lessons.addClass(name);
    setTyped("");
  };
  return (
    <form class="inline" onSubmit={add}>
      <input
        aria-label="New class"
        placeholder={`New class, such as ${example}`}
        value={typed}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
      <Button look="icon" icon={Plus} label="Add the class" disabled={!name} />
    </form>
  );
}

function History() {
  const hasEdited = lessons.done.value.length + lessons.undone.value.length > 0;
  return (
    <span class="history">
      <span class="faint" role="status">
        {unsaved.value.length > 0 ? "Saving…" : hasEdited && "Saved"}
      </span>
      <Button
        look="icon"
        icon={Undo2}
        label="Undo"
        shortcut="Ctrl-Z"
        repeats
        disabled={lessons.done.value.length === 0}
        onClick={lessons.undoLesson}
      />
      <Button
        look="icon"
        icon={Redo2}
        label="Redo"
        shortcut="Ctrl-Shift-Z"
        repeats
        disabled={lessons.undone.value.length === 0}
        onClick={lessons.redoLesson}
      />
    </span>
  );
}

export function Classes() {
  const canTrain = new Set(marks.value.values()).size >= 2;
  return (
    <>
      <section>
        <div class="heading">
          <h2>Classes</h2>
          <History />
        </div>
        <ul class="classes">
          {classes.value.map((each) => (
            <ClassRow key={each.id} {...each} />
          ))}
          {classes.value.length > 0 && (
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
        <NewClass example="water" />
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
      {labeller.value && <Report labeller={labeller.value} />}
    </>
  );
}
