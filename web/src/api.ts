import type { Answers, Status } from "./types";

/** Moves the token from the address bar to this origin's storage, so that no bookmark holds it. */
function takeToken(): void {
  const token = new URLSearchParams(location.search).get("token");
  if (token === null) return;
  localStorage.setItem("token", token);
  history.replaceState(null, "", location.pathname + location.hash);
}

takeToken();

// Read each time: a tab that is open follows a restarted server once another tab has its token.
const token = (): string => localStorage.getItem("token") ?? "";

export class ApiError extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export async function request(url: string, init: RequestInit = {}): Promise<Response> {
  const response = await fetch(url, { ...init, headers: { Authorization: `Bearer ${token()}` } });
  if (response.ok) return response;
  const { error } = (await response.json()) as { error: string };
  throw new ApiError(error, response.status);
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

export async function fetchStatus(): Promise<Status> {
  return (await (await request("api/status")).json()) as Status;
}

/** Stores a file on the server and gives its item. */
export async function upload(file: File): Promise<string> {
  const url = `api/uploads?name=${encodeURIComponent(file.name)}`;
  const response = await request(url, { method: "POST", body: file });
  return ((await response.json()) as { item: string }).item;
}

export function mediaUrl(
  id: number | string,
  form: "thumbnail" | "picture" | "clip" | "original",
  parameters: Record<string, string | number | number[] | undefined> = {},
): string {
  const query = new URLSearchParams({ token: token() });
  for (const [name, value] of Object.entries(parameters)) {
    if (value !== undefined) query.set(name, String(value));
  }
  return `api/media/${id}/${form}?${query.toString()}`;
}
