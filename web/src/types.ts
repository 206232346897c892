// What the page reads of the API, which src/app/server/openapi.json describes in full.

export type Region = [x: number, y: number, width: number, height: number];
export type Corner = [x: number, y: number];
export type Shares = Record<string, number>;
export type LabelGrid = (string | null)[][];
export type Verdict = "like" | "unlike";

/** With the `hash` of its content, the server finds it when its file has moved. */
export interface Mark {
  item: string;
  hash?: string;
  relevance?: number;
}

export type Example = string | Mark;

/** Why a file cannot be read. One that is "missing" may be either of the others. */
export type Absence = "offline" | "gone" | "missing";

export interface Filter {
  under?: string[];
  name?: string;
  kind?: string;
  after?: string;
  before?: string;
  bbox?: string | number[];
  class?: string[];
  confidence?: number;
}

/** The options of `search`, except that `among` is the earlier search itself, to fit in a URL. */
export interface Query extends Filter {
  like?: Example[];
  unlike?: Example[];
  text?: string[];
  not_text?: string[];
  same?: boolean;
  tiles?: boolean;
  weight?: Record<string, number>;
  learner?: string;
  plain?: boolean;
  per_file?: number;
  layer?: string;
  keep?: string;
  within?: number;
  among?: Query;
  explain?: boolean;
  grid?: LabelGrid;
  layout?: Example;
  shares?: Shares;
  shares_like?: Example;
  /** The saved search that this one came from. */
  recall?: string;
}

export interface SavedSearch {
  name: string;
  query: Query;
}

export interface Entry {
  item: string;
  path: string;
  /** A file's number, or an upload's id. */
  content: number | string;
  hash?: string;
  state?: Absence;
  width: number;
  height: number;
  bounds?: number[];
}

export interface Facts {
  kind: "picture" | "video";
  width: number;
  height: number;
  bytes: number;
  duration?: number;
  /** Only if there are several. */
  pages?: number;
  /** The time of a video's first frame on the file's own clock. */
  start?: number;
  /** A video's media type with its codecs, if browsers have one for it. */
  type?: string | null;
}

/** An upload has no date. */
export type FileEntry = Entry & Facts & { date?: string };

export interface Hit extends Entry {
  distance: number;
  score?: number;
  time?: number;
  page?: number;
  start?: number;
  end?: number;
  region?: Region;
  corners?: Corner[];
}

export interface Copy extends Omit<Entry, "state"> {
  bytes: number;
  date: string;
  /** Shared by all files that show the same picture. */
  family: number;
  /** Every file but a best is spare. */
  role: "best" | "same" | "copy";
  /** Why a best is kept. */
  reason?: string;
  differences: string[];
  state: "checked" | "missing" | "unreadable";
  link?: "hard" | "symbolic";
  frees: number;
}

export interface Folders {
  parent: string;
  folders: { folder: string; files: number }[];
}

/** How many files an analysis has got through. */
export interface Analysis {
  name: "look" | "moments" | "tiles" | "landmarks" | "model" | "patches" | "labels";
  done: number;
  failed: number;
  total: number;
}

/** An example as the collection knows it now. */
export type KnownMark = Mark & Partial<Pick<Entry, "content" | "state">>;

export interface Answer {
  hits: Hit[];
  examples?: KnownMark[];
  analyses?: Analysis[];
  /** How many files lack the analyses that this search needs. */
  unreached?: number;
  /** The phrases that nothing seems to show. */
  unmatched?: string[];
  survivors?: string[];
  passes?: { name: string; seconds: number; kept: number }[];
  warnings: string[];
}

export interface Progress {
  stage: string;
  done: number;
  total: number;
}

export interface IndexOptions {
  tiles?: boolean;
  landmarks?: boolean;
  model?: string;
  words?: boolean;
}

export interface IndexReport {
  added: number;
  updated: number;
  moved: number;
  removed: number;
  skipped: number;
  offline: string[];
}

export interface Status extends Progress {
  indexing: boolean;
  /** Of the latest run. */
  options: IndexOptions;
  report?: IndexReport;
  labelling: boolean;
  error: string;
  warnings: string[];
  requests: (Progress & { command: string })[];
  revision: number;
  uploads: string;
  largest_upload: number;
}

export interface Feature {
  name: string;
  weight: number;
}

export interface Info {
  collection: string;
  files: number;
  videos: number;
  items: number;
  tiles: number;
  bytes: number;
  roots: string[];
  analyses: Analysis[];
  settings: { tiles: boolean; tile_size: number; model: string };
  features: Feature[];
  tile_features: Feature[];
  skipped: { path: string; reason: string }[];
}

/** Its id outlives renaming, recolouring and deleting. */
export interface Class {
  id: number;
  name: string;
  colour: string;
}

export interface TileMark {
  item: string;
  class_id: number;
}

export interface Teaching {
  classes: Class[];
  marks: TileMark[];
}

/** Its `marks` are only those that it made. */
export type Stroke = Teaching & { removed: TileMark[] };

export interface Labeller {
  name: string;
  version: number;
  tile_size: number;
  /** What its accuracy was measured on. */
  held_out: string;
  accuracy: number | null;
  classes: (Class & { accuracy: number | null; deleted?: boolean })[];
}

/** A labeller of whole pictures. It has no `pictures` if it learnt from the classes' names. */
export type Sorter = Omit<Labeller, "tile_size"> & { pictures: number };

export interface Sorted {
  /** Null for a picture that is unlike every class. */
  class: string | null;
  confidence: number;
}

export interface Group {
  size: number;
  folder: string | null;
  typical: Entry[];
}

export interface Comparison {
  test: string;
  labellers: Pick<Labeller, "name" | "version" | "accuracy">[];
}

export interface Labels {
  tile_size: number;
  labels: LabelGrid;
  shares: Shares;
  time?: number;
  page?: number;
}

export interface Suggestion {
  item: string;
  region: Region;
  labels: { class_id: number; probability: number }[];
}

export interface Shot {
  start: number;
  end: number;
  keyframes: number[];
}

export interface Model {
  name: string;
  summary: string;
  licence: string;
  megabytes: number;
  reads_text: boolean;
  downloaded: boolean;
  /** What a picture takes on this machine, if that was asked for. */
  seconds_each?: number;
}

/** What each command answers. */
export interface Answers {
  search: Answer;
  searches: { searches: SavedSearch[] };
  list: { total: number; analyses?: Analysis[]; files: (FileEntry & { date: string })[] };
  info: Info;
  index: Status;
  stop: Status;
  shots: { shots: Shot[] };
  duplicates: {
    details: Copy[][];
    spare: number;
    frees: number;
    warnings: string[];
    analyses?: Analysis[];
  };
  groups: { groups: string[][]; details: Group[]; warnings: string[]; analyses?: Analysis[] };
  classes: Teaching;
  mark: Stroke;
  train: { warnings: string[] };
  labellers: {
    labellers: (Pick<Labeller, "name" | "version"> & { kind: "tiles" | "pictures" })[];
    current: Labeller | null;
    sorter: Sorter | null;
    comparison?: Comparison;
  };
  /** Has the fields of the kind of labeller that was named. */
  label: { pictures: (Labels & Sorted)[] };
  suggest: { tiles: Suggestion[] };
  models: {
    recommended: Model[];
    offer: boolean;
    current: { name: string; reads_text: boolean; present: boolean } | null;
  };
}
