//! Assignments, and the definitions that JavaScript makes with them: exports, prototypes, and properties that are added
//! to `this`, to objects and to functions.

use super::collections::Place;
use super::functions::Callable;
use super::imports::is_module_exports;
use super::vocabulary::{ADDS_EXPORTS, EXPORTS, EXPRESSION, INDEXED, Operation, PATCHED, SCRIPTS};
use super::walker::{Naming, Walker};
use graphify_facts::{DefId, Entry, Expr, ExprId, Flags, Head, Kind, Name, Reach, Relation, Space};
use oxc_ast::ast::{
    AssignmentExpression, AssignmentOperator, AssignmentTarget, AssignmentTargetMaybeDefault, AssignmentTargetProperty,
    CallExpression, Expression, Function, IdentifierReference, MemberExpression, SimpleAssignmentTarget, Statement,
};
use oxc_span::{GetSpan, Span};
use std::rc::Rc;

/// Where an assignment to a property puts its member.
#[derive(Clone)]
pub(super) enum Holder {
    Exports,
    /// The prototype of the class of this name.
    Prototype(Rc<str>),
    /// The class of this name itself, which is declared further down.
    Statics(Rc<str>),
    /// The entries of an object literal, a class or a function.
    Scope {
        def: DefId,
        is_static: bool,
    },
}

/// The `A` of `A.prototype`.
fn prototype_owner<'n>(member: &'n MemberExpression<'_>) -> Option<&'n str> {
    match (member.object(), member.static_property_name()) {
        (Expression::Identifier(class), Some("prototype")) => Some(&class.name),
        _ => None,
    }
}

/// The function whose prototype a statement sets or adds to.
pub(super) fn assigned_prototype<'n>(statement: &'n Expression<'_>) -> Option<&'n str> {
    let member = match statement {
        Expression::AssignmentExpression(assignment) => assignment.left.as_member_expression()?,
        Expression::CallExpression(call) if call.callee_name() == Some("inherits") => {
            return Some(&call.arguments.first()?.as_expression()?.get_identifier_reference()?.name);
        }
        Expression::CallExpression(call) => call.arguments.first()?.as_member_expression()?,
        _ => return None,
    };
    prototype_owner(member).or_else(|| prototype_owner(member.object().as_member_expression()?))
}

/// Whether a function sets up a `this`, as a constructor does.
pub(super) fn assigns_to_this(function: &Function<'_>) -> bool {
    function.body.iter().flat_map(|body| &body.statements).any(|statement| {
        matches!(statement, Statement::ExpressionStatement(statement)
            if matches!(&statement.expression, Expression::AssignmentExpression(assignment)
                if assignment.left.as_member_expression().is_some_and(|it| matches!(it.object(), Expression::ThisExpression(_)))))
    })
}

impl Walker<'_, '_> {
    /// Remembers that properties assigned to the top-level `name` belong to `value`.
    pub fn note_holder(&mut self, name: &str, value: ExprId) {
        if let Some(holder) = self.holder_of(value) {
            self.holders.insert(Name::of(name), holder);
        }
    }

    fn holder_of(&self, value: ExprId) -> Option<Holder> {
        match self.b.expr(value) {
            Expr::Def(DefId::FILE) => Some(Holder::Exports),
            Expr::Def(def) => Some(Holder::Scope { def, is_static: true }),
            Expr::This(def) if self.is_javascript => Some(Holder::Scope { def, is_static: false }),
            Expr::Instance { of, .. } if self.is_javascript => match self.b.expr(of) {
                Expr::Def(def) => Some(Holder::Scope { def, is_static: false }),
                _ => None,
            },
            Expr::Name { name, .. } => self.holders.get(&name).cloned(),
            _ => None,
        }
    }

