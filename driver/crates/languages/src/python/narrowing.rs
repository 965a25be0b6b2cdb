//! What tests and patterns say about the types of variables.

use super::vocabulary::{NAMES, Operation};
use super::walker::{Walker, last_name, start};
use graphify_facts::ExprId;
use ruff_python_ast::{BoolOp, CmpOp, Expr, Pattern, UnaryOp};

/// The built-in functions that are often tests, and say nothing of a type.
const NO_GUARDS: [&str; 6] = ["len", "hasattr", "callable", "getattr", "any", "all"];

impl Walker<'_> {
    /// Applies what follows from `test`, which has been read already, coming out as `outcome`.
    pub fn assume(&mut self, test: &Expr, outcome: bool) {
        if !self.b.descend(start(test)) {
            return;
        }
        match test {
            Expr::UnaryOp(negation) if negation.op == UnaryOp::Not => self.assume(&negation.operand, !outcome),
            Expr::BoolOp(chain) if (chain.op == BoolOp::And) == outcome => {
                chain.values.iter().for_each(|part| self.assume(part, outcome));
            }
            Expr::BoolOp(chain) if outcome && chain.values.iter().all(|part| last_name(part) == "isinstance") => {
                self.assume_any(&chain.values);
            }
            Expr::Call(call) => match (last_name(test), &*call.arguments.args) {
                ("isinstance", [subject, classes]) => self.test_type(subject, classes, outcome),
                ("issubclass", [subject, classes]) if outcome => self.test_subclass(subject, classes),
                (name, [subject, ..]) if outcome && !NO_GUARDS.contains(&name) => {
                    self.test_guard(subject, &call.func);
                }
                _ => {}
            },
            Expr::Compare(comparison) if last_name(&comparison.left) == "type" => {
                if let (Expr::Call(call), [op], [class]) =
                    (&*comparison.left, &*comparison.ops, &*comparison.comparators)
                    && let [subject] = &*call.arguments.args
                    && matches!(op, CmpOp::Is | CmpOp::Eq | CmpOp::In) == outcome
                {
                    self.test_type(subject, class, true);
                }
            }
            _ => {}
        }
        self.b.ascend();
    }

    /// Goes on as if one of `tests` were the first to pass.
    fn assume_any(&mut self, tests: &[Expr]) {
        let (start, mut arms) = (self.b.fork(), Vec::new());
        for test in tests {
            let fork = self.b.fork();
            self.assume(test, true);
            let arm = self.b.rewind(fork);
            arms.push(self.b.since(start, arm));
            self.assume(test, false);
        }
        self.b.rewind(start);
        self.b.join(&arms);
    }

    fn test_type(&mut self, subject: &Expr, classes: &Expr, passes: bool) {
        let subject = subject.as_named_expr().map_or(subject, |walrus| &walrus.target);
        let (value, ty) = (self.path_in(None, subject), self.instance_of_any(classes));
        let known = if passes { self.b.narrow(value, ty) } else { self.b.exclude(value, ty) };
        self.refine(subject, known);
    }

    fn test_subclass(&mut self, subject: &Expr, classes: &Expr) {
        let (class, base) = (self.path_in(None, subject), self.instance_of_any(classes));
        let instance = self.b.instance(class, &[]);
        let instance = self.b.narrow(instance, base);
        let class = self.b.type_of(instance);
        self.refine(subject, class);
    }

    /// Only a function's definition can tell whether it is a type guard, so any may be.
    fn test_guard(&mut self, subject: &Expr, function: &Expr) {
        let operands = [self.path_in(None, subject), self.path_in(None, function)];
        if !operands.iter().all(|operand| operand.is_known()) {
            return;
        }
        let ty = self.b.op(Operation::Guarded, &operands);
        let known = self.b.narrow(operands[0], ty);
        self.refine(subject, known);
    }

    /// What `subject` can be once `pattern` has failed to match it.
    pub fn without_matches(&mut self, pattern: &Pattern, subject: ExprId) -> ExprId {
        match pattern {
            Pattern::MatchClass(class)
                if class.arguments.patterns.is_empty() && class.arguments.keywords.is_empty() =>
            {
                let ty = self.instance_of_any(&class.cls);
                self.b.exclude(subject, ty)
            }
            _ => subject,
        }
    }

    /// Says what a variable or an attribute holds from here on.
    pub fn refine(&mut self, subject: &Expr, value: ExprId) {
        match subject {
            Expr::Name(name) => self.b.refine(&name.id, value),
            Expr::Attribute(attribute) => {
                let of = self.path_in(None, &attribute.value);
                self.b.refine_member(of, &attribute.attr, NAMES, value);
            }
            _ => {}
        }
    }

    /// Binds the names of a `case` pattern. Gives what `subject` is once it has matched.
    pub fn pattern(&mut self, pattern: &Pattern, subject: ExprId) -> ExprId {
        if !self.b.descend(start(pattern)) {
            return subject;
        }
        let mut matched = subject;
        match pattern {
            Pattern::MatchValue(value) => self.expressions([&*value.value]),
            Pattern::MatchSingleton(_) => {}
            Pattern::MatchStar(rest) => rest.name.iter().for_each(|name| self.bind_name(name, ExprId::UNKNOWN)),
            Pattern::MatchSequence(sequence) => {
                for (index, part) in sequence.patterns.iter().enumerate() {
                    let item = self.b.item(subject, index);
                    self.pattern(part, item);
                }
            }
            Pattern::MatchMapping(mapping) => {
                mapping.patterns.iter().for_each(|part| _ = self.pattern(part, ExprId::UNKNOWN));
                mapping.rest.iter().for_each(|name| self.bind_name(name, subject));
            }
            Pattern::MatchClass(class) => {
                let ty = self.annotation(&class.cls);
                matched = self.b.narrow(subject, ty);
                class.arguments.patterns.iter().for_each(|part| _ = self.pattern(part, ExprId::UNKNOWN));
                for keyword in &class.arguments.keywords {
                    let attribute = self.b.member(matched, &keyword.attr, NAMES);
                    self.pattern(&keyword.pattern, attribute);
                }
            }
            Pattern::MatchAs(capture) => {
                matched = capture.pattern.as_deref().map_or(subject, |inner| self.pattern(inner, subject));
                capture.name.iter().for_each(|name| self.bind_name(name, matched));
            }
            Pattern::MatchOr(choice) => {
                let alternatives: Vec<_> = choice.patterns.iter().map(|part| self.pattern(part, subject)).collect();
                matched = self.b.union(&alternatives);
            }
        }
        self.b.ascend();
        matched
    }
}
