//! What a call gives, and what it expects of the closures passed to it.

use crate::infer::generics::{Bindings, Inference};
use crate::infer::overloads::pairing;
use crate::{Ask, Call, Candidate, Decl, Evaluator, Ty, Unit};
use graphify_facts::{Arg, Expr, ExprId, Kind, Name, Passing, Space};
use smallvec::SmallVec;

/// The arguments of a call. They are evaluated only if something depends on them.
#[derive(Clone, Copy)]
pub struct Args<'a> {
    /// The file in which they are written. Its language's rules apply.
    pub unit: &'a Unit<'a>,
    pub values: &'a [Arg],
    pub types: &'a [ExprId],
}

impl<'a> Args<'a> {
    pub fn none(unit: &'a Unit<'a>) -> Self {
        Self { unit, values: &[], types: &[] }
    }

    /// The callee and the arguments of `call`, if it is one.
    pub fn of(unit: &'a Unit<'a>, call: ExprId) -> Option<(ExprId, Self)> {
        let Expr::Call { callee, args, type_args } = unit.expr(call) else { return None };
        Some((callee, Self { unit, values: unit.args(args), types: unit.items(type_args) }))
    }

    fn is_closure(self, arg: Arg) -> bool {
        matches!(self.unit.expr(arg.value), Expr::Def(def) if self.unit.decl(def).name() == Name::NONE)
    }
}

