// What each route under /api/plugin-ui/graphify/ answers. A failure is status 400 with `{error}`.
//
// Any text from a repo may hold the host's mask (`********`), so the page addresses things by `Id` alone.

export type Confidence = "EXTRACTED" | "INFERRED" | "AMBIGUOUS";

export type Relation =
  | "calls"
  | "instantiates"
  | "inherits"
  | "implements"
  | "overrides"
  | "method"
  | "contains"
  | "references"
  | "re_exports"
  | "imports_from"
  | "imports";

/**
 * Names a community, a file or a symbol, and is unique among all three. It is opaque, is never masked, and holds
 * until the next build. The files added since the last build form a community of their own.
 */
export type Id = string;

export interface GraphStats {
  nodes: number;
  edges: number;
  communities: number;
  confidence: Record<Confidence, number>;
}

export interface Hub {
  label: string;
  degree: number;
  symbol: string;
  at: string;
}

export interface SkippedFile {
  path: string;
  reason: string;
}

/** `done` of the phase's `total` files. `total` is 0 where it is not known. */
export interface Progress {
  phase: "starting" | "scanning" | "parsing" | "resolving" | "clustering" | "exporting";
  done: number;
  total: number;
  elapsed_secs: number;
}

// The folder and its repos

interface FolderState {
  graphify_installed: boolean;
  driver_error: string | null;
  folder_known: boolean;
  folder_enabled: boolean;
}

/** `GET status` */
export interface Status extends FolderState {
  version: string | null;
  python_bin: string;
}

/** `GET repos`. Poll it for a build's progress. */
export interface Repos extends FolderState {
  /** The search for repos reached a limit. */
  truncated: boolean;
  repos: Repo[];
}

export interface Repo extends GraphStats {
  path: string;
  name: string;
  enabled: boolean;
  has_graph: boolean;
  files: number;
  /** Largest first. */
  languages: { name: string; files: number; nodes: number }[];
  call_sites: { resolved: number; external: number; unknown: number };
  god_nodes: Hub[];
  /** Unix milliseconds. */
  built_at: number | null;
  commits_behind: number | null;
  /** The exports are more than 7 days or 20 commits old. */
  exports_old: boolean;
  /** Queries have taken in edits since the build, so communities and exports are behind the graph. */
  changed_since_build: boolean;
  /** The first of the `skipped_count` files that were left out or only partly read. */
  skipped: SkippedFile[];
  skipped_count: number;
  building: boolean;
  progress: Progress | null;
  last_error: string | null;
}

/** `POST enable` with `{scope?: "folder" | "repo", repo?, enabled}` */
export interface Enabled extends Repos {
  ok: true;
  scope: "folder" | "repo";
}

/** `POST install`. It only checks for the driver. */
export interface Install {
  installed: boolean;
  timed_out: boolean;
  output: string;
  manual_command: string;
}

/** `GET queries`: the agents' latest tool calls in this folder, newest first. Empty while the folder is off. */
export interface Queries {
  queries: AgentQuery[];
}

export interface AgentQuery {
  /** `graphify_explain` */
  tool: string;
  /** Shortened: `label: wsgi_app, direction: in` */
  arguments: string;
  repo: string;
  outcome: "hit" | "miss" | "building" | "error";
  /** Unix milliseconds. */
  at: number;
}

// Routes about one repo. Each takes `repo`, which is `.` by default.

/**
 * What such a route answers, with status 200, in place of its data: a switch is off (`enabled: false`), the first
 * build is running (`building: true`), there is no graph, or an id is gone. Tell it from data by
 * `"error" in reply`.
 */
export interface Unavailable {
  repo: string;
  error: string;
  next_step: string;
  enabled?: false;
  building?: true;
  progress?: Progress;
}

export interface Answered {
  repo: string;
  /** Files may have changed since the graph was brought up to date. A notice says why. */
  stale?: true;
  notices?: string[];
}

/** `POST build` with `{repo?, update?}` answers this, `Building` or `Unavailable`. */
export interface BuildSummary extends Answered, GraphStats {
  god_nodes: Hub[];
  files: number;
  files_parsed: number;
  full_rebuild: boolean;
  graph: string;
  report: string;
  skipped: SkippedFile[];
}

export interface Building {
  repo: string;
  building: true;
  progress: Progress;
  next_step: string;
}

/** `GET graph`: the best-connected nodes. Its ids are those of `graph.json`. */
export interface GraphView extends Answered {
  nodes: {
    id: string;
    label: string;
    community: number | null;
    source_file: string;
    source_location: string;
    degree: number;
  }[];
  edges: { source: string; target: string; relation: Relation; confidence: Confidence }[];
  communities: { id: number; size: number; label: string }[];
  stats: GraphStats;
  truncated: boolean;
}

