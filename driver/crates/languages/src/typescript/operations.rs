//! The values of the operations that the walk writes.

use super::patches;
use super::vocabulary::{
    ADDS_EXPORTS, ASSERTING_MODULES, ASSERTS, EXPORTS, FALSE, INDEXED, Operation, SETTER, THIS, TRUE,
};
use graphify_facts::{Expr, ExprId, Name, Space};
use graphify_resolve::{Args, Ask, Candidate, Evaluator, Ty, Unit};

const MAX_TAGGED: usize = 80;
const DEFERRED: &str = "IndexedAccess$";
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
    if let Ty::Literal(text) = ty { Some(text) } else { None }
}

impl<'a> Operations<'_, 'a> {
    pub fn operate(self, op: Operation, operands: &[ExprId]) -> Ty<'a> {
        let Self { ev, unit } = self;
        let operand = |index: usize| operands.get(index).map_or(Ty::Unknown, |&operand| ev.value(unit, operand));
        match op {
            Operation::Asserted => operand(if ev.apart(|| self.asserts(operand(0))) { 1 } else { 2 }),
            Operation::SetterOf => {
                let ask = literal(operand(1)).map(|name| Ask { unit, name, space: SETTER });
                let setter = |of: Ty<'a>| ask.filter(|_| of.class().is_some()).and_then(|ask| ev.find_member(of, ask));
                ev.union(operand(0).alternatives().iter().filter_map(|&of| setter(of)))
            }
            Operation::Await => self.awaited(operand(0)),
            Operation::Delegate => ev.each(operand(0), |ty| self.iterated(ty, 1)),
            Operation::Index => match (operand(0), operand(1)) {
                (of, key @ Ty::Var(_)) if of.is_known() => self.library_value(Name::of(DEFERRED), &[of, key]),
                (of, key) => ev.each(of, |of| self.index(of, key)),
            },
            Operation::Subscript => ev.each(operand(0), |of| {
                let by_symbol = literal(operand(2)).and_then(|symbol| ev.find_member(of, self.ask(symbol)));
                by_symbol.unwrap_or_else(|| self.index(of, ev.apart(|| operand(1))))
            }),
            Operation::Receiver => match (self.receiver(operand(0)), operand(1)) {
                (None, Ty::Defs([function])) => patches::receiver(ev, function.decl).unwrap_or(Ty::Unknown),
                (written, _) => written.unwrap_or(Ty::Unknown),
            },
            Operation::Patches => patches::added_by(ev, operand(0)),
            Operation::Documented => ev.find(unit, operands[0]).unwrap_or(Ty::Unknown),
            Operation::Either => self.either(ev.values(unit, operands)),
            Operation::Matching => self.matching(operand(0), ev.apart(|| operand(1)), ev.apart(|| operand(2))),
            Operation::Require => self.required(operand(0)),
            Operation::Bound => {
                Some(operand(0)).filter(|bound| matches!(bound, Ty::Defs(_))).unwrap_or_else(|| operand(1))
            }
            Operation::Returned => ev.each(operand(0), |callee| match callee {
                Ty::Type(_) => ev.instance(callee, &[]),
                _ => ev.functions(callee, unit).last().map_or(Ty::Unknown, |&last| ev.result(last)),
            }),
            Operation::Parameters => ev.functions(operand(0), unit).last().map_or(Ty::Unknown, |&last| {
                let types: Vec<_> = (0..last.decl.params().len()).map(|index| ev.param_type(last, index)).collect();
                Ty::Tuple(ev.list(&types))
            }),
            Operation::Extract | Operation::Exclude => self.filtered(operand(0), operand(1), op == Operation::Extract),
            Operation::Both => self.intersection(ev.values(unit, operands)),
            Operation::Predicate | Operation::PredicateThis => self.library_value(Name::fixed("Boolean"), &[]),
            Operation::Guard => ev.apart(|| self.guard(operand(0), Operation::Predicate)),
            Operation::GuardThis => ev.apart(|| self.guard(operand(0), Operation::PredicateThis)),
            Operation::Guarded => self.guarded(operand(0), operand(1)),
            Operation::Has | Operation::Lacks | Operation::Equals | Operation::Typeof | Operation::NotTypeof => {
                let Ty::Union(alternatives) = operand(0) else { return Ty::Unknown };
                let picks = |&ty: &Ty<'a>| ev.apart(|| self.picks(op, ty, operand(1), operand(2))) == Some(true);
                ev.union(alternatives.iter().copied().filter(picks))
            }
        }
    }

    /// A value of a type in the stubs.
    pub fn library_value(self, name: Name, args: &[Ty<'a>]) -> Ty<'a> {
        self.ev.builtin_type(self.unit, name).map_or(Ty::Unknown, |class| Ty::Instance(class, self.ev.list(args)))
    }

    /// `string` for `"GET"`, and any other type as it is.
    pub fn widened(self, ty: Ty<'a>) -> Ty<'a> {
        match ty {
            Ty::Literal(TRUE | FALSE) => self.library_value(Name::fixed("Boolean"), &[]),
            Ty::Literal(_) => self.library_value(STRING, &[]),
            _ => ty,
        }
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
            argument(self.ev.call(self.ev.read(iterator), Args::none(self.unit)))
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
            let member = |key| Some(ev.read(ev.member(of, self.ask(literal(key)?))?));
            return ev.each(key, |key| member(key).unwrap_or(Ty::Unknown));
        }
        match ev.find_member(of, self.ask(INDEXED)) {
            Some(indexed) => indexed,
            None if matches!(of, Ty::Tuple(_)) || of.is_foreign() => ev.element(self.unit, of),
            None => self.any_property(of),
        }
    }

    /// `handlers[key]` may be any property of the literal `handlers`, or one that was added to it.
    fn any_property(self, of: Ty<'a>) -> Ty<'a> {
        let Some(table) = of.class().filter(|class| class.name() == Name::NONE) else { return Ty::Unknown };
        let names = table.every_entry().chunk_by(|a, b| a.name == b.name).map(|entries| entries[0].name);
        let values = names.filter_map(|name| Some(self.ev.read(self.ev.find_member(of, self.ask(name))?)));
        self.ev.union(values.chain([Ty::Unknown]))
    }

    /// `Value[Key]` waits, as a type of the stubs with those two arguments, until a call says what `Key` is.
    pub fn indexed(self, ty: Ty<'a>) -> Option<Ty<'a>> {
        let &[of, key] = Some(ty).filter(|ty| ty.is_stub(DEFERRED))?.parts() else { return None };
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
        let can_match = |&ty: &Ty<'a>| self.ev.apart(|| self.picks(Operation::Matching, ty, key, tag)) != Some(false);
        Some(self.ev.union(alternatives.iter().copied().filter(can_match))).filter(|ty| ty.is_known()).unwrap_or(value)
    }

    /// The alternatives of `union` that surely fit `to`, or else the others. All of them, if that leaves none.
    fn filtered(self, union: Ty<'a>, to: Ty<'a>, fitting: bool) -> Ty<'a> {
        let fits = |ty| to.alternatives().iter().any(|&to| self.ev.apart(|| self.surely_fits(ty, to)));
        let kept = union.alternatives().iter().copied().filter(|&ty| fits(ty) == fitting);
        Some(self.ev.union(kept)).filter(|ty| ty.is_known()).unwrap_or(union)
    }

    fn surely_fits(self, ty: Ty<'a>, to: Ty<'a>) -> bool {
        match to.class() {
            Some(shape) if shape.name() == Name::NONE => shape.every_entry().iter().all(|tag| {
                self.picks(Operation::Equals, ty, Ty::Literal(tag.name), self.ev.value(shape.unit, tag.value))
                    == Some(true)
            }),
            _ if literal(to).is_some() => ty == to,
            _ => self.ev.is_a(self.widened(ty), to),
        }
    }

    /// The result of a call of the library that the stubs cannot describe.
    pub fn library_result(self, function: Candidate<'a>, args: Args<'a>) -> Option<Ty<'a>> {
        let first = || Some(self.ev.value(args.unit, args.values.first()?.value));
        let guarded = || {
            let ty = self.guard(first()?, Operation::Predicate);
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

    fn guard(self, callee: Ty<'a>, predicate: Operation) -> Ty<'a> {
        let guarded = self.ev.functions(callee, self.unit).iter().find_map(|function| {
            let unit = function.decl.unit;
            let Expr::Op { op, operands } = unit.expr(function.decl.def().ty) else { return None };
            let &guarded = unit.items(operands).first().filter(|_| op == predicate.into())?;
            Some(self.ev.substitute(self.ev.value(unit, guarded), function.env))
        });
        guarded.unwrap_or(Ty::Unknown)
    }

    /// Whether a function returns only if its argument holds. Node's `assert` and the `invariant` packages do.
    fn asserts(self, callee: Ty<'a>) -> bool {
        match callee {
            // A test runner or a library whose types were not read provides it.
            Ty::External(name, _) => name == Name::fixed("assert"),
            Ty::Library(module) => ASSERTING_MODULES.iter().any(|asserting| Name::of(asserting) == module),
            _ => self.ev.functions(callee, self.unit).first().is_some_and(|function| function.decl.has(ASSERTS)),
        }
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
    fn picks(self, op: Operation, ty: Ty<'a>, first: Ty<'a>, second: Ty<'a>) -> Option<bool> {
        let member = || Some(self.ev.find_member(ty, self.ask(literal(first)?)).map(|found| self.ev.read(found)));
        let literals = |ty: Ty<'a>| ty.alternatives().iter().map(|&ty| literal(ty)).collect::<Option<Vec<_>>>();
        match op {
            Operation::Has => Some(member()?.is_some()),
            Operation::Lacks => Some(member()?.is_none() && ty.class().is_some()),
            Operation::Equals | Operation::Matching => {
                let (own, compared) = (literals(member()??)?, literals(second)?);
                let is_compared = |text| compared.contains(text);
                Some(if op == Operation::Equals { own.iter().all(is_compared) } else { own.iter().any(is_compared) })
            }
            _ => Some(literals(first)?.contains(&self.type_tag(ty)?) == (op == Operation::Typeof)),
        }
    }

    /// What `typeof` says of a value.
    fn type_tag(self, ty: Ty<'a>) -> Option<Name> {
        if self.is_callable(ty) {
            return Some(Name::of("function"));
        }
        let class = self.widened(ty).class()?;
        let primitive = [("String", "string"), ("Number", "number"), ("Boolean", "boolean")]
            .into_iter()
            .find(|(name, _)| class.is_stub() && class.name() == Name::of(name));
        Some(Name::of(primitive.map_or("object", |(_, tag)| tag)))
    }
}
