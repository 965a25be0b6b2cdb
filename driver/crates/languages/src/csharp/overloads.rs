//! Choosing the method that a call means, and whether a value converts to a parameter's type.

use super::vocabulary::{ANY_ARITY, EXTENDS, GIVES_NOTHING, GIVES_VALUE, IMPLICIT_CONVERSION, SEALED};
use graphify_facts::{Flags, Kind, Name, Space};
use graphify_resolve::{Args, Ask, Candidate, Decl, Evaluator, Fit, Ty, Unit};

/// A type parameter takes anything, and loses only to the argument's own type.
const GENERIC: Fit = Fit(Fit::EXACT.0 - 1);

/// The numeric types in the order in which they widen, each with whether it can be negative.
const NUMBERS: [(Name, bool); 14] = [
    (Name::fixed("SByte"), true),
    (Name::fixed("Byte"), false),
    (Name::fixed("Int16"), true),
    (Name::fixed("Char"), false),
    (Name::fixed("UInt16"), false),
    (Name::fixed("Int32"), true),
    (Name::fixed("UInt32"), false),
    (Name::fixed("IntPtr"), true),
    (Name::fixed("UIntPtr"), false),
    (Name::fixed("Int64"), true),
    (Name::fixed("UInt64"), false),
    (Name::fixed("Single"), true),
    (Name::fixed("Double"), true),
    (Name::fixed("Decimal"), true),
];

/// A value of a class in the stubs.
pub fn stub<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, name: &str) -> Ty<'a> {
    ev.builtin(unit, Name::of(name), Space::TYPE).map_or(Ty::Unknown, |class| ev.instance(class, &[]))
}

fn width(ty: Ty<'_>) -> Option<usize> {
    let name = ty.class().filter(|class| class.is_library())?.name();
    NUMBERS.iter().position(|&(number, _)| number == name)
}

/// The type of arithmetic on two values of different types.
pub fn promoted<'a>(left: Ty<'a>, right: Ty<'a>) -> Ty<'a> {
    match (width(left), width(right)) {
        (Some(a), Some(b)) => [left, right][usize::from(a < b)],
        _ if left.is_foreign() && right.is_foreign() => Ty::OUTSIDE,
        _ => Ty::Unknown,
    }
}

/// The groups in which methods are tried. A later one counts only if nothing in the earlier ones applies.
#[derive(Clone, Copy, PartialEq)]
enum Group {
    Own,
    Extension,
    /// The stubs write LINQ's extension methods as those of the interface.
    Linq,
}

fn group(method: Decl<'_>) -> Group {
    match method.parent() {
        Some(owner) if owner.is_library() && owner.name() == Name::fixed("IEnumerable") => Group::Linq,
        _ if method.has(EXTENDS) => Group::Extension,
        _ => Group::Own,
    }
}

pub fn select<'a>(ev: &Evaluator<'a>, candidates: &[Candidate<'a>], args: Args<'a>) -> Option<Candidate<'a>> {
    let can_be_meant = |method: &Candidate<'a>| {
        let decl = method.decl;
        let is_near = || decl.unit.file == args.unit.file || decl.parent().is_some_and(|it| it.has(Flags::OPEN));
        (args.types.is_empty() || decl.kind() == Kind::Constructor || decl.def().generics.len() == args.types.len())
            && (!decl.has(Flags::PRIVATE) || decl.is_library() || is_near())
    };
    let mut methods: Vec<_> = candidates.iter().copied().filter(can_be_meant).collect();
    if let [only] = methods[..]
        && (only.decl.is_library() || !may_have_unseen_overloads(ev, only))
    {
        return ev.best_overloads(&methods, args).pop();
    }
    // Of equals the first wins, which should be the one that needs no default and no type argument.
    methods.sort_by_key(|method| (method.decl.params().len(), method.decl.def().generics.len()));
    let best_of = |wanted: Group| {
        let members: Vec<_> = methods.iter().copied().filter(|method| group(method.decl) == wanted).collect();
        ev.best_overloads(&members, args).pop()
    };
    let mut best = [Group::Own, Group::Extension, Group::Linq].into_iter().filter_map(best_of);
    let chosen = best.find(|&method| ev.apart(|| ev.rating(method, args)) > 0)?;
    let is_guess = || methods.iter().any(|&rival| is_as_likely(ev, rival, chosen, args));
    (chosen.decl.is_library() || !ev.apart(is_guess)).then_some(chosen)
}

/// Whether only the type of an argument that is not known could decide between two overloads.
fn is_as_likely<'a>(ev: &Evaluator<'a>, rival: Candidate<'a>, chosen: Candidate<'a>, args: Args<'a>) -> bool {
    let mut positional = args.values.iter().take_while(|arg| arg.label == Name::NONE).enumerate();
    rival.decl.symbol() != chosen.decl.symbol()
        && rival.decl.parent() == chosen.decl.parent()
        && positional.any(|(at, arg)| {
            // No type argument can be inferred from an argument with no type of its own, such as `out var`.
            (arg.value.is_known() || !matches!(ev.param_type(rival, at), Ty::Var(_)))
                && [Ty::Unknown, Ty::OUTSIDE].contains(&ev.value(args.unit, arg.value))
                && ev.param_type(rival, at) != ev.param_type(chosen, at)
        })
        && !ev.best_overloads(&[rival], args).is_empty()
        && ev.rating(rival, args) == ev.rating(chosen, args)
}

/// Whether the receiver may have a namesake of `method` from outside the repo.
fn may_have_unseen_overloads<'a>(ev: &Evaluator<'a>, method: Candidate<'a>) -> bool {
    let receiver = method.env.last().filter(|_| method.decl.kind() == Kind::Method);
    method.decl.has(EXTENDS) || receiver.is_some_and(|&(_, receiver)| has_unseen_bases(ev, receiver))
}

