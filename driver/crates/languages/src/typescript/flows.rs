//! The flows that JavaScript has beside the builder's own: into a module that is one function, and of settings.
//!
//! A flow is published under the name that its callee is written with. `require("./routes")(app)` has none, and an
//! importer may give a default export any name. So such a call is also published under the module's own word, `routes`.

use super::functions::Callable;
use super::vocabulary::{Operation, THIS};
use super::walker::{Naming, Walker};
use crate::shared::paths::{file_name, parent};
use graphify_facts::{DefId, Expr, ExprId, Kind, Name, Space};
use oxc_ast::ast::{Argument, CallExpression, Expression};
use oxc_span::GetSpan;

/// Among how many functions a callee that is a variable is looked for.
const MAX_CALLEES: usize = 12;

#[rustfmt::skip]
const GLOBAL_CLIENTS: [Name; 10] = [
    Name::fixed("fetch"), Name::fixed("$fetch"), Name::fixed("useFetch"), Name::fixed("useLazyFetch"), Name::fixed("cy"),
    Name::fixed("XMLHttpRequest"), Name::fixed("EventSource"), Name::fixed("sendBeacon"), Name::fixed("$"), Name::fixed("jQuery"),
];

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

    /// The platform's own HTTP clients need no import, so calling one is what switches their rules on.
    pub fn note_client(&mut self, callee: ExprId) {
        let name = |expr| self.b.facts().written_name(expr).map(|(name, _)| name);
        let receiver = if let Expr::Member { of, .. } = self.b.expr(callee) { name(of) } else { None };
        if name(callee).into_iter().chain(receiver).any(|name| GLOBAL_CLIENTS.contains(&name)) {
            self.b.uses("global/http");
        }
    }

    /// Says that the current class extends `base`, and may have its constructor.
    pub fn note_base(&mut self, base: ExprId) {
        self.bases.insert(self.b.current(), base);
        self.b.inherits(base);
    }

    /// Publishes `call` under the further names of its callee: a module's word, a base's name for `super(...)`, and
    /// each alternative's for `(isQuick ? glance : study)(page)`.
    pub fn pass_on(&mut self, callee: ExprId, call: ExprId) {
        if !matches!(self.b.expr(call), Expr::Call { args, .. } if !args.is_empty()) {
            return;
        }
        let mut meant = match self.b.expr(callee) {
            Expr::Super(class) => Vec::from_iter(self.bases.get(&class).copied()),
            Expr::Union(_) => vec![callee],
            _ => return self.word_of(callee).into_iter().for_each(|word| self.b.passes_to(word, call)),
        };
        for _ in 0..MAX_CALLEES {
            let Some(callee) = meant.pop() else { break };
            let name = match self.b.expr(callee) {
                Expr::Def(def) => Some(self.b.facts().def(def).name),
                Expr::Union(alternatives) => {
                    meant.extend(self.b.facts().items(alternatives));
                    None
                }
                _ => self.b.facts().written_name(callee).map(|(name, _)| name),
            };
            name.into_iter().chain(self.word_of(callee)).for_each(|name| self.b.passes_to(name, call));
        }
    }

    /// The arguments of `run.call(job, a, b)` are `a` and `b`, and `job` is its `this`. In TypeScript, a method that is
    /// named `call` is as likely, unless it is given `this` or nothing.
    pub fn without_receiver<'n, 'a>(&mut self, callee: ExprId, arguments: &'n [Argument<'a>]) -> &'n [Argument<'a>] {
        let (Expr::Member { of, name, .. }, Some((first, rest))) = (self.b.expr(callee), arguments.split_first())
        else {
            return arguments;
        };
        let is_call = name == Name::fixed("call");
        if !is_call && name != Name::fixed("apply") && name != Name::fixed("bind") {
            return arguments;
        }
        let receiver = match first.as_expression() {
            Some(given @ (Expression::ThisExpression(_) | Expression::NullLiteral(_))) => given,
            Some(given @ Expression::Identifier(_)) if self.is_javascript => given,
            _ => return arguments,
        };
        let receiver = if is_call { self.expression(receiver) } else { self.path(receiver) };
        self.give_receiver(of, receiver);
        if is_call { rest } else { arguments }
    }

    /// Says that `function` runs with `receiver` as its `this`.
    pub fn give_receiver(&mut self, function: ExprId, receiver: ExprId) {
        let name = match self.b.expr(function) {
            Expr::Def(def) => Some(self.b.facts().def(def).name),
            _ => self.b.facts().written_name(function).map(|(name, _)| name),
        };
        if let Some(name) = name.filter(|&name| self.is_javascript && name != Name::NONE) {
            let this = self.b.intern(Expr::Member { of: function, name: THIS.child(name), space: Space::VALUE });
            self.b.assigns(this, receiver);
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
