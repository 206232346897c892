import { ApiError, type Failure } from "./errors";
import type { Answers, Facts, Folders, Status } from "./types";

/** Moves the token from the address bar to this origin's storage, so that no bookmark holds it. */
function takeToken(): void {
  const token = new URLSearchParams(location.search).get("token");
  if (token === null) return;
  localStorage.setItem("token", token);
  history.replaceState(history.state, "", location.pathname + location.hash);
}

takeToken();

// Read each time: a tab that is open follows a restarted server once another tab has its token.
const token = (): string => localStorage.getItem("token") ?? "";

export const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

export async function request(url: string, init: RequestInit = {}): Promise<Response> {
  const headers = { Authorization: `Bearer ${token()}` };
  const response = await fetch(url, { ...init, headers }).catch((error: unknown) => {
    throw init.signal?.aborted ? error : new Error("The server gave no answer.");
  });
  if (response.ok) return response;
  throw new ApiError((await response.json()) as Failure, response.status);
}

export function post(name: string, options: object, signal?: AbortSignal): Promise<Response> {
  return request(`api/${name}`, { method: "POST", body: JSON.stringify(options), signal });
}

export async function call<Name extends keyof Answers>(
  name: Name,
  options: object = {},
  signal?: AbortSignal,
): Promise<Answers[Name]> {
  return (await (await post(name, options, signal)).json()) as Answers[Name];
}

async function get<Answer>(url: string): Promise<Answer> {
  return (await (await request(url)).json()) as Answer;
}

export const fetchStatus = () => get<Status>("api/status");
export const fetchFacts = (id: number | string, page?: number) =>
  get<Facts>(mediaUrl(id, "facts", { page }));
export const fetchFolders = (under?: string) =>
  get<Folders>(under ? `api/folders?under=${encodeURIComponent(under)}` : "api/folders");

/** Stores a file on the server and gives its item. */
export async function upload(file: File, signal: AbortSignal): Promise<string> {
  const url = `api/uploads?name=${encodeURIComponent(file.name)}`;
  const response = await request(url, { method: "POST", body: file, signal });
  return ((await response.json()) as { item: string }).item;
}

export function mediaUrl(
  id: number | string,
  form: "thumbnail" | "picture" | "facts" | "clip" | "labels" | "original",
  parameters: Record<string, string | number | number[] | undefined> = {},
): string {
  const query = new URLSearchParams({ token: token() });
  for (const [name, value] of Object.entries(parameters)) {
    if (value !== undefined) query.set(name, String(value));
  }
  return `api/media/${id}/${form}?${query.toString()}`;
}
