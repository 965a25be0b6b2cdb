//! Variable declarations and destructuring.

use super::assignments::Holder;
use super::collections::Place;
use super::functions::Callable;
use super::imports::is_required;
use super::walker::{Naming, Walker};
use graphify_facts::{Expr, ExprId, Kind, Name, Reach, Relation};
use oxc_ast::ast::{BindingIdentifier, BindingPattern, Expression, VariableDeclaration, VariableDeclarator};
use oxc_span::{GetSpan, Span};

/// What the names in a pattern become.
#[derive(Clone, Copy)]
pub(super) enum Binding {
    Local,
    /// Locals that may have been declared before, as with `var`.
    Repeatable,
    /// Top-level variables of this kind, in the declaration at this span.
    Definition(Kind, Span, Reach),
    /// Other names for what a `require` gives.
    Import(Reach),
}

/// A call, awaited or not, whose arguments are neither functions nor objects, which may hold some.
fn is_plain_call(value: &Expression<'_>) -> bool {
    let value = if let Expression::AwaitExpression(awaiting) = value { &awaiting.argument } else { value };
    let Expression::CallExpression(call) = value else { return false };
    let defines = |it: &Expression<'_>| Callable::of(it).is_some() || matches!(it, Expression::ObjectExpression(_));
    !call.arguments.iter().filter_map(|argument| argument.as_expression()).any(defines)
}

impl Walker<'_, '_> {
    pub fn variables(&mut self, variables: &VariableDeclaration<'_>, whole: Span, reach: Reach) {
        let kind = if variables.kind.is_const() { Kind::Constant } else { Kind::Variable };
        for (index, variable) in variables.declarations.iter().enumerate() {
            let span = Span::new(if index == 0 { whole.start } else { variable.span.start }, variable.span.end);
            let binding = match &variable.init {
                _ if !self.is_top && variables.kind.is_var() => Binding::Repeatable,
                _ if !self.is_top => Binding::Local,
                Some(init) if is_required(init) => Binding::Import(reach),
                _ => Binding::Definition(kind, span, reach),
            };
            match (&variable.id, binding) {
                (_, Binding::Import(_)) | (BindingPattern::ObjectPattern(_) | BindingPattern::ArrayPattern(_), _) => {
                    let written = self.variable_type(variable, span);
                    let value = self.initialiser(variable.init.as_ref(), written);
                    let value = self.as_written(written, value);
                    self.pattern(&variable.id, value, binding);
                }
                (BindingPattern::BindingIdentifier(id), _) => {
                    let naming = Naming::new(kind, &id.name, id.span.start, span);
                    self.variable(naming.reach(if self.is_top { reach } else { Reach::Nowhere }), variable, binding);
                }
                (BindingPattern::AssignmentPattern(_), _) => {}
            }
        }
    }

    fn variable_type(&mut self, variable: &VariableDeclarator<'_>, span: Span) -> ExprId {
        match &variable.type_annotation {
            Some(written) => self.ty(&written.type_annotation),
            None => self.commented_type(span.start),
        }
    }

    /// The value of an initialiser, in a place of the type `written`.
    pub fn initialiser(&mut self, init: Option<&Expression<'_>>, written: ExprId) -> ExprId {
        let value = init.map_or(ExprId::NOTHING, |init| self.expression(init));
        if written.is_known() {
            self.expect(value, |_| written);
        }
        value
    }

    fn variable(&mut self, naming: Naming<'_>, variable: &VariableDeclarator<'_>, binding: Binding) {
        let init = variable.init.as_ref();
        let definition = match (&variable.type_annotation, init.and_then(Callable::of)) {
            (Some(_), Some(_)) => Some(self.held(Naming { kind: Kind::Function, ..naming }, variable)),
            (None, _) => init.and_then(|init| self.definition(Naming { kind: Kind::Function, ..naming }, init)),
            (Some(_), None) => None,
        };
        if let Some(value) = definition {
            return if self.is_top {
                self.note_holder(naming.name, value)
            } else {
                self.local(naming.name, value, binding)
            };
        }
        if let Some(holder @ (Holder::Prototype(_) | Holder::Exports)) = init.and_then(|init| self.holder(init)) {
            self.holders.insert(Name::of(naming.name), holder);
        }
        if self.is_top {
            self.held(naming, variable);
            return;
        }
        let written = self.variable_type(variable, naming.span);
        let value = self.initialiser(init, written);
        if written.is_known() {
            let value = self.b.sourced(written, value);
            self.b.declare_typed(naming.name, written, value);
        } else if init.is_some() || !matches!(binding, Binding::Repeatable) || !self.b.is_own_local(naming.name) {
            self.note_collection(Place::Local(value), self.b.current(), init);
            self.local(naming.name, value, binding);
        }
    }

