//! Where R finds a name that its own file lacks.

use super::vocabulary::{
    DESCRIPTION, GENERIC, Operation, PACKAGE_MARK, PACKAGES, REFERENCE_CLASS, SOURCED, folder_namespace,
};
use crate::shared::paths;
use graphify_facts::{Expr, ExprId, Name, Op, Space};
use graphify_resolve::{
    Args, Ask, CallRules, Decl, Evaluator, Files, InheritanceRules, Located, Mismatch, NameRules, Rules, Style, Ty,
    Unit, ValueRules,
};

/// How many of the scripts that source a file are searched for what it uses.
const MAX_SOURCING: usize = 16;
/// Every R6 object has this method.
const CLONE: Name = Name::fixed("clone");

pub(super) struct R;

impl Rules for R {
    fn style(&self) -> Style {
        Style { extensions: true, dynamic: true, ..Style::DEFAULT }
    }
}

impl NameRules for R {
    fn module(&self, files: Files<'_>, from: &str, specifier: &str) -> Located {
        if let Some(package) = specifier.strip_suffix(PACKAGE_MARK) {
            let home =
                files.publishers(PACKAGES, Name::of(package)).first().map(|&file| paths::parent(files.path(file)));
            return home.map_or(Located::External, |home| Located::Namespace(code_of(home)));
        }
        // A script is run from its own folder or from one above it.
        let file = paths::ancestors(from).find_map(|folder| files.file(&paths::join(folder, specifier)?));
        file.map_or(Located::Missing, Located::File)
    }

    fn global<'a>(&self, ev: &Evaluator<'a>, scope: Decl<'a>, name: Name, space: Space) -> Option<Ty<'a>> {
        let (unit, folder) = (scope.unit, paths::parent(scope.unit.path));
        let ask = Ask { unit, name, space };
        // A package's tests and scripts see its code, and Shiny loads the `R` folder beside an app.
        let is_app = matches!(paths::stem(unit.path), "app" | "server" | "ui");
        let is_package =
            |folder: &&str| paths::join(folder, DESCRIPTION).is_some_and(|path| ev.files.file(&path).is_some());
        let home = || if is_app { Some(folder) } else { paths::ancestors(unit.path).find(is_package) };
        ev.published(folder_namespace(folder), ask)
            .or_else(|| ev.published(code_of(home()?), ask))
            .or_else(|| in_sourcing_scripts(ev, ask))
    }

    fn member<'a>(&self, ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
        match of {
            Ty::Type(_) if ask.name == Name::fixed("new") => Some(of),
            _ => ev.find_member(of, ask).or_else(|| match ask.name {
                CLONE => Some(Ty::External(CLONE, ev.list(&[of]))),
                _ => ev.absent_member(of, ask),
            }),
        }
    }
}

impl ValueRules for R {
    fn operate<'a>(&self, ev: &Evaluator<'a>, unit: &'a Unit<'a>, op: Op, operands: &'a [ExprId]) -> Ty<'a> {
        let (Some(op), Some(&operand)) = (Operation::of(op), operands.first()) else { return Ty::Unknown };
        match op {
            Operation::LookUp => match unit.expr(operand) {
                Expr::Name { scope, name, space } => {
                    function_named(ev, unit.decl(scope), Ask { unit, name, space }).unwrap_or(Ty::External(name, &[]))
                }
                _ => Ty::Unknown,
            },
            Operation::IfGeneric => match ev.value(unit, operand) {
                function @ Ty::Defs([first, ..]) if first.decl.has(GENERIC) => function,
                _ => Ty::Unknown,
            },
        }
    }
}

impl CallRules for R {
    /// A label may be the start of a name: `f(verb = TRUE)` sets `verbose`. What `...` takes may have any label.
    fn tolerates(&self, mismatch: Mismatch, _: &Unit<'_>) -> bool {
        mismatch != Mismatch::Extra
    }

    fn call<'a>(&self, ev: &Evaluator<'a>, callee: Ty<'a>, args: Args<'a>) -> Ty<'a> {
        if let Ty::External(CLONE, &[object]) = callee { object } else { ev.call_result(callee, args) }
    }
}

impl InheritanceRules for R {}

/// What a call of a plain name runs. It passes over variables that hold no function, or that are not assigned yet.
fn function_named<'a>(ev: &Evaluator<'a>, scope: Decl<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    let may_be_function = |found: &Ty<'a>| match *found {
        Ty::Defs([variable]) if variable.decl == scope && scope.kind().holds_value() => false,
        _ => !matches!(ev.apart(|| ev.read(*found)), Ty::Nothing | Ty::Instance(..)),
    };
    let bound_in = |around: Decl<'a>| match around.kind().has_members() {
        true => around.has(REFERENCE_CLASS).then(|| ev.find_member(ev.this(around), ask))?,
        false => ev.in_scope(around, ask.name, ask.space),
    };
    // The locals that the function has assigned so far never get here.
    let scopes = scope.outwards().skip(usize::from(scope.kind().is_callable()));
    let found = scopes.filter_map(bound_in).find(may_be_function);
    // A variable of the file hides what the file has loaded from every other look-up.
    let loaded = || {
        let root = Some(ask.unit.root()).filter(|root| !root.entries(ask.name).is_empty())?;
        root.entries(Name::GLOB).iter().find_map(|glob| ev.find_member(ev.value(ask.unit, glob.value), ask))
    };
    found.or_else(|| loaded().or_else(|| R.global(ev, scope, ask.name, ask.space)).filter(may_be_function))
}

/// The namespace of the package or app in `folder`.
fn code_of(folder: &str) -> Name {
    folder_namespace(folder).child(Name::fixed("R"))
}

/// A sourced file runs in the script that sources it, and sees all that the script has.
fn in_sourcing_scripts<'a>(ev: &Evaluator<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    let scripts = ev.files.publishers(SOURCED, Name::of(paths::file_name(ask.unit.path)));
    let scripts = scripts.into_iter().take(MAX_SOURCING).filter_map(|file| ev.unit(file));
    let sources_it = |script: &&'a Unit<'a>| {
        script.root().entries(Name::GLOB).iter().any(|glob| ev.value(script, glob.value) == Ty::Module(ask.unit.root()))
    };
    ev.deduce();
    scripts.filter(sources_it).find_map(|script| ev.in_scope(script.root(), ask.name, ask.space))
}
