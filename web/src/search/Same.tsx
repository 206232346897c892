// The search for the very thing that an example shows.

import { Crosshair } from "lucide-preact";
import { Button, Notice } from "../parts/controls";
import { reindex, status } from "../state/collection";
import { forTheSame } from "../state/query";
import { journey, query } from "../state/route";
import { refine } from "../state/search";

export function SameSwitch() {
  const { like, same = false } = query.value;
  if (!like?.length) return null;
  return (
    <Button
      look="quiet"
      icon={Crosshair}
      label="This very thing"
      pressed={same}
      onClick={() => (same ? refine({ same: false }) : journey.step(forTheSame(query.value)))}
    />
  );
}

export function NoLandmarks() {
  return (
    <Notice icon={Crosshair} title="This search needs landmarks">
      <p>
        They are the details by which a poster, a building or a logo is known again from another
        angle. Each file is read once more, and they take up to 60 kB a picture.
      </p>
      <Button
        look="primary"
        label="Find landmarks"
        disabled={status.value?.indexing}
        onClick={() => void reindex({ landmarks: true })}
      />
    </Notice>
  );
}
