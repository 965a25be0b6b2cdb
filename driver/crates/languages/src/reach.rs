//! Which definitions a call with an unknown target cannot mean, by the rules of their language.

use graphify_facts::{Arity, Visibility};

use crate::Dialect;
use crate::shared::paths;

impl Dialect {
    /// Whether a call with this many `arguments` can be meant for a function of this `arity`.
    pub fn may_take(self, arity: Arity, arguments: u8) -> bool {
        let (least, most) = match self.name() {
            // `f(1)` leaves the other parameters undefined.
            "javascript" | "vue" | "svelte" | "r" => (0, arity.most),
            // `t:f()` and `t.f(t)` are one call.
            "lua" => (0, arity.most.and_then(|most| most.checked_add(1))),
            // `update(a: 1, b: 2)` gives one hash, and a block may count as an argument.
            "ruby" | "erb" => (arity.least, (arity.most == Some(0)).then_some(1)),
            // `text.Shout()` gives `Shout(this string text)` its first argument, and `T::f(t)` gives `f` its receiver.
            "csharp" => (arity.least.saturating_sub(1), arity.most),
            "rust" => (arity.least, arity.most.and_then(|most| most.checked_add(1))),
            // Several parameter lists, or defaults that a prototype or a base method gives.
            "scala" => (0, None),
            "c" | "cpp" | "kotlin" => (0, arity.most),
            // `f(g())` gives all of `g`'s results.
            "go" if arguments == 1 => (0, arity.most),
            _ => (arity.least, arity.most),
        };
        least <= arguments && most.is_none_or(|most| arguments <= most)
    }

    /// Whether code in the file at `user` can name a definition of this `visibility` in the file at `owner`.
    pub fn may_see(self, visibility: Visibility, owner: &str, user: &str) -> bool {
        let (home, folder) = (paths::parent(owner), paths::parent(user));
        match (visibility, self.name()) {
            _ if owner == user => true,
            (Visibility::Exported, _) => true,
            (_, "go") => home == folder,
            // A package's tests lie under another root: `src/test/java/com/x`.
            (Visibility::Package, "java") => paths::file_name(home) == paths::file_name(folder),
            (Visibility::Package, _) => true,
            // Ruby's subclasses call private methods, and in the others privacy is a convention or spans headers.
            (Visibility::Private, "ruby" | "erb" | "python" | "lua" | "r" | "c" | "cpp") => true,
            // A type or a module may be spread over files: inner modules, partial classes, parts, traits.
            (Visibility::Private, "rust" | "csharp" | "dart" | "php") => folder.starts_with(home),
            (Visibility::Private, _) => false,
        }
    }
}
