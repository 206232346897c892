import { ImagePlus, SlidersHorizontal } from "lucide-preact";
import { useRef } from "preact/hooks";
import { percent } from "../format";
import { Words } from "../search/Words";
import { status } from "../state/collection";
import { searchByFiles } from "../state/search";
import { Button, Spinner } from "./controls";
import { Keys } from "./Keys";
import { Link } from "./Link";

function Progress() {
  if (!status.value?.indexing) return null;
  const { stage, done, total } = status.value;
  return (
    <Link class="progress" to={{ view: "collection" }} aria-label="Indexing">
      <Spinner />
      <span class="stage-name">{stage}</span>
      {total > 0 && percent(done / total)}
    </Link>
  );
}

interface Props {
  /** Undefined in a view that has no options. */
  showsOptions?: boolean;
  onOptions: () => void;
}

export function Header({ showsOptions, onOptions }: Props) {
  const chooser = useRef<HTMLInputElement>(null);
  return (
    <header class="top">
      <Link class="brand" to={{ view: "search", query: {} }}>
        <img src="icon.svg" alt="quadrat" />
        <span aria-hidden>quadrat</span>
      </Link>
      <Words />
      <Button
        look="quiet"
        icon={ImagePlus}
        label="Upload an example"
        onClick={() => chooser.current?.click()}
      />
      <input
        ref={chooser}
        type="file"
        multiple
        hidden
        onChange={({ currentTarget }) => {
          searchByFiles(currentTarget.files ?? []);
          currentTarget.value = "";
        }}
      />
      <span class="spacer" />
      <Progress />
      {showsOptions !== undefined && (
        <Button
          look="quiet"
          icon={SlidersHorizontal}
          label="Options"
          pressed={showsOptions}
          onClick={onOptions}
        />
      )}
      <Keys />
    </header>
  );
}
