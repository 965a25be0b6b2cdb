//! The plain data that a stored graph is read as.

use std::cmp::Reverse;

use graphify_facts::{Arity, Confidence, Kind, Relation, TestRole, Through, Visibility};
use serde::{Deserialize, Serialize};

use crate::NodeId;

/// A community's number: 0 is the largest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct CommunityId(pub u32);

/// A file or a definition.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Node {
    pub id: NodeId,
    /// The definition or file that encloses it in the text; `None` for a file.
    pub parent: Option<NodeId>,
    /// Relative to the repo, with `/`.
    pub path: String,
    /// `wsgi_app`, or a file's name.
    pub name: String,
    /// `Flask.wsgi_app`.
    pub qualified: String,
    /// Tells apart definitions of one qualified name in one file; 0 for the first.
    pub overload: u32,
    pub kind: Kind,
    /// The line of the name. Lines start at 1.
    pub line: u32,
    pub start_line: u32,
    /// Inclusive.
    pub end_line: u32,
    pub signature: String,
    pub doc: String,
    pub is_test: bool,
    pub test_role: Option<TestRole>,
    /// `None` in a file added since the last build.
    pub community: Option<CommunityId>,
    /// Resolved links that start or end here, counting one for each source, target and relation.
    pub degree: u32,
    /// Those of the links that end here and mean a use: all but `contains` and `method`.
    pub uses: u32,
    pub visibility: Visibility,
    /// How many arguments a function takes.
    pub arity: Option<Arity>,
}

impl Node {
    /// The label in `graph.json`: `url_for()`, `.wsgi_app()`, `Flask` or `app.py`.
    pub fn label(&self) -> String {
        match self.kind {
            Kind::Function | Kind::Macro => format!("{}()", self.name),
            Kind::Method | Kind::Constructor | Kind::Property => format!(".{}()", self.name),
            _ => self.name.clone(),
        }
    }

    /// The id in `graph.json`: a file's path, or `path::qualified`, with `#n` after an overload.
    pub fn export_id(&self) -> String {
        let path = self.path.replace('%', "%25").replace(':', "%3A");
        if self.kind == Kind::File {
            return path;
        }
        // A name may itself end like an overload's suffix, and must not take that overload's id.
        let looks_numbered = self.qualified.trim_end_matches(|c: char| c.is_ascii_digit()).ends_with('#');
        if self.overload > 0 || looks_numbered {
            format!("{path}::{}#{}", self.qualified, self.overload)
        } else {
            format!("{path}::{}", self.qualified)
        }
    }

    /// For each of a file's first `lines` lines, the index in `nodes` of the innermost definition around it. `nodes`
    /// is what [`crate::Store::nodes_in_file`] gives, so 0 is the file. Of those that share their lines, the first has them.
    pub fn line_owners(nodes: &[Self], lines: usize) -> Vec<usize> {
        Self::line_owners_among(nodes, lines, |_| true)
    }

    /// The same, where a definition that is not `eligible` leaves its lines to the one around it.
    pub fn line_owners_among(nodes: &[Self], lines: usize, eligible: impl Fn(&Self) -> bool) -> Vec<usize> {
        let definitions = nodes.iter().enumerate().filter(|(_, node)| node.kind != Kind::File && eligible(node));
        let mut outer_first: Vec<_> = definitions.collect();
        outer_first.sort_by_key(|&(index, node)| Reverse((node.end_line.saturating_sub(node.start_line), index)));
        let mut owners = vec![0; lines];
        for (index, node) in outer_first {
            let span = node.start_line.saturating_sub(1) as usize..lines.min(node.end_line as usize);
            owners.get_mut(span).unwrap_or_default().fill(index);
        }
        owners
    }
}

/// Which way to follow edges from a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// To the nodes that call, import or contain it.
    In,
    /// To the nodes that it calls, imports or contains.
    Out,
}

impl Direction {
    pub fn opposite(self) -> Self {
        match self {
            Self::In => Self::Out,
            Self::Out => Self::In,
        }
    }
}

/// One resolved reference. A function that calls another three times has three.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edge {
    pub source: NodeId,
    pub target: NodeId,
    pub relation: Relation,
    pub confidence: Confidence,
    /// What carries a call that a framework makes.
    pub through: Option<Through>,
    /// The file in which the reference is written.
    pub path: String,
    pub line: u32,
}

/// All the edges of one source, target and relation, with the confidence of the surest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link {
    pub source: NodeId,
    pub target: NodeId,
    pub relation: Relation,
    pub confidence: Confidence,
}

impl Link {
    /// The node reached by following this link in `direction`.
    pub fn far_end(self, direction: Direction) -> NodeId {
        match direction {
            Direction::In => self.source,
            Direction::Out => self.target,
        }
    }
}

/// The first rows of a longer list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Page<T> {
    pub rows: Vec<T>,
    /// The length of the whole list.
    pub total: usize,
}

/// A cluster of files that mostly refer to each other, as of the last build.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Community {
    pub id: CommunityId,
    /// Its main folder and its hubs.
    pub label: String,
    pub files: u32,
    pub nodes: u32,
}

/// A graph in figures. It is stored whole, so reading it costs one row.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summary {
    /// Source files in the graph.
    pub files: u64,
    pub nodes: u64,
    pub links: LinkCounts,
    pub communities: u64,
    /// The ten best-connected definitions outside tests.
    pub hubs: Vec<Hub>,
    /// Largest first.
    pub languages: Vec<LanguageShare>,
    pub call_sites: CallSites,
    /// How many files and folders were left out for a reason other than an ignore rule.
    pub skipped: u64,
    pub partly_read: u64,
    /// The first 50 of those two kinds, skipped ones first. [`crate::Store::file_notes`] has them all.
    pub notes: Vec<FileNote>,
    /// How many files of each extension no front end reads, the commonest first, as of the last build.
    pub unread: Vec<(String, u64)>,
    /// When a build last had anything to do, in Unix milliseconds.
    pub built_at: u64,
    /// `HEAD` at that time, if the repo is in git.
    pub commit: Option<String>,
    /// Whether refreshes have changed the graph since, so that communities and exports are behind it.
    pub changed_since_build: bool,
}

/// Links by confidence.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LinkCounts {
    pub extracted: u64,
    pub inferred: u64,
    /// These exist only in `graph.json`, so this counts the last export's.
    pub ambiguous: u64,
}

impl LinkCounts {
    pub fn total(&self) -> u64 {
        self.extracted + self.inferred + self.ambiguous
    }
}

/// What became of the calls in the source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CallSites {
    pub resolved: u64,
    /// Known to leave the repo.
    pub external: u64,
    pub unknown: u64,
}

/// One of the best-connected definitions.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hub {
    pub label: String,
    pub qualified: String,
    pub path: String,
    pub start_line: u32,
    pub end_line: u32,
    pub degree: u32,
}

/// How much of a graph is in one language.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LanguageShare {
    pub name: String,
    pub files: u64,
    pub nodes: u64,
}

/// Why a file or folder is missing from the graph, wholly or in part.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileNote {
    /// A folder's path ends with `/`.
    pub path: String,
    /// `true` if none of it was read.
    pub skipped: bool,
    pub reason: String,
}
