import { LoaderCircle, RotateCw, TriangleAlert, type LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { sentence } from "../format";

interface ButtonProps {
  label: string;
  icon?: LucideIcon;
  /** "icon" hides the label; "quiet" hides it on narrow screens. */
  look?: "plain" | "primary" | "quiet" | "icon";
  shortcut?: string;
  pressed?: boolean;
  disabled?: boolean;
  tabIndex?: number;
  /** Whether a double click counts twice. */
  repeats?: boolean;
  /** Without one, the button submits its form. */
  onClick?: () => void;
}

export function Button(props: ButtonProps) {
  const { label, icon: Icon, look, shortcut, pressed, repeats, ...rest } = props;
  return (
    <button
      type={rest.onClick ? "button" : "submit"}
      class={`button ${look ?? "plain"}`}
      aria-label={label}
      aria-pressed={pressed}
      data-repeats={repeats}
      title={shortcut ? `${label} (${shortcut})` : label}
      {...rest}
    >
      {Icon && <Icon size={17} />}
      {look !== "icon" && <span>{label}</span>}
    </button>
  );
}

export function Spinner() {
  return <LoaderCircle class="spinner" size={18} />;
}

interface NoticeProps {
  icon?: LucideIcon;
  title: string;
  children?: ComponentChildren;
}

/** Fills a view that has nothing else to show. Without an icon, it is waiting. */
export function Notice({ icon: Icon, title, children }: NoticeProps) {
  return (
    <div class="notice" role="status">
      <span class="emblem">{Icon ? <Icon size={26} /> : <Spinner />}</span>
      <h2>{title}</h2>
      {children}
    </div>
  );
}

interface FailedProps {
  title: string;
  error?: string;
  onRetry: () => void;
  /** Other ways out. */
  children?: ComponentChildren;
}

/** Fills a view whose request has failed. */
export function Failed({ title, error, onRetry, children }: FailedProps) {
  return (
    <Notice icon={TriangleAlert} title={title}>
      {error && <p>{error}</p>}
      <span class="buttons">
        {children}
        <Button icon={RotateCw} label="Try again" onClick={onRetry} />
      </span>
    </Notice>
  );
}

export function Warnings({ of = [] }: { of?: string[] }) {
  return (
    <>
      {of.map((warning) => (
        <p class="banner warning">{sentence(warning)}</p>
      ))}
    </>
  );
}

interface FieldProps<T> {
  label: string;
  value: T | undefined;
  onChange: (value: T) => void;
}

export function Input(
  props: FieldProps<string> & { type?: "text" | "date" | "number"; placeholder?: string },
) {
  const { label, value, onChange, type = "text", placeholder } = props;
  // Preact types each kind of input apart.
  const typed: { type: "text" } | { type: "date" } | { type: "number" } = { type };
  return (
    <label class="field">
      <span>{label}</span>
      {/* Not controlled, so that a redraw cannot wipe what is being typed. */}
      <input
        key={value}
        {...typed}
        step="any"
        placeholder={placeholder}
        defaultValue={value ?? ""}
        onBlur={({ currentTarget: input }) => {
          if (input.isConnected && input.value !== (value ?? "")) onChange(input.value);
        }}
        onKeyDown={({ key, currentTarget }) => {
          if (key === "Enter") currentTarget.blur();
        }}
      />
    </label>
  );
}

export function Select(props: FieldProps<string> & { choices: [value: string, text: string][] }) {
  return (
    <label class="field">
      <span>{props.label}</span>
      <select
        value={props.value ?? ""}
        onChange={(event) => props.onChange(event.currentTarget.value)}
      >
        {props.choices.map(([value, text]) => (
          <option value={value}>{text}</option>
        ))}
      </select>
    </label>
  );
}

export function Switch({ label, value, onChange }: FieldProps<boolean>) {
  return (
    <label class="switch">
      <input
        type="checkbox"
        checked={value ?? false}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      {label}
    </label>
  );
}

interface SliderProps extends FieldProps<number> {
  value: number;
  min?: number;
  max: number;
  step: number;
  text: string;
  colour?: string;
}

export function Slider(props: SliderProps) {
  const { value, min = 0, max, step } = props;
  return (
    <label class="slider">
      <span>{props.label}</span>
      <input
        type="range"
        aria-label={props.label}
        aria-valuetext={props.text}
        style={{ "--tone": props.colour, "--filled": `${(100 * (value - min)) / (max - min)}%` }}
        {...{ min, max, step, value }}
        onInput={(event) => props.onChange(event.currentTarget.valueAsNumber)}
      />
      <span class="value">{props.text}</span>
    </label>
  );
}
