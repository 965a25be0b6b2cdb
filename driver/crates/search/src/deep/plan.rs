//! The requests that a deep build needs, callees first.
//!
//! All that they say of the repo is gathered here, so that the graph is closed again before the first is sent.

use graphify_api::{SkippedFile, clip};
use graphify_index::{Direction, Graph, Kind, Node, NodeId, Relation, Result};
use rustc_hash::{FxHashMap, FxHashSet};

use super::order::callees_first;
use super::secrets::Secrets;
use crate::summaries::subject::{Digest, Group, Subject, subjects};

/// A file that has more is sent in several requests.
const REQUEST_ITEMS: usize = 30;
const REQUEST_BYTES: usize = 24_000;
/// A longer definition is described from its start.
const SOURCE_BYTES: usize = 12_000;
const LINE_CHARS: usize = 300;
/// How many callers, and how many callees, come with a definition.
const NEIGHBOURS: usize = 6;
/// How many members come with a type or a file, and how many files with a community.
const MEMBERS: usize = 40;
const CALLS: [Relation; 2] = [Relation::Calls, Relation::Instantiates];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Definition,
    File,
    Community,
}

impl Role {
    /// The usual length of its summary.
    pub(super) fn tokens(self) -> u64 {
        match self {
            Self::Definition => 30,
            Self::File => 60,
            Self::Community => 120,
        }
    }
}

/// What a summary is stored under.
#[derive(Clone)]
pub(super) struct Label {
    pub(super) id: String,
    pub(super) path: String,
    pub(super) digest: Digest,
}

/// One summary to ask for.
pub(super) struct Item {
    pub(super) label: Label,
    pub(super) role: Role,
    pub(super) title: String,
    pub(super) source: String,
    /// Lists under their headings.
    pub(super) context: Vec<(&'static str, Vec<Mention>)>,
}

pub(super) struct Mention {
    pub(super) title: String,
    /// Set if its summary is to be quoted.
    pub(super) digest: Option<Digest>,
}

pub(super) struct Request {
    pub(super) title: String,
    pub(super) items: Vec<Item>,
    /// The earlier requests whose answers it quotes.
    pub(super) after: Vec<usize>,
}

#[derive(Default)]
pub(super) struct Plan {
    pub(super) requests: Vec<Request>,
    /// Everything that has a summary already, or has the text of something that is asked about.
    pub(super) settled: Vec<Label>,
    pub(super) unread: Vec<SkippedFile>,
    /// The request that asks about each text.
    asked: FxHashMap<Digest, usize>,
}

impl Plan {
    /// Leaves out each text that `is_known`.
    pub(super) fn new(graph: &Graph, secrets: &Secrets, is_known: impl Fn(&Digest) -> bool) -> Result<Self> {
        let mut plan = Self::default();
        let mut sources = Vec::new();
        for (path, _) in graph.files_below("")? {
            match graph.indexed_source(&path)? {
                Some(text) => sources.push((graph.nodes_in_file(&path)?, text)),
                None => plan.unread.push(SkippedFile { path, reason: "it has changed since the build".to_owned() }),
            }
        }
        let files: Vec<_> =
            sources.iter().map(|(nodes, text)| subjects(nodes, text)).filter(|file| !file.is_empty()).collect();
        let reader = Reader::new(graph, secrets, &files)?;
        for file in reader.file_order() {
            let title = format!("The file {}", files[file][0].node.path);
            let mut items = Vec::new();
            for place in reader.subject_order(file) {
                let Subject { node, digest, .. } = &files[file][place];
                let label = Label { id: node.export_id(), path: node.path.clone(), digest: digest.clone() };
                if is_known(digest) {
                    plan.settled.push(label);
                } else {
                    items.push(reader.item(file, place, label)?);
                }
            }
            plan.add(&title, items);
        }
        for community in graph.communities()? {
            let Group { files, digest } = Group::of(graph, community.id)?;
            let mentions: Vec<_> = files.iter().filter_map(|file| reader.summarized(file.id)).take(MEMBERS).collect();
            let Some(first) = files.first().filter(|_| !mentions.is_empty()) else { continue };
            let label = Label { id: Group::id(&first.path), path: first.path.clone(), digest };
            if is_known(&label.digest) {
                plan.settled.push(label);
                continue;
            }
            let hubs = graph.community_members(community.id, MEMBERS)?.into_iter();
            let hubs = hubs.filter_map(|hub| reader.summarized(hub.id)).take(NEIGHBOURS).collect();
            let context = vec![("Its largest files", mentions), ("Its most connected definitions", hubs)];
            let title = "what these files do together".to_owned();
            let item = Item { label, role: Role::Community, title, source: String::new(), context };
            plan.add("A group of files that mostly refer to each other", vec![item]);
        }
        Ok(plan)
    }

