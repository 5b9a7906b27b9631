"use client";

import { usePathname, useRouter, useSearchParams } from "next/navigation";
import { type ReactNode, useEffect, useRef } from "react";
import { type Query, withQuery } from "@/lib/model/links";
import { Input, Select } from "./field";

/** Changes the page's query, and goes back to its first page. */
export function useSetQuery(): (changes: Query) => void {
  const router = useRouter();
  const path = usePathname();
  return (changes) => {
    const current = Object.fromEntries(new URLSearchParams(location.search));
    router.replace(withQuery(path, { ...current, cursor: undefined, ...changes }), { scroll: false });
  };
}

interface FilterProps {
  /** The query parameter. */
  name: string;
  /** Shown while nothing is chosen. */
  label: string;
}

export function SelectFilter({
  name,
  label,
  options,
}: FilterProps & { options: { value: string; label: string }[] }): ReactNode {
  const setQuery = useSetQuery();
  const value = useSearchParams().get(name) ?? "";
  return (
    <Select
      aria-label={label}
      value={value}
      onChange={(event) => setQuery({ [name]: event.target.value })}
      className="max-w-48"
    >
      <option value="">{label}</option>
      {value && !options.some((option) => option.value === value) && <option>{value}</option>}
      {options.map((option) => (
        <option key={option.value} value={option.value}>
          {option.label}
        </option>
      ))}
    </Select>
  );
}

export function TextFilter({ name, label }: FilterProps): ReactNode {
  const setQuery = useSetQuery();
  const value = useSearchParams().get(name) ?? "";
  const input = useRef<HTMLInputElement>(null);
  const timer = useRef<number>(undefined);
  useEffect(() => {
    // Follow the URL, but never overwrite what is being typed.
    if (input.current && input.current !== document.activeElement) input.current.value = value;
  }, [value]);
  useEffect(() => () => clearTimeout(timer.current), []);
  return (
    <Input
      ref={input}
      type="search"
      aria-label={label}
      placeholder={label}
      defaultValue={value}
      className="w-full sm:w-64"
      onChange={({ target }) => {
        clearTimeout(timer.current);
        timer.current = window.setTimeout(() => setQuery({ [name]: target.value.trim() }), 200);
      }}
    />
  );
}
