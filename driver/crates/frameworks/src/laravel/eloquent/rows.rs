//! The library types that hold models: queries, relations, collections and factories.

use super::super::lookup::PHP;
use graphify_facts::Name;
use graphify_resolve::{Evaluator, Ty};
use std::sync::LazyLock;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Query,
    /// A relation that is read as one model.
    One,
    Many,
    /// A collection or a paginator.
    List,
    Factory,
    /// A factory that makes several.
    Batch,
}

/// The types of each shape, below `Illuminate`. The first stands for them all.
#[rustfmt::skip]
const TYPES: &[(Shape, &str, &[&str])] = &[
    (Shape::Query, "database.eloquent", &["Builder"]),
    (Shape::Query, "contracts.database.eloquent", &["Builder"]),
    (Shape::One, "database.eloquent.relations", &["BelongsTo", "HasOne", "HasOneThrough", "MorphOne", "MorphTo"]),
    (Shape::Many, "database.eloquent.relations", &["HasMany", "BelongsToMany", "HasManyThrough", "MorphMany", "MorphToMany", "Relation"]),
    (Shape::List, "database.eloquent", &["Collection"]),
    (Shape::List, "support", &["Collection", "LazyCollection", "Enumerable"]),
    (Shape::List, "pagination", &["LengthAwarePaginator", "Paginator", "CursorPaginator"]),
    (Shape::List, "contracts.pagination", &["LengthAwarePaginator", "Paginator", "CursorPaginator"]),
    (Shape::Factory, "database.eloquent.factories", &["Factory"]),
    (Shape::Batch, "database.eloquent.factories", &["<batch>"]),
];

/// Each type's shape and whole name.
static NAMES: LazyLock<Vec<(Shape, Name)>> = LazyLock::new(|| {
    let of_row = |&(shape, namespace, names): &(Shape, &'static str, &'static [&'static str])| {
        let namespace = PHP.child(Name::of("illuminate")).path(namespace.split('.'));
        names.iter().map(move |name| (shape, namespace.child(Name::of(&name.to_lowercase()))))
    };
    TYPES.iter().flat_map(of_row).collect()
});

#[derive(Clone, Copy)]
pub struct Rows<'a> {
    pub shape: Shape,
    /// One of the models, or of a collection's items. It is unknown for a bare `Builder`.
    pub row: Ty<'a>,
}

impl<'a> Rows<'a> {
    /// Reads `Builder<Post>` or `Collection<int, Post>`.
    pub fn of(value: Ty<'a>) -> Option<Self> {
        let Ty::External(name, args) = value else { return None };
        let &(shape, _) = NAMES.iter().find(|it| it.1 == name)?;
        let row = if shape == Shape::List { args.last() } else { args.first() }.copied();
        Some(Self { shape, row: row.unwrap_or(Ty::Unknown) })
    }

    pub fn shaped(self, shape: Shape) -> Self {
        Self { shape, ..self }
    }

    pub fn ty(self, ev: &Evaluator<'a>) -> Ty<'a> {
        let name = NAMES.iter().find(|it| it.0 == self.shape).map(|it| it.1);
        Ty::External(name.unwrap_or_default(), ev.list(&[self.row]))
    }
}