    pub fn holder(&mut self, object: &Expression<'_>) -> Option<Holder> {
        match object {
            Expression::Identifier(name) if name.name == "exports" => Some(Holder::Exports),
            Expression::Identifier(name) if matches!(name.name.as_str(), "window" | "globalThis") => {
                let is_script = self.b.facts().def(DefId::FILE).shared == SCRIPTS;
                is_script.then_some(Holder::Scope { def: DefId::FILE, is_static: false })
            }
            // A function can be given members above its declaration.
            Expression::Identifier(name) if self.is_undeclared_class(&name.name) => {
                Some(Holder::Statics(name.name.as_str().into()))
            }
            Expression::Identifier(_) | Expression::ThisExpression(_) => {
                let value = self.path(object);
                let aliased = match (object, self.b.expr(value)) {
                    (Expression::Identifier(name), Expr::Member { .. }) => self.holders.get(&Name::of(&name.name)),
                    _ => None,
                };
                aliased.cloned().or_else(|| self.holder_of(value))
            }
            _ => {
                let member = object.as_member_expression()?;
                let prototype = prototype_owner(member).map(|class| Holder::Prototype(class.into()));
                prototype.or(is_module_exports(member).then_some(Holder::Exports))
            }
        }
    }

    fn is_undeclared_class(&self, name: &str) -> bool {
        let name = Name::of(name);
        self.is_top && self.siblings.constructors.contains(&name) && !self.holders.contains_key(&name)
    }

    pub fn assignment(&mut self, assignment: &AssignmentExpression<'_>) -> ExprId {
        let AssignmentExpression { left, right, operator, span, .. } = assignment;
        let replaces = operator.is_assign() || operator.is_logical();
        match left.as_member_expression() {
            Some(member) if replaces => self.member_assignment(member, right, *span),
            _ if replaces => {
                let value = self.expression(right);
                let before = match left {
                    AssignmentTarget::AssignmentTargetIdentifier(name) if operator.is_logical() => {
                        self.b.name(&name.name, Space::VALUE)
                    }
                    _ => ExprId::NOTHING,
                };
                let value = self.b.union(&[before, value]);
                self.assign(left, value);
                value
            }
            _ => {
                let before = left.as_simple_assignment_target().map_or(ExprId::UNKNOWN, |target| self.update(target));
                let (added, result) = (self.expression(right), self.b.builtin("Object", &[]));
                // `url += "/items"` makes a longer text of the same type.
                if let (AssignmentTarget::AssignmentTargetIdentifier(name), AssignmentOperator::Addition) =
                    (left, operator)
                    && self.b.is_local(&name.name)
                {
                    let longer = self.b.concat(&[before, added], result);
                    self.b.refine(&name.name, longer);
                }
                result
            }
        }
    }

    /// Marks a variable or a member that is read and written, as by `++`. Gives what it held.
    pub fn update(&mut self, target: &SimpleAssignmentTarget<'_>) -> ExprId {
        match (target, target.as_member_expression()) {
            (SimpleAssignmentTarget::AssignmentTargetIdentifier(name), _) => {
                self.b.read(&name.name, Space::VALUE, name.span.start)
            }
            (_, Some(member)) => self.member_write(member),
            _ => target.get_expression().map_or(ExprId::UNKNOWN, |cast| self.expression(cast)),
        }
    }

    /// Marks a member that is written to, and its setter if it has one.
    fn member_write(&mut self, member: &MemberExpression<'_>) -> ExprId {
        let target = self.member_read(member);
        if let Some((name, at)) = self.member_name(member) {
            let of = self.path(member.object());
            if of.is_known() {
                let name = self.b.intern(Expr::Str(Name::of(name)));
                let setter = self.b.op(Operation::SetterOf, &[of, name]);
                self.b.reference(setter, at);
            }
        }
        target
    }