impl<'a> Evaluator<'a> {
    /// The result of calling `callee`, by the caller's rules.
    pub fn call(&self, callee: Ty<'a>, args: Args<'a>) -> Ty<'a> {
        self.each(callee, |callee| self.deeper(|| args.unit.rules.call(self, callee, args)).unwrap_or(Ty::Unknown))
    }

    /// [`Evaluator::call`] for a call in the source, of which a framework may know more.
    pub(super) fn written_call(&self, callee: Ty<'a>, call: Call<'a>) -> Ty<'a> {
        let known = |callee| self.frameworks().iter().find_map(|framework| framework.result(self, callee, call));
        match callee {
            Ty::Unknown => known(callee).unwrap_or(callee),
            _ => self.each(callee, |callee| known(callee).unwrap_or_else(|| self.call(callee, call.args))),
        }
    }

    /// The result of calling the method `name` of `of`, as an operator or a loop does unseen.
    pub fn call_member(&self, of: Ty<'a>, name: Name, args: Args<'a>) -> Ty<'a> {
        let member = self.member(of, Ask { unit: args.unit, name, space: Space::VALUE });
        self.deduce();
        member.map_or(Ty::Unknown, |member| self.call(self.read(member), args))
    }

    /// The shared rule for the result of a call.
    pub fn call_result(&self, callee: Ty<'a>, args: Args<'a>) -> Ty<'a> {
        match callee {
            Ty::Type(_) => return self.construct(callee, args),
            Ty::Opaque => return callee,
            _ => {}
        }
        let Some(&chosen) = self.select(self.functions(callee, args.unit), args).first() else { return Ty::Unknown };
        let result = self.result_for(chosen, args);
        if result.is_generic() { self.substitute(result, &self.infer(chosen, args, None)) } else { result }
    }

    /// What a call into a library gives. It can only hand back a type of the repo's that it was given, by `args` or
    /// by a receiver that is not foreign.
    pub fn outside_result(&self, is_foreign: bool, args: Args<'a>) -> Ty<'a> {
        let mut given = args.values.iter().map(|arg| arg.value).chain(args.types.iter().copied());
        let is_all_foreign = || given.all(|it| self.value(args.unit, it).is_foreign());
        if is_foreign && self.without_flow(is_all_foreign) { Ty::OUTSIDE } else { Ty::Unknown }
    }

    /// What a function returns or a variable holds: its written type, or else what its body gives.
    pub fn result(&self, bound: Candidate<'a>) -> Ty<'a> {
        let decl = bound.decl;
        let is_variable = decl.kind().holds_value();
        if is_variable && let Some(held) = self.frameworks().iter().find_map(|framework| framework.held(self, decl)) {
            self.deduce();
            return held;
        }
        let ty = Some(self.value(decl.unit, decl.def().ty)).filter(|&ty| ty != Ty::Unknown).unwrap_or_else(|| {
            self.deduce();
            let initial = || self.value_of(decl.initialiser());
            match is_variable && decl.unit.facts.follows_values() {
                true => {
                    self.memoised(&self.held, decl, Ty::Unknown, || self.bounded(self.with_stored(decl, initial())))
                }
                false => initial(),
            }
        });
        let ty = self.substitute(ty, bound.env);
        if is_variable { self.deeper(|| decl.unit.rules.read(self, bound, ty)).unwrap_or(ty) } else { ty }
    }

    fn construct(&self, ty: Ty<'a>, args: Args<'a>) -> Ty<'a> {
        let value = self.instance(ty, self.values(args.unit, args.types));
        let Ty::Instance(decl, given) = value else { return value };
        let is_given = !args.types.is_empty() || !matches!(ty, Ty::Type(Ty::Instance(named, [])) if *named == decl);
        if is_given || decl.def().generics.is_empty() {
            return value;
        }
        let open = self.own_instance(decl);
        let chosen = self.select(self.constructors(open, args.unit), args);
        let mut found = chosen.first().map(|&chosen| self.infer(chosen, args, None)).unwrap_or_default();
        if found.is_empty() {
            return value;
        }
        found.extend(self.arguments(decl, given));
        self.substitute(open, &found)
    }

    /// The constructors, own or inherited, of the type that `value` is a value of.
    pub fn constructors(&self, value: Ty<'a>, unit: &'a Unit<'a>) -> &'a [Candidate<'a>] {
        match self.find_member(value, Ask { unit, name: Name::CONSTRUCTOR, space: Space::ALL }) {
            Some(Ty::Defs(constructors)) => constructors,
            _ => &[],
        }
    }

    /// The functions among which a call of `callee` chooses.
    pub fn functions(&self, callee: Ty<'a>, unit: &'a Unit<'a>) -> &'a [Candidate<'a>] {
        let first_of = |tys: &[Ty<'a>]| {
            let functions = tys.iter().filter_map(|&ty| self.deeper(|| self.functions(ty, unit)));
            functions.into_iter().find(|functions| !functions.is_empty()).unwrap_or_default()
        };
        match callee {
            Ty::Defs(functions) => functions,
            Ty::Type(_) => self.constructors(self.instance(callee, &[]), unit),
            Ty::Super(_) => self.constructors(callee, unit),
            Ty::Union(parts) | Ty::Intersection(parts) => first_of(parts),
            Ty::Var(param) if param.kind() == Kind::TypeParam => {
                let bounds = self.written_bases(param).iter().filter(|bound| !matches!(bound, Ty::Var(_)));
                first_of(&bounds.copied().collect::<SmallVec<[_; 4]>>())
            }
            Ty::Instance(..) | Ty::Var(_) => {
                let call = self.find_member(callee, Ask { unit, name: Name::CALL, space: Space::VALUE });
                match call.map(|call| self.read(call)) {
                    Some(Ty::Defs(functions)) => functions,
                    _ => &[],
                }
            }
            _ => &[],
        }
    }

    /// The function that a value of the type `ty` is, if it is one.
    pub fn signature(&self, ty: Ty<'a>) -> Option<Candidate<'a>> {
        self.functions(ty, self.own_unit()?).first().copied()
    }

    /// The type of a function's parameter, with what its receiver settles applied.
    pub fn param_type(&self, function: Candidate<'a>, index: usize) -> Ty<'a> {
        let written = function.decl.params().get(index).map_or(ExprId::UNKNOWN, |param| param.ty);
        self.substitute(self.value(function.decl.unit, written), function.env)
    }

    /// What a call's arguments say of its callee's type parameters.
    ///
    /// Closures come last, since their results may depend on the rest. With `upto`, the closures from that argument on
    /// are left out, because their parameters are being worked out.
    fn infer(&self, function: Candidate<'a>, args: Args<'a>, upto: Option<usize>) -> Bindings<'a> {
        let found = self.arguments(function.decl, self.values(args.unit, args.types));
        let mut inference = Inference { ev: self, known: function.env, found };
        let pairs = pairing(function, args).pairs;
        for closures in [false, true] {
            for &(at, param) in &pairs {
                let arg = args.values[at];
                let is_pending = upto.is_some_and(|upto| at == upto || (closures && at > upto));
                if args.is_closure(arg) != closures || is_pending {
                    continue;
                }
                let pattern = self.param_type(function, param);
                if pattern.is_generic() {
                    inference.unify(pattern, self.value(args.unit, arg.value), 0);
                }
            }
        }
        inference.found
    }

    /// The type that a call expects for its argument at `index`.
    pub(crate) fn expected(&self, callee: Ty<'a>, args: Args<'a>, index: usize) -> Ty<'a> {
        self.each(callee, |callee| {
            let callee = match callee {
                Ty::Type(_) => self.type_of(self.instance(callee, self.values(args.unit, args.types))),
                _ => callee,
            };
            let chosen = self.select(self.functions(callee, args.unit), args);
            let Some(&function) = chosen.first() else { return Ty::Unknown };
            let pair = pairing(function, args).pairs.into_iter().find(|&(at, _)| at == index);
            let wanted = match pair.map_or(Ty::Unknown, |(_, param)| self.param_type(function, param)) {
                // A type argument that is written says more than its parameter's bounds.
                Ty::Var(param) if param.kind() == Kind::TypeParam && args.types.is_empty() => {
                    self.substitute(Ty::Intersection(self.written_bases(param)), function.env)
                }
                wanted => wanted,
            };
            if wanted.is_generic() { self.substitute(wanted, &self.infer(function, args, Some(index))) } else { wanted }
        })
    }

    /// The type that a closure's context gives to its parameter.
    pub(crate) fn contextual_param(&self, closure: Decl<'a>, index: usize) -> Ty<'a> {
        let context = self.value(closure.unit, closure.def().context);
        self.each(context, |context| {
            let Some(&wanted) = self.functions(context, closure.unit).first() else { return Ty::Unknown };
            let rest = wanted.decl.params().iter().position(|param| param.passing == Passing::Rest);
            self.param_type(wanted, rest.map_or(index, |rest| rest.min(index)))
        })
    }
}
