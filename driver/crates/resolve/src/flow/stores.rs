//! What is written to a variable or a field, or put into the collection that it holds, outside its definition.

use crate::{Ask, Decl, Evaluator, Term, Ty};
use graphify_facts::{Expr, Handover, Name};

impl<'a> Evaluator<'a> {
    /// The values that are assigned to `variable`, or with [`Handover::Fill`] put into it.
    pub fn stored(&self, variable: Decl<'a>, handover: Handover) -> &'a [Term<'a>] {
        if variable.is_library() || variable.name() == Name::NONE {
            return &[];
        }
        self.memoised(&self.stored, (variable, handover), &[], || {
            let is_variable =
                |meant: &Ty<'a>| matches!(meant, Ty::Defs(defs) if defs.iter().any(|it| it.decl == variable));
            let flows = self.flows(variable.unit, handover, variable.name());
            let namesakes = flows.len();
            let leads_here = |target| {
                self.apart(|| self.sifting(namesakes, || self.find_in(target)))
                    .is_some_and(|it| it.alternatives().iter().any(is_variable))
            };
            if flows.is_empty() {
                return &[];
            }
            let stored = self.following(|| {
                let flows = flows.into_iter().filter(|&(target, _)| leads_here(target));
                flows.map(|(target, flow)| target.with(flow.value)).collect::<Vec<_>>()
            });
            self.list(&stored.unwrap_or_default())
        })
    }

    /// What a variable without a written type holds, given that it starts with `initial`.
    pub(crate) fn with_stored(&self, variable: Decl<'a>, initial: Ty<'a>) -> Ty<'a> {
        if variable.unit.rules.keeps_type(initial) {
            return initial;
        }
        let values = |handover| match self.stored(variable, handover) {
            [] => None,
            stored => {
                self.leave_open();
                self.following(|| self.capped(stored.iter().map(|&value| self.value_of(value))))
                    .filter(|ty| ty.is_known())
            }
        };
        let held = values(Handover::Assign).map_or(initial, |assigned| self.union([initial, assigned]));
        if !held.is_known() {
            return held;
        }
        let rules = variable.unit.rules;
        values(Handover::Fill)
            .map_or(held, |element| self.each(held, |it| rules.filled(self, variable.unit, it, element)))
    }

    /// A member that a type lacks, and that its values are given from outside: `command.run = list_all`.
    pub(crate) fn attached(&self, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
        let class = of.class().filter(|class| !class.is_library())?;
        if !ask.unit.facts.follows_values() || !ask.unit.rules.style().dynamic {
            return None;
        }
        let flows = self.flows(class.unit, Handover::Assign, ask.name).into_iter();
        let namesakes = flows.len();
        let is_given_to_one = |target: Term<'a>| {
            let Expr::Member { of: owner, .. } = target.unit.expr(target.expr) else { return false };
            let owners =
                self.apart(|| self.sifting(namesakes, || self.value_of(target.with(owner)))).alternatives().to_vec();
            owners.into_iter().any(|owner| owner.class().is_some() && self.is_a(owner, of))
        };
        let given = flows.filter(|&(target, _)| is_given_to_one(target)).map(|(target, flow)| target.with(flow.value));
        let held =
            self.following(|| self.capped(given.map(|value| self.value_of(value)))).filter(|ty| ty.is_known())?;
        self.deduce();
        self.leave_open();
        Some(held)
    }

    /// The shared rule for a collection that also holds `element`: that is its last type argument.
    pub fn filled(&self, collection: Ty<'a>, element: Ty<'a>) -> Ty<'a> {
        let Ty::Instance(class, given) = collection else { return collection };
        let Some(last) = class.def().generics.len().checked_sub(1).filter(|_| class.is_stub()) else {
            return collection;
        };
        let mut args = given.to_vec();
        args.resize(last + 1, Ty::Unknown);
        args[last] = self.apart(|| self.union([args[last], element]));
        Ty::Instance(class, self.list(&args))
    }
}
