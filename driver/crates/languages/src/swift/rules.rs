//! Swift's answers to the evaluator's questions.

use super::vocabulary::{CONSTRAINED, EXTENDED, MODIFIER, Operation, UNSEEN};
use super::{modules, operations, overloads};
use crate::dialect::stubs;
use graphify_facts::{Expr, ExprId, Flags, Kind, Name, Op, Relation, Space};
use graphify_resolve::{
    Args, Ask, CallRules, Candidate, Chosen, Decl, Edges, Evaluator, Fit, InheritanceRules, NameRules, Rules, Stubs,
    Style, Ty, Unit, ValueRules,
};

pub struct Swift;

impl Rules for Swift {
    fn style(&self) -> Style {
        Style { overloads: true, extensions: true, ..Style::DEFAULT }
    }

    fn library(&self) -> Option<Stubs> {
        Some(stubs!("library.swift", "library.swift.stubs"))
    }
}

impl NameRules for Swift {
    fn global<'a>(&self, ev: &Evaluator<'a>, scope: Decl<'a>, name: Name, space: Space) -> Option<Ty<'a>> {
        let ask = Ask { unit: scope.unit, name, space };
        if scope.is_library() {
            return ev.builtin(scope.unit, name, space);
        }
        let top_level = |ask| modules::top_level(ev, ask, None);
        let own = |ask: Ask<'a>| ev.exported(ask.unit.root(), name, ask.space);
        let in_file_or_module = |ask| match own(ask) {
            Some(functions @ Ty::Defs(_)) if ask.space.meets(Space::VALUE) => {
                Some(top_level(ask).filter(|all| matches!(all, Ty::Defs(_))).unwrap_or(functions))
            }
            own => own.or_else(|| top_level(ask)),
        };
        (receivers(ev, scope, space).find_map(|receiver| declared(ev, receiver, ask)))
            .or_else(|| in_either_space(ask, in_file_or_module))
            .or_else(|| ev.builtin(scope.unit, name, space))
            .or_else(|| {
                (space != Space::VALUE | Space::TYPE && modules::imports(scope.unit, name))
                    .then_some(Ty::Namespace(name))
            })
            .or_else(|| space.meets(Space::TYPE).then(|| outside_type(ev, ask)))
            .or_else(|| receivers(ev, scope, space).find_map(|receiver| absent(ev, receiver, ask)))
            .or_else(|| (space == Space::FIELD).then_some(Ty::OUTSIDE))
    }

    fn member<'a>(&self, ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
        if let Ty::Namespace(module) = of {
            let found = in_either_space(ask, |ask| modules::top_level(ev, ask, Some(module)));
            let outside = || if ask.space.meets(Space::TYPE) { outside_type(ev, ask) } else { Ty::OUTSIDE };
            return Some(found.or_else(|| ev.builtin(ask.unit, ask.name, ask.space)).unwrap_or_else(outside));
        }
        // Any value may be an optional, since that is not kept.
        let of_optional = || {
            let optional = ev.builtin_type(ask.unit, Name::fixed("Optional")).filter(|_| !matches!(of, Ty::Type(_)))?;
            ev.own_member(Ty::Instance(optional, ev.list(&[of])), ask)
        };
        declared(ev, of, ask).or_else(of_optional).or_else(|| modifier(ev, of, ask)).or_else(|| absent(ev, of, ask))
    }
}

impl ValueRules for Swift {
    fn element<'a>(&self, ev: &Evaluator<'a>, unit: &'a Unit<'a>, of: Ty<'a>) -> Ty<'a> {
        let element = ev.library_argument(unit, of, Name::fixed("Sequence"), 0).filter(|element| element.is_known());
        element.unwrap_or_else(|| match of {
            _ if of.is_foreign() => Ty::OUTSIDE,
            _ => Some(ev.project(of, Name::fixed("Element")))
                .filter(|ty| matches!(ty, Ty::Instance(..)))
                .unwrap_or_else(|| {
                    let iterator = ev.call_member(of, Name::fixed("makeIterator"), Args::none(unit));
                    ev.call_member(iterator, Name::fixed("next"), Args::none(unit))
                }),
        })
    }

