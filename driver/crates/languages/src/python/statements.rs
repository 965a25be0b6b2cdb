//! Statements, and the flow of local variables through them.

use super::vocabulary::Operation;
use super::walker::{Outer, Walker, start};
use crate::shared::walk::Walk;
use graphify_facts::{Arm, ExprId, Name, Reach};
use ruff_python_ast::{self as ast, Expr, Stmt};

impl Walker<'_> {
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
            Stmt::AugAssign(assignment) => self.augmented_assignment(assignment),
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
                self.repeat(&statement.body, &statement.orelse, |walker| walker.assume(&statement.test, true));
            }
            Stmt::For(statement) => {
                let iterable = self.expression(&statement.iter);
                let element = self.b.element(iterable);
                self.repeat(&statement.body, &statement.orelse, |walker| walker.assign_to(&statement.target, element));
            }
            Stmt::With(statement) => {
                for item in &statement.items {
                    let manager = self.expression(&item.context_expr);
                    if let Some(target) = &item.optional_vars {
                        let entered = self.b.op(Operation::Enter, &[manager]);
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
            Stmt::Break(_) | Stmt::Continue(_) => {
                self.jump();
                return false;
            }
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
            let arm = self.arm(|walker| {
                test.into_iter().for_each(|test| walker.assume(test, true));
                walker.block(body)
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
        let fork = self.b.fork();
        let completes = self.block(&statement.body);
        // An exception may come before or after any of the body's assignments.
        let interrupted = [self.b.since(fork, Arm::default()), Arm::default()];
        let completes = self.block(&statement.orelse) && completes;
        let mut arms = Vec::from_iter(Some(self.b.rewind(fork)).filter(|_| completes));
        for ast::ExceptHandler::ExceptHandler(handler) in &statement.handlers {
            arms.extend(self.arm(|walker| {
                walker.b.join(&interrupted);
                walker.expressions(handler.type_.as_deref());
                if let (Some(name), Some(classes)) = (&handler.name, &handler.type_) {
                    let error = walker.instance_of_any(classes);
                    walker.bind_name(name, error);
                }
                walker.block(&handler.body)
            }));
        }
        self.b.join(if arms.is_empty() { &interrupted } else { &arms });
        self.block(&statement.finalbody) && !arms.is_empty()
    }

    fn match_cases(&mut self, statement: &ast::StmtMatch) {
        let subject = self.expression(&statement.subject);
        let (mut arms, mut unmatched) = (vec![Arm::default()], subject);
        for case in &statement.cases {
            arms.extend(self.arm(|walker| {
                let matched = walker.pattern(&case.pattern, unmatched);
                if matched != subject {
                    walker.refine(&statement.subject, matched);
                }
                walker.expressions(case.guard.as_deref());
                case.guard.iter().for_each(|guard| walker.assume(guard, true));
                walker.block(&case.body)
            }));
            if case.guard.is_none() {
                unmatched = self.without_matches(&case.pattern, unmatched);
            }
        }
        self.b.join(&arms);
    }

    fn hand_outwards(&mut self, names: &[ast::Identifier], outer: Outer) {
        self.outer_names.extend(names.iter().map(|name| ((self.b.current(), Name::of(name)), outer)));
    }

    pub fn expressions<'e>(&mut self, expressions: impl IntoIterator<Item = &'e Expr>) {
        for expression in expressions {
            self.expression(expression);
        }
    }
}
