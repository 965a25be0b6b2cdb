// What the routes under /api/plugin-ui/graphify/ answer. Generated from driver/crates/api by `./build.sh types`.

export interface Affected {
  /** 1 for a direct dependant. */
  depth: number;
  node: Placed;
  /** The symbol that it depends on. */
  on: string;
  on_id: Id;
  relation: Relation;
}

export interface AgentQuery {
  /** Shortened: `label: wsgi_app, direction: in` */
  arguments: string;
  /** Unix milliseconds. */
  at: number;
  outcome: QueryOutcome;
  /** What the agent was told, for an error or a miss. */
  reason: string | null;
  repo: string;
  /** `graphify_explain` */
  tool: string;
}

/** The fields that [`Reply::to_json`](crate::Reply::to_json) puts beside those of any view. */
export interface Answered {
  notices?: string[];
  repo: string;
  /** Files may have changed since the graph was brought up to date. A notice says why. */
  stale?: boolean;
}

export interface Blast {
  /** Nearest first. What holds a broken line is one step away, and is not repeated here. */
  affected: Affected[];
  broken: Broken[];
  changed: Change[];
  cut: BlastCut;
  /** How many steps from the changes were followed. */
  depth: number;
  /** Why there is no answer. */
  message: string | null;
  /** Changed files whose effect the graph cannot follow. */
  other_files: string[];
  possible: PossiblyAffected[];
  reach: BlastReach;
  /** The routes whose requests reach the changes, at any depth. */
  routes: Placed[];
  tests: BlastTests;
}

/** How many rows follow those of each list. */
export interface BlastCut {
  affected: number;
  broken: number;
  changed: number;
  other_files: number;
  possible: number;
  routes: number;
}

/** How many definitions the changes reach, listed or not. None is counted twice. */
export interface BlastReach {
  affected: number;
  /** Those that are more than `depth` steps away. */
  beyond: number;
  /** A file counts only if none of its definitions does. */
  broken: number;
  /** The search reached its limit, so there are more. */
  is_cut: boolean;
}

/** The tests that reach the changes at any depth, and the shell commands that run them. */
export interface BlastTests {
  count: number;
  notes: string[];
  possible_count: number;
  run: string[];
  /** Runs both kinds, if `run` does not. */
  run_with_possible: string[];
}

/** A line of `node` that still names the `missing` symbol, or no longer fits it. */
export interface Broken {
  code: string | null;
  missing: string;
  /** The file that held it. A file that was removed is one change, which stands for all that it held. */
  missing_from: string;
  node: Placed;
  /** Absent if the line names what is gone. */
  problem: Problem | null;
  site: string;
}

export interface CallSites {
  external: number;
  resolved: number;
  unknown: number;
}

/** The path between two nodes. */
export interface Chain {
  /** `None` if there is no path, which `message` then says. */
  kind: PathKind | null;
  message: string | null;
  source: Placed;
  steps: Related[];
}

export interface Change {
  at: string;
  change: ChangeKind | null;
  /** Absent if it was removed. */
  node: Placed | null;
  symbol: string;
  /** Its symbol before it was renamed. */
  was: string | null;
}

/** What a diff did to a definition, in the order in which a reply lists them. */
export type ChangeKind = "removed" | "renamed" | "modified" | "added" | "signature";

/** How an edge's target was found. */
export type Confidence = "EXTRACTED" | "INFERRED" | "AMBIGUOUS";

/** How many edges have each confidence. */
export interface ConfidenceCounts {
  AMBIGUOUS: number;
  EXTRACTED: number;
  INFERRED: number;
}

export interface Crossing {
  link: Related;
  source: Placed;
}

/** The references of one [`RepoTie`], each list with the product's first. */
export interface Crossings {
  calls: Crossing[];
  cut: CrossingsCut;
  others: Crossing[];
  requests: Crossing[];
}

export interface CrossingsCut {
  calls: number;
  others: number;
  requests: number;
}