/** A file or a symbol, with what is needed to place it. */
export interface Placed {
  id: Id;
  /** `file`, `class`, `function`, `method` and so on. */
  kind: string;
  /** `wsgi_app`, or `app.py` */
  name: string;
  /** `Flask.wsgi_app`, or a file's path. */
  symbol: string;
  /** Relative to the repo. */
  path: string;
  start_line: number;
  end_line: number;
  /** A file's is its own id. */
  file: Id;
  community: Id;
  degree: number;
  is_test: boolean;
}

/**
 * `GET slice?of=&relations=&confidence=&tests=`
 *
 * - `of`: absent for the communities, a community's id for its files, a file's id for its symbols.
 * - `relations`: a comma-separated list. By default, all but `contains` and `method`.
 * - `confidence`: a comma-separated list of `EXTRACTED` and `INFERRED`. By default, both.
 * - `tests`: `false` leaves out tests and their ties.
 */
export interface Slice extends Answered {
  of: Id | null;
  /** Most important first. */
  nodes: SliceNode[];
  /** Between two of `nodes`, heaviest first. */
  ties: Tie[];
  /** Between one of `nodes` and something outside the slice. The overview has none. */
  leaving: LeavingTie[];
  /** How many nodes and ties passed the filters and were left out for size. */
  cut: { nodes: number; ties: number };
  /** The whole graph, whatever the filters. */
  totals: GraphStats & { files: number };
}

export interface SliceNode {
  id: Id;
  /** `community`, `file`, or a symbol's kind. A file's slice holds the file too, for its top-level code. */
  kind: string;
  /** A community's main folder, a file's name or a symbol's qualified name. */
  label: string;
  /** A community's hubs, or the path of a file or of a symbol's file. */
  detail: string;
  /** The symbols in a community or file; a symbol's degree. */
  size: number;
  /** The files in a community; 0 for anything else. */
  files: number;
  /** The symbol or file that encloses a symbol. */
  parent: Id | null;
  /** For a community or file: it holds only tests. */
  is_test: boolean;
}

/** `weight` references lead from `source` to `target`. */
export interface Tie {
  source: Id;
  target: Id;
  weight: number;
}

/**
 * The far end is given at every level down to the slice's own, so draw the tie to the finest one that is on show.
 * `symbol` is null in a community's slice. When there are very many ties, the lightest are summed by community, and
 * then `file` and `symbol` are null. `symbol` equals `file` for a file's top-level code.
 */
export interface LeavingTie {
  inside: Id;
  /** `out` when `inside` is the source. */
  direction: "in" | "out";
  weight: number;
  community: Id;
  file: Id | null;
  symbol: Id | null;
}

/** `GET search?q=&limit=`: exact names, then prefixes, then substrings, then plain words. 20 rows by default. */
export interface Search extends Answered {
  results: (Placed & { matched: "exact" | "prefix" | "substring" | "words" })[];
  /** There are more matches than rows. */
  more: boolean;
}

/** `GET symbol?id=`, for a file or a symbol. */
export interface Details extends Answered {
  node: Placed;
  signature: string | null;
  doc: string | null;
  community_name: string | null;
  callers: Related[];
  callees: Related[];
  /** Calls of this name whose target is unknown. */
  possible_callers: Related[];
  /** Every other neighbour: bases, overrides, members, imports and references. */
  related: Related[];
  /** How many rows each list has left out. */
  cut: { callers: number; callees: number; possible_callers: number; related: number };
}

export interface Related {
  node: Placed;
  relation: Relation;
  confidence: Confidence;
  /** `in` when `node` is the edge's source. */
  direction: "in" | "out";
  /** For a call: `path:line`, and that line's text. */
  site: string | null;
  code: string | null;
}

/** `GET path?from=&to=`, with the ids of two files or symbols. */
export interface Path extends Answered {
  /** Null when nothing connects the two, and `message` then says so. */
  kind: "call_chain" | "reverse_call_chain" | "connection" | null;
  message: string | null;
  source: Placed;
  /** Each leads on from the one before. Its `direction` is `in` when its edge points back along the path. */
  steps: Related[];
}

/** `GET impact?depth=`: the blast radius of the uncommitted changes. Outside git there is only a `message`. */
export interface Impact extends Answered {
  /** `node` is null for a definition that was removed. */
  changed: {
    symbol: string;
    at: string;
    change: "removed" | "renamed" | "modified" | "added" | null;
    node: Placed | null;
  }[];
  /** Nearest first. `depth` is 1 for a direct dependant, and `on` is the symbol that it depends on. */
  affected: { node: Placed; depth: number; relation: Relation; on: string }[];
  /** Lines that still name something removed. */
  broken: { node: Placed; site: string; code: string | null; missing: string }[];
  /** Changed files whose effect the graph cannot follow. */
  other_files: string[];
  /** How many rows each list has left out. */
  cut: { changed: number; affected: number; broken: number; other_files: number };
  /** Why there is no answer, if there is none. */
  message: string | null;
}
