//! The walk from a change back to the tests that can set it going.

use std::collections::VecDeque;

use graphify_index::{Direction, Graph, Kind, Link, Node, NodeId, Relation, Result};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Seeds;
use super::cases::{self, Cases};
use crate::deadline::Deadline;
use crate::dispatch::{DirectCallers, reachable};
use crate::impact::readers::is_template;

/// A change that this many definitions outside tests depend on, or this many in all, is one for the whole suite.
const MAX_CODE_VISITS: usize = 3_000;
const MAX_VISITS: usize = 20_000;

const USES: &[Relation] =
    &[Relation::Calls, Relation::Instantiates, Relation::References, Relation::Inherits, Relation::Implements];
const IMPORTS: &[Relation] = &[Relation::Imports, Relation::ImportsFrom, Relation::ReExports];
const SUBTYPES: &[Relation] = &[Relation::Inherits, Relation::Implements];

pub(super) struct Reach {
    /// Those that resolved references lead from, then the possible ones, each nearest first.
    pub tests: Vec<Node>,
    /// How many of `tests` are of the first kind.
    pub sure: usize,
    /// Where a chain of dependants ends outside tests: at an entry point, or at what no known call leads to.
    pub entries: Vec<Node>,
    /// Why the walk did not come to its end.
    pub stop: Option<Stop>,
}

#[derive(Clone, Copy)]
pub(super) enum Stop {
    Size,
    Time,
}

/// Whether a walk goes on along possible calls, once the resolved ones have run out.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Guesses {
    Followed,
    Ignored,
}

impl Reach {
    pub fn of(
        graph: &Graph,
        cases: &mut Cases<'_>,
        seeds: &Seeds<'_>,
        guesses: Guesses,
        deadline: Deadline,
    ) -> Result<Self> {
        let mut walk = Walk {
            graph,
            cases,
            deadline,
            seen: FxHashSet::default(),
            queue: VecDeque::new(),
            code_visits: 0,
            bases: FxHashMap::default(),
            doubtful: seeds.at_risk.clone(),
            named: Vec::new(),
            names: FxHashSet::default(),
            tests: Vec::new(),
            entries: Vec::new(),
        };
        seeds.changed.iter().for_each(|node| walk.follow(node.id));
        for node in seeds.changed.iter().filter(|node| !node.kind.is_callable() && !node.kind.holds_value()) {
            let inner = reachable(graph, node.id, Direction::Out, &[Relation::Contains, Relation::Method])?;
            for id in inner {
                // A diff says itself which of a file's routes it changed.
                if graph.node(id)?.kind == Kind::Route { walk.doubtful.push(id) } else { walk.follow(id) }
            }
        }
        let mut stop = walk.drain()?;
        let (sure, entries) = (walk.tests.len(), std::mem::take(&mut walk.entries));
        while guesses == Guesses::Followed && stop.is_none() && walk.follow_doubts()? {
            stop = walk.drain()?;
        }
        Ok(Self { tests: walk.tests, sure, entries, stop })
    }
}

struct Walk<'w, 'g> {
    graph: &'w Graph,
    cases: &'w mut Cases<'g>,
    deadline: Deadline,
    seen: FxHashSet<NodeId>,
    queue: VecDeque<NodeId>,
    code_visits: usize,
    /// The overridden methods whose callers have been followed, and whether they have any.
    bases: FxHashMap<NodeId, bool>,
    /// Where to go on from once the surer ways have run out.
    doubtful: Vec<NodeId>,
    /// The definitions whose possible callers are to be followed then.
    named: Vec<Node>,
    /// What has been in `named`: a name, a kind and a file extension.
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
    fn drain(&mut self) -> Result<Option<Stop>> {
        while let Some(id) = self.queue.pop_front() {
            if self.code_visits >= MAX_CODE_VISITS || self.seen.len() - self.queue.len() > MAX_VISITS {
                return Ok(Some(Stop::Size));
            } else if self.deadline.has_passed() {
                return Ok(Some(Stop::Time));
            }
            self.visit(self.graph.node(id)?)?;
        }
        Ok(None)
    }

    /// Queues what may lead to the visited definitions. Says whether there is any.
    fn follow_doubts(&mut self) -> Result<bool> {
        std::mem::take(&mut self.doubtful).into_iter().for_each(|id| self.follow(id));
        for node in std::mem::take(&mut self.named) {
            if self.seen.len() > MAX_VISITS || self.deadline.has_passed() {
                // The next `drain` says why it goes no further.
                self.queue.push_back(node.id);
                break;
            }
            self.graph.possible_callers(&node, MAX_VISITS)?.rows.into_iter().for_each(|call| self.follow(call.caller));
        }
        Ok(!self.queue.is_empty())
    }

