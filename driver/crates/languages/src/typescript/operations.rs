//! The operations that the walker writes, and their values.
//!
//! An operation without operands is a literal type, named by its text.

use super::vocabulary::{ADDS_EXPORTS, EXPORTS, INDEXED, THIS};
use graphify_facts::{Expr, ExprId, Name, Space};
use graphify_resolve::{Args, Ask, Bound, Evaluator, Ty, Unit};

pub(super) const AWAIT: Name = Name::fixed("<await>");
/// `yield* value`.
pub(super) const DELEGATE: Name = Name::fixed("<delegate>");
/// `value[key]`, with the text of the key if that may be a symbol.
pub(super) const SUBSCRIPT: Name = Name::fixed("<subscript>");
/// The type `Value[Key]`.
pub(super) const INDEX: Name = Name::fixed("<index>");
/// What `require` gives for a module.
pub(super) const REQUIRE: Name = Name::fixed("<require>");
/// `value.bind(...)`, with the result that it has if `value` is no function.
pub(super) const BOUND: Name = Name::fixed("<bound>");
/// `ReturnType<F>` and `InstanceType<C>`.
pub(super) const RETURNED: Name = Name::fixed("<returned>");
/// `Parameters<F>`.
pub(super) const PARAMETERS: Name = Name::fixed("<parameters>");
/// `Extract<T, U>` and `Exclude<T, U>`.
pub(super) const EXTRACT: Name = Name::fixed("<extract>");
pub(super) const EXCLUDE: Name = Name::fixed("<exclude>");
/// What `this` is in a closure of the given type.
pub(super) const RECEIVER: Name = Name::fixed("<receiver>");
/// A type's name in a comment. Comments name types that they never import, so an unbound one may well be the repo's.
pub(super) const DOCUMENTED: Name = Name::fixed("<documented>");
/// A union type. It keeps more alternatives than a value may have, since a test of their tag will leave few.
pub(super) const EITHER: Name = Name::fixed("<either>");
/// An intersection type.
pub(super) const BOTH: Name = Name::fixed("<both>");

/// The results `first is T` and `this is T`.
pub(super) const PREDICATE: Name = Name::fixed("<predicate>");
pub(super) const PREDICATE_THIS: Name = Name::fixed("<predicate this>");
/// The `T` of a function with such a result.
pub(super) const GUARD: Name = Name::fixed("<guard>");
pub(super) const GUARD_THIS: Name = Name::fixed("<guard this>");
/// A value that has passed a guard for some type, or a call that was no guard.
pub(super) const GUARDED: Name = Name::fixed("<guarded>");

/// The alternatives of a value whose member of some name can equal a literal.
pub(super) const MATCHING: Name = Name::fixed("<matching>");

// Each of these picks the alternatives of its first operand of which it is certainly true.
pub(super) const HAS: Name = Name::fixed("<has>");
pub(super) const LACKS: Name = Name::fixed("<lacks>");
pub(super) const EQUALS: Name = Name::fixed("<equals>");

pub(super) const TYPEOF: Name = Name::fixed("<typeof>");
pub(super) const NOT_TYPEOF: Name = Name::fixed("<not typeof>");

const MAX_TAGGED: usize = 80;
const STRING: Name = Name::fixed("String");
const ARRAY: Name = Name::fixed("Array");
const ALL: Name = Name::fixed("all");
const FILTER: Name = Name::fixed("filter");
const FIND: Name = Name::fixed("find");
const FLAT: Name = Name::fixed("flat");

/// Evaluates the operations of one file.
#[derive(Clone, Copy)]
pub(super) struct Operations<'e, 'a> {
    pub ev: &'e Evaluator<'a>,
    pub unit: &'a Unit<'a>,
}

/// The text of a literal type.
pub(super) fn literal(ty: Ty<'_>) -> Option<Name> {
    match ty {
        Ty::Instance(class, [Ty::External(text, [])]) if class.is_library() && class.name() == STRING => Some(*text),
        _ => None,
    }
}

