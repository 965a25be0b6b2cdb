//! What Ruby tells the evaluator.

use super::lookup::Lookup;
use super::rails::RELATION;
use super::vocabulary::{ATTRIBUTE, BLOCK, CONSTANT, GETTER, OWN_CONSTANT, Operation, VARIABLE};
use crate::shared::paths::{ancestors, file_name, join, parent};
use graphify_facts::{Arg, ExprId, Flags, Name, Op, Param, Passing, Relation, Space};
use graphify_resolve::{
    Args, Ask, CallRules, Decl, Edges, Evaluator, Files, InheritanceRules, Located, Mismatch, NameRules, Rules, Style,
    Term, Ty, Unit, ValueRules,
};

pub(super) struct Ruby;

impl Rules for Ruby {
    fn style(&self) -> Style {
        Style { dynamic: true, ..Style::DEFAULT }
    }
}

impl NameRules for Ruby {
    /// The load path is taken to be each `lib` beside a folder around the file, and a `test` or `spec` around it.
    fn module(&self, files: Files<'_>, from: &str, specifier: &str) -> Located {
        let under = |folder: &str| {
            let path = join(folder, specifier)?;
            files.file(&format!("{path}.rb")).or_else(|| files.file(&path))
        };
        if specifier.starts_with('.') {
            return under(parent(from)).or_else(|| under("")).map_or(Located::Missing, Located::File);
        }
        let on_load_path = |folder: &str| {
            let is_root = matches!(file_name(folder), "test" | "spec") || specifier.contains('/');
            under(&join(folder, "lib")?).or_else(|| is_root.then(|| under(folder))?)
        };
        ancestors(from).find_map(on_load_path).map_or(Located::External, Located::File)
    }

    fn global<'a>(&self, ev: &Evaluator<'a>, scope: Decl<'a>, name: Name, space: Space) -> Option<Ty<'a>> {
        Some(Lookup { ev, unit: scope.unit }.lexical_constant(scope, name, space == CONSTANT))
    }

    fn member<'a>(&self, ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
        let lookup = Lookup { ev, unit: ask.unit };
        match (ask.space, of) {
            (VARIABLE, _) => Some(lookup.variable(of, ask.name)),
            (OWN_CONSTANT, Ty::Type(&owner)) => lookup.own_constant(owner, ask.name),
            (CONSTANT, Ty::Type(&owner)) => (lookup.own_constant(owner, ask.name))
                .or_else(|| lookup.inherited_constant(owner, ask.name))
                .or_else(|| {
                    let owner = owner.class().map_or(owner, |class| Ty::Instance(class, &[]));
                    Some(ev.type_of(Ty::External(ask.name, ev.list(&[owner]))))
                }),
            (CONSTANT | OWN_CONSTANT, _) => Some(Ty::Unknown),
            _ => lookup.method(of, ask),
        }
    }
}

impl ValueRules for Ruby {
    fn element<'a>(&self, ev: &Evaluator<'a>, unit: &'a Unit<'a>, of: Ty<'a>) -> Ty<'a> {
        Lookup { ev, unit }.element(of)
    }

