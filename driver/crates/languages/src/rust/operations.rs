//! The values of operators, patterns and calls.

use super::lookup::{autoderef, deref, position};
use super::modules;
use super::traits::is_trait_impl;
use super::vocabulary::Operation;
use graphify_facts::{Expr, ExprId, Flags, Kind, Name, Space};
use graphify_resolve::{Args, Ask, Candidate, Decl, Evaluator, Ty, Unit};

pub fn operate<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, op: Operation, operands: &'a [ExprId]) -> Option<Ty<'a>> {
    let value = |at: usize| operands.get(at).map_or(Ty::Unknown, |&operand| ev.value(unit, operand));
    let name = |at: usize| match unit.expr(*operands.get(at)?) {
        Expr::Str(name) => Some(name),
        _ => None,
    };
    Some(match op {
        Operation::Crate => Ty::Module(modules::crate_root(ev, unit)),
        Operation::Super => ev.each(value(0), |module| match module {
            Ty::Module(module) => modules::parent(ev, module).map_or(Ty::Unknown, Ty::Module),
            _ => Ty::Unknown,
        }),
        Operation::Extern => {
            modules::extern_crate(ev, unit, name(0)?, Space::TYPE).unwrap_or(Ty::External(name(0)?, &[]))
        }
        Operation::Try => ev.each(value(0), |tried| success(ev, unit, tried)),
        Operation::Await => ev.each(value(0), |future| argument(ev, unit, future, Name::fixed("Future"), 0)),
        Operation::Index => ev.each(value(0), |indexed| argument(ev, unit, indexed, Name::fixed("Index"), 1)),
        Operation::Star => ev.each(value(0), |of| pointee(of).unwrap_or(of)),
        Operation::Deref => ev.each(value(0), |of| pointee(of).or_else(|| deref(ev, unit, of)).unwrap_or(of)),
        Operation::Callback => match value(0) {
            callee @ Ty::External(..) => opaque(callee),
            _ => Ty::Unknown,
        },
        Operation::Operator => overloaded(ev, unit, *operands.first()?).unwrap_or_else(|| value(1)),
        Operation::FromEnd => match value(0) {
            Ty::Tuple(items) => *items.iter().nth_back(position(name(1)?)?)?,
            other => opaque(other),
        },
        Operation::Cast => match value(0) {
            Ty::Instance(pointer, _) => Ty::Instance(pointer, ev.list(&[pointee(value(1)).unwrap_or(value(1))])),
            _ => Ty::Unknown,
        },
        Operation::Same => (1..operands.len()).fold(value(0), |known, at| complete(ev, known, || value(at))),
        Operation::Filled => {
            complete(ev, value(0), || filled(ev, unit, operands.get(1).copied()).unwrap_or(Ty::Unknown))
        }
        Operation::Field => {
            let (path, name) = (ev.find(unit, *operands.first()?)?, name(2)?);
            ev.each(path, |path| field(ev, path, || value(1), Ask { unit, name, space: Space::FIELD }))
        }
        Operation::Qualified => {
            let owner = value(0);
            let seen_as = match owner {
                Ty::Type(named) if named.class().is_none_or(|class| class.kind() == Kind::Trait) => *named,
                Ty::Library(name) => Ty::External(name, &[]),
                _ => return Some(owner),
            };
            let this = Some(ev.type_of(value(1))).filter(|ty| ty.is_known()).unwrap_or_else(|| value(2));
            match this.is_known() && matches!(seen_as, Ty::Instance(..) | Ty::External(..)) {
                true => Ty::Intersection(ev.list(&[ev.type_of(seen_as), this])),
                false => owner,
            }
        }
    })
}

/// The result of `call`, which an operator implies, if it runs a trait's method that the repo implements.
fn overloaded<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, call: ExprId) -> Option<Ty<'a>> {
    let (callee, args) = Args::of(unit, call)?;
    let Ty::Defs(methods) = ev.apart(|| ev.value(unit, callee)) else { return None };
    let chosen = *ev.select(methods, args).first()?;
    (!chosen.decl.is_library() && chosen.decl.parent().is_some_and(is_trait_impl)).then(|| ev.value(unit, call))
}

