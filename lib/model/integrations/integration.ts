/** Lines to copy. The Integrations page, its docs and the tests that run them all read these. */
export interface Recipe {
  id: string;
  title: string;
  language: "sh" | "python";
  /** `url` is the server's address. */
  lines(url: string): string;
  /** What the tests run them with, or that they cannot. */
  tested: string;
}

/** In its texts, backticks mark code. */
export interface Integration {
  id: string;
  name: string;
  gives: string;
  recipes: Recipe[];
  notes: string[];
  /** A page of the dashboard that does the same without any lines. */
  page?: { href: string; label: string };
  /** Its reference, in docs/. */
  doc: string;
}