/** A group of files of which each imports all the others, directly or not. */
export interface Cycle {
  /** How many files the group has. */
  files: number;
  /** One round in it. Each file imports the next at its `site`, and the last the first. */
  round: Related[];
}

export interface Cycles {
  cut: CyclesCut;
  /** The largest group first. */
  cycles: Cycle[];
}

export interface CyclesCut {
  cycles: number;
}

export interface DeepEndpoint {
  host: string;
  model: string;
}

/** A deep build in figures. For a dry run they say what it would do, and the tokens are estimates. */
export interface DeepReport {
  communities: number;
  definitions: number;
  dry_run: boolean;
  /** The first of the `failed_count` requests that gave too little. The next deep build asks again. */
  failed: SkippedFile[];
  failed_count: number;
  /** The files that are sent, wholly or in part. */
  files: number;
  /** Where the code goes. */
  host: string;
  input_tokens: number;
  model: string;
  output_tokens: number;
  /** Without retries. */
  requests: number;
  /** The summaries that were stored already. */
  reused: number;
  /** The summaries that arrived. */
  written: number;
}

export interface DeepStatus {
  /** The operator's setting. */
  allowed: boolean;
  endpoint: DeepEndpoint | null;
  /** Why the last deep build or dry run failed. */
  error: string | null;
  /** The last dry run, unless a deep build has started since. */
  estimate: DeepReport | null;
  estimating: boolean;
  last: DeepReport | null;
  /** Why there is no endpoint. */
  problem: string | null;
  running: Progress | null;
}

export interface Details {
  callees: Related[];
  callers: Related[];
  community_name: string | null;
  cut: DetailsCut;
  doc: string | null;
  /** Why a framework or a runtime may call it. */
  entry: string | null;
  /** Other packages may use it, whatever its `usage` here. */
  exported: boolean;
  /** What it calls outside the repo. */
  external_calls: string[];
  mentions: Mention[];
  model_summary: ModelSummary | null;
  node: Placed;
  possible_callers: Related[];
  /** The neighbours by any relation but a call. */
  related: Related[];
  signature: string | null;
  usage: Usage | null;
  /** Why it is possibly used. */
  usage_reason: string | null;
}

export interface DetailsCut {
  callees: number;
  callers: number;
  external_calls: number;
  mentions: number;
  possible_callers: number;
  related: number;
}

export interface FolderMap {
  repos: RepoSize[];
  ties: RepoTie[];
}

export interface Hub {
  at: string;
  degree: number;
  label: string;
  symbol: string;
}

/** Names a community, a file or a symbol until the next build. It is made of numbers from the index, so it can pass a host's mask unseen. */
export type Id = string;

export interface LanguageShare {
  files: number;
  name: string;
  nodes: number;
}

/** A tie whose far end is outside the slice. That end is given at every level down to the slice's own. */
export interface LeavingTie {
  community: Id;
  /** Which edges of a definition to list. */
  direction: "both" | "in" | "out";
  file: Id | null;
  inside: Id;
  symbol: Id | null;
  weight: number;
}

/** A link that leads one step further away from a route. */
export interface Leg {
  link: Related;
  /** Its end that is nearer to the route. */
  near: Id;
}

/** A file or a symbol, with the file and the community that hold it. */
export interface Match {
  community: Id;
  degree: number;
  end_line: number;
  file: Id;
  id: Id;
  is_test: boolean;
  kind: string;
  matched: Matched;
  name: string;
  /** Relative to the repo. */
  path: string;
  start_line: number;
  symbol: string;
}

export type Matched = "exact" | "prefix" | "substring" | "words";

/** A name as a whole word in a file that is not parsed, or in a string. */
export interface Mention {
  /** The text of that line. */
  code?: string | null;
  /** `path:line`. */
  site: string;
}

export type ModelState = "absent" | "installing" | "installed" | "damaged";

