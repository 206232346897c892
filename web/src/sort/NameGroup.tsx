import { Tag } from "lucide-preact";
import { useState } from "preact/hooks";
import { nameOf } from "../address";
import { countOf } from "../format";
import { Button } from "../parts/controls";
import { AskName } from "../parts/questions";
import { Thumbnail } from "../parts/Thumbnail";
import { namePictures } from "../state/lessons";
import type { Group } from "../types";

function Question({ group, onClose }: { group: Group; onClose: () => void }) {
  const [chosen, setChosen] = useState(group.typical.map(({ item }) => item));
  const toggle = (item: string) =>
    setChosen(chosen.includes(item) ? chosen.filter((each) => each !== item) : [...chosen, item]);
  return (
    <AskName
      title="Name this group"
      action={() => `Mark ${countOf(chosen.length, "picture")}`}
      objection={() => (chosen.length === 0 ? "Keep at least one picture." : undefined)}
      onAnswer={(name) =>
        namePictures(
          group.typical.filter(({ item }) => chosen.includes(item)),
          name,
        )
      }
      onClose={onClose}
    >
      <p>These become the examples of a class. Click any that does not belong.</p>
      <div class="typical">
        {group.typical.map(({ item, content }) => (
          <button
            type="button"
            aria-label={nameOf(item)}
            aria-pressed={chosen.includes(item)}
            onClick={() => toggle(item)}
          >
            <Thumbnail {...{ item, content }} />
          </button>
        ))}
      </div>
    </AskName>
  );
}

export function NameGroup({ group }: { group: Group }) {
  const [isAsking, setAsking] = useState(false);
  return (
    <>
      <Button icon={Tag} label="Name it" onClick={() => setAsking(true)} />
      {isAsking && <Question group={group} onClose={() => setAsking(false)} />}
    </>
  );
}
