//! Functions, lambdas, their parameters and their local variables.

use super::definitions::has;
use super::types::{Declarator, Path, spelling};
use super::vocabulary::{CONST, Operation, VIRTUAL};
use super::walker::{Prefix, Walker};
use crate::c::entries;
use crate::shared::rewrite::is_word_char;
use crate::shared::syntax::Node;
use graphify_facts::{Arg, DefId, ExprId, Flags, Head, Kind, Name, Passing, Reach, Space};

/// The functions that loops, structured bindings, coroutines and the library's templates call.
#[rustfmt::skip]
const PROTOCOLS: [&str; 16] = [
    "begin", "end", "swap", "lock", "unlock", "await_ready", "await_suspend", "await_resume", "await_transform",
    "get_return_object", "initial_suspend", "final_suspend", "return_void", "return_value", "yield_value",
    "unhandled_exception",
];

impl Walker<'_> {
    pub fn function<'t>(
        &mut self,
        node: Node<'t>,
        name: Node<'t>,
        declarator: &Declarator<'t>,
        prefix: Prefix<'_, 't>,
    ) {
        let body = node.field("body").or_else(|| node.child("try_statement"));
        if let Some(words) = self.makers.remove(&name.start()) {
            return self.made_function(node, name, &words);
        }
        // A friend that is only named is declared elsewhere too.
        let Some(function) = declarator.function.filter(|_| body.is_some() || !prefix.is_friend) else { return };
        let (path, outer) = (Path::of(name), self.b.current());
        let templates = self.open_owners(&path, prefix.templates);
        let (text, owner) = (spelling(path.last), self.b.facts().def(self.b.current()));
        let kind = match owner.kind.has_members() && !prefix.is_friend {
            true if owner.name == Name::of(&text) => Kind::Constructor,
            true => Kind::Method,
            false => Kind::Function,
        };
        // `template<> Cat *cast(Pet *)` is no overload, and a call goes by its template.
        let specialises = kind == Kind::Function && templates.last().is_some_and(|list| list.first().is_none());
        let is_unnamed = specialises && (body.is_none() || self.text.is_empty());
        let is_pure = node.child("pure_virtual_clause").is_some()
            || declarator.value.or(node.field("default_value")).is_some_and(|value| value.text() == "0");
        let flags = (Flags::HIDDEN | Flags::DECLARATION).when(body.is_none() && !is_pure)
            | Flags::ABSTRACT.when(is_pure)
            | VIRTUAL.when(node.child("virtual").or(function.child("virtual_specifier")).is_some())
            | CONST.when(has(function, "const"))
            | self.visibility(has(node, "static"))
            | Flags::ENTRY.when(specialises)
            | Flags::ENTRY.when(is_implicit(kind, &text, function) || self.is_kept(node.start(), function.end()));
        let start = prefix.start.unwrap_or(node.start());
        let head = Head::new(kind, &text, path.last.start(), start..node.end());
        self.b.open(head.signature(start..function.end()).flags(flags).reach(Reach::Nowhere));
        templates.iter().for_each(|&list| self.template_parameters(list));
        let base = self.type_field(if path.last.kind() == "operator_cast" { path.last } else { node });
        let result = self.declared(base, declarator);
        self.b.typed(result);
        self.parameters(function);
        node.child("field_initializer_list").into_iter().chain(body).for_each(|part| _ = self.expr(part));
        let value = self.b.close();
        if is_unnamed {
            return self.close_to(outer);
        }

        let name = match kind {
            Kind::Constructor => Name::CONSTRUCTOR,
            _ if text == "operator()" => Name::CALL,
            _ => Name::of(&text),
        };
        let scope = match prefix.is_friend {
            true => self.b.enclosing(|kind| kind == Kind::Namespace).unwrap_or(DefId::FILE),
            false => self.b.current(),
        };
        self.bind_in(scope, name, Space::VALUE, value, has(node, "static"));
        self.close_owners(outer, &path, Space::VALUE, value);
    }

    /// The function that a macro starts. `TEST_F(Fixture, name)` is a method of its fixture.
    fn made_function(&mut self, node: Node<'_>, maker: Node<'_>, words: &[&str]) {
        let (outer, is_test) = (self.b.current(), maker.text().contains("TEST") || maker.text() == "SCENARIO");
        let in_suite = match (maker.text(), words) {
            ("BOOST_FIXTURE_TEST_CASE", &[name, suite, ..]) | ("TEST_CASE_METHOD", &[suite, name, ..]) => {
                Some((suite, name))
            }
            (_, &[suite, name]) if is_test && !suite.starts_with('"') => Some((suite, name)),
            _ => None,
        };
        let name = match (in_suite, words) {
            (Some((suite, name)), _) => {
                let fixture = self.b.name(suite, Space::TYPE);
                let fixture =
                    self.b.op(if maker.text() == "TEST" { Operation::Suite } else { Operation::Scope }, &[fixture]);
                self.b.open(Head::new(Kind::Extension, suite, maker.start(), node.span()));
                self.b.typed(fixture);
                name
            }
            (_, &[name, ..]) if name.len() > 2 => name,
            _ => maker.text(),
        };
        let signature = node.start()..node.field("body").map_or(node.end(), Node::start);
        let head = Head::new(Kind::Function, name.trim_matches('"'), maker.start(), node.span()).signature(signature);
        self.b.open(
            head.flags(if is_test { Flags::TEST | Flags::TEST_CASE } else { Flags::ENTRY }).reach(Reach::Nowhere),
        );
        self.field_expr(node, "body");
        self.close_to(outer);
    }

    /// Reads the parameters of the current function, and a result type that follows them.
    pub fn parameters(&mut self, function: Node<'_>) {
        for parameter in function.field("parameters").into_iter().flat_map(Node::tokens) {
            if parameter.kind() == "..." {
                self.b.param("", ExprId::UNKNOWN, Passing::Rest);
            } else if parameter.kind().ends_with("parameter_declaration") && parameter.text() != "void" {
                let (base, declarator) = (self.type_field(parameter), Declarator::of(parameter.field("declarator")));
                let ty = self.declared(base, &declarator);
                self.field_expr(parameter, "default_value");
                let passing = match parameter.field("default_value") {
                    _ if declarator.is_pack => Passing::Rest,
                    Some(_) => Passing::Optional,
                    None => Passing::Required,
                };
                self.b.param(declarator.name.map_or("", Node::text), ty, passing);
            }
        }
        if let Some(result) = function.child("trailing_return_type") {
            let result = self.ty(result);
            self.b.typed(result);
        }
    }

    pub fn lambda(&mut self, node: Node<'_>) -> ExprId {
        self.b.open(Head::anonymous(Kind::Function, node.start()));
        for capture in node.field("captures").into_iter().flat_map(Node::children) {
            if let Some(name) = capture.field("left") {
                let value = self.field_expr(capture, "right");
                self.b.declare(name.text(), value);
            }
        }
        node.field("template_parameters").into_iter().for_each(|list| self.template_parameters(list));
        node.field("declarator").into_iter().for_each(|function| self.parameters(function));
        self.field_expr(node, "body");
        self.b.close()
    }

    /// `member(args)` or `Base(args)` before a constructor's body.
    pub fn member_initialiser(&mut self, node: Node<'_>) {
        let (Some(name), Some(list)) = (node.first(), node.children().last()) else { return };
        // A parameter of the same name does not hide the member.
        let this = self.b.this();
        let member = self.b.member(this, &spelling(name), Space::VALUE);
        self.b.reference(member, name.start());
        let (class, _) = self.path(name, Space::TYPE);
        let (callee, args) = (self.b.op(Operation::Initialised, &[member, class]), self.arguments(list));
        self.b.call(callee, &args, name.start());
    }

    pub fn local(&mut self, node: Node<'_>, base: ExprId, declarator: &Declarator<'_>) {
        let is_prototype = declarator.function.and_then(|function| function.field("parameters")).is_some_and(|list| {
            let is_typed =
                |it: Node<'_>| it.field("type").is_some_and(|ty| ty.kind() == "primitive_type") || has(it, "const");
            list.first().is_none() || list.children().any(is_typed)
        });
        if !is_prototype {
            let ty = self.declared(base, declarator);
            let value = self.initialise(node, ty, declarator);
            self.declare(declarator, if ty.is_known() { ty } else { value });
        }
    }

    /// Declares a local, or each name of a structured binding.
    pub fn declare(&mut self, declarator: &Declarator<'_>, value: ExprId) {
        match declarator.name {
            Some(names) if names.kind() == "structured_binding_declarator" => {
                for (index, name) in names.children().enumerate() {
                    let item = self.b.item(value, index);
                    self.b.declare(name.text(), item);
                }
            }
            Some(name) => self.b.declare(name.text(), value),
            None => {}
        }
    }

    /// Reads a variable's initialiser, which may call a constructor, and gives its value.
    pub fn initialise(&mut self, node: Node<'_>, ty: ExprId, declarator: &Declarator<'_>) -> ExprId {
        let args = match (declarator.value, declarator.function.and_then(|function| function.field("parameters"))) {
            (Some(list), _) if matches!(list.kind(), "argument_list" | "initializer_list") => self.arguments(list),
            (Some(value), _) => return self.expr(value),
            (None, Some(list)) => self.misread_arguments(list),
            (None, None) => Vec::new(),
        };
        let is_named = node
            .field("type")
            .is_some_and(|ty| matches!(ty.kind(), "type_identifier" | "qualified_identifier" | "template_type"));
        if let Some(name) = declarator.name.filter(|_| is_named && declarator.pointers == 0 && !declarator.is_reference)
        {
            self.construct(ty, &args, name.start());
        }
        args.first().map_or(ExprId::UNKNOWN, |arg| arg.value)
    }

    /// The grammar takes `Lock guard(mutex, now())` for the declaration of a function.
    fn misread_arguments(&mut self, list: Node<'_>) -> Vec<Arg> {
        if !self.b.descend(list.start()) {
            return Vec::new();
        }
        let argument = |parameter: Node<'_>| {
            let Some(name) = parameter.field("type") else { return ExprId::UNKNOWN.into() };
            let (named, types) = self.path(name, Space::ALL);
            let value = match parameter.field("declarator").map(|rest| rest.field("parameters")) {
                None => named,
                Some(None) => ExprId::UNKNOWN,
                Some(Some(list)) => {
                    let args = self.misread_arguments(list);
                    self.apply(named, Path::of(name).last, &types, &args)
                }
            };
            value.into()
        };
        let args = list.children().map(argument).collect();
        self.b.ascend();
        args
    }
}

/// Whether the language calls a function where no name is written, as `a + b`, `for (x : all)` or the end of a scope do.
fn is_implicit(kind: Kind, name: &str, function: Node<'_>) -> bool {
    let is_operator = name.strip_prefix("operator").is_some_and(|rest| !rest.starts_with(is_word_char));
    // A copy, a conversion or a member that is left out runs a constructor of one argument or none.
    let required = || {
        function
            .field("parameters")
            .into_iter()
            .flat_map(Node::children)
            .filter(|it| it.kind() == "parameter_declaration")
    };
    is_operator
        || name.starts_with('~')
        || PROTOCOLS.contains(&name)
        || (kind == Kind::Constructor && required().count() <= 1)
        || (kind == Kind::Function && entries::is_called_by_name(name))
}