export interface ModelStatus {
  bytes: number;
  /** While it is being installed, how many of its `bytes` have arrived. */
  bytes_done: number;
  /** What is damaged, or why the last installation failed. */
  error: string | null;
  name: string;
  state: ModelState;
}

/** A language model's description of a definition, a file or a community. It can be wrong, and it is untrusted text. */
export interface ModelSummary {
  /** The model that wrote it. */
  model: string;
  /** For a community. */
  name?: string | null;
  /** The code has changed since. */
  stale?: boolean;
  text: string;
}

export type PathKind = "call_chain" | "reverse_call_chain" | "possible_call_chain" | "connection";

export type Phase = "starting" | "scanning" | "parsing" | "resolving" | "clustering" | "exporting" | "summarizing";

/** A file or a symbol, with the file and the community that hold it. */
export interface Placed {
  community: Id;
  degree: number;
  end_line: number;
  file: Id;
  id: Id;
  is_test: boolean;
  kind: string;
  name: string;
  /** Relative to the repo. */
  path: string;
  start_line: number;
  symbol: string;
}

/** A caller that agrees with the changed symbol `on` only by name. */
export interface PossiblyAffected {
  /** If it does call that, the changes may have broken it. */
  is_at_risk: boolean;
  node: Placed;
  on: string;
}

/** How a line no longer fits a definition. */
export type Problem = "missing_argument" | "extra_argument" | "unknown_label" | "no_longer_overrides";

/** How far a running build has come: `done` of the phase's `total` files, which is 0 where it is not known. */
export interface Progress {
  done: number;
  elapsed_secs: number;
  phase: Phase;
  total: number;
}

/** `GET queries`: the agents' latest tool calls in this folder, newest first. Empty while the folder is off. */
export interface Queries {
  queries: AgentQuery[];
}

export type QueryOutcome = "hit" | "miss" | "building" | "error";

export interface Related {
  /** The text of that line. */
  code: string | null;
  confidence: Confidence;
  /** `in` when `node` is the edge's source. */
  direction: "both" | "in" | "out";
  node: Placed;
  /** The further lines of that file that make the same call. */
  other_lines: number[];
  relation: Relation;
  /** `path:line` of the reference, which lies in the edge's source. */
  site: string | null;
  through: Through | null;
}

/** What an edge's source does to its target. */
export type Relation = "calls" | "instantiates" | "inherits" | "implements" | "overrides" | "method" | "contains" | "references" | "re_exports" | "imports_from" | "imports";

/** A repo and its switch. Without a graph, every count is zero. */
export interface Repo {
  building: boolean;
  /** Unix milliseconds. */
  built_at: number | null;
  call_sites: CallSites;
  /** Queries have taken in edits since the build, so communities and exports are behind the graph. */
  changed_since_build: boolean;
  commits_behind: number | null;
  communities: number;
  confidence: ConfidenceCounts;
  edges: number;
  enabled: boolean;
  /** The exports are more than 7 days or 20 commits old. */
  exports_old: boolean;
  files: number;
  god_nodes: Hub[];
  has_graph: boolean;
  /** Largest first. */
  languages: LanguageShare[];
  last_error: string | null;
  name: string;
  nodes: number;
  path: string;
  progress: Progress | null;
  /** The first of the `skipped_count` files that were left out or only partly read. */
  skipped: SkippedFile[];
  skipped_count: number;
  /** A deep build is running. `GET deep` says how far it has come. */
  summarizing: boolean;
  /** What `last_error` is about. */
  trouble: Trouble | null;
}

export interface RepoSize {
  files: number;
  nodes: number;
  /** As in `GET repos`. */
  path: string;
}

/** The references from one repo to another. */
export interface RepoTie {
  calls: number;
  from: string;
  /** Imports, bases and other references. */
  others: number;
  requests: number;
  to: string;
}

