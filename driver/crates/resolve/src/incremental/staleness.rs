//! Which answers an edit changes.
//!
//! Each question that a file can be asked has a fingerprint of its answer. A fingerprint covers whole expression
//! trees, names definitions by their keys, and leaves out lines, so moving code about changes none.

use crate::incremental::reads::{CALLS, EVERY_ENTRY, HEADER, INFERRED, LAYOUT, ReadKey, SETTINGS};
use crate::{FileId, Workspace};
use graphify_facts::{Def, DefId, Entry, Expr, ExprId, Facts, List, Name, Relation, SymbolKey};
use rustc_hash::{FxHashMap, FxHashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

/// A file that was added, edited or removed.
#[derive(Clone, Copy)]
pub struct Change<'c> {
    pub path: &'c str,
    pub before: Option<&'c Facts>,
    pub after: Option<&'c Facts>,
}

/// The questions that `workspace`, in which `changes` have been made, may now answer differently.
pub fn stale_reads(workspace: &dyn Workspace, changes: &[Change<'_>]) -> FxHashSet<ReadKey> {
    let mut stale = FxHashSet::default();
    let mut republished = FxHashSet::default();
    let repo_of = |path: &str| workspace.repos().and_then(|repos| repos.of(path));
    for change in changes {
        let path = Name::of(change.path);
        let published = |facts: Option<&Facts>| facts.into_iter().flat_map(Facts::published).collect::<FxHashSet<_>>();
        let (before, after) = (published(change.before), published(change.after));
        republished.extend(before.symmetric_difference(&after).map(|&key| (key, repo_of(change.path))));
        if let (Some(before), Some(after)) = (change.before, change.after) {
            stale.extend(answers(path, before).symmetric_difference(&answers(path, after)).map(|&(key, _)| key));
        } else {
            // Whoever read this file came by its path or by a key that it published.
            stale.insert(ReadKey::path(path));
        }
    }
    let changed: FxHashSet<FileId> = changes.iter().filter_map(|change| workspace.file(change.path)).collect();
    for (key, repo) in republished {
        stale.insert(ReadKey::publishers(key));
        // A publisher in another repo may be out of the asker's sight.
        if workspace
            .publishers(key)
            .iter()
            .all(|&file| changed.contains(&file) || repo_of(workspace.path(file)) != repo)
        {
            stale.insert(ReadKey::any_publisher(key));
        }
    }
    stale
}

/// Each question that has an answer in a file, with the fingerprint of that answer.
fn answers(path: Name, facts: &Facts) -> FxHashSet<(ReadKey, u64)> {
    let prints = Prints::of(facts);
    let mut answers = FxHashMap::<ReadKey, u64>::default();
    let mut add = |key, print: u64| {
        let answer = answers.entry(key).or_default();
        *answer = hash((*answer, print, facts.language));
    };
    add(ReadKey::in_file(path, SETTINGS), hash(&facts.manifest));
    for def in &facts.defs {
        add(ReadKey::in_def(path, def.key, HEADER), prints.header(def));
        add(ReadKey::in_def(path, def.key, INFERRED), prints.expr(def.inferred));
    }
    for entry in &facts.entries {
        add(ReadKey::any_entry(entry.name), prints.key(entry.scope).0.into());
        for question in [entry.name, EVERY_ENTRY] {
            add(ReadKey::in_def(path, prints.key(entry.scope), question), prints.entry(entry));
        }
    }
    for entry in &facts.shared {
        add(ReadKey::in_file(path, entry.name), prints.entry(entry));
    }
    add(ReadKey::in_file(path, LAYOUT), hash(&prints.exprs));
    for site in facts.sites.iter().filter(|site| site.relation == Relation::Calls) {
        let print = hash((prints.key(site.owner), prints.key(site.scope), prints.expr(site.expr)));
        facts.outwards(site.scope).for_each(|around| add(ReadKey::in_def(path, prints.key(around), CALLS), print));
    }
    for flow in &facts.flows {
        add(
            ReadKey::in_file(path, flow.key),
            hash((prints.key(flow.scope), prints.expr(flow.target), prints.expr(flow.value))),
        );
    }
    answers.into_iter().collect()
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// The fingerprints of a file's expressions.
struct Prints<'f> {
    facts: &'f Facts,
    exprs: Vec<u64>,
}

impl<'f> Prints<'f> {
    fn of(facts: &'f Facts) -> Self {
        let mut prints = Self { facts, exprs: Vec::with_capacity(facts.exprs.len()) };
        for &expr in &facts.exprs {
            prints.exprs.push(hash((std::mem::discriminant(&expr), prints.operands(expr))));
        }
        prints
    }

    fn operands(&self, expr: Expr) -> u64 {
        match expr {
            Expr::Unknown | Expr::Nothing => 0,
            Expr::Name { scope, name, space } => hash((self.key(scope), name, space)),
            Expr::Member { of, name, space } => hash((self.expr(of), name, space)),
            Expr::Import { from, name } => hash((self.expr(from), name)),
            Expr::Def(def) | Expr::This(def) | Expr::Super(def) | Expr::Context(def) => hash(self.key(def)),
            Expr::Module(index) => hash(self.facts.specifiers.get(index as usize)),
            Expr::Namespace(name) | Expr::Builtin(name) | Expr::Str(name) => name.0,
            Expr::Param { def, index } => hash((self.key(def), index)),
            Expr::Expected { call: of, index } | Expr::Item { of, index } => hash((self.expr(of), index)),
            Expr::Call { callee, args, type_args } => hash((self.expr(callee), self.args(args), self.items(type_args))),
            Expr::Instance { of, args } => hash((self.expr(of), self.args(args))),
            Expr::TypeOf(of) | Expr::Element(of) => self.expr(of),
            Expr::Tuple(items) | Expr::Union(items) | Expr::Intersection(items) | Expr::Concat(items) => {
                self.items(items)
            }
            Expr::Record(items) => self.args(items),
            Expr::Sourced { ty, source } => hash((self.expr(ty), self.expr(source))),
            Expr::Narrow { value: a, to: b } | Expr::Exclude { value: a, without: b } | Expr::Or(a, b) => {
                hash((self.expr(a), self.expr(b)))
            }
            Expr::Assigned { written, value } => hash((self.expr(written), self.expr(value))),
            Expr::Op { op, operands } => hash((op, self.items(operands))),
        }
    }

    fn key(&self, def: DefId) -> SymbolKey {
        self.facts.def(def).key
    }

    fn expr(&self, expr: ExprId) -> u64 {
        self.exprs.get(expr.0 as usize).copied().unwrap_or_default()
    }

    fn items(&self, list: List) -> u64 {
        self.facts.items(list).iter().fold(0, |print, &item| hash((print, self.expr(item))))
    }

    fn args(&self, list: List) -> u64 {
        self.facts.args(list).iter().fold(0, |print, arg| hash((print, arg.label, self.expr(arg.value))))
    }

    fn entry(&self, entry: &Entry) -> u64 {
        let Entry { scope, name, space, reach, is_static, declared, value } = *entry;
        hash((self.key(scope), name, space, reach, is_static, declared, self.expr(value)))
    }

    fn header(&self, def: &Def) -> u64 {
        let params = self.facts.params(def.params).iter();
        let params = params.fold(0, |print, param| {
            let details = (self.expr(param.ty), self.expr(param.default), self.items(param.decorators));
            hash((print, param.name, param.passing, details))
        });
        let place = (def.name, def.kind, def.flags, def.shared, self.key(def.parent), def.node.map(|id| self.key(id)));
        hash((
            place,
            params,
            self.items(def.generics),
            self.items(def.bases),
            self.items(def.decorators),
            self.expr(def.ty),
            self.expr(def.context),
        ))
    }
}
