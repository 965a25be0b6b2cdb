//! What values are and where they go: texts, records, fields, and the flows that other files can ask for.
//!
//! None of this is kept until a front end calls [`Builder::follow_values`].

use super::{Builder, Head};
use crate::{Arg, Def, DefId, Expr, ExprId, Facts, Flags, Flow, Handover, Kind, List, Name, Op};
use rustc_hash::{FxHashMap, FxHashSet};

/// URLs, keys and names are shorter than this.
const MAX_TEXT_BYTES: usize = 256;
/// `GET /users` is kept. Text with more spaces than this is a sentence.
const MAX_SPACES: usize = 2;
/// How many parts of a package's path tell it from others: `github.com/go-chi/chi`.
const PACKAGE_PARTS: usize = 4;
/// A literal with more items than this is data.
const MAX_RECORD_ITEMS: usize = 512;
/// The methods that give what a table holds.
const TABLE_READS: [Name; 4] = [Name::fixed("get"), Name::fixed("fetch"), Name::fixed("values"), Name::fixed("items")];

#[derive(Default)]
pub(super) struct Values {
    are_followed: bool,
    texts: FxHashMap<Name, String>,
    packages: FxHashSet<Name>,
    /// The fields that assignments have made, by their type and name.
    fields: FxHashMap<(DefId, Name), DefId>,
    assigned: Vec<(DefId, ExprId)>,
}

