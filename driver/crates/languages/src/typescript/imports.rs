//! Imports and exports, in ECMAScript's form and in CommonJS's, and namespaces.

use super::functions::Callable;
use super::vocabulary::{DEFAULT, EXPORTS, GLOBALS, Operation, QUALIFIER};
use super::walker::{Naming, Walker, unexported_reach};
use graphify_facts::{DefId, Entry, Expr, ExprId, Flags, Head, Kind, Name, Reach, Relation, Space};
use oxc_ast::ast::{
    Argument, CallExpression, Declaration, ExportDefaultDeclaration, ExportDefaultDeclarationKind, Expression,
    ImportDeclaration, ImportDeclarationSpecifier, MemberExpression, ModuleDeclaration, Statement, StringLiteral,
    TSExternalModuleDeclaration, TSGlobalDeclaration, TSImportEqualsDeclaration, TSModuleReference,
    TSNamespaceDeclaration, TSNamespaceDeclarationBody,
};
use oxc_span::{GetSpan, Span};

/// The specifier of a `require`.
pub(super) fn required<'n>(call: &'n CallExpression<'_>) -> Option<&'n str> {
    match &call.arguments[..] {
        [Argument::StringLiteral(specifier)] if call.callee.is_specific_id("require") => Some(&specifier.value),
        _ => None,
    }
}

/// Whether a value is a `require`, or a member of one.
pub(super) fn is_required(value: &Expression<'_>) -> bool {
    let whole = value.as_member_expression().map_or(value, MemberExpression::object);
    matches!(whole.without_parentheses(), Expression::CallExpression(call) if required(call).is_some())
}

pub(super) fn is_module_exports(member: &MemberExpression<'_>) -> bool {
    member.is_specific_member_access("module", "exports")
}

impl Walker<'_, '_> {
    pub fn module_declaration(&mut self, declaration: &ModuleDeclaration<'_>) {
        match declaration {
            ModuleDeclaration::ImportDeclaration(import) => self.import(import),
            ModuleDeclaration::ExportDeclaration(export) => {
                self.declaration(&export.declaration, export.span, Reach::Everywhere);
            }
            ModuleDeclaration::ExportDefaultDeclaration(export) => self.export_default(export),
            ModuleDeclaration::ExportNamedDeclaration(export) => {
                for one in &export.specifiers {
                    self.export_name(Name::of(&one.exported.name()), &one.local.name());
                }
            }
            ModuleDeclaration::ExportFromDeclaration(export) => {
                let module = self.source(Relation::ReExports, &export.source);
                for one in &export.specifiers {
                    let value = self.b.imported(module, &one.local.name());
                    self.b.site(Relation::ReExports, value, one.span.start);
                    self.b.import(Name::of(&one.exported.name()), value, Reach::Outside);
                }
            }
            ModuleDeclaration::ExportAllDeclaration(export) => {
                let module = self.source(Relation::ReExports, &export.source);
                let name = export.exported.as_ref().map_or(Name::GLOB, |name| Name::of(&name.name()));
                self.b.import(name, module, Reach::Outside);
            }
            ModuleDeclaration::TSExportAssignment(export) => {
                self.export_value(EXPORTS, &export.expression, export.span);
            }
            ModuleDeclaration::TSNamespaceExportDeclaration(_) => {}
        }
    }

    fn source(&mut self, relation: Relation, specifier: &StringLiteral<'_>) -> ExprId {
        self.imported_module(relation, &specifier.value, specifier.span)
    }

    pub fn imported_module(&mut self, relation: Relation, specifier: &str, span: Span) -> ExprId {
        let module = self.b.module(specifier);
        self.b.site(relation, module, self.at(span));
        module
    }

    pub fn import(&mut self, import: &ImportDeclaration<'_>) {
        let module = self.source(Relation::Imports, &import.source);
        for specifier in import.specifiers.iter().flatten() {
            let value = match specifier {
                ImportDeclarationSpecifier::ImportSpecifier(one) => self.b.imported(module, &one.imported.name()),
                ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => self.b.imported(module, "default"),
                ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => module,
            };
            if value != module {
                self.b.site(Relation::ImportsFrom, value, self.at(specifier.span()));
            }
            if matches!(specifier, ImportDeclarationSpecifier::ImportDefaultSpecifier(_)) {
                self.note_module(&specifier.local().name, module);
            }
            self.b.import(Name::of(&specifier.local().name), value, Reach::Inside);
        }
    }

