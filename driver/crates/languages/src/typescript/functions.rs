//! Functions of every form: declarations, methods, closures, overloads and function types.

use super::jsdoc::Tags;
use super::variables::Binding;
use super::vocabulary::{ASSERTS, EXPRESSION, Operation, THIS};
use super::walker::{Naming, Walker};
use graphify_facts::{DefId, Entry, Expr, ExprId, Flags, Kind, Name, Passing, Reach, Space};
use oxc_ast::ast::{
    ArrowFunctionBody, BindingIdentifier, Decorator, Expression, FormalParameter, FormalParameters, Function,
    FunctionBody, Statement, TSAccessibility, TSFunctionType, TSThisParameter, TSType, TSTypeAnnotation,
    TSTypeParameterDeclaration,
};
use oxc_span::{GetSpan, Span};

#[derive(Clone, Copy)]
enum Body<'n, 'a> {
    Missing,
    Block(&'n FunctionBody<'a>),
    Value(&'n Expression<'a>),
}

/// What the forms of function have in common.
#[derive(Clone, Copy)]
pub(super) struct Callable<'n, 'a> {
    pub span: Span,
    /// The name by which a function expression can call itself.
    pub id: Option<&'n BindingIdentifier<'a>>,
    generics: Option<&'n TSTypeParameterDeclaration<'a>>,
    this: Option<&'n TSThisParameter<'a>>,
    params: &'n FormalParameters<'a>,
    result: Option<&'n TSTypeAnnotation<'a>>,
    body: Body<'n, 'a>,
    returns: Returns,
    is_arrow: bool,
    decorators: &'n [Decorator<'a>],
}

/// How the current function wraps what it returns.
#[derive(Clone, Copy, Default)]
pub(super) struct Returns {
    is_async: bool,
    is_generator: bool,
}

/// Signatures of one function, which share one node.
pub(super) struct Overloads {
    of: (DefId, Name, bool),
    signatures: Vec<DefId>,
    doc: String,
}

impl<'n, 'a> Callable<'n, 'a> {
    pub fn signature(
        span: Span,
        generics: Option<&'n TSTypeParameterDeclaration<'a>>,
        params: &'n FormalParameters<'a>,
        result: Option<&'n TSTypeAnnotation<'a>>,
    ) -> Self {
        let (body, returns) = (Body::Missing, Returns::default());
        Self { span, id: None, generics, this: None, params, result, body, returns, is_arrow: false, decorators: &[] }
    }

    pub fn decorated(self, decorators: &'n [Decorator<'a>]) -> Self {
        Self { decorators, ..self }
    }

    pub fn with_this(self, this: Option<&'n TSThisParameter<'a>>) -> Self {
        Self { this, ..self }
    }

    pub fn function_type(f: &'n TSFunctionType<'a>) -> Self {
        Self::signature(f.span, f.type_parameters.as_deref(), &f.params, Some(&f.return_type))
            .with_this(f.this_param.as_deref())
    }

    pub fn function(f: &'n Function<'a>) -> Self {
        Self {
            id: f.id.as_ref().filter(|_| f.is_expression()),
            this: f.this_param.as_deref(),
            body: f.body.as_deref().map_or(Body::Missing, Body::Block),
            returns: Returns { is_async: f.r#async, is_generator: f.generator },
            ..Self::signature(f.span, f.type_parameters.as_deref(), &f.params, f.return_type.as_deref())
        }
    }

    /// The function that an expression is, under any parentheses and casts.
    pub fn of(expression: &'n Expression<'a>) -> Option<Self> {
        match expression.get_inner_expression() {
            Expression::FunctionExpression(function) => Some(Self::function(function)),
            Expression::ArrowFunctionExpression(f) => Some(Self {
                body: match &f.body {
                    ArrowFunctionBody::FunctionBody(block) => Body::Block(block),
                    value => value.as_expression().map_or(Body::Missing, Body::Value),
                },
                returns: Returns { is_async: f.r#async, is_generator: false },
                is_arrow: true,
                ..Self::signature(f.span, f.type_parameters.as_deref(), &f.params, f.return_type.as_deref())
            }),
            _ => None,
        }
    }

    /// Whether it is declared with `asserts`, or starts with `if (!first) throw`.
    fn asserts(&self) -> bool {
        if let Some(TSType::TSTypePredicate(predicate)) = self.result.map(|result| &result.type_annotation) {
            return predicate.asserts;
        }
        let Body::Block(body) = self.body else { return false };
        let [Statement::IfStatement(check), ..] = &body.statements[..] else { return false };
        let first = self.params.items.first().and_then(|param| param.pattern.get_binding_identifier());
        let fails = matches!((&check.test, first), (Expression::UnaryExpression(not), Some(first))
            if not.operator.is_not() && not.argument.is_specific_id(&first.name));
        let last = match &check.consequent {
            Statement::BlockStatement(block) => block.body.last(),
            only => Some(only),
        };
        fails && matches!(last, Some(Statement::ThrowStatement(_)))
    }

    /// The name of its first parameter, unless that is a pattern.
    pub fn first_parameter(&self) -> Option<&'n str> {
        Some(self.params.items.first()?.pattern.get_binding_identifier()?.name.as_str())
    }

    pub fn body_start(&self) -> u32 {
        match self.body {
            Body::Missing => self.span.end,
            Body::Block(block) => block.span.start,
            Body::Value(value) => value.span().start,
        }
    }
}

