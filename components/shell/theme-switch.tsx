"use client";

import { Moon, Sun } from "lucide-react";
import type { ReactNode } from "react";
import { THEME_COOKIE } from "@/lib/model/cookies";
import { savePreference } from "./preference";

function switchTheme(): void {
  const { dataset } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (dataset.theme || system) === "dark" ? "light" : "dark";
  // Choosing the system's own theme goes back to following it.
  dataset.theme = next === system ? "" : next;
  savePreference(THEME_COOKIE, dataset.theme);
}

export function ThemeSwitch(): ReactNode {
  return (
    <button
      type="button"
      aria-label="Switch between light and dark"
      title="Light or dark"
      onClick={switchTheme}
      className="icon-button grid"
    >
      <Moon className="col-start-1 row-start-1 text-[light-dark(currentColor,transparent)]" />
      <Sun className="col-start-1 row-start-1 text-[light-dark(transparent,currentColor)]" />
    </button>
  );
}
