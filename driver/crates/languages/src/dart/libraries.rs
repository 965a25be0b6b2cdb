//! Which top-level names a file sees: those of its library's parts, and those that imports and exports let through.
//!
//! Each directive is an entry of the file, or of the hidden module that stands for an import's prefix.

use super::vocabulary::{FAMILY, Operation};
use graphify_facts::{Expr, ExprId, Name};
use graphify_resolve::{Ask, Decl, Evaluator, FileId, Ty, Unit};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeSet, VecDeque};

/// A library with more exports than this has a table of where they lead.
const MAX_WALKED: usize = 16;

pub const IMPORT: Name = Name::fixed("<import>");
/// Every import, with a prefix or without, since each brings its extensions.
pub const ANY_IMPORT: Name = Name::fixed("<any import>");
pub const EXPORT: Name = Name::fixed("<export>");
pub const PART: Name = Name::fixed("<part>");
pub const PART_OF: Name = Name::fixed("<part of>");
/// Where a library publishes the paths of its parts, for those that do not give its URI.
pub const PARTS: Name = FAMILY.child(Name::fixed("<parts>"));
/// Where files publish their top-level names, so that no import is followed for a name that the repo lacks.
pub const TOP_LEVEL: Name = FAMILY.child(Name::fixed("<top level>"));

/// The main file of the library that `unit` belongs to.
pub fn library_of<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>) -> Decl<'a> {
    let owner = unit.root().entries(PART_OF).first().and_then(|entry| {
        let listing = || ev.unit(*ev.files.publishers(PARTS, Name::of(unit.path)).first()?).map(Unit::root);
        target(ev, unit, entry.value, Name::NONE).or_else(listing)
    });
    owner.unwrap_or(unit.root())
}

/// The file that a directive leads to, if its combinators let `name` through.
fn target<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, mut directive: ExprId, name: Name) -> Option<Decl<'a>> {
    while let Expr::Op { op, operands } = unit.expr(directive) {
        let (&inner, listed) = unit.items(operands).split_first()?;
        let is_listed = listed.iter().any(|&it| matches!(unit.expr(it), Expr::Member { name: it, .. } if it == name));
        if is_listed != (op == Operation::Show.into()) {
            return None;
        }
        directive = inner;
    }
    match ev.value(unit, directive) {
        Ty::Module(file) => Some(file),
        _ => None,
    }
}

/// The libraries through which the directives of `scope` under `key` can bring `name`, the nearest first. Some are left
/// out that do not lead to any of the files `wanted`.
pub fn reached<'a>(
    ev: &Evaluator<'a>,
    scope: Decl<'a>,
    key: Name,
    name: Name,
    wanted: &[FileId],
) -> impl Iterator<Item = Decl<'a>> {
    let directives = move |scope: Decl<'a>, key| {
        let all = scope.entries(key);
        let values = match scope.unit.file {
            Some(barrel) if key == EXPORT && all.len() > MAX_WALKED => exports_towards(ev, barrel, wanted),
            _ => all.iter().map(|directive| directive.value).collect(),
        };
        values.into_iter().map(move |value| (scope.unit, value))
    };
    let (mut pending, mut seen) = (VecDeque::from_iter(directives(scope, key)), FxHashSet::default());
    std::iter::from_fn(move || {
        loop {
            let (unit, directive) = pending.pop_front()?;
            if let Some(library) = target(ev, unit, directive, name).filter(|&library| seen.insert(library)) {
                pending.extend(directives(library, EXPORT));
                return Some(library);
            }
        }
    })
}

/// The exports of `barrel` that may lead to any of the files `wanted`, in their order.
fn exports_towards(ev: &Evaluator<'_>, barrel: FileId, wanted: &[FileId]) -> Vec<ExprId> {
    let exports = ev.table(barrel, EXPORT, exports_by_file);
    let towards: BTreeSet<ExprId> = wanted.iter().filter_map(|file| exports.get(file)).flatten().copied().collect();
    towards.into_iter().collect()
}

/// For each library and part behind a barrel, the exports that lead there, whatever their combinators say.
fn exports_by_file<'a>(ev: &Evaluator<'a>, barrel: &'a Unit<'a>) -> FxHashMap<FileId, Vec<ExprId>> {
    let mut exports = FxHashMap::<FileId, Vec<ExprId>>::default();
    for export in barrel.root().entries(EXPORT) {
        let (mut pending, mut seen) = (vec![(barrel, export.value)], FxHashSet::from_iter(barrel.file));
        while let Some((unit, directive)) = pending.pop() {
            ev.next_site();
            if let Ty::Module(behind) = ev.value(unit, without_combinators(unit, directive))
                && let Some(file) = behind.unit.file.filter(|&file| seen.insert(file))
            {
                exports.entry(file).or_default().push(export.value);
                let further = behind.entries(EXPORT).iter().chain(behind.entries(PART));
                pending.extend(further.map(|entry| (behind.unit, entry.value)));
            }
        }
    }
    exports
}

fn without_combinators(unit: &Unit<'_>, mut directive: ExprId) -> ExprId {
    while let Expr::Op { operands, .. } = unit.expr(directive)
        && let Some(&inner) = unit.items(operands).first()
    {
        directive = inner;
    }
    directive
}

/// What a name means among the top-level names of `own` and its parts, and then of what `scope` has under `key`.
pub fn find<'a>(ev: &Evaluator<'a>, own: Option<Decl<'a>>, scope: Decl<'a>, key: Name, ask: Ask<'a>) -> Option<Ty<'a>> {
    let definers = ev.files.publishers(TOP_LEVEL, ask.name);
    if definers.is_empty() {
        return None;
    }
    own.into_iter().chain(reached(ev, scope, key, ask.name, &definers)).find_map(|library| {
        let parts = library.entries(PART).iter().filter_map(|part| target(ev, library.unit, part.value, ask.name));
        let files = std::iter::once(library).chain(parts);
        let mut files = files.filter(|file| file.unit.file.is_some_and(|file| definers.contains(&file)));
        files.find_map(|file| match key == IMPORT && Some(library) == own {
            true => ev.in_scope(file, ask.name, ask.space),
            false => ev.exported(file, ask.name, ask.space),
        })
    })
}
