//! The calls that go through pointers to functions.
//!
//! `file->ops->read(...)` calls the field `read`, and the field calls each function that is stored in it. So a thousand
//! calls of a field with a thousand functions are two thousand edges. Only where those functions are few does the call
//! also lead straight to them.

use super::pointers::position;
use super::vocabulary::{FIELDS, INDIRECT_CALL, Operation, SINKS, STORE, STORED};
use graphify_facts::{Expr, ExprId, Flags, Kind, Relation};
use graphify_resolve::{Decl, Edges, Evaluator, Ty, Unit};

/// Through how many functions a callback is handed on.
const MAX_HANDOVERS: u32 = 4;
/// With more files that store into a name, or more functions stored, a call leads only to the field.
const MAX_FILES: usize = 4;
const MAX_DIRECT: usize = 8;

pub(crate) fn edges<'a>(ev: &Evaluator<'a>, record: Decl<'a>, edges: &mut Edges) {
    let line = record.def().line;
    if record.has(STORE) {
        let functions = stored_functions(ev, record);
        let sinks = if functions.is_empty() { Vec::new() } else { sinks(ev, record.unit, record.def().ty, 0) };
        for sink in sinks.into_iter().filter(|&sink| may_reach(record, sink)) {
            functions.iter().for_each(|&function| edges.add(sink, Relation::Calls, function, true, line));
        }
    } else if let Some(caller) = record.parent().filter(|_| record.has(INDIRECT_CALL)) {
        for place in named(ev, record.unit, record.def().ty).filter(|place| place.kind().holds_value()) {
            let functions = few_functions(ev, place, caller).unwrap_or_default();
            functions.into_iter().for_each(|function| edges.add(caller, Relation::Calls, function, true, line));
        }
    }
}

/// A test's double does not reach code outside tests.
fn may_reach(store: Decl<'_>, caller: Decl<'_>) -> bool {
    !store.has(Flags::TEST) || caller.has(Flags::TEST)
}

fn named<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, expr: ExprId) -> impl Iterator<Item = Decl<'a>> + use<'a> {
    let found = ev.find(unit, expr).unwrap_or(Ty::Unknown);
    let defs = found.alternatives().iter().flat_map(|&ty| if let Ty::Defs(defs) = ty { defs } else { &[] });
    defs.map(|it| it.decl).filter(|decl| decl.symbol().is_some()).collect::<Vec<_>>().into_iter()
}

fn stored_functions<'a>(ev: &Evaluator<'a>, store: Decl<'a>) -> Vec<Decl<'a>> {
    named(ev, store.unit, store.inferred()).filter(|it| matches!(it.kind(), Kind::Function | Kind::Method)).collect()
}

/// The fields and variables that keep a function given to `sink`, and the functions that call it.
fn sinks<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, sink: ExprId, handovers: u32) -> Vec<Decl<'a>> {
    let index = |operand| if let Expr::Str(index) = unit.expr(operand) { index.0 as u32 } else { u32::MAX };
    if let Some(&[callee, argument]) = unit.operands(sink, Operation::Argument) {
        let takers = named(ev, unit, callee).filter(|_| handovers < MAX_HANDOVERS);
        let uses =
            takers.flat_map(|it| it.entries(SINKS.child(position(index(argument)))).iter().map(move |to| (it, to)));
        return uses.flat_map(|(it, to)| ev.deeper(|| sinks(ev, it.unit, to.value, handovers + 1))).flatten().collect();
    }
    let Some(&[place, record, field]) = unit.operands(sink, Operation::Slot) else {
        return named(ev, unit, sink).collect();
    };
    match ev.value(unit, record).class() {
        Some(class) => {
            let field = class.entries(FIELDS).get(index(field) as usize);
            field.into_iter().flat_map(|field| named(ev, class.unit, field.value)).collect()
        }
        // A field that is an array of functions.
        None => named(ev, unit, place).filter(|place| place.kind() == Kind::Field).collect(),
    }
}

/// The functions that are stored in `place`, if they are few.
fn few_functions<'a>(ev: &Evaluator<'a>, place: Decl<'a>, caller: Decl<'a>) -> Option<Vec<Decl<'a>>> {
    let owner = place.parent().filter(|_| place.kind() == Kind::Field);
    let mut functions = Vec::new();
    for name in [place].into_iter().chain(owner).map(Decl::name) {
        let files = match place.has(Flags::PRIVATE) {
            true => Vec::from_iter(place.unit.file),
            false => Some(ev.files.publishers(STORED, name)).filter(|files| files.len() <= MAX_FILES)?,
        };
        for unit in files.into_iter().filter_map(|file| ev.unit(file)) {
            for entry in unit.shared(STORED, name) {
                let Expr::Def(store) = unit.expr(entry.value) else { continue };
                let store = unit.decl(store);
                if may_reach(store, caller) && sinks(ev, unit, store.def().ty, 0).contains(&place) {
                    functions.extend(stored_functions(ev, store));
                }
                if functions.len() > MAX_DIRECT {
                    return None;
                }
            }
        }
    }
    Some(functions)
}