    fn filled<'a>(&self, ev: &Evaluator<'a>, unit: &'a Unit<'a>, collection: Ty<'a>, element: Ty<'a>) -> Ty<'a> {
        Lookup { ev, unit }.filled(collection, element)
    }

    fn operate<'a>(&self, ev: &Evaluator<'a>, unit: &'a Unit<'a>, op: Op, operands: &'a [ExprId]) -> Ty<'a> {
        let Some(op) = Operation::of(op) else { return Ty::Unknown };
        let lookup = Lookup { ev, unit };
        let operand = |at: usize| operands.get(at).map_or(Ty::Nothing, |&operand| ev.value(unit, operand));
        if op != Operation::Ancestors {
            ev.deduce();
        }
        match op {
            Operation::Ancestors => lookup.linearise(operand(0)),
            Operation::Model => {
                let record = |value| if let Ty::External(RELATION, &[record]) = value { record } else { value };
                (0..operands.len()).map(operand).map(record).find(|it| it.class().is_some()).unwrap_or(Ty::Unknown)
            }
            Operation::Keyed => {
                let hash = Term::new(unit, operands.first().copied().unwrap_or_default());
                let given = ev.items(hash).into_iter().filter(|&(key, _)| Ty::Literal(key) == operand(1));
                let held = ev.union(given.map(|(_, value)| ev.value_of(value)));
                ev.leave_open();
                if held.is_known() { held } else { operand(2) }
            }
            Operation::Getter => Ty::External(GETTER, ev.list(&[operand(0)])),
            Operation::Factory => lookup.made_by(operand(0)).unwrap_or(Ty::Unknown),
            Operation::UnlessDefined if matches!(operand(0), Ty::Defs(_)) => Ty::Unknown,
            Operation::UnlessDefined => operand(1),
            // A template in another language, such as Haml, is not read.
            Operation::Template => {
                (0..operands.len()).find_map(|at| lookup.template(operand(at))).unwrap_or(Ty::OUTSIDE)
            }
            Operation::Yielded => ev.each(operand(0), |callee| lookup.yielded(callee, Ty::Nothing)),
            Operation::Relation => ev.each(operand(0), |model| Ty::External(RELATION, ev.list(&[model]))),
            // Several parameters take a single value apart.
            Operation::BlockParam | Operation::BlockParams => {
                ev.each(ev.each(operand(0), |callee| lookup.yielded(callee, operand(1))), |values| {
                    match values.parts() {
                        [first, rest @ ..] if op == Operation::BlockParam || rest.is_empty() => *first,
                        _ => values,
                    }
                })
            }
        }
    }

    fn is_plain_data(&self, value: Ty<'_>) -> bool {
        matches!(value, Ty::External(class, _) if class == Name::NONE || super::library::is_class(class))
    }
}

impl CallRules for Ruby {
    /// Any method takes a block, and one without keywords takes `save(a: 1, b: 2)` as one hash.
    fn mismatch(&self, params: &[Param], args: &[Arg]) -> Option<Mismatch> {
        let mut args: Vec<Arg> = args.iter().copied().filter(|arg| arg.label != BLOCK).collect();
        let is_keyword =
            |param: &Param| !matches!(param.passing, Passing::Required | Passing::Optional | Passing::Rest);
        let first_pair = args.iter().position(|arg| !matches!(arg.label, Name::NONE | Name::SPREAD));
        if let Some(first) = first_pair.filter(|_| !params.iter().any(is_keyword)) {
            args.truncate(first + 1);
            args[first].label = Name::NONE;
        }
        Mismatch::of(params, &args)
    }

    fn call<'a>(&self, ev: &Evaluator<'a>, callee: Ty<'a>, args: Args<'a>) -> Ty<'a> {
        match callee {
            Ty::External(GETTER, &[value]) => value,
            Ty::External(name, &[of]) => Lookup { ev, unit: args.unit }.library_result(name, of, args),
            Ty::Type(&value) => value,
            _ => ev.call_result(callee, args),
        }
    }

    /// Many classes have a `path` or a `name`, and a value that flow has mixed is seldom each of them at one place.
    fn is_guess(&self, methods: &[Decl<'_>]) -> bool {
        methods.iter().any(|it| it.has(ATTRIBUTE)) && methods.iter().any(|it| *it != methods[0])
    }

    fn is_call(&self, callee: Ty<'_>) -> bool {
        !matches!(callee, Ty::External(GETTER, _))
    }
}

impl InheritanceRules for Ruby {
    fn can_override(&self, method: Decl<'_>) -> bool {
        !method.has(Flags::STATIC)
    }

    fn implied_edges<'a>(&self, ev: &Evaluator<'a>, decl: Decl<'a>, edges: &mut Edges) {
        let lookup = Lookup { ev, unit: decl.unit };
        lookup.render_by_convention(decl, edges);
        if let Some(overridden) = lookup.overridden_class_method(decl) {
            edges.add(decl, Relation::Overrides, overridden, false, decl.def().line);
        }
    }
}
