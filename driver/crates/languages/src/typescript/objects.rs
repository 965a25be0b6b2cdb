//! Object literals, and JSX elements, whose attributes are one.

use super::functions::Callable;
use super::walker::{Naming, Walker};
use graphify_facts::{Arg, Expr, ExprId, Head, Kind, Name, Reach, Space};
use oxc_ast::ast::{
    Expression, JSXAttributeItem, JSXAttributeName, JSXAttributeValue, JSXChild, JSXElement, JSXElementName,
    JSXMemberExpression, JSXMemberExpressionObject, ObjectExpression, ObjectProperty, ObjectPropertyKind, PropertyKind,
};
use oxc_span::{GetSpan, Span};

impl Walker<'_, '_> {
    /// A value of a type without a name, whose members `fill` binds.
    pub fn anonymous_object(&mut self, span: Span, fill: impl FnOnce(&mut Self)) -> ExprId {
        self.b.open(Head::anonymous(Kind::Struct, self.at(span)));
        self.b.inherit_generics();
        fill(self);
        let ty = self.b.close();
        self.b.instance(ty, &[])
    }

    pub fn object(&mut self, object: &ObjectExpression<'_>) -> ExprId {
        if self.vue_options == Some(object.span) {
            return self.options(object);
        }
        self.anonymous_object(object.span, |walker| walker.properties(object))
    }

    /// Makes the properties of `object` members of the current type.
    pub fn properties(&mut self, object: &ObjectExpression<'_>) {
        let mut spreads = Vec::new();
        for property in &object.properties {
            match property {
                ObjectPropertyKind::ObjectProperty(property) => self.property(property),
                ObjectPropertyKind::SpreadProperty(spread) => spreads.push(self.expression(&spread.argument)),
            }
        }
        spreads.into_iter().rev().for_each(|spread| self.b.bound(spread));
    }

    pub fn property(&mut self, property: &ObjectProperty<'_>) {
        let Some(name) = self.key(&property.key) else {
            self.expression(&property.value);
            return;
        };
        let Some(function) = Callable::of(&property.value) else { return self.attribute(name, &property.value) };
        let (kind, reach) = match property.kind {
            PropertyKind::Init => (Kind::Method, Reach::Outside),
            PropertyKind::Get => (Kind::Property, Reach::Outside),
            PropertyKind::Set => (Kind::Property, Reach::Nowhere),
        };
        let (context, own) = (self.b.intern(Expr::Context(self.b.current())), self.b.this());
        let this = self.b.intersection(&[context, own]);
        let naming = Naming::new(kind, name, property.key.span().start, property.span).reach(reach);
        let def = self.function(naming, function, this);
        self.b.def_mut(def).context = self.expected_member(name);
    }

    /// The type that the place of the current literal expects for one of its members.
    fn expected_member(&mut self, name: &str) -> ExprId {
        let context = self.b.intern(Expr::Context(self.b.current()));
        self.b.member(context, name, Space::VALUE)
    }

    fn attribute(&mut self, name: &str, value: &Expression<'_>) {
        let value = self.expression(value);
        self.expect(value, |walker| walker.expected_member(name));
        self.bind_member(Name::of(name), value, false, false);
    }

    /// An element calls its component. A lower-case tag is the host's own, and no call.
    pub fn element(&mut self, element: &JSXElement<'_>) -> ExprId {
        let opening = &element.opening_element;
        let component = match &opening.name {
            JSXElementName::IdentifierReference(name) => Some(self.b.name(&name.name, Space::VALUE)),
            JSXElementName::MemberExpression(path) => Some(self.component(path)),
            _ => None,
        };
        let props = self.anonymous_object(opening.span, |walker| {
            opening.attributes.iter().for_each(|attribute| walker.jsx_attribute(attribute));
            walker.children(&element.children);
        });
        if let Some(component) = component {
            // A component may declare no parameter, or more than its props.
            let rest = Arg { label: Name::SPREAD, value: ExprId::UNKNOWN };
            self.b.call(component, &[props.into(), rest], opening.name.span().start);
        }
        self.b.builtin("Object", &[])
    }

    fn component(&mut self, path: &JSXMemberExpression<'_>) -> ExprId {
        let of = match &path.object {
            JSXMemberExpressionObject::IdentifierReference(name) => self.b.name(&name.name, Space::VALUE),
            JSXMemberExpressionObject::MemberExpression(inner) => self.nested(inner.span, |w| w.component(inner)),
            JSXMemberExpressionObject::ThisExpression(_) => self.this,
        };
        self.b.member(of, &path.property.name, Space::VALUE)
    }

    fn jsx_attribute(&mut self, item: &JSXAttributeItem<'_>) {
        let attribute = match item {
            JSXAttributeItem::Attribute(attribute) => attribute,
            JSXAttributeItem::SpreadAttribute(spread) => {
                self.expression(&spread.argument);
                return;
            }
        };
        let name = match &attribute.name {
            JSXAttributeName::Identifier(name) => name.name.as_str(),
            JSXAttributeName::NamespacedName(name) => name.name.name.as_str(),
        };
        match &attribute.value {
            Some(JSXAttributeValue::ExpressionContainer(value)) => {
                value.expression.as_expression().into_iter().for_each(|value| self.attribute(name, value));
            }
            Some(JSXAttributeValue::Element(inner)) => _ = self.nested(inner.span, |walker| walker.element(inner)),
            Some(JSXAttributeValue::Fragment(inner)) => self.nested(inner.span, |w| w.children(&inner.children)),
            Some(JSXAttributeValue::StringLiteral(_)) | None => {}
        }
    }

    pub fn children(&mut self, children: &[JSXChild<'_>]) {
        for child in children {
            match child {
                JSXChild::Text(_) => {}
                JSXChild::Element(inner) => _ = self.nested(inner.span, |walker| walker.element(inner)),
                JSXChild::Fragment(inner) => self.nested(inner.span, |walker| walker.children(&inner.children)),
                JSXChild::Spread(spread) => _ = self.expression(&spread.expression),
                JSXChild::ExpressionContainer(inner) => {
                    let value = inner.expression.as_expression().map_or(ExprId::UNKNOWN, |it| self.expression(it));
                    self.expect(value, |walker| walker.expected_member("children"));
                }
            }
        }
    }
}
