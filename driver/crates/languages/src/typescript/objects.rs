//! Object literals, and JSX elements, whose attributes are one.

use super::functions::Callable;
use super::vocabulary::INDEXED;
use super::walker::{Naming, Walker};
use graphify_facts::{Arg, Expr, ExprId, Head, Kind, Name, Reach, Space};
use oxc_ast::ast::{
    JSXAttributeItem, JSXAttributeName, JSXAttributeValue, JSXChild, JSXElement, JSXElementName, JSXMemberExpression,
    JSXMemberExpressionObject, ObjectExpression, ObjectProperty, ObjectPropertyKind, PropertyKind,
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
        let mut items = Vec::new();
        let ty = self.anonymous_object(object.span, |walker| items = walker.properties(object));
        if items.is_empty() { ty } else { self.b.record(&items, ty) }
    }

    /// Makes the properties of `object` members of the current type. Gives them as they are written.
    pub fn properties(&mut self, object: &ObjectExpression<'_>) -> Vec<Arg> {
        let items = object.properties.iter().map(|property| match property {
            ObjectPropertyKind::ObjectProperty(property) => self.property(property),
            ObjectPropertyKind::SpreadProperty(spread) => {
                Arg { label: Name::SPREAD, value: self.expression(&spread.argument) }
            }
        });
        let items: Vec<_> = items.collect();
        items.iter().rev().filter(|item| item.label == Name::SPREAD).for_each(|spread| self.b.bound(spread.value));
        items
    }

    pub fn property(&mut self, property: &ObjectProperty<'_>) -> Arg {
        let Some(name) = self.key(&property.key) else {
            let value = self.expression(&property.value);
            self.bind_member(INDEXED, value, false, false);
            return value.into();
        };
        let label = self.b.spell(name);
        let Some(function) = Callable::of(&property.value) else {
            let value = self.expression(&property.value);
            return Arg { label, value: self.attribute(name, property.key.span().start, value) };
        };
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
        Arg { label, value: self.b.def(def) }
    }

    /// The type that the place of the current literal expects for one of its members.
    fn expected_member(&mut self, name: &str) -> ExprId {
        let context = self.b.intern(Expr::Context(self.b.current()));
        self.b.member(context, name, Space::VALUE)
    }

    /// `{ title }` writes the field `title` of the type that its place expects, which only TypeScript says.
    fn attribute(&mut self, name: &str, at: u32, value: ExprId) -> ExprId {
        self.expect(value, |walker| walker.expected_member(name));
        self.bind_member(Name::of(name), value, false, false);
        if !self.is_javascript {
            let field = self.expected_member(name);
            self.b.reference(field, at);
        }
        value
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
            opening.attributes.iter().for_each(|attribute| walker.jsx_attribute(attribute, component.is_some()));
            walker.children(&element.children);
        });
        if let Some(component) = component {
            // A component may declare no parameter, or more than its props.
            let rest = Arg { label: Name::SPREAD, value: ExprId::UNKNOWN };
            let types = self.type_arguments(opening.type_arguments.as_deref());
            self.b.call_with(component, &[props.into(), rest], &types, opening.name.span().start);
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

    fn jsx_attribute(&mut self, item: &JSXAttributeItem<'_>, is_prop: bool) {
        let attribute = match item {
            JSXAttributeItem::Attribute(attribute) => attribute,
            JSXAttributeItem::SpreadAttribute(spread) => {
                let props = self.expression(&spread.argument);
                return self.b.bound(props);
            }
        };
        let name = match &attribute.name {
            JSXAttributeName::Identifier(name) => name.name.as_str(),
            JSXAttributeName::NamespacedName(name) => name.name.name.as_str(),
        };
        let value = match &attribute.value {
            Some(JSXAttributeValue::ExpressionContainer(value)) => {
                value.expression.as_expression().map_or(ExprId::UNKNOWN, |value| self.expression(value))
            }
            Some(JSXAttributeValue::Element(inner)) => self.nested(inner.span, |walker| walker.element(inner)),
            Some(JSXAttributeValue::Fragment(inner)) => {
                self.nested(inner.span, |walker| walker.children(&inner.children));
                ExprId::UNKNOWN
            }
            Some(JSXAttributeValue::StringLiteral(text)) if is_prop => self.b.literal(&text.value),
            _ => self.boolean(true),
        };
        if is_prop {
            self.attribute(name, attribute.span.start, value);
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
