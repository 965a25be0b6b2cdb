//! Properties, and variables at the top level and in bodies.

use super::walker::{Walker, is_static, word};
use crate::shared::syntax::Node;
use crate::shared::walk::Walk;
use graphify_facts::{Arg, DefId, Entry, Expr, ExprId, Flags, Head, Kind, Name, Passing, Reach, Space};

/// One of the names of a `let` or `var`, with what follows it.
struct Binding<'t> {
    pattern: Node<'t>,
    annotation: Option<Node<'t>>,
    value: Option<Node<'t>>,
    accessors: Option<Node<'t>>,
}

/// A stored property that a struct's memberwise initialiser takes.
pub struct Stored<'t> {
    name: &'t str,
    ty: ExprId,
    has_default: bool,
}

fn bindings<'t>(declaration: Node<'t>) -> Vec<Binding<'t>> {
    let mut bindings: Vec<Binding<'t>> = Vec::new();
    for part in declaration.children() {
        match (part.kind(), bindings.last_mut()) {
            ("pattern", _) => bindings.push(Binding { pattern: part, annotation: None, value: None, accessors: None }),
            // In `var a, b: T` the type is that of both.
            ("type_annotation", _) => {
                let bare = bindings.iter_mut().rev().take_while(|it| it.annotation.is_none() && it.value.is_none());
                bare.for_each(|binding| binding.annotation = Some(part));
            }
            ("computed_property" | "willset_didset_block" | "protocol_property_requirements", Some(last)) => {
                last.accessors = Some(part);
            }
            (_, Some(last)) if part.role() == "value" => last.value = Some(part),
            _ => {}
        }
    }
    bindings
}

impl Walker<'_> {
    pub fn properties<'t>(&mut self, node: Node<'t>, stored: &mut Vec<Stored<'t>>) {
        let is_constant = node.child("value_binding_pattern").is_some_and(|keyword| keyword.text() == "let");
        let is_field = self.b.current_kind().has_members() && !is_static(node);
        for binding in bindings(node) {
            let Some(name) = binding.pattern.child("simple_identifier") else {
                self.local(&binding);
                continue;
            };
            let kind = match binding.accessors {
                Some(_) => Kind::Property,
                None if is_field => Kind::Field,
                None if is_constant => Kind::Constant,
                None => Kind::Variable,
            };
            let is_required = self.b.current_kind() == Kind::Interface;
            let flags = Flags::HIDDEN.when(kind == Kind::Field && self.b.in_body())
                | Flags::ENTRY.when(kind == Kind::Field && self.is_synthesised)
                | Flags::ABSTRACT.when(is_required);
            self.open(kind, node, name, binding.value.or(binding.accessors), flags);
            let ty = binding.annotation.map_or(ExprId::UNKNOWN, |annotation| self.ty(annotation));
            self.b.typed(ty);
            let value = binding.value.map_or(ExprId::UNKNOWN, |value| self.expr(value));
            if value.is_known() {
                self.b.returned(value);
            }
            if let Some(accessors) = binding.accessors {
                let held = self.b.or(ty, value);
                self.with_receiver_of(node, |walker| walker.accessors(accessors, held));
            }
            let property = self.b.close();
            let is_computed = binding.accessors.is_some_and(|it| it.kind() != "willset_didset_block");
            if is_field && !is_computed && !(is_constant && binding.value.is_some()) {
                let is_optional = binding.annotation.is_some_and(|it| it.text().ends_with(['?', '!']));
                stored.push(Stored {
                    name: word(name),
                    ty: property,
                    has_default: binding.value.is_some() || is_optional,
                });
            }
        }
    }

    /// A wrapper's arguments may give `property` its type, and `$name` is what the wrapper projects.
    pub fn wrap(&mut self, property: DefId, name: &str, attribute: &[ExprId]) {
        let Some((&wrapper, args)) = attribute.split_first() else { return };
        let Expr::Instance { of: class, .. } = self.b.expr(wrapper) else { return };
        if !args.is_empty() {
            let made = self.b.invoke(class, &args.iter().copied().map(Arg::from).collect::<Vec<_>>());
            self.b.def_mut(property).inferred = self.b.member(made, "wrappedValue", Space::FIELD);
        }
        let held = self.b.def(property);
        let wrapper = self.b.instance(class, &[held.into()]);
        let projected = self.b.member(wrapper, "projectedValue", Space::FIELD);
        let scope = self.b.facts().def(property).parent;
        self.b.bind(Entry { scope, ..self.b.entry(Name::of(&["$", name].concat()), Space::FIELD, projected) });
    }

    pub fn locals(&mut self, node: Node<'_>) {
        bindings(node).iter().for_each(|binding| self.local(binding));
    }

    fn local(&mut self, binding: &Binding<'_>) {
        let ty = binding.annotation.map(|annotation| self.ty(annotation));
        let value = binding.value.map_or(ExprId::UNKNOWN, |value| self.expr(value));
        if let Some(ty) = ty {
            self.b.expect(value, ty);
        }
        let held = ty.unwrap_or(value);
        self.pattern(&[binding.pattern], held, true);
        if let Some(accessors) = binding.accessors {
            self.b.open(Head::anonymous(Kind::Function, accessors.start()));
            self.b.typed(held);
            self.accessors(accessors, held);
            self.b.close();
        }
    }

    /// The getter, setter and observers of a property or subscript that holds a `held`.
    pub fn accessors(&mut self, block: Node<'_>, held: ExprId) {
        self.function_body(block);
        for accessor in block.children().filter(|part| part.kind() != "statements") {
            self.in_block(|walker| {
                let implied = if accessor.kind() == "didset_clause" { "oldValue" } else { "newValue" };
                walker.b.declare(accessor.child("simple_identifier").map_or(implied, word), held);
                if accessor.kind() == "computed_getter" {
                    walker.function_body(accessor);
                } else if let Some(statements) = accessor.child("statements") {
                    walker.expr(statements);
                }
            });
        }
    }

    /// It has no node, but it gives types to its arguments and to the struct's type parameters.
    pub fn memberwise_initialiser(&mut self, stored: &[Stored<'_>], at: u32) {
        self.b.open(Head::new(Kind::Constructor, "init", at, at..at).flags(Flags::HIDDEN).reach(Reach::Outside));
        for (index, property) in stored.iter().enumerate() {
            let passing = match property.has_default {
                false => Passing::Required,
                true if index + 1 == stored.len() => Passing::Optional,
                true => Passing::Labelled,
            };
            self.labelled_param(property.name, property.ty, passing);
        }
        let own = self.self_type();
        self.b.typed(own);
        self.b.close();
    }
}