impl Walker<'_, '_> {
    /// Defines the function or class that `value` is under a name. Gives nothing for any other value.
    pub fn definition(&mut self, naming: Naming<'_>, value: &Expression<'_>) -> Option<ExprId> {
        if let Expression::ClassExpression(class) = value.get_inner_expression() {
            return Some(self.class(Naming { kind: Kind::Class, ..naming }, class));
        }
        let def = self.function_or_constructor(naming, Callable::of(value)?);
        Some(self.b.def(def))
    }

    pub fn function_declaration(&mut self, naming: Naming<'_>, function: &Function<'_>) -> ExprId {
        let def = self.function_or_constructor(naming, Callable::function(function));
        let value = self.b.def(def);
        if self.is_top {
            self.note_holder(naming.name, value);
        }
        value
    }

    fn function_or_constructor(&mut self, naming: Naming<'_>, function: Callable<'_, '_>) -> DefId {
        if function.is_arrow || !self.siblings.constructors.contains(&Name::of(naming.name)) {
            return self.overloadable(naming, function, ExprId::UNKNOWN);
        }
        let class = self.b.open(self.head(Naming { kind: Kind::Class, ..naming }, function.body_start()));
        self.prototypes.insert(Name::of(naming.name), class);
        let (this, itself) = (self.b.this(), self.b.def(class));
        self.b.declare(naming.name, itself);
        let constructor = Naming::new(Kind::Constructor, "", naming.at, naming.span).flags(Flags::HIDDEN);
        self.function(constructor, Callable { id: None, ..function }, this);
        self.b.close();
        class
    }

    /// A function that stands where no name is given to it.
    pub fn closure(&mut self, function: Callable<'_, '_>, this: ExprId) -> ExprId {
        if let Some(handler) = self.handler(function, this) {
            return handler;
        }
        let naming = match function.id {
            Some(id) => Naming::new(Kind::Function, &id.name, id.span.start, function.span).flags(EXPRESSION),
            None => Naming::anonymous(Kind::Function, function.span),
        };
        let def = self.function(naming.reach(Reach::Nowhere), function, this);
        self.b.def(def)
    }

    pub fn function_type(&mut self, signature: Callable<'_, '_>) -> ExprId {
        let naming = Naming::anonymous(Kind::Function, signature.span).flags(Flags::ABSTRACT);
        let def = self.function(naming, signature, self.this);
        self.b.def(def)
    }