impl<'a> Operations<'_, 'a> {
    pub fn operate(self, op: Name, operands: &[ExprId]) -> Ty<'a> {
        let Self { ev, unit } = self;
        let operand = |index: usize| operands.get(index).map_or(Ty::Unknown, |&operand| ev.value(unit, operand));
        match op {
            _ if operands.is_empty() => self.library_value(STRING, &[Ty::External(op, &[])]),
            AWAIT => self.awaited(operand(0)),
            DELEGATE => ev.each(operand(0), |ty| self.iterated(ty, 1)),
            INDEX => match (operand(0), operand(1)) {
                (of, key @ Ty::Var(_)) if of.is_known() => Ty::External(INDEX, ev.list(&[of, key])),
                (of, key) => ev.each(of, |of| self.index(of, key)),
            },
            SUBSCRIPT => ev.each(operand(0), |of| {
                let by_symbol = literal(operand(2)).and_then(|symbol| ev.find_member(of, self.ask(symbol)));
                by_symbol.unwrap_or_else(|| self.index(of, ev.aside(|| operand(1)).0))
            }),
            RECEIVER => self.receiver(operand(0)).unwrap_or(Ty::Unknown),
            DOCUMENTED => ev.find(unit, operands[0]).unwrap_or(Ty::Unknown),
            EITHER => self.either(ev.values(unit, operands)),
            MATCHING => self.matching(operand(0), ev.aside(|| operand(1)).0, ev.aside(|| operand(2)).0),
            REQUIRE => self.required(operand(0)),
            BOUND => Some(operand(0)).filter(|bound| matches!(bound, Ty::Defs(_))).unwrap_or_else(|| operand(1)),
            RETURNED => ev.each(operand(0), |callee| match callee {
                Ty::Type(_) => ev.instance(callee, &[]),
                _ => ev.functions(callee, unit).last().map_or(Ty::Unknown, |&last| ev.result(last)),
            }),
            PARAMETERS => ev.functions(operand(0), unit).last().map_or(Ty::Unknown, |&last| {
                let types: Vec<_> = (0..last.decl.params().len()).map(|index| ev.param_type(last, index)).collect();
                Ty::Tuple(ev.list(&types))
            }),
            EXTRACT | EXCLUDE => self.filtered(operand(0), operand(1), op == EXTRACT),
            BOTH => self.intersection(ev.values(unit, operands)),
            PREDICATE | PREDICATE_THIS => self.library_value(Name::fixed("Boolean"), &[]),
            GUARD => ev.aside(|| self.guard(operand(0), PREDICATE)).0,
            GUARD_THIS => ev.aside(|| self.guard(operand(0), PREDICATE_THIS)).0,
            GUARDED => self.guarded(operand(0), operand(1)),
            _ => {
                let Ty::Union(alternatives) = operand(0) else { return Ty::Unknown };
                let picks = |&ty: &Ty<'a>| ev.aside(|| self.picks(op, ty, operand(1), operand(2))).0 == Some(true);
                ev.union(alternatives.iter().copied().filter(picks))
            }
        }
    }

    /// A value of a type in the stubs.
    pub fn library_value(self, name: Name, args: &[Ty<'a>]) -> Ty<'a> {
        self.ev.builtin_type(self.unit, name).map_or(Ty::Unknown, |class| Ty::Instance(class, self.ev.list(args)))
    }

    fn ask(self, name: Name) -> Ask<'a> {
        Ask { unit: self.unit, name, space: Space::VALUE }
    }

    pub fn awaited(self, value: Ty<'a>) -> Ty<'a> {
        self.ev.each(value, |ty| match self.ev.library_argument(self.unit, ty, Name::fixed("PromiseLike"), 0) {
            Some(inner) if inner != ty => self.ev.deeper(|| self.awaited(inner)).unwrap_or(Ty::Unknown),
            _ => ty,
        })
    }

    /// What iterating over `of` yields (0) or returns (1).
    pub fn iterated(self, of: Ty<'a>, index: usize) -> Ty<'a> {
        let argument = |ty| self.ev.library_argument(self.unit, ty, Name::fixed("Iterable"), index);
        let through = |method| {
            let iterator = self.ev.member(of, self.ask(method))?;
            argument(self.ev.call(self.ev.settle(iterator), Args::none(self.unit)))
        };
        argument(of)
            .or_else(|| through(Name::fixed("[Symbol.iterator]")))
            .or_else(|| through(Name::fixed("[Symbol.asyncIterator]")))
            .unwrap_or(if of.is_foreign() { Ty::OUTSIDE } else { Ty::Unknown })
    }

    fn index(self, of: Ty<'a>, key: Ty<'a>) -> Ty<'a> {
        let ev = self.ev;
        if key.alternatives().iter().all(|&key| literal(key).is_some()) {
            ev.deduce();
            let member = |key| Some(ev.settle(ev.member(of, self.ask(literal(key)?))?));
            return ev.each(key, |key| member(key).unwrap_or(Ty::Unknown));
        }
        match ev.find_member(of, self.ask(INDEXED)) {
            Some(indexed) => indexed,
            None if matches!(of, Ty::Tuple(_)) || of.is_foreign() => ev.element(self.unit, of),
            None => Ty::Unknown,
        }
    }

    /// `Value[Key]` waits, as an external type with those two arguments, until a call says what `Key` is.
    pub fn indexed(self, ty: Ty<'a>) -> Option<Ty<'a>> {
        let Ty::External(INDEX, &[of, key]) = ty else { return None };
        Some(self.ev.each(of, |of| self.index(of, key)))
    }

    fn required(self, module: Ty<'a>) -> Ty<'a> {
        let Ty::Module(file) = module else { return module };
        match self.ev.exported(file, EXPORTS, Space::VALUE) {
            Some(whole) if file.has(ADDS_EXPORTS) => self.ev.union([whole, module]),
            Some(whole) => whole,
            None => module,
        }
    }

    /// `A & (B | C)` is `(A & B) | (A & C)`, and only in that form can its members be found.
    fn intersection(self, parts: &'a [Ty<'a>]) -> Ty<'a> {
        let Some(at) = parts.iter().position(|part| matches!(part, Ty::Union(_))) else {
            return Ty::Intersection(parts);
        };
        self.ev.each(parts[at], |alternative| {
            let mut parts = parts.to_vec();
            parts[at] = alternative;
            Ty::Intersection(self.ev.list(&parts))
        })
    }

    fn either(self, written: &'a [Ty<'a>]) -> Ty<'a> {
        let all = written.iter().flat_map(Ty::alternatives).copied();
        match self.ev.union(all.clone()) {
            Ty::Unknown if (2..=MAX_TAGGED).contains(&all.clone().filter(|ty| ty.is_known()).count()) => {
                Ty::Union(self.ev.list(&all.filter(|ty| ty.is_known()).collect::<Vec<_>>()))
            }
            few => few,
        }
    }

    fn matching(self, value: Ty<'a>, key: Ty<'a>, tag: Ty<'a>) -> Ty<'a> {
        let Ty::Union(alternatives) = value else { return value };
        let can_match = |&ty: &Ty<'a>| self.ev.aside(|| self.picks(MATCHING, ty, key, tag)).0 != Some(false);
        Some(self.ev.union(alternatives.iter().copied().filter(can_match))).filter(|ty| ty.is_known()).unwrap_or(value)
    }

    /// The alternatives of `union` that surely fit `to`, or else the others. All of them, if that leaves none.
    fn filtered(self, union: Ty<'a>, to: Ty<'a>, fitting: bool) -> Ty<'a> {
        let fits = |ty| to.alternatives().iter().any(|&to| self.ev.aside(|| self.surely_fits(ty, to)).0);
        let kept = union.alternatives().iter().copied().filter(|&ty| fits(ty) == fitting);
        Some(self.ev.union(kept)).filter(|ty| ty.is_known()).unwrap_or(union)
    }

    fn surely_fits(self, ty: Ty<'a>, to: Ty<'a>) -> bool {
        match to.class() {
            Some(shape) if shape.name() == Name::NONE => shape.every_entry().iter().all(|tag| {
                let key = self.library_value(STRING, &[Ty::External(tag.name, &[])]);
                self.picks(EQUALS, ty, key, self.ev.value(shape.unit, tag.value)) == Some(true)
            }),
            _ if literal(to).is_some() => ty == to,
            _ => self.ev.is_a(ty, to),
        }
    }

    /// The result of a call of the library that the stubs cannot describe.
    pub fn library_result(self, function: Bound<'a>, args: Args<'a>) -> Option<Ty<'a>> {
        let first = || Some(self.ev.value(args.unit, args.values.first()?.value));
        let guarded = || {
            let ty = self.guard(first()?, PREDICATE);
            ty.alternatives().iter().all(|ty| ty.class().is_some()).then_some(ty)
        };
        match function.decl.name() {
            // `Promise.all` keeps each position's type.
            ALL if let Some(Ty::Tuple(promises)) = first() => {
                let values: Vec<_> = promises.iter().map(|&promise| self.awaited(promise)).collect();
                Some(self.library_value(Name::fixed("Promise"), &[Ty::Tuple(self.ev.list(&values))]))
            }
            FILTER => Some(self.library_value(ARRAY, &[guarded()?])),
            FIND => guarded(),
            FLAT => {
                let inner = |ty| self.ev.library_argument(self.unit, ty, ARRAY, 0);
                let element = self.ev.each(inner(self.ev.result(function))?, |ty| inner(ty).unwrap_or(ty));
                Some(self.library_value(ARRAY, &[element]))
            }
            _ => None,
        }
    }

    fn receiver(self, expected: Ty<'a>) -> Option<Ty<'a>> {
        let function = self.ev.functions(expected, self.unit).first()?;
        let written = self.ev.value(function.decl.unit, function.decl.entries(THIS).first()?.value);
        self.ev.deduce();
        Some(self.ev.substitute(written, function.env))
    }

    fn guard(self, callee: Ty<'a>, predicate: Name) -> Ty<'a> {
        let guarded = self.ev.functions(callee, self.unit).iter().find_map(|function| {
            let unit = function.decl.unit;
            let Expr::Op { op, operands } = unit.expr(function.decl.def().ty) else { return None };
            let &guarded = unit.items(operands).first().filter(|_| op == predicate)?;
            Some(self.ev.substitute(self.ev.value(unit, guarded), function.env))
        });
        guarded.unwrap_or(Ty::Unknown)
    }

    fn guarded(self, value: Ty<'a>, ty: Ty<'a>) -> Ty<'a> {
        match ty {
            Ty::Unknown | Ty::Nothing | Ty::Var(_) => value,
            Ty::Defs(_) => {
                let callable = value.alternatives().iter().copied().filter(|&ty| self.is_callable(ty));
                Some(self.ev.union(callable)).filter(|ty| ty.is_known()).unwrap_or(ty)
            }
            _ => ty,
        }
    }

    fn is_callable(self, ty: Ty<'a>) -> bool {
        matches!(ty, Ty::Type(_)) || !self.ev.functions(ty, self.unit).is_empty()
    }

    /// Whether the test `op` is true of `ty`, if that can be told.
    fn picks(self, op: Name, ty: Ty<'a>, first: Ty<'a>, second: Ty<'a>) -> Option<bool> {
        let member = || Some(self.ev.find_member(ty, self.ask(literal(first)?)).map(|found| self.ev.settle(found)));
        let literals = |ty: Ty<'a>| ty.alternatives().iter().map(|&ty| literal(ty)).collect::<Option<Vec<_>>>();
        match op {
            HAS => Some(member()?.is_some()),
            LACKS => Some(member()?.is_none() && ty.class().is_some()),
            EQUALS | MATCHING => {
                let (own, compared) = (literals(member()??)?, literals(second)?);
                let is_compared = |text| compared.contains(text);
                Some(if op == EQUALS { own.iter().all(is_compared) } else { own.iter().any(is_compared) })
            }
            _ => Some(literals(first)?.contains(&self.type_tag(ty)?) == (op == TYPEOF)),
        }
    }

    /// What `typeof` says of a value.
    fn type_tag(self, ty: Ty<'a>) -> Option<Name> {
        if self.is_callable(ty) {
            return Some(Name::of("function"));
        }
        let class = ty.class()?;
        let primitive = [("String", "string"), ("Number", "number"), ("Boolean", "boolean")]
            .into_iter()
            .find(|(name, _)| class.is_library() && class.name() == Name::of(name));
        Some(Name::of(primitive.map_or("object", |(_, tag)| tag)))
    }
}
