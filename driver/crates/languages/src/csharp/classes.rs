//! Classes, structs, records, interfaces, enums, delegates and extension blocks.

use super::types::{identifier, with_arity};
use super::vocabulary::{IMPLIED, SEALED};
use super::walker::{Walker, has_modifier, head};
use crate::shared::syntax::Node;
use crate::shared::walk::Walk;
use graphify_facts::{Entry, Expr, ExprId, Flags, Head, Kind, Name, Reach, Space};

impl Walker<'_> {
    pub fn class(&mut self, node: Node<'_>, kind: Kind) {
        let Some(name) = node.field("name") else { return };
        let arity = node.child("type_parameter_list").map_or(0, |list| list.children().count());
        let bound_as = Name::of(&with_arity(identifier(name), arity));
        let is_partial = has_modifier(node, "partial");
        let is_sealed = matches!(kind, Kind::Struct | Kind::Enum) || has_modifier(node, "sealed");
        let flags = Flags::OPEN.when(is_partial)
            | Flags::ABSTRACT.when(has_modifier(node, "abstract"))
            | SEALED.when(is_sealed);
        let outer = self.scope;
        let class =
            self.open(head(kind, node, identifier(name), name.start()).flags(flags).reach(Reach::Nowhere), node);
        if is_partial {
            let whole = self.b.intern(Expr::Name { scope: outer, name: bound_as, space: Space::TYPE });
            self.b.typed(whole);
        }
        self.type_parameters(node);
        self.bases(node, kind);
        self.scope = class;
        if node.kind() == "delegate_declaration" {
            self.delegate_signature(node);
        } else if let Some(parameters) = node.child("parameter_list") {
            self.primary_constructor(node, parameters);
        } else if kind == Kind::Class {
            // Constructors are not inherited, so this hides those of the base.
            self.b.bind(self.b.entry(Name::CONSTRUCTOR, Space::VALUE, ExprId::NOTHING));
        }
        node.field("body").into_iter().flat_map(Node::children).for_each(|member| self.item(member));
        self.scope = outer;
        let class = self.b.close();
        let reach = if has_modifier(node, "file") { Reach::Inside } else { Reach::Everywhere };
        self.b.bind(Entry { reach, ..self.b.entry(bound_as, Space::TYPE, class) });
        self.publish_code_behind(bound_as, class);
    }

    /// Only a base's own definition tells a class from an interface, so the rules add the edges.
    pub fn bases(&mut self, node: Node<'_>, kind: Kind) {
        if kind == Kind::Enum || node.kind() == "delegate_declaration" {
            let base = self.b.builtin(if kind == Kind::Enum { "Enum" } else { "Delegate" }, &[]);
            return self.b.bound(base);
        }
        for base in node.child("base_list").into_iter().flat_map(Node::children) {
            if base.kind() != "argument_list" {
                let (class, args) = self.type_name(base.field("type").unwrap_or(base), "");
                self.publish_handler(&args);
                let base = self.instance(class, &args);
                self.b.bound(base);
            }
        }
    }

    fn delegate_signature(&mut self, node: Node<'_>) {
        self.b.open(Head::anonymous(Kind::Function, node.start()).flags(Flags::ABSTRACT));
        let result = self.field_type(node, "type");
        self.b.typed(result);
        self.parameters(node.field("parameters"));
        let signature = self.b.close();
        for name in [Name::CALL, Name::fixed("Invoke")] {
            self.b.bind(self.b.entry(name, Space::VALUE, signature));
        }
    }

    /// A record's parameters are its properties. Those of any other type are seen only in its body.
    fn primary_constructor(&mut self, node: Node<'_>, list: Node<'_>) {
        self.b.open(Head::anonymous(Kind::Constructor, list.start()));
        let parameters = self.parameters(Some(list));
        let bases = node.child("base_list");
        let passes_on =
            bases.into_iter().chain(bases.and_then(Node::first)).find(|it| it.child("argument_list").is_some());
        if let Some(base) = passes_on {
            let callee = self.b.base_of_this();
            self.call(callee, base.child("argument_list"), &[], base.start());
        }
        let constructor = self.b.close();
        self.b.bind(self.b.entry(Name::CONSTRUCTOR, Space::VALUE, constructor));
        let is_record = node.kind() == "record_declaration";
        if is_record {
            self.b.bind(self.b.entry(Name::fixed("Deconstruct"), IMPLIED, constructor));
        }
        for parameter in parameters {
            if is_record {
                let (span, at) = (parameter.node.span(), parameter.node.field("name").unwrap_or(list).start());
                let head = Head::new(Kind::Property, parameter.name, at, span.clone()).signature(span);
                self.b.open(head.space(Space::FIELD).flags(Flags::ENTRY));
                self.b.typed(parameter.ty);
                self.b.close();
            } else {
                let entry = self.b.entry(Name::of(parameter.name), Space::FIELD, parameter.ty);
                self.b.bind(Entry { reach: Reach::Inside, ..entry });
            }
        }
    }

    /// A cast or `Enum.Parse` gives a member without naming it.
    pub fn enum_member(&mut self, node: Node<'_>) {
        let Some(name) = node.field("name") else { return };
        let class = self.b.def(self.scope);
        let own = self.b.instance(class, &[]);
        self.open(
            head(Kind::Constant, node, identifier(name), name.start()).space(Space::FIELD).flags(Flags::ENTRY),
            node,
        );
        self.b.typed(own);
        self.field_expr(node, "value");
        self.b.close();
    }

    /// `extension(Receiver name) { ... }`.
    pub fn extension_block(&mut self, node: Node<'_>) {
        let (Some(receiver), Some(body)) = (node.child("receiver_parameter"), node.child("extension_body")) else {
            return;
        };
        self.in_block(|walker| {
            // Its type parameters must stay in scope without becoming those of the class.
            walker.b.open(Head::anonymous(Kind::Alias, node.start()));
            let params = walker.type_parameters(node);
            walker.b.close();
            let names = node.child("type_parameter_list").into_iter().flat_map(Node::children);
            for (name, param) in names.filter_map(|param| param.field("name")).zip(params) {
                walker.b.declare_in(identifier(name), Space::TYPE, param);
            }
            let ty = walker.field_type(receiver, "type");
            walker.b.declare(receiver.field("name").map_or("", identifier), ty);
            walker.extended = Some(ty);
            body.children().for_each(|member| walker.item(member));
            walker.extended = None;
        });
    }
}
