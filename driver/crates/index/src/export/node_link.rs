//! Streams `graph.json`, in networkx's node-link form with one node or link on each line.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::panic::resume_unwind;
use std::sync::mpsc;
use std::thread;

use graphify_facts::{Confidence, EntryPoint, Kind, Name, Relation, Through};
use graphify_resolve::{FileId, Why};
use graphify_store::{Draft, Site, SourceFile, Store, UnknownSite};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Serialize, Serializer};

use crate::possible::{Candidate, Packages, Ties, has_shape};
use crate::workers::BACKLOG;
use crate::{BuildOptions, Error, Node, NodeId, Phase, Result, Summary};

/// How every `graph.json` of ours starts.
pub(super) const SIGNATURE: &str = r#"{"directed":true,"multigraph":true,"graph":{"generator":"graphify-driver""#;
/// A call that could mean more definitions than this says too little about any of them.
const MAX_CANDIDATES: usize = 3;
/// A name with more definitions than this is not worth narrowing down to so few.
const MAX_NAMESAKES: usize = 24;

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

/// A link. Its ends and its file are JSON strings already, since each is written many times.
struct LinkRow<'a> {
    source: &'a str,
    target: &'a str,
    relation: Relation,
    through: Option<Through>,
    confidence: Confidence,
    source_file: &'a str,
    line: u32,
}

