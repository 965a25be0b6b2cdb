//! Looking a name up in scopes, modules and shared namespaces.

use crate::infer::Tys;
use crate::lookup::globs::{Globbed, Side};
use crate::{Ask, Candidate, Decl, Evaluator, Members, Ty, Unit};
use graphify_facts::{Entry, Expr, Flags, Kind, Name, Reach, Space};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

/// How many equally near files may define one shared name before it counts as unknown.
const MAX_TWINS: usize = 4;
/// A name with more meanings than this is unknown, since each of its calls would weigh them all.
pub const MAX_OVERLOADS: usize = 512;

/// Entries, each with the unit that it stands in.
pub(crate) type Found<'a> = SmallVec<[(&'a Unit<'a>, &'a Entry); 4]>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum ScopeQuestion<'a> {
    Inside(Decl<'a>, Name, Space),
    Outside(Decl<'a>, Name, Space),
    /// A name in a shared namespace, as the unit of this root sees it.
    Shared(Decl<'a>, Name, Space),
}

impl<'a> Evaluator<'a> {
    /// What a plain name means in `scope`.
    pub fn look_up(&self, scope: Decl<'a>, name: Name, space: Space) -> Option<Ty<'a>> {
        let (unit, style) = (scope.unit, scope.unit.rules.style());
        for around in scope.outwards() {
            let kind = around.kind();
            let found = match style.members {
                _ if !kind.has_members() => self.in_scope(around, name, space),
                Members::Implicit => self
                    .find_member(self.this(around), Ask { unit, name, space })
                    .or_else(|| self.in_scope(around, name, space)),
                Members::InTypeBody if around == scope => self.in_scope(around, name, space),
                _ => None,
            };
            if found.is_some() {
                return found;
            }
            if kind == Kind::Module && !style.modules_nest {
                break;
            }
        }
        let found = unit.rules.global(self, scope, name, space);
        let added = || self.frameworks().iter().find_map(|framework| framework.global(self, scope, name, space));
        if is_outside(found) { added().or(found) } else { found }
    }

    /// What a name means in the library stubs of `unit`'s language.
    pub fn builtin(&self, unit: &'a Unit<'a>, name: Name, space: Space) -> Option<Ty<'a>> {
        let library = self.library(unit)?;
        let entries = library.root().entries(name).iter().filter(|entry| entry.space.meets(space));
        let question = ScopeQuestion::Outside(library.root(), name, space);
        self.memoised(&self.scopes, question, None, || self.merge(&entries.map(|e| (library, e)).collect(), space))
    }

    /// The definition of a type in the library stubs.
    pub fn builtin_type(&self, unit: &'a Unit<'a>, name: Name) -> Option<Decl<'a>> {
        match self.builtin(unit, name, Space::TYPE)? {
            Ty::Type(value) => value.class(),
            _ => None,
        }
    }

    /// What one scope binds a name to, for the code inside it.
    pub fn in_scope(&self, scope: Decl<'a>, name: Name, space: Space) -> Option<Ty<'a>> {
        let is_shared = scope.def().shared != Name::NONE && !scope.kind().has_members();
        if !is_shared && scope.entries(name).is_empty() && scope.entries(Name::GLOB).is_empty() {
            return None;
        }
        self.memoised(&self.scopes, ScopeQuestion::Inside(scope, name, space), None, || {
            let own = own_entries(scope, name, space, Reach::inside);
            let ask = Ask { unit: scope.unit, name, space };
            let shared = || match scope.kind() {
                Kind::Namespace => self.in_namespace(scope.def().shared, ask),
                _ => self.published(scope.def().shared, ask),
            };
            let is_elsewhere_too = is_shared && own.iter().all(|&(unit, entry)| is_incomplete(unit, entry));
            (is_elsewhere_too.then(shared).flatten())
                .or_else(|| self.merge(&own, space))
                .or_else(|| self.through_globs(scope, ask, Side::Inside).found)
        })
    }

    /// What a module gives to those who ask it for a name.
    pub fn exported(&self, module: Decl<'a>, name: Name, space: Space) -> Option<Ty<'a>> {
        self.memoised(&self.scopes, ScopeQuestion::Outside(module, name, space), None, || {
            self.merge(&own_entries(module, name, space, Reach::outside), space).or_else(|| {
                let ask = Ask { unit: module.unit, name, space };
                let Globbed { found, leaves_repo } = self.through_globs(module, ask, Side::Outside);
                found.or(leaves_repo.then_some(Ty::External(name, &[])))
            })
        })
    }

    /// A member of a shared namespace, or a namespace inside it.
    pub fn in_namespace(&self, namespace: Name, ask: Ask<'a>) -> Option<Ty<'a>> {
        let inner = namespace.child(ask.name);
        self.published(namespace, ask).or_else(|| self.files.exists(inner).then_some(Ty::Namespace(inner)))
    }

    /// What files publish under a name. Where several define the same thing, the nearest to the asker count.
    pub fn published(&self, namespace: Name, ask: Ask<'a>) -> Option<Ty<'a>> {
        let question = ScopeQuestion::Shared(ask.unit.root(), namespace.child(ask.name), ask.space);
        self.memoised(&self.scopes, question, None, || {
            let mut found = self.shared_entries(namespace, ask);
            let is_one_set = found.iter().all(|&(unit, entry)| is_part_of_set(unit, entry));
            if found.len() > 1 && !is_one_set {
                prefer(&mut found, |&(unit, entry)| !defined(unit, entry).is_some_and(|d| d.has(Flags::DECLARATION)));
                let nearest = found.iter().map(|(unit, _)| nearness(ask.unit.path, unit.path)).max();
                found.retain(|(unit, _)| Some(nearness(ask.unit.path, unit.path)) == nearest);
                if found.chunk_by(|a, b| a.0.index == b.0.index).count() > MAX_TWINS {
                    return Some(Ty::Unknown);
                }
            }
            self.merge(&found, ask.space)
        })
    }

    /// Every entry that files publish under a name, in the order of their paths.
    pub fn shared_entries(&self, namespace: Name, ask: Ask<'a>) -> Found<'a> {
        let units = self.files.publishers(namespace, ask.name).into_iter().filter_map(|file| self.unit(file));
        let in_unit = |unit: &'a Unit<'a>| unit.shared(namespace, ask.name).iter().take(weighed(ask.name));
        let entries = units.flat_map(|unit| in_unit(unit).map(move |entry| (unit, entry)));
        entries.filter(|(_, entry)| entry.space.meets(ask.space)).collect()
    }

    /// What a name with these entries means.
    pub(crate) fn merge(&self, entries: &Found<'a>, space: Space) -> Option<Ty<'a>> {
        let mut entries = entries.clone();
        prefer(&mut entries, |(_, entry)| entry.declared);
        self.combine(entries.iter().filter_map(|&(unit, entry)| self.entry_value(unit, entry, space)))
    }

    /// What an entry gives when it is asked for in `space`.
    pub fn entry_value(&self, unit: &'a Unit<'a>, entry: &Entry, space: Space) -> Option<Ty<'a>> {
        let Expr::Import { from, name } = unit.expr(entry.value) else {
            return Some(self.find(unit, entry.value).unwrap_or_else(|| self.value(unit, entry.value)));
        };
        let from = self.value(unit, from);
        let member = |space| self.deeper(|| self.member(from, Ask { unit, name, space })).flatten();
        // An import of something that is gone still hides the scopes around it. One of another space does not.
        member(space).or_else(|| (space == Space::ALL || member(Space::ALL).is_none()).then_some(Ty::Unknown))
    }

    /// Joins the meanings of one name: functions into one set, and the rest into a union.
    pub fn combine(&self, meanings: impl IntoIterator<Item = Ty<'a>>) -> Option<Ty<'a>> {
        let mut meanings: Tys<'a> = meanings.into_iter().take(MAX_OVERLOADS + 1).collect();
        if meanings.len() <= 1 {
            return meanings.pop();
        }
        let is_crowded = meanings.len() > MAX_OVERLOADS;
        let class = |ty: &Ty<'a>| if let Ty::Type(value) = ty { value.class() } else { None };
        prefer(&mut meanings, |ty| !class(ty).is_some_and(|decl| decl.has(Flags::DECLARATION)));
        if let Some(first_part) = meanings.iter().find(|ty| class(ty).is_some_and(|decl| decl.has(Flags::OPEN))) {
            return Some(*first_part);
        }
        if is_crowded {
            return Some(Ty::Unknown);
        }
        let mut defs = SmallVec::<[Candidate<'a>; 4]>::new();
        let mut seen = FxHashSet::default();
        meanings.retain(|ty| {
            let Ty::Defs(more) = ty else { return true };
            defs.extend(more.iter().filter(|bound| seen.insert(bound.decl)).copied());
            false
        });
        let defs = (!defs.is_empty()).then(|| Ty::Defs(self.list(&defs)));
        Some(self.union(defs.into_iter().chain(meanings)))
    }
}

pub(crate) fn own_entries<'a>(scope: Decl<'a>, name: Name, space: Space, seen: fn(Reach) -> bool) -> Found<'a> {
    let entries = scope.entries(name).iter().filter(|entry| entry.space.meets(space) && seen(entry.reach));
    entries.take(weighed(name)).map(|entry| (scope.unit, entry)).collect()
}

/// How many of one file's entries of a name are read: enough to tell that they are too many, and every glob.
fn weighed(name: Name) -> usize {
    if name == Name::GLOB { usize::MAX } else { MAX_OVERLOADS + 1 }
}

/// Whether a look-up found nothing that the repo or the stubs define, which leaves it to a framework.
pub(crate) fn is_outside(found: Option<Ty<'_>>) -> bool {
    match found {
        Some(Ty::Defs([first, ..])) => first.decl.unit.origin == crate::Origin::Dependency,
        _ => matches!(found, None | Some(Ty::Unknown | Ty::External(..) | Ty::Library(_))),
    }
}

/// Keeps the items that pass `test`, if any do.
pub(crate) fn prefer<A: smallvec::Array>(items: &mut SmallVec<A>, test: impl Fn(&A::Item) -> bool) {
    if items.len() > 1 && items.iter().any(&test) {
        items.retain(|item| test(item));
    }
}

/// The definition that an entry binds, if it binds one directly.
pub(crate) fn defined<'a>(unit: &'a Unit<'a>, entry: &Entry) -> Option<Decl<'a>> {
    match unit.expr(entry.value) {
        Expr::Def(id) => Some(unit.decl(id)),
        _ => None,
    }
}

/// Whether an entry is an overload or a part of an open type, which its namesakes complete rather than replace.
fn is_part_of_set<'a>(unit: &'a Unit<'a>, entry: &Entry) -> bool {
    defined(unit, entry)
        .is_some_and(|decl| decl.has(Flags::OPEN) || (decl.kind().is_callable() && unit.rules.style().overloads))
}

/// Whether other files may have more to say about a published entry.
fn is_incomplete<'a>(unit: &'a Unit<'a>, entry: &Entry) -> bool {
    entry.reach.outside()
        && (is_part_of_set(unit, entry) || defined(unit, entry).is_some_and(|decl| decl.has(Flags::DECLARATION)))
}

/// How many leading parts two paths share.
pub fn nearness(a: &str, b: &str) -> usize {
    a.split('/').zip(b.split('/')).take_while(|(a, b)| a == b).count()
}