    fn member_assignment(&mut self, member: &MemberExpression<'_>, right: &Expression<'_>, span: Span) -> ExprId {
        if is_module_exports(member) {
            let class = right.get_identifier_reference().map(|it| it.name.as_str());
            self.exported_class =
                class.filter(|it| self.siblings.constructors.contains(&Name::of(it))).map(String::from);
            return self.export_value(EXPORTS, right, span);
        }
        if let Some(class) = prototype_owner(member) {
            return self.extend_prototype(class, span, |walker| walker.replace_prototype(right));
        }
        let holder = self.holder(member.object());
        let symbol = || match member {
            MemberExpression::ComputedMemberExpression(it) => {
                Some((self.symbol_key(&it.expression)?, it.expression.span().start))
            }
            _ => None,
        };
        let Some((name, at)) = self.member_name(member).or_else(symbol) else {
            let value = self.plain_assignment(member, right);
            if let (Some(Holder::Scope { def: scope, is_static: false }), None) = (holder, Callable::of(right)) {
                self.b.bind(Entry { scope, ..self.b.entry(INDEXED, Space::VALUE, value) });
            }
            return value;
        };
        let naming = Naming::new(Kind::Function, name, at, span).reach(Reach::Nowhere);
        let (scope, is_static) = match holder {
            Some(Holder::Prototype(class)) if self.is_first_parameter(&class) => {
                return self.patch(&class, naming, right);
            }
            Some(Holder::Statics(class)) => {
                return self.extend_prototype(&class, span, |walker| {
                    let this = walker.b.name(&class, Space::VALUE);
                    let value = walker.property_value(naming, right, this);
                    walker.bind_member(Name::of(name), value, true, false);
                    value
                });
            }
            Some(Holder::Prototype(class)) => {
                return self.extend_prototype(&class, span, |walker| {
                    let this = walker.b.this();
                    let value = walker.property_value(Naming { kind: Kind::Method, ..naming }, right, this);
                    walker.bind_member(Name::of(name), value, false, false);
                    if Callable::of(right).is_none() {
                        walker.give_receiver(value, this);
                    }
                    value
                });
            }
            Some(Holder::Exports) => {
                let file = self.b.def_mut(DefId::FILE);
                file.flags |= ADDS_EXPORTS;
                (DefId::FILE, false)
            }
            Some(Holder::Scope { def, .. }) if self.accessors.contains(&(def, Name::of(name))) => {
                return self.plain_assignment(member, right);
            }
            Some(Holder::Scope { def, is_static }) => (def, is_static),
            None if self.is_top && Callable::of(right).is_some() => {
                let this = self.expression(member.object());
                return self.within_name_of(member.object(), |walker| walker.property_value(naming, right, this));
            }
            None => return self.plain_assignment(member, right),
        };
        let written = self.commented_type(span.start);
        let value = if scope == DefId::FILE {
            let this = self.b.def(scope);
            self.wrapped_function(naming, right).unwrap_or_else(|| self.property_value(naming, right, this))
        } else {
            let this = self.expression(member.object());
            self.within_name_of(member.object(), |walker| walker.property_value(naming, right, this))
        };
        if let Some(class) = self.exported_class.clone().filter(|_| scope == DefId::FILE) {
            self.extend_prototype(&class, span, |walker| {
                walker.bind_member(Name::of(name), value, true, false);
                value
            });
        }
        // `this.run = this.run.bind(this)` leaves the method what it is.
        if self.rebinds(value, Name::of(name)) {
            return value;
        }
        let is_data = !is_static
            && !matches!(self.b.facts().def(scope).kind, Kind::Struct | Kind::File)
            && Callable::of(right).is_none();
        if let Some(field) = is_data.then(|| self.assign_field(scope, naming, written, value)).flatten() {
            let class = self.class_of(scope);
            self.note_collection(Place::Field(class, Name::of(name)), field, Some(right));
            self.member_write(member);
        } else {
            self.note_collection(Place::Entry(scope, Name::of(name)), scope, Some(right));
            let entry = self.b.entry(Name::of(name), Space::ALL, if written.is_known() { written } else { value });
            self.b.bind(Entry { scope, reach: Reach::Outside, is_static, declared: written.is_known(), ..entry });
        }
        value
    }

    /// An assignment that defines nothing.
    fn plain_assignment(&mut self, member: &MemberExpression<'_>, right: &Expression<'_>) -> ExprId {
        let target = self.member_write(member);
        let value = match right {
            Expression::FunctionExpression(function) => {
                let this = self.path(member.object());
                self.closure(Callable::function(function), this)
            }
            _ => self.expression(right),
        };
        self.expect(value, |_| target);
        match self.member_name(member) {
            Some((name, _)) => self.store(member.object(), name, target, value),
            None => {
                let table = self.path(member.object());
                self.b.fills(table, value);
            }
        }
        value
    }

