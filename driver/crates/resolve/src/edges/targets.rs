//! The definitions that a call of some value runs.

use crate::{Args, Ask, Candidate, Decl, Evaluator, Term, Ty};
use graphify_facts::{Expr, ExprId, Flags, Kind, Name, Relation, Space};
use smallvec::SmallVec;

/// Where a call leads. Of several outcomes, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Outcome {
    Unknown,
    External,
    Resolved,
}

impl Outcome {
    /// Where a use of a name leads, other than a call.
    pub fn of_use(found: Ty<'_>) -> Self {
        let of_one = |ty: &Ty<'_>| match ty {
            Ty::Unknown => Self::Unknown,
            Ty::External(..) | Ty::Library(_) | Ty::Opaque => Self::External,
            _ => Self::Resolved,
        };
        found.alternatives().iter().map(of_one).max().unwrap_or(Self::Unknown)
    }
}

pub(crate) type Targets<'a> = SmallVec<[(Relation, Decl<'a>); 2]>;

impl<'a> Evaluator<'a> {
    /// Collects the definitions that a call in the source runs. `None` says that its callee does not exist.
    pub(crate) fn call_targets(&self, callee: ExprId, args: Args<'a>, targets: &mut Targets<'a>) -> Option<Outcome> {
        let found = self.find(args.unit, callee)?;
        let outcome = self.targets(found, args, targets);
        if args.unit.facts.follows_values() && self.is_open() {
            self.prefer_base_method(targets);
            targets.retain(|&mut (_, target)| !self.wraps(Term::new(args.unit, callee), target));
            let methods: SmallVec<[_; 2]> = targets.iter().map(|&(_, method)| method).collect();
            if args.unit.rules.is_guess(&methods) {
                targets.clear();
                return Some(Outcome::Unknown);
            }
        }
        // `(key: string) => void` says how a value is called, and only a trace says which function it is.
        let is_function_value =
            || self.functions(self.read(found), args.unit).iter().any(|it| is_function_type(it.decl));
        if args.unit.facts.follows_values() && self.apart(is_function_value) {
            let mut functions = self.definitions(Term::new(args.unit, callee));
            functions.retain(|function| function.kind().is_callable() && function.symbol().is_some());
            functions.retain(|&function| !self.wraps(Term::new(args.unit, callee), function));
            // `const Failure: Maker = define(() => function inner() {})` stands for that inner function already.
            if targets.iter().any(|&(relation, target)| relation == Relation::Calls && target.kind().holds_value()) {
                functions.retain(|function| !function.outwards().skip(1).any(|around| around.kind().is_callable()));
            }
            if !functions.is_empty() {
                self.deduce();
                self.leave_open();
                targets.extend(functions.into_iter().map(|function| (Relation::Calls, function)));
                return Some(Outcome::Resolved);
            }
        }
        Some(outcome)
    }