    fn item<'a>(&self, _ev: &Evaluator<'a>, _unit: &'a Unit<'a>, of: Ty<'a>, index: usize) -> Ty<'a> {
        let item = operations::tuple_items(of).and_then(|items| items.get(index)).copied();
        item.unwrap_or(if of.is_foreign() { Ty::OUTSIDE } else { Ty::Unknown })
    }

    fn operate<'a>(&self, ev: &Evaluator<'a>, unit: &'a Unit<'a>, op: Op, operands: &'a [ExprId]) -> Ty<'a> {
        Operation::of(op).and_then(|op| operations::operate(ev, unit, op, operands)).unwrap_or(Ty::Unknown)
    }
}

impl CallRules for Swift {
    fn select<'a>(&self, ev: &Evaluator<'a>, candidates: &[Candidate<'a>], args: Args<'a>) -> Chosen<'a> {
        overloads::select(ev, candidates, args).into_iter().collect()
    }

    fn fit<'a>(&self, ev: &Evaluator<'a>, unit: &'a Unit<'a>, param: Ty<'a>, arg: Ty<'a>) -> Fit {
        let stub = |ty: Ty<'a>| ty.class().filter(|class| class.is_library()).map(Decl::name);
        let is = |ty, name| stub(ty) == Some(Name::of(name));
        match param {
            Ty::External(name, _) if name == Name::fixed("Any") || name == Name::fixed("AnyObject") => Fit::POSSIBLE,
            // A literal can be of either type.
            _ if (is(param, "Double") && is(arg, "Int")) || (is(param, "Set") && is(arg, "Array")) => Fit::POSSIBLE,
            _ => ev.fit(unit, param, arg),
        }
    }

    fn call<'a>(&self, ev: &Evaluator<'a>, callee: Ty<'a>, args: Args<'a>) -> Ty<'a> {
        operations::call(ev, callee, args)
    }
}

impl InheritanceRules for Swift {
    /// The shared rule does not compare labels.
    fn can_override(&self, _method: Decl<'_>) -> bool {
        false
    }

    fn implied_edges<'a>(&self, ev: &Evaluator<'a>, decl: Decl<'a>, edges: &mut Edges) {
        match decl.kind() {
            Kind::Method | Kind::Property => overloads::overrides(ev, decl, edges),
            kind if kind.has_members() && !decl.def().bases.is_empty() => {
                let Some(class) = ev.this(decl).class() else { return };
                let bases = ev.written_bases(decl).iter().flat_map(|base| match base {
                    Ty::Intersection(protocols) => protocols,
                    _ => base.alternatives(),
                });
                for base in bases.filter_map(|base| base.class()) {
                    let conforms = base.kind() == Kind::Interface && class.kind() != Kind::Interface;
                    let relation = if conforms { Relation::Implements } else { Relation::Inherits };
                    edges.add(class, relation, base, false, decl.def().line);
                }
            }
            _ => {}
        }
    }
}

/// What `self` is in each type around `scope`, from the innermost.
fn receivers<'a, 'e>(ev: &'e Evaluator<'a>, scope: Decl<'a>, space: Space) -> impl Iterator<Item = Ty<'a>> + 'e {
    let mut is_static = space == Space::TYPE;
    scope.outwards().filter_map(move |around| {
        is_static |= around.has(Flags::STATIC);
        // A type's bases and constraints are named in its own scope, and must be found without them.
        if !around.kind().has_members() || around == scope {
            return None;
        }
        let constrained = around.entries(CONSTRAINED).first().map(|entry| ev.value(around.unit, entry.value));
        let this = constrained.filter(|this| this.is_known()).unwrap_or_else(|| ev.this(around));
        Some(if std::mem::replace(&mut is_static, true) { ev.type_of(this) } else { this })
    })
}

