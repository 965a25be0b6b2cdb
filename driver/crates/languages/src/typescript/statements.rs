//! Statements, and how control flows through them.

use super::assignments::{assigned_prototype, assigns_to_this};
use super::imports::declared_by;
use super::variables::Binding;
use super::walker::{Naming, Walker};
use graphify_facts::{Arm, Expr, ExprId, Fork, Kind, Name, Reach, Space};
use oxc_ast::ast::{
    Declaration, Expression, ForStatement, ForStatementInit, ForStatementLeft, IfStatement, Statement, SwitchStatement,
    TryStatement,
};
use oxc_span::{GetSpan, Span};
use rustc_hash::FxHashSet;

/// Each link of an else-if chain joins what all later ones assign, so a longer chain is read as several.
const MAX_CHAIN: usize = 64;

/// Where control goes after a statement.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Flow {
    #[default]
    Continues,
    /// To the end of a loop or a switch.
    Jumps,
    /// Out of the function.
    Leaves,
}

/// What a definition must know of the statements beside it.
#[derive(Default)]
pub(super) struct Siblings {
    /// The functions that are classes in all but syntax.
    pub constructors: FxHashSet<Name>,
    /// The types that are declared in several parts.
    pub merged: FxHashSet<Name>,
}

impl Walker<'_, '_> {
    pub fn statements(&mut self, statements: &[Statement<'_>]) -> Flow {
        let siblings = self.hoist(statements);
        let outer = std::mem::replace(&mut self.siblings, siblings);
        let mut flow = Flow::Continues;
        for statement in statements {
            let after = self.statement(statement);
            if flow == Flow::Continues {
                flow = after;
            }
        }
        self.siblings = outer;
        flow
    }

    /// Looks ahead, since a declaration holds for the whole of its block.
    fn hoist(&mut self, statements: &[Statement<'_>]) -> Siblings {
        let (mut siblings, mut types) = (Siblings::default(), FxHashSet::default());
        for statement in statements {
            if let Statement::ExpressionStatement(statement) = statement {
                siblings.constructors.extend(assigned_prototype(&statement.expression).map(Name::of));
            }
            let Some(declaration) = declared_by(statement) else { continue };
            match (declaration, declaration.id().map(|id| id.name.as_str())) {
                (Declaration::FunctionDeclaration(function), Some(name)) => {
                    if self.is_javascript && name.starts_with(char::is_uppercase) && assigns_to_this(function) {
                        siblings.constructors.insert(Name::of(name));
                    }
                    if !self.is_top && self.b.is_local(name) {
                        self.declare_by_look_up(name);
                    }
                }
                (Declaration::ClassDeclaration(_) | Declaration::TSInterfaceDeclaration(_), Some(name)) => {
                    siblings.merged.extend(types.replace(Name::of(name)));
                }
                (Declaration::VariableDeclaration(variables), _) if !self.is_top && !variables.kind.is_var() => {
                    for id in variables.declarations.iter().filter_map(|one| one.id.get_binding_identifier()) {
                        if self.b.is_local(&id.name) {
                            self.b.declare(&id.name, ExprId::UNKNOWN);
                        }
                    }
                }
                _ => {}
            }
        }
        siblings
    }

    /// Declares a local that means the current scope's entries of its name.
    fn declare_by_look_up(&mut self, name: &str) {
        let look_up = Expr::Name { scope: self.b.current(), name: Name::of(name), space: Space::VALUE };
        let value = self.b.intern(look_up);
        self.b.declare(name, value);
    }

    fn statement(&mut self, statement: &Statement<'_>) -> Flow {
        self.nested(statement.span(), |walker| walker.any_statement(statement))
    }

    fn any_statement(&mut self, statement: &Statement<'_>) -> Flow {
        match statement {
            Statement::ExpressionStatement(statement) => {
                self.expression(&statement.expression);
                self.assume_asserted(&statement.expression);
            }
            Statement::BlockStatement(block) => return self.block(&block.body),
            Statement::IfStatement(branch) => return self.branches(branch),
            Statement::SwitchStatement(switch) => self.switch(switch),
            Statement::TryStatement(attempt) => self.attempt(attempt),
            Statement::BreakStatement(_) | Statement::ContinueStatement(_) => return Flow::Jumps,
            Statement::ReturnStatement(statement) => {
                statement.argument.iter().for_each(|value| self.return_value(value));
                return Flow::Leaves;
            }
            Statement::ThrowStatement(statement) => {
                self.expression(&statement.argument);
                return Flow::Leaves;
            }
            Statement::LabeledStatement(labelled) => _ = self.statement(&labelled.body),
            Statement::WithStatement(with) => {
                self.expression(&with.object);
                self.statement(&with.body);
            }
            Statement::WhileStatement(repeat) => self.repeat(Some(&repeat.test), &repeat.body, None),
            Statement::DoWhileStatement(repeat) => self.repeat(None, &repeat.body, Some(&repeat.test)),
            Statement::ForStatement(repeat) => self.counted(repeat),
            Statement::ForInStatement(each) => {
                self.expression(&each.right);
                let key = self.b.builtin("String", &[]);
                self.for_each(&each.left, key, &each.body);
            }
            Statement::ForOfStatement(each) => {
                let all = self.expression(&each.right);
                let element = self.b.element(all);
                let element = if each.r#await { self.awaited(element) } else { element };
                self.for_each(&each.left, element, &each.body);
            }
            _ => match statement.as_declaration() {
                Some(declaration) => {
                    let reach = if self.is_top { self.unexported } else { Reach::Inside };
                    self.declaration(declaration, statement.span(), reach);
                }
                None => statement.as_module_declaration().into_iter().for_each(|it| self.module_declaration(it)),
            },
        }
        Flow::Continues
    }

    /// A declaration, whose `span` includes its `export`.
    pub fn declaration(&mut self, declaration: &Declaration<'_>, span: Span, reach: Reach) {
        let was_ambient = self.is_ambient;
        self.is_ambient |= declaration.declare();
        let (name, at) = declaration.id().map_or(("", span.start), |id| (id.name.as_str(), id.span.start));
        let naming = |kind| Naming::new(kind, name, at, span).reach(reach);
        match declaration {
            Declaration::VariableDeclaration(variables) => self.variables(variables, span, reach),
            Declaration::FunctionDeclaration(function) => {
                self.function_declaration(naming(Kind::Function), function);
            }
            Declaration::ClassDeclaration(class) => _ = self.class(naming(Kind::Class), class),
            Declaration::TSTypeAliasDeclaration(alias) => self.alias(naming(Kind::Alias), alias),
            Declaration::TSInterfaceDeclaration(interface) => _ = self.interface(naming(Kind::Interface), interface),
            Declaration::TSEnumDeclaration(cases) => self.enumeration(naming(Kind::Enum), cases),
            Declaration::TSNamespaceDeclaration(namespace) => self.namespace(namespace, span, reach),
            Declaration::TSExternalModuleDeclaration(module) => self.augmentation(module),
            Declaration::TSGlobalDeclaration(global) => self.global_block(global),
            Declaration::TSImportEqualsDeclaration(import) => self.import_equals(import, reach),
        }
        self.is_ambient = was_ambient;
    }

    /// Walks something below the top level, in a block of its own if `has_locals`.
    fn scoped<T>(&mut self, has_locals: bool, walk: impl FnOnce(&mut Self) -> T) -> T {
        let was_top = std::mem::replace(&mut self.is_top, false);
        if has_locals {
            self.b.open_block();
        }
        let result = walk(self);
        if has_locals {
            self.b.close_block();
        }
        self.is_top = was_top;
        result
    }

    pub fn block(&mut self, statements: &[Statement<'_>]) -> Flow {
        // A `var` outlives its block.
        let is_lexical = |statement: &Statement<'_>| match statement {
            Statement::VariableDeclaration(variables) => !variables.kind.is_var(),
            _ => statement.is_declaration(),
        };
        self.scoped(statements.iter().any(is_lexical), |walker| walker.statements(statements))
    }

    /// Ends one arm of a branch, keeping it among `arms` if it reaches the code below.
    fn end_arm(&mut self, fork: Fork, flow: Flow, arms: &mut Vec<Arm>) {
        let arm = self.b.rewind(fork);
        match flow {
            Flow::Continues => arms.push(arm),
            Flow::Jumps => self.jumps.push(arm),
            Flow::Leaves => {}
        }
    }

    fn branches(&mut self, first: &IfStatement<'_>) -> Flow {
        let (mut branch, mut taken, mut is_cut) = (first, Vec::new(), false);
        let flow = loop {
            if taken.len() == MAX_CHAIN {
                self.join_branches(std::mem::take(&mut taken), Flow::Continues);
                is_cut = true;
            }
            self.expression(&branch.test);
            let (fork, mut arms) = (self.b.fork(), Vec::new());
            self.assume(&branch.test, true);
            let flow = self.statement(&branch.consequent);
            self.end_arm(fork, flow, &mut arms);
            taken.push((fork, arms));
            self.assume(&branch.test, false);
            match &branch.alternate {
                Some(Statement::IfStatement(next)) => branch = next,
                Some(otherwise) => break self.statement(otherwise),
                None => break Flow::Continues,
            }
        };
        let flow = self.join_branches(taken, flow);
        if is_cut { Flow::Continues } else { flow }
    }

    /// Joins the links of an else-if chain from the inside out. `flow` is that of the last `else`.
    fn join_branches(&mut self, taken: Vec<(Fork, Vec<Arm>)>, mut flow: Flow) -> Flow {
        for (fork, mut arms) in taken.into_iter().rev() {
            self.end_arm(fork, flow, &mut arms);
            self.b.join(&arms);
            flow = if arms.is_empty() { Flow::Leaves } else { Flow::Continues };
        }
        flow
    }

    /// Walks code that may run or not, and that `break` leaves.
    fn breakable(&mut self, walk: impl FnOnce(&mut Self)) {
        let (outer, fork) = (std::mem::take(&mut self.jumps), self.b.fork());
        walk(self);
        let mut arms = std::mem::replace(&mut self.jumps, outer);
        arms.extend([self.b.rewind(fork), Arm::default()]);
        self.b.join(&arms);
    }

    fn switch(&mut self, switch: &SwitchStatement<'_>) {
        self.expression(&switch.discriminant);
        self.scoped(true, |walker| {
            walker.breakable(|walker| {
                // The labels that lead to the next statements, and those that have led to earlier ones.
                let (mut labels, mut taken) = (Vec::new(), Vec::new());
                for case in &switch.cases {
                    labels.push(case.test.as_ref().map_or(ExprId::UNKNOWN, |test| walker.expression(test)));
                    if case.consequent.is_empty() {
                        continue;
                    }
                    let fork = walker.b.fork();
                    if !labels.contains(&ExprId::UNKNOWN) {
                        let label = walker.b.union(&labels);
                        walker.assume_equal(&switch.discriminant, label, true);
                    } else if case.test.is_none() && labels.len() == 1 {
                        let label = walker.b.union(&taken);
                        walker.assume_equal(&switch.discriminant, label, false);
                    }
                    let flow = walker.statements(&case.consequent);
                    walker.end_arm(fork, if flow == Flow::Leaves { flow } else { Flow::Jumps }, &mut Vec::new());
                    if flow == Flow::Continues {
                        labels.clear();
                    } else {
                        taken.append(&mut labels);
                    }
                }
            });
        });
    }

    fn attempt(&mut self, attempt: &TryStatement<'_>) {
        self.block(&attempt.block.body);
        if let Some(handler) = &attempt.handler {
            let fork = self.b.fork();
            self.scoped(true, |walker| {
                handler.param.iter().for_each(|param| walker.pattern(&param.pattern, ExprId::UNKNOWN, Binding::Local));
                walker.statements(&handler.body.body);
            });
            let arm = self.b.rewind(fork);
            self.b.join_optional(arm);
        }
        if let Some(finalizer) = &attempt.finalizer {
            self.block(&finalizer.body);
        }
    }

    fn repeat(&mut self, test: Option<&Expression<'_>>, body: &Statement<'_>, after: Option<&Expression<'_>>) {
        test.map(|test| self.expression(test));
        self.breakable(|walker| {
            test.into_iter().for_each(|test| walker.assume(test, true));
            walker.statement(body);
            after.map(|after| walker.expression(after));
        });
    }

    fn counted(&mut self, repeat: &ForStatement<'_>) {
        let is_var = matches!(&repeat.init, Some(ForStatementInit::VariableDeclaration(all)) if all.kind.is_var());
        self.scoped(!is_var || !self.b.in_body(), |walker| {
            match &repeat.init {
                Some(ForStatementInit::VariableDeclaration(all)) => walker.variables(all, all.span, Reach::Inside),
                init => _ = init.as_ref().and_then(|init| init.as_expression()).map(|e| walker.expression(e)),
            }
            walker.repeat(repeat.test.as_ref(), &repeat.body, repeat.update.as_ref());
        });
    }

    fn for_each(&mut self, left: &ForStatementLeft<'_>, element: ExprId, body: &Statement<'_>) {
        let is_var = matches!(left, ForStatementLeft::VariableDeclaration(all) if all.kind.is_var());
        self.scoped(!is_var || !self.b.in_body(), |walker| {
            match left {
                ForStatementLeft::VariableDeclaration(variables) => {
                    variables.declarations.iter().for_each(|one| walker.pattern(&one.id, element, Binding::Local));
                }
                _ => left.as_assignment_target().into_iter().for_each(|target| walker.assign(target, element)),
            }
            walker.repeat(None, body, None);
        });
    }
}
