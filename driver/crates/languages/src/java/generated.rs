//! Members that the compiler writes. They carry types along call chains, and have no nodes: an accessor
//! leads to its field.

use super::classes::members;
use super::vocabulary::STRING;
use super::walker::{Walker, head};
use crate::shared::syntax::Node;
use graphify_facts::{Builder, DefId, ExprId, Flags, Head, Kind, Passing};
use rustc_hash::FxHashSet;

/// Adds methods to the open class.
pub struct Generator<'t> {
    body: Node<'t>,
    /// The name and arity of each method that is written out, and so is not generated.
    written: FxHashSet<(&'t str, usize)>,
}

impl<'t> Generator<'t> {
    /// For a class that has no text of its own, inside the one with this body.
    pub fn at(body: Node<'t>) -> Self {
        Self { body, written: FxHashSet::default() }
    }

    fn of(body: Node<'t>) -> Self {
        let methods = members(body).filter(|member| member.kind() == "method_declaration");
        let shape = |it: Node<'t>| Some((it.field("name")?.text(), it.field("parameters")?.children().count()));
        Self { body, written: methods.filter_map(shape).collect() }
    }

    pub fn method(&self, b: &mut Builder<'_>, name: &str, param: Option<ExprId>, result: ExprId) {
        self.accessor(b, name, param, result, None);
    }

    pub fn accessor(
        &self,
        b: &mut Builder<'_>,
        name: &str,
        param: Option<ExprId>,
        result: ExprId,
        field: Option<DefId>,
    ) {
        if self.written.contains(&(name, usize::from(param.is_some()))) {
            return;
        }
        let method = b.open(Head::new(Kind::Method, name, self.body.start(), self.body.span()).flags(Flags::HIDDEN));
        b.def_mut(method).node = field.and_then(|field| b.facts().def(field).node);
        if let Some(param) = param {
            b.param("", param, Passing::Required);
        }
        b.typed(result);
        b.close();
    }
}

impl Walker<'_> {
    pub fn generated_members(&mut self, class: Node<'_>, body: Node<'_>) {
        if class.kind() == "enum_declaration" {
            let (own, text) = (self.own_type(self.scope), self.b.builtin(STRING, &[]));
            let (all, generator) = (self.array_of(own), Generator::at(body));
            generator.method(&mut self.b, "values", None, all);
            generator.method(&mut self.b, "valueOf", Some(text), own);
        }
        let generator = Generator::of(body);
        for node in class.field("parameters").into_iter().flat_map(Node::children) {
            let Some(component) = self.parameter(node) else { continue };
            let name = node.child("variable_declarator").unwrap_or(node).field("name").unwrap_or(node);
            // A record's components are its parameters, by which a pattern finds them in order.
            self.b.param(component.name, component.ty, Passing::Required);
            let field = self.open_field(head(Kind::Field, node, name, None), component.name);
            // Its `equals` and `toString` read every one.
            self.mark(Flags::ENTRY);
            self.b.typed(component.ty);
            self.b.close();
            generator.accessor(&mut self.b, component.name, None, component.ty, Some(field));
        }
        self.lombok_members(class, body, &generator);
    }
}
