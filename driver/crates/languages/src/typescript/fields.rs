//! Data members: the fields of classes, the properties of named types, and the cases of enums.

use super::collections::Place;
use super::functions::Callable;
use super::vocabulary::QUALIFIER;
use super::walker::{Naming, Walker};
use graphify_facts::{DefId, Entry, Expr, ExprId, Flags, Kind, Name, Reach, Space};
use oxc_ast::ast::{
    Decorator, Expression, PropertyKey, TSEnumDeclaration, TSPropertySignature, TSType, TSTypeAnnotation,
};
use oxc_span::{GetSpan, Span};

/// A property of a class, with or without `accessor`.
pub(super) struct Field<'n, 'a> {
    pub span: Span,
    pub decorators: &'n [Decorator<'a>],
    pub key: &'n PropertyKey<'a>,
    pub written: Option<&'n TSTypeAnnotation<'a>>,
    pub value: Option<&'n Expression<'a>>,
    pub flags: Flags,
}

impl Walker<'_, '_> {
    pub fn field(&mut self, field: &Field<'_, '_>) {
        let class = self.b.current();
        let naming = match self.key(field.key) {
            Some(name) => Naming::new(Kind::Field, name, field.key.span().start, field.span).reach(Reach::Outside),
            None => Naming::anonymous(Kind::Field, field.span),
        };
        let naming = naming.flags(field.flags);
        if let Some(function) = field.value.and_then(Callable::of) {
            let written = self.field_type(field);
            let method = Naming { kind: Kind::Method, ..naming };
            let def = self.function(method, function.decorated(field.decorators), self.this);
            self.b.def_mut(def).context = written;
            return;
        }
        let def = self.b.open(self.head(naming, field.value.map_or(field.span.end, |value| value.span().start)));
        self.decorate(field.decorators);
        let written = self.field_type(field);
        self.b.typed(written);
        let value = self.initialiser(field.value, written);
        self.b.close();
        self.b.def_mut(def).inferred = value;
        self.fields.insert((class, Name::of(naming.name)), def);
        if !written.is_known() {
            self.note_collection(Place::Field(class, Name::of(naming.name)), def, field.value);
        }
    }

    fn field_type(&mut self, field: &Field<'_, '_>) -> ExprId {
        match field.written {
            Some(written) => self.ty(&written.type_annotation),
            None => self.commented_type(field.span.start),
        }
    }

    /// The class that `this` is a value of in `scope`. Each `A.prototype.f = ...` is a scope, and all share A's fields.
    pub fn class_of(&mut self, scope: DefId) -> DefId {
        let def = self.b.facts().def(scope);
        match def.kind {
            Kind::Extension => *self.prototypes.entry(def.name).or_insert(scope),
            _ => scope,
        }
    }

    /// Gives `value` to a field of the open type `scope`, as `this.size = 0` or `constructor(private size)` does.
    pub fn assign_field(&mut self, scope: DefId, naming: Naming<'_>, written: ExprId, value: ExprId) -> Option<DefId> {
        let key = (self.class_of(scope), Name::of(naming.name));
        let field = match self.fields.get(&key) {
            Some(&field) => {
                self.b.widen(field, value);
                field
            }
            None => {
                let head = self.head(Naming { kind: Kind::Field, ..naming }.reach(Reach::Outside), naming.span.end);
                *self.fields.entry(key).or_insert(self.b.assign_field(scope, head, value)?)
            }
        };
        if written.is_known() {
            self.b.def_mut(field).ty = written;
        }
        Some(field)
    }

    /// In a type that has a name, a property is a node: a method if its type is a function's, and else a field.
    pub fn property_signature(&mut self, property: &TSPropertySignature<'_>) {
        let Some(name) = self.key(&property.key) else { return };
        let (facts, written) = (self.b.facts(), property.type_annotation.as_deref());
        let owner = facts.def(self.b.current());
        if owner.name == Name::NONE && facts.def(owner.parent).kind != Kind::Alias {
            let value = self.annotation(written);
            return self.bind_member(Name::of(name), value, false, true);
        }
        let naming = |kind| Naming::new(kind, name, property.key.span().start, property.span);
        if let Some(TSType::TSFunctionType(function)) = written.map(|written| &written.type_annotation) {
            self.function(naming(Kind::Method).flags(Flags::ABSTRACT), Callable::function_type(function), self.this);
            return;
        }
        self.b.open(self.head(naming(Kind::Field).reach(Reach::Outside), property.span.end));
        let written = self.annotation(written);
        self.b.typed(written);
        self.b.close();
    }

    /// An enum. Each case is a literal type of its own, so that it can tell the members of a union apart.
    pub fn enumeration(&mut self, naming: Naming<'_>, cases: &TSEnumDeclaration<'_>) {
        self.b.open(self.head(naming, cases.body.span.start).space(Space::TYPE | Space::VALUE | QUALIFIER));
        for case in &cases.body.members {
            let name = case.id.static_name();
            let member = Naming::new(Kind::Field, &name, case.id.span().start, case.span).flags(Flags::STATIC);
            let def = self.b.open(self.head(member, case.span.end));
            let literal = self.b.intern(Expr::Str(Name::of(naming.name).child(Name::of(&name))));
            self.b.typed(literal);
            let value = case.initializer.as_ref().map_or(ExprId::UNKNOWN, |value| self.expression(value));
            let itself = self.b.close();
            self.b.def_mut(def).inferred = value;
            // `Both = Read | Write` names the cases before it.
            self.b.declare(&name, itself);
            let ty = self.b.type_of(literal);
            self.b.bind(Entry { is_static: true, ..self.b.entry(Name::of(&name), Space::TYPE, ty) });
        }
        self.b.close();
    }
}
