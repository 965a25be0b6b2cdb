//! A closure that is written as a route's handler gets a node, so that a change in it leads to that route alone.
//!
//! `router.get("/:id", (req, res) => ...)` defines `get(/:id)`. Whether `router` is one is left to the frameworks.

use super::functions::Callable;
use super::vocabulary::EXPRESSION;
use super::walker::{Naming, Walker};
use graphify_facts::{ExprId, Kind, Reach};
use oxc_ast::ast::{Argument, CallExpression, Expression};
use oxc_span::Span;

const VERBS: &[&str] = &["get", "post", "put", "patch", "delete", "head", "options", "all"];
/// How many verbs may follow a `route("/:id")`.
const MAX_CHAIN: usize = 8;

/// The name for the handler that `call` is given, and where that function stands.
pub(super) fn written_in(call: &CallExpression<'_>) -> Option<(String, Span)> {
    let member = call.callee.as_member_expression()?;
    let verb = member.static_property_name().filter(|name| VERBS.contains(name))?;
    let last = call.arguments.last()?.as_expression()?;
    // `guarded(async (req, res) => ...)`
    let function =
        Callable::of(last).or_else(|| Callable::of(inner_call(last)?.arguments.first()?.as_expression()?))?;
    let chain = std::iter::successors(Some(call), |call| inner_call(call.callee.as_member_expression()?.object()));
    let path = chain.take(MAX_CHAIN).find_map(|call| match call.arguments.first()? {
        Argument::StringLiteral(path) => Some(path.value.as_str()),
        Argument::TemplateLiteral(path) => path.quasis.last().map(|end| end.value.raw.as_str()),
        _ => None,
    })?;
    // A client's `get("/users", (error, rows) => ...)` has the same shape.
    let is_served = match function.first_parameter() {
        Some(name) => matches!(name.trim_start_matches('_'), "" | "req" | "request"),
        None => !member.object().is_specific_id("$"),
    };
    let is_path = path.is_empty() || path.starts_with(['/', '*']);
    (is_served && is_path && function.id.is_none()).then(|| (format!("{verb}({path})"), function.span))
}

fn inner_call<'n, 'a>(value: &'n Expression<'a>) -> Option<&'n CallExpression<'a>> {
    if let Expression::CallExpression(call) = value { Some(call) } else { None }
}

impl Walker<'_, '_> {
    /// Defines `function` under its name, if it is the handler of the call being read.
    pub fn handler(&mut self, function: Callable<'_, '_>, this: ExprId) -> Option<ExprId> {
        let (name, _) = self.handler.take_if(|(_, span)| *span == function.span)?;
        let naming = Naming::new(Kind::Function, &name, function.span.start, function.span);
        let def = self.function(naming.flags(EXPRESSION).reach(Reach::Nowhere), function, this);
        let value = self.b.def(def);
        self.b.reference(value, function.span.start);
        Some(value)
    }
}