impl LinkRow<'_> {
    fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let mut put = |pieces: &[&str]| pieces.iter().try_for_each(|piece| out.write_all(piece.as_bytes()));
        put(&[r#"{"source":"#, self.source, r#","target":"#, self.target, r#","relation":""#, self.relation.as_str()])?;
        if let Some(through) = self.through {
            put(&[r#"","through":""#, through.as_str()])?;
        }
        put(&[r#"","confidence":""#, self.confidence.as_str(), r#"","confidence_score":"#, score(self.confidence)])?;
        put(&[r#","source_file":"#, self.source_file, r#","source_location":"L"#])?;
        serde_json::to_writer(&mut *out, &self.line)?;
        out.write_all(br#""}"#)
    }
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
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
type CallShape = (Name, Name, bool);

/// One file's links, each with its surest and then earliest site: confidence, path and line.
type Links<'a> = Vec<((Position, Position, Relation), (Confidence, &'a str, u32, Option<Through>))>;

/// What the links need to know about the nodes that have been written.
#[derive(Default)]
struct Catalogue {
    positions: FxHashMap<NodeId, Position>,
    /// As JSON strings.
    ids: Vec<String>,
    /// Each list stops growing once it is too long to be used.
    candidates: FxHashMap<CallShape, Vec<Namesake>>,
}

/// A definition that a call with an unknown target may mean.
#[derive(Clone, Copy)]
struct Namesake {
    position: Position,
    relation: Relation,
    file: FileId,
    candidate: Candidate,
}

/// Writes the export, and returns how many of its links are ambiguous.
pub(super) fn write(store: &Store, draft: &Draft, summary: &Summary, options: &BuildOptions) -> Result<u64> {
    let files = store.source_files()?;
    let failed = |cause| Error::at(draft.path())(cause);
    let mut json = JsonLines { file: draft.create()?, separator: "" };
    let mut steps = 0;
    let mut step = || {
        steps += 1;
        options.checkpoint(Phase::Exporting, steps / 2, files.len())
    };

    let mut catalogue = Catalogue::default();
    let decorated: FxHashSet<NodeId> = store.entry_points_for(EntryPoint::Decorated)?.into_iter().collect();
    let commit = summary.commit.as_ref().map(|commit| format!(r#","built_at_commit":"{commit}""#)).unwrap_or_default();
    json.text(&format!(r#"{SIGNATURE}}}{commit},"nodes":["#)).map_err(failed)?;
    let read = |file: &SourceFile| step().and_then(|()| store.nodes_of(file.id));
    overlap(&files, read, |file, nodes| {
        for node in nodes {
            let (id, label) = (node.export_id(), node.label());
            json.row(&node_row(&node, &id, &label)).map_err(failed)?;
            catalogue.add(&node, quoted(&id), file.family, decorated.contains(&node.id));
        }
        Ok(())
    })?;

    json.text("\n],\"links\":[").map_err(failed)?;
    let paths: FxHashMap<FileId, &str> = files.iter().map(|file| (file.id, file.path.as_str())).collect();
    let ties = Packages::of(store)?.read_ties(store)?;
    let mut ambiguous = 0;
    let read =
        |file: &SourceFile| step().and_then(|()| Ok((store.sites_from(file.id)?, store.unknown_calls(file.id)?)));
    overlap(&files, read, |file, (sites, unknown)| {
        let own_path = quoted(&file.path);
        for ((source, target, relation), (confidence, path, line, through)) in
            catalogue.links(file, sites, unknown, &paths, &ties)
        {
            ambiguous += u64::from(confidence == Confidence::Ambiguous);
            let row = LinkRow {
                source: &catalogue.ids[source],
                target: &catalogue.ids[target],
                relation,
                through,
                confidence,
                source_file: if path == file.path { &own_path } else { &quoted(path) },
                line,
            };
            json.next_row().and_then(|out| row.write(out)).map_err(failed)?;
        }
        Ok(())
    })?;
    json.text("\n]}\n").and_then(|()| json.file.flush()).map_err(failed)?;
    Ok(ambiguous)
}

/// Reads each file's rows on this thread and writes them on another, since the two cost about the same.
fn overlap<T: Send>(
    files: &[SourceFile],
    mut read: impl FnMut(&SourceFile) -> Result<T>,
    mut write: impl FnMut(&SourceFile, T) -> Result<()> + Send,
) -> Result<()> {
    thread::scope(|scope| {
        let (sender, received) = mpsc::sync_channel(BACKLOG);
        let write_all = move || files.iter().zip(received).try_for_each(|(file, rows)| write(file, rows));
        let writer = thread::Builder::new().spawn_scoped(scope, write_all);
        let writer = writer.map_err(|error| Error::Threads(error.to_string()))?;
        for file in files {
            if sender.send(read(file)?).is_err() {
                break;
            }
        }
        drop(sender);
        writer.join().unwrap_or_else(|panic| resume_unwind(panic))
    })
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

fn score(confidence: Confidence) -> &'static str {
    match confidence {
        Confidence::Extracted => "1.0",
        Confidence::Inferred => "0.85",
        Confidence::Ambiguous => "0.2",
    }
}

impl Catalogue {
    fn add(&mut self, node: &Node, id: String, family: Name, is_decorated: bool) {
        let position = self.ids.len();
        self.ids.push(id);
        self.positions.insert(node.id, position);
        let relation =
            if matches!(node.kind, Kind::Class | Kind::Struct) { Relation::Instantiates } else { Relation::Calls };
        let name = Name::of(&node.name);
        for through_receiver in [true, false].into_iter().filter(|&receiver| has_shape(node.kind, receiver)) {
            let candidates = self.candidates.entry((family, name, through_receiver)).or_default();
            if candidates.len() <= MAX_NAMESAKES {
                let candidate = Candidate::new(node, is_decorated);
                candidates.push(Namesake { position, relation, file: node.id.file_id(), candidate });
            }
        }
    }

    /// Merges a file's sites into links, in the order of the export.
    fn links<'a>(
        &self,
        file: &'a SourceFile,
        sites: Vec<Site>,
        unknown: Vec<UnknownSite>,
        paths: &FxHashMap<FileId, &'a str>,
        ties: &Ties,
    ) -> Links<'a> {
        let mut links = Links::new();
        for Site { link, file: site, line, through } in sites {
            let ends = self.positions.get(&link.source).zip(self.positions.get(&link.target));
            if let Some(((&source, &target), &path)) = ends.zip(paths.get(&site)) {
                links.push(((source, target, link.relation), (link.confidence, path, line, through)));
            }
        }
        for site in unknown {
            let namesakes = self.candidates.get(&(file.family, site.name, site.through_receiver));
            let namesakes = namesakes.filter(|namesakes| namesakes.len() <= MAX_NAMESAKES);
            let Some((&source, namesakes)) = self.positions.get(&site.caller).zip(namesakes) else { continue };
            let meant = namesakes.iter().filter(|namesake| {
                let owner = paths.get(&namesake.file).copied().unwrap_or_default();
                // A call on a library's value is seldom the repo's own, and a link cannot be put last.
                (site.why != Why::LibraryValue || namesake.file == file.id)
                    && namesake.candidate.fits(&site, owner, &file.path)
                    && ties.relate(owner, (file.id, &file.path))
            });
            let meant: Vec<_> = meant.take(MAX_CANDIDATES + 1).collect();
            for namesake in meant.iter().filter(|_| meant.len() <= MAX_CANDIDATES) {
                links.push((
                    (source, namesake.position, namesake.relation),
                    (Confidence::Ambiguous, &file.path, site.line, None),
                ));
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

    fn next_row(&mut self) -> io::Result<&mut impl Write> {
        self.file.write_all(std::mem::replace(&mut self.separator, ",\n").as_bytes())?;
        Ok(&mut self.file)
    }

    fn row(&mut self, row: &impl Serialize) -> io::Result<()> {
        Ok(serde_json::to_writer(self.next_row()?, row)?)
    }
}
