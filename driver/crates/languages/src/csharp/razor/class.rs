//! The walk over a compiled template, whose parts and statements make one class.

use super::super::vocabulary::Operation;
use super::super::walker::Walker;
use super::lookup::{CLASS, COMPONENTS, is_imports};
use super::{PART, is_component};
use crate::shared::paths;
use crate::shared::syntax::Node;
use graphify_facts::{DefId, Entry, ExprId, Flags, Head, Kind, Name, Reach, Space};

impl Walker<'_> {
    pub fn template(&mut self, root: Node<'_>) {
        self.b.uses(super::super::aspnet::PACKAGE);
        let of_kind = |kind: &'static str| root.children().filter(move |it| it.kind() == kind);
        let is_part = |class: &Node<'_>| class.field("name").is_some_and(|name| name.text() == PART);
        let parts = || of_kind("class_declaration").filter(is_part);
        of_kind("using_directive").for_each(|using| self.using(using));
        let namespace = of_kind("namespace_declaration").find_map(|it| it.field("name"));
        self.b.manifest(&namespace.map(|name| name.text().to_owned()));

        let class = self.open_template(root);
        for part in parts() {
            let attributes = self.attributes(part);
            self.b.decorate(class, &attributes);
            self.type_parameters(part);
            self.bases(part, Kind::Class);
        }
        if is_component(self.path) {
            let base = self.b.builtin("ComponentBase", &[]);
            self.b.bound(base);
        }
        self.scope = class;
        for member in parts().filter_map(|part| part.field("body")).flat_map(Node::children) {
            self.template_member(member);
        }
        self.b.open(Head::anonymous(Kind::Function, 0));
        root.children()
            .filter(|it| matches!(it.kind(), "global_statement" | "ERROR"))
            .for_each(|it| self.statement(it));
        self.b.close();
        self.scope = DefId::FILE;
        let class = self.b.close();
        self.b.bind(Entry { reach: Reach::Inside, ..self.b.entry(CLASS, Space::ALL, class) });
        if is_component(self.path) && !is_imports(self.path) {
            self.b.publish(COMPONENTS, Name::of(paths::stem(self.path)), Space::TYPE, class);
            self.b.publish(COMPONENTS, Name::EXISTS, Space::ALL, ExprId::UNKNOWN);
        }
    }

    /// A component is a partial class that is named after its file. A view's class has no name that code could use.
    fn open_template(&mut self, root: Node<'_>) -> DefId {
        if !is_component(self.path) || is_imports(self.path) {
            return self.b.open(Head::anonymous(Kind::Class, 0));
        }
        let name = paths::stem(self.path);
        let class = self.b.open(Head::new(Kind::Class, name, 0, root.span()).flags(Flags::OPEN).reach(Reach::Nowhere));
        let name = self.b.literal(name);
        let whole = self.b.op(Operation::CodeBehind, &[name]);
        self.b.typed(whole);
        class
    }

    /// A view's `Model` and `Html` are not written in it, and get no nodes.
    fn template_member(&mut self, member: Node<'_>) {
        let variables = member.child("variable_declaration").filter(|_| !is_component(self.path));
        let name = variables.and_then(|it| it.child("variable_declarator")?.field("name")).map(Node::text);
        match variables.zip(name.filter(|&name| matches!(name, "Model" | "Html"))) {
            Some((variables, name)) => {
                let ty = self.field_type(variables, "type");
                self.b.bind(self.b.entry(Name::of(name), Space::FIELD, ty));
            }
            None => self.item(member),
        }
    }

    /// Lets `Cart.razor` find the other part of its class, in `Cart.razor.cs`.
    pub fn publish_code_behind(&mut self, name: Name, class: ExprId) {
        if self.path.ends_with(".razor.cs") {
            self.b.bind(Entry {
                scope: DefId::FILE,
                reach: Reach::Inside,
                ..self.b.entry(CLASS.child(name), Space::ALL, class)
            });
        }
    }
}
