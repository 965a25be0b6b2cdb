//! Statements, and the flow of local variables through them.

use super::rules::ENTER;
use super::{NAMES, Outer, Reader, start};
use crate::walk::Walk;
use graphify_facts::{Arm, ExprId, Name, Reach, Relation};
use ruff_python_ast::{self as ast, Expr, Stmt};

impl Reader<'_> {
    /// Reads a list of statements. Says whether control can reach their end.
    pub fn block(&mut self, mut body: &[Stmt]) -> bool {
        let Some(first) = body.first() else { return true };
        if !self.b.descend(start(first)) {
            return true;
        }
        let mut continues = true;
        while let Some(statement) = body.first() {
            let overloads = self.overloaded_function(body);
            if overloads == 0 {
                continues &= self.statement(statement);
            }
            body = &body[overloads.max(1)..];
        }
        self.b.ascend();
        continues
    }

    fn statement(&mut self, statement: &Stmt) -> bool {
        match statement {
            Stmt::FunctionDef(function) => _ = self.function(function, Reach::Everywhere, true),
            Stmt::ClassDef(class) => self.class(class),
            Stmt::TypeAlias(alias) => self.type_alias(alias),
            Stmt::Assign(assignment) => {
                self.pytestmark(assignment);
                self.assignment(assignment);
            }
            Stmt::AnnAssign(assignment) => self.annotated_assignment(assignment),
            Stmt::AugAssign(assignment) => self.expressions([&*assignment.target, &*assignment.value]),
            Stmt::Expr(statement) => self.expressions([&*statement.value]),
            Stmt::Delete(statement) => self.expressions(&statement.targets),
            Stmt::Import(import) => import.names.iter().for_each(|alias| self.import(alias)),
            Stmt::ImportFrom(import) => self.import_from(import),
            Stmt::Global(statement) => self.hand_outwards(&statement.names, Outer::Global),
            Stmt::Nonlocal(statement) => self.hand_outwards(&statement.names, Outer::Nonlocal),
            Stmt::Assert(assertion) => {
                self.expressions([Some(&*assertion.test), assertion.msg.as_deref()].into_iter().flatten());
                self.assume(&assertion.test, true);
            }
            Stmt::While(statement) => {
                self.expression(&statement.test);
                self.maybe(|reader| {
                    reader.assume(&statement.test, true);
                    reader.block(&statement.body);
                });
                self.maybe(|reader| _ = reader.block(&statement.orelse));
            }
            Stmt::For(statement) => {
                let iterable = self.expression(&statement.iter);
                let element = self.b.element(iterable);
                self.maybe(|reader| {
                    reader.assign_to(&statement.target, element);
                    reader.block(&statement.body);
                });
                self.maybe(|reader| _ = reader.block(&statement.orelse));
            }
            Stmt::With(statement) => {
                for item in &statement.items {
                    let manager = self.expression(&item.context_expr);
                    if let Some(target) = &item.optional_vars {
                        let entered = self.b.op(ENTER, &[manager]);
                        self.assign_to(target, entered);
                    }
                }
                return self.block(&statement.body);
            }
            Stmt::If(statement) => return self.conditional(statement),
            Stmt::Try(statement) => return self.attempt(statement),
            Stmt::Match(statement) => self.match_cases(statement),
            Stmt::Return(statement) => {
                let value = statement.value.as_deref().map_or(ExprId::NOTHING, |value| self.expression(value));
                self.b.returned(value);
                return false;
            }
            Stmt::Raise(statement) => {
                self.expressions([&statement.exc, &statement.cause].into_iter().filter_map(Option::as_deref));
                return false;
            }
            Stmt::Break(_) | Stmt::Continue(_) => return false,
            Stmt::Pass(_) | Stmt::IpyEscapeCommand(_) => {}
        }
        true
    }

    fn conditional(&mut self, statement: &ast::StmtIf) -> bool {
        let clauses = statement.elif_else_clauses.iter().map(|clause| (clause.test.as_ref(), &clause.body[..]));
        let clauses = std::iter::once((Some(&*statement.test), &statement.body[..])).chain(clauses);
        let (mut arms, mut is_exhaustive) = (Vec::new(), false);
        let fork = self.b.fork();
        for (test, body) in clauses {
            self.expressions(test);
            let arm = self.arm(|reader| {
                test.into_iter().for_each(|test| reader.assume(test, true));
                reader.block(body)
            });
            arms.extend(arm.map(|arm| self.b.since(fork, arm)));
            match test {
                Some(test) => self.assume(test, false),
                None => is_exhaustive = true,
            }
        }
        arms.extend(Some(self.b.rewind(fork)).filter(|_| !is_exhaustive));
        self.b.join(&arms);
        !arms.is_empty()
    }

    fn attempt(&mut self, statement: &ast::StmtTry) -> bool {
        let mut arms =
            Vec::from_iter(self.arm(|reader| reader.block(&statement.body) & reader.block(&statement.orelse)));
        for ast::ExceptHandler::ExceptHandler(handler) in &statement.handlers {
            arms.extend(self.arm(|reader| {
                reader.expressions(handler.type_.as_deref());
                if let (Some(name), Some(classes)) = (&handler.name, &handler.type_) {
                    let error = reader.instance_of_any(classes);
                    reader.bind_name(name, error);
                }
                reader.block(&handler.body)
            }));
        }
        self.b.join(&arms);
        self.block(&statement.finalbody) && !arms.is_empty()
    }

    fn match_cases(&mut self, statement: &ast::StmtMatch) {
        let subject = self.expression(&statement.subject);
        let mut arms = vec![Arm::default()];
        for case in &statement.cases {
            arms.extend(self.arm(|reader| {
                let matched = reader.pattern(&case.pattern, subject);
                if matched != subject {
                    reader.refine(&statement.subject, matched);
                }
                reader.expressions(case.guard.as_deref());
                reader.block(&case.body)
            }));
        }
        self.b.join(&arms);
    }

    fn hand_outwards(&mut self, names: &[ast::Identifier], outer: Outer) {
        self.outer_names.extend(names.iter().map(|name| ((self.b.current(), Name::of(name)), outer)));
    }

    fn import(&mut self, alias: &ast::Alias) {
        let module = self.b.module(&alias.name);
        self.b.site(Relation::Imports, module, start(alias));
        let top = alias.name.split('.').next().unwrap_or_default();
        match &alias.asname {
            Some(name) => self.bind_import(name, module),
            None => {
                let package = self.b.module(top);
                self.bind_import(top, package);
            }
        }
    }

    fn import_from(&mut self, import: &ast::StmtImportFrom) {
        let specifier = ".".repeat(import.level as usize) + import.module.as_deref().unwrap_or_default();
        let module = self.b.module(&specifier);
        if import.module.is_some() {
            self.b.site(Relation::Imports, module, start(import));
        }
        for alias in &import.names {
            if &alias.name == "*" {
                self.b.import(Name::GLOB, module, Reach::Everywhere);
            } else {
                let value = self.b.imported(module, &alias.name);
                self.b.site(Relation::ImportsFrom, value, start(alias));
                self.bind_import(alias.asname.as_ref().unwrap_or(&alias.name), value);
            }
        }
    }

    fn bind_import(&mut self, name: &str, value: ExprId) {
        if self.in_function() {
            self.bind_name(name, value);
        } else {
            self.b.bind(self.b.entry(Name::of(name), NAMES, value));
        }
    }

    pub fn expressions<'e>(&mut self, expressions: impl IntoIterator<Item = &'e Expr>) {
        for expression in expressions {
            self.expression(expression);
        }
    }
}