    pub fn require(&mut self, specifier: &str, at: u32) -> ExprId {
        if !specifier.starts_with('.') {
            self.required.push(specifier.to_owned());
        }
        let module = self.imported_module(Relation::Imports, specifier, Span::empty(at));
        self.b.op(Operation::Require, &[module])
    }

    pub fn dynamic_import(&mut self, source: &Expression<'_>) -> ExprId {
        self.expression(source);
        let module = self.computed_module(source).unwrap_or_default();
        self.b.builtin("Promise", &[module])
    }

    /// The value of `module.exports`, or of a member of `exports`, in the file that sets them.
    pub fn own_exports(&mut self, member: &MemberExpression<'_>) -> Option<ExprId> {
        let is_short = member.object().is_specific_id("exports");
        if !is_short && !is_module_exports(member) {
            return None;
        }
        let file = self.b.def(DefId::FILE);
        let exports = self.b.op(Operation::Require, &[file]);
        Some(if is_short { self.b.member(file, member.static_property_name()?, Space::VALUE) } else { exports })
    }

    pub fn import_equals(&mut self, import: &TSImportEqualsDeclaration<'_>, reach: Reach) {
        let value = match &import.module_reference {
            TSModuleReference::ExternalModuleReference(it) => self.require(&it.expression.value, it.span.start),
            TSModuleReference::IdentifierReference(name) => self.b.name(&name.name, QUALIFIER),
            TSModuleReference::QualifiedName(path) => {
                let namespace = self.type_name(&path.left, QUALIFIER);
                self.b.imported(namespace, &path.right.name)
            }
        };
        self.b.import(Name::of(&import.id.name), value, reach);
    }

    /// Exports every meaning that `local` has here.
    fn export_name(&mut self, exported: Name, local: &str) {
        for space in [Space::VALUE, Space::TYPE, QUALIFIER] {
            let value = self.b.name(local, space);
            self.export(exported, space, value);
        }
    }

    fn export(&mut self, name: Name, space: Space, value: ExprId) {
        let scope = if name == EXPORTS { DefId::FILE } else { self.b.current() };
        self.b.bind(Entry { scope, reach: Reach::Outside, ..self.b.entry(name, space, value) });
    }

    /// Exports a value as a whole. A function or class without a name is called `default`.
    pub fn export_value(&mut self, exported: Name, value: &Expression<'_>, span: Span) -> ExprId {
        let id = match value.get_inner_expression() {
            Expression::Identifier(name) => {
                self.export_name(exported, &name.name);
                let value = self.b.name(&name.name, Space::VALUE);
                self.offer_as_module(value);
                return value;
            }
            Expression::ClassExpression(class) => class.id.as_ref(),
            _ => Callable::of(value).and_then(|function| function.id),
        };
        let (name, at) = id.map_or(("default", span.start), |id| (id.name.as_str(), id.span.start));
        let naming = Naming::new(Kind::Function, name, at, span).reach(Reach::Nowhere);
        self.note_options(value);
        let value = self.definition(naming, value).unwrap_or_else(|| match value {
            // What a wrapper such as `memo(...)` returns needs a node, for its callers to end at.
            Expression::CallExpression(call) if exported == DEFAULT => {
                let def = self.b.open(self.head(Naming { kind: Kind::Constant, ..naming }, call.callee.span().end));
                self.b.def_mut(def).inferred = self.expression(value);
                self.b.close()
            }
            _ => self.wrapped_function(naming, value).unwrap_or_else(|| self.expression(value)),
        });
        self.export(exported, Space::ALL, value);
        self.offer_as_module(value);
        value
    }

    fn export_default(&mut self, export: &ExportDefaultDeclaration<'_>) {
        let id = match &export.declaration {
            ExportDefaultDeclarationKind::FunctionDeclaration(function) => function.id.as_ref(),
            ExportDefaultDeclarationKind::ClassDeclaration(class) => class.id.as_ref(),
            ExportDefaultDeclarationKind::TSInterfaceDeclaration(interface) => Some(&interface.id),
            _ => None,
        };
        let (name, at) = id.map_or(("default", export.span.start), |id| (id.name.as_str(), id.span.start));
        let naming = |kind| Naming::new(kind, name, at, export.span).reach(Reach::Inside);
        match &export.declaration {
            ExportDefaultDeclarationKind::FunctionDeclaration(it) => {
                self.function_declaration(naming(Kind::Function), it)
            }
            ExportDefaultDeclarationKind::ClassDeclaration(it) => self.class(naming(Kind::Class), it),
            ExportDefaultDeclarationKind::TSInterfaceDeclaration(it) => self.interface(naming(Kind::Interface), it),
            value => {
                value.as_expression().map(|value| self.export_value(DEFAULT, value, export.span));
                return;
            }
        };
        self.export_name(DEFAULT, name);
        let value = self.b.name(name, Space::VALUE);
        self.offer_as_module(value);
    }

