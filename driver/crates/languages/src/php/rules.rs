//! PHP's answers to the evaluator's questions.

use super::laravel::is_query;
use super::names::{DATA, FUNCTION, folded};
use super::vocabulary::{ASSIGNED, COLUMN, DISPATCHES, FAMILY, Operation};
use crate::dialect::stubs;
use crate::shared::paths;
use graphify_facts::{ExprId, Kind, Name, Op, Space};
use graphify_resolve::{
    Args, Ask, CallRules, Candidate, Decl, Evaluator, Files, InheritanceRules, Located, Mismatch, NameRules, Rules,
    Stubs, Style, Ty, Unit, ValueRules,
};

/// Asks for a function or constant that is global unless the namespace has its own.
pub const OR_GLOBAL: Space = Space::own(0);

/// The entries of a class for its `@mixin`s, and under their names for its `@method`s.
pub const MAGIC: Name = Name::fixed("<magic>");
/// An array whose keys a docblock lists. They are its properties.
pub const RECORD: Kind = Kind::Struct;

pub const TRAVERSABLE: &str = "traversable";

pub struct Php;

impl Rules for Php {
    fn style(&self) -> Style {
        Style { dynamic: true, ..Style::DEFAULT }
    }

    fn installed(&self) -> Option<&'static dyn graphify_resolve::InstalledRules> {
        Some(&super::installed::Composer)
    }

    fn library(&self) -> Option<Stubs> {
        Some(stubs!("library.php", "library.php.stubs"))
    }
}

impl NameRules for Php {
    fn module(&self, files: Files<'_>, from: &str, specifier: &str) -> Located {
        // A namespace is only spelled out for the sake of traces.
        if specifier.contains('\\') {
            return Located::External;
        }
        // A bare path may also be meant from the folder of the script that was started.
        let folders = paths::ancestors(from).take(if specifier.starts_with('.') { 1 } else { usize::MAX });
        let mut found = folders.filter_map(|folder| files.file(&paths::join(folder, specifier)?));
        found.next().map_or(Located::External, Located::File)
    }

    /// Only a variable that the file never sets is looked up.
    fn global<'a>(&self, _: &Evaluator<'a>, _: Decl<'a>, _: Name, _: Space) -> Option<Ty<'a>> {
        Some(Ty::Unknown)
    }

    fn member<'a>(&self, ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
        let spelled = ask.unit.text(ask.name).filter(|_| !ask.space.meets(DATA));
        let ask = Ask { name: spelled.map_or(ask.name, folded), ..ask };
        match of {
            Ty::Namespace(namespace) => Some(in_namespace(ev, namespace, ask)),
            _ if ask.space == DATA => property(ev, of, ask),
            _ => ev.find_member(of, ask).or_else(|| magic(ev, of, ask)).or_else(|| ev.absent_member(of, ask)),
        }
    }
}

impl ValueRules for Php {
    fn element<'a>(&self, ev: &Evaluator<'a>, unit: &'a Unit<'a>, of: Ty<'a>) -> Ty<'a> {
        let call = |name| ev.call_member(of, Name::of(name), Args::none(unit));
        let known = |ty: Ty<'a>| Some(ty).filter(|ty| ty.is_known());
        match of {
            // A library's collection is documented with the type of its values last.
            Ty::External(_, args) => args.last().copied(),
            _ if of.class().is_some_and(Decl::is_stub) => argument(ev, unit, of, TRAVERSABLE),
            _ => (argument(ev, unit, of, TRAVERSABLE))
                .or_else(|| known(ev.deeper(|| ev.element(unit, call("getiterator")))?))
                .or_else(|| known(call("current"))),
        }
        .unwrap_or(Ty::Unknown)
    }

    fn item<'a>(&self, ev: &Evaluator<'a>, unit: &'a Unit<'a>, of: Ty<'a>, _index: usize) -> Ty<'a> {
        indexed(ev, unit, of)
    }

    fn operate<'a>(&self, ev: &Evaluator<'a>, unit: &'a Unit<'a>, op: Op, operands: &'a [ExprId]) -> Ty<'a> {
        let (Some(op), Some(&operand)) = (Operation::of(op), operands.first()) else { return Ty::Unknown };
        let (value, second) =
            (ev.value(unit, operand), operands.get(1).map_or(Ty::Unknown, |&second| ev.value(unit, second)));
        let element = || ev.each(value, |of| indexed(ev, unit, of));
        match op {
            Operation::Callable if value.alternatives().iter().any(|it| matches!(it, Ty::Defs(_))) => value,
            Operation::Callable => second,
            Operation::ClassOf => ev.each(value, |of| if matches!(of, Ty::Type(_)) { of } else { ev.type_of(of) }),
            Operation::AtKey => match second {
                Ty::Literal(name) if value.alternatives().iter().any(|&of| is_record(of)) => {
                    ev.member(value, Ask { unit, name, space: DATA }).unwrap_or(Ty::Unknown)
                }
                _ => Some(element()).filter(|element| !matches!(element, Ty::Union(_))).unwrap_or(Ty::Unknown),
            },
            Operation::Index => element(),
        }
    }

