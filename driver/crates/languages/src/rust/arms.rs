//! The arms `pattern = future => code` of a macro that waits for one of several futures.

use super::macros::Snippet;
use super::vocabulary::Operation;
use super::walker::Walker;
use crate::shared::syntax::Node;
use crate::shared::walk::Walk;
use graphify_facts::ExprId;

impl Walker<'_> {
    /// Reads the arm that `tokens`, which are in `tree`, start with. Gives the tokens after it.
    pub fn waiting_arm<'n, 't>(&mut self, tree: Node<'t>, tokens: &'n [Node<'t>]) -> Option<&'n [Node<'t>]> {
        let until = |from: usize, marks: &[&str]| {
            from + tokens.iter().skip(from).take_while(|token| !marks.contains(&token.kind())).count()
        };
        let is = |at: usize, mark: &str| tokens.get(at).is_some_and(|token| token.kind() == mark);
        let equals = Some(until(0, &["=", "=>", ",", ";"])).filter(|&at| at > 0 && is(at, "="))?;
        let arrow = Some(until(equals + 1, &["=", "=>", ";"])).filter(|&at| is(at, "=>"))?;
        let is_block = tokens.get(arrow + 1)?.text().starts_with('{');
        let end = if is_block { arrow + 2 } else { until(arrow + 1, &[",", "}"]) };

        let part = |range| Snippet::of(tree, &tokens[range]);
        // A condition may follow the future, after a comma.
        let condition = (equals + 1..arrow).find(|&at| is(at, ",") && tokens[at + 1].text() == "if");
        let future = self.parsed(["(", ");"], part(equals + 1..condition.unwrap_or(arrow)), |walker, root| {
            root.first().and_then(Node::first).map_or(ExprId::UNKNOWN, |future| walker.expr(future))
        })?;
        if let Some(comma) = condition {
            self.salvage_tokens(tree, &tokens[comma + 2..arrow]);
        }
        self.in_block(|walker| {
            let output = walker.b.op(Operation::Await, &[future]);
            walker.parsed(["let ", ";"], part(0..equals), |walker, root| {
                let pattern = root.first().and_then(|declaration| declaration.field("pattern"));
                pattern.into_iter().for_each(|pattern| walker.pattern(pattern, output));
            });
            walker.salvage_tokens(tree, &tokens[arrow + 1..end]);
        });
        Some(&tokens[end..])
    }
}
