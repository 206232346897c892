import { LABELS } from "../errors";
import { Button, Input, Select, Slider, Switch } from "../parts/controls";
import { ClassFilter } from "../sort/ClassFilter";
import { info, readsWords } from "../state/collection";
import { comparesLooks, hasAim } from "../state/query";
import { query } from "../state/route";
import { refine } from "../state/search";
import { Folders } from "./Folders";

const numberOrNone = (text: string) => (text === "" ? undefined : Number(text));

function Filters() {
  const { name, kind, after, before, bbox } = query.value;
  return (
    <section>
      <h2>Filters</h2>
      <Select
        label="Kind"
        value={kind}
        choices={[
          ["", "Pictures and videos"],
          ["picture", "Pictures"],
          ["video", "Videos"],
        ]}
        onChange={(kind) => refine({ kind })}
      />
      <ClassFilter />
      <Folders />
      <Input label={LABELS.name} value={name} onChange={(name) => refine({ name })} />
      <div class="pair">
        <Input
          label={LABELS.after}
          type="date"
          value={after?.slice(0, 10)}
          onChange={(after) => refine({ after })}
        />
        <Input
          label={LABELS.before}
          type="date"
          value={before?.slice(0, 10)}
          onChange={(before) => refine({ before })}
        />
      </div>
      <Input
        label={LABELS.bbox}
        value={bbox?.toString()}
        placeholder="west, south, east, north"
        onChange={(bbox) => refine({ bbox })}
      />
    </section>
  );
}

function Ranking() {
  const { tiles, plain, learner, per_file, not_text } = query.value;
  return (
    <section>
      <h2>Ranking</h2>
      {Boolean(info.value?.tiles) && comparesLooks(query.value) && (
        <Switch
          label="Search tiles"
          value={tiles}
          onChange={(tiles) => refine({ tiles, weight: {} })}
        />
      )}
      {!tiles && (
        <Switch
          label="Order by distance alone"
          value={plain}
          onChange={(plain) => refine({ plain })}
        />
      )}
      {readsWords.value && !tiles && (
        <Input
          label={LABELS.not_text}
          value={not_text?.join(", ")}
          onChange={(words) => refine({ not_text: words ? [words] : [] })}
        />
      )}
      <div class="pair">
        <Select
          label="Learner"
          value={learner === "auto" ? "" : learner}
          choices={[
            ["", "Automatic"],
            ["mars", "MARS"],
            ["mindreader", "MindReader"],
          ]}
          onChange={(learner) => refine({ learner })}
        />
        <Input
          label={LABELS.per_file}
          type="number"
          placeholder="Any"
          value={per_file?.toString()}
          onChange={(count) => refine({ per_file: numberOrNone(count) })}
        />
      </div>
    </section>
  );
}

function Weights() {
  const { tiles, weight } = query.value;
  const features = (tiles ? info.value?.tile_features : info.value?.features) ?? [];
  const weigh = (name: string, value: number) =>
    refine({ weight: { ...weight, [name]: value } }, `weight of ${name}`);
  return (
    <section>
      <h2>
        Feature weights
        {weight && <Button look="quiet" label="Reset" onClick={() => refine({ weight: {} })} />}
      </h2>
      {features.map(({ name, weight: usual }) => {
        const value = weight?.[name] ?? usual;
        return (
          <Slider
            label={name}
            value={value}
            text={value.toFixed(1)}
            max={Math.max(4, 2 * usual)}
            step={0.1}
            onChange={(to) => weigh(name, to)}
          />
        );
      })}
    </section>
  );
}

function Layers() {
  const { layer, keep, within, among, explain } = query.value;
  return (
    <section>
      <h2>Layers</h2>
      {hasAim(query.value) && (
        <Switch
          label="Stop at the first, rough layer"
          value={layer === "1"}
          onChange={(stop) => refine({ layer: stop ? "1" : "" })}
        />
      )}
      <div class="pair">
        <Input
          label={LABELS.keep}
          placeholder="N or auto"
          value={keep}
          onChange={(keep) => refine({ keep })}
        />
        <Input
          label={LABELS.within}
          type="number"
          placeholder="Any"
          value={within?.toString()}
          onChange={(distance) => refine({ within: numberOrNone(distance) })}
        />
      </div>
      {among && (
        <Switch
          label="Only the earlier survivors"
          value
          onChange={() => refine({ among: undefined })}
        />
      )}
      <Switch
        label="Show what each layer did"
        value={explain}
        onChange={(explain) => refine({ explain })}
      />
    </section>
  );
}

export function Options({ ranked }: { ranked: boolean }) {
  return (
    <aside class="panel options" aria-label="Options">
      <Filters />
      {ranked && !query.value.same && (
        <>
          <Ranking />
          {comparesLooks(query.value) && <Weights />}
          <Layers />
        </>
      )}
    </aside>
  );
}
