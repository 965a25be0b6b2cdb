//! What values are and where they go: texts, records, fields, and the flows that other files can ask for.
//!
//! None of this is kept until a front end calls [`Builder::follow_values`].

use super::{Builder, Head};
use crate::{Arg, DefId, Expr, ExprId, Flags, Flow, Handover, List, Name};
use rustc_hash::FxHashMap;

/// URLs, keys and names are shorter than this.
const MAX_TEXT_BYTES: usize = 256;
/// `GET /users` is kept. Text with more spaces than this is a sentence.
const MAX_SPACES: usize = 2;
/// A literal with more items than this is data.
const MAX_RECORD_ITEMS: usize = 512;

#[derive(Default)]
pub(super) struct Values {
    are_followed: bool,
    texts: FxHashMap<Name, String>,
    /// The fields that assignments have made, by their type and name.
    fields: FxHashMap<(DefId, Name), DefId>,
    assigned: Vec<(DefId, ExprId)>,
}

impl Builder<'_> {
    /// Keeps texts, sources and flows from here on. Call it first, in a language with untyped code or frameworks.
    pub fn follow_values(&mut self) {
        self.values.are_followed = true;
    }

    /// Keeps the text of a name, such as a label that a framework takes apart: `owner__name`.
    pub fn spell(&mut self, text: &str) -> Name {
        let name = Name::of(text);
        if self.values.are_followed {
            self.values.texts.entry(name).or_insert_with(|| text.to_owned());
        }
        name
    }

    /// The text itself, as an operation's operand or a literal type. Its value is `Ty::Literal`.
    pub fn literal(&mut self, text: &str) -> ExprId {
        let name = if is_worth_keeping(text) { self.spell(text) } else { Name::of(text) };
        self.intern(Expr::Str(name))
    }

    /// A string or symbol in the source, with its escapes undone. `ty` is a value of the language's type for it.
    pub fn string(&mut self, text: &str, ty: ExprId) -> ExprId {
        if !self.values.are_followed || !is_worth_keeping(text) {
            return ty;
        }
        let text = self.literal(text);
        self.sourced(ty, text)
    }

    /// A value of `ty` that may be the text of `parts` joined: `f"/users/{id}"`, `BASE + path`.
    pub fn concat(&mut self, parts: &[ExprId], ty: ExprId) -> ExprId {
        if !self.values.are_followed || !parts.iter().any(|&part| self.may_be_text(part)) {
            return ty;
        }
        let parts = self.items(parts);
        self.sourced_by(ty, Expr::Concat(parts))
    }

    fn may_be_text(&self, value: ExprId) -> bool {
        matches!(
            self.facts.sourced(value),
            Expr::Sourced { .. } | Expr::Str(_) | Expr::Name { .. } | Expr::Member { .. }
        )
    }

    /// A list or map of the type `ty`, with its items as they are written. A key that is a string is an item's label.
    pub fn record(&mut self, items: &[Arg], ty: ExprId) -> ExprId {
        if !self.values.are_followed || items.len() > MAX_RECORD_ITEMS {
            return ty;
        }
        let items = List::append(&mut self.facts.args, items.iter().copied());
        self.sourced_by(ty, Expr::Record(items))
    }

    /// A value of `ty` that a trace follows to `source`, as for `String url = BASE + "/users"` or a cast.
    pub fn sourced(&mut self, ty: ExprId, source: ExprId) -> ExprId {
        if !self.values.are_followed || ty == source || !source.is_known() {
            return ty;
        }
        self.intern(Expr::Sourced { ty: self.facts.typed(ty), source })
    }

    pub(super) fn sourced_by(&mut self, ty: ExprId, source: Expr) -> ExprId {
        let source = if self.values.are_followed { self.intern(source) } else { ExprId::UNKNOWN };
        self.sourced(ty, source)
    }

    /// Gives `value` to a field that assignments alone define, as `self.size = 0` does. The first one makes its node.
    ///
    /// `owner` is the type, which must be open. Gives the field.
    pub fn assign_field(&mut self, owner: DefId, head: Head<'_>, value: ExprId) -> Option<DefId> {
        let key = (owner, Name::of(head.name));
        let field = self.values.fields.get(&key).copied().or_else(|| {
            let field = self.add_to(owner, &head)?;
            let entry = self.entry_of(field, &head);
            self.bind(entry);
            self.values.fields.insert(key, field);
            Some(field)
        })?;
        self.values.assigned.push((field, value));
        Some(field)
    }

    /// Says that `value` is written to the variable or field `target` from outside its definition: `job.done = stop`.
    pub fn assigns(&mut self, target: ExprId, value: ExprId) {
        self.stores(Handover::Assign, target, value);
    }

    /// Says that `value` is put into the collection that the variable or field `target` holds: `HOOKS.append(stop)`.
    pub fn fills(&mut self, target: ExprId, value: ExprId) {
        self.stores(Handover::Fill, target, value);
    }

    fn stores(&mut self, handover: Handover, target: ExprId, value: ExprId) {
        if let Some(name) = self.name_of(target).filter(|_| self.may_be_the_repos(value)) {
            self.flow(handover, name, target, value);
        }
    }

    /// Offers the arguments of `call` to its callee's parameters. [`Builder::call`] does this itself.
    pub fn passes(&mut self, call: ExprId) {
        let Expr::Call { callee, args, .. } = self.expr(call) else { return };
        if self.values.are_followed && self.facts.args(args).iter().any(|arg| self.may_be_the_repos(arg.value)) {
            // `super(x)` and `cls(x)` call a constructor of the type around them, or one that it inherits.
            let name = self.name_of(callee).unwrap_or(Name::CONSTRUCTOR);
            self.flow(Handover::Call, name, call, ExprId::UNKNOWN);
        }
    }

    pub(super) fn inherits(&mut self, base: ExprId) {
        if let Some(name) = self.name_of(base) {
            self.flow(Handover::Inherit, name, base, ExprId::UNKNOWN);
        }
    }

    fn name_of(&self, target: ExprId) -> Option<Name> {
        match self.expr(target) {
            Expr::Def(def) => self.facts.defs.get(def.0 as usize).map(|def| def.name),
            _ => self.facts.written_name(target).map(|(name, _)| name),
        }
    }

    /// Plain data, such as a number or a string, says nothing about where calls lead.
    fn may_be_the_repos(&self, value: ExprId) -> bool {
        match self.expr(value) {
            Expr::Unknown | Expr::Nothing | Expr::Str(_) => false,
            Expr::Instance { of, args } => !args.is_empty() || !matches!(self.expr(of), Expr::Builtin(_)),
            _ => true,
        }
    }

    fn flow(&mut self, handover: Handover, name: Name, target: ExprId, value: ExprId) {
        if self.values.are_followed {
            let scope = self.current();
            let key = Flow::key(self.language.family, handover, name, self.facts.def(scope).flags.has(Flags::TEST));
            self.facts.flows.push(Flow { key, scope, target, value });
        }
    }

    pub(super) fn finish_values(&mut self) {
        let mut assigned = std::mem::take(&mut self.values.assigned);
        assigned.sort_by_key(|&(field, _)| field);
        for run in assigned.chunk_by(|a, b| a.0 == b.0) {
            let values: Vec<_> = run.iter().map(|&(_, value)| value).collect();
            self.def_mut(run[0].0).inferred = self.union(&values);
        }
        self.facts.flows.sort_by_key(|flow| flow.key);
        self.facts.texts = self.values.texts.drain().collect();
        self.facts.texts.sort_unstable_by_key(|&(name, _)| name);
    }
}

fn is_worth_keeping(text: &str) -> bool {
    text.len() <= MAX_TEXT_BYTES && !text.contains('\n') && text.matches(' ').count() <= MAX_SPACES
}
