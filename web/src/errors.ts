// The server's errors in the page's words.

import { nameOf } from "./address";
import { sentence } from "./format";

/** What the page calls the options that the user can get wrong. */
export const LABELS = {
  under: "In the folder",
  name: "Path contains",
  after: "From",
  before: "Before",
  bbox: "Area in degrees",
  text: "Words",
  not_text: "Not these words",
  per_file: "Hits from one file",
  keep: "It passes on",
  within: "Within distance",
  weight: "Feature weights",
  k: "Number of hits",
  grid: "Layout",
  layout: "Layout",
  shares: "Shares",
  shares_like: "Shares",
  save: "Name",
  add: "Name",
  to: "Name",
};

/** The body of an answer that is an error. */
export interface Failure {
  error: string;
  /** An option, a file or an item. */
  subject?: string;
  cause?: string;
}

function wordsFor({ error, subject, cause }: Failure): string {
  if (!subject || !cause) return sentence(error);
  const label = new Map(Object.entries(LABELS)).get(subject);
  return `${label ?? (subject.startsWith("/") ? nameOf(subject) : subject)}: ${cause}`;
}

export class ApiError extends Error {
  constructor(
    failure: Failure,
    readonly status: number,
  ) {
    super(wordsFor(failure));
  }
}

/** Whether the server has said that this request can never succeed. */
export const isRefusal = (error: unknown): boolean =>
  error instanceof ApiError && error.status === 400;

export const isNotFound = (error: unknown): boolean =>
  error instanceof ApiError && error.status === 404;

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
