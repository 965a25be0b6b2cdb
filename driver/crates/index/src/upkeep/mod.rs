//! Looking after an index without updating it: how old it is, how it differs from the tree, and removing it.

pub(crate) mod age;
pub(crate) mod check;
pub(crate) mod forget;
