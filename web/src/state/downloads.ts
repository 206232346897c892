import { attempt } from "./toasts";

/** Hands an answer of the server to the browser as a file. */
export function download(name: string, ask: (signal: AbortSignal) => Promise<Response>): void {
  void attempt(async (signal) => {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(await (await ask(signal)).blob());
    link.download = name;
    link.click();
    URL.revokeObjectURL(link.href);
  }, `Making ${name}…`);
}