    /// A variable with a node. A function with a written type is one too, since that type decides what a call gives.
    fn held(&mut self, naming: Naming<'_>, variable: &VariableDeclarator<'_>) -> ExprId {
        let init = variable.init.as_ref();
        let end = init.map_or(naming.span.end, |init| Callable::of(init).map_or(init.span().start, |f| f.body_start()));
        // In a component, `const today = useForecast()` runs as it is set up, so that call is the component's.
        let is_set_up = self.is_top && self.is_component() && variable.type_annotation.is_none();
        let set_up = init.filter(|&init| is_set_up && is_plain_call(init)).map(|init| self.expression(init));
        let def = self.b.open(self.head(naming, end));
        if !self.is_top {
            let itself = self.b.def(def);
            self.b.declare(naming.name, itself);
        }
        let written = self.variable_type(variable, naming.span);
        self.b.typed(written);
        let value = set_up.unwrap_or_else(|| self.initialiser(init, written));
        let meaning = self.b.close();
        let held = self.b.def_mut(def);
        held.inferred = value;
        if naming.kind == Kind::Function {
            held.kind = Kind::Variable;
        } else if !written.is_known() {
            self.note_holder(naming.name, value);
            self.note_collection(Place::Variable(Name::of(naming.name)), def, init);
            if naming.kind == Kind::Variable && (self.is_javascript || value == ExprId::NOTHING) {
                self.evolving.insert(Name::of(naming.name), def);
            }
        }
        meaning
    }

    fn local(&mut self, name: &str, value: ExprId, binding: Binding) {
        if matches!(binding, Binding::Repeatable) && self.b.is_own_local(name) {
            self.b.assign(name, value);
        } else {
            self.b.declare(name, value);
        }
    }

    /// Binds the names in `pattern` to the parts of `value`.
    pub fn pattern(&mut self, pattern: &BindingPattern<'_>, value: ExprId, binding: Binding) {
        self.nested(pattern.span(), |walker| match pattern {
            BindingPattern::BindingIdentifier(id) => walker.bind_name(id, value, binding),
            BindingPattern::AssignmentPattern(defaulted) => {
                let value = walker.defaulted(value, &defaulted.right);
                walker.pattern(&defaulted.left, value, binding);
            }
            BindingPattern::ObjectPattern(object) => {
                for property in &object.properties {
                    let part = match (walker.key(&property.key), binding) {
                        (Some(name), Binding::Import(_)) => walker.b.imported(value, name),
                        (Some(name), _) => walker.property_read(value, name, property.key.span().start),
                        (None, _) => ExprId::UNKNOWN,
                    };
                    walker.pattern(&property.value, part, binding);
                }
                object.rest.iter().for_each(|rest| walker.pattern(&rest.argument, value, binding));
            }
            BindingPattern::ArrayPattern(array) => {
                for (index, element) in array.elements.iter().enumerate() {
                    let item = walker.b.item(value, index);
                    element.iter().for_each(|element| walker.pattern(element, item, binding));
                }
                array.rest.iter().for_each(|rest| walker.pattern(&rest.argument, value, binding));
            }
        });
    }

    /// `value`, or `default` where nothing is known of it.
    pub fn defaulted(&mut self, value: ExprId, default: &Expression<'_>) -> ExprId {
        let default = self.initialiser(Some(default), value);
        self.b.or(value, default)
    }

    fn bind_name(&mut self, id: &BindingIdentifier<'_>, value: ExprId, binding: Binding) {
        match binding {
            Binding::Local | Binding::Repeatable => self.local(&id.name, value, binding),
            Binding::Import(reach) => {
                if matches!(self.b.expr(value), Expr::Import { .. } | Expr::Member { .. }) {
                    self.b.site(Relation::ImportsFrom, value, id.span.start);
                }
                self.note_module(&id.name, value);
                self.b.import(Name::of(&id.name), value, reach);
            }
            Binding::Definition(kind, span, reach) => {
                let naming = Naming::new(kind, &id.name, id.span.start, span).reach(reach);
                let def = self.b.open(self.head(naming, span.start).signature(id.span.start..id.span.end));
                self.b.close();
                self.b.def_mut(def).inferred = value;
            }
        }
    }
}
