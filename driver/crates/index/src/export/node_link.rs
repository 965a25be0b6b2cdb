//! Streams `graph.json`, in networkx's node-link form with one node or link on each line.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufWriter, Write};

use graphify_facts::{Confidence, Kind, Name, Relation};
use graphify_resolve::{FileId, Why};
use rusqlite::{Connection, params};
use rustc_hash::FxHashMap;
use serde::{Serialize, Serializer};

use crate::database::select;
use crate::out_dir::Draft;
use crate::rows::{self, NODES};
use crate::{BuildOptions, Error, Node, NodeId, Phase, Result, Summary};

/// How every `graph.json` of ours starts.
pub(super) const SIGNATURE: &str = r#"{"directed":true,"multigraph":true,"graph":{"generator":"graphify-driver""#;
/// A call that could mean more definitions than this says too little about any of them.
const MAX_CANDIDATES: usize = 3;

#[derive(Serialize)]
struct NodeRow<'a> {
    id: &'a str,
    label: &'a str,
    norm_label: String,
    name: &'a str,
    kind: &'static str,
    file_type: &'static str,
    source_file: &'a str,
    source_location: Location,
    start_line: u32,
    end_line: u32,
    doc: &'a str,
    community: Option<u32>,
}

#[derive(Serialize)]
struct LinkRow<'a> {
    source: &'a str,
    target: &'a str,
    relation: &'static str,
    confidence: &'static str,
    confidence_score: f32,
    source_file: &'a str,
    source_location: Location,
}

struct Location(u32);

impl Serialize for Location {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("L{}", self.0))
    }
}

struct SourceFile {
    id: FileId,
    path: String,
    family: i64,
}

/// A node's place in the export.
type Position = usize;

/// What calls with an unknown target are matched on: family, name, and whether there is a receiver.
type CallShape = (i64, i64, bool);

/// One file's links, each with its surest and then earliest site: confidence, path and line.
type Links<'a> = BTreeMap<(Position, Position, Relation), (Confidence, &'a str, u32)>;

/// What the links need to know about the nodes that have been written.
#[derive(Default)]
struct Catalogue {
    positions: FxHashMap<NodeId, Position>,
    ids: Vec<String>,
    /// Each list stops growing once it is too long to be used.
    candidates: FxHashMap<CallShape, Vec<(Position, Relation)>>,
}

