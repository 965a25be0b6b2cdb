//! Classes, mixins, enums, extension types and extensions.

use super::extensions::BODY;
use super::vocabulary::{FAMILY, READ, WRITE};
use super::walker::{Walker, children_of};
use crate::shared::syntax::Node;
use graphify_facts::{DefId, Entry, ExprId, Flags, Head, Kind, Name, Reach, Relation, Space};

impl Walker<'_> {
    pub fn class(&mut self, kind: Kind, node: Node<'_>) -> Option<ExprId> {
        let header = node.child("mixin_application_class").or(node.child("extension_type_name")).unwrap_or(node);
        let (name, body) = (header.child("identifier")?, node.field("body"));
        let is_abstract = node.child("abstract").or(node.child("sealed")).is_some();
        let head = self.head(kind, node, name.text(), name.start(), body).flags(Flags::ABSTRACT.when(is_abstract));
        self.scope = self.b.open(head.space(Space::TYPE | READ));
        self.annotate(node);
        let (class, params) = (self.b.def(self.scope), self.type_parameters(header));
        self.own_type = self.applied(class, &params);
        self.bases(header.child("mixin_application").unwrap_or(node));
        if kind == Kind::Enum {
            let (base, values) = (self.b.builtin("Enum", &[]), self.b.builtin("List", &[self.own_type]));
            self.b.bound(base);
            self.bind_static("values", values, Reach::Everywhere);
        }
        if let Some(representation) = node.field("representation") {
            let ty = self.written_type(representation).unwrap_or_default();
            representation.field("name").into_iter().for_each(|name| self.field(representation, name, ty));
            if let Some(constructor) = children_of(header, "identifier").nth(1) {
                self.bind_static(constructor.text(), class, Reach::Outside);
            }
        }
        if let Some(primary) = node.child("primary_constructor") {
            self.constructor(primary, primary, None, primary.field("name"), name);
        }
        self.body(body, name);
        Some(self.b.close())
    }

    /// Members are found in the last mixin first, then in the superclass, then in the interfaces.
    fn bases(&mut self, node: Node<'_>) {
        let superclass = node.field("superclass").unwrap_or(node);
        let listed = |list: Option<_>| list.into_iter().flat_map(Node::children);
        let mixins: Vec<_> = listed(superclass.child("mixins")).collect();
        let inherited = mixins.into_iter().rev().chain(children_of(superclass, "type"));
        let implemented = listed(node.child("interfaces")).map(|base| (Relation::Implements, base));
        for (relation, base) in inherited.map(|base| (Relation::Inherits, base)).chain(implemented) {
            let ty = self.ty(base);
            self.b.base(relation, ty, base.start());
        }
    }

    pub fn extension(&mut self, node: Node<'_>) {
        let (name, body) = (node.field("name"), node.field("body"));
        if let Some(name) = name {
            let head = self.head(Kind::Module, node, name.text(), name.start(), body);
            self.b.open(head);
        }
        self.scope = self.b.open(Head::anonymous(Kind::Extension, node.start()));
        self.b.share(FAMILY.extensions_of(Name::ANY));
        self.annotate(node);
        self.type_parameters(node);
        let extended = self.written_type(node).unwrap_or_default();
        self.b.typed(extended);
        self.body(body, name.unwrap_or(node));
        let members = self.b.close();
        if name.is_some() {
            self.b.bind(Entry { reach: Reach::Nowhere, ..self.b.entry(BODY, Space::ALL, members) });
            self.b.close();
        }
    }

    /// Walks the members of the type called `owner`, and leaves its scope.
    fn body(&mut self, body: Option<Node<'_>>, owner: Node<'_>) {
        for node in body.into_iter().flat_map(Node::children) {
            if node.kind() == "enum_entry" {
                self.enum_entry(node);
                continue;
            }
            let node = node.child("method_declaration").unwrap_or(node);
            let Some(declared) = node.field("signature").or(node.child("declaration")) else { continue };
            match declared.children().find(|part| part.kind().contains("constructor")) {
                Some(signature) => {
                    let is_owner = |(at, name): &(usize, Node<'_>)| *at == 0 && name.text() == owner.text();
                    let names = children_of(signature, "identifier").filter(|it| it.role() == "name").enumerate();
                    let name = names.filter(|name| !is_owner(name)).last().map(|(_, name)| name);
                    self.constructor(node, signature, Some(declared), name, owner);
                }
                None => self.member(node, declared, node.field("body")),
            }
        }
        self.scope = DefId::FILE;
    }

    fn enum_entry(&mut self, node: Node<'_>) {
        let mut names = children_of(node, "identifier");
        let Some(name) = names.next() else { return };
        // `values` and `byName` reach it without naming it.
        let head = self.head(Kind::Constant, node, name.text(), name.start(), None);
        self.b.open(head.flags(Flags::STATIC | Flags::ENTRY));
        self.annotate(node);
        self.b.typed(self.own_type);
        self.b.close();
        if node.child("arguments").is_some() {
            let class = self.b.def(self.scope);
            self.construct(class, names.next(), node, name.start());
        }
    }

    pub fn bind_static(&mut self, name: &str, value: ExprId, reach: Reach) {
        self.b.bind(Entry { is_static: true, reach, ..self.b.entry(Name::of(name), READ, value) });
    }

    /// Gives the open class a field that a parameter declares.
    pub fn field(&mut self, parameter: Node<'_>, name: Node<'_>, ty: ExprId) {
        let head = self.head(Kind::Field, parameter, name.text(), name.start(), None);
        self.b.open(head.space(READ | WRITE));
        self.b.typed(ty);
        self.b.close();
    }
}