    /// Where flow brings several subtypes to one call, others will come too, so it leads to the method that they all
    /// override. A path goes on from there to each of them.
    fn prefer_base_method(&self, targets: &mut Targets<'a>) {
        let class_of = |method: Decl<'a>| {
            method.parent().filter(|_| method.kind() == Kind::Method).and_then(|it| self.this(it).class())
        };
        let Some(classes) = targets.iter().map(|&(_, method)| class_of(method)).collect::<Option<Vec<_>>>() else {
            return;
        };
        let ([(_, first), _, ..], Some(&class)) = (&targets[..], classes.first()) else { return };
        let ask = Ask { unit: first.unit, name: first.name(), space: Space::VALUE };
        let shared = self.lineage(self.this(class)).into_iter().find_map(|base| {
            let Ty::Defs([method, ..]) = self.own_member(base, ask)? else { return None };
            classes.iter().all(|&class| self.is_a(self.this(class), base)).then_some(method.decl)
        });
        let is_better =
            |base: &Decl<'a>| base.symbol().is_some() && (targets.len() > 2 || targets.iter().any(|it| it.1 == *base));
        if let Some(base) = shared.filter(is_better).filter(|base| targets.iter().all(|it| it.1.name() == base.name()))
        {
            *targets = [(Relation::Calls, base)].into_iter().collect();
        }
    }

    /// Whether `callee` is the parameter by which a decorator of `function` was given it. Whoever calls a decorated
    /// function has an edge to it already, and one from the wrapper would join all that share the decorator.
    fn wraps(&self, callee: Term<'a>, function: Decl<'a>) -> bool {
        let Some(taker) = parameter_of(callee).filter(|_| !function.def().decorators.is_empty()) else { return false };
        let mut decorators = function.decorators().flat_map(|it| self.definitions(it.callee));
        decorators.any(|decorator| taker.outwards().any(|around| around == decorator))
    }

    /// Collects the definitions that a call of `callee` runs.
    pub(crate) fn targets(&self, callee: Ty<'a>, args: Args<'a>, targets: &mut Targets<'a>) -> Outcome {
        match callee {
            Ty::External(..) | Ty::Library(_) | Ty::Opaque => Outcome::External,
            Ty::Union(alternatives) => {
                self.deduce();
                alternatives.iter().map(|&ty| self.targets(ty, args, targets)).max().unwrap_or(Outcome::Unknown)
            }
            Ty::Defs(defs) => {
                let (variables, functions): (SmallVec<[_; 2]>, SmallVec<[_; 2]>) =
                    defs.iter().copied().partition(|bound: &Candidate<'a>| self.holds_value(bound.decl));
                let outcome = self.function_targets(&functions, args, targets);
                variables.iter().map(|&variable| self.variable_targets(variable, args, targets)).fold(outcome, Ord::max)
            }
            Ty::Type(_) => {
                let values = self.instance(callee, &[]);
                let outcomes =
                    values.alternatives().iter().map(|&value| self.construction_targets(value, args, targets));
                outcomes.max().unwrap_or(Outcome::Unknown)
            }
            Ty::Super(decl) => match self.constructors(callee, args.unit) {
                [] => {
                    self.written_bases(decl).first().and_then(|base| base.class()).map_or(Outcome::External, |base| {
                        targets.push((Relation::Calls, base));
                        outcome_of(base)
                    })
                }
                constructors => self.function_targets(constructors, args, targets),
            },
            _ => match self.functions(callee, args.unit) {
                [] if callee.class().is_some_and(Decl::is_library) => Outcome::External,
                functions => self.function_targets(functions, args, targets),
            },
        }
    }

    fn function_targets(&self, functions: &[Candidate<'a>], args: Args<'a>, targets: &mut Targets<'a>) -> Outcome {
        let chosen = self.select(functions, args);
        if chosen.iter().any(|other| other.decl.symbol() != chosen[0].decl.symbol()) {
            self.deduce();
        }
        let mut outcome = match functions {
            // No overload takes these arguments, so the one that does is where it cannot be seen.
            [first, ..] if chosen.is_empty() && first.decl.is_library() => Outcome::External,
            _ => Outcome::Unknown,
        };
        for Candidate { mut decl, .. } in chosen {
            if decl.has(Flags::DECLARATION) {
                let defined = functions.iter().copied().filter(|other| !other.decl.has(Flags::DECLARATION));
                decl = self.same_signature(decl, defined).map_or(decl, |definition| definition.decl);
            }
            // `point.x()` on a record runs an accessor that the compiler wrote, and only reads the field.
            let node = decl.def().node.filter(|_| decl.name() != Name::NONE);
            let is_accessor = node.is_some_and(|node| decl.unit.decl(node).kind() == Kind::Field);
            targets.push((if is_accessor { Relation::References } else { Relation::Calls }, decl));
            outcome = outcome.max(outcome_of(decl));
        }
        outcome
    }

    /// A call of a variable runs what the variable holds. Where that has no node, or is some factory's inner function,
    /// the variable stands for it.
    fn variable_targets(&self, variable: Candidate<'a>, args: Args<'a>, targets: &mut Targets<'a>) -> Outcome {
        // In Ruby `story.title` is written as a call, and only reads the column.
        if !args.unit.rules.is_call(self.apart(|| self.result(variable))) {
            targets.push((Relation::References, variable.decl));
            return Outcome::Resolved;
        }
        let mut held = Targets::new();
        let outcome = self.assess(|| self.deeper(|| self.targets(self.result(variable), args, &mut held)));
        let is_local = |target: Decl<'a>| target.outwards().skip(1).any(|around| around.kind().is_callable());
        held.retain(|&mut (_, target)| target.symbol().is_some() && (is_settable(variable.decl) || !is_local(target)));
        // Anything may be assigned to a field, so it stands for no function.
        if held.is_empty() && variable.decl.symbol().is_some() && !is_settable(variable.decl) {
            targets.push((Relation::Calls, variable.decl));
            return Outcome::Resolved;
        }
        self.deduce();
        targets.push((Relation::References, variable.decl));
        let outcome = self.rely_on(outcome).filter(|&outcome| outcome != Outcome::Resolved || !held.is_empty());
        targets.extend(held);
        if variable.decl.is_library() { Outcome::External } else { outcome.unwrap_or(Outcome::Unknown) }
    }

    fn construction_targets(&self, value: Ty<'a>, args: Args<'a>, targets: &mut Targets<'a>) -> Outcome {
        let Some(class) = value.class() else {
            return if value.is_known() && value.is_foreign() { Outcome::External } else { Outcome::Unknown };
        };
        targets.push((Relation::Instantiates, class));
        let mut constructors = Targets::new();
        self.apart(|| self.function_targets(self.constructors(value, args.unit), args, &mut constructors));
        // A compiler names the class as the callee. A constructor that it inherits is only reached through it.
        let relation = |constructor: Decl<'a>| match constructor.parent().and_then(|owner| self.this(owner).class()) {
            owner if owner == Some(class) => Relation::Calls,
            _ => Relation::References,
        };
        targets.extend(constructors.into_iter().map(|(_, constructor)| (relation(constructor), constructor)));
        outcome_of(class)
    }
}

/// The function of which `value` is a parameter, with or without a written type.
fn parameter_of(value: Term<'_>) -> Option<Decl<'_>> {
    let inner = match value.unit.facts.sourced(value.expr) {
        Expr::Param { def, .. } => return Some(value.unit.decl(def)),
        Expr::Sourced { source: inner, .. } | Expr::Or(inner, _) => inner,
        Expr::Op { operands, .. } if let &[only] = value.unit.items(operands) => only,
        _ => return None,
    };
    parameter_of(value.with(Some(inner).filter(|&inner| inner < value.expr)?))
}

fn is_function_type(decl: Decl<'_>) -> bool {
    decl.name() == Name::NONE && decl.has(Flags::ABSTRACT)
}

/// Whether `variable` is a field that does not get its function from a factory, as `save = debounce(...)` does.
fn is_settable(variable: Decl<'_>) -> bool {
    variable.kind() == Kind::Field
        && variable.unit.facts.follows_values()
        && Args::of(variable.unit, variable.inferred()).is_none()
}

fn outcome_of(target: Decl<'_>) -> Outcome {
    match target.symbol() {
        None if is_function_type(target) => Outcome::Unknown,
        None if target.is_library() || target.has(Flags::DECLARATION) => Outcome::External,
        _ => Outcome::Resolved,
    }
}