    fn visit(&mut self, node: Node) -> Result<()> {
        self.code_visits += usize::from(!node.is_test);
        let is_used = self.follow_users(&node)?;
        let around = self.cases.around(&node)?;
        // A function runs what it defines, or hands it to something that will.
        let definer = around.iter().find(|outer| outer.kind.is_callable());
        if let Some(definer) = definer {
            self.follow(definer.id);
        }
        if definer.is_none() && self.cases.is_runnable(&node)? {
            if let Some(class) = around.first().filter(|outer| outer.kind.is_type()) {
                // Subclasses run the tests that they inherit.
                self.follow_sources(class.id, SUBTYPES)?;
            }
            if self.cases.is_collected(&node)? {
                self.tests.push(node);
            }
            return Ok(());
        }
        let name = || (node.name.clone(), node.kind, cases::extension(&node.path).to_owned());
        if node.kind != Kind::File && self.names.insert(name()) {
            self.named.push(node.clone());
        }
        if let (None, Some(parent)) = (definer, around.first()) {
            self.follow_unseen_callers(&node, parent, is_used)?;
        }
        let is_run = node.kind.is_callable() || node.kind.is_type() || node.kind == Kind::File;
        let is_dead_end = is_run && definer.is_none() && (!is_used || cases::is_operator(&node));
        if !node.is_test && (is_dead_end || node.kind == Kind::Route) {
            self.entries.push(node);
        }
        Ok(())
    }

    /// Says whether there are any.
    fn follow_sources(&mut self, id: NodeId, relations: &[Relation]) -> Result<bool> {
        let links = self.graph.links_of(id, Direction::In, relations)?;
        links.iter().for_each(|link| self.follow(link.source));
        Ok(!links.is_empty())
    }

    /// Follows what uses `node`, or a method that it overrides. Says whether anything does, beyond naming it.
    fn follow_users(&mut self, node: &Node) -> Result<bool> {
        if node.kind == Kind::File {
            // Importing a file, or anything from it, runs its top level, and a template is called.
            return Ok(self.follow_sources(node.id, IMPORTS)? | self.follow_sources(node.id, &[Relation::Calls])?);
        }
        let mut links = self.graph.links_of(node.id, Direction::In, USES)?;
        links.retain(|link| link.source != node.id);
        if node.kind == Kind::Route {
            self.set_forms_aside(&mut links)?;
        }
        let mut is_used = self.follow_links(&links)?;
        if matches!(node.kind, Kind::Method | Kind::Property) {
            for base in reachable(self.graph, node.id, Direction::Out, &[Relation::Overrides])? {
                if !self.bases.contains_key(&base) {
                    let direct = DirectCallers::of(self.graph, base)?;
                    let mut calls = self.graph.links_of(base, Direction::In, USES)?;
                    calls.retain(|call| !direct.include(call.source));
                    let is_called = self.follow_links(&calls)?;
                    self.bases.insert(base, is_called);
                }
                is_used |= self.bases.get(&base) == Some(&true);
            }
        }
        Ok(is_used)
    }

    /// Rendering a page does not submit its forms, though a test in a browser may.
    fn set_forms_aside(&mut self, requests: &mut Vec<Link>) -> Result<()> {
        for request in std::mem::take(requests) {
            let asker = self.graph.node(request.source)?;
            if is_template(&asker.path) { self.doubtful.push(asker.id) } else { requests.push(request) }
        }
        Ok(())
    }

    fn follow_links(&mut self, links: &[Link]) -> Result<bool> {
        let mut is_used = false;
        for link in links {
            // A file's top level that only names a definition is most often exporting or registering it.
            let is_named = link.relation == Relation::References && link.source == link.source.file();
            if is_named && !self.graph.node(link.source)?.is_test {
                self.doubtful.push(link.source);
            } else {
                is_used = true;
                self.follow(link.source);
            }
        }
        Ok(is_used)
    }

    /// Goes on from what a runner, a library or the language calls with no call written for it.
    fn follow_unseen_callers(&mut self, node: &Node, parent: &Node, is_used: bool) -> Result<()> {
        if cases::is_set_up(node, is_used) {
            self.follow(parent.id);
        } else if node.kind.is_callable() && (!is_used || cases::is_operator(node)) {
            // Whoever holds a value of a type can have its methods called.
            let owners = self.graph.links_of(node.id, Direction::In, &[Relation::Method])?;
            self.doubtful.extend(owners.into_iter().map(|link| link.source));
            self.doubtful.extend(node.is_test.then_some(parent.id));
        }
        Ok(())
    }
}
