//! Names, and the spaces in which they are looked up.

use bitcode::{Decode, Encode};
use bitflags::bitflags;
use rustc_hash::FxHashMap;
use std::fmt;
use std::sync::{LazyLock, PoisonError, RwLock};
use xxhash_rust::{const_xxh3, xxh3};

/// An identifier or a path of identifiers, as a hash of its text.
///
/// The hash is the same in every file and process, so names need no shared table and can be stored as they are.
/// A name prints as its text once the process has read that text through [`Name::learn`].
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Encode, Decode)]
pub struct Name(pub u64);

/// The text of the names that were learnt. Only printing reads it, and a build never fills it.
static LEARNT: LazyLock<RwLock<FxHashMap<Name, Box<str>>>> = LazyLock::new(RwLock::default);

impl Name {
    /// No name: an anonymous definition, or an argument passed by position.
    pub const NONE: Self = Self(0);
    /// Names the entries that import everything from their value.
    pub const GLOB: Self = Self::fixed("<glob>");
    /// The second name of every constructor.
    pub const CONSTRUCTOR: Self = Self::fixed("<constructor>");
    /// The member that runs when an instance is called.
    pub const CALL: Self = Self::fixed("<call>");
    /// Labels an argument that stands for any number of them.
    pub const SPREAD: Self = Self::fixed("<spread>");
    /// Labels a closure written after a call's brackets, which goes to the last parameter.
    pub const TRAILING: Self = Self::fixed("<trailing>");
    /// The owner named by an extension of every type that meets its bounds.
    pub const ANY: Self = Self::fixed("<any>");
    /// The member under which an extension publishes that it adds bases.
    pub const BASES: Self = Self::fixed("<bases>");
    /// The member that every file of a shared namespace publishes.
    pub const EXISTS: Self = Self::fixed("<exists>");
    /// The child of a family under which an ORM's models are published by their names, for the strings that name them.
    pub const MODELS: Self = Self::fixed("<models>");
    /// The same for a model's fields that lead to another model, by that one's name.
    pub const RELATIONS: Self = Self::fixed("<relations>");
    /// The same for code that a framework finds by a name in a string: a template, or the calls that render it.
    pub const BY_STRING: Self = Self::fixed("<by string>");
    /// Labels the key of a record's next item, where that key is no string: `[Paid::class => Notify::class]`.
    pub const KEY: Self = Self::fixed("<key>");
    const EXTENSIONS: Self = Self::fixed("<extensions>");

    pub fn of(text: &str) -> Self {
        Self(xxh3::xxh3_64(text.as_bytes()))
    }

    /// [`Name::of`] for constants.
    pub const fn fixed(text: &str) -> Self {
        Self(const_xxh3::xxh3_64(text.as_bytes()))
    }

    /// The path that continues this one with `name`.
    pub const fn child(self, name: Self) -> Self {
        let mixed = (self.0.rotate_left(23) ^ 0x9e37_79b9_7f4a_7c15).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 29)).wrapping_add(name.0).wrapping_mul(0x94d0_49bb_1331_11eb);
        Self(mixed ^ (mixed >> 32))
    }

    /// The path that continues this one with each of `parts`. Empty parts are left out.
    pub fn path<'t>(self, parts: impl IntoIterator<Item = &'t str>) -> Self {
        parts.into_iter().filter(|part| !part.is_empty()).fold(self, |path, part| path.child(Self::of(part)))
    }

    /// The parts of a library's path. `a.b`, `a/b`, `a::b` and `a\b` are one path.
    pub fn parts(path: &str) -> impl Iterator<Item = &str> {
        path.split(['.', '/', ':', '\\']).filter(|part| !part.is_empty())
    }

    /// The namespace of this family in which the packages that files use exist.
    pub const fn used_packages(self) -> Self {
        self.child(Self::fixed("<used packages>"))
    }

    /// The namespace of this family that holds the members added to types called `owner`.
    pub const fn extensions_of(self, owner: Self) -> Self {
        self.child(Self::EXTENSIONS).child(owner)
    }

    /// Makes every identifier in `source` printable, with and without its sigils: `@size?` teaches `size` too.
    pub fn learn(source: &str) {
        let mut learnt = LEARNT.write().unwrap_or_else(PoisonError::into_inner);
        let is_sigil = |c: char| matches!(c, '$' | '@' | '#' | '?' | '!');
        for word in source.split(|c: char| !(c.is_alphanumeric() || c == '_' || is_sigil(c))) {
            for text in [word, word.trim_start_matches(is_sigil)].into_iter().chain(word.split(is_sigil)) {
                learnt.entry(Self::of(text)).or_insert_with(|| text.into());
            }
        }
    }

    pub fn is_learnt(self) -> bool {
        LEARNT.read().unwrap_or_else(PoisonError::into_inner).contains_key(&self)
    }

    /// The name's text, if it was learnt.
    pub fn text(self) -> Option<String> {
        LEARNT.read().unwrap_or_else(PoisonError::into_inner).get(&self).map(ToString::to_string)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.text() {
            Some(text) => out.write_str(&text),
            None if *self == Self::NONE => out.write_str("_"),
            None => write!(out, "#{:08x}", self.0 as u32),
        }
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

/// A set of name spaces. One scope can give a name a different meaning in each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Encode, Decode)]
pub struct Space(u8);

bitflags! {
    impl Space: u8 {
        const VALUE = 1;
        const TYPE = 1 << 1;
        const MACRO = 1 << 2;
        /// For languages where a field or variable and a method can share a name.
        const FIELD = 1 << 3;
        const ALL = !0;
    }
}

impl Space {
    /// One of four spaces whose meaning is the language's own, such as Ruby's singleton methods.
    pub const fn own(index: u8) -> Self {
        assert!(index < 4);
        Self(1 << (4 + index))
    }

    pub const fn meets(self, other: Self) -> bool {
        self.intersects(other)
    }

    pub const fn with(self, other: Self) -> Self {
        self.union(other)
    }
}
