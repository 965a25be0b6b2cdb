//! Searching all that a scope imports wholesale: `from shapes import *`, `export * from "./shapes"`, `use shapes::*`.
//!
//! Globs may form cycles, so a search walks them itself, depth first, instead of asking each module in turn. Where the
//! walk would grow long, it asks the module's [`Barrel`], which knows which of the modules behind it bind a name.

use crate::incremental::reads::ReadKey;
use crate::incremental::tables::Purpose;
use crate::lookup::scopes::own_entries;
use crate::{Ask, Decl, Evaluator, FileId, Ty, Unit};
use graphify_facts::{DefId, ExprId, Name, Reach, Space};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

/// How many globs one search follows by itself.
const MAX_WALKED: usize = 16;
const BARREL: Name = Name::fixed("<barrel>");

/// From where a scope is searched.
#[derive(Clone, Copy)]
pub(crate) enum Side {
    Inside,
    Outside,
}

/// What a search through globs came to.
pub(crate) struct Globbed<'a> {
    pub found: Option<Ty<'a>>,
    /// Some of what is imported lies outside the repo.
    pub leaves_repo: bool,
}

/// All that one scope's globs lead to.
#[derive(Default)]
struct Barrel {
    /// The modules that bind each name, in the order of the search.
    binders: FxHashMap<Name, SmallVec<[(FileId, DefId); 1]>>,
    /// The globs of anything but a module, such as an enum or a namespace. Each search reads these for itself.
    others: Vec<(FileId, ExprId)>,
    leaves_repo: bool,
}

struct Walk<'a> {
    /// The globs that are left, the next one last.
    pending: SmallVec<[(&'a Unit<'a>, ExprId); 8]>,
    visited: FxHashSet<Decl<'a>>,
    leaves_repo: bool,
}

impl<'a> Walk<'a> {
    fn from(scope: Decl<'a>) -> Self {
        Self { pending: SmallVec::new(), visited: FxHashSet::from_iter([scope]), leaves_repo: false }
    }

    fn add_globs_of(&mut self, scope: Decl<'a>, side: Side, space: Space) {
        let is_seen = match side {
            Side::Inside => Reach::inside,
            Side::Outside => Reach::outside,
        };
        let globs = scope.entries(Name::GLOB).iter().filter(|glob| glob.space.meets(space) && is_seen(glob.reach));
        self.pending.extend(globs.rev().map(|glob| (scope.unit, glob.value)));
    }
}

fn is_outside_repo(source: Ty<'_>) -> bool {
    matches!(source, Ty::External(..) | Ty::Library(_))
}

impl<'a> Evaluator<'a> {
    pub(crate) fn through_globs(&self, scope: Decl<'a>, ask: Ask<'a>, side: Side) -> Globbed<'a> {
        if scope.entries(Name::GLOB).is_empty() {
            return Globbed { found: None, leaves_repo: false };
        }
        let mut walk = Walk::from(scope);
        let mut found = self.follow_globs(scope, side, ask, &mut walk);
        while found.is_none()
            && let Some((unit, glob)) = walk.pending.pop()
        {
            let sources = self.apart(|| self.value(unit, glob));
            found = sources.alternatives().iter().find_map(|&source| self.search_source(source, ask, &mut walk));
        }
        Globbed { found, leaves_repo: walk.leaves_repo }
    }

    fn search_source(&self, source: Ty<'a>, ask: Ask<'a>, walk: &mut Walk<'a>) -> Option<Ty<'a>> {
        walk.leaves_repo |= is_outside_repo(source);
        match source {
            Ty::Module(module) if walk.visited.insert(module) => {
                self.bound_in(module, ask).or_else(|| self.follow_globs(module, Side::Outside, ask, walk))
            }
            Ty::Namespace(namespace) => self.published(namespace, ask),
            Ty::Type(_) | Ty::Instance(..) => self.find_member(source, ask),
            _ => None,
        }
    }

    fn bound_in(&self, module: Decl<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
        self.merge(&own_entries(module, ask.name, ask.space, Reach::outside), ask.space)
    }

    /// Adds the globs of `scope` to the walk, or else searches its barrel.
    fn follow_globs(&self, scope: Decl<'a>, side: Side, ask: Ask<'a>, walk: &mut Walk<'a>) -> Option<Ty<'a>> {
        let globs = scope.entries(Name::GLOB).len();
        let is_long = globs > 0 && globs + walk.pending.len() + walk.visited.len() > MAX_WALKED;
        // A glob's own path may be looked up through globs, so making a barrel must not need one.
        let Some(file) = scope.unit.file.filter(|_| is_long && self.purpose == Purpose::File) else {
            walk.add_globs_of(scope, side, ask.space);
            return None;
        };
        let (id, space) = (scope.id, ask.space);
        let variety = Name(u64::from(space.bits()) << 1 | side as u64);
        let question = BARREL.child(Name(scope.def().key.0.into())).child(variety);
        let barrel = self.table(file, question, |ev, unit| ev.barrel(unit.decl(id), side, space));

        walk.leaves_repo |= barrel.leaves_repo;
        walk.pending.extend(barrel.others.iter().rev().filter_map(|&(file, glob)| Some((self.unit(file)?, glob))));
        self.files.reads.record(ReadKey::any_entry(ask.name));
        barrel.binders.get(&ask.name)?.iter().find_map(|&(file, id)| {
            let module = self.unit(file)?.decl(id);
            if walk.visited.insert(module) { self.bound_in(module, ask) } else { None }
        })
    }

    /// Which names the modules bind is read unrecorded, since each search records [`ReadKey::any_entry`] for its own.
    /// So a function that is added to one module disturbs only those that asked for its name.
    fn barrel(&self, scope: Decl<'a>, side: Side, space: Space) -> Barrel {
        let (mut barrel, mut walk) = (Barrel::default(), Walk::from(scope));
        walk.add_globs_of(scope, side, space);
        while let Some((unit, glob)) = walk.pending.pop() {
            self.next_site();
            for &source in self.value(unit, glob).alternatives() {
                barrel.leaves_repo |= is_outside_repo(source);
                match source {
                    Ty::Module(module) if let Some(file) = module.unit.file => {
                        if !walk.visited.insert(module) {
                            continue;
                        }
                        for entries in module.unit.facts.scope(module.id).chunk_by(|a, b| a.name == b.name) {
                            barrel.binders.entry(entries[0].name).or_default().push((file, module.id));
                        }
                        walk.add_globs_of(module, Side::Outside, space);
                    }
                    Ty::Module(_) | Ty::Namespace(_) | Ty::Type(_) | Ty::Instance(..) => {
                        barrel.others.extend(unit.file.map(|file| (file, glob)));
                    }
                    _ => {}
                }
            }
        }
        barrel
    }
}
