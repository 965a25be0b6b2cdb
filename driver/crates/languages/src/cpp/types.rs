//! Written types, qualified names and declarators.

use super::vocabulary::{Operation, POINTER};
use super::walker::Walker;
use crate::c::vocabulary::FAMILY;
use crate::shared::syntax::Node;
use crate::shared::walk::Walk;
use graphify_facts::{Arg, Expr, ExprId, Space};
use std::borrow::Cow;

/// A name with its qualifiers, the outermost first.
pub struct Path<'t> {
    pub is_global: bool,
    pub scopes: Vec<Node<'t>>,
    pub last: Node<'t>,
}

impl<'t> Path<'t> {
    pub fn of(mut last: Node<'t>) -> Self {
        let (is_global, mut scopes) = (last.text().starts_with("::"), Vec::new());
        while last.kind() == "qualified_identifier"
            && let Some(name) = last.fields("name").last()
        {
            scopes.extend(last.field("scope"));
            last = name;
        }
        Self { is_global, scopes, last }
    }
}

/// One part of a path, without the keyword of `template name<T>`.
fn bare(part: Node<'_>) -> Node<'_> {
    part.first().filter(|_| part.kind() == "dependent_name").unwrap_or(part)
}

/// What one part of a path is called, without its template arguments.
pub fn spelling(part: Node<'_>) -> Cow<'_, str> {
    let name = bare(part).field("name").unwrap_or(part);
    match name.kind() {
        "operator_cast" => {
            name.text().split('(').next().unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ").into()
        }
        "operator_name" | "destructor_name" => name.text().split_whitespace().collect::<String>().into(),
        _ => name.text().into(),
    }
}

/// What a declarator adds to the type before it.
#[derive(Default)]
pub struct Declarator<'t> {
    pub name: Option<Node<'t>>,
    /// The part that holds the parameters, if a function is declared.
    pub function: Option<Node<'t>>,
    pub value: Option<Node<'t>>,
    pub pointers: usize,
    pub is_reference: bool,
    pub is_pack: bool,
    pub points_to_function: bool,
}

impl<'t> Declarator<'t> {
    pub fn of(mut next: Option<Node<'t>>) -> Self {
        let mut found = Self::default();
        while let Some(node) = next {
            next = node.field("declarator");
            match node.kind().trim_start_matches("abstract_") {
                "init_declarator" => found.value = node.field("value"),
                "function_declarator" => found.function = Some(node),
                "pointer_declarator" | "array_declarator" => {
                    found.points_to_function |= found.function.take().is_some();
                    found.pointers += 1;
                }
                "reference_declarator" => (found.is_reference, next) = (true, node.first()),
                "variadic_declarator" => (found.is_pack, next) = (true, node.first()),
                "attributed_declarator" => next = node.first(),
                "parenthesized_declarator" => next = node.children().last(),
                _ => (found.name, next) = (Some(node), Path::of(node).last.field("declarator")),
            }
        }
        found
    }
}

impl Walker<'_> {
    pub fn pointer(&mut self, to: ExprId) -> ExprId {
        self.b.builtin(POINTER, &[to])
    }

    /// The type that a declarator makes of `base`. For a function that is its result.
    pub fn declared(&mut self, base: ExprId, declarator: &Declarator<'_>) -> ExprId {
        if declarator.points_to_function || !base.is_known() {
            return ExprId::UNKNOWN;
        }
        (0..declarator.pointers).fold(base, |to, _| self.pointer(to))
    }

    /// The type in the `type` field of `node`. It is unknown for `auto`.
    pub fn type_field(&mut self, node: Node<'_>) -> ExprId {
        node.field("type").map_or(ExprId::UNKNOWN, |written| self.ty(written))
    }

    pub fn ty(&mut self, node: Node<'_>) -> ExprId {
        self.nested(node.start(), |this| match node.kind() {
            "primitive_type" | "sized_type_specifier" => this.b.builtin(node.text(), &[]),
            "type_descriptor" => {
                let base = this.type_field(node);
                this.declared(base, &Declarator::of(node.field("declarator")))
            }
            "type_identifier" | "qualified_identifier" | "template_type" => {
                let (named, args) = this.path(node, Space::TYPE);
                this.b.reference(named, node.start());
                this.instance(named, &args)
            }
            "class_specifier" | "struct_specifier" | "union_specifier" | "enum_specifier" => {
                match (node.field("body"), node.field("name")) {
                    (None, Some(name)) => this.ty(name),
                    _ => this.class(node, None, Default::default()),
                }
            }
            "dependent_type" | "trailing_return_type" => node.first().map_or(ExprId::UNKNOWN, |inner| this.ty(inner)),
            "decltype" => node.first().map_or(ExprId::UNKNOWN, |value| this.expr(value)),
            _ => ExprId::UNKNOWN,
        })
    }

    pub fn instance(&mut self, named: ExprId, args: &[ExprId]) -> ExprId {
        self.b.instance(named, &args.iter().copied().map(Arg::from).collect::<Vec<_>>())
    }

    /// What a name means, and the template arguments after it.
    pub fn path(&mut self, node: Node<'_>, space: Space) -> (ExprId, Vec<ExprId>) {
        let path = Path::of(node);
        let root = path.is_global.then(|| self.b.intern(Expr::Namespace(FAMILY)));
        let owner = path.scopes.iter().fold(root, |owner, &scope| Some(self.qualifier(owner, scope)));
        (self.part(owner, path.last, space), self.template_arguments(path.last))
    }

    /// The namespace or the type that stands before a `::`.
    pub fn qualifier(&mut self, owner: Option<ExprId>, scope: Node<'_>) -> ExprId {
        let value = match (scope.kind(), bare(scope).field("arguments")) {
            ("decltype", _) => self.ty(scope),
            (_, None) => return self.part(owner, scope, Space::TYPE),
            (_, Some(_)) => {
                let (named, args) = (self.part(owner, scope, Space::TYPE), self.template_arguments(scope));
                self.instance(named, &args)
            }
        };
        self.b.type_of(value)
    }

    /// The namespace that a name such as `a::b` means, for an alias or a using-directive.
    pub fn namespace_path(&mut self, written: &str) -> ExprId {
        let mut parts = written.split("::").map(str::trim);
        let first = match parts.next() {
            Some("") | None => self.b.intern(Expr::Namespace(FAMILY)),
            Some(first) => self.b.name(first, Space::TYPE),
        };
        let path = parts.fold(first, |owner, part| self.b.member(owner, part, Space::TYPE));
        self.b.op(Operation::Scope, &[path])
    }

    pub fn part(&mut self, owner: Option<ExprId>, part: Node<'_>, space: Space) -> ExprId {
        match owner {
            Some(owner) => self.b.member(owner, &spelling(part), space),
            None => self.b.name(&spelling(part), space),
        }
    }

    pub fn template_arguments(&mut self, part: Node<'_>) -> Vec<ExprId> {
        let written = bare(part).field("arguments").into_iter().flat_map(Node::children);
        written.map(|arg| if arg.kind() == "type_descriptor" { self.ty(arg) } else { self.expr(arg) }).collect()
    }

    /// Adds the parameters of a template to the current definition. Those that are values keep their places.
    pub fn template_parameters(&mut self, list: Node<'_>) {
        for parameter in list.children() {
            let name = match parameter.kind() {
                "type_parameter_declaration" | "variadic_type_parameter_declaration" => parameter.first(),
                "template_template_parameter_declaration" => parameter.children().last().and_then(Node::first),
                _ => parameter.field("name").or_else(|| Declarator::of(parameter.field("declarator")).name),
            };
            let default = parameter.field("default_type").map_or(ExprId::UNKNOWN, |default| self.ty(default));
            self.b.open_type_param(name.map_or("", Node::text), parameter.start());
            self.b.typed(default);
            self.b.close();
        }
    }
}
