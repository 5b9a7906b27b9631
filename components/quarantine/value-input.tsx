import clsx from "clsx";
import type { KeyboardEvent, ReactNode, Ref } from "react";
import { Textarea } from "@/components/ui/field";
import { MASK } from "@/lib/model/masking";

/** Undefined until someone has typed or chosen a value. */
export type Draft = string | null | undefined;

interface ValueInputProps {
  label: string;
  /** Shows the label too. */
  labelled?: boolean;
  value: Draft;
  onChange(value: Draft): void;
  /** It stands for a value that cannot be seen, which deleting a stray letter must not wipe. */
  masked?: boolean;
  placeholder?: string;
  className?: string;
  ref?: Ref<HTMLTextAreaElement>;
}

function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}

/** Text or null. It is a textarea because an input drops a value's line breaks. */
export function ValueInput(props: ValueInputProps): ReactNode {
  const { label, labelled, value, onChange, masked, placeholder, className, ref } = props;
  return (
    <div className="group relative min-w-0">
      {labelled && (
        <p aria-hidden className="mb-1 font-medium">
          {label}
        </p>
      )}
      <Textarea
        ref={ref}
        rows={1}
        aria-label={label}
        spellCheck={false}
        autoCapitalize="off"
        autoComplete="off"
        value={value ?? ""}
        placeholder={value === undefined ? placeholder : value === null ? "null" : "empty text"}
        onKeyDown={submitOnEnter}
        onChange={({ target }) => {
          target.setCustomValidity(target.value === MASK ? "That is the mask, not a value." : "");
          onChange(masked && target.value === "" ? undefined : target.value);
        }}
        className={clsx(
          "block field-sizing-content max-h-40 min-h-8 w-full resize-none pr-12 font-mono text-xs leading-4.5 placeholder:font-sans placeholder:italic",
          className,
        )}
      />
      <button
        type="button"
        aria-label={`${label}: null`}
        aria-pressed={value === null}
        title={value === null ? "Use empty text" : "Use null"}
        onClick={({ currentTarget }) => {
          (currentTarget.previousSibling as HTMLTextAreaElement).setCustomValidity("");
          onChange(value === null ? "" : null);
        }}
        className="absolute right-1 bottom-1 h-6 rounded border bg-sunken px-1.5 text-xs text-muted opacity-0 group-focus-within:opacity-100 group-hover:opacity-100 hover:text-ink aria-pressed:bg-accent-soft aria-pressed:text-accent aria-pressed:opacity-100"
      >
        null
      </button>
    </div>
  );
}
