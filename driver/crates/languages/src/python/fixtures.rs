//! pytest's fixtures, which tests and other fixtures ask for by name.
//!
//! A name is looked for in the asker's classes, then in its file, then in each `conftest.py` above it.

use super::vocabulary::{NAMES, Operation};
use super::walker::{Walker, last_name, start};
use crate::shared::paths;
use graphify_facts::{DefId, Expr, ExprId, Flags, Name};
use graphify_resolve::{Decl, Evaluator, Ty, Unit};
use ruff_python_ast as ast;
use rustc_hash::FxHashSet;

/// The entry of `@fixture(name="db")` is the child `db` of this name.
const ALIASED: Name = Name::fixed("<fixture>");
/// The entries in which a scope lists the fixtures that its tests get without naming them.
const IMPOSED: Name = Name::fixed("<implied fixtures>");

pub(super) const IS_FIXTURE: Flags = Flags::own(0);
pub(super) const YIELDS: Flags = Flags::own(1);

/// What pytest makes of a function.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Test,
    Fixture,
}

impl Walker<'_> {
    /// The role of a function that is about to be defined in the current scope.
    pub fn role(&mut self, function: &ast::StmtFunctionDef) -> Option<Role> {
        if self.b.in_body() {
            None
        } else if decorators(&function.decorator_list).any(|decorator| last_name(decorator) == "fixture") {
            Some(Role::Fixture)
        } else {
            (function.name.starts_with("test") && self.b.def_mut(DefId::FILE).flags.has(Flags::TEST))
                .then_some(Role::Test)
        }
    }

    /// Gives the current scope what the options of the fixture `def` add to it.
    pub fn offer_fixture(&mut self, function: &ast::StmtFunctionDef, def: DefId) {
        let option = |name| {
            let call = calls(decorators(&function.decorator_list), "fixture").next()?;
            call.arguments.find_keyword(name).map(|keyword| &keyword.value)
        };
        let alias = option("name").and_then(text);
        if let Some(alias) = alias {
            let value = self.b.def(def);
            self.b.bind(self.b.entry(ALIASED.child(Name::of(alias)), NAMES, value));
        }
        if option("autouse").and_then(ast::Expr::as_boolean_literal_expr).is_some_and(|flag| flag.value) {
            self.imply(alias.unwrap_or(&function.name));
        }
    }

    /// Reads the marks of a class, or a `pytestmark`, which hold for every test in the current scope.
    pub fn scope_marks<'e>(&mut self, marks: impl Iterator<Item = &'e ast::Expr>) {
        used_fixtures(marks).for_each(|name| self.imply(name));
    }

    pub fn pytestmark(&mut self, assignment: &ast::StmtAssign) {
        if !self.b.in_body() && matches!(&assignment.targets[..], [ast::Expr::Name(name)] if name.id == "pytestmark") {
            match &*assignment.value {
                ast::Expr::List(marks) => self.scope_marks(marks.iter()),
                ast::Expr::Tuple(marks) => self.scope_marks(marks.iter()),
                mark => self.scope_marks(std::iter::once(mark)),
            }
        }
    }

    /// Makes the current function refer to the fixtures that it asks for, and gives its parameters their values.
    pub fn request_fixtures(&mut self, function: &ast::StmtFunctionDef, role: Role, has_receiver: bool) {
        let supplied = parametrized(&function.decorator_list);
        for parameter in function.parameters.iter_non_variadic_params().skip(usize::from(has_receiver)) {
            let name = parameter.name().as_str();
            if parameter.default.is_some() || supplied.iter().chain(&self.parametrized).any(|other| other == name) {
                continue;
            }
            let wanted = self.request(name, start(parameter));
            let fixture = self.b.op(Operation::Fixture, &[wanted]);
            let result = self.b.invoke(fixture, &[]);
            let given = [result, self.b.element(result)];
            let ty = match parameter.annotation() {
                Some(_) => self.b.name(name, NAMES),
                None => self.b.op(Operation::FixtureValue, &[wanted]),
            };
            // It returns its value or yields it.
            let source = self.b.intersection(&given);
            let value = self.b.sourced(ty, source);
            self.b.refine(name, value);
        }
        if role == Role::Test {
            let at = start(&function.name);
            for name in used_fixtures(decorators(&function.decorator_list)) {
                self.request(name, at);
            }
            let test = self.wanted(&function.name);
            let implied = self.b.op(Operation::ImpliedFixtures, &[test]);
            self.b.reference(implied, at);
        }
    }

    fn request(&mut self, name: &str, at: u32) -> ExprId {
        let wanted = self.wanted(name);
        let fixture = self.b.op(Operation::Fixture, &[wanted]);
        self.b.reference(fixture, at);
        wanted
    }

    fn imply(&mut self, name: &str) {
        let wanted = self.wanted(name);
        self.b.bind(self.b.entry(IMPOSED, NAMES, wanted));
    }

    fn wanted(&mut self, name: &str) -> ExprId {
        self.b.intern(Expr::Name { scope: self.b.current(), name: Name::of(name), space: NAMES })
    }
}

