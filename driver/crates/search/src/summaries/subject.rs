//! What gets a summary, and the digest that says whether its text has changed.
//!
//! Stored summaries are found by these digests, so a change to how they are made has users pay for everything again.

use graphify_index::{CommunityId, Graph, Kind, Node, Result};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::words::owners_with_comments;

/// 128 bits of a BLAKE3 hash, in hex.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Digest(String);

impl Digest {
    fn of<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> Self {
        let mut hasher = blake3::Hasher::new();
        for part in parts {
            hasher.update(part).update(b"\n");
        }
        Self(hasher.finalize().to_hex()[..32].to_owned())
    }
}

/// A file or a definition, outside tests.
pub(crate) struct Subject<'t> {
    pub(crate) node: Node,
    /// Its text and the comment above it, without blank lines and without what other subjects or tests have.
    pub(crate) lines: Vec<&'t str>,
    /// The places of the subjects directly inside it.
    pub(crate) members: Vec<usize>,
    /// A definition's covers its name, its lines and its members' names, so editing a method leaves its class alone.
    /// The file's covers all of them.
    pub(crate) digest: Digest,
}

/// The subjects among a file's `nodes`, the file first. A test file or a blank one has none.
pub(crate) fn subjects<'t>(nodes: &[Node], text: &'t str) -> Vec<Subject<'t>> {
    if nodes.first().is_none_or(|file| file.is_test) || text.trim().is_empty() {
        return Vec::new();
    }
    let nodes: Vec<Node> = nodes.iter().filter(|node| node.is_test || is_described(node.kind)).cloned().collect();
    let lines: Vec<&str> = text.lines().map(str::trim_end).collect();
    let mut owned = vec![Vec::new(); nodes.len()];
    for (&line, owner) in
        lines.iter().zip(owners_with_comments(&nodes, &lines, |_| true)).filter(|(line, _)| !line.is_empty())
    {
        owned[owner].push(line);
    }
    // In `a = 1; b = 2`, the first has the line and the second none.
    let line_digests: Vec<_> = lines.iter().map(|line| blake3::hash(line.as_bytes())).collect();
    let (nodes, owned): (Vec<_>, Vec<_>) = nodes.into_iter().zip(owned).filter(|(node, _)| !node.is_test).unzip();

    let places: FxHashMap<_, usize> = nodes.iter().map(|node| node.id).zip(0..).collect();
    let mut members = vec![Vec::new(); nodes.len()];
    for (place, node) in nodes.iter().enumerate().skip(1) {
        members[node.parent.and_then(|parent| places.get(&parent)).copied().unwrap_or(0)].push(place);
    }
    let mut digests: Vec<Digest> = Vec::new();
    for ((node, lines), members) in nodes.iter().zip(&owned).zip(&members).skip(1) {
        let first_line = line_digests.get(node.line.saturating_sub(1) as usize).map(|line| line.as_bytes().as_slice());
        let texts = [node.qualified.as_str()].into_iter().chain(lines.iter().copied());
        let texts = texts.chain(members.iter().map(|&member| nodes[member].name.as_str()));
        digests.push(Digest::of(texts.map(str::as_bytes).chain(first_line)));
    }
    let file = owned.iter().take(1).flatten().copied().chain(digests.iter().map(|digest| digest.0.as_str()));
    digests.insert(0, Digest::of(file.map(str::as_bytes)));

    let parts = nodes.into_iter().zip(owned).zip(members).zip(digests);
    parts.map(|(((node, lines), members), digest)| Subject { node, lines, members, digest }).collect()
}

/// A field or an enum's member is described with its type, and a route by its handler.
fn is_described(kind: Kind) -> bool {
    use Kind::*;
    let is_type = matches!(kind, Class | Struct | Enum | Interface | Trait | Alias);
    is_type || matches!(kind, File | Module | Function | Method | Constructor | Macro | Property | Variable | Constant)
}

/// A community as a subject: its files outside tests, largest first.
pub(crate) struct Group {
    pub(crate) files: Vec<Node>,
    pub(crate) digest: Digest,
}

impl Group {
    pub(crate) fn of(graph: &Graph, community: CommunityId) -> Result<Self> {
        let files = graph.community_files(Some(community), false)?.into_iter().map(|(id, _)| graph.node(id));
        let files: Vec<Node> = files.collect::<Result<_>>()?;
        let mut contents = files.iter().map(|file| graph.file_digest(&file.path)).collect::<Result<Vec<_>>>()?;
        contents.sort_unstable();
        Ok(Self { digest: Digest::of(contents.iter().flatten().map(|digest| digest.as_slice())), files })
    }

    /// Communities are numbered anew by each build, so one is known by a file of its own.
    pub(crate) fn id(path: &str) -> String {
        format!("community of {path}")
    }
}