impl Builder<'_> {
    /// Keeps texts, sources and flows from here on. Call it first, in a language with untyped code or frameworks.
    pub fn follow_values(&mut self) {
        self.values.are_followed = true;
    }

    /// Says that the file uses a package, which switches its framework's rules on. [`Builder::module`] does this itself.
    pub fn uses(&mut self, package: &str) {
        if self.values.are_followed && !package.starts_with('.') {
            let mut path = self.language.family.used_packages();
            for part in Name::parts(package).take(PACKAGE_PARTS) {
                path = path.child(Name::of(part));
                if self.values.packages.insert(path) {
                    self.publish_existence(path);
                }
            }
        }
    }

    /// Keeps the text of a name, such as a label that a framework takes apart: `owner__name`.
    pub fn spell(&mut self, text: &str) -> Name {
        let name = Name::of(text);
        if self.values.are_followed {
            self.values.texts.entry(name).or_insert_with(|| text.to_owned());
        }
        name
    }

    /// Keeps a text that the language's own rules need, whether or not values are followed.
    pub fn keep_text(&mut self, text: &str) -> ExprId {
        let name = Name::of(text);
        self.values.texts.entry(name).or_insert_with(|| text.to_owned());
        self.intern(Expr::Str(name))
    }

    /// The text of a name that was spelled, or of a string that was kept.
    pub fn spelling(&self, name: Name) -> Option<&str> {
        self.values.texts.get(&name).map(String::as_str)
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
        match self.facts.sourced(value) {
            Expr::Sourced { .. } | Expr::Str(_) | Expr::Name { .. } | Expr::Member { .. } | Expr::Def(_) => true,
            // `"/users/{}".format(id)`
            Expr::Call { callee, .. } if let Expr::Member { of, .. } = self.expr(callee) => {
                matches!(self.facts.sourced(of), Expr::Sourced { .. })
            }
            _ => false,
        }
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
        self.widen(field, value);
        Some(field)
    }

    /// Adds `value` to what a variable or field of this file may hold.
    pub fn widen(&mut self, variable: DefId, value: ExprId) {
        self.values.assigned.push((variable, value));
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
            self.offers(target, value);
        }
    }

    /// Offers the arguments of `call` to its callee's parameters. [`Builder::call`] does this itself.
    pub fn passes(&mut self, call: ExprId) {
        let Expr::Call { callee, args, .. } = self.expr(call) else { return };
        if self.values.are_followed && self.facts.args(args).iter().any(|arg| self.may_be_the_repos(arg.value)) {
            self.callee_names(callee).into_iter().for_each(|name| self.passes_to(name, call));
            (0..args.len()).for_each(|at| self.offers(call, self.facts.args(args)[at].value));
        }
    }

    /// Offers the arguments of `call` to the function or type called `name`, where its callee is written otherwise.
    pub fn passes_to(&mut self, name: Name, call: ExprId) {
        self.flow(Handover::Call, name, call, ExprId::UNKNOWN);
    }

    /// The names of the functions and types that a call of `callee` may run.
    fn callee_names(&self, callee: ExprId) -> Vec<Name> {
        let class = self.frames().find(|frame| self.facts.def(frame.def).kind.has_members());
        let bases =
            || class.into_iter().flat_map(|class| &class.bases).filter_map(|&base| self.name_of(base)).collect();
        let forwards = ["new", "__init__", "__construct", "call", "apply"].map(Name::fixed);
        let in_constructor = || self.current_kind() == Kind::Constructor;
        match self.expr(callee) {
            Expr::Super(_) => bases(),
            // `table[key](x)`, `table.get(key)(x)` and `for hook in hooks: hook(x)` run what was put into that collection.
            Expr::Op { op: Op::Index, operands } if let &[table, ..] = self.facts.items(operands) => {
                self.callee_names(table)
            }
            Expr::Element(table) | Expr::Item { of: table, .. } => self.callee_names(table),
            Expr::Call { callee, .. }
                if let Expr::Member { of: table, name, .. } = self.expr(callee)
                    && TABLE_READS.contains(&name) =>
            {
                self.callee_names(table)
            }
            // `route("/")(show)` runs a function that `route` has made.
            Expr::Call { callee: factory, .. } | Expr::Or(factory, _) => self.callee_names(factory),
            // `super(Cart, self).__init__(x)` and `Base.__init__(self, x)` go on to a base, and `Cart.new(x)` to `Cart`.
            Expr::Member { of, name, .. } if forwards.contains(&name) => {
                let mut names = self.callee_names(of);
                names.extend(if names.is_empty() && in_constructor() { bases() } else { vec![] });
                names.extend((name != Name::fixed("__init__") && name != Name::fixed("new")).then_some(name));
                names
            }
            // `cls(x)` and `new static(x)` make one of the type around them.
            Expr::This(class) => vec![self.facts.def(class).name],
            Expr::TypeOf(of) if let Expr::This(class) = self.expr(of) => vec![self.facts.def(class).name],
            // `action(x)` runs whatever was passed as `action`.
            _ if let Some(param) = self.param_name(callee) => vec![param],
            _ => Vec::from_iter(self.name_of(callee)),
        }
    }

    /// Says that the current type derives from `base`, and may have its constructor. [`Builder::base`] does this itself.
    pub fn inherits(&mut self, base: ExprId) {
        if let Some(name) = self.name_of(base).filter(|_| self.values.are_followed) {
            self.flow(Handover::Inherit, name, base, ExprId::UNKNOWN);
        }
    }

    fn param_name(&self, value: ExprId) -> Option<Name> {
        match self.facts.sourced(value) {
            Expr::Param { def, index } => {
                Some(self.frames().find(|it| it.def == def)?.params.get(index as usize)?.name)
            }
            Expr::Sourced { source, .. } => self.param_name(source),
            Expr::Op { operands, .. } if let &[only] = self.facts.items(operands) => self.param_name(only),
            _ => None,
        }
    }

    /// Says that a function may be among the arguments of `target`, a call, or be written to `target`.
    fn offers(&mut self, target: ExprId, value: ExprId) {
        let may_be_function = match self.expr(value) {
            Expr::Def(def) => self.facts.defs.get(def.0 as usize).is_some_and(|def| def.kind.is_callable()),
            Expr::Name { .. } => true,
            Expr::Member { of, .. } => matches!(self.expr(of), Expr::This(_) | Expr::Name { .. }),
            _ => false,
        };
        if let Some(name) = self.name_of(value).filter(|&name| may_be_function && name != Name::NONE) {
            self.flow(Handover::Offer, name, target, value);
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
            let initial = Some(self.facts.def(run[0].0).inferred).filter(|value| value.is_known());
            let values: Vec<_> = initial.into_iter().chain(run.iter().map(|&(_, value)| value)).collect();
            self.def_mut(run[0].0).inferred = self.union(&values);
        }
        if self.values.are_followed {
            self.offer_initial_values();
            for at in 0..self.facts.exprs.len() {
                let (facts, expr) = (&self.facts, self.facts.exprs[at]);
                let has_param = matches!(expr, Expr::Param { .. }) || facts.any_operand(expr, |it| facts.has_param(it));
                self.facts.with_params.push(has_param);
            }
            self.rename_imported_flows();
            self.span_sites();
        }
        self.facts.flows.sort_by_key(|flow| flow.key);
        self.facts.texts = self.values.texts.drain().collect();
        self.facts.texts.sort_unstable_by_key(|&(name, _)| name);
    }

    /// After `formatter = Plain` or `HANDLERS = {"open": on_open}`, those are called by the variable's name.
    fn offer_initial_values(&mut self) {
        for id in (0..self.facts.defs.len() as u32).map(DefId) {
            let Def { kind, inferred, .. } = *self.facts.def(id);
            if !kind.holds_value() || !inferred.is_known() {
                continue;
            }
            let (variable, mut values) = (self.def(id), vec![inferred]);
            // Shared parts are met again, so the work is bounded.
            for _ in 0..2 * MAX_RECORD_ITEMS {
                let Some(value) = values.pop() else { break };
                match self.facts.sourced(value) {
                    Expr::Sourced { source, .. } => values.push(source),
                    Expr::Record(items) => values.extend(self.facts.args(items).iter().map(|item| item.value)),
                    Expr::Union(items) | Expr::Tuple(items) => values.extend(self.facts.items(items)),
                    _ => self.offers(variable, value),
                }
            }
        }
    }

    /// Lets a function's calls be read without a pass over its whole file.
    fn span_sites(&mut self) {
        let Facts { defs, sites, site_spans, .. } = &mut self.facts;
        let mut spans = vec![(u32::MAX, 0); defs.len()];
        let widen = |span: &mut (u32, u32), (start, end): (u32, u32)| *span = (span.0.min(start), span.1.max(end));
        for (site, at) in sites.iter().zip(0..) {
            widen(&mut spans[site.scope.0 as usize], (at, at + 1));
        }
        for (at, def) in defs.iter().enumerate().rev() {
            let span = spans[at];
            widen(&mut spans[def.parent.0 as usize], span);
        }
        let list = |(start, end): (u32, u32)| List { start: start.min(end), len: end.saturating_sub(start) };
        *site_spans = spans.into_iter().map(list).collect();
    }

    /// After `from db import save as store`, a call of `store` must be found under `save`.
    fn rename_imported_flows(&mut self) {
        let Facts { entries, exprs, flows, family, .. } = &mut self.facts;
        let mut keys = FxHashMap::default();
        for entry in entries.iter() {
            if let Expr::Import { name, .. } = exprs[entry.value.0 as usize]
                && name != entry.name
            {
                for (handover, is_test) in
                    [Handover::Call, Handover::Inherit].into_iter().flat_map(|it| [(it, false), (it, true)])
                {
                    keys.insert(
                        Flow::key(*family, handover, entry.name, is_test),
                        Flow::key(*family, handover, name, is_test),
                    );
                }
            }
        }
        let renamed: Vec<_> =
            flows.iter().filter_map(|flow| Some(Flow { key: *keys.get(&flow.key)?, ..*flow })).collect();
        flows.extend(renamed);
    }
}

fn is_worth_keeping(text: &str) -> bool {
    text.len() <= MAX_TEXT_BYTES && !text.contains('\n') && text.matches(' ').count() <= MAX_SPACES
}