    pub fn namespace(&mut self, namespace: &TSNamespaceDeclaration<'_>, span: Span, reach: Reach) {
        let (outer, name) = (self.b.current(), namespace.id.name.as_str());
        let naming = Naming::new(Kind::Module, name, namespace.id.span.start, span).reach(reach);
        let space = if holds_values(&namespace.body) { QUALIFIER | Space::VALUE } else { QUALIFIER };
        self.b.open(self.head(naming, namespace.id.span.end).space(space));
        // The parts of a namespace see each other's exports: through a glob in one file, and by sharing across scripts.
        let parts = self.b.intern(Expr::Name { scope: outer, name: Name::of(name), space: QUALIFIER });
        self.b.import(Name::GLOB, parts, Reach::Inside);
        let shared = self.b.facts().def(outer).shared;
        if shared != Name::NONE && reach.outside() {
            self.b.share(shared.child(Name::of(name)));
        }
        match &namespace.body {
            TSNamespaceDeclarationBody::TSModuleBlock(block) => self.module_block(&block.body),
            TSNamespaceDeclarationBody::TSNamespaceDeclaration(inner) => {
                self.nested(inner.span, |walker| walker.namespace(inner, inner.span, Reach::Everywhere));
            }
        }
        self.b.close();
    }

    fn module_block(&mut self, body: &[Statement<'_>]) {
        let outer = (self.is_top, self.unexported);
        (self.is_top, self.unexported) = (true, unexported_reach(body, self.is_ambient));
        self.statements(body);
        (self.is_top, self.unexported) = outer;
    }

    pub fn global_block(&mut self, global: &TSGlobalDeclaration<'_>) {
        self.b.open(Head::anonymous(Kind::Module, global.span.start));
        self.b.share(GLOBALS);
        let was_ambient = std::mem::replace(&mut self.is_ambient, true);
        self.module_block(&global.body.body);
        self.is_ambient = was_ambient;
        self.b.close();
    }

    /// A `declare module "name"` block. Its interfaces add to the types of that name in the module.
    pub fn augmentation(&mut self, declared: &TSExternalModuleDeclaration<'_>) {
        let Some(block) = &declared.body else { return };
        let naming = Naming::new(Kind::Module, &declared.id.value, declared.id.span.start, declared.span);
        if !declared.id.value.starts_with('.') {
            self.b.open(self.head(
                naming.flags(Flags::HIDDEN.when(naming.name.is_empty())).reach(Reach::Nowhere),
                block.span.start,
            ));
            self.module_block(&block.body);
            self.b.close();
            return;
        }
        let module = self.source(Relation::Imports, &declared.id);
        for statement in &block.body {
            let Some(Declaration::TSInterfaceDeclaration(interface)) = declared_by(statement) else {
                self.statements(std::slice::from_ref(statement));
                continue;
            };
            let (id, span) = (&interface.id, interface.span);
            self.b.open(Head::new(Kind::Extension, &id.name, id.span.start, span.start..span.end));
            let extended = self.b.member(module, &id.name, Space::TYPE);
            let extended = self.b.instance(extended, &[]);
            self.b.typed(extended);
            self.interface_contents(interface);
            self.b.close();
        }
    }
}

/// The declaration that a statement is or exports.
pub(super) fn declared_by<'n, 'a>(statement: &'n Statement<'a>) -> Option<&'n Declaration<'a>> {
    match statement {
        Statement::ExportDeclaration(export) => Some(&export.declaration),
        _ => statement.as_declaration(),
    }
}

/// Whether a namespace may exist when the program runs, which one of types alone does not.
fn holds_values(body: &TSNamespaceDeclarationBody<'_>) -> bool {
    let TSNamespaceDeclarationBody::TSModuleBlock(block) = body else { return true };
    let is_type =
        |it: &_| matches!(it, Declaration::TSInterfaceDeclaration(_) | Declaration::TSTypeAliasDeclaration(_));
    !block.body.iter().all(|statement| declared_by(statement).is_some_and(is_type))
}
