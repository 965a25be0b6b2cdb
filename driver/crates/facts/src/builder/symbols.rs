//! The symbols: what a node shows of its definition.

use super::{Builder, Head, source};
use crate::{Arity, Def, DefId, Expr, Facts, Flags, Kind, Name, Symbol, Visibility};
use rustc_hash::FxHashSet;

impl Builder<'_> {
    /// Adds the symbol of the definition `id`, inside that of `owner`. Gives its row.
    pub(super) fn add_symbol(&mut self, id: DefId, owner: DefId, head: &Head<'_>, qualified: &str) -> usize {
        self.spell(head.name);
        let def = self.facts.def(id);
        let overloads = self.overloads.entry(Name::of(qualified)).or_default();
        self.symbols.push(Symbol {
            key: def.key,
            parent: Some(self.facts.def(owner).key),
            name: head.name.to_owned(),
            qualified: qualified.to_owned(),
            overload: std::mem::replace(overloads, *overloads + 1),
            kind: head.kind,
            line: def.line,
            start_line: self.source.line(head.span.start).min(def.line),
            end_line: self.source.last_line(head.span.clone()).max(def.line),
            signature: self.source.signature(head.signature.clone()),
            doc: self.source.comment_above(head.span.start, &self.language),
            is_test: def.flags.has(Flags::TEST),
            test_role: None,
            visibility: Visibility::Exported,
            arity: None,
        });
        self.symbols.len() - 1
    }

    /// Gives the current definition this doc, in place of the comment above it.
    pub fn doc(&mut self, text: &str) {
        if self.frame.owner == self.frame.def {
            self.symbols[self.frame.symbol].doc = source::doc(text.lines());
        }
    }

    /// The comment directly above `at`, for a doc that does not stand above the definition's span.
    pub fn comment_above(&self, at: u32) -> String {
        self.source.comment_above(at, &self.language)
    }

    /// Fills in what is known of a definition only once the whole file is read.
    pub(super) fn finish_symbols(&mut self) {
        let (facts, exports) = (&self.facts, exported_names(&self.facts));
        let mut visibilities: Vec<Visibility> = Vec::with_capacity(facts.defs.len());
        // Symbols were added in the order of their definitions.
        let mut symbols = self.symbols.iter_mut().peekable();
        for def in &facts.defs {
            let around = visibilities.get(def.parent.0 as usize).map(|&around| around.max(Visibility::Package));
            let visibility = around.map_or(Visibility::Exported, |around| visibility(facts, def, &exports).min(around));
            visibilities.push(visibility);
            if let Some(symbol) = symbols.next_if(|symbol| symbol.key == def.key) {
                symbol.visibility = visibility;
                symbol.arity = def.kind.is_callable().then(|| Arity::of(facts.params(def.params)));
            }
        }
    }
}

/// The names that the file offers to others, under whatever alias: `export { parse as read }` offers `parse`.
fn exported_names(facts: &Facts) -> FxHashSet<Name> {
    let offered = facts.entries.iter().chain(&facts.shared).filter(|entry| entry.reach.outside());
    let named = offered.filter_map(|entry| match facts.expr(entry.value) {
        Expr::Def(def) => Some(facts.def(def).name),
        _ => facts.written_name(entry.value).map(|(name, _)| name),
    });
    named.collect()
}

fn visibility(facts: &Facts, def: &Def, exports: &FxHashSet<Name>) -> Visibility {
    let parent = facts.def(def.parent).kind;
    let is_kept_in =
        def.node.is_some() && (parent.is_callable() || parent == Kind::File) && !exports.contains(&def.name);
    match def.flags {
        flags if is_kept_in || flags.has(Flags::PRIVATE) => Visibility::Private,
        flags if flags.has(Flags::INTERNAL) => Visibility::Package,
        _ => Visibility::Exported,
    }
}
