import { useEffect } from "preact/hooks";
import { BUSY_POLL_MS, poll, status } from "../state/collection";
import { Notice } from "./controls";
import { StopButton } from "./Indexing";

const whole = (amount: number) => Math.round(amount).toLocaleString("en");

/** Fills a view while the server works, with the progress of `command`, or else of indexing. */
export function Waiting({ title, command }: { title: string; command?: string }) {
  useEffect(() => {
    const timer = setInterval(() => void poll(), BUSY_POLL_MS);
    return () => clearInterval(timer);
  }, []);
  const progress = command
    ? status.value?.requests.find((each) => each.command === command)
    : status.value;
  return (
    <Notice title={title}>
      {progress && <p>{progress.stage}</p>}
      {progress && progress.total > 0 && (
        <>
          <progress value={progress.done} max={progress.total} />
          <p>
            {whole(progress.done)} of {whole(progress.total)}
          </p>
        </>
      )}
      {!command && <StopButton />}
    </Notice>
  );
}