/** `GET repos`. With `search=false` it holds only the repos that are on, and is cheap enough to poll. */
export interface Repos {
  driver_error: string | null;
  folder_enabled: boolean;
  folder_known: boolean;
  graphify_installed: boolean;
  repos: Repo[];
  /** The search for repos reached a limit. */
  truncated: boolean;
}

export interface RouteRow {
  /** The definitions outside tests that request it. */
  clients: number;
  /** The symbol that serves it. A handler that is written in place has none. */
  handler: string | null;
  node: Placed;
  tested: Tested;
  /** The tests that reach it by resolved calls and requests. */
  tests: number;
}

export interface Routes {
  cut: RoutesCut;
  /** By path, then by method. */
  routes: RouteRow[];
}

export interface RoutesCut {
  routes: number;
}

export interface Search {
  more: boolean;
  results: Match[];
}

export interface SkippedFile {
  path: string;
  reason: string;
}

export interface Slice {
  cut: SliceCut;
  leaving: LeavingTie[];
  /** Of a community. */
  model_summary: ModelSummary | null;
  /** Most important first. */
  nodes: SliceNode[];
  of: Id | null;
  /** Heaviest first, as is `leaving`. */
  ties: Tie[];
  totals: Totals;
}

/** What passed the filters and was left out for size. */
export interface SliceCut {
  nodes: number;
  ties: number;
}

export interface SliceNode {
  detail: string;
  /** The files in a community. */
  files: number;
  id: Id;
  is_test: boolean;
  kind: string;
  /** A community's arrives whole, as `folder: hubs`, and gives its hubs to `detail` once it has been masked. */
  label: string;
  parent: Id | null;
  /** The symbols in a community or file; a symbol's degree. */
  size: number;
}

/** Whether a test reaches a route. */
export type Tested = "yes" | "possibly" | "no" | "unchecked";

/** What carries a call that is handed over, and not made directly. */
export type Through = "http" | "event" | "job" | "injection";

/** `weight` references lead from `source` to `target`. */
export interface Tie {
  source: Id;
  target: Id;
  weight: number;
}

/** The whole graph, whatever the filters. */
export interface Totals {
  communities: number;
  confidence: ConfidenceCounts;
  edges: number;
  files: number;
  nodes: number;
}

/** What a repo's error is about. */
export type Trouble = "build" | "graph" | "repo";

/** What a tool or a route answers in place of its data: a switch is off, or the first build is still running. */
export interface Unavailable {
  building?: boolean | null;
  /** False if a switch is off. */
  enabled?: boolean | null;
  error: string;
  found?: boolean | null;
  next_step: string;
  progress?: Progress | null;
  repo: string;
}

export interface Unused {
  cut: UnusedCut;
  /** How many others have no resolved use, but may be used. */
  doubtful: number;
  /** Why there is no answer. */
  message: string | null;
  /** How many definitions there was no time to check. */
  unchecked: number;
  /** First those that no other package can use, then the longest. */
  unused: UnusedRow[];
}

export interface UnusedCut {
  unused: number;
}

export interface UnusedRow {
  /** Other packages may use it. */
  exported: boolean;
  node: Placed;
}

export type Usage = "used" | "possibly_used" | "unused";

/** From the click to the database: what sets a route's clients going, and how its handlers come to the models. */
export interface Way {
  /** What the handlers call, and the further calls that lead to a model. Each follows the one that it starts from. */
  calls: Leg[];
  clients: Related[];
  cut: WayCut;
  /** Its handler and then its guards, or what a handler that is written in place calls. */
  handlers: Related[];
  /** The search for models reached its limit. */
  may_have_more_models: boolean;
  /** Each where it is first used, nearest first. */
  models: Leg[];
  node: Placed;
  possible_clients: Related[];
  possible_tests: Placed[];
  tested: Tested;
  tests: Placed[];
  /** A few of the clients' callers, and of theirs. */
  triggers: Leg[];
}

export interface WayCut {
  clients: number;
  possible_clients: number;
  possible_tests: number;
  tests: number;
}
