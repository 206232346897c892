import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { attempt } from "../state/toasts";
import { Button } from "./controls";
import { Dialog } from "./Dialog";

interface Question {
  title: string;
  onClose: () => void;
  children?: ComponentChildren;
}

/** Stays open if `onSubmit` fails. */
function Form(props: Question & { action: string; disabled?: boolean; onSubmit: () => unknown }) {
  const { title, action, disabled, onSubmit, onClose, children } = props;
  const submit = (event: Event) => {
    event.preventDefault();
    void attempt(async () => {
      await onSubmit();
      onClose();
    });
  };
  return (
    <Dialog label={title} onClose={onClose}>
      <form onSubmit={submit}>
        <h2>{title}</h2>
        {children}
        <footer>
          <Button label="Cancel" onClick={onClose} />
          <Button look="primary" label={action} disabled={disabled} />
        </footer>
      </form>
    </Dialog>
  );
}

export function Confirm({ onYes, ...question }: Question & { onYes: () => unknown }) {
  return <Form {...question} action="Delete" onSubmit={onYes} />;
}

interface NameProps extends Question {
  initial?: string;
  /** What the button says for a name. */
  action: (name: string) => string;
  onAnswer: (name: string) => unknown;
}

export function AskName({ initial = "", action, onAnswer, children, ...question }: NameProps) {
  const [typed, setTyped] = useState(initial);
  const name = typed.trim();
  return (
    <Form {...question} action={action(name)} disabled={!name} onSubmit={() => onAnswer(name)}>
      {children}
      <label class="field">
        <span>Name</span>
        <input
          value={typed}
          onFocus={(event) => event.currentTarget.select()}
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
      </label>
    </Form>
  );
}
