//! Classes and interfaces.

use super::fields::Field;
use super::functions::Callable;
use super::vocabulary::{GLOBALS, INDEXED, Operation};
use super::walker::{Naming, Walker};
use graphify_facts::{ExprId, Flags, Kind, Name, Reach, Relation, Space};
use oxc_ast::ast::{
    Class, ClassElement, Decorator, MethodDefinition, MethodDefinitionKind, PropertyKey, TSAccessibility,
    TSIndexSignature, TSInterfaceDeclaration, TSMethodSignatureKind, TSSignature,
};
use oxc_span::{GetSpan, Span};

fn member_flags(key: &PropertyKey<'_>, is_static: bool, access: Option<TSAccessibility>) -> Flags {
    let is_private = key.is_private_identifier() || access == Some(TSAccessibility::Private);
    Flags::STATIC.when(is_static) | Flags::PRIVATE.when(is_private)
}

fn holds_data(element: &ClassElement<'_>) -> bool {
    matches!(element, ClassElement::PropertyDefinition(field) if field.value.as_ref().and_then(Callable::of).is_none())
}

impl Walker<'_, '_> {
    /// Walks the decorators of the current definition.
    pub fn decorate(&mut self, decorators: &[Decorator<'_>]) {
        if !decorators.is_empty() {
            let decorators = self.decorators(decorators);
            self.b.decorate(self.b.current(), &decorators);
        }
    }

    pub fn decorators(&mut self, decorators: &[Decorator<'_>]) -> Vec<ExprId> {
        decorators.iter().map(|decorator| self.expression(&decorator.expression)).collect()
    }

    fn is_merged(&self, name: &str) -> bool {
        self.siblings.merged.contains(&Name::of(name)) || self.b.facts().def(self.b.current()).shared == GLOBALS
    }

    pub fn class(&mut self, naming: Naming<'_>, class: &Class<'_>) -> ExprId {
        let start = class.decorators.first().map_or(naming.span.start, |first| first.span.start.min(naming.span.start));
        let flags = Flags::OPEN.when(self.is_merged(naming.name)) | Flags::ABSTRACT.when(class.r#abstract);
        let naming = Naming { span: Span::new(start, naming.span.end), ..naming.flags(flags) };
        let def = self.b.open(self.head(naming, class.body.span.start));
        let itself = self.b.def(def);
        if let Some(id) = class.id.as_ref().filter(|_| class.is_expression()) {
            self.b.declare_in(&id.name, Space::VALUE | Space::TYPE, itself);
        }
        if naming.name.is_empty() {
            self.b.inherit_generics();
        }
        self.prototypes.insert(Name::of(naming.name), def);
        self.decorate(&class.decorators);
        let tags = self.tags(start);
        self.generics(class.type_parameters.as_deref());
        self.commented_generics(&tags);
        if let Some(heritage) = &class.heritage {
            let base = self.callee(&heritage.expression).0;
            self.note_base(base);
            let base = match self.tagged_type(tags.first(&["extends", "augments"])) {
                ExprId::UNKNOWN => {
                    // What is extended may be any value that `new` works on, not only a class.
                    let (instance, made) = (
                        self.instance(base, heritage.type_arguments.as_deref()),
                        self.b.op(Operation::Returned, &[base]),
                    );
                    self.b.or(instance, made)
                }
                commented => commented,
            };
            self.b.base(Relation::Inherits, base, heritage.expression.span().start);
        }
        for implemented in &class.implements {
            let named = self.type_name(&implemented.expression, Space::TYPE);
            let base = self.instance(named, implemented.type_arguments.as_deref());
            self.b.base(Relation::Implements, base, implemented.span.start);
        }
        let (this, was_top) = (self.this, std::mem::replace(&mut self.is_top, false));
        // An assignment in a method may come before the field or the accessor that it means.
        let (fields, others): (Vec<_>, Vec<_>) =
            class.body.body.iter().partition(|it| self.is_javascript && holds_data(it));
        let accessors = others.iter().filter(|it| it.method_definition_kind().is_some_and(|kind| kind.is_accessor()));
        self.accessors.extend(accessors.filter_map(|it| Some((def, Name::of(&it.static_name()?)))));
        fields.into_iter().chain(others).for_each(|element| self.class_element(element));
        (self.this, self.is_top) = (this, was_top);
        self.b.close();
        if self.is_top {
            self.note_holder(naming.name, itself);
        }
        itself
    }

    fn class_element(&mut self, element: &ClassElement<'_>) {
        let this = self.b.this();
        let is_static = element.r#static() || matches!(element, ClassElement::StaticBlock(_));
        self.this = if is_static { self.b.type_of(this) } else { this };
        match element {
            ClassElement::StaticBlock(block) => _ = self.block(&block.body),
            ClassElement::MethodDefinition(method) => self.method(method),
            ClassElement::TSIndexSignature(signature) => self.index_signature(signature),
            ClassElement::PropertyDefinition(field) => self.field(&Field {
                span: field.span,
                decorators: &field.decorators,
                key: &field.key,
                written: field.type_annotation.as_deref(),
                value: field.value.as_ref(),
                flags: member_flags(&field.key, is_static, field.accessibility),
            }),
            ClassElement::AccessorProperty(field) => self.field(&Field {
                span: field.span,
                decorators: &field.decorators,
                key: &field.key,
                written: field.type_annotation.as_deref(),
                value: field.value.as_ref(),
                flags: member_flags(&field.key, is_static, field.accessibility),
            }),
        }
    }

    fn method(&mut self, method: &MethodDefinition<'_>) {
        let (kind, reach) = match method.kind {
            MethodDefinitionKind::Constructor => (Kind::Constructor, Reach::Outside),
            MethodDefinitionKind::Method => (Kind::Method, Reach::Outside),
            MethodDefinitionKind::Get => (Kind::Property, Reach::Outside),
            MethodDefinitionKind::Set => (Kind::Property, Reach::Nowhere),
        };
        let is_abstract = method.r#type.is_abstract() || (method.optional && method.value.body.is_none());
        let flags =
            member_flags(&method.key, method.r#static, method.accessibility) | Flags::ABSTRACT.when(is_abstract);
        let naming = match self.key(&method.key) {
            Some(name) => Naming::new(kind, name, method.key.span().start, method.span).flags(flags).reach(reach),
            None => Naming::anonymous(Kind::Function, method.span),
        };
        self.member_function(naming, Callable::function(&method.value).decorated(&method.decorators));
    }

    fn member_function(&mut self, naming: Naming<'_>, function: Callable<'_, '_>) {
        if naming.kind == Kind::Property {
            self.function(naming, function, self.this);
        } else {
            self.overloadable(naming, function, self.this);
        }
    }

    fn index_signature(&mut self, signature: &TSIndexSignature<'_>) {
        let value = self.ty(&signature.type_annotation.type_annotation);
        self.bind_member(INDEXED, value, signature.r#static, true);
    }

    pub fn interface(&mut self, naming: Naming<'_>, interface: &TSInterfaceDeclaration<'_>) -> ExprId {
        // Of a class and an interface that merge, the class is the type.
        let flags = (Flags::OPEN | Flags::DECLARATION).when(self.is_merged(naming.name));
        self.b.open(self.head(naming.flags(flags), interface.body.span.start));
        self.interface_contents(interface);
        self.b.close()
    }

    pub fn interface_contents(&mut self, interface: &TSInterfaceDeclaration<'_>) {
        self.generics(interface.type_parameters.as_deref());
        for extended in &interface.extends {
            let named = self.type_name(&extended.type_name, Space::TYPE);
            let base = self.instance(named, extended.type_arguments.as_deref());
            self.b.base(Relation::Inherits, base, extended.span.start);
        }
        let this = self.b.this();
        let outer = std::mem::replace(&mut self.this, this);
        self.signatures(&interface.body.body);
        self.this = outer;
    }

    /// The members of an interface or of an object type.
    pub fn signatures(&mut self, signatures: &[TSSignature<'_>]) {
        for signature in signatures {
            match signature {
                TSSignature::TSIndexSignature(signature) => self.index_signature(signature),
                TSSignature::TSPropertySignature(property) => self.property_signature(property),
                TSSignature::TSCallSignatureDeclaration(call) => {
                    let (generics, result) = (call.type_parameters.as_deref(), call.return_type.as_deref());
                    self.call_signature(
                        Callable::signature(call.span, generics, &call.params, result)
                            .with_this(call.this_param.as_deref()),
                    );
                }
                TSSignature::TSConstructSignatureDeclaration(new) => {
                    let (generics, result) = (new.type_parameters.as_deref(), new.return_type.as_deref());
                    self.call_signature(Callable::signature(new.span, generics, &new.params, result));
                }
                TSSignature::TSMethodSignature(method) => {
                    let Some(name) = self.key(&method.key) else { continue };
                    let (kind, reach) = match method.kind {
                        TSMethodSignatureKind::Method => (Kind::Method, Reach::Outside),
                        TSMethodSignatureKind::Get => (Kind::Property, Reach::Outside),
                        TSMethodSignatureKind::Set => (Kind::Property, Reach::Nowhere),
                    };
                    let naming = Naming::new(kind, name, method.key.span().start, method.span).flags(Flags::ABSTRACT);
                    let (generics, result) = (method.type_parameters.as_deref(), method.return_type.as_deref());
                    let signature = Callable::signature(method.span, generics, &method.params, result);
                    self.member_function(naming.reach(reach), signature);
                }
            }
        }
    }

    fn call_signature(&mut self, signature: Callable<'_, '_>) {
        let function = self.function_type(signature);
        self.bind_member(Name::CALL, function, false, true);
    }
}
