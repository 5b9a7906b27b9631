import { type ComponentProps, type ReactNode, useId } from "react";
import { Input } from "./field";

/** Free text, with the known values on offer. */
export function SuggestingInput({ options, ...input }: ComponentProps<"input"> & { options: string[] }): ReactNode {
  const list = useId();
  return (
    <>
      <Input list={list} autoComplete="off" spellCheck={false} {...input} />
      <datalist id={list}>
        {options.map((option) => (
          <option key={option} value={option} />
        ))}
      </datalist>
    </>
  );
}
