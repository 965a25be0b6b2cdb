//! Expressions, assignments and functions. In R everything is an expression.

use super::calls::{arguments, callee_name};
use super::vocabulary::{NAMES, Operation, PACKAGE_MARK};
use crate::shared::syntax::{Grammar, Node};
use crate::shared::walk::Walk;
use graphify_facts::{
    Arg, Builder, DefId, Entry, ExprId, Extraction, Flags, Head, Kind, Name, Passing, Reach, Relation,
};
use rustc_hash::FxHashSet;

static GRAMMAR: Grammar = Grammar::new(|| tree_sitter_r::LANGUAGE.into());

/// What R calls when a session or a package starts or ends.
const HOOKS: [&str; 6] = [".onLoad", ".onAttach", ".onUnload", ".onDetach", ".First", ".Last"];

pub(super) struct Walker<'s> {
    pub b: Builder<'s>,
    /// The file's variables that have a node already.
    variables: FxHashSet<Name>,
    /// The fields that each class lists.
    pub fields: FxHashSet<(DefId, Name)>,
}

impl<'s> Walk<'s> for Walker<'s> {
    fn builder(&mut self) -> &mut Builder<'s> {
        &mut self.b
    }
}

pub(super) fn read<'s>(mut b: Builder<'s>, text: &'s str) -> Extraction {
    b.follow_values();
    let Some(tree) = GRAMMAR.parse_file(text, &mut b) else { return b.finish() };
    let mut walker = Walker { b, variables: FxHashSet::default(), fields: FxHashSet::default() };
    walker.expr(tree.root());
    walker.b.finish()
}

/// The name that an identifier or a string spells.
pub(super) fn spelled(node: Node<'_>) -> Option<&str> {
    matches!(node.kind(), "identifier" | "string").then(|| node.text().trim_matches(['`', '"', '\'']))
}

pub(super) fn string(node: Node<'_>) -> Option<&str> {
    spelled(node).filter(|_| node.kind() == "string")
}