    fn rebinds(&self, value: ExprId, property: Name) -> bool {
        let Some(operands) = self.b.facts().operands(value, Operation::Bound) else { return false };
        let bound = operands.first().map(|&bound| self.b.expr(bound));
        matches!(bound, Some(Expr::Member { name, .. }) if name == property)
    }

    /// The value of a property, which is a definition if it is a function or a class.
    fn property_value(&mut self, naming: Naming<'_>, value: &Expression<'_>, this: ExprId) -> ExprId {
        match Callable::of(value) {
            Some(function) if !self.siblings.constructors.contains(&Name::of(naming.name)) => {
                let def = self.function(naming.flags(EXPRESSION), function, this);
                self.b.def(def)
            }
            _ => self.definition(naming, value).unwrap_or_else(|| self.expression(value)),
        }
    }

    /// Walks definitions whose qualified names start with the variable `object`.
    fn within_name_of(&mut self, object: &Expression<'_>, walk: impl FnOnce(&mut Self) -> ExprId) -> ExprId {
        let (Expression::Identifier(name), true) = (object, self.is_top) else { return walk(self) };
        let head = Head::new(Kind::Variable, &name.name, name.span.start, 0..0);
        self.b.open(head.flags(Flags::HIDDEN).reach(Reach::Nowhere));
        let value = walk(self);
        self.b.close();
        value
    }

    fn extend_prototype(&mut self, class: &str, span: Span, fill: impl FnOnce(&mut Self) -> ExprId) -> ExprId {
        let named = self.b.name(class, Space::VALUE);
        let instance = self.b.instance(named, &[]);
        self.b.open(Head::new(Kind::Extension, class, span.start, span.start..span.end));
        self.b.typed(instance);
        let value = fill(self);
        self.b.close();
        value
    }

    fn is_first_parameter(&mut self, name: &str) -> bool {
        let value = self.b.name(name, Space::VALUE);
        self.b.expr(value) == Expr::Param { def: self.b.current(), index: 0 }
    }

    /// `Target.prototype.log = ...` in `function addLog(Target)`. The classes that it is called with inherit that.
    fn patch(&mut self, class: &str, naming: Naming<'_>, value: &Expression<'_>) -> ExprId {
        let class = self.b.name(class, Space::VALUE);
        let (this, mut member) = (self.b.instance(class, &[]), ExprId::UNKNOWN);
        let added = self.anonymous_object(naming.span, |walker| {
            member = walker.property_value(Naming { kind: Kind::Method, ..naming }, value, this);
            walker.bind_member(Name::of(naming.name), member, false, false);
        });
        self.b.bind(Entry { reach: Reach::Inside, ..self.b.entry(PATCHED, Space::VALUE, added) });
        member
    }

    /// Any top-level call with one of the file's classes, such as `addLog(Job)`, may patch it. Only its callee can tell.
    pub fn patching_call(&mut self, call: &CallExpression<'_>, callee: ExprId) {
        let first = call.arguments.first().and_then(|first| first.as_expression()?.get_identifier_reference());
        let is_class = |name: &&str| self.prototypes.contains_key(&Name::of(name));
        if let Some(class) =
            first.map(|it| it.name.as_str()).filter(|_| self.is_top && self.is_javascript).filter(is_class)
        {
            self.extend_prototype(class, call.span, |walker| {
                let added = walker.b.op(Operation::Patches, &[callee]);
                walker.b.bound(added);
                added
            });
        }
    }

    /// Gives the current extension the members of a literal, or the base that any other value is.
    fn replace_prototype(&mut self, prototype: &Expression<'_>) -> ExprId {
        match prototype {
            Expression::ObjectExpression(object) => _ = self.properties(object),
            _ => {
                let base = created_from(prototype).unwrap_or(prototype);
                let value = self.expression(base);
                self.b.base(Relation::Inherits, value, base.span().start);
            }
        }
        self.b.this()
    }

