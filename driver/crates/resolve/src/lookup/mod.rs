//! Finding what a name means: in scopes and modules, among a type's members, and along its bases.
//!
//! A look-up gives the definitions that it found and leaves variables unread. For `cart.total()`, `scopes` finds the
//! variable `cart`, the evaluator reads its type, `lineage` orders that type's bases, and `members` takes the first
//! `total` among them.

mod globs;
pub(crate) mod lineage;
pub(crate) mod members;
pub(crate) mod scopes;
