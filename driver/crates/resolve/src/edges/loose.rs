//! The names that a file uses and that lead nowhere. Comparing them before and after an edit shows what it broke.

use crate::{Evaluator, Ty, Unit};
use graphify_facts::{Expr, ExprId, Name, Relation, SymbolKey};

/// A call, import, base or other use of a name that has no known meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LooseName {
    /// The definition in which it is written.
    pub owner: SymbolKey,
    pub name: Name,
    pub line: u32,
    pub relation: Relation,
    pub through_receiver: bool,
    pub lack: Lack,
}

/// How a name fails to lead anywhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lack {
    /// Its scope or receiver is known and does not have it.
    Absent,
    /// It could not be worked out.
    Unknown,
    /// The repo's type or namespace does not have it, but a library that adds to that might.
    LeftToLibrary,
}

impl<'a> Evaluator<'a> {
    /// Those on the lines that are `wanted`.
    pub(crate) fn loose_names(&self, unit: &'a Unit<'a>, wanted: impl Fn(u32) -> bool) -> Vec<LooseName> {
        let loose = unit.facts.sites.iter().filter(|site| wanted(site.line)).filter_map(|site| {
            self.next_site();
            let named = name_within(unit, unit.facts.named_by(site));
            let (name, through_receiver) = unit.facts.written_name(named)?;
            let lack = match self.apart(|| self.find(unit, named)) {
                None => Lack::Absent,
                Some(Ty::Unknown) => Lack::Unknown,
                Some(Ty::External(..) | Ty::Library(_)) if self.is_asked_of_repo(unit, named) => Lack::LeftToLibrary,
                Some(_) => return None,
            };
            let owner = unit.decl(site.owner).symbol().map_or(SymbolKey::FILE, |symbol| symbol.key);
            Some(LooseName { owner, name, line: site.line, relation: site.relation, through_receiver, lack })
        });
        loose.collect()
    }

    fn is_asked_of_repo(&self, unit: &'a Unit<'a>, named: ExprId) -> bool {
        let (Expr::Member { of, .. } | Expr::Import { from: of, .. }) = unit.expr(named) else { return false };
        match self.apart(|| self.value(unit, of)) {
            Ty::Namespace(_) => true,
            // A query has the scopes of its model, and a template its helpers.
            Ty::External(_, [_, ..]) => true,
            Ty::Type(&value) | value => value.class().is_some_and(|class| !class.is_library()),
        }
    }
}

/// The name in a written type. The type as a whole is merely unknown when its name is absent.
fn name_within(unit: &Unit<'_>, mut expr: ExprId) -> ExprId {
    while let Expr::TypeOf(of) | Expr::Instance { of, .. } = unit.expr(expr)
        && of < expr
    {
        expr = of;
    }
    expr
}
