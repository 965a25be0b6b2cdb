//! The names that a file uses and that lead nowhere. Comparing them before and after an edit shows what it broke.

use crate::edges::written_name;
use crate::{Args, Evaluator, Ty, Unit};
use graphify_facts::{Expr, ExprId, Name, Relation, SymbolKey};

/// A call, import, base or other use of a name that has no meaning, in the repo or outside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LooseName {
    /// The definition in which it is written.
    pub owner: SymbolKey,
    pub name: Name,
    pub line: u32,
    pub through_receiver: bool,
    /// The scope or receiver is known and lacks the name. Otherwise the name's meaning is merely unknown.
    pub absent: bool,
}

impl<'a> Evaluator<'a> {
    pub(crate) fn loose_names(&self, unit: &'a Unit<'a>) -> Vec<LooseName> {
        let loose = unit.facts.sites.iter().filter_map(|site| {
            self.next_site();
            let named = if site.relation == Relation::Calls { Args::of(unit, site.expr)?.0 } else { site.expr };
            let named = name_within(unit, named);
            let (name, through_receiver) = written_name(unit, named)?;
            let absent = match self.aside(|| self.find(unit, named)).0 {
                None => true,
                Some(Ty::Unknown) => false,
                Some(_) => return None,
            };
            let owner = unit.decl(site.owner).symbol().map_or(SymbolKey::FILE, |symbol| symbol.key);
            Some(LooseName { owner, name, line: site.line, through_receiver, absent })
        });
        loose.collect()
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