fn pointee(of: Ty<'_>) -> Option<Ty<'_>> {
    (of.is_stub("Box") || of.is_stub("Pointer")).then(|| of.parts().first().copied().unwrap_or(Ty::Unknown))
}

/// Something that was taken out of `of` in a way that nothing describes.
pub fn opaque(of: Ty<'_>) -> Ty<'_> {
    if of.is_foreign() { Ty::OUTSIDE } else { Ty::Unknown }
}

/// One argument of a library trait that `value` implements, itself or behind a pointer.
pub fn argument<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, value: Ty<'a>, of: Name, index: usize) -> Ty<'a> {
    let of_step = |step| match (ev.library_argument(unit, step, of, index)?, step) {
        // A bound that does not give an associated type still has one, of which a `where` clause may say more.
        (open, Ty::Var(_) | Ty::Assoc(..)) if is_open(open) => {
            let param = ev.type_params(ev.builtin_type(unit, of)?).get(index).copied()??;
            Some(projection(ev, step, param.name()))
        }
        (given, _) => Some(given),
    };
    autoderef(ev, unit, value).find_map(of_step).unwrap_or(opaque(value))
}

fn is_open(ty: Ty<'_>) -> bool {
    ty == Ty::Unknown || matches!(ty, Ty::Var(param) if param.is_library() && !is_fragment(param))
}

/// A value of the associated type `name` of a type that is not known yet.
pub fn projection<'a>(ev: &Evaluator<'a>, of: Ty<'a>, name: Name) -> Ty<'a> {
    Ty::Assoc(&ev.list(&[of])[0], name)
}

/// What `?` leaves of a value.
fn success<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, tried: Ty<'a>) -> Ty<'a> {
    match tried {
        Ty::Instance(poll, &[ready]) if tried.is_stub("Poll") => {
            let ready = match ready {
                Ty::Instance(option, &[item]) if ready.is_stub("Option") => {
                    Ty::Instance(option, ev.list(&[success(ev, unit, item)]))
                }
                _ => success(ev, unit, ready),
            };
            Ty::Instance(poll, ev.list(&[ready]))
        }
        _ => argument(ev, unit, tried, Name::fixed("Try"), 0),
    }
}

fn has_holes(ty: Ty<'_>) -> bool {
    match ty {
        Ty::Nothing | Ty::External(Name::NONE, _) => true,
        Ty::Unknown | Ty::Var(_) => is_open(ty),
        Ty::Instance(decl, args) if args.len() < decl.def().generics.len() => true,
        _ => ty.is_stub("Collected") || ty.parts().iter().any(|&part| has_holes(part)),
    }
}

/// Fills the holes in `known` from another value of the same type.
fn complete<'a>(ev: &Evaluator<'a>, known: Ty<'a>, other: impl FnOnce() -> Ty<'a>) -> Ty<'a> {
    if !has_holes(known) {
        return known;
    }
    ev.deduce();
    merged(ev, known, other())
}

fn merged<'a>(ev: &Evaluator<'a>, known: Ty<'a>, other: Ty<'a>) -> Ty<'a> {
    if !has_holes(known) {
        return known;
    }
    let zipped = |own: &[Ty<'a>], others: &[Ty<'a>]| {
        let at = |parts: &[Ty<'a>], index: usize| parts.get(index).copied().unwrap_or(Ty::Unknown);
        let parts = (0..own.len().max(others.len())).map(|index| merged(ev, at(own, index), at(others, index)));
        ev.list(&parts.collect::<Vec<_>>())
    };
    match (known, other) {
        (_, Ty::Unknown | Ty::Nothing) => known,
        (Ty::Instance(a, own), Ty::Instance(b, others)) if a == b => Ty::Instance(a, zipped(own, others)),
        (Ty::Instance(decl, own), Ty::Instance(collected, &[item])) if other.is_stub("Collected") => {
            let given = match item {
                Ty::Instance(wrapper, &[inner, ..]) if wrapper == decl && !known.is_stub("Vec") => {
                    ev.list(&[Ty::Instance(collected, ev.list(&[inner]))])
                }
                Ty::Tuple(pair) if decl.def().generics.len() == 2 => pair,
                _ => other.parts(),
            };
            Ty::Instance(decl, zipped(own, given))
        }
        (Ty::Tuple(own), Ty::Tuple(others)) => Ty::Tuple(zipped(own, others)),
        (Ty::Instance(..) | Ty::Tuple(_) | Ty::Union(_), _) if !known.is_stub("Collected") => known,
        (Ty::External(name, _), _) if name != Name::NONE => known,
        _ => other,
    }
}

/// The type that a method's receiver must have, to judge by the arguments of a call.
fn filled<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, call: Option<ExprId>) -> Option<Ty<'a>> {
    let (callee, args) = Args::of(unit, call?)?;
    let Ty::Defs(&[Candidate { decl, .. }]) = ev.value(unit, callee) else { return None };
    let open = Candidate { decl, env: &[], through_type: false };
    let given = args.values.iter().enumerate();
    let env: Vec<_> =
        given.flat_map(|(at, arg)| ev.matched(ev.param_type(open, at), ev.value(unit, arg.value))).collect();
    let owner = decl.parent().filter(|owner| owner.kind() == Kind::Extension)?;
    Some(settled(ev, ev.substitute(ev.this(owner), &env), decl))
}