    /// Packs the items into as few requests as hold them.
    fn add(&mut self, title: &str, items: Vec<Item>) {
        let mut room = 0;
        for item in items {
            if self.asked.contains_key(&item.label.digest) {
                self.settled.push(item.label);
                continue;
            }
            let bytes = item.source.len() + 1;
            if bytes > room || self.requests.last().is_none_or(|request| request.items.len() == REQUEST_ITEMS) {
                self.requests.push(Request { title: title.to_owned(), items: Vec::new(), after: Vec::new() });
                room = REQUEST_BYTES;
            }
            room = room.saturating_sub(bytes);
            let number = self.requests.len() - 1;
            let quoted = item.context.iter().flat_map(|(_, mentions)| mentions).filter_map(|it| it.digest.as_ref());
            let earlier = quoted.filter_map(|digest| self.asked.get(digest)).filter(|&&earlier| earlier != number);
            self.requests[number].after.extend(earlier);
            self.asked.insert(item.label.digest.clone(), number);
            self.requests[number].items.push(item);
        }
    }
}

/// The subjects of every file, and the calls between them.
struct Reader<'a> {
    graph: &'a Graph,
    secrets: &'a Secrets,
    files: &'a [Vec<Subject<'a>>],
    /// Each subject's file, and its place there.
    places: FxHashMap<NodeId, (usize, usize)>,
    callees: FxHashMap<NodeId, Vec<NodeId>>,
}

impl<'a> Reader<'a> {
    fn new(graph: &'a Graph, secrets: &'a Secrets, files: &'a [Vec<Subject<'a>>]) -> Result<Self> {
        let (mut places, mut callees) = (FxHashMap::default(), FxHashMap::default());
        for (file, subjects) in files.iter().enumerate() {
            for (place, Subject { node, .. }) in subjects.iter().enumerate() {
                places.insert(node.id, (file, place));
                let links = graph.links_of(node.id, Direction::Out, &CALLS)?.into_iter();
                callees.insert(node.id, links.map(|link| link.target).filter(|&id| id != node.id).collect());
            }
        }
        Ok(Self { graph, secrets, files, places, callees })
    }

    fn callee_places(&self, subject: &Subject) -> impl Iterator<Item = (usize, usize)> {
        self.callees[&subject.node.id].iter().filter_map(|callee| self.places.get(callee).copied())
    }

    fn file_order(&self) -> Vec<usize> {
        let called =
            |file: &Vec<Subject>| file.iter().flat_map(|it| self.callee_places(it)).map(|(file, _)| file).collect();
        callees_first(self.files.iter().map(called).collect())
    }

    /// Members come before their owner too, so the file is last.
    fn subject_order(&self, file: usize) -> Vec<usize> {
        let before = |subject: &Subject| {
            let callees = self.callee_places(subject).filter(|&(other, _)| other == file).map(|(_, place)| place);
            subject.members.iter().copied().chain(callees).collect()
        };
        callees_first(self.files[file].iter().map(before).collect())
    }

    fn item(&self, file: usize, place: usize, label: Label) -> Result<Item> {
        let Subject { node, lines, members, .. } = &self.files[file][place];
        let members = members.iter().filter_map(|&member| self.summarized(self.files[file][member].node.id));
        let callees = self.callees[&node.id].iter().filter_map(|&callee| self.summarized(callee));
        let context = vec![
            ("Called by", self.callers(node)?),
            ("Calls", callees.take(NEIGHBOURS).collect()),
            ("Contains", members.take(MEMBERS).collect()),
        ];
        let source = if lines.is_empty() { node.signature.clone() } else { lines.join("\n") };
        let role = if node.kind == Kind::File { Role::File } else { Role::Definition };
        Ok(Item { label, role, title: title(node), source: excerpt(&self.secrets.blank(&source)), context })
    }

    /// The routes that a function handles are among its callers.
    fn callers(&self, node: &Node) -> Result<Vec<Mention>> {
        let (mut callers, mut seen) = (Vec::new(), FxHashSet::default());
        for link in self.graph.links_of(node.id, Direction::In, &CALLS)? {
            let caller = self.graph.node(link.source)?;
            if !caller.is_test && seen.insert(caller.id) {
                callers.push(Mention { title: title(&caller), digest: None });
            }
            if callers.len() == NEIGHBOURS {
                break;
            }
        }
        Ok(callers)
    }

    fn summarized(&self, id: NodeId) -> Option<Mention> {
        let &(file, place) = self.places.get(&id)?;
        let Subject { node, digest, .. } = &self.files[file][place];
        Some(Mention { title: title(node), digest: Some(digest.clone()) })
    }
}

fn title(node: &Node) -> String {
    format!("{} {}", node.kind.as_str(), if node.kind == Kind::File { &node.path } else { &node.qualified })
}

/// `source` has had its secrets blanked, since half of one could no longer be found.
fn excerpt(source: &str) -> String {
    let mut excerpt = String::new();
    for line in source.lines() {
        if excerpt.len() > SOURCE_BYTES {
            return excerpt + "(the rest is not shown)\n";
        }
        let mut line = line.to_owned();
        clip(&mut line, LINE_CHARS);
        excerpt.extend([&line, "\n"]);
    }
    excerpt
}
