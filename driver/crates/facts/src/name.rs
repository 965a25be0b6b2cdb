//! Names, and the spaces in which they are looked up.

use bitcode::{Decode, Encode};
use std::ops::BitOr;
use xxhash_rust::{const_xxh3, xxh3};

/// An identifier or a path of identifiers, as a hash of its text.
///
/// The hash is the same in every file and process, so names need no shared table and can be stored as they are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Encode, Decode)]
pub struct Name(pub u64);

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
    /// The operation by which a language looks further for the name that is its first operand.
    pub const LOOK_UP: Self = Self::fixed("<look up>");
    /// The owner named by an extension of every type that meets its bounds.
    pub const ANY: Self = Self::fixed("<any>");
    /// The member under which an extension publishes that it adds bases.
    pub const BASES: Self = Self::fixed("<bases>");
    /// The member that every file of a shared namespace publishes.
    pub const EXISTS: Self = Self::fixed("<exists>");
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

    /// The namespace of this family that holds the members added to types called `owner`.
    pub const fn extensions_of(self, owner: Self) -> Self {
        self.child(Self::EXTENSIONS).child(owner)
    }
}

/// A set of name spaces. One scope can give a name a different meaning in each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Encode, Decode)]
pub struct Space(u8);

impl Space {
    pub const VALUE: Self = Self(1);
    pub const TYPE: Self = Self(2);
    pub const MACRO: Self = Self(4);
    /// For languages where a field or variable and a method can share a name.
    pub const FIELD: Self = Self(8);
    pub const ALL: Self = Self(15);

    pub const fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub const fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOr for Space {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.with(other)
    }
}
