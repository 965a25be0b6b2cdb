//! Routes from a table, as in `routes.forEach(({ path, router }) => app.use(path, router))`. Each row's path goes with
//! that row's router, and with no other's.

use crate::javascript::{elements, split_member};
use graphify_facts::Expr;
use graphify_resolve::{Evaluator, Term};

/// The two values in each row, if `first` and `second` are members of the element of a loop.
pub(super) fn rows<'a>(ev: &Evaluator<'a>, first: Term<'a>, second: Term<'a>) -> Option<Vec<(Term<'a>, Term<'a>)>> {
    let ((row, first), (same_row, second)) = (split_member(first)?, split_member(second)?);
    let table = match row.unit.expr(row.expr) {
        _ if row.expr != same_row.expr => return None,
        Expr::Element(table) => row.with(table),
        Expr::Param { def, index: 0 } => {
            row.unit.decl(def).passed_to().filter(|call| call.named(&["forEach", "map"]).is_some())?.receiver()?
        }
        _ => return None,
    };
    let pair = |row| {
        let cells = ev.items(row);
        let cell = |name| cells.iter().find(|(label, _)| *label == name).map(|&(_, value)| value);
        cell(first).zip(cell(second))
    };
    Some(elements(ev, table).into_iter().filter_map(pair).collect())
}

/// Those rows, or else the two values themselves.
pub(super) fn pairs<'a>(ev: &Evaluator<'a>, first: Term<'a>, second: Term<'a>) -> Vec<(Term<'a>, Term<'a>)> {
    rows(ev, first, second).unwrap_or_else(|| vec![(first, second)])
}
