//! How Lua finds a field: in the table itself, then through `__index`.

use super::vocabulary::{FAMILY, FORWARDS, Operation};
use super::{library, modules};
use graphify_facts::{Expr, ExprId, Kind, Name, Op, Relation, Space};
use graphify_resolve::{
    Args, Ask, CallRules, Candidate, Decl, Edges, Evaluator, Files, InheritanceRules, Located, Mismatch, NameRules,
    Rules, Style, Ty, Unit, ValueRules,
};

/// The entry of a file for what it returns.
pub const EXPORT: Name = Name::fixed("<export>");
/// The entry of a table for its values under positions and computed keys.
pub const ELEMENTS: Name = Name::fixed("<elements>");
pub const METATABLE: Name = Name::fixed("<metatable>");
/// The entry of a table for the tables that have it as their metatable.
pub const INSTANCES: Name = Name::fixed("<instances>");
/// The namespace of fields that files add to the tables of others, each as a tuple of its owner and its value.
pub const ADDED: Name = FAMILY.child(Name::fixed("<added>"));

const INDEX: Name = Name::fixed("__index");
/// How many tables one look-up passes through. A class that is its own `__index` is met twice.
const MAX_CHAIN: usize = 32;
/// How many stores into a field of one name are examined.
const MAX_ADDED: usize = 256;

pub struct Lua;

impl Rules for Lua {
    fn style(&self) -> Style {
        Style { dynamic: true, ..Style::DEFAULT }
    }
}

impl NameRules for Lua {
    fn module(&self, files: Files<'_>, from: &str, specifier: &str) -> Located {
        modules::locate(files, from, specifier)
    }

    fn global<'a>(&self, ev: &Evaluator<'a>, scope: Decl<'a>, name: Name, space: Space) -> Option<Ty<'a>> {
        let found = ev.published(FAMILY, Ask { unit: scope.unit, name, space });
        found.or((space == Space::TYPE).then_some(Ty::Unknown))
    }

    fn member<'a>(&self, ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
        field(ev, chain(ev, of), of, ask)
    }
}

impl ValueRules for Lua {
    fn element<'a>(&self, ev: &Evaluator<'a>, _unit: &'a Unit<'a>, of: Ty<'a>) -> Ty<'a> {
        let table = chain(ev, of).into_iter().next().and_then(table_of);
        table.and_then(|table| held(ev, table, ELEMENTS)).unwrap_or(Ty::Unknown)
    }

    fn operate<'a>(&self, ev: &Evaluator<'a>, unit: &'a Unit<'a>, op: Op, operands: &'a [ExprId]) -> Ty<'a> {
        if let (Some(Operation::Forwarded), &[callee, function]) = (Operation::of(op), operands) {
            let forwards = matches!(ev.value(unit, callee), Ty::Defs([only]) if only.decl.has(FORWARDS));
            return if forwards { ev.value(unit, function) } else { Ty::Unknown };
        }
        let (Some(Operation::Require), &[module]) = (Operation::of(op), operands) else { return Ty::Unknown };
        ev.each(ev.value(unit, module), |module| match module {
            Ty::Module(file) => held(ev, file, EXPORT).unwrap_or(Ty::Unknown),
            outside => outside,
        })
    }

    fn is_plain_data(&self, value: Ty<'_>) -> bool {
        matches!(value, Ty::External(class, _) if class == library::STRING || class == library::FILE)
    }
}

impl CallRules for Lua {
    fn tolerates(&self, _: Mismatch, _: &Unit<'_>) -> bool {
        true
    }

    fn call<'a>(&self, ev: &Evaluator<'a>, callee: Ty<'a>, args: Args<'a>) -> Ty<'a> {
        if let Ty::External(function, _) = callee {
            return library::result(function);
        }
        // Calling a table runs its metatable's `__call`. Without one in sight, it is a class that makes an instance.
        let metatable = table_of(callee).and_then(|table| held(ev, table, METATABLE));
        let call = metatable
            .and_then(table_of)
            .and_then(|metatable| Some(with_self(ev, held(ev, metatable, Name::fixed("__call"))?, metatable, callee)));
        let result = call.map(|call| ev.call(call, args)).filter(|ty| ty.is_known());
        result.unwrap_or_else(|| ev.call_result(callee, args))
    }
}

impl InheritanceRules for Lua {
    fn implied_edges<'a>(&self, ev: &Evaluator<'a>, decl: Decl<'a>, edges: &mut Edges) {
        let class = match decl.kind() {
            Kind::Class if decl.symbol().is_some() => Some(decl),
            Kind::Method | Kind::Constructor => decl.parent().and_then(|owner| table_of(ev.this(owner))),
            _ => None,
        };
        let Some(class) = class else { return };
        let (own, line) = (ev.meaning(class), decl.def().line);
        let bases = chain(ev, own).split_off(1);
        if decl == class {
            if let Some(base) = bases.into_iter().filter_map(table_of).find(|base| base.symbol().is_some()) {
                edges.add(class, Relation::Inherits, base, false, line);
            }
        } else if let Some(Ty::Defs([inherited, ..])) =
            field(ev, bases, own, Ask { unit: decl.unit, name: decl.name(), space: Space::VALUE })
        {
            edges.add(decl, Relation::Overrides, inherited.decl, false, line);
        }
    }
}

