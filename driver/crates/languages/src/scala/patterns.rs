//! Patterns, the cases of a match, and for-comprehensions.

use super::vocabulary::{APPLIED, Operation};
use super::walker::{Walker, spelled};
use crate::shared::syntax::Node;
use crate::shared::walk::Walk;
use graphify_facts::{Expr, ExprId, Head, Kind, Passing};

impl Walker<'_> {
    /// Collects the names that a pattern binds when it matches `value`.
    pub fn pattern<'t>(&mut self, node: Node<'t>, value: ExprId, bound: &mut Vec<(Node<'t>, ExprId)>) -> ExprId {
        self.nested(node.start(), |walker| {
            match (node.kind(), node.first()) {
                ("identifier", _) if node.text().starts_with(|c: char| c.is_lowercase() || c == '_') => {
                    bound.push((node, value));
                }
                ("identifier" | "stable_identifier", _) => {
                    let term = walker.stable(node);
                    walker.b.reference(term, node.start());
                }
                ("typed_pattern", Some(inner)) => {
                    let ty = walker.field_type(node, "type");
                    return walker.pattern(inner, ty, bound);
                }
                ("capture_pattern", Some(name)) => {
                    let inner = node.field("pattern").map_or(value, |inner| walker.pattern(inner, value, bound));
                    bound.push((name, inner));
                    return inner;
                }
                ("repeat_pattern", Some(inner)) => {
                    let rest = walker.library_type("Seq", &[value]);
                    return walker.pattern(inner, rest, bound);
                }
                ("tuple_pattern", Some(only)) if node.children().count() == 1 => {
                    return walker.pattern(only, value, bound);
                }
                ("tuple_pattern", _) => walker.parts(node.children(), value, bound),
                ("case_class_pattern", Some(name)) => {
                    let parts = node.children().filter(|part| part.role() == "pattern");
                    return walker.extractor(name, parts, value, bound);
                }
                ("infix_pattern", _) => {
                    let (parts, name) = (node.children().step_by(2), node.field("operator").unwrap_or(node));
                    walker.extractor(name, parts, value, bound);
                }
                ("alternative_pattern", _) => node.children().for_each(|it| _ = walker.pattern(it, value, bound)),
                ("named_pattern", _) => {
                    node.children().skip(1).for_each(|it| _ = walker.pattern(it, ExprId::UNKNOWN, bound));
                }
                _ => {}
            }
            value
        })
    }

    fn parts<'t>(&mut self, parts: impl Iterator<Item = Node<'t>>, of: ExprId, bound: &mut Vec<(Node<'t>, ExprId)>) {
        for (index, part) in parts.enumerate() {
            let item = self.b.item(of, index);
            self.pattern(part, item, bound);
        }
    }

    /// Gives the matched value, as the case class that the pattern shows it to be.
    fn extractor<'t>(
        &mut self,
        name: Node<'t>,
        parts: impl Iterator<Item = Node<'t>>,
        value: ExprId,
        bound: &mut Vec<(Node<'t>, ExprId)>,
    ) -> ExprId {
        let term = self.stable(name);
        self.b.reference(term, name.start());
        let unapply = self.b.op(Operation::Unapply, &[term]);
        self.b.call(unapply, &[value.into()], name.start());
        let split = self.b.op(Operation::Parts, &[term, value]);
        let (whole, items) = (self.b.item(split, 0), self.b.item(split, 1));
        self.parts(parts, items, bound);
        self.b.or(whole, value)
    }

    fn declare_pattern(&mut self, pattern: Node<'_>, value: ExprId) {
        let mut bound = Vec::new();
        self.pattern(pattern, value, &mut bound);
        bound.into_iter().for_each(|(name, value)| self.b.declare(spelled(name), value));
    }

    pub fn case(&mut self, clause: Node<'_>, value: ExprId) -> ExprId {
        self.in_block(|walker| {
            clause.field("pattern").into_iter().for_each(|pattern| walker.declare_pattern(pattern, value));
            walker.block(clause.children().filter(|part| part.role() != "pattern"))
        })
    }

    pub fn cases(&mut self, block: Node<'_>, value: ExprId) -> ExprId {
        let results: Vec<_> = block.children().map(|clause| self.case(clause, value)).collect();
        self.either(&results)
    }

    /// A function of one value, which is a tuple if its place passes several.
    pub fn function_of(&mut self, at: u32, body: impl FnOnce(&mut Self, ExprId) -> ExprId) -> ExprId {
        self.b.open(Head::anonymous(Kind::Function, at));
        self.b.param("", ExprId::UNKNOWN, Passing::Required);
        let input = self.input();
        let result = body(self, input);
        self.b.returned(result);
        self.b.close()
    }

    /// All that the place of the current closure passes to it.
    pub fn input(&mut self) -> ExprId {
        let context = self.b.intern(Expr::Context(self.b.current()));
        self.b.op(Operation::Input, &[context])
    }

    pub fn comprehension(&mut self, node: Node<'_>) -> ExprId {
        let steps: Vec<_> = node.child("enumerators").into_iter().flat_map(Node::children).collect();
        self.in_block(|walker| walker.enumerate(node, &steps))
    }

    /// Each generator is a call of `flatMap`, `map` or `foreach`, with all that follows as its argument.
    fn enumerate(&mut self, node: Node<'_>, steps: &[Node<'_>]) -> ExprId {
        for (index, &step) in steps.iter().enumerate() {
            let mut parts = step.children().filter(|part| part.kind() != "guard");
            let guards = |walker: &mut Self| {
                step.children().filter(|part| part.kind() == "guard").for_each(|guard| _ = walker.expr(guard));
            };
            if let (Some(pattern), Some(source)) = (parts.next(), parts.next()) {
                let source = self.expr(source);
                if is_generator(step) {
                    let rest = &steps[index + 1..];
                    let method = match node.child("yield") {
                        None => "foreach",
                        Some(_) if rest.iter().any(|&step| is_generator(step)) => "flatMap",
                        Some(_) => "map",
                    };
                    let function = self.function_of(step.start(), |walker, element| {
                        walker.declare_pattern(pattern, element);
                        guards(walker);
                        walker.nested(step.start(), |walker| walker.enumerate(node, rest))
                    });
                    let callee = self.b.member(source, method, APPLIED);
                    return self.b.call(callee, &[function.into()], step.start());
                }
                self.declare_pattern(pattern, source);
            }
            guards(self);
        }
        self.field_expr(node, "body")
    }
}

fn is_generator(step: Node<'_>) -> bool {
    step.child("=").is_none() && step.first().is_some_and(|first| first.kind() != "guard")
}