pub(super) fn decorators(list: &[ast::Decorator]) -> impl Iterator<Item = &ast::Expr> {
    list.iter().map(|decorator| &decorator.expression)
}

/// The parameters that `parametrize` supplies itself, in place of a fixture.
pub(super) fn parametrized(list: &[ast::Decorator]) -> Vec<String> {
    let direct =
        calls(decorators(list), "parametrize").filter(|call| call.arguments.find_keyword("indirect").is_none());
    let lists = direct.filter_map(|call| call.arguments.find_argument_value("argnames", 0));
    let names = lists.flat_map(|names| match names {
        ast::Expr::List(names) => &names.elts[..],
        ast::Expr::Tuple(names) => &names.elts[..],
        names => std::slice::from_ref(names),
    });
    names.filter_map(text).flat_map(|names| names.split(',')).map(|name| name.trim().to_owned()).collect()
}

fn used_fixtures<'e>(marks: impl Iterator<Item = &'e ast::Expr>) -> impl Iterator<Item = &'e str> {
    calls(marks, "usefixtures").flat_map(|call| call.arguments.args.iter()).filter_map(text)
}

fn calls<'e>(
    marks: impl Iterator<Item = &'e ast::Expr>,
    name: &'static str,
) -> impl Iterator<Item = &'e ast::ExprCall> {
    marks.filter(move |mark| last_name(mark) == name).filter_map(ast::Expr::as_call_expr)
}

fn text(expr: &ast::Expr) -> Option<&str> {
    expr.as_string_literal_expr().map(|literal| literal.value.to_str())
}

/// Evaluates [`Operation::Fixture`], [`Operation::FixtureValue`] or [`Operation::ImpliedFixtures`].
pub(super) fn evaluate<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, op: Operation, wanted: ExprId) -> Option<Ty<'a>> {
    let Expr::Name { scope, name, .. } = unit.expr(wanted) else { return None };
    let asker = unit.decl(scope);
    match op {
        Operation::Fixture => find(ev, asker, name).map(|fixture| ev.meaning(fixture)),
        Operation::FixtureValue => {
            let fixture = find(ev, asker, name)?;
            let Ty::Defs([function, ..]) = ev.meaning(fixture) else { return None };
            ev.deduce();
            let result = ev.result(*function);
            Some(if fixture.has(YIELDS) { ev.element(unit, result) } else { result })
        }
        _ => match &implied(ev, asker).into_iter().map(|fixture| ev.meaning(fixture)).collect::<Vec<_>>()[..] {
            [] => None,
            [only] => Some(*only),
            several => Some(Ty::Union(ev.list(several))),
        },
    }
}

/// The fixtures that the scopes of `test` impose, and those by which they override what another fixture asks for.
fn implied<'a>(ev: &Evaluator<'a>, test: Decl<'a>) -> Vec<Decl<'a>> {
    let mut implied = Vec::new();
    for scope in scopes(ev, test) {
        for entry in scope.entries(IMPOSED) {
            if let Expr::Name { name, .. } = scope.unit.expr(entry.value) {
                implied.extend(find(ev, test, name));
            }
        }
    }
    let mut askers: Vec<_> = implied.iter().copied().chain([test]).collect();
    let mut seen: FxHashSet<_> = askers.iter().copied().collect();
    while let Some(asker) = askers.pop() {
        for param in asker.params() {
            let Some(fixture) = find(ev, test, param.name).filter(|&fixture| seen.insert(fixture)) else { continue };
            askers.push(fixture);
            if asker != test && find(ev, asker, param.name) != Some(fixture) {
                implied.push(fixture);
            }
        }
    }
    seen.clear();
    implied.retain(|&fixture| seen.insert(fixture));
    implied
}

/// A fixture that asks for its own name gets the one that it overrides.
fn find<'a>(ev: &Evaluator<'a>, asker: Decl<'a>, name: Name) -> Option<Decl<'a>> {
    scopes(ev, asker).into_iter().find_map(|scope| fixture_in(ev, scope, name).filter(|&found| found != asker))
}

/// The classes and files whose fixtures `asker` sees, nearest first.
fn scopes<'a>(ev: &Evaluator<'a>, asker: Decl<'a>) -> Vec<Decl<'a>> {
    let mut scopes = Vec::new();
    for scope in asker.outwards().skip(1) {
        scopes.push(scope);
        if scope.kind().is_type() {
            scopes.extend(ev.lineage(Ty::Super(scope)).into_iter().filter_map(Ty::class));
        }
    }
    let conftests = paths::ancestors(asker.unit.path).filter_map(|folder| paths::join(folder, "conftest.py"));
    scopes.extend(conftests.filter_map(|path| ev.unit(ev.files.file(&path)?)).map(Unit::root));
    scopes
}

fn fixture_in<'a>(ev: &Evaluator<'a>, scope: Decl<'a>, name: Name) -> Option<Decl<'a>> {
    [ALIASED.child(name), name].into_iter().find_map(|name| match ev.in_scope(scope, name, NAMES)? {
        Ty::Defs(defs) => defs.iter().rev().map(|bound| bound.decl).find(|decl| decl.has(IS_FIXTURE)),
        _ => None,
    })
}