/// A field of the struct or variant that `path` names, in the `matched` value.
fn field<'a>(ev: &Evaluator<'a>, path: Ty<'a>, matched: impl Fn() -> Ty<'a>, ask: Ask<'a>) -> Ty<'a> {
    let step_of = |class: Decl<'a>, value| autoderef(ev, ask.unit, value).find(|step| step.class() == Some(class));
    match path {
        Ty::Defs(&[variant, ..]) => {
            let index = variant.decl.params().iter().position(|param| param.name == ask.name);
            let (Some(index), Some(class)) = (index, variant.decl.parent()) else { return Ty::Unknown };
            let ty = ev.param_type(Candidate { env: &[], ..variant }, index);
            if class.def().generics.is_empty() {
                return ty;
            }
            ev.each(Some(matched()).filter(|value| value.is_known()).unwrap_or(Ty::Instance(class, &[])), |value| {
                match (step_of(class, value), value) {
                    (Some(step), _) => settled(ev, ev.substitute(ty, &ev.env_of(class, step)), variant.decl),
                    // A macro's fragment gets its type at each use. The stubs name each payload after its variant.
                    (None, Ty::Var(fragment)) if is_fragment(fragment) => projection(ev, value, variant.decl.name()),
                    _ if value.is_stub("Locked") => value.parts().first().copied().unwrap_or(Ty::Unknown),
                    _ => opaque(value),
                }
            })
        }
        Ty::Type(_) => {
            let named = ev.instance(path, &[]);
            let value = complete(ev, named, || named.class().and_then(|of| step_of(of, matched())).unwrap_or(named));
            ev.member(value, ask).map_or(Ty::Unknown, |field| ev.read(field))
        }
        // Another crate's `Wrapper(inner): Wrapper<T>` is taken to hold its one type argument.
        _ => match (path, matched()) {
            (Ty::External(named, _), Ty::External(of, &[held])) if named == of && position(ask.name) == Some(0) => {
                ev.deduce();
                held
            }
            (_, matched) => opaque(matched),
        },
    }
}

/// Forgets the type parameters of a library function or a macro that a use of it left open.
fn settled<'a>(ev: &Evaluator<'a>, ty: Ty<'a>, source: Decl<'a>) -> Ty<'a> {
    let is_macro = source.kind() == Kind::Macro;
    if !is_macro && !source.is_library() {
        return ty;
    }
    let (mut pending, mut open) = (vec![ty], Vec::new());
    while let Some(part) = pending.pop() {
        match part {
            Ty::Var(param) if is_fragment(param) && param.parent() != Some(source) => {}
            Ty::Var(param) if is_fragment(param) || param.is_library() => open.push((param, Ty::Unknown)),
            _ => pending.extend(part.parts()),
        }
    }
    ev.substitute(ty, &open)
}

fn is_fragment(param: Decl<'_>) -> bool {
    param.name() == Name::NONE
}

/// Whether an argument can bring nothing of the repo's into the result of a library's function.
fn is_foreign_argument<'a>(ev: &Evaluator<'a>, arg: Ty<'a>) -> bool {
    match arg {
        Ty::Defs(&[function, ..]) => {
            let result = ev.result(function);
            result.is_foreign() || (function.decl.is_library() && result == Ty::Unknown)
        }
        _ => arg.is_foreign(),
    }
}

/// In `Type::method(value)`, the value gives the type arguments that the path leaves out.
fn with_receiver<'a>(ev: &Evaluator<'a>, method: Candidate<'a>, receiver: impl Fn() -> Ty<'a>) -> Option<Ty<'a>> {
    let scope = method.decl.parent().filter(|scope| scope.kind() == Kind::Extension && !is_trait_impl(*scope))?;
    if !method.through_type || !method.decl.has(Flags::RECEIVER) || scope.def().generics.is_empty() {
        return None;
    }
    let env: Vec<_> = ev.env_of(scope, receiver()).into_iter().chain(method.env.iter().copied()).collect();
    Some(Ty::Defs(ev.list(&[Candidate { env: ev.list(&env), ..method }])))
}

pub fn call<'a>(ev: &Evaluator<'a>, callee: Ty<'a>, args: Args<'a>) -> Ty<'a> {
    let unit = args.unit;
    let first = || args.values.first().map_or(Ty::Unknown, |arg| ev.value(unit, arg.value));
    match callee {
        Ty::External(..) | Ty::Library(_) => {
            let mut given = args.values.iter().map(|arg| arg.value).chain(args.types.iter().copied());
            // The compiler must know a type before a method is called on it, so a result that is used so holds
            // nothing of the repo's unless the call was given something.
            if callee.is_foreign() && given.all(|arg| is_foreign_argument(ev, ev.value(unit, arg))) {
                Ty::OUTSIDE
            } else {
                Ty::Unknown
            }
        }
        Ty::Defs(&[function, ..]) => {
            let callee = with_receiver(ev, function, first).unwrap_or(callee);
            let result = settled(ev, ev.call_result(callee, args), function.decl);
            match args.types.first() {
                Some(&ty) if result.is_stub("Collected") => complete(ev, ev.value(unit, ty), || result),
                // `Arc::clone(&a)` leaves out the type arguments that its receiver has.
                _ if function.through_type && function.decl.has(Flags::RECEIVER) => {
                    complete(ev, result, || Some(first()).filter(|ty| ty.class() == result.class()).unwrap_or(result))
                }
                _ => result,
            }
        }
        Ty::Type(_) => ev.call_result(callee, args),
        _ => {
            let function = autoderef(ev, unit, callee).find(|&step| ev.signature(step).is_some());
            function.map_or(Ty::Unknown, |function| ev.call_result(function, args))
        }
    }
}
