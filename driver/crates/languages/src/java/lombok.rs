//! The accessors and builders that Lombok writes.

use super::classes::members;
use super::generated::Generator;
use super::vocabulary::VOID;
use super::walker::{Modifiers, Walker};
use crate::shared::casing::capitalised;
use crate::shared::jvm::accessor_names;
use crate::shared::syntax::Node;
use graphify_facts::{ExprId, Head, Kind, Name};

const BUILDERS: &[&str] = &["Builder", "SuperBuilder"];

/// Each field of a class or component of a record, with its name.
fn fields<'t>(class: Node<'t>, body: Node<'t>) -> impl Iterator<Item = (Node<'t>, &'t str)> {
    let declared = members(body).filter(|member| member.kind() == "field_declaration");
    let declared = declared.flat_map(|field| field.fields("declarator").map(move |declarator| (field, declarator)));
    let components = class.field("parameters").into_iter().flat_map(Node::children).map(|it| (it, it));
    declared.chain(components).filter_map(|(field, named)| Some((field, named.field("name")?.text())))
}

impl Walker<'_> {
    pub fn lombok_members(&mut self, class: Node<'_>, body: Node<'_>, generator: &Generator<'_>) {
        let of_class = Modifiers::of(class);
        let asked =
            [&["Getter", "Data", "Value"][..], &["Setter", "Data"], &["With"]].map(|it| (it, of_class.annotated(it)));
        for (field, name) in fields(class, body) {
            let modifiers = Modifiers::of(field);
            let [gets, sets, copies] =
                asked.map(|(names, of_all)| modifiers.annotated(&names[..1]) || (of_all && !modifiers.has("static")));
            if !(gets || sets || copies) {
                continue;
            }
            let (ty, void) = (self.field_type(field, "type"), self.b.builtin(VOID, &[]));
            let (getter, setter) = match (field.child("boolean_type"), accessor_names(name)) {
                (Some(_), (getter, setter)) if getter == name => (getter, setter),
                (Some(_), _) => (capitalised("is", name), capitalised("set", name)),
                (None, _) => (capitalised("get", name), capitalised("set", name)),
            };
            let node = self.fields.get(&(self.scope, Name::of(name))).copied();
            if gets {
                generator.accessor(&mut self.b, &getter, None, ty, node);
            }
            if sets {
                generator.accessor(&mut self.b, &setter, Some(ty), void, node);
            }
            if copies {
                let own = self.own_type(self.scope);
                generator.accessor(&mut self.b, &capitalised("with", name), Some(ty), own, node);
            }
        }
        let is_building = |member: Node<'_>| Modifiers::of(member).annotated(BUILDERS);
        let mut constructors = members(body).filter(|member| member.kind() == "constructor_declaration");
        if is_building(class) || constructors.any(is_building) {
            let builder = self.lombok_builder(class, body);
            generator.method(&mut self.b, "builder", None, builder);
            generator.method(&mut self.b, "toBuilder", None, builder);
        }
    }

    /// A value of the class that builds the current one.
    fn lombok_builder(&mut self, class: Node<'_>, body: Node<'_>) -> ExprId {
        let (built, generator) = (self.own_type(self.scope), Generator::at(body));
        let id = self.b.open(Head::anonymous(Kind::Class, body.start()));
        let builder = self.own_type(id);
        for (_, name) in fields(class, body) {
            let node = self.fields.get(&(self.scope, Name::of(name))).copied();
            generator.accessor(&mut self.b, name, Some(ExprId::UNKNOWN), builder, node);
        }
        generator.method(&mut self.b, "build", None, built);
        self.b.close();
        builder
    }
}
