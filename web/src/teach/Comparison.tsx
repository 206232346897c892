import { call } from "../api";
import { percent } from "../format";
import { useLoaded } from "../hooks";
import { Button, Failed } from "../parts/controls";
import { Dialog } from "../parts/Dialog";
import { Waiting } from "../parts/Waiting";
import { chooseLabeller, referenceTo, titleOfLabeller, versionsOf } from "../state/teaching";

/** Each costs a few trainings. */
const LATEST = 3;

/** The labeller in use beside the latest others, all scored by one test. */
export function Comparison({ current, onClose }: { current: string; onClose: () => void }) {
  const { value, error, retry } = useLoaded((signal) => {
    const others = versionsOf("tiles")
      .map(referenceTo)
      .filter((each) => each !== current);
    return call("labellers", { compare: [...others.slice(-LATEST), current] }, signal);
  }, []);
  const comparison = value?.comparison;
  return (
    <Dialog label="Compare labellers" onClose={onClose}>
      <h2>Compare labellers</h2>
      {error && <Failed title="They could not be compared" error={error} onRetry={retry} />}
      {!error && !comparison && <Waiting title="Testing each of them" command="labellers" />}
      {comparison && <p>All were tested on {comparison.test}.</p>}
      <ul class="rows">
        {comparison?.labellers.map((each) => (
          <li>
            <div>
              <strong>{titleOfLabeller(each)}</strong>
              <p>Right on {percent(each.accuracy ?? 0)}</p>
            </div>
            <Button
              label={referenceTo(each) === current ? "In use" : "Use"}
              disabled={referenceTo(each) === current}
              onClick={() => chooseLabeller(referenceTo(each))}
            />
          </li>
        ))}
      </ul>
      <footer>
        <Button label="Close" onClick={onClose} />
      </footer>
    </Dialog>
  );
}
