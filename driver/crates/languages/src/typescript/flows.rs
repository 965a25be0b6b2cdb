//! The flows that JavaScript has beside the builder's own: into a module that is one function, and of settings.
//!
//! A flow is published under the name that its callee is written with. `require("./routes")(app)` has none, and an
//! importer may give a default export any name. So such a call is also published under the module's own word, `routes`.

use super::functions::Callable;
use super::vocabulary::Operation;
use super::walker::{Naming, Walker};
use crate::shared::paths::{file_name, parent};
use graphify_facts::{DefId, Expr, ExprId, Kind, Name, Space};
use oxc_ast::ast::{CallExpression, Expression};
use oxc_span::GetSpan;

/// The same for `./routes`, `routes.js` and `routes/index.ts`.
pub(super) fn module_word(path: &str) -> Name {
    let word = |path| file_name(path).split('.').next().unwrap_or_default();
    let path = path.trim_end_matches('/');
    Name::fixed("<module>").child(Name::of(if word(path) == "index" { word(parent(path)) } else { word(path) }))
}

/// `wrap(async () => ...)`
fn wraps_function(call: &CallExpression<'_>) -> bool {
    let mut arguments = call.arguments.iter().filter_map(|argument| argument.as_expression());
    arguments.any(|argument| Callable::of(argument).is_some())
}

impl Walker<'_, '_> {
    /// The word of the module that `value` is, or is the `require` of.
    fn word_of(&self, value: ExprId) -> Option<Name> {
        let facts = self.b.facts();
        let module = facts.operands(value, Operation::Require).and_then(|it| it.first().copied()).unwrap_or(value);
        match facts.expr(module) {
            Expr::Module(index) => facts.specifiers.get(index as usize).map(|specifier| module_word(specifier)),
            Expr::Name { name, .. } => self.modules.get(&name).copied(),
            _ => None,
        }
    }

    /// Notes that `name` is bound to `value`, which may be all of a module.
    pub fn note_module(&mut self, name: &str, value: ExprId) {
        self.modules.extend(self.word_of(value).map(|word| (Name::of(name), word)));
    }

    pub fn pass_to_module(&mut self, callee: ExprId, call: ExprId) {
        let has_arguments = matches!(self.b.expr(call), Expr::Call { args, .. } if !args.is_empty());
        if let Some(word) = self.word_of(callee).filter(|_| has_arguments) {
            self.b.passes_to(word, call);
        }
    }

    /// Says that `value`, which this file exports as a whole, is also called by the file's word.
    pub fn offer_as_module(&mut self, value: ExprId) {
        if matches!(self.b.expr(value), Expr::Def(_) | Expr::Name { .. }) {
            let module = self.b.intern(Expr::Name { scope: DefId::FILE, name: self.module_word, space: Space::VALUE });
            self.b.assigns(module, value);
        }
    }

    /// A text flows nowhere, but one that configures something is asked for from afar: `app.setGlobalPrefix("api")`.
    pub fn offer_setting(&mut self, written: &CallExpression<'_>, call: ExprId) {
        let method = written.callee.as_member_expression().and_then(|member| member.static_property_name());
        if let (Some(method), [only]) = (method, &written.arguments[..])
            && method.starts_with("set")
            && method.ends_with("Prefix")
            && only
                .as_expression()
                .is_some_and(|it| it.is_string_literal() || matches!(it, Expression::TemplateLiteral(_)))
        {
            self.b.passes_to(Name::of(method), call);
        }
    }

    /// Says that `value` is written to `target`, the member `name` of `object`.
    pub fn store(&mut self, object: &Expression<'_>, name: &str, target: ExprId, value: ExprId) {
        let is_text = matches!(self.b.facts().sourced(value), Expr::Str(_))
            || matches!(self.b.facts().sourced(value), Expr::Sourced { source, .. } if matches!(self.b.expr(source), Expr::Concat(_)));
        let own_field = match self.b.expr(self.this) {
            Expr::This(class) if matches!(object, Expression::ThisExpression(_)) => {
                self.fields.get(&(class, Name::of(name)))
            }
            _ => None,
        };
        match own_field {
            // `this.base = "/api"`
            Some(&field) if is_text => self.b.widen(field, value),
            // `axios.defaults.baseURL = "/api"`
            None if is_text && name == "baseURL" => {
                let setting = self.b.intern(Expr::Assigned { written: ExprId::UNKNOWN, value });
                self.b.assigns(target, setting);
            }
            _ => self.b.assigns(target, value),
        }
    }

    /// `exports.show = wrap(async () => ...)` needs a node, for the closure's calls to start at and its callers to end at.
    pub fn wrapped_function(&mut self, naming: Naming<'_>, value: &Expression<'_>) -> Option<ExprId> {
        let Expression::CallExpression(call) = value.get_inner_expression() else { return None };
        if !self.is_top || !wraps_function(call) {
            return None;
        }
        let def = self.b.open(self.head(Naming { kind: Kind::Constant, ..naming }, call.callee.span().end));
        self.b.def_mut(def).inferred = self.expression(value);
        Some(self.b.close())
    }
}
