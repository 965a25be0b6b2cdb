//! The walk from a change back to the tests that can set it going.

use std::collections::VecDeque;

use graphify_index::{Direction, Graph, Kind, Node, NodeId, Relation, Result};
use rustc_hash::FxHashSet;

use super::cases::{self, Cases};
use crate::dispatch::{DirectCallers, reachable};

/// A change that this many definitions depend on is one for the whole suite.
pub(super) const MAX_VISITS: usize = 20_000;

const USES: &[Relation] =
    &[Relation::Calls, Relation::Instantiates, Relation::References, Relation::Inherits, Relation::Implements];
const IMPORTS: &[Relation] = &[Relation::Imports, Relation::ImportsFrom, Relation::ReExports];
const SUBTYPES: &[Relation] = &[Relation::Inherits, Relation::Implements];

pub(super) struct Reach {
    /// Those that resolved references lead from, then the possible ones, each nearest first.
    pub tests: Vec<Node>,
    /// How many of `tests` are of the first kind.
    pub sure: usize,
    /// The functions outside tests that lead to the change, and that no known call leads to.
    pub entries: Vec<Node>,
    /// Whether the walk came to its end within [`MAX_VISITS`].
    pub is_whole: bool,
}

impl Reach {
    pub fn of(graph: &Graph, cases: &mut Cases<'_>, changed: &[Node]) -> Result<Self> {
        let mut walk = Walk {
            graph,
            cases,
            seen: FxHashSet::default(),
            queue: VecDeque::new(),
            doubtful: Vec::new(),
            names: FxHashSet::default(),
            tests: Vec::new(),
            entries: Vec::new(),
        };
        changed.iter().for_each(|node| walk.follow(node.id));
        for node in changed.iter().filter(|node| !node.kind.is_callable()) {
            walk.cases.inside(node)?.iter().for_each(|inner| walk.follow(inner.id));
        }
        let mut is_whole = walk.drain()?;
        let (sure, entries) = (walk.tests.len(), std::mem::take(&mut walk.entries));
        while is_whole && !walk.doubtful.is_empty() {
            std::mem::take(&mut walk.doubtful).into_iter().for_each(|id| walk.follow(id));
            is_whole = walk.drain()?;
        }
        Ok(Self { tests: walk.tests, sure, entries, is_whole })
    }
}

struct Walk<'w, 'g> {
    graph: &'w Graph,
    cases: &'w mut Cases<'g>,
    seen: FxHashSet<NodeId>,
    queue: VecDeque<NodeId>,
    /// Where to go on from once the surer ways have run out.
    doubtful: Vec<NodeId>,
    /// What possible callers have been asked for: a name, a kind and a file extension.
    names: FxHashSet<(String, Kind, String)>,
    tests: Vec<Node>,
    entries: Vec<Node>,
}

impl Walk<'_, '_> {
    fn follow(&mut self, id: NodeId) {
        if self.seen.insert(id) {
            self.queue.push_back(id);
        }
    }

    /// Visits all that is queued, unless that is too much.
    fn drain(&mut self) -> Result<bool> {
        while self.seen.len() - self.queue.len() < MAX_VISITS {
            let Some(id) = self.queue.pop_front() else { return Ok(true) };
            self.visit(self.graph.node(id)?)?;
        }
        Ok(false)
    }

    fn visit(&mut self, node: Node) -> Result<()> {
        let is_used = self.follow_users(&node)?;
        let around = self.cases.around(&node)?;
        // A function runs what it defines, or hands it to something that will.
        let definer = around.iter().find(|outer| outer.kind.is_callable());
        if let Some(definer) = definer {
            self.follow(definer.id);
        }
        if self.cases.is_runnable(&node, &around)? {
            if let Some(class) = around.first().filter(|outer| outer.kind.is_type()) {
                // Subclasses run the tests that they inherit.
                self.follow_sources(class.id, SUBTYPES)?;
            }
            if self.cases.is_collected(&node)? {
                self.tests.push(node);
            }
            return Ok(());
        }
        if node.kind.is_callable() || node.kind.is_type() {
            self.note_possible_callers(&node)?;
        }
        if definer.is_none() {
            self.follow_unseen_callers(node, around.first(), is_used)?;
        }
        Ok(())
    }

    fn follow_sources(&mut self, id: NodeId, relations: &[Relation]) -> Result<()> {
        self.graph.links_of(id, Direction::In, relations)?.into_iter().for_each(|link| self.follow(link.source));
        Ok(())
    }

    /// Follows what uses `node`, or a method that it overrides. Says whether anything does.
    fn follow_users(&mut self, node: &Node) -> Result<bool> {
        if node.kind == Kind::File {
            // Importing a file, or anything from it, runs its top level.
            self.follow_sources(node.id, IMPORTS)?;
            return Ok(true);
        }
        let mut links = self.graph.links_of(node.id, Direction::In, USES)?;
        if matches!(node.kind, Kind::Method | Kind::Property) {
            for base in reachable(self.graph, node.id, Direction::Out, &[Relation::Overrides])? {
                let direct = DirectCallers::of(self.graph, base)?;
                let calls = self.graph.links_of(base, Direction::In, USES)?;
                links.extend(calls.into_iter().filter(|call| !direct.include(call.source)));
            }
        }
        links.retain(|link| link.source != node.id);
        for link in &links {
            // A file's top level that only names a definition is most often exporting or registering it.
            let is_mention = link.relation == Relation::References && {
                let user = self.graph.node(link.source)?;
                user.kind == Kind::File && !user.is_test
            };
            if is_mention { self.doubtful.push(link.source) } else { self.follow(link.source) }
        }
        Ok(!links.is_empty())
    }

    fn note_possible_callers(&mut self, node: &Node) -> Result<()> {
        if self.names.insert((node.name.clone(), node.kind, cases::extension(&node.path).to_owned())) {
            let calls = self.graph.possible_callers(node, MAX_VISITS)?.rows;
            self.doubtful.extend(calls.into_iter().map(|call| call.caller));
        }
        Ok(())
    }

    /// Goes on from what a runner, a library or the language calls with no call written for it.
    fn follow_unseen_callers(&mut self, node: Node, parent: Option<&Node>, is_used: bool) -> Result<()> {
        let Some(parent) = parent else { return Ok(()) };
        if node.is_test && self.cases.is_set_up(&node, is_used) {
            self.follow(parent.id);
        } else if node.kind.is_callable() && (!is_used || cases::is_operator(&node)) {
            // Whoever holds a value of a type can have its methods called.
            let owners = self.graph.links_of(node.id, Direction::In, &[Relation::Method])?;
            self.doubtful.extend(owners.into_iter().map(|link| link.source));
            if node.is_test {
                self.doubtful.push(parent.id);
            } else {
                self.entries.push(node);
            }
        }
        Ok(())
    }
}
