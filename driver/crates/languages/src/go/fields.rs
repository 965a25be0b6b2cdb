//! The fields of a struct.

use super::definitions::head;
use super::types::type_name;
use super::walker::Walker;
use crate::shared::syntax::Node;
use graphify_facts::{ExprId, Flags, Kind, Name, Relation, Space};

fn declarations(structure: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    structure.first().into_iter().flat_map(Node::children)
}

/// The name of a field that is written as a type alone: `Mutex` for `sync.Mutex`.
fn embedded(field: Node<'_>) -> Option<Node<'_>> {
    let (name, _) = type_name(field.field("type").filter(|_| field.field("name").is_none())?)?;
    Some(name)
}

/// The names of a struct's fields, in order.
pub fn layout(structure: Node<'_>) -> Vec<Name> {
    let names = declarations(structure).flat_map(|field| field.fields("name").chain(embedded(field)));
    names.map(|name| Name::of(name.text())).collect()
}

impl Walker<'_> {
    /// Adds the fields of the current struct. Those of a struct without a name, and embedded ones, get no node.
    pub fn fields(&mut self, structure: Node<'_>) {
        let is_anonymous = self.b.facts().def(self.b.current()).name == Name::NONE;
        for field in declarations(structure) {
            let Some(written) = field.field("type") else { continue };
            let ty = self.ty(written);
            if let Some(name) = embedded(field) {
                self.b.base(Relation::Inherits, ty, written.start());
                self.b.bind(self.b.entry(Name::of(name.text()), Space::ALL, ty));
            }
            for name in field.fields("name") {
                let head = head(Kind::Field, name, field, written.end()).flags(Flags::HIDDEN.when(is_anonymous));
                let id = self.b.open(head);
                self.b.typed(ty);
                self.b.close();
                // A tag, as in `json:"id"`, is for a library that reads or writes the field by reflection.
                if field.field("tag").is_some() {
                    self.b.decorate(id, &[ExprId::UNKNOWN]);
                }
            }
        }
    }
}
