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

interface FormProps extends Question {
  action: string;
  disabled?: boolean;
  onSubmit: () => unknown;
}

/** Stays open if `onSubmit` fails, or gives false. */
export function Form({ title, action, disabled, onSubmit, onClose, children }: FormProps) {
  const submit = (event: Event) => {
    event.preventDefault();
    void attempt(async () => {
      if ((await onSubmit()) !== false) onClose();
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

interface ConfirmProps extends Question {
  action?: string;
  onYes: () => unknown;
}

export function Confirm({ action = "Delete", onYes, ...question }: ConfirmProps) {
  return <Form {...question} action={action} onSubmit={onYes} />;
}

interface NameProps extends Question {
  initial?: string;
  /** What the button says for a name. */
  action: (name: string) => string;
  /** Why a name will not do. */
  objection?: (name: string) => string | undefined;
  onAnswer: (name: string) => unknown;
}

export function AskName(props: NameProps) {
  const { initial = "", action, objection, onAnswer, children, ...question } = props;
  const [typed, setTyped] = useState(initial);
  const name = typed.trim();
  const problem = objection?.(name);
  return (
    <Form
      {...question}
      action={action(name)}
      disabled={!name || problem !== undefined}
      onSubmit={() => onAnswer(name)}
    >
      {children}
      <label class="field">
        <span>Name</span>
        <input
          value={typed}
          onFocus={(event) => event.currentTarget.select()}
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
      </label>
      {problem && <p class="banner warning">{problem}</p>}
    </Form>
  );
}