    /// A function that may be one of several signatures. Callers see the signatures, and all have the node of the
    /// implementation, or of the first where there is none.
    pub fn overloadable(&mut self, naming: Naming<'_>, function: Callable<'_, '_>, this: ExprId) -> DefId {
        let of = (self.b.current(), Name::of(naming.name), naming.flags.has(Flags::STATIC));
        let earlier = self.overloads.take().filter(|earlier| earlier.of == of);
        if matches!(function.body, Body::Missing) {
            let stands_alone = self.is_ambient || naming.flags.has(Flags::ABSTRACT);
            let hidden = Flags::HIDDEN.when(!stands_alone || earlier.is_some());
            let def = self.function(naming.flags(hidden), function, this);
            let doc = || if stands_alone { String::new() } else { self.b.comment_above(naming.span.start) };
            let mut all = earlier.unwrap_or_else(|| Overloads { of, signatures: Vec::new(), doc: doc() });
            if let Some(&first) = all.signatures.first() {
                self.b.def_mut(def).node = self.b.facts().def(first).node;
            }
            all.signatures.push(def);
            self.overloads = Some(all);
            return def;
        }
        let Some(earlier) = earlier else { return self.function(naming, function, this) };
        if !self.is_top && naming.kind == Kind::Function {
            let signatures: Vec<_> = earlier.signatures.iter().map(|&signature| self.b.def(signature)).collect();
            let any = self.b.union(&signatures);
            self.b.declare(naming.name, any);
        }
        let def = self.b.open(self.head(naming.reach(Reach::Nowhere), function.body_start()));
        if !earlier.doc.is_empty() {
            self.b.doc(&earlier.doc);
        }
        self.function_contents(naming, function, this);
        earlier.signatures.into_iter().for_each(|signature| self.b.def_mut(signature).node = Some(def));
        def
    }

    /// A function, in which `this` is as given unless it is an arrow or says otherwise.
    pub fn function(&mut self, naming: Naming<'_>, function: Callable<'_, '_>, this: ExprId) -> DefId {
        let def = self.b.open(self.head(naming, function.body_start()));
        self.function_contents(naming, function, this);
        def
    }

    /// Walks the function that was just opened, and closes it.
    pub fn function_contents(&mut self, naming: Naming<'_>, function: Callable<'_, '_>, this: ExprId) {
        let outer = (self.this, self.returns, self.is_top, std::mem::take(&mut self.jumps));
        (self.returns, self.is_top) = (function.returns, false);
        let is_local = naming.kind == Kind::Function && !outer.2 && !naming.flags.has(EXPRESSION | Flags::HIDDEN);
        let own_names = [
            function.id.map(|id| id.name.as_str()),
            (is_local && naming.reach == Reach::Nowhere).then_some(naming.name),
        ];
        for name in own_names.into_iter().flatten() {
            let itself = self.b.def(self.b.current());
            self.b.declare(name, itself);
        }
        self.decorate(function.decorators);
        self.b.def_mut(self.b.current()).flags |= ASSERTS.when(function.asserts());
        let tags = self.tags(naming.span.start);
        self.generics(function.generics);
        self.commented_signature(&tags);
        if !function.is_arrow {
            self.this = self.receiver(function, &tags, this);
        }
        self.params(function.params, &tags);
        if let Some(result) = function.result {
            let result = self.result_type(result, function.params);
            self.b.typed(result);
        }
        match function.body {
            Body::Missing => {}
            Body::Block(block) => _ = self.statements(&block.statements),
            Body::Value(value) => self.return_value(value),
        }
        self.b.close();
        (self.this, self.returns, self.is_top, self.jumps) = outer;
    }

    /// What `this` is in the current function: what is written, what its place says, or else `given`.
    fn receiver(&mut self, function: Callable<'_, '_>, tags: &Tags<'_>, given: ExprId) -> ExprId {
        let written = match function.this {
            Some(this) => self.annotation(this.type_annotation.as_deref()),
            None => self.tagged_type(tags.first(&["this"])),
        };
        if written.is_known() {
            self.b.bind(Entry { reach: Reach::Inside, ..self.b.entry(THIS, Space::VALUE, written) });
            return written;
        }
        if given.is_known() {
            return given;
        }
        let context = self.b.intern(Expr::Context(self.b.current()));
        let is_named = self.b.facts().def(self.b.current()).name != Name::NONE;
        let itself = if is_named && self.is_javascript { self.b.def(self.b.current()) } else { ExprId::UNKNOWN };
        self.b.op(Operation::Receiver, &[context, itself])
    }