/// Writes the export, and returns how many of its links are ambiguous.
pub(super) fn write(db: &Connection, draft: &Draft, summary: &Summary, options: &BuildOptions) -> Result<u64> {
    let files = select(db, "SELECT id, path, family FROM files WHERE nodes > 0 ORDER BY path", [], |row| {
        Ok(SourceFile { id: FileId(row.get(0)?), path: row.get(1)?, family: row.get(2)? })
    })?;
    let paths: FxHashMap<u32, &str> = files.iter().map(|file| (file.id.0, file.path.as_str())).collect();
    let mut json = JsonLines { draft, file: draft.create()?, separator: "" };
    let mut catalogue = Catalogue::default();

    let commit = summary.commit.as_ref().map(|commit| format!(r#","built_at_commit":"{commit}""#)).unwrap_or_default();
    json.text(&format!(r#"{SIGNATURE}}}{commit},"nodes":["#))?;
    let nodes_of_file = format!("{NODES} WHERE n.id BETWEEN ? AND ? ORDER BY n.position");
    for (done, file) in files.iter().enumerate() {
        for node in select(db, &nodes_of_file, rows::range(file.id), rows::node)? {
            let (id, label) = (node.export_id(), node.label());
            json.row(&node_row(&node, &id, &label))?;
            catalogue.add(&node, id, file.family);
        }
        options.checkpoint(Phase::Exporting, done / 2, files.len())?;
    }

    json.text("\n],\"links\":[")?;
    let mut ambiguous = 0;
    for (done, file) in files.iter().enumerate() {
        for ((source, target, relation), (confidence, path, line)) in catalogue.links_from(db, file, &paths)? {
            ambiguous += u64::from(confidence == Confidence::Ambiguous);
            json.row(&LinkRow {
                source: &catalogue.ids[source],
                target: &catalogue.ids[target],
                relation: relation.as_str(),
                confidence: confidence.as_str(),
                confidence_score: score(confidence),
                source_file: path,
                source_location: Location(line),
            })?;
        }
        options.checkpoint(Phase::Exporting, (files.len() + done).div_ceil(2), files.len())?;
    }
    json.text("\n]}\n")?;
    json.write(Write::flush)?;
    Ok(ambiguous)
}

fn node_row<'a>(node: &'a Node, id: &'a str, label: &'a str) -> NodeRow<'a> {
    NodeRow {
        id,
        label,
        norm_label: label.to_lowercase(),
        name: &node.name,
        kind: node.kind.as_str(),
        file_type: "code",
        source_file: &node.path,
        source_location: Location(node.line),
        start_line: node.start_line,
        end_line: node.end_line,
        doc: &node.doc,
        community: node.community.map(|community| community.0),
    }
}

fn score(confidence: Confidence) -> f32 {
    match confidence {
        Confidence::Extracted => 1.0,
        Confidence::Inferred => 0.85,
        Confidence::Ambiguous => 0.2,
    }
}

impl Catalogue {
    fn add(&mut self, node: &Node, id: String, family: i64) {
        let position = self.ids.len();
        self.ids.push(id);
        self.positions.insert(node.id, position);
        let relation =
            if matches!(node.kind, Kind::Class | Kind::Struct) { Relation::Instantiates } else { Relation::Calls };
        let name = rows::name(Name::of(&node.name));
        for through_receiver in [true, false].into_iter().filter(|&receiver| rows::could_be_called(node.kind, receiver))
        {
            let candidates = self.candidates.entry((family, name, through_receiver)).or_default();
            if candidates.len() <= MAX_CANDIDATES {
                candidates.push((position, relation));
            }
        }
    }

    /// The links whose source is defined in `file`.
    fn links_from<'a>(
        &self,
        db: &Connection,
        file: &'a SourceFile,
        paths: &FxHashMap<u32, &'a str>,
    ) -> Result<Links<'a>> {
        let mut links = Links::new();
        let mut add = |link, site: (Confidence, &'a str, u32)| {
            links.entry(link).and_modify(|best| *best = site.min(*best)).or_insert(site);
        };
        let [first, last] = rows::range(file.id);

        let sql = "SELECT source, target, relation, confidence, id >> 32, line FROM edges WHERE source BETWEEN ? AND ?";
        for (link, site, line) in
            select(db, sql, [first, last], |row| Ok((rows::link(row)?, row.get(4)?, row.get(5)?)))?
        {
            let ends = self.positions.get(&link.source).zip(self.positions.get(&link.target));
            if let Some(((&source, &target), &path)) = ends.zip(paths.get(&site)) {
                add((source, target, link.relation), (link.confidence, path, line));
            }
        }

        let sql = "SELECT caller, name, through_receiver, line FROM unresolved WHERE id BETWEEN ? AND ? AND why != ?";
        let sites =
            select(db, sql, params![first, last, Why::Unbound as u8], |row| <(i64, i64, bool, u32)>::try_from(row))?;
        for (caller, name, through_receiver, line) in sites {
            let candidates = self.candidates.get(&(file.family, name, through_receiver));
            let candidates = candidates.filter(|candidates| candidates.len() <= MAX_CANDIDATES);
            let Some((&source, candidates)) = self.positions.get(&NodeId(caller)).zip(candidates) else { continue };
            for &(target, relation) in candidates {
                add((source, target, relation), (Confidence::Ambiguous, &file.path, line));
            }
        }
        Ok(links)
    }
}

/// Writes the rows of JSON arrays, one on each line.
struct JsonLines<'a> {
    draft: &'a Draft,
    file: BufWriter<File>,
    separator: &'static str,
}

impl JsonLines<'_> {
    /// Writes what stands between arrays.
    fn text(&mut self, text: &str) -> Result<()> {
        self.separator = "\n";
        self.write(|file| file.write_all(text.as_bytes()))
    }

    fn row(&mut self, row: &impl Serialize) -> Result<()> {
        let separator = std::mem::replace(&mut self.separator, ",\n");
        self.write(|file| {
            file.write_all(separator.as_bytes())?;
            Ok(serde_json::to_writer(file, row)?)
        })
    }

    fn write(&mut self, write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>) -> Result<()> {
        write(&mut self.file).map_err(Error::at(self.draft.path()))
    }
}
