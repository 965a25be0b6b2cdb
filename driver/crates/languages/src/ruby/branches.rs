//! Branches, loops, rescues and patterns, and what their tests say of locals.

use super::directives::arguments;
use super::vocabulary::INSTANCE;
use super::walker::Walker;
use crate::shared::syntax::Node;
use crate::shared::walk::Walk;
use graphify_facts::{Arm, ExprId};

/// How many operands of a chain of `&&` or `||` are looked at for type tests, so that a long one stays linear.
const MAX_TESTS: usize = 8;

/// The arms of a branch from which control goes on, and their values.
#[derive(Default)]
struct Branch {
    arms: Vec<Arm>,
    values: Vec<ExprId>,
}

impl Walker<'_> {
    /// Reads the children of `node` in order, and gives the value of the last.
    pub fn statements(&mut self, node: Node<'_>) -> ExprId {
        let mut value = ExprId::NOTHING;
        for child in node.children() {
            match child.kind() {
                "rescue" => {
                    let left_before = self.has_left;
                    let rescued = self.perhaps(|walker| walker.rescue(child));
                    self.has_left = left_before && rescued == ExprId::NOTHING;
                    value = self.b.union(&[value, rescued]);
                }
                "ensure" => _ = self.expression(child),
                _ => value = self.expression(child),
            }
        }
        value
    }

    /// Reads code that may run or not.
    pub fn perhaps(&mut self, walk: impl FnOnce(&mut Self) -> ExprId) -> ExprId {
        let left_before = self.has_left;
        let value = self.maybe(walk);
        self.has_left = left_before;
        value
    }

    pub fn control(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "if" | "unless" | "conditional" | "if_modifier" | "unless_modifier" => self.conditional(node),
            "case" | "case_match" => self.case(node),
            "while" | "until" | "while_modifier" | "until_modifier" => {
                self.optional(node.field("condition"));
                self.perhaps(|walker| walker.optional(node.field("body")));
                ExprId::NOTHING
            }
            "for" => {
                let all = self.optional(node.field("value"));
                let element = self.b.element(all);
                node.field("pattern").inspect(|&target| self.assign(target, element));
                self.perhaps(|walker| walker.optional(node.field("body")));
                all
            }
            "rescue_modifier" => {
                let values = ["body", "handler"].map(|role| self.perhaps(|walker| walker.optional(node.field(role))));
                self.b.union(&values)
            }
            "return" | "next" | "break" | "retry" | "redo" => {
                let value = self.optional(node.first());
                if node.kind() == "return" && self.b.current_kind().is_callable() {
                    self.b.returned(value);
                }
                self.has_left = true;
                ExprId::NOTHING
            }
            "match_pattern" | "test_pattern" => {
                let value = self.optional(node.field("value"));
                node.field("pattern").map(|pattern| self.pattern(pattern, value));
                ExprId::UNKNOWN
            }
            "program"
            | "body_statement"
            | "block_body"
            | "begin"
            | "interpolation"
            | "parenthesized_statements"
            | "then"
            | "else"
            | "do"
            | "in" => self.statements(node),
            _ => {
                self.statements(node);
                ExprId::UNKNOWN
            }
        }
    }

    fn take(&mut self, branch: &mut Branch, walk: impl FnOnce(&mut Self) -> ExprId) {
        let left_before = std::mem::take(&mut self.has_left);
        let arm = self.arm(|walker| {
            branch.values.push(walk(walker));
            !walker.has_left
        });
        branch.arms.extend(arm);
        self.has_left = left_before;
    }

    fn merge(&mut self, branch: &Branch) -> ExprId {
        self.has_left |= branch.arms.is_empty();
        self.b.join(&branch.arms);
        self.b.union(&branch.values)
    }

    fn conditional(&mut self, mut node: Node<'_>) -> ExprId {
        let mut branch = Branch::default();
        while let Some(condition) = node.field("condition") {
            let holds = !node.kind().starts_with("unless");
            self.expression(condition);
            self.take(&mut branch, |walker| {
                walker.assume(condition, holds);
                walker.optional(node.field("consequence").or(node.field("body")))
            });
            match node.field("alternative") {
                Some(next) if next.kind() == "elsif" => node = next,
                last => {
                    self.take(&mut branch, |walker| {
                        walker.assume(condition, !holds);
                        walker.optional(last)
                    });
                    break;
                }
            }
        }
        self.merge(&branch)
    }

    /// Narrows the locals of which `condition` says more, given that it `holds` or does not.
    pub fn assume(&mut self, condition: Node<'_>, holds: bool) {
        let mut pending = vec![(condition, holds)];
        for _ in 0..2 * MAX_TESTS {
            let Some((test, holds)) = pending.pop() else { return };
            let operator = test.field("method").or(test.field("operator")).map_or("", Node::text);
            let (subject, class) = match (test.kind(), operator, holds) {
                ("call", "is_a?" | "kind_of?" | "instance_of?", true) => {
                    (test.field("receiver"), arguments(test).next())
                }
                ("binary", "===", true) => (test.field("right"), test.field("left")),
                ("binary", "&&" | "and", true) | ("binary", "||" | "or", false) | ("parenthesized_statements", ..) => {
                    pending.extend(test.children().map(|part| (part, holds)));
                    continue;
                }
                ("unary", "!" | "not", _) => {
                    pending.extend(test.field("operand").map(|operand| (operand, !holds)));
                    continue;
                }
                _ => continue,
            };
            let to = class.map_or(ExprId::UNKNOWN, |class| self.instance_of(class));
            self.narrow(subject, to);
        }
    }

    fn narrow(&mut self, subject: Option<Node<'_>>, to: ExprId) {
        let local = subject.filter(|it| it.kind() == "identifier" && to.is_known() && self.is_local(it.text()));
        if let Some(name) = local.map(Node::text) {
            let value = self.b.name(name, INSTANCE);
            let narrowed = self.b.narrow(value, to);
            self.b.refine(name, narrowed);
        }
    }

    fn case(&mut self, node: Node<'_>) -> ExprId {
        let (subject, mut branch) = (node.field("value"), Branch::default());
        let value = self.optional(subject);
        for clause in node.children().filter(|clause| matches!(clause.kind(), "when" | "in_clause")) {
            self.take(&mut branch, |walker| {
                let class = |pattern: Node<'_>| match clause.kind() {
                    "when" => pattern.first().map_or(ExprId::UNKNOWN, |test| {
                        walker.expression(test);
                        walker.instance_of(test)
                    }),
                    _ => walker.pattern(pattern, value),
                };
                let classes: Vec<_> = clause.fields("pattern").map(class).collect();
                if classes.iter().all(|class| class.is_known()) {
                    let to = walker.b.union(&classes);
                    walker.narrow(subject, to);
                }
                walker.optional(clause.field("guard"));
                walker.optional(clause.field("body"))
            });
        }
        let otherwise = node.children().find(|clause| clause.kind() == "else");
        self.take(&mut branch, |walker| walker.optional(otherwise));
        self.merge(&branch)
    }

    /// Binds the names of a pattern that `value` matches. Gives a value of the class that it asks for.
    fn pattern(&mut self, pattern: Node<'_>, value: ExprId) -> ExprId {
        self.nested(pattern.start(), |walker| {
            match pattern.kind() {
                "identifier" | "hash_key_symbol" => walker.b.declare(pattern.text(), value),
                "as_pattern" => {
                    let class = pattern.field("value").map_or(ExprId::UNKNOWN, |inner| walker.pattern(inner, value));
                    let named = walker.b.or(class, value);
                    pattern.field("name").inspect(|&name| walker.assign(name, named));
                    return class;
                }
                "keyword_pattern" => {
                    pattern.field("value").or(pattern.field("key")).map(|it| walker.pattern(it, ExprId::UNKNOWN));
                }
                "array_pattern"
                | "find_pattern"
                | "hash_pattern"
                | "alternative_pattern"
                | "parenthesized_pattern"
                | "splat_parameter"
                | "hash_splat_parameter" => {
                    pattern.children().for_each(|part| _ = walker.pattern(part, ExprId::UNKNOWN));
                    return pattern.field("class").map_or(ExprId::UNKNOWN, |class| walker.instance_of(class));
                }
                _ => _ = walker.expression(pattern),
            }
            walker.instance_of(pattern)
        })
    }

    fn rescue(&mut self, clause: Node<'_>) -> ExprId {
        let caught = |class| {
            self.expression(class);
            self.instance_of(class)
        };
        let classes: Vec<_> = clause.field("exceptions").into_iter().flat_map(Node::children).map(caught).collect();
        if let Some(variable) = clause.field("variable").and_then(Node::first) {
            let error = if classes.is_empty() { self.b.builtin("StandardError", &[]) } else { self.b.union(&classes) };
            self.assign(variable, error);
        }
        self.has_left = false;
        self.optional(clause.field("body"))
    }
}
