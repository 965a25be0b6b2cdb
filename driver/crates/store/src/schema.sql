-- The id of a row that belongs to a file is made of the file's id and a number `n`: see ids.rs.

CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

-- Everything that the walk reports. `language` is null for what was skipped, and `note` then says why.
CREATE TABLE files (
    id INTEGER PRIMARY KEY,
    path TEXT NOT NULL UNIQUE,
    stamp INTEGER,
    digest BLOB NOT NULL,
    language TEXT,
    family INTEGER,
    nodes INTEGER NOT NULL,
    note TEXT,
    community INTEGER,
    role INTEGER,
    marked_vendored INTEGER,
    marked_generated INTEGER
);

CREATE TABLE facts (file INTEGER PRIMARY KEY, bytes BLOB NOT NULL);

CREATE TABLE published (key INTEGER, file INTEGER, PRIMARY KEY (key, file)) WITHOUT ROWID;

-- `reads` holds the resolver's read keys, four bytes each. It is null if the resolver failed on the file.
CREATE TABLE resolutions (
    file INTEGER PRIMARY KEY,
    resolved INTEGER NOT NULL,
    external INTEGER NOT NULL,
    unknown INTEGER NOT NULL,
    reads BLOB
);

-- The same for each table that the resolver made for several files, by the hash of its name.
CREATE TABLE read_sets (name INTEGER PRIMARY KEY, reads BLOB NOT NULL);

-- `n` is the symbol's key. `position` is its place among the file's symbols, and `folded` its name in lower case.
CREATE TABLE nodes (
    id INTEGER PRIMARY KEY,
    position INTEGER NOT NULL,
    parent INTEGER,
    name TEXT NOT NULL,
    folded TEXT NOT NULL,
    qualified TEXT NOT NULL,
    overload INTEGER NOT NULL,
    kind INTEGER NOT NULL,
    line INTEGER NOT NULL,
    start_line INTEGER NOT NULL,
    end_line INTEGER NOT NULL,
    is_test INTEGER NOT NULL,
    test_role INTEGER,
    signature TEXT NOT NULL,
    doc TEXT NOT NULL,
    visibility INTEGER NOT NULL,
    least_arguments INTEGER,
    most_arguments INTEGER
);

-- Tests are few or many to a file, and this finds a file's without reading its nodes.
CREATE INDEX test_nodes ON nodes (id) WHERE is_test;

-- The edges and the references without a target that are written in each file: see lists/. `n` is the part.
CREATE TABLE edge_lists (id INTEGER PRIMARY KEY, bytes BLOB NOT NULL);
CREATE TABLE unresolved_lists (id INTEGER PRIMARY KEY, bytes BLOB NOT NULL);

-- Whose lists to open for a node, besides its own file's, and for the hash of a name.
CREATE TABLE files_by_target (key INTEGER PRIMARY KEY, files BLOB NOT NULL);
CREATE TABLE files_by_source (key INTEGER PRIMARY KEY, files BLOB NOT NULL);
CREATE TABLE files_by_name (key INTEGER PRIMARY KEY, files BLOB NOT NULL);

-- What each file offers to frameworks and asks of them. `joined` is a digest of the rows that joining them added.
CREATE TABLE ports (file INTEGER PRIMARY KEY, bytes BLOB NOT NULL, joined INTEGER);

-- The definitions that something outside the repo may call.
CREATE TABLE entry_points (node INTEGER PRIMARY KEY, why INTEGER NOT NULL);

-- A Bloom filter of the words in which a file may mention a name.
CREATE TABLE word_filters (file INTEGER PRIMARY KEY, bits BLOB NOT NULL);

-- A node without links has no row. `outside_uses` are those of its `uses` that start in another file.
CREATE TABLE degrees (
    node INTEGER PRIMARY KEY,
    degree INTEGER NOT NULL,
    uses INTEGER NOT NULL,
    outside_uses INTEGER NOT NULL
);

-- How many nodes have each degree, which gives a rank without counting nodes.
CREATE TABLE degree_counts (degree INTEGER PRIMARY KEY, nodes INTEGER NOT NULL);

CREATE TABLE communities (id INTEGER PRIMARY KEY, label TEXT NOT NULL, files INTEGER NOT NULL, nodes INTEGER NOT NULL);

-- How many edges of each sort led from one community to another at the last build.
CREATE TABLE community_ties (
    source INTEGER NOT NULL,
    target INTEGER NOT NULL,
    relation INTEGER NOT NULL,
    confidence INTEGER NOT NULL,
    is_test INTEGER NOT NULL,
    weight INTEGER NOT NULL
);

-- Each community's best-connected definitions.
CREATE TABLE members (
    community INTEGER,
    position INTEGER,
    node INTEGER NOT NULL,
    PRIMARY KEY (community, position)
) WITHOUT ROWID;

-- The key and the digest of each of a file's definitions.
CREATE TABLE digests (file INTEGER PRIMARY KEY, bytes BLOB NOT NULL);

-- Recently edited definitions, as they were before. `users` is null unless one was removed, and then holds the ids of
-- the nodes that had an edge to it, eight bytes each.
CREATE TABLE edits (
    id INTEGER PRIMARY KEY,
    revision INTEGER NOT NULL,
    node INTEGER NOT NULL,
    path TEXT NOT NULL,
    name TEXT NOT NULL,
    qualified TEXT NOT NULL,
    line INTEGER NOT NULL,
    uses INTEGER NOT NULL,
    parent INTEGER,
    users BLOB
);

-- What resolution asked about installed packages, misses too. `digest` is of the answer.
CREATE TABLE probes (
    probe INTEGER,
    path TEXT,
    stamp INTEGER,
    digest BLOB NOT NULL,
    PRIMARY KEY (probe, path)
) WITHOUT ROWID;

-- The facts of the installed files that were read, by the digest of a file's real path and content.
CREATE TABLE installed_facts (digest BLOB PRIMARY KEY, bytes BLOB NOT NULL);

-- The facts of the languages' library stubs, which take longer to parse than a query may.
CREATE TABLE stubs (name TEXT PRIMARY KEY, bytes BLOB NOT NULL);

-- One row in the graph of a set of repos: which they are, and what each one's manifests name in the others.
CREATE TABLE repos (bytes BLOB NOT NULL);
