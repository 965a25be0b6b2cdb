//! Accounting for the sites that have no edge, or may have more than they show.
//!
//! "Leaves the repo" is a claim, and needs proof. `os.getcwd()` has it. `Link("Owner").notify()` does not, since a
//! library may hand back one of the repo's objects, so that call is kept as a possible one of every `notify`.

use super::Outcome;
use crate::{Args, Decl, Evaluator, Ty, Unit, Value};
use graphify_facts::{Expr, ExprId, Name, Op, Site, SymbolKey};

/// Why a site may lead to a definition of its name, the likeliest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u8)]
pub enum Why {
    /// The name comes from an import that leads nowhere, such as `@/lib` without its alias.
    Unplaced,
    /// The callee, or its receiver, could not be worked out.
    Unknown,
    /// The receiver is known and has no such member, though a subtype may.
    Missing,
    /// The site has edges, but its receiver may also be something else.
    Open,
    /// The receiver comes from a library whose types were not read, and which may hand back one of the repo's objects.
    LibraryValue,
    /// No scope binds the name, so it is the language's own or is gone. It counts as external.
    Unbound,
}

impl Why {
    /// Every reason, at the index of its discriminant.
    pub const ALL: &[Self] =
        &[Self::Unplaced, Self::Unknown, Self::Missing, Self::Open, Self::LibraryValue, Self::Unbound];
}

/// A use of a name that may lead to a definition of the repo's to which it has no edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Unresolved {
    pub caller: SymbolKey,
    /// As the definition would be called: `save` for a call of `store` after `import { save as store }`.
    pub name: Name,
    pub line: u32,
    pub through_receiver: bool,
    pub why: Why,
    /// How many arguments a call gives. `None` if it spreads some, or is no call.
    pub arguments: Option<u8>,
}

impl<'a> Evaluator<'a> {
    /// Why `named`, a callee or another use of a name, may mean more than its edges say. No `outcome` says that the
    /// name or member does not exist.
    pub(super) fn doubt(&self, unit: &'a Unit<'a>, named: ExprId, outcome: Value<Option<Outcome>>) -> Option<Why> {
        let named = looked_up(unit, named);
        // Looking further for an unbound name, and finding nothing, leaves it unbound.
        let found = outcome.ty.filter(|&found| found != Outcome::External || self.find(unit, named).is_some());
        match (found, unit.expr(named)) {
            (Some(Outcome::Resolved), _) => outcome.open.then_some(Why::Open),
            (Some(Outcome::External), Expr::Member { of, .. }) if self.is_unread(unit, of) => Some(Why::LibraryValue),
            (Some(Outcome::External), _) => outcome.open.then_some(Why::Unknown),
            (Some(Outcome::Unknown), _) if self.imported_as(unit, named).is_some() => Some(Why::Unplaced),
            (Some(Outcome::Unknown), _) => Some(Why::Unknown),
            (None, Expr::Member { .. }) => Some(Why::Missing),
            (None, Expr::Name { scope, .. }) if self.imports_all_of_unknown(unit.decl(scope)) => Some(Why::Unplaced),
            (None, _) => Some(Why::Unbound),
        }
    }

    pub(super) fn unresolved(&self, unit: &'a Unit<'a>, site: &Site, named: ExprId, why: Why) -> Option<Unresolved> {
        let (written, through_receiver) = unit.facts.written_name(named)?;
        let name = self.imported_as(unit, looked_up(unit, named)).unwrap_or(written);
        let given = Args::of(unit, site.expr).map(|(_, args)| args.values);
        let given = given.filter(|given| given.iter().all(|arg| arg.label != Name::SPREAD));
        let arguments = given.and_then(|given| given.len().try_into().ok());
        let caller = unit.decl(site.owner).symbol().map_or(SymbolKey::FILE, |symbol| symbol.key);
        Some(Unresolved { caller, name, line: site.line, through_receiver, why, arguments })
    }

    /// Whether a receiver is a library's value in a language where that may be anything. A module is no value.
    fn is_unread(&self, unit: &'a Unit<'a>, receiver: ExprId) -> bool {
        let is_module = |name| unit.facts.specifiers.iter().any(|specifier| Name::of(specifier) == name);
        let is_unread = |&value: &Ty<'a>| match value {
            Ty::External(name, _) => !is_module(name) && !unit.rules.is_plain_data(value),
            // A facade or a model forwards what it lacks. Inside a type, what it lacks is its base's.
            Ty::Type(&Ty::Instance(class, _)) | Ty::Instance(class, _) => !class.is_library(),
            _ => false,
        };
        unit.rules.style().dynamic
            && self.find(unit, receiver).is_some()
            && self.value(unit, receiver).alternatives().iter().any(is_unread)
    }

    /// The name that an import asks for, if that import is what binds `named`.
    fn imported_as(&self, unit: &'a Unit<'a>, named: ExprId) -> Option<Name> {
        let (bound, written) = match unit.expr(named) {
            Expr::Name { scope, name, .. } => {
                (unit.decl(scope).outwards().find_map(|around| around.entries(name).first())?.value, name)
            }
            _ => (named, Name::NONE),
        };
        let Expr::Import { name, .. } = unit.expr(bound) else { return None };
        Some(if name == Name::fixed("default") { written } else { name })
    }

    fn imports_all_of_unknown(&self, scope: Decl<'a>) -> bool {
        let mut globs = scope.outwards().flat_map(|around| around.entries(Name::GLOB));
        globs.any(|glob| glob.reach.inside() && self.value(scope.unit, glob.value) == Ty::Unknown)
    }
}

/// The name for which a language looks further than the scopes, or else `named` itself.
fn looked_up(unit: &Unit<'_>, named: ExprId) -> ExprId {
    match unit.expr(named) {
        Expr::Op { op: Op::LookUp, operands } => unit.items(operands).first().copied().unwrap_or(named),
        _ => named,
    }
}
