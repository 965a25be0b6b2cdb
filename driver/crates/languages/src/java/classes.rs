//! Classes, interfaces, enums, records and annotation types, named or not.

use super::vocabulary::OBJECT;
use super::walker::{Modifiers, Walker, head};
use crate::shared::jvm;
use crate::shared::jvm::flags::FINAL;
use crate::shared::syntax::Node;
use crate::shared::walk::Walk;
use graphify_facts::{DefId, Expr, ExprId, Flags, Head, Kind, Name, Relation, Space};

/// The methods of `Object` that an interface may repeat and still be functional, with their parameter counts.
const OBJECT_METHODS: [(Name, usize); 3] =
    [(Name::fixed("equals"), 1), (Name::fixed("hashCode"), 0), (Name::fixed("toString"), 0)];

/// The declarations in a class body. An enum has them one level down, after its constants.
pub fn members<'t>(body: Node<'t>) -> impl Iterator<Item = Node<'t>> {
    body.children().chain(body.child("enum_body_declarations").into_iter().flat_map(Node::children))
}

impl Walker<'_> {
    pub fn class(&mut self, node: Node<'_>, kind: Kind) {
        let (Some(name), Some(body)) = (node.field("name"), node.field("body")) else { return };
        if self.b.current_kind().is_callable() {
            self.local_types.insert(Name::of(name.text()));
        }
        let modifiers = Modifiers::of(node);
        let flags = FINAL.when(modifiers.has("final")) | Flags::ABSTRACT.when(modifiers.has("abstract"));
        let class = self.b.open(head(kind, node, name, Some(body)).space(Space::TYPE).flags(flags));
        self.annotate(modifiers);
        self.type_parameters(node);
        self.bases(node, class);
        let outer = std::mem::replace(&mut self.scope, class);
        self.class_body(body, node.field("parameters"));
        self.generated_members(node, body);
        self.scope = outer;
        self.b.close();
    }

    /// The body of a class without a name, which extends or implements `base`. Gives its instance.
    pub fn anonymous_class(&mut self, body: Node<'_>, base: ExprId) -> ExprId {
        let class = self.b.open(Head::anonymous(Kind::Class, body.start()));
        let object = self.b.builtin(OBJECT, &[]);
        self.b.bound(base);
        self.b.bound(object);
        let outer = std::mem::replace(&mut self.scope, class);
        self.class_body(body, None);
        self.scope = outer;
        self.b.close();
        self.b.intern(Expr::This(class))
    }

    /// The superclass comes first, since `super(...)` means the first base.
    fn bases(&mut self, node: Node<'_>, class: DefId) {
        let superclass = node.field("superclass").and_then(Node::first);
        if let Some(superclass) = superclass {
            self.base(Relation::Inherits, superclass);
        }
        let implied = if node.kind() == "enum_declaration" {
            let own = self.own_type(class);
            self.b.builtin("Enum", &[own])
        } else {
            self.b.builtin(OBJECT, &[])
        };
        if self.b.current_kind() != Kind::Interface {
            self.b.bound(implied);
        }
        for (clause, relation) in
            [("super_interfaces", Relation::Implements), ("extends_interfaces", Relation::Inherits)]
        {
            for base in node.child(clause).and_then(Node::first).into_iter().flat_map(Node::children) {
                let ty = self.base(relation, base);
                let methods = || node.field("body").into_iter().flat_map(members);
                let is_written = |method: &str| methods().any(|it| it.field("name").map(Node::text) == Some(method));
                jvm::repositories::inherit(&mut self.b, ty, base.span(), is_written);
            }
        }
    }

    fn base(&mut self, relation: Relation, written: Node<'_>) -> ExprId {
        let base = self.unmarked_type(written);
        self.b.base(relation, base, written.start());
        base
    }

    /// A value of a class of this file.
    pub fn own_type(&mut self, class: DefId) -> ExprId {
        let class = self.b.def(class);
        self.b.instance(class, &[])
    }

    fn class_body(&mut self, body: Node<'_>, components: Option<Node<'_>>) {
        let mut methods = Vec::new();
        for member in members(body) {
            self.nested(member.start(), |walker| match member.kind() {
                "method_declaration" | "annotation_type_element_declaration" | "constructor_declaration" => {
                    methods.extend(walker.method(member, member.field("parameters")));
                }
                "compact_constructor_declaration" => methods.extend(walker.method(member, components)),
                "enum_constant" => walker.enum_constant(member),
                "enum_body_declarations" => {}
                "block" | "static_initializer" => walker.initialiser(member),
                _ => walker.statement(member),
            });
        }
        let facts = self.b.facts();
        if self.b.current_kind() == Kind::Interface {
            methods.retain(|&method| {
                let method = facts.def(method);
                method.flags.has(Flags::ABSTRACT) && !OBJECT_METHODS.contains(&(method.name, method.params.len()))
            });
            if let [only] = methods[..] {
                let only = self.b.def(only);
                self.b.bind(self.b.entry(Name::CALL, Space::VALUE, only));
            }
        } else if methods.iter().all(|&method| facts.def(method).kind != Kind::Constructor) {
            // The default constructor has no definition, but it hides those of the superclass.
            self.b.bind(self.b.entry(Name::CONSTRUCTOR, Space::VALUE, ExprId::NOTHING));
        }
    }

    fn initialiser(&mut self, block: Node<'_>) {
        self.b.open(Head::anonymous(Kind::Function, block.start()));
        self.statements(block);
        self.b.close();
    }

    fn enum_constant(&mut self, node: Node<'_>) {
        let Some(name) = node.field("name") else { return };
        let own = self.own_type(self.scope);
        self.open_field(head(Kind::Constant, node, name, node.field("body")), name.text());
        // `values` and `valueOf` reach it without naming it.
        self.mark(Flags::STATIC | Flags::ENTRY);
        self.annotate(Modifiers::of(node));
        self.close_field(name.text(), own);
        if node.field("arguments").and_then(Node::first).is_some() {
            let (constructor, args) = (self.own_constructor(), self.arguments(node));
            self.b.call(constructor, &args, name.start());
        }
        if let Some(body) = node.field("body") {
            self.anonymous_class(body, own);
        }
    }
}
