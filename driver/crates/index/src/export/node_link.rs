//! Streams `graph.json`, in networkx's node-link form with one node or link on each line.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::panic::resume_unwind;
use std::sync::mpsc::{self, Receiver};
use std::thread;

use graphify_facts::{Confidence, Kind, Name, Relation};
use rusqlite::Connection;
use rustc_hash::FxHashMap;
use serde::{Serialize, Serializer};

use super::batches::{self, Batch, Site, SourceFile, UnknownSite};
use crate::out_dir::Draft;
use crate::workers::BACKLOG;
use crate::{BuildOptions, Error, Node, NodeId, Result, Summary, rows};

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

/// A node's place in the export.
type Position = usize;

/// What calls with an unknown target are matched on: family, name, and whether there is a receiver.
type CallShape = (i64, i64, bool);

/// One file's links, each with its surest and then earliest site: confidence, path and line.
type Links<'a> = Vec<((Position, Position, Relation), (Confidence, &'a str, u32))>;

/// What the links need to know about the nodes that have been written.
#[derive(Default)]
struct Catalogue {
    positions: FxHashMap<NodeId, Position>,
    ids: Vec<String>,
    /// Each list stops growing once it is too long to be used.
    candidates: FxHashMap<CallShape, Vec<(Position, Relation)>>,
}

/// Writes the export, and returns how many of its links are ambiguous. Reading rows costs about as much as writing
/// them, so another thread writes.
pub(super) fn write(db: &Connection, draft: &Draft, summary: &Summary, options: &BuildOptions) -> Result<u64> {
    let files = &batches::files(db)?;
    let json = JsonLines { file: draft.create()?, separator: "" };
    thread::scope(|scope| {
        let (sender, received) = mpsc::sync_channel(BACKLOG);
        let writer = thread::Builder::new().spawn_scoped(scope, move || write_batches(json, summary, files, received));
        let writer = writer.map_err(|error| Error::Threads(error.to_string()))?;
        for batch in batches::read(db, files, options) {
            if sender.send(batch?).is_err() {
                break;
            }
        }
        drop(sender);
        writer.join().unwrap_or_else(|panic| resume_unwind(panic)).map_err(Error::at(draft.path()))
    })
}

fn write_batches(
    mut json: JsonLines,
    summary: &Summary,
    files: &[SourceFile],
    batches: Receiver<Batch>,
) -> io::Result<u64> {
    let mut batches = batches.into_iter();
    let mut catalogue = Catalogue::default();
    let commit = summary.commit.as_ref().map(|commit| format!(r#","built_at_commit":"{commit}""#)).unwrap_or_default();
    json.text(&format!(r#"{SIGNATURE}}}{commit},"nodes":["#))?;
    for batch in batches.by_ref().take(files.len()) {
        let Batch::Nodes(file, nodes) = batch else { continue };
        for node in nodes {
            let (id, label) = (node.export_id(), node.label());
            json.row(&node_row(&node, &id, &label))?;
            catalogue.add(&node, id, file.family);
        }
    }

    json.text("\n],\"links\":[")?;
    let paths: FxHashMap<u32, &str> = files.iter().map(|file| (file.id.0, file.path.as_str())).collect();
    let mut ambiguous = 0;
    for batch in batches {
        let Batch::Links(file, sites, unknown) = batch else { continue };
        for ((source, target, relation), (confidence, path, line)) in catalogue.links(file, sites, unknown, &paths) {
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
    }
    json.text("\n]}\n")?;
    json.file.flush()?;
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

    /// Merges a file's sites into links, in the order of the export.
    fn links<'a>(
        &self,
        file: &'a SourceFile,
        sites: Vec<Site>,
        unknown: Vec<UnknownSite>,
        paths: &FxHashMap<u32, &'a str>,
    ) -> Links<'a> {
        let mut links = Links::new();
        for (link, site, line) in sites {
            let ends = self.positions.get(&link.source).zip(self.positions.get(&link.target));
            if let Some(((&source, &target), &path)) = ends.zip(paths.get(&site)) {
                links.push(((source, target, link.relation), (link.confidence, path, line)));
            }
        }
        for (caller, name, through_receiver, line) in unknown {
            let candidates = self.candidates.get(&(file.family, name, through_receiver));
            let candidates = candidates.filter(|candidates| candidates.len() <= MAX_CANDIDATES);
            let Some((&source, candidates)) = self.positions.get(&NodeId(caller)).zip(candidates) else { continue };
            for &(target, relation) in candidates {
                links.push(((source, target, relation), (Confidence::Ambiguous, &file.path, line)));
            }
        }
        links.sort_unstable();
        links.dedup_by_key(|(link, _)| *link);
        links
    }
}

/// Writes the rows of JSON arrays, one on each line.
struct JsonLines {
    file: BufWriter<File>,
    separator: &'static str,
}

impl JsonLines {
    /// Writes what stands between arrays.
    fn text(&mut self, text: &str) -> io::Result<()> {
        self.separator = "\n";
        self.file.write_all(text.as_bytes())
    }

    fn row(&mut self, row: &impl Serialize) -> io::Result<()> {
        self.file.write_all(std::mem::replace(&mut self.separator, ",\n").as_bytes())?;
        Ok(serde_json::to_writer(&mut self.file, row)?)
    }
}