impl Walker<'_> {
    pub fn expr(&mut self, node: Node<'_>) -> ExprId {
        self.nested(node.start(), |walker| match node.kind() {
            "identifier" | "extract_operator" | "namespace_operator" => {
                let value = walker.named(node);
                if !walker.b.is_local(node.text()) {
                    walker.b.reference(value, node.start());
                }
                value
            }
            "call" => walker.call(node),
            "binary_operator" => walker.operation(node),
            "function_definition" => walker.function(node, Head::anonymous(Kind::Function, node.start())),
            "if_statement" => walker.if_chain(node),
            "for_statement" => {
                walker.field(node, "sequence");
                if let Some(variable) = node.field("variable") {
                    walker.bind(variable.text(), ExprId::UNKNOWN);
                }
                walker.maybe(|walker| walker.field(node, "body"));
                ExprId::NOTHING
            }
            "program" | "braced_expression" | "parenthesized_expression" => {
                node.children().fold(ExprId::NOTHING, |_, part| walker.expr(part))
            }
            "argument" => walker.field(node, "value"),
            "null" | "na" | "string" | "integer" | "float" | "true" | "false" => ExprId::NOTHING,
            _ => {
                node.children().for_each(|part| _ = walker.expr(part));
                ExprId::UNKNOWN
            }
        })
    }

    pub fn field(&mut self, node: Node<'_>, role: &str) -> ExprId {
        node.field(role).map_or(ExprId::UNKNOWN, |child| self.expr(child))
    }

    /// What a name, `owner$name` or `package::name` means, without marking a reference to it.
    pub fn named(&mut self, node: Node<'_>) -> ExprId {
        let member = node.field("rhs").and_then(spelled);
        match (node.kind(), node.field("lhs").zip(member)) {
            ("extract_operator", Some((owner, name))) => {
                let owner = self.expr(owner);
                self.b.member(owner, name, NAMES)
            }
            ("namespace_operator", Some((package, name))) => self.in_package(package, name),
            ("subset2", _) if let Some(name) = arguments(node).next().and_then(|(_, key)| string(key)) => {
                let owner = self.field(node, "function");
                self.b.member(owner, name, NAMES)
            }
            ("extract_operator" | "namespace_operator", None) => ExprId::UNKNOWN,
            _ => match spelled(node) {
                Some(name) => self.b.name(name, NAMES),
                None => self.expr(node),
            },
        }
    }

    pub fn in_package(&mut self, package: Node<'_>, name: &str) -> ExprId {
        let package = self.b.module(&[package.text(), PACKAGE_MARK].concat());
        self.b.member(package, name, NAMES)
    }

    fn if_chain(&mut self, first: Node<'_>) -> ExprId {
        let (mut arms, mut values, mut next) = (Vec::new(), Vec::new(), Some(first));
        loop {
            let test = next.filter(|node| node.kind() == "if_statement");
            let body = test.map_or(next, |test| {
                self.field(test, "condition");
                test.field("consequence")
            });
            arms.extend(self.arm(|walker| {
                values.extend(body.map(|body| walker.expr(body)));
                true
            }));
            let Some(test) = test else { break };
            next = test.field("alternative");
        }
        self.b.join(&arms);
        self.b.union(&values)
    }

    fn operation(&mut self, node: Node<'_>) -> ExprId {
        let operator = |node: Node<'_>| node.field("operator").map_or("", Node::kind);
        match (operator(node), node.field("lhs"), node.field("rhs")) {
            (arrow @ ("<-" | "=" | "<<-"), Some(target), Some(value))
            | (arrow @ ("->" | "->>"), Some(value), Some(target)) => {
                return self.assignment(node, target, value, arrow.len() == 3);
            }
            _ => {}
        }
        // Pipelines and sums nest to the left, and can be very long.
        let continues = |left: &Node<'_>| left.kind() == "binary_operator" && !matches!(operator(*left), "->" | "->>");
        let chain: Vec<_> = std::iter::successors(Some(node), |link| link.field("lhs").filter(continues)).collect();
        let first = self.field(chain[chain.len() - 1], "lhs");
        chain.into_iter().rev().fold(first, |left, link| {
            let (Some(mark), Some(right)) = (link.field("operator"), link.field("rhs")) else { return ExprId::UNKNOWN };
            match mark.text() {
                "|>" | "%>%" | "%<>%" | "%T>%" if matches!(right.kind(), "identifier" | "namespace_operator") => {
                    let callee = self.callee(right);
                    self.b.call(callee, &[left.into()], right.start())
                }
                "|>" | "%>%" | "%<>%" | "%T>%" => self.expr(right),
                own if own.starts_with('%') => {
                    let (callee, right) = (self.b.name(own, NAMES), self.expr(right));
                    self.b.call(callee, &[left, right].map(Arg::from), mark.start())
                }
                _ => {
                    self.expr(right);
                    ExprId::UNKNOWN
                }
            }
        })
    }

    fn assignment(&mut self, whole: Node<'_>, target: Node<'_>, value: Node<'_>, is_outer: bool) -> ExprId {
        if !callee_name(target).is_empty() {
            return self.replacement(target, value);
        }
        let is_member = target.kind() == "extract_operator";
        let named = if is_member { target.field("rhs") } else { Some(target) };
        let Some((name, at)) = named.and_then(|named| Some((spelled(named)?, named.start()))) else {
            self.expr(target);
            return self.expr(value);
        };
        let head = |kind| Head::new(kind, name, at, whole.span()).reach(Reach::Nowhere);
        // `x -> f` needs brackets around a function.
        let value = value.field("body").filter(|_| value.kind() == "parenthesized_expression").unwrap_or(value);
        let header = whole.start()..value.field("parameters").map_or(value.start(), Node::end);
        let is_new_variable = !is_member && self.b.current() == DefId::FILE && self.variables.insert(Name::of(name));
        let held = if value.kind() == "function_definition" {
            // A library's generic may dispatch to any name with a dot, and R itself calls `.onLoad`.
            let is_entry = name.trim_start_matches('.').contains('.') || HOOKS.contains(&name);
            let flags = Flags::ENTRY.when(is_entry && !self.b.in_body()) | Flags::INTERNAL.when(name.starts_with('.'));
            self.b.open(head(Kind::Function).signature(header).flags(flags));
            // `print.date` may be a method of `print`, and `as.data.frame.date` one of any name before a dot.
            for (dot, _) in name.match_indices('.').filter(|&(dot, _)| dot > 0).take(4) {
                self.overrides(&name[..dot], at);
            }
            self.function_body(value)
        } else if let Some(class) = self.class(value, head(Kind::Class).signature(header)) {
            class
        } else if is_new_variable {
            self.b.open(head(Kind::Variable));
            let held = self.expr(value);
            self.b.returned(held);
            self.b.close()
        } else {
            self.expr(value)
        };

        if is_member {
            let owner = self.field(target, "lhs");
            self.set_member(owner, name, held, at);
        } else if !is_outer {
            self.bind(name, held);
        } else if !self.b.assign(name, held) {
            let scope = self.b.enclosing(Kind::is_type).unwrap_or(DefId::FILE);
            self.b.bind(Entry { scope, ..self.b.entry(Name::of(name), NAMES, held) });
        }
        held
    }

    pub fn bind(&mut self, name: &str, value: ExprId) {
        if !self.b.in_body() {
            self.b.bind(Entry { scope: DefId::FILE, ..self.b.entry(Name::of(name), NAMES, value) });
            self.b.refine(name, value);
        } else if self.b.is_own_local(name) {
            self.b.assign(name, value);
        } else {
            self.b.declare(name, value);
        }
    }

    pub fn function(&mut self, node: Node<'_>, head: Head<'_>) -> ExprId {
        self.b.open(head);
        self.function_body(node)
    }

    /// Reads the function whose definition is open, and closes that.
    pub fn function_body(&mut self, node: Node<'_>) -> ExprId {
        let parameters = || node.field("parameters").into_iter().flat_map(|list| list.fields("parameter"));
        for name in parameters().filter_map(|parameter| parameter.field("name")) {
            let passing = if name.kind() == "dots" { Passing::Rest } else { Passing::Optional };
            self.b.param(name.text().trim_matches('`'), ExprId::UNKNOWN, passing);
        }
        parameters().for_each(|parameter| _ = self.field(parameter, "default"));
        let value = self.field(node, "body");
        self.b.returned(value);
        self.b.close()
    }

    /// Says that the current function is a method of `generic`, if that is one.
    pub fn overrides(&mut self, generic: &str, at: u32) {
        let function = self.b.name(generic, NAMES);
        let generic = self.b.op(Operation::IfGeneric, &[function]);
        self.b.site(Relation::Overrides, generic, at);
    }
}
