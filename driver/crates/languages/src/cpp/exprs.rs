//! Statements and expressions. A variable keeps its declared type, so branches and assignments say nothing.

use super::types::{Declarator, Path, spelling};
use super::vocabulary::Operation;
use super::walker::{Prefix, Walker};
use crate::shared::syntax::Node;
use crate::shared::walk::Walk;
use graphify_facts::{Arg, Expr, ExprId, Name, Space};

impl Walker<'_> {
    pub fn children(&mut self, node: Node<'_>) {
        node.children().for_each(|child| _ = self.expr(child));
    }

    pub fn field_expr(&mut self, node: Node<'_>, role: &str) -> ExprId {
        node.field(role).map_or(ExprId::UNKNOWN, |child| self.expr(child))
    }

    /// Reads any node, and gives its value if it has one.
    pub fn expr(&mut self, node: Node<'_>) -> ExprId {
        self.nested(node.start(), |this| {
            this.value(node).unwrap_or_else(|| {
                this.statement(node);
                ExprId::UNKNOWN
            })
        })
    }

    fn statement(&mut self, node: Node<'_>) {
        match node.kind() {
            "compound_statement" | "for_statement" | "while_statement" | "switch_statement" => {
                self.in_block(|this| this.children(node));
            }
            "if_statement" => self.in_block(|this| {
                let mut next = Some(node);
                while let Some(branch) = next.take_if(|next| next.kind() == "if_statement") {
                    this.field_expr(branch, "condition");
                    this.field_expr(branch, "consequence");
                    next = branch.field("alternative").and_then(Node::first);
                }
                next.into_iter().for_each(|last| _ = this.expr(last));
            }),
            "for_range_loop" => self.in_block(|this| {
                this.field_expr(node, "initializer");
                let (base, declarator) = (this.type_field(node), Declarator::of(node.field("declarator")));
                let (ty, range) = (this.declared(base, &declarator), this.field_expr(node, "right"));
                let value = if ty.is_known() { ty } else { this.b.element(range) };
                this.declare(&declarator, value);
                this.field_expr(node, "body");
            }),
            "catch_clause" => self.in_block(|this| {
                if let Some(caught) = node.field("parameters").and_then(Node::first) {
                    let (base, declarator) = (this.type_field(caught), Declarator::of(caught.field("declarator")));
                    let ty = this.declared(base, &declarator);
                    this.declare(&declarator, ty);
                }
                this.field_expr(node, "body");
            }),
            "return_statement" => {
                let value = node.first().map_or(ExprId::NOTHING, |value| self.expr(value));
                if !self.b.facts().def(self.b.current()).ty.is_known() {
                    self.b.returned(value);
                }
            }
            "field_initializer" => self.member_initialiser(node),
            // `{ .size = 1 }`, whose type may be written anywhere.
            "field_designator" => {
                let field = self.b.member(ExprId::UNKNOWN, node.text().trim_start_matches('.'), Space::VALUE);
                self.b.reference(field, node.start());
            }
            "type_descriptor" => _ = self.ty(node),
            "attribute_declaration" | "attribute_specifier" => {}
            _ if self.item(node, Prefix::default()) => {}
            _ => self.children(node),
        }
    }

    fn value(&mut self, node: Node<'_>) -> Option<ExprId> {
        Some(match node.kind() {
            "identifier" if self.b.is_local(node.text()) => self.b.name(node.text(), Space::VALUE),
            "identifier" | "qualified_identifier" | "template_function" => {
                let (value, _) = self.path(node, Space::VALUE);
                self.b.reference(value, node.start());
                value
            }
            "this" => {
                let this = self.b.this();
                self.pointer(this)
            }
            "field_expression" => {
                let (member, name) = self.member(node)?;
                self.b.reference(member, name.start());
                member
            }
            "call_expression" => self.call(node)?,
            "new_expression" | "compound_literal_expression" => {
                self.field_expr(node, "placement");
                self.field_expr(node, "declarator");
                let (ty, list) = (self.type_field(node), node.field("arguments").or(node.field("value")));
                let args = list.map(|list| self.arguments(list)).unwrap_or_default();
                self.construct(ty, &args, node.field("type")?.start());
                if node.kind() == "new_expression" { self.pointer(ty) } else { ty }
            }
            "lambda_expression" => self.lambda(node),
            "cast_expression" => {
                self.field_expr(node, "value");
                self.type_field(node)
            }
            "pointer_expression" => {
                let value = self.field_expr(node, "argument");
                if node.text().starts_with('&') { self.pointer(value) } else { self.b.op(Operation::Star, &[value]) }
            }
            "subscript_expression" => {
                let value = self.field_expr(node, "argument");
                self.field_expr(node, "indices");
                self.b.op(Operation::Index, &[value])
            }
            "binary_expression" => self.binary(node),
            "unary_expression" | "update_expression" => {
                let value = self.field_expr(node, "argument");
                if node.text().starts_with('!') { self.b.builtin("bool", &[]) } else { value }
            }
            "assignment_expression" => {
                let (value, place) = (self.field_expr(node, "right"), self.field_expr(node, "left"));
                self.store(node, place, value);
                place
            }
            "conditional_expression" => {
                self.field_expr(node, "condition");
                let (first, second) = (self.field_expr(node, "consequence"), self.field_expr(node, "alternative"));
                self.b.or(first, second)
            }
            "parenthesized_expression" | "comma_expression" => node.children().map(|part| self.expr(part)).last()?,
            "string_literal" | "raw_string_literal" | "concatenated_string" => {
                let character = self.b.builtin("char", &[]);
                self.pointer(character)
            }
            "user_defined_literal" if node.text().ends_with("\"s") => self.b.builtin("string", &[]),
            "user_defined_literal" if node.text().ends_with("\"sv") => self.b.builtin("string_view", &[]),
            "number_literal" => self.b.builtin(if node.text().contains('.') { "double" } else { "int" }, &[]),
            "char_literal" => self.b.builtin("char", &[]),
            "true" | "false" => self.b.builtin("bool", &[]),
            "null" => self.pointer(ExprId::UNKNOWN),
            _ => return None,
        })
    }

    /// `ops.read = &read_file`
    fn store(&mut self, assignment: Node<'_>, place: ExprId, value: ExprId) {
        let value = match self.b.expr(value) {
            Expr::Instance { args, .. } if assignment.field("right").is_some_and(|it| it.text().starts_with('&')) => {
                self.b.facts().args(args).first().map_or(value, |target| target.value)
            }
            _ => value,
        };
        let is_named = |expr| matches!(self.b.expr(expr), Expr::Name { .. } | Expr::Member { .. });
        let is_path = assignment.field("right").is_some_and(|it| it.kind() != "field_expression");
        if is_path && is_named(place) && is_named(value) && !self.hides_definitions {
            crate::c::pointers::store(&mut self.b, place, value, assignment.start());
        }
    }

    /// A comparison gives a `bool`, and any other operator the type on its left.
    fn binary(&mut self, node: Node<'_>) -> ExprId {
        let left = |outer: &Node<'_>| outer.kind() == "binary_expression";
        let mut chain: Vec<_> = std::iter::successors(Some(node), |outer| outer.field("left").filter(left)).collect();
        let mut value = chain.last().map_or(ExprId::UNKNOWN, |&first| self.field_expr(first, "left"));
        while let Some(link) = chain.pop() {
            self.field_expr(link, "right");
            if matches!(
                link.field("operator").map(Node::kind),
                Some("==" | "!=" | "<" | ">" | "<=" | ">=" | "&&" | "||")
            ) {
                value = self.b.builtin("bool", &[]);
            }
        }
        value
    }

    /// The member after a `.` or `->`, and the last part of its name.
    fn member<'t>(&mut self, node: Node<'t>) -> Option<(ExprId, Node<'t>)> {
        let (field, mut receiver) = (node.field("field")?, self.field_expr(node, "argument"));
        let name = Path::of(field).last;
        match node.field("operator").map(Node::kind) {
            _ if field.kind() == "qualified_identifier" => return Some((self.path(field, Space::VALUE).0, name)),
            Some(".*") => return Some((ExprId::UNKNOWN, name)),
            Some("->") => receiver = self.b.op(Operation::Arrow, &[receiver]),
            _ => {}
        }
        Some((self.b.member(receiver, &spelling(name), Space::VALUE), name))
    }

    pub fn arguments(&mut self, list: Node<'_>) -> Vec<Arg> {
        let argument = |arg: Node<'_>| match (arg.kind(), self.expr(arg)) {
            ("parameter_pack_expansion", value) => Arg { label: Name::SPREAD, value },
            (_, value) => value.into(),
        };
        list.children().map(argument).collect()
    }

    pub fn construct(&mut self, ty: ExprId, args: &[Arg], at: u32) {
        let class = self.b.op(Operation::Constructed, &[ty]);
        self.b.call(class, args, at);
    }

    fn call(&mut self, node: Node<'_>) -> Option<ExprId> {
        let (function, list) = (node.field("function")?, node.field("arguments")?);
        let name = Path::of(function).last;
        let (callee, types, name) = match function.kind() {
            "field_expression" => {
                let (member, name) = self.member(function)?;
                (member, self.template_arguments(name), name)
            }
            "identifier" | "qualified_identifier" | "template_function" => {
                let (named, types) = self.path(function, Space::ALL);
                (named, types, name)
            }
            "primitive_type" => {
                self.children(list);
                return Some(self.ty(function));
            }
            _ => (self.expr(function), Vec::new(), name),
        };
        let args = self.arguments(list);
        let mut result = self.apply(callee, name, &types, &args);
        if function.kind() == "identifier" {
            result = self.expanded_value(function, node).unwrap_or(result);
        }
        let (true, &[ty], [whole]) = (function.text().starts_with("std::get<"), &types[..], &args[..]) else {
            return Some(result);
        };
        let position = name.field("arguments").and_then(Node::first).and_then(|index| index.text().parse().ok());
        Some(position.map_or(ty, |index| self.b.item(whole.value, index)))
    }

    /// The result of `name<types>(args)`, which may be a cast.
    pub fn apply(&mut self, mut callee: ExprId, name: Node<'_>, types: &[ExprId], args: &[Arg]) -> ExprId {
        if name.text() == "sizeof" {
            return self.b.builtin("size_t", &[]);
        }
        if let Some(&ty) = types.first() {
            match &*spelling(name) {
                "static_cast" | "dynamic_cast" | "reinterpret_cast" | "const_cast" => return ty,
                "make_unique" | "make_shared" => self.construct(ty, args, name.start()),
                _ => {}
            }
        }
        if matches!(self.b.expr(callee), Expr::Name { .. }) && args.iter().any(|arg| arg.value.is_known()) {
            let operands: Vec<_> = std::iter::once(callee).chain(args.iter().map(|arg| arg.value)).collect();
            callee = self.b.op(Operation::ByArguments, &operands);
        }
        self.b.call_with(callee, args, types, name.start())
    }
}
