//! What a file is to its repo.

/// One classification of source files, which hubs, communities and maps share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u8)]
pub enum Role {
    Product,
    Test,
    /// It shows, documents or measures the product.
    Example,
    Migration,
    /// Translations, and other data for one locale.
    Locale,
    Generated,
    Vendored,
}

impl Role {
    /// Every role, at the index of its discriminant.
    pub const ALL: &[Self] =
        &[Self::Product, Self::Test, Self::Example, Self::Migration, Self::Locale, Self::Generated, Self::Vendored];

    /// What to call code that says nothing of how the repo is designed, and so is kept aside. `None` for the rest.
    pub fn aside(self) -> Option<&'static str> {
        match self {
            Self::Product | Self::Test | Self::Example => None,
            Self::Migration => Some("migrations"),
            Self::Locale => Some("locales"),
            Self::Generated => Some("generated"),
            Self::Vendored => Some("vendored"),
        }
    }
}

/// What `.gitattributes` says of a file: `dist/** linguist-generated`, or `vendor/own.js -linguist-vendored`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Marks {
    pub vendored: Option<bool>,
    pub generated: Option<bool>,
}
