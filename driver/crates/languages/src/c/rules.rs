//! What a name means: the file's own definition, one in a file that it includes, or one that it is linked with.
//!
//! Headers publish their names, so a look-up opens only the headers that have the name and that the file sees. A
//! source file publishes nothing that is `static`.

use super::includes::{self, Seen, is_header};
use super::linkage::{MAX_TWINS, linked};
use super::vocabulary::{CALLABLE, CAPITALS, IN_CAPITALS, IN_HEADERS, Operation};
use super::{dispatch, generated};
use graphify_facts::{Expr, ExprId, Flags, Name, Op, Space};
use graphify_resolve::{
    Args, Ask, CallRules, Candidate, Chosen, Decl, Edges, Evaluator, Files, InheritanceRules, Located, NameRules,
    Rules, Style, Ty, Unit, ValueRules,
};

/// How many names one look-up tries by way of `#define a b`.
const MAX_ALIASES: usize = 12;

pub(crate) struct C;

impl Rules for C {
    fn style(&self) -> Style {
        Style::DEFAULT
    }
}

impl NameRules for C {
    fn module(&self, files: Files<'_>, from: &str, specifier: &str) -> Located {
        includes::locate(files, from, specifier)
    }

    fn global<'a>(&self, ev: &Evaluator<'a>, scope: Decl<'a>, name: Name, space: Space) -> Option<Ty<'a>> {
        let is_own = || {
            scope
                .unit
                .root()
                .entries(name)
                .iter()
                .any(|entry| !matches!(scope.unit.expr(entry.value), Expr::Name { .. }))
        };
        if space == CAPITALS && !is_own() && ev.files.publishers(IN_CAPITALS, name).is_empty() {
            return None;
        }
        let (mut names, mut meanings) = (vec![name], Vec::new());
        for next in 0..MAX_ALIASES {
            let Some(&name) = names.get(next) else { break };
            let (found, aliases) = meanings_of(ev, scope.unit, name, space);
            if found.is_empty() {
                for alias in aliases {
                    names.extend((!names.contains(&alias) && names.len() < MAX_ALIASES).then_some(alias));
                }
            }
            meanings.extend(found);
        }
        (!meanings.is_empty()).then(|| ev.union(meanings))
    }

    /// A struct that is not found may still be the repo's, and a library's may hold one of the repo's functions.
    fn member<'a>(&self, ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
        ev.find_member(of, ask).or_else(|| of.class().is_none().then_some(Ty::Unknown))
    }
}

impl ValueRules for C {
    fn operate<'a>(&self, ev: &Evaluator<'a>, unit: &'a Unit<'a>, op: Op, operands: &'a [ExprId]) -> Ty<'a> {
        let operand = |at: usize| operands.get(at).copied().unwrap_or(ExprId::UNKNOWN);
        match Operation::of(op) {
            Some(Operation::OrElse) => ev.find(unit, operand(0)).unwrap_or_else(|| {
                ev.deduce();
                ev.value(unit, operand(1))
            }),
            Some(Operation::Made) => generated::made(ev, unit, operands, false),
            Some(Operation::MadeGlobal) => generated::made(ev, unit, operands, true),
            Some(Operation::Includes | Operation::Argument | Operation::Slot) | None => Ty::Unknown,
        }
    }
}

impl CallRules for C {
    /// Arguments choose nothing in C. Several definitions of a name are the branches of an `#if`.
    fn select<'a>(&self, _ev: &Evaluator<'a>, candidates: &[Candidate<'a>], _args: Args<'a>) -> Chosen<'a> {
        candidates.iter().copied().collect()
    }
}

impl InheritanceRules for C {
    fn implied_edges<'a>(&self, ev: &Evaluator<'a>, decl: Decl<'a>, edges: &mut Edges) {
        dispatch::edges(ev, decl, edges);
    }
}

/// What some files say of one name.
#[derive(Default)]
struct Sightings<'a> {
    definitions: Vec<Ty<'a>>,
    /// The files with a prototype or an `extern` declaration.
    declarers: Vec<&'a Unit<'a>>,
    aliases: Vec<Name>,
    /// It is declared `static`, so no other file's definition is meant.
    is_internal: bool,
}

impl<'a> Sightings<'a> {
    fn add(&mut self, ev: &Evaluator<'a>, file: &'a Unit<'a>, name: Name, space: Space) {
        for entry in file.root().entries(name).iter().filter(|entry| entry.space.meets(space)) {
            match file.expr(entry.value) {
                Expr::Def(def) => {
                    self.definitions.push(ev.meaning(file.decl(def)));
                    self.declarers.extend((file.decl(def).has(Flags::DECLARATION) && !entry.is_static).then_some(file));
                }
                _ if file.operands(entry.value, Operation::Made).is_some() => match ev.value(file, entry.value) {
                    function @ Ty::Defs(_) => self.definitions.push(function),
                    Ty::External(..) => self.declarers.push(file),
                    _ => {}
                },
                // A using-declaration or a namespace alias of C++.
                Expr::Member { .. } | Expr::Op { .. } => self.definitions.extend(ev.find(file, entry.value)),
                Expr::Name { name, .. } => self.aliases.push(name),
                _ if entry.is_static => self.is_internal = true,
                _ => self.declarers.push(file),
            }
        }
    }

    fn is_empty(&self) -> bool {
        self.definitions.is_empty() && self.declarers.is_empty() && self.aliases.is_empty()
    }
}

/// The definitions that `name` has for `unit`, one for each `#if` branch, and the names that it is an alias of.
fn meanings_of<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, name: Name, space: Space) -> (Vec<Ty<'a>>, Vec<Name>) {
    let mut found = Sightings::default();
    found.add(ev, unit, name, space);
    let may_have_more = found.definitions.is_empty() || unit.rules.style().overloads;
    let may_be_hidden = may_have_more && !search_includes(ev, unit, name, space, &mut found);

    let is_implicit = found.is_empty() && space == CALLABLE;
    if !found.is_internal && (is_implicit || !found.declarers.is_empty()) {
        found.definitions.extend(linked(ev, unit, name, &found.declarers));
    }
    if found.is_empty() && (may_be_hidden || found.is_internal) {
        found.definitions.push(Ty::Unknown);
    }
    (found.definitions, found.aliases)
}

/// Adds what the files that `unit` sees say. Says whether that is sure to be all.
fn search_includes<'a>(
    ev: &Evaluator<'a>,
    unit: &'a Unit<'a>,
    name: Name,
    space: Space,
    found: &mut Sightings<'a>,
) -> bool {
    let mut headers = ev.files.publishers(IN_HEADERS, name);
    headers.retain(|&header| Some(header) != unit.file);
    let seen = Seen::by(ev, unit);
    let may_have_name = seen.files.iter().filter(|file| headers.contains(file) || seen.sources.contains(file));
    for file in may_have_name.filter_map(|&file| ev.unit(file)) {
        found.add(ev, file, name, space);
    }
    // A header also sees whatever was included before it, and its macros what their users include.
    if !found.is_empty() || headers.is_empty() || (!seen.is_cut && !is_header(unit.path)) {
        return true;
    }
    let likely = includes::likely_seen(ev.files, unit.path, &headers);
    if likely.len() <= MAX_TWINS {
        ev.deduce();
        let mut definers = 0;
        for header in likely.into_iter().filter_map(|header| ev.unit(header)) {
            let before = found.definitions.len();
            found.add(ev, header, name, space);
            definers += usize::from(found.definitions.len() > before);
        }
        // Prototypes agree wherever they stand, but of several headers' definitions at most one is meant.
        if definers > 1 {
            found.definitions.clear();
        }
    }
    false
}
