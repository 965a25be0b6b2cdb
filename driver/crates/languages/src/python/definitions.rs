//! Functions, classes and type aliases.

use super::fixtures::{self, IS_FIXTURE, Role, YIELDS};
use super::rules::METACLASS;
use super::types::arguments_of;
use super::vocabulary::{FAMILY, NAMES, Operation};
use super::walker::{Walker, is_class_like, last_name, span, start, visibility};
use graphify_facts::{DefId, Entry, ExprId, Flags, Head, Kind, Name, Passing, Reach, Relation};
use ruff_python_ast::{self as ast, Expr, Stmt};
use ruff_text_size::Ranged;

/// A parameter, with its annotation and default read in the scope around its function.
struct Parameter<'p> {
    name: &'p str,
    passing: Passing,
    annotation: Option<&'p Expr>,
    default: ExprId,
}

/// `@app.get("/")` names `app.get`, and its value is the result of that call.
struct Decorator {
    named: ExprId,
    value: ExprId,
    at: u32,
}

impl Walker<'_> {
    pub fn in_function(&self) -> bool {
        let kind = self.b.current_kind();
        kind.is_callable() || kind == Kind::Property
    }

    pub fn docstring(&mut self, body: &[Stmt]) {
        if let Some(Stmt::Expr(first)) = body.first()
            && let Expr::StringLiteral(text) = &*first.value
        {
            self.b.doc(text.value.to_str());
        }
    }

    /// If `body` starts with `@overload` signatures, reads them and their implementation, and says how many statements
    /// that was. The signatures choose the result, and the last definition is the node for them all.
    pub fn overloaded_function(&mut self, body: &[Stmt]) -> usize {
        let is_overload = |function: &ast::StmtFunctionDef| has_decorator(function, |name| name == "overload");
        let Some(first) = body[0].as_function_def_stmt().filter(|first| is_overload(first)) else { return 0 };
        let run = body.iter().map_while(Stmt::as_function_def_stmt).take_while(|next| next.name.id == first.name.id);
        let run: Vec<_> = run.collect();
        let Some((last, signatures)) = run.split_last() else { return 0 };
        let signatures: Vec<_> = signatures.iter().map(|one| self.function(one, Reach::Everywhere, false)).collect();
        let node = self.function(last, if is_overload(last) { Reach::Everywhere } else { Reach::Nowhere }, true);
        signatures.into_iter().for_each(|signature| self.b.def_mut(signature).node = Some(node));
        run.len()
    }

    pub fn function(&mut self, function: &ast::StmtFunctionDef, reach: Reach, has_node: bool) -> DefId {
        let name = function.name.as_str();
        let decorated = |wanted: &str| has_decorator(function, |name| name == wanted);
        let in_class = self.b.current_kind() == Kind::Class;
        let is_accessor = decorated("setter") || decorated("deleter");
        let kind = match name {
            _ if !in_class => Kind::Function,
            "__init__" => Kind::Constructor,
            _ if is_accessor || has_decorator(function, |name| name.ends_with("property")) => Kind::Property,
            _ => Kind::Method,
        };
        let takes_class =
            decorated("classmethod") || matches!(name, "__new__" | "__init_subclass__" | "__class_getitem__");
        let has_receiver = in_class && !decorated("staticmethod");
        let role = self.role(function);
        let flags = Flags::RECEIVER.when(has_receiver && !takes_class)
            | Flags::ABSTRACT.when(decorated("abstractmethod"))
            | IS_FIXTURE.when(role == Some(Role::Fixture))
            | visibility(name)
            | Flags::HIDDEN.when(!has_node);

        let decorators = self.decorators(&function.decorator_list);
        let mut parameters = self.parameters(&function.parameters);
        let receiver = (has_receiver && parameters.first().is_some_and(|first| first.passing == Passing::Required))
            .then(|| parameters.remove(0));
        let end = function.returns.as_deref().map_or(function.parameters.end(), Ranged::end);
        let head = Head::new(kind, name, start(&function.name), span(function))
            .signature(self.keyword_before(&function.name)..end.into())
            .flags(flags)
            .reach(if is_accessor { Reach::Nowhere } else { reach });
        let class = self.b.current();
        let def = self.b.open(head);
        if in_class && name == "__call__" && reach != Reach::Nowhere {
            let value = self.b.def(def);
            self.b.bind(Entry { scope: class, ..self.b.entry(Name::CALL, NAMES, value) });
        }
        self.decorate(&decorators);
        self.type_params(function.type_params.as_deref());

        // Annotations see the names of the class around a method, which its body does not.
        let outer = in_class.then_some(class);
        let types: Vec<_> =
            parameters.iter().map(|parameter| self.annotation_in(outer, parameter.annotation)).collect();
        let result = self.annotation_in(outer, function.returns.as_deref());
        self.b.typed(result);
        if let Some(receiver) = receiver {
            let this = self.b.this();
            let value = if takes_class { self.b.type_of(this) } else { this };
            self.b.declare(receiver.name, value);
        }
        parameters.iter().zip(types).for_each(|(parameter, ty)| self.parameter(parameter, ty));
        if let Some(role) = role {
            self.request_fixtures(function, role, has_receiver);
        }

        self.docstring(&function.body);
        let (around, loops) = (std::mem::take(&mut self.yielded), std::mem::take(&mut self.loops));
        self.block(&function.body);
        self.loops = loops;
        let yielded = std::mem::replace(&mut self.yielded, around);
        self.b.close();
        if !yielded.is_empty() {
            let element = self.b.union(&yielded);
            self.b.def_mut(def).inferred = self.b.builtin("Iterator", &[element]);
        }
        if role == Some(Role::Fixture) {
            let fixture = self.b.def_mut(def);
            fixture.flags |= YIELDS.when(!yielded.is_empty());
            self.offer_fixture(function, def);
        }
        def
    }

    pub fn lambda(&mut self, lambda: &ast::ExprLambda) -> ExprId {
        let parameters = lambda.parameters.as_deref().map(|parameters| self.parameters(parameters)).unwrap_or_default();
        self.b.open(Head::anonymous(Kind::Function, start(lambda)));
        parameters.iter().for_each(|parameter| self.parameter(parameter, ExprId::UNKNOWN));
        let value = self.expression(&lambda.body);
        self.b.returned(value);
        self.b.close()
    }

    fn parameters<'p>(&mut self, parameters: &'p ast::Parameters) -> Vec<Parameter<'p>> {
        let positional = parameters.posonlyargs.len() + parameters.args.len();
        let read = |(index, parameter): (usize, ast::AnyParameterRef<'p>)| Parameter {
            name: parameter.name(),
            passing: match (parameter.is_variadic(), index.cmp(&positional)) {
                (true, std::cmp::Ordering::Equal) if parameters.vararg.is_some() => Passing::Rest,
                (true, _) => Passing::RestLabelled,
                (false, std::cmp::Ordering::Less) if parameter.default().is_none() => Passing::Required,
                (false, std::cmp::Ordering::Less) => Passing::Optional,
                (false, _) if parameter.default().is_none() => Passing::RequiredLabelled,
                (false, _) => Passing::Labelled,
            },
            annotation: parameter.annotation(),
            default: parameter.default().map_or(ExprId::UNKNOWN, |default| self.expression(default)),
        };
        parameters.iter().enumerate().map(read).collect()
    }

    fn parameter(&mut self, parameter: &Parameter<'_>, ty: ExprId) {
        let value = self.b.param(parameter.name, ty, parameter.passing);
        self.b.param_details(parameter.default, &[]);
        let each = if ty.is_known() { ty } else { value };
        let value = match parameter.passing {
            Passing::Rest => self.b.builtin("tuple", &[each]),
            Passing::RestLabelled => self.b.builtin("dict", &[ExprId::UNKNOWN, each]),
            _ if ty.is_known() => return,
            _ => {
                let is_method = matches!(self.b.current_kind(), Kind::Method | Kind::Constructor);
                if is_method { self.b.op(Operation::Inherited, &[value]) } else { value }
            }
        };
        self.b.declare(parameter.name, value);
    }

    pub fn class(&mut self, class: &ast::StmtClassDef) {
        self.classes.extend(is_class_like(&class.name).then(|| Name::of(&class.name)));
        let decorators = self.decorators(&class.decorator_list);
        let (bases, keywords) =
            class.arguments.as_deref().map_or((&[][..], &[][..]), |list| (&list.args, &list.keywords));
        self.expressions(keywords.iter().map(|keyword| &keyword.value));
        // Bases are named in the scope around the class: a member may share a base's name.
        let outer = self.b.current();
        let end = class.arguments.as_deref().map_or(class.name.end(), Ranged::end);
        let signature = self.keyword_before(&class.name)..end.into();
        self.b.open(
            Head::new(Kind::Class, &class.name, start(&class.name), span(class))
                .signature(signature)
                .flags(visibility(&class.name)),
        );
        self.decorate(&decorators);
        self.type_params(class.type_params.as_deref());
        self.generics(outer, bases);

        for base in bases {
            match generic_name(base) {
                "object" | "Generic" | "Protocol" | "ABC" => {}
                _ => {
                    let ty = self.base(outer, base);
                    self.b.base(Relation::Inherits, ty, start(base));
                }
            }
        }
        if let Some(metaclass) = class.arguments.as_deref().and_then(|list| list.find_keyword("metaclass")) {
            let metaclass = self.base(outer, &metaclass.value);
            self.b.bind(self.b.entry(METACLASS, NAMES, metaclass));
        }
        if bases.iter().any(|base| last_name(base) == "NamedTuple") {
            let fields = class.body.iter().filter_map(Stmt::as_ann_assign_stmt);
            let fields: Vec<_> = fields.map(|field| self.annotation(&field.annotation)).collect();
            let fields = self.b.tuple(&fields);
            self.b.bound(fields);
        }
        self.docstring(&class.body);
        let (def, functions) = (self.b.current(), class.body.iter().filter_map(Stmt::as_function_def_stmt));
        if self.defines_models {
            let model = self.b.def(def);
            self.b.publish(FAMILY.child(Name::MODELS), Name::of(&class.name.to_lowercase()), NAMES, model);
        }
        self.methods.extend(functions.map(|function| (def, Name::of(&function.name))));
        let is_enum = bases.iter().any(|base| ["Enum", "Flag"].iter().any(|end| last_name(base).ends_with(end)));
        let around = std::mem::replace(&mut self.in_enum, is_enum);
        let supplied_around = self.parametrized.len();
        self.parametrized.extend(fixtures::parametrized(&class.decorator_list));
        self.scope_marks(fixtures::decorators(&class.decorator_list));
        let outer_name = std::mem::replace(&mut self.class_name, class.name.to_string());
        self.block(&class.body);
        self.class_name = outer_name;
        self.parametrized.truncate(supplied_around);
        self.in_enum = around;
        self.b.close();
    }

    /// The type variables of a class, as `Generic[...]` orders them or else as its bases first use them.
    fn generics(&mut self, outer: DefId, bases: &[Expr]) {
        let listed =
            bases.iter().find(|base| base.is_subscript_expr() && matches!(generic_name(base), "Generic" | "Protocol"));
        for base in listed.map_or(bases, std::slice::from_ref).iter().filter_map(Expr::as_subscript_expr) {
            for argument in arguments_of(base) {
                let name = last_name(argument);
                // An imported type variable can only be told by its spelling.
                let is_conventional =
                    name.trim_start_matches('_').len() == 1 || name.ends_with('T') || name.ends_with("_co");
                if listed.is_some() || is_conventional || self.type_vars.contains(&Name::of(name)) {
                    let param = self.path_in(Some(outer), argument);
                    self.b.generic(param);
                }
            }
        }
    }

    pub fn type_alias(&mut self, alias: &ast::StmtTypeAlias) {
        let head = Head::new(Kind::Alias, last_name(&alias.name), start(&*alias.name), span(alias));
        self.b.open(head.signature(span(alias)));
        self.type_params(alias.type_params.as_deref());
        let meant = self.annotation(&alias.value);
        self.b.typed(meant);
        self.b.close();
    }

    fn type_params(&mut self, params: Option<&ast::TypeParams>) {
        for param in params.into_iter().flat_map(|params| &params.type_params) {
            self.b.open_type_param(param.name(), start(param));
            if let Some(bound) = param.as_type_var().and_then(|param| param.bound.as_deref()) {
                let bound = self.annotation(bound);
                self.b.bound(bound);
            }
            self.b.close();
        }
    }

    /// Reads decorators, which run in the scope around their definition.
    fn decorators(&mut self, decorators: &[ast::Decorator]) -> Vec<Decorator> {
        let read = |decorator: &ast::Decorator| {
            let (value, named) = match &decorator.expression {
                Expr::Call(call) => (Some(self.expression(&decorator.expression)), &*call.func),
                named => (None, named),
            };
            let named = self.path_in(None, named);
            Decorator { named, value: value.unwrap_or(named), at: start(decorator) }
        };
        decorators.iter().map(read).collect()
    }

    fn decorate(&mut self, decorators: &[Decorator]) {
        decorators.iter().for_each(|decorator| self.b.reference(decorator.named, decorator.at));
        let def = self.b.current();
        self.b.decorate(def, &decorators.iter().map(|decorator| decorator.value).collect::<Vec<_>>());
        // A decorator is called with what it decorates, which is how a registry is filled.
        for decorator in decorators {
            let decorated = self.b.def(def);
            let applied = self.b.invoke(decorator.value, &[decorated.into()]);
            self.b.passes(applied);
        }
    }

    /// Where the `def`, `async def` or `class` before a name starts.
    fn keyword_before(&self, name: &ast::Identifier) -> u32 {
        let before = self.text.get(..name.start().into()).unwrap_or_default().trim_end();
        let before = before.trim_end_matches(char::is_alphabetic);
        before.trim_end_matches(' ').strip_suffix("async").unwrap_or(before).len() as u32
    }
}

fn has_decorator(function: &ast::StmtFunctionDef, test: impl Fn(&str) -> bool) -> bool {
    function.decorator_list.iter().any(|decorator| test(last_name(&decorator.expression)))
}

/// The last name of a base, before any type arguments.
fn generic_name(base: &Expr) -> &str {
    last_name(base.as_subscript_expr().map_or(base, |generic| &generic.value))
}