/// The definition of a table. A class, its instances and its `self` all have the same fields.
fn table_of(value: Ty<'_>) -> Option<Decl<'_>> {
    if let Ty::Type(inner) = value { inner.class() } else { value.class() }
}

fn entry<'a>(ev: &Evaluator<'a>, table: Decl<'a>, name: Name) -> Option<Ty<'a>> {
    ev.combine(table.entries(name).iter().filter_map(|entry| ev.entry_value(table.unit, entry, Space::VALUE)))
}

fn held<'a>(ev: &Evaluator<'a>, table: Decl<'a>, name: Name) -> Option<Ty<'a>> {
    entry(ev, table, name).map(|found| ev.read(found))
}

/// The values in which a field of `value` is looked for, in order.
fn chain<'a>(ev: &Evaluator<'a>, value: Ty<'a>) -> Vec<Ty<'a>> {
    let (mut chain, mut next) = (Vec::new(), Some(value));
    for _ in 0..MAX_CHAIN {
        let Some(value) = next else { break };
        let (mut own, metatable) = match value {
            Ty::Intersection(&[own, metatable]) => (own, Some(metatable)),
            _ => (value, table_of(value).and_then(|table| held(ev, table, METATABLE))),
        };
        // A new metatable replaces the one before.
        while let Ty::Intersection(&[inner, _]) = own {
            own = inner;
        }
        if own.is_known() || metatable.is_none() {
            chain.push(own);
        }
        next = metatable.map(|metatable| index_of(ev, metatable));
    }
    chain
}

/// Where a metatable sends look-ups. Class libraries set `__index` out of sight, so without one it is the table itself.
fn index_of<'a>(ev: &Evaluator<'a>, metatable: Ty<'a>) -> Ty<'a> {
    // An annotation and a call may both name the base.
    let metatable = metatable.alternatives().first().copied().unwrap_or(metatable);
    let index = table_of(metatable).and_then(|table| held(ev, table, INDEX));
    index.filter(|&index| table_of(index) != table_of(metatable) && index.is_known()).unwrap_or(metatable)
}

fn field<'a>(ev: &Evaluator<'a>, chain: Vec<Ty<'a>>, receiver: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    let mut assigned = None;
    for owner in chain {
        let table = table_of(owner);
        let found = table.and_then(|table| {
            let in_instances = || {
                let instances = held(ev, table, INSTANCES)?;
                ev.combine(instances.alternatives().iter().filter_map(|&it| entry(ev, table_of(it)?, ask.name)))
            };
            Some(with_self(ev, entry(ev, table, ask.name).or_else(in_instances)?, table, receiver))
        });
        match (found.or_else(|| added(ev, owner, ask)), owner) {
            (Some(found), _) if found.is_known() => return Some(found),
            (Some(_), _) => assigned = Some(Ty::Unknown),
            (None, Ty::External(name, _)) => return assigned.or(Some(Ty::External(name.child(ask.name), &[]))),
            (None, _) if table.is_none() => return Some(Ty::Unknown),
            (None, _) => {}
        }
    }
    assigned
}

/// Says that `self` in the functions of `table` is `receiver`.
fn with_self<'a>(ev: &Evaluator<'a>, found: Ty<'a>, table: Decl<'a>, receiver: Ty<'a>) -> Ty<'a> {
    let Ty::Defs(functions) = found else { return found };
    let env = ev.list(&[(table, receiver)]);
    Ty::Defs(ev.list(&functions.iter().map(|&function| Candidate { env, ..function }).collect::<Vec<_>>()))
}

/// What files that do not define `owner` store in it.
fn added<'a>(ev: &Evaluator<'a>, owner: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    let is_owner =
        |other: Ty<'a>| other.is_known() && table_of(other).map_or(other == owner, |it| Some(it) == table_of(owner));
    ev.combine(ev.shared_entries(ADDED, ask).into_iter().take(MAX_ADDED).filter_map(|(unit, entry)| {
        let Expr::Tuple(pair) = unit.expr(entry.value) else { return None };
        let &[of, value] = unit.items(pair) else { return None };
        ev.apart(|| ev.value(unit, of)).alternatives().iter().copied().find(|&other| is_owner(other))?;
        // What a function stores is only one of the things that the field may hold.
        if unit.decl(entry.scope).outwards().any(|around| around.kind().is_callable()) {
            ev.deduce();
            ev.leave_open();
        }
        ev.find(unit, value)
    }))
}
