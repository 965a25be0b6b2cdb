//! The names, flags and operations that the walk writes and the rules read.

use crate::shared::operations::operations;
use graphify_facts::{Flags, Name, Op};

/// The global namespace.
pub const FAMILY: Name = Name::fixed("php");

/// The entries of a class, under their names, for what it assigns to properties that it does not declare.
pub const ASSIGNED: Name = Name::fixed("<assigned>");
/// A field that only a model's `$fillable` or `$casts` declares.
pub const COLUMN: Flags = Flags::own(0);
/// A class that calls its own methods by computed names: `$this->{'on' . $event}()`.
pub const DISPATCHES: Flags = Flags::own(1);

operations! {
    /// `[method, array]`: the method that `[$owner, 'name']` calls, or the array if there is none.
    Callable = Op::LookUp,
    /// `[value]`: the class that a value names or belongs to.
    ClassOf,
    /// `[array]`: the value at a computed key.
    Index = Op::Index,
    /// `[array, key]`: the value at a written key, which is known only in a record or if all values are alike.
    AtKey,
}
