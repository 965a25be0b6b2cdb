//! Type arguments: giving them, substituting them, and inferring them from values.

use crate::infer::Tys;
use crate::{Ask, Candidate, Decl, Evaluator, Ty, Unit};
use graphify_facts::{Arg, Kind, Name, Space};
use smallvec::SmallVec;

/// How deep a pattern is matched against a value.
const MAX_MATCH_DEPTH: u32 = 6;
/// How many members of a type are compared with those of a value that fits it by shape.
const MAX_MATCHED_MEMBERS: usize = 32;

pub(crate) type Bindings<'a> = SmallVec<[(Decl<'a>, Ty<'a>); 4]>;

impl<'a> Evaluator<'a> {
    /// The type parameters of a definition. One that could not be found keeps its place.
    pub fn type_params(&self, decl: Decl<'a>) -> SmallVec<[Option<Decl<'a>>; 4]> {
        let param = |&expr| match self.apart(|| self.value(decl.unit, expr)) {
            Ty::Type(&Ty::Var(param)) => Some(param),
            _ => None,
        };
        decl.unit.items(decl.def().generics).iter().map(param).collect()
    }

    /// A value of a type, as its own body sees it.
    pub fn own_instance(&self, decl: Decl<'a>) -> Ty<'a> {
        let params: Tys<'a> = self.type_params(decl).iter().map(|param| param.map_or(Ty::Unknown, Ty::Var)).collect();
        Ty::Instance(decl, self.list(&params))
    }

    /// Pairs the type parameters of `decl` with the `args` that are known.
    pub(crate) fn arguments(&self, decl: Decl<'a>, args: &[Ty<'a>]) -> Bindings<'a> {
        if args.is_empty() {
            return Bindings::new();
        }
        let pairs = self.type_params(decl).into_iter().zip(args).filter_map(|(param, &arg)| Some((param?, arg)));
        pairs.filter(|&(param, arg)| arg != Ty::Unknown && arg != Ty::Var(param)).collect()
    }

    /// A value of the type `of`, with these type arguments.
    pub fn instance(&self, of: Ty<'a>, args: &[Ty<'a>]) -> Ty<'a> {
        match of {
            Ty::Type(&Ty::Instance(decl, [])) if decl.kind() == Kind::Alias => {
                let meant = self.value(decl.unit, decl.def().ty);
                self.substitute(meant, &self.arguments(decl, &self.with_defaults(decl, args)))
            }
            Ty::Type(&Ty::Instance(decl, [])) if decl.name() == Name::NONE => self.own_instance(decl),
            Ty::Type(&Ty::Instance(decl, [])) => Ty::Instance(decl, self.list(&self.with_defaults(decl, args))),
            Ty::Type(&value) if args.is_empty() => value,
            // An alias by assignment, whose arguments fill whatever it left open.
            Ty::Type(&value) => {
                let mut open = SmallVec::new();
                free_variables(value, &mut open);
                self.substitute(value, &open.into_iter().zip(args.iter().copied()).collect::<Bindings<'a>>())
            }
            Ty::External(..) if args.is_empty() => of,
            Ty::External(name, _) | Ty::Library(name) => Ty::External(name, self.list(args)),
            // A name may mean a function beside a type.
            Ty::Union(parts) if parts.iter().any(|part| !matches!(part, Ty::Defs(_) | Ty::Instance(..))) => {
                let types = parts.iter().filter(|part| !matches!(part, Ty::Defs(_) | Ty::Instance(..)));
                self.union(types.map(|&of| self.instance(of, args)))
            }
            Ty::Nothing => of,
            _ => Ty::Unknown,
        }
    }

    fn with_defaults(&self, decl: Decl<'a>, args: &[Ty<'a>]) -> Tys<'a> {
        let mut args = Tys::from_slice(args);
        if args.len() < decl.def().generics.len() {
            for param in self.type_params(decl).into_iter().skip(args.len()) {
                let default = param.map_or(Ty::Unknown, |param| self.value(param.unit, param.def().ty));
                args.push(self.apart(|| self.substitute(default, &self.arguments(decl, &args))));
            }
            args.truncate(args.iter().rposition(|&arg| arg != Ty::Unknown).map_or(0, |last| last + 1));
        }
        args
    }

    /// [`Evaluator::instance`] for arguments as they are written, some of which may name their parameter.
    pub(crate) fn written_instance(&self, of: Ty<'a>, unit: &'a Unit<'a>, written: &[Arg]) -> Ty<'a> {
        let value = |arg: &Arg| self.apart(|| self.value(unit, arg.value));
        let mut args: Tys<'a> = written.iter().filter(|arg| arg.label == Name::NONE).map(value).collect();
        if args.len() < written.len()
            && let Ty::Type(&Ty::Instance(decl, _)) = of
        {
            for param in self.type_params(decl).into_iter().skip(args.len()) {
                let labelled = param.and_then(|param| written.iter().find(|arg| arg.label == param.name()));
                args.push(labelled.map_or(Ty::Unknown, value));
            }
        }
        self.instance(of, &args)
    }

    /// Replaces the type parameters in `ty` by what `env` says that they stand for.
    pub fn substitute(&self, ty: Ty<'a>, env: &[(Decl<'a>, Ty<'a>)]) -> Ty<'a> {
        if env.is_empty() || !ty.is_generic() {
            return ty;
        }
        let all = |parts: &[Ty<'a>]| -> &'a [Ty<'a>] {
            self.arena.alloc_slice_fill_iter(parts.iter().map(|&part| self.substitute(part, env)))
        };
        match ty {
            Ty::Var(param) => env.iter().find(|(bound, _)| *bound == param).map_or(ty, |&(_, given)| {
                self.deduce();
                given
            }),
            Ty::Instance(decl, args) => Ty::Instance(decl, all(args)),
            Ty::External(name, args) => Ty::External(name, all(args)),
            Ty::Tuple(items) => Ty::Tuple(all(items)),
            Ty::Intersection(parts) => Ty::Intersection(all(parts)),
            Ty::Union(_) => self.each(ty, |alternative| self.substitute(alternative, env)),
            Ty::Type(&value) => self.each(self.substitute(value, env), |value| self.type_of(value)),
            Ty::Assoc(&of, name) => self.project(self.substitute(of, env), name),
            Ty::Defs(defs) => {
                Ty::Defs(self.arena.alloc_slice_fill_iter(defs.iter().map(|&def| self.capture(def, env))))
            }
            _ => ty,
        }
    }

    /// The associated type `name` of the type of `of`.
    pub fn project(&self, of: Ty<'a>, name: Name) -> Ty<'a> {
        let member = self.own_unit().and_then(|unit| {
            let ask = Ask { unit, name, space: Space::TYPE };
            // A type's own answer spares working out all of its bases.
            self.deeper(|| self.own_member(of, ask).or_else(|| self.find_member(self.type_of(of), ask)))?
        });
        member.map_or(Ty::Unknown, |ty| self.instance(ty, &[]))
    }

    /// A function's type is worked out when it is called, so it takes the substitution along until then.
    fn capture(&self, bound: Candidate<'a>, env: &[(Decl<'a>, Ty<'a>)]) -> Candidate<'a> {
        let mut captured: Bindings<'a> =
            bound.env.iter().map(|&(param, ty)| (param, self.substitute(ty, env))).collect();
        let is_nested = bound.decl.name() == Name::NONE || bound.decl.parent().is_some_and(|p| p.kind().is_callable());
        if is_nested {
            captured.extend(env.iter().copied().filter(|(param, _)| bound.env.iter().all(|(own, _)| own != param)));
        }
        Candidate { env: self.list(&captured), ..bound }
    }

    /// What the type parameters in `pattern` must stand for, if `actual` is to be a value of it.
    pub fn matched(&self, pattern: Ty<'a>, actual: Ty<'a>) -> Bindings<'a> {
        let mut inference = Inference { ev: self, known: &[], found: Bindings::new() };
        inference.unify(pattern, actual, 0);
        inference.found
    }

    /// The type `to`, with the arguments that follow from its being a `value`, if none are written.
    pub fn downcast(&self, value: Ty<'a>, to: Ty<'a>) -> Ty<'a> {
        let Ty::Instance(class, []) = to else { return to };
        let own = self.own_instance(class);
        let seen = value.class().and_then(|base| Some(Ty::Instance(base, self.seen_as(own, base)?)));
        let env = self.matched(seen.unwrap_or(own), value);
        if env.is_empty() { to } else { self.substitute(own, &env) }
    }
}

fn free_variables<'a>(ty: Ty<'a>, found: &mut SmallVec<[Decl<'a>; 4]>) {
    match ty {
        Ty::Var(param) if !found.contains(&param) => found.push(param),
        _ => ty.parts().iter().for_each(|&part| free_variables(part, found)),
    }
}

/// Collects what type parameters stand for, from values that are passed for types that mention them.
pub(crate) struct Inference<'e, 'a> {
    pub ev: &'e Evaluator<'a>,
    /// What the receiver has settled. Patterns have it applied already, but their parameters' bounds do not.
    pub known: &'e [(Decl<'a>, Ty<'a>)],
    pub found: Bindings<'a>,
}

impl<'a> Inference<'_, 'a> {
    pub fn unify(&mut self, pattern: Ty<'a>, actual: Ty<'a>, depth: u32) {
        if depth > MAX_MATCH_DEPTH || !actual.is_known() || !pattern.is_generic() {
            return;
        }
        let (ev, depth) = (self.ev, depth + 1);
        match (pattern, actual) {
            (Ty::Var(param), _) => self.bind(param, actual, depth),
            (Ty::Union(alternatives), _) => {
                // In `T | List<T>`, a list is meant for the second.
                let before = self.found.len();
                let (bare, shaped): (Tys<'a>, Tys<'a>) =
                    alternatives.iter().copied().partition(|ty| matches!(ty, Ty::Var(_)));
                shaped.into_iter().for_each(|shape| self.unify(shape, actual, depth));
                if self.found.len() == before {
                    bare.into_iter().take(1).for_each(|param| self.unify(param, actual, depth));
                }
            }
            (Ty::Intersection(parts), _) => parts.iter().for_each(|&part| self.unify(part, actual, depth)),
            (_, Ty::Union(alternatives)) => alternatives.iter().for_each(|&ty| self.unify(pattern, ty, depth)),
            (Ty::Defs(_), _) | (Ty::Instance(..), Ty::Defs(_)) => self.unify_functions(pattern, actual, depth),
            (Ty::Instance(_, [element]), Ty::Tuple(items)) => {
                self.unify(*element, ev.union(items.iter().copied()), depth)
            }
            (Ty::Instance(decl, params), _) => match ev.seen_as(actual, decl) {
                Some(args) => self.zip(params, args, depth),
                // `list(rows)`, where only a framework knows what iterating over `rows` gives.
                None if let (&[element], Ty::External(..)) = (params, actual)
                    && let Some(row) = ev.frameworks().iter().find_map(|it| it.element(ev, actual)) =>
                {
                    self.unify(element, row, depth)
                }
                None if decl.unit.rules.style().structural => self.unify_members(decl, pattern, actual, depth),
                None => {}
            },
            (Ty::External(a, params), Ty::External(b, args)) if a == b => self.zip(params, args, depth),
            (Ty::Tuple(params), Ty::Tuple(args)) => self.zip(params, args, depth),
            (Ty::Type(&param), Ty::Type(_)) => self.unify(param, ev.instance(actual, &[]), depth),
            _ => {}
        }
    }

    /// A value that fits a type by its shape is matched member by member.
    fn unify_members(&mut self, decl: Decl<'a>, pattern: Ty<'a>, actual: Ty<'a>, depth: u32) {
        let ev = self.ev;
        if decl.kind() == Kind::Class || actual.class().is_some_and(Decl::is_library) {
            return;
        }
        for entries in decl.every_entry().chunk_by(|a, b| a.name == b.name).take(MAX_MATCHED_MEMBERS) {
            let ask = Ask { unit: decl.unit, name: entries[0].name, space: Space::VALUE };
            if let Some(given) = ev.find_member(actual, ask)
                && let Some(wanted) = ev.find_member(pattern, ask)
            {
                // Members lead to more members, so they use up the depth faster.
                self.unify(ev.read(wanted), ev.read(given), depth + 2);
            }
        }
    }

    fn zip(&mut self, patterns: &[Ty<'a>], actuals: &[Ty<'a>], depth: u32) {
        patterns.iter().zip(actuals).for_each(|(&pattern, &actual)| self.unify(pattern, actual, depth));
    }

    fn bind(&mut self, param: Decl<'a>, actual: Ty<'a>, depth: u32) {
        if param.kind() != Kind::TypeParam || actual == Ty::Var(param) || self.found.iter().any(|(p, _)| *p == param) {
            return;
        }
        self.found.push((param, actual));
        for &bound in self.ev.written_bases(param) {
            self.unify(self.ev.substitute(bound, self.known), actual, depth);
        }
    }

    fn unify_functions(&mut self, pattern: Ty<'a>, actual: Ty<'a>, depth: u32) {
        let ev = self.ev;
        let Some(wanted) = ev.signature(pattern) else { return };
        let result = ev.result(wanted);
        match (actual, ev.signature(actual)) {
            (Ty::Type(_), _) => self.unify(result, ev.instance(actual, &[]), depth),
            (_, Some(given)) if result.is_generic() => self.unify(result, ev.result(given), depth),
            _ => {}
        }
    }
}
