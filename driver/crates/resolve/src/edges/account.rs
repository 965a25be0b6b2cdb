//! An account of how sites were resolved, in words, for whoever asks about one line or one definition.

use super::targets::{Outcome, Targets};
use crate::{Args, Evaluator, Path, SymbolId, Term, Ty, Unit, Why};
use graphify_facts::{Expr, ExprId, Name, Relation, Site};

/// What became of one site.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Account {
    pub line: u32,
    pub relation: Relation,
    /// Each step from the start of the expression, with its value: `cart` and `a Cart`, then `.total` and the method.
    pub steps: Vec<(String, String)>,
    pub targets: Vec<(Relation, SymbolId)>,
    pub deduced: bool,
    /// The whole name of what it calls outside the repo, such as `os.path.join`.
    pub external: Option<String>,
    /// Why it may lead elsewhere, or anywhere.
    pub doubt: Option<Why>,
}

/// How much of an [`Account`] is wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    Outcome,
    Steps,
}

impl<'a> Evaluator<'a> {
    /// `learn` is told the path of each file whose names are about to be printed.
    pub(crate) fn accounts(
        &self,
        unit: &'a Unit<'a>,
        wanted: &dyn Fn(&Site) -> bool,
        detail: Detail,
        learn: &dyn Fn(&str),
    ) -> Vec<Account> {
        let mut learnt = 0;
        let account = |site: &Site| {
            self.next_site();
            let call = Args::of(unit, site.expr).filter(|_| site.relation == Relation::Calls);
            let named = call.map_or(site.expr, |(callee, _)| callee);
            let mut targets = Targets::new();
            let outcome = self.assess(|| match call {
                Some((callee, args)) => self.call_targets(callee, args, &mut targets),
                None => self.find(unit, named).map(Outcome::of_use),
            });
            let doubt = self.doubt(unit, named, outcome);
            let is_external = outcome.ty == Some(Outcome::External) || doubt == Some(Why::Unbound);
            let path = is_external.then(|| self.paths(Term::new(unit, named)).first().copied());
            // Learning reads a file, and an import's name is most often in the first.
            let name = unit.facts.written_name(named).map(|(name, _)| name);
            let is_printable = || path.is_none_or(|it| it.map_or(name.is_none_or(Name::is_learnt), Path::is_printable));
            for unit in self.units_in_order().into_iter().skip(learnt) {
                if detail == Detail::Outcome && is_printable() {
                    break;
                }
                unit.learn(learn);
                learnt += 1;
            }
            let written = || name.map(|name| name.to_string());
            Account {
                line: site.line,
                relation: site.relation,
                steps: if detail == Detail::Steps { self.steps(unit, named) } else { Vec::new() },
                targets: targets.into_iter().filter_map(|(relation, it)| Some((relation, it.symbol()?))).collect(),
                deduced: outcome.deduced,
                external: path.and_then(|path| path.map(|path| path.to_string()).or_else(written)),
                doubt,
            }
        };
        unit.facts.sites.iter().filter(|site| wanted(site)).map(account).collect()
    }

    fn steps(&self, unit: &'a Unit<'a>, last: ExprId) -> Vec<(String, String)> {
        let (mut steps, mut next) = (Vec::new(), Some(last));
        while let Some(id) = next {
            let (written, before) = match unit.expr(id) {
                Expr::Name { name, .. } => (name.to_string(), None),
                Expr::Member { of, name, .. } | Expr::Import { from: of, name } => (format!(".{name}"), Some(of)),
                Expr::Call { callee, .. } => ("(…)".into(), Some(callee)),
                Expr::Element(of) | Expr::Item { of, .. } => ("[…]".into(), Some(of)),
                Expr::Op { op, operands } => (format!("{op:?}"), unit.items(operands).first().copied()),
                Expr::Or(first, _) | Expr::TypeOf(first) | Expr::Instance { of: first, .. } => {
                    ("as".into(), Some(first))
                }
                Expr::Module(index) => (unit.facts.specifiers.get(index as usize).cloned().unwrap_or_default(), None),
                Expr::Param { def, index } => (
                    unit.decl(def).params().get(index as usize).map(|it| it.name.to_string()).unwrap_or_default(),
                    None,
                ),
                Expr::This(_) => ("this".into(), None),
                Expr::Super(_) => ("super".into(), None),
                _ => ("…".into(), None),
            };
            let value =
                self.assess(|| self.find(unit, id).map(|found| if id == last { found } else { self.read(found) }));
            let open = if value.open && value.ty.is_some_and(Ty::is_known) { ", or something unknown" } else { "" };
            steps.push((written, value.ty.map_or("not defined there".into(), |ty| format!("{ty}{open}"))));
            next = before.filter(|&before| before < id);
        }
        steps.reverse();
        steps
    }
}
