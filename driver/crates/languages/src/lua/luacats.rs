//! The `---@` annotations above a statement.

use super::rules::{ELEMENTS, METATABLE};
use super::vocabulary::FAMILY;
use super::walker::Walker;
use graphify_facts::{DefId, Expr, ExprId, Head, Kind, Name, Space};
use rustc_hash::FxHashMap;

/// The text before a statement that starts its line.
#[derive(Clone, Copy, Default)]
pub struct Annotations<'t>(&'t str);

impl<'t> Annotations<'t> {
    pub fn above(text: &'t str, at: u32) -> Self {
        let before = text.get(..at as usize).unwrap_or_default().trim_end_matches([' ', '\t']);
        Self(if before.ends_with('\n') { before } else { "" })
    }

    /// The text of the block comment that ends on the line above.
    pub fn block_comment(self) -> Option<&'t str> {
        let last_line = self.0.strip_suffix('\n')?.trim_end_matches([' ', '\t', '\r']);
        let inside = last_line.trim_end_matches('-').strip_suffix("]]")?;
        // An earlier `]]` would have ended the comment.
        let inside = inside.rsplit("]]").next()?;
        let (before, comment) = inside.rsplit_once("[[")?;
        let starts_line =
            before.strip_suffix("--")?.trim_end_matches([' ', '\t']).chars().last().is_none_or(|c| c == '\n');
        starts_line.then(|| comment.trim_matches('-'))
    }

    /// What follows each tag of this name, the last first.
    fn tags(self, name: &'static str) -> impl Iterator<Item = &'t str> {
        let comments = self.0.lines().rev().map_while(|line| line.trim_start().strip_prefix("---"));
        comments
            .filter_map(move |line| line.trim_start().strip_prefix('@')?.strip_prefix(name)?.strip_prefix([' ', '\t']))
    }

    /// The first tag of this name.
    pub fn first(self, name: &'static str) -> Option<&'t str> {
        self.tags(name).last()
    }

    /// The type of each parameter, by its name.
    pub fn params(self) -> FxHashMap<&'t str, &'t str> {
        self.tags("param").filter_map(named).collect()
    }
}

/// The name and the type in a `@param` or a `@field`.
fn named(tag: &str) -> Option<(&str, &str)> {
    let tag = ["private ", "protected ", "public "].iter().fold(tag, |tag, word| tag.trim_start_matches(word));
    tag.trim_start().split_once([' ', '\t']).map(|(name, ty)| (name.trim_end_matches('?'), ty))
}

impl<'t> Walker<'_, 't> {
    /// A value of the type at the start of `text`.
    pub fn annotated(&mut self, text: Option<&str>, at: u32) -> ExprId {
        let Some(text) = text.map(str::trim_start) else { return ExprId::UNKNOWN };
        if let Some((values, _)) = text.strip_prefix("table<").and_then(|rest| rest.split_once(',')?.1.split_once('>'))
        {
            let element = self.type_named(values.trim(), at);
            return self.list_of(element, at);
        }
        let written = text.split([' ', ',', '\t']).next().unwrap_or_default();
        let alternatives: Vec<_> = written.split('|').map(|name| self.type_named(name, at)).collect();
        self.b.union(&alternatives)
    }

    fn type_named(&mut self, text: &str, at: u32) -> ExprId {
        let text = text.trim_end_matches('?');
        let name = text.strip_suffix("[]").unwrap_or(text);
        let value = match name {
            "nil" | "boolean" | "number" | "integer" => ExprId::NOTHING,
            "string" => self.string(),
            _ => self.b.intern(Expr::Name { scope: DefId::FILE, name: Name::of(name), space: Space::TYPE }),
        };
        if name == text { value } else { self.list_of(value, at) }
    }

    fn list_of(&mut self, element: ExprId, at: u32) -> ExprId {
        let list = self.b.open(Head::anonymous(Kind::Class, at));
        self.set(list, ELEMENTS, element);
        self.b.close()
    }

    /// Makes `table` the type that a `@class` names, with its base and its fields.
    pub fn annotate_class(&mut self, table: DefId, annotations: Annotations<'t>, at: u32) {
        let Some(class) = annotations.tags("class").next() else { return };
        let class = class.trim_start_matches("(exact)");
        let (name, base) = class.split_once(':').map_or((class, None), |(name, base)| (name, Some(base)));
        let value = self.b.def(table);
        self.b.publish(FAMILY, Name::of(name.split_whitespace().next().unwrap_or_default()), Space::TYPE, value);
        if base.is_some() {
            let base = self.annotated(base, at);
            self.set(table, METATABLE, base);
        }
        for (field, ty) in annotations.tags("field").filter_map(named) {
            let ty = self.annotated(Some(ty), at);
            self.set(table, Name::of(field), ty);
        }
    }
}