    fn read<'a>(&self, ev: &Evaluator<'a>, variable: Candidate<'a>, held: Ty<'a>) -> Ty<'a> {
        let field = variable.decl;
        let Some(class) = field.parent().filter(|it| it.kind().is_type() && !field.def().ty.is_known()) else {
            return held;
        };
        // What a subclass assigns to an inherited property says more than what all the subclasses do.
        let ask = Ask { unit: field.unit, name: field.name(), space: DATA };
        let receiver = variable.env.last().map(|&(_, it)| it).filter(|it| it.class() != Some(class));
        let assigned = receiver.and_then(|it| ev.find_member(it, Ask { name: ASSIGNED.child(ask.name), ..ask }));
        if let Some(assigned) = assigned.map(|it| ev.read(it)).filter(|it| it.is_known()) {
            ev.leave_open();
            return assigned;
        }
        if held.is_known() {
            return held;
        }
        // A class that only redeclares a property leaves its type to the base that knows it.
        ev.find_member(Ty::Super(class), ask).map(|it| ev.read(it)).filter(|it| it.is_known()).unwrap_or(held)
    }

    fn is_plain_data(&self, value: Ty<'_>) -> bool {
        is_query(value)
    }
}

impl CallRules for Php {
    fn tolerates(&self, mismatch: Mismatch, _: &Unit<'_>) -> bool {
        mismatch == Mismatch::Extra
    }

    /// A method whose result is not known has that of the method which it overrides.
    fn call<'a>(&self, ev: &Evaluator<'a>, callee: Ty<'a>, args: Args<'a>) -> Ty<'a> {
        match (ev.call_result(callee, args), callee) {
            (Ty::Unknown, Ty::Defs([method, ..])) if method.decl.kind() == Kind::Method => {
                let ask = Ask { unit: args.unit, name: method.decl.name(), space: FUNCTION };
                let bases = method.decl.parent().map(|class| ev.lineage(Ty::Super(class))).unwrap_or_default();
                let mut results =
                    bases.into_iter().filter_map(|base| Some(ev.call_result(ev.own_member(base, ask)?, args)));
                results.find(|ty| ty.is_known()).unwrap_or(Ty::Unknown)
            }
            (result, _) => result,
        }
    }
}

impl InheritanceRules for Php {
    fn is_called_by_computed_name<'a>(&self, ev: &Evaluator<'a>, method: Decl<'a>) -> bool {
        let lineage = method.parent().map(|class| ev.lineage(ev.this(class))).unwrap_or_default();
        lineage.into_iter().filter_map(Ty::class).any(|class| class.has(DISPATCHES))
    }
}

fn in_namespace<'a>(ev: &Evaluator<'a>, namespace: Name, ask: Ask<'a>) -> Ty<'a> {
    let may_be_global = namespace == FAMILY || ask.space.meets(OR_GLOBAL);
    let global = || ev.published(FAMILY, ask).or_else(|| ev.builtin(ask.unit, ask.name, ask.space));
    (ev.published(namespace, ask).or_else(|| may_be_global.then(global)?))
        .unwrap_or(Ty::External(if may_be_global { FAMILY } else { namespace }.child(ask.name), &[]))
}

fn is_record(value: Ty<'_>) -> bool {
    value.class().is_some_and(|class| class.kind() == RECORD)
}

/// A method that only a docblock gives to `of`.
fn magic<'a>(ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    ev.find_member(of, Ask { name: MAGIC.child(ask.name), ..ask }).or_else(|| {
        let mixins = ev.find_member(of, Ask { name: MAGIC, ..ask })?;
        ev.deduce();
        mixins.alternatives().iter().find_map(|&mixin| ev.find_member(mixin, ask))
    })
}

/// A property or a class constant. One that a library declares may hold one of the repo's objects.
fn property<'a>(ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    match ev.find_member(of, ask) {
        // A model may list a column that one of its bases documents.
        Some(column @ Ty::Defs([field])) if field.decl.has(COLUMN) => {
            let inherited = field.decl.parent().and_then(|model| ev.deeper(|| property(ev, Ty::Super(model), ask))?);
            Some(ev.union(inherited.into_iter().chain([column])))
        }
        None => {
            let assigned = ev.find_member(of, Ask { name: ASSIGNED.child(ask.name), ..ask })?;
            ev.deduce();
            // `$this->repo = $other->repo` holds that value, and does not name the other field.
            Some(ev.read(assigned))
        }
        found => found,
    }
}

/// The type argument of `of`, seen as this interface of the stubs.
fn argument<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, of: Ty<'a>, interface: &str) -> Option<Ty<'a>> {
    let is_open = |ty: Ty<'a>| matches!(ty, Ty::Var(param) if param.is_library());
    ev.library_argument(unit, of, Name::of(interface), 0).filter(|&ty| ty.is_known() && !is_open(ty))
}

fn indexed<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, of: Ty<'a>) -> Ty<'a> {
    ev.deduce();
    match of.class() {
        Some(class) if !class.is_stub() => ev.call_member(of, Name::fixed("offsetget"), Args::none(unit)),
        _ => ev.element(unit, of),
    }
}