    /// The value of a call that does the work of a declaration, such as `Object.create` or `util.inherits`.
    pub fn defining_call(&mut self, call: &CallExpression<'_>) -> Option<ExprId> {
        let argument = |index: usize| call.arguments.get(index)?.as_expression();
        let is = |name| call.callee.is_specific_member_access("Object", name);
        if is("create") && call.arguments.len() == 1 {
            let base = self.expression(argument(0)?);
            return Some(self.anonymous_object(call.span, |walker| walker.b.bound(base)));
        }
        let (target, source) = (argument(0)?, argument(1).filter(|_| call.arguments.len() == 2)?);
        if is("assign") && self.is_top && matches!(self.holder(target), Some(Holder::Exports)) {
            let members = self.expression(source);
            self.b.import(Name::GLOB, members, Reach::Outside);
            return Some(members);
        }
        if is("assign") || is("setPrototypeOf") {
            let class = prototype_owner(target.as_member_expression()?)?;
            return Some(self.extend_prototype(class, call.span, |walker| walker.replace_prototype(source)));
        }
        if let (Some("inherits"), Expression::Identifier(class), true) =
            (call.callee_name(), target, self.is_javascript)
        {
            self.extend_prototype(&class.name, call.span, |walker| {
                let base = walker.path(source);
                let base = walker.b.instance(base, &[]);
                walker.b.base(Relation::Inherits, base, source.span().start);
                base
            });
        }
        None
    }

    /// Assigns to a variable, or to the variables of a pattern.
    pub fn assign(&mut self, target: &AssignmentTarget<'_>, value: ExprId) {
        self.nested(target.span(), |walker| match target {
            AssignmentTarget::AssignmentTargetIdentifier(name) => walker.assign_name(name, value),
            AssignmentTarget::ArrayAssignmentTarget(array) => {
                for (index, element) in array.elements.iter().enumerate() {
                    let item = walker.b.item(value, index);
                    element.iter().for_each(|element| walker.assign_part(element, item));
                }
                array.rest.iter().for_each(|rest| walker.assign(&rest.target, value));
            }
            AssignmentTarget::ObjectAssignmentTarget(object) => {
                object.properties.iter().for_each(|property| walker.assign_property(property, value));
                object.rest.iter().for_each(|rest| walker.assign(&rest.target, value));
            }
            _ => target.as_simple_assignment_target().into_iter().for_each(|target| _ = walker.update(target)),
        });
    }

    fn assign_property(&mut self, property: &AssignmentTargetProperty<'_>, of: ExprId) {
        match property {
            AssignmentTargetProperty::AssignmentTargetPropertyIdentifier(short) => {
                let part = self.property_read(of, &short.binding.name, short.span.start);
                let part = short.init.as_ref().map_or(part, |default| self.defaulted(part, default));
                self.assign_name(&short.binding, part);
            }
            AssignmentTargetProperty::AssignmentTargetPropertyProperty(long) => {
                let part =
                    self.key(&long.name).map_or(ExprId::UNKNOWN, |key| self.property_read(of, key, long.span.start));
                self.assign_part(&long.binding, part);
            }
        }
    }

    fn assign_part(&mut self, part: &AssignmentTargetMaybeDefault<'_>, value: ExprId) {
        if let AssignmentTargetMaybeDefault::AssignmentTargetWithDefault(defaulted) = part {
            let value = self.defaulted(value, &defaulted.init);
            self.assign(&defaulted.binding, value);
        } else if let Some(target) = part.as_assignment_target() {
            self.assign(target, value);
        }
    }

    fn assign_name(&mut self, name: &IdentifierReference<'_>, value: ExprId) {
        // A local with a written type keeps that type, to which assigning nothing known brings it back.
        if self.b.assign(&name.name, ExprId::UNKNOWN) {
            match self.b.name(&name.name, Space::VALUE) {
                ExprId::UNKNOWN => _ = self.b.assign(&name.name, value),
                written => self.expect(value, |_| written),
            }
            return;
        }
        let variable = self.b.read(&name.name, Space::VALUE, name.span.start);
        match self.evolving.get(&Name::of(&name.name)) {
            Some(&def) => self.b.widen(def, value),
            None => self.expect(value, |_| variable),
        }
    }
}

/// The `base` of `Object.create(base)`.
fn created_from<'n, 'a>(value: &'n Expression<'a>) -> Option<&'n Expression<'a>> {
    let Expression::CallExpression(call) = value else { return None };
    call.arguments.first().filter(|_| call.callee.is_specific_member_access("Object", "create"))?.as_expression()
}