    fn params(&mut self, params: &FormalParameters<'_>, tags: &Tags<'_>) {
        for (index, param) in params.items.iter().enumerate() {
            self.param(param, index, tags);
        }
        let Some(rest) = &params.rest else { return };
        let (all, one) = match &rest.type_annotation {
            Some(written) => {
                let all = self.ty(&written.type_annotation);
                (all, self.b.element(all))
            }
            None => {
                let name = rest.rest.argument.get_binding_identifier().map_or("", |id| id.name.as_str());
                let one = self.commented_param(tags, name, params.items.len());
                let given = self.b.intern(Expr::Param { def: self.b.current(), index: params.items.len() as u32 });
                (self.b.builtin("Array", &[if one.is_known() { one } else { given }]), one)
            }
        };
        self.b.param("", one, Passing::Rest);
        self.pattern(&rest.rest.argument, all, Binding::Local);
    }

    fn param(&mut self, param: &FormalParameter<'_>, index: usize, tags: &Tags<'_>) {
        let decorators = self.decorators(&param.decorators);
        let name = param.pattern.get_binding_identifier().map_or("", |id| id.name.as_str());
        let written = match &param.type_annotation {
            Some(written) => self.ty(&written.type_annotation),
            None => self.commented_param(tags, name, index),
        };
        let is_optional = param.optional || param.initializer.is_some();
        let mut value = self.b.param(name, written, if is_optional { Passing::Optional } else { Passing::Required });
        let default =
            param.initializer.as_ref().map_or(ExprId::UNKNOWN, |default| self.initialiser(Some(default), value));
        self.b.param_details(default, &decorators);
        // A comment may name a type that the file never imports. Then the callers say what it is.
        if written.is_known() && param.type_annotation.is_none() && !name.is_empty() && self.is_documented(written) {
            let given = self.b.intern(Expr::Param { def: self.b.current(), index: index as u32 });
            let either = self.b.or(written, given);
            value = self.b.sourced(either, given);
            self.b.declare_typed(name, either, value);
        }
        if default.is_known() && !written.is_known() {
            value = self.b.or(value, default);
            self.b.assign(name, value);
        }
        if name.is_empty() {
            self.pattern(&param.pattern, value, Binding::Local);
        } else if (param.accessibility.is_some() || param.readonly || param.r#override)
            && let Some(scope) = self.b.enclosing(Kind::is_type)
        {
            let is_private = param.accessibility == Some(TSAccessibility::Private);
            let naming = Naming::new(Kind::Field, name, param.pattern.span().start, param.span);
            let field = self.assign_field(scope, naming.flags(Flags::PRIVATE.when(is_private)), written, value);
            field.into_iter().for_each(|field| self.b.decorate(field, &decorators));
        }
    }

    /// Whether `ty` is a type by its name, or a union of such.
    fn is_documented(&self, ty: ExprId) -> bool {
        match self.b.expr(ty) {
            Expr::Instance { of, .. } => self.b.facts().operands(of, Operation::Documented).is_some(),
            Expr::Union(parts) => self.b.facts().items(parts).iter().all(|&part| self.is_documented(part)),
            _ => false,
        }
    }

    pub fn awaited(&mut self, value: ExprId) -> ExprId {
        if value.is_known() { self.b.op(Operation::Await, &[value]) } else { value }
    }

    pub fn return_value(&mut self, value: &Expression<'_>) {
        let value = self.expression(value);
        if self.returns.is_generator || !self.b.in_body() {
            return;
        }
        self.expect(value, |walker| {
            let function = walker.b.current();
            let mut expected = walker.b.facts().def(function).ty;
            if !expected.is_known() {
                let context = walker.b.intern(Expr::Context(function));
                expected = walker.b.invoke(context, &[]);
            }
            if walker.returns.is_async { walker.awaited(expected) } else { expected }
        });
        let value = if self.returns.is_async {
            let value = self.awaited(value);
            self.b.builtin("Promise", &[value])
        } else {
            value
        };
        self.b.returned(value);
    }

    /// Notes that the current generator yields `value`.
    pub fn yielded(&mut self, value: ExprId) {
        if self.b.current_kind().is_callable() {
            let generator = self.b.builtin("Generator", &[value]);
            self.b.returned(generator);
        }
    }
}
