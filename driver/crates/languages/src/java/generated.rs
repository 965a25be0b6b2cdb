//! Members that the compiler or Lombok writes. They carry types along call chains, and have no nodes.

use super::classes::members;
use super::vocabulary::{STRING, VOID};
use super::walker::{Modifiers, Walker};
use crate::syntax::Node;
use graphify_facts::{ExprId, Flags, Head, Kind, Passing};

fn capitalised(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Whether a class body declares this method itself.
fn declares(body: Node<'_>, name: &str, arity: usize) -> bool {
    members(body).filter(|member| member.kind() == "method_declaration").any(|method| {
        method.field("name").is_some_and(|written| written.text() == name)
            && method.field("parameters").is_some_and(|list| list.children().count() == arity)
    })
}

impl Walker<'_> {
    pub fn generated_members(&mut self, class: Node<'_>, body: Node<'_>) {
        if class.kind() == "enum_declaration" {
            let (own, text) = (self.own_type(self.scope), self.b.builtin(STRING, &[]));
            let all = self.array_of(own);
            self.generated(body, "values", None, all);
            self.generated(body, "valueOf", Some(text), own);
        }
        for component in class.field("parameters").into_iter().flat_map(Node::children) {
            let Some(component) = self.parameter(component) else { continue };
            // A record's components are its parameters, by which a pattern finds them in order.
            self.b.param(component.name, component.ty, Passing::Required);
            self.instance_field(component.name, component.ty);
            if !declares(body, component.name, 0) {
                self.generated(body, component.name, None, component.ty);
            }
        }
        self.lombok_accessors(Modifiers::of(class), body);
    }

    fn lombok_accessors(&mut self, class: Modifiers<'_>, body: Node<'_>) {
        let (gets_all, sets_all) =
            (class.annotated(&["Getter", "Data", "Value"]), class.annotated(&["Setter", "Data"]));
        for field in members(body).filter(|member| member.kind() == "field_declaration") {
            let modifiers = Modifiers::of(field);
            let gets = modifiers.annotated(&["Getter"]) || (gets_all && !modifiers.has("static"));
            let sets = modifiers.annotated(&["Setter"]) || (sets_all && !modifiers.has("static"));
            if !gets && !sets {
                continue;
            }
            let (ty, void) = (self.field_type(field, "type"), self.b.builtin(VOID, &[]));
            let verb = if field.child("boolean_type").is_some() { "is" } else { "get" };
            for name in field.fields("declarator").filter_map(|declarator| declarator.field("name")) {
                let property = capitalised(name.text());
                let (getter, setter) = (format!("{verb}{property}"), format!("set{property}"));
                if gets && !declares(body, &getter, 0) {
                    self.generated(body, &getter, None, ty);
                }
                if sets && !declares(body, &setter, 1) {
                    self.generated(body, &setter, Some(ty), void);
                }
            }
        }
    }

    fn generated(&mut self, body: Node<'_>, name: &str, param: Option<ExprId>, result: ExprId) {
        self.b.open(Head::new(Kind::Method, name, body.start(), body.span()).flags(Flags::HIDDEN));
        if let Some(param) = param {
            self.b.param("", param, Passing::Required);
        }
        self.b.typed(result);
        self.b.close();
    }
}