/// A call may be of a property that holds a closure, and a value may be a function.
fn in_either_space<'a>(ask: Ask<'a>, find: impl Fn(Ask<'a>) -> Option<Ty<'a>>) -> Option<Ty<'a>> {
    find(ask).or_else(|| (ask.space != Space::TYPE).then(|| find(Ask { space: Space::ALL, ..ask }))?)
}

/// A member that the repo or the stubs declare, and that the asker may use.
fn declared<'a>(ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    let value = if let Ty::Type(&value) = of { value } else { of };
    // A type's bases may name its member types, so those must be found without the bases.
    let nested = (ask.space == Space::TYPE).then(|| ev.own_member(value, ask)).flatten();
    let found = nested.or_else(|| in_either_space(ask, |ask| ev.find_member(of, ask)))?;
    let Ty::Defs(defs) = found else { return Some(found) };
    let is_visible = |it: &Candidate<'a>| !it.decl.has(Flags::PRIVATE) || it.decl.unit.file == ask.unit.file;
    let mut defs: Vec<_> = defs.iter().copied().filter(is_visible).collect();
    if defs.first()?.decl.kind().holds_value() {
        defs.truncate(1);
    } else if ev.lineage(value).iter().any(|base| base.class().is_none_or(Decl::is_library)) {
        defs.extend(unseen(ev, ask.unit));
    }
    Some(Ty::Defs(ev.list(&defs)))
}

fn unseen<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>) -> Option<Candidate<'a>> {
    ev.signature(ev.builtin(unit, UNSEEN, Space::VALUE)?)
}

/// A type outside the repo. A call of it may mean an initialiser that the repo adds.
fn outside_type<'a>(ev: &Evaluator<'a>, ask: Ask<'a>) -> Ty<'a> {
    let ty = Ty::External(ask.name, &[]);
    let added = if ask.space.meets(Space::VALUE) { ev.constructors(ty, ask.unit) } else { &[] };
    if added.is_empty() {
        return ty;
    }
    Ty::Defs(ev.list(&added.iter().copied().chain(unseen(ev, ask.unit)).collect::<Vec<_>>()))
}

/// A view has hundreds of methods that give a view. Some of those of a library's view give one of the same type.
fn modifier<'a>(ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    let view = ev.lineage(of).into_iter().find(|base| ask.space == Space::VALUE && base.is_stub("View"))?;
    let result = of.class().filter(|class| class.is_library()).map_or(view, |class| Ty::Instance(class, &[]));
    (!may_be_added(ev, of, ask)).then(|| Ty::External(MODIFIER, ev.list(&[result])))
}

/// What to make of a member that nothing declares.
fn absent<'a>(ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    Some(match ev.absent_member(of, ask)? {
        Ty::External(..) if ask.space.meets(Space::TYPE) => outside_type(ev, ask),
        Ty::External(..) if matches!(of, Ty::External(Name::NONE, _) | Ty::Tuple(_)) && !of.is_foreign() => Ty::Unknown,
        Ty::External(..) if may_be_added(ev, of, ask) => Ty::Unknown,
        Ty::External(_, parts) => Ty::External(Name::NONE, parts),
        other => other,
    })
}

/// The bases of a type outside the repo are not known, so the repo's extension of any such type may apply to it.
fn may_be_added<'a>(ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> bool {
    let value = if let Ty::Type(&value) = of { value } else { of };
    let may_be_a = |class: Decl<'a>| match class.kind() {
        Kind::Class | Kind::Interface => ev.lineage(value).iter().any(|base| base.class().is_none()),
        _ => matches!(value, Ty::External(Name::NONE, _)),
    };
    ev.shared_entries(EXTENDED, ask).into_iter().any(|(unit, entry)| {
        let Expr::Def(member) = unit.expr(entry.value) else { return false };
        let extended = unit.decl(member).parent().and_then(|extension| ev.apart(|| ev.this(extension)).class());
        extended.is_none_or(|class| class.is_library() && may_be_a(class))
    })
}
