//! The arguments that reach a parameter.

use crate::infer::overloads::pairing;
use crate::trace::queries::calls_in;
use crate::{Call, Candidate, Decl, Evaluator, Source, Term, Ty};
use graphify_facts::{Expr, ExprId, Handover, Kind, Name, Passing};

/// How many subtypes that inherit a constructor are searched for its calls.
const MAX_HEIRS: usize = 24;
/// After this many calls of its namesakes, the search for a function's calls ends.
const MAX_MISSES: usize = 16;

impl<'a> Evaluator<'a> {
    /// What a parameter without a written type holds, in whichever call.
    pub(crate) fn param_value(&self, function: Decl<'a>, index: usize) -> Ty<'a> {
        let default = function.params().get(index).map(|param| param.default).filter(|default| default.is_known());
        let default = || default.map(|default| self.value(function.unit, default));
        if let Some(given) = self.given_in_frame(function, index) {
            return match given {
                Some(given) if given.is_empty() => default().unwrap_or(Ty::Nothing),
                Some(given) => self.union(given.into_iter().map(|given| self.value_of(given))),
                None => Ty::Unknown,
            };
        }
        let expected = self.frameworks().iter().find_map(|framework| framework.param(self, function, index));
        let expected = expected.unwrap_or_else(|| self.contextual_param(function, index));
        if expected != Ty::Unknown || !function.unit.facts.follows_values() {
            return expected;
        }
        self.leave_open();
        let passed = self.following(|| self.capped(self.passed(function, index).iter().map(|&it| self.value_of(it))));
        Some(self.union(passed.into_iter().chain(default()))).filter(|ty| ty.is_known()).unwrap_or(Ty::Unknown)
    }

    /// The arguments that the known calls of `function` give to one of its parameters.
    pub fn passed(&self, function: Decl<'a>, index: usize) -> &'a [Term<'a>] {
        if function.is_library() {
            return &[];
        }
        self.memoised(&self.passed, (function, index), &[], || {
            let mut passed = Vec::new();
            if function.name() == Name::NONE {
                self.passed_to_closure(function, index, &mut passed);
            }
            for &(call, reached) in self.calls_of(function) {
                match call.given(reached, index) {
                    Some(given) => passed.extend(given),
                    None => self.forwarded(call, reached, index, &mut passed),
                }
            }
            self.list(&passed)
        })
    }

    /// The known calls that run `function`.
    fn calls_of(&self, function: Decl<'a>) -> &'a [(Call<'a>, Candidate<'a>)] {
        self.memoised(&self.calls, function, &[], || {
            let mut names = self.call_names(function);
            names.extend(self.aliases(function));
            names.sort_unstable();
            names.dedup();
            let flows: Vec<_> =
                names.into_iter().flat_map(|name| self.flows(function.unit, Handover::Call, name)).collect();
            let (mut calls, mut misses) = (Vec::new(), 0);
            for call in flows.iter().filter_map(|&(call, _)| Call::of(call)) {
                match self.apart(|| self.sifting(flows.len(), || self.reaching(call, function))) {
                    Some(reached) => calls.push((call, reached)),
                    None if misses < MAX_MISSES => misses += 1,
                    None => break,
                }
            }
            self.list(&calls)
        })
    }

    /// In `def __init__(self, *args, **options): super().__init__(*args, **options)`, the base's parameter gets what
    /// the heir's callers put at its place, or under its name.
    fn forwarded(&self, call: Call<'a>, reached: Candidate<'a>, index: usize, passed: &mut Vec<Term<'a>>) {
        let Some(wanted) = reached.decl.params().get(index) else { return };
        let place = index.checked_sub(call.positional().count());
        let spreads = call.args.values.iter().filter(|arg| arg.label == Name::SPREAD);
        for (forwarder, rest) in spreads.filter_map(|spread| rest_parameter(call.term.with(spread.value))) {
            let is_labelled = forwarder.params()[rest].passing == Passing::RestLabelled;
            for &(outer, forwarder) in self.following(|| self.calls_of(forwarder)).unwrap_or_default() {
                let pairs = pairing(forwarder, outer.args).pairs.into_iter().filter(|&(_, to)| to == rest);
                let mut given = pairs.map(|(at, _)| outer.args.values[at]);
                let arg = match is_labelled {
                    true => given.find(|arg| arg.label == wanted.name),
                    false => place.and_then(|place| given.nth(place)),
                };
                passed.extend(arg.map(|arg| outer.term.with(arg.value)));
            }
        }
    }

    /// For `each(lambda row: ...)`, the arguments with which `each` calls what it was given.
    fn passed_to_closure(&self, closure: Decl<'a>, index: usize, passed: &mut Vec<Term<'a>>) {
        let is_closure = |source: &Source<'a>| matches!(*source, Source::Def(decl, _) if decl == closure);
        for frame in closure.passed_to().into_iter().flat_map(|call| self.enter(call)) {
            for site in calls_in(frame.body(), Some(frame)) {
                if site.callee.has_param() && self.sources(site.callee).iter().any(is_closure) {
                    passed.extend(site.given(Candidate::plain(closure), index).into_iter().flatten());
                }
            }
        }
    }

    /// The names under which calls of `function` are published. A constructor goes by its type and that type's heirs,
    /// and a nested function also by the function that may return it.
    fn call_names(&self, function: Decl<'a>) -> Vec<Name> {
        let Some(class) = function.parent().filter(|_| function.kind() == Kind::Constructor) else {
            let factory = function.parent().filter(|parent| parent.kind().is_callable());
            return [function].into_iter().chain(factory).map(Decl::name).filter(|&name| name != Name::NONE).collect();
        };
        let (mut classes, mut next) = (vec![class], 0);
        while let Some(&base) = classes.get(next).filter(|_| classes.len() < MAX_HEIRS) {
            next += 1;
            for (written, flow) in self.flows(class.unit, Handover::Inherit, base.name()) {
                let heir = written.unit.decl(flow.scope);
                if heir.entries(Name::CONSTRUCTOR).is_empty() && !classes.contains(&heir) {
                    classes.push(heir);
                }
            }
        }
        classes.into_iter().take(MAX_HEIRS).map(Decl::name).collect()
    }

    /// The names of the fields and parameters that `function` is handed to: `func` after `command.func = run`. A
    /// constructor is handed on as its type: `formatter = Plain`.
    fn aliases(&self, function: Decl<'a>) -> Vec<Name> {
        let handed = function.parent().filter(|_| function.kind() == Kind::Constructor).unwrap_or(function);
        let mut names = Vec::new();
        let offers = self.flows(function.unit, Handover::Offer, handed.name());
        for &(target, flow) in &offers {
            let named = match self.apart(|| self.sifting(offers.len(), || self.find_in(target.with(flow.value)))) {
                Some(Ty::Defs([named])) => named.decl,
                Some(Ty::Type(&Ty::Instance(class, _))) => class,
                _ => continue,
            };
            match Call::of(target) {
                _ if named != handed => {}
                Some(call) => names.extend(self.parameters_given(call, flow.value)),
                None if let Expr::Def(field) = target.unit.expr(target.expr) => {
                    names.push(target.unit.decl(field).name());
                }
                None => names.extend(target.name()),
            }
        }
        names
    }

    /// The names of the repo's parameters to which `call` gives `value`.
    fn parameters_given(&self, call: Call<'a>, value: ExprId) -> Vec<Name> {
        let callee = self.apart(|| self.value_of(call.callee));
        let Some(&taker) = self.functions(callee, call.term.unit).iter().find(|it| !it.decl.is_library()) else {
            return Vec::new();
        };
        let takes = |index| call.given(taker, index).into_iter().flatten().any(|given| given.expr == value);
        taker.decl.params().iter().enumerate().filter(|&(index, _)| takes(index)).map(|(_, it)| it.name).collect()
    }

    /// How `call` reaches `function`: by naming it, or by naming a method that it overrides.
    fn reaching(&self, call: Call<'a>, function: Decl<'a>) -> Option<Candidate<'a>> {
        let overrides = |named: Decl<'a>| match (function.parent(), named.parent()) {
            (Some(heir), Some(base)) if named.kind() == Kind::Method && base.kind().has_members() => {
                let is_heir = heir.kind().has_members() && self.is_a(self.this(heir), self.this(base));
                (is_heir && !is_super(call)) || function.unit.rules.satisfies(self, function, named)
            }
            _ => false,
        };
        let callee = self.value_of(call.callee);
        callee.alternatives().iter().find_map(|&callee| {
            let mut chosen = self.select(self.functions(callee, call.term.unit), call.args).into_iter();
            let named =
                chosen.find(|it| it.decl == function || (it.decl.name() == function.name() && overrides(it.decl)))?;
            Some(Candidate { decl: function, ..named })
        })
    }
}

/// `super().save(row)` runs the base's method, and no override of it.
fn is_super(call: Call<'_>) -> bool {
    call.receiver().is_some_and(|it| matches!(it.unit.expr(it.expr), Expr::Super(_)))
}

/// The function whose own further arguments `spread` hands on, and the place of that parameter.
fn rest_parameter(spread: Term<'_>) -> Option<(Decl<'_>, usize)> {
    let unit = spread.unit;
    let inner = match unit.expr(spread.expr) {
        Expr::Param { def, index } => {
            let passing = unit.decl(def).params().get(index as usize)?.passing;
            return matches!(passing, Passing::Rest | Passing::RestLabelled).then(|| (unit.decl(def), index as usize));
        }
        Expr::Element(list) => list,
        Expr::Instance { args, .. } => unit.args(args).last()?.value,
        _ => return None,
    };
    rest_parameter(spread.with(Some(inner).filter(|&inner| inner < spread.expr)?))
}