fn has_unseen_bases<'a>(ev: &Evaluator<'a>, value: Ty<'a>) -> bool {
    ev.lineage(value).iter().any(|base| base.class().is_none_or(|class| class.is_library() && !class.has(SEALED)))
}

pub fn fit<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, param: Ty<'a>, arg: Ty<'a>) -> Fit {
    let inner = |param, arg| ev.deeper(|| fit(ev, unit, param, arg)).unwrap_or(Fit::POSSIBLE);
    match (param, arg) {
        (Ty::Intersection(&[tuple, _]), _) => inner(tuple, arg),
        (_, Ty::Intersection(&[tuple, _])) => inner(param, tuple),
        (Ty::Unknown, _) | (_, Ty::Unknown | Ty::Union(_)) => Fit::POSSIBLE,
        (_, Ty::Nothing) if param.class().is_some_and(|class| class.kind() == Kind::Struct) => Fit::DOUBTFUL,
        (_, Ty::Nothing) => Fit(Fit::CONVERTED.0 + u8::from(!param.is_stub("Object"))),
        (_, Ty::Defs(functions @ [_, ..])) => {
            functions.iter().map(|&function| function_fit(ev, unit, param, function)).fold(Fit::NO, Fit::max)
        }
        _ if param.is_stub("Object") && param != arg => Fit::CONVERTED,
        (Ty::Var(variable), _) if variable.kind() == Kind::TypeParam => {
            let bounds = ev.written_bases(variable).iter().filter(|bound| !matches!(bound, Ty::Var(_)));
            // A bound may mention the parameter itself, so its type arguments are left out.
            let raw = |bound: &Ty<'a>| bound.class().map_or(*bound, |class| Ty::Instance(class, &[]));
            bounds.map(|bound| inner(raw(bound), arg)).fold(GENERIC, Fit::min)
        }
        _ if arg == Ty::OUTSIDE || matches!(arg, Ty::Library(_)) => {
            if param.class().is_none_or(Decl::is_library) {
                Fit::POSSIBLE
            } else {
                Fit::DOUBTFUL
            }
        }
        (Ty::Tuple(params), Ty::Tuple(args)) if params.len() == args.len() => {
            params.iter().zip(args).map(|(&param, &arg)| inner(param, arg)).fold(Fit::EXACT, Fit::min)
        }
        _ => match (width(param), width(arg)) {
            (Some(wanted), Some(given)) if wanted == given => Fit::EXACT,
            (Some(wanted), Some(given))
                if wanted > given && (NUMBERS[wanted].1 || !NUMBERS[given].1) && !param.is_stub("Char") =>
            {
                Fit(Fit::EXACT.0 - (wanted - given).div_ceil(2).min(6) as u8)
            }
            // A constant narrows to any integer type that holds it, and zero is a value of every enum.
            (wanted, Some(_))
                if arg.is_stub("Int32")
                    && (wanted.is_some() || param.class().is_some_and(|it| it.kind() == Kind::Enum)) =>
            {
                Fit::DOUBTFUL
            }
            (Some(_), Some(_)) => Fit::NO,
            _ => nominal_fit(ev, unit, param, arg),
        },
    }
}

fn nominal_fit<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, param: Ty<'a>, arg: Ty<'a>) -> Fit {
    if let Some(distance) = ev.distance(arg, param) {
        let given = param.class().and_then(|class| ev.seen_as(arg, class)).unwrap_or(arg.parts());
        let fits = param.parts().iter().zip(given).map(|(&param, &arg)| ev.deeper(|| fit(ev, unit, param, arg)));
        return match fits.flatten().min().unwrap_or(Fit::EXACT) {
            // A delegate's type arguments may vary in either direction.
            Fit::NO if ev.signature(param).is_some() => Fit::DOUBTFUL,
            Fit::NO => Fit::NO,
            parts => Fit(Fit::EXACT.0 - distance.min(5) as u8 - u8::from(parts < Fit::EXACT)),
        };
    }
    let conversion = Ask { unit, name: Name::fixed(IMPLICIT_CONVERSION), space: Space::VALUE };
    let may_derive = param.class().is_none_or(|class| class.is_library() && !class.has(SEALED))
        && !arg.class().is_some_and(|class| class.is_library() && class.has(SEALED))
        && has_unseen_bases(ev, arg);
    let is_open = matches!(arg, Ty::Var(it) if it.kind() == Kind::TypeParam && it.unit.file != unit.file);
    let may_convert = || [param, arg].iter().any(|&ty| ev.find_member(ty, conversion).is_some());
    if may_derive || is_open || may_convert() { Fit::DOUBTFUL } else { Fit::NO }
}

/// How well a lambda, or a method passed by its name, suits a parameter.
fn function_fit<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, param: Ty<'a>, function: Candidate<'a>) -> Fit {
    let Some(&wanted) = ev.functions(param, unit).first() else {
        let takes_any = param.is_stub("Object") || param.is_stub("Delegate");
        return if param.class().is_none() || takes_any { Fit::DOUBTFUL } else { Fit::NO };
    };
    let (decl, is_void) = (function.decl, ev.result(wanted).is_stub("Void"));
    let has_arity = decl.has(ANY_ARITY) || decl.params().len() == wanted.decl.params().len();
    let gives_nothing = decl.has(GIVES_NOTHING) || ev.value(decl.unit, decl.def().ty).is_stub("Void");
    match (is_void, gives_nothing) {
        _ if !has_arity => Fit::NO,
        (false, true) => Fit::NO,
        (true, false) if decl.has(GIVES_VALUE) => Fit::DOUBTFUL,
        (true, false) => GENERIC,
        _ => Fit::EXACT,
    }
}
