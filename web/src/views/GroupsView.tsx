import { ArrowLeft, SearchX } from "lucide-preact";
import { nameOf } from "../address";
import { call } from "../api";
import { countOf } from "../format";
import { useLoaded, useShortcuts } from "../hooks";
import { Button, Failed, Notice, Select, Warnings } from "../parts/controls";
import { Incomplete } from "../parts/Indexing";
import { Link } from "../parts/Link";
import { Scrolling } from "../parts/Scrolling";
import { Thumbnail } from "../parts/Thumbnail";
import { Waiting } from "../parts/Waiting";
import { ActiveFilters } from "../search/ActiveFilters";
import { NameGroup } from "../sort/NameGroup";
import { OpenGroup } from "../sort/OpenGroup";
import { Sorting } from "../sort/Sorting";
import { settledRevision } from "../state/collection";
import { redoLesson, undoLesson } from "../state/lessons";
import { filterOf } from "../state/query";
import { journey, route } from "../state/route";
import { classOf, marks, sorterFor } from "../state/teaching";
import type { Group } from "../types";

const COUNTS = [5, 10, 20, 40, 80].map((count): [string, string] => [
  String(count),
  `${count} groups`,
]);

/** The class that most of its typical pictures are marked with. */
function nameGiven({ typical }: Group): string | undefined {
  const byClass = Map.groupBy(typical, ({ item }) => marks.value.get(item));
  return classOf([...byClass].find(([, own]) => 2 * own.length > typical.length)?.[0])?.name;
}

function GroupCard({ group, number }: { group: Group; number: number }) {
  const title = nameGiven(group) ?? `Group ${number}`;
  return (
    <section class="overview-card" aria-label={`Group ${number}`} data-row>
      <Link to={{ group: String(number) }} class="mosaic" aria-label={`Open ${title}`}>
        {group.typical.map(({ item, content }) => (
          <Thumbnail key={item} {...{ item, content }} />
        ))}
      </Link>
      <strong>{title}</strong>
      <NameGroup group={group} />
      <span class="faint">
        {countOf(group.size, "picture")}
        {group.folder && `, most in ${nameOf(group.folder)}`}
      </span>
    </section>
  );
}

function Overview({ groups, list }: { groups: Group[]; list: string }) {
  if (groups.length === 0) return <Notice icon={SearchX} title="There are no pictures to group" />;
  return (
    <Scrolling list={list}>
      <div class="overview">
        {groups.map((group, i) => (
          <GroupCard key={i} group={group} number={i + 1} />
        ))}
      </div>
    </Scrolling>
  );
}

function Groups() {
  const { query, count, group: number } = route.value;
  const options = { ...filterOf(query), k: count };
  const { value, error, busy, retry } = useLoaded(
    (signal) => call("groups", options, signal),
    [options, sorterFor(query)],
    settledRevision.value,
  );
  const answer = busy ? undefined : value;
  const [items, group] = [answer?.groups[Number(number) - 1], answer?.details[Number(number) - 1]];
  if (items && group) {
    const list = JSON.stringify([options, number, items[0], items.length]);
    return (
      <main>
        <div class="toolbar">
          <Button
            look="icon"
            icon={ArrowLeft}
            label="All groups"
            onClick={() => journey.visit({ group: undefined })}
          />
          <h1>{nameGiven(group) ?? `Group ${number}`}</h1>
          <p class="hint">{countOf(group.size, "picture")}, the most typical first</p>
          <NameGroup group={group} />
        </div>
        <OpenGroup key={list} {...{ items, list }} />
      </main>
    );
  }
  return (
    <main>
      <div class="toolbar">
        <h1>{answer ? countOf(answer.groups.length, "group") : "Groups"}</h1>
        <ActiveFilters />
        <p class="hint">Click a group to see all of it.</p>
        <Select
          label="How many"
          value={count}
          choices={[["", "As many as stand out"], ...COUNTS]}
          onChange={(count) => journey.visit({ count: count || undefined })}
        />
      </div>
      <Incomplete analyses={answer?.analyses} subject="Groups improve" />
      <Warnings of={answer?.warnings} />
      {error ? (
        <Failed title="The pictures could not be grouped" error={error} onRetry={retry} />
      ) : answer ? (
        <Overview groups={answer.details} list={JSON.stringify(options)} />
      ) : (
        <Waiting title="Grouping your pictures" command="groups" />
      )}
    </main>
  );
}

export function GroupsView() {
  useShortcuts({ "Control+z": undoLesson, "Control+Shift+z": redoLesson, "Control+y": redoLesson });
  return (
    <>
      <aside class="panel" aria-label="Sort">
        <Sorting />
      </aside>
      <Groups />
    </>
  );
}
