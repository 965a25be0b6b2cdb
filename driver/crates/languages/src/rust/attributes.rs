//! Attributes: those that hand an item to a macro or to the linker, and the functions that serde's name in strings.

use super::tokens::{self, Token};
use super::values::unquoted;
use super::walker::{Item, Walker};
use graphify_facts::{Arg, DefId, ExprId, Flags, Name, Space};

/// The attributes that make nothing call an item, by the first name of their path.
#[rustfmt::skip]
const INERT: &[&str] = &[
    "allow", "async_trait", "automatically_derived", "cfg", "cfg_attr", "clippy", "cold", "default", "deny",
    "deprecated", "derive", "diagnostic", "doc", "expect", "forbid", "ignore", "inline", "instrument", "macro_export",
    "macro_use", "must_use", "non_exhaustive", "path", "pin", "repr", "rustfmt", "should_panic", "target_feature",
    "test", "tracing", "track_caller", "warn",
];
/// Those that have the compiler, the linker or another program call it.
#[rustfmt::skip]
const LINKED: &[&str] = &[
    "no_mangle", "export_name", "link_section", "used", "unsafe", "proc_macro", "proc_macro_derive",
    "proc_macro_attribute", "panic_handler", "global_allocator",
];
/// The derives that neither make a value nor show its fields to a library.
const PLAIN_DERIVES: &[&str] = &["Debug", "Clone", "Copy", "PartialEq", "Eq", "PartialOrd", "Ord", "Hash", "Default"];
/// The keys whose string is the path of a function: `#[serde(default = "one")]`.
const SERDE_FUNCTIONS: &[&str] = &["default", "serialize_with", "deserialize_with", "skip_serializing_if", "getter"];

fn first_name(attribute: &str) -> &str {
    attribute.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default()
}

impl<'t> Item<'t, '_> {
    /// The paths in its `derive` attributes.
    pub fn derived(self) -> impl Iterator<Item = &'t str> {
        let lists = self.attribute_texts().filter_map(|text| text.split_once("derive(")?.1.split(')').next());
        lists.flat_map(|list| list.split(',')).map(str::trim).filter(|path| !path.is_empty())
    }

    /// Whether a derive such as `Deserialize` or `Parser` may use its fields and variants.
    pub fn is_derived_by_library(self) -> bool {
        self.derived().any(|path| !PLAIN_DERIVES.contains(&path))
    }
}

impl Walker<'_> {
    /// Gives `def`, the open definition, the attributes of `item`.
    pub fn attributes(&mut self, def: DefId, item: Item<'_, '_>) {
        for attribute in item.attributes {
            let text = attribute.first().map_or("", |inner| inner.text());
            let name = first_name(text);
            if LINKED.contains(&name) {
                self.b.def_mut(def).flags |= Flags::ENTRY;
            } else if !INERT.contains(&name) && !text.ends_with("::test") {
                let decorator = self.attribute(text, attribute.start()).unwrap_or_default();
                self.b.decorate(def, &[decorator]);
            }
        }
    }

    /// `get("/users", name = "users")`, as a call that makes no edge. Of its arguments only strings and paths are read.
    fn attribute(&mut self, text: &str, at: u32) -> Option<ExprId> {
        let tokens = tokens::read(text)?;
        let path = tokens.iter().take_while(|token| token.inner.is_none() && token.text != "=");
        let callee = self.written_path(&path.map(|token| token.text).collect::<String>(), Space::ALL);
        let written = tokens.last()?.inner.as_deref().unwrap_or_default().split(|token| token.text == ",");
        let mut args = Vec::new();
        for arg in written {
            let (label, value) = match arg {
                [label, equals, value @ ..] if equals.text == "=" => (label.text, value),
                value => ("", value),
            };
            if let ([path], true) = (value, first_name(text) == "serde" && SERDE_FUNCTIONS.contains(&label)) {
                let function = self.written_path(unquoted(path.text), Space::VALUE);
                self.b.reference(function, at);
            }
            let label = if label.is_empty() { Name::NONE } else { Name::of(label) };
            args.push(Arg { label, value: self.attribute_value(value) });
        }
        Some(self.b.invoke(callee, &args))
    }

    fn attribute_value(&mut self, tokens: &[Token<'_>]) -> ExprId {
        match tokens {
            [only] if only.text.ends_with(['"', '#']) => self.string(only.text),
            [only] if only.is_identifier() => self.b.name(only.text, Space::VALUE),
            _ => ExprId::UNKNOWN,
        }
    }

    /// What a path such as `crate::defaults::one` names.
    fn written_path(&mut self, path: &str, space: Space) -> ExprId {
        let Some((owner, name)) = path.rsplit_once("::") else {
            return if path == "crate" { self.crate_root } else { self.b.name(path, space) };
        };
        if !owner.contains("::") {
            self.uses(owner);
        }
        if !self.b.descend(0) {
            return ExprId::UNKNOWN;
        }
        let owner = self.written_path(owner, Space::TYPE);
        self.b.ascend();
        self.b.member(owner, name, space)
    }
}
