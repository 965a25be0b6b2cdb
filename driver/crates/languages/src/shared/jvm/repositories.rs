//! The methods that a Spring Data repository inherits. They get nodes, since its callers reach the database by them.

use graphify_facts::{Builder, ExprId, Flags, Head, Kind, Name, Passing};
use std::ops::Range;

#[rustfmt::skip]
const BASES: &[&str] = &[
    "CrudRepository", "ListCrudRepository", "JpaRepository", "MongoRepository", "CassandraRepository", "Neo4jRepository",
    "ElasticsearchRepository", "ReactiveCrudRepository", "ReactiveMongoRepository", "R2dbcRepository",
    "CoroutineCrudRepository",
];
const METHODS: &[&str] = &[
    "save",
    "saveAll",
    "findById",
    "findAll",
    "findAllById",
    "existsById",
    "count",
    "delete",
    "deleteById",
    "deleteAll",
];

/// Gives them to the open interface if its `base`, written at `span`, has them. `is_written` tells those that it repeats.
pub fn inherit(b: &mut Builder<'_>, base: ExprId, span: Range<u32>, is_written: impl Fn(&str) -> bool) {
    let Some((name, _)) = b.facts().written_name(base).filter(|_| b.current_kind() == Kind::Interface) else { return };
    if !BASES.iter().any(|&it| Name::of(it) == name) || !imports_spring_data(b) {
        return;
    }
    for method in METHODS.iter().filter(|method| !is_written(method)) {
        let head = Head::new(Kind::Method, method, span.start, span.clone()).signature(span.clone());
        b.open(head.flags(Flags::ABSTRACT));
        b.param("", ExprId::UNKNOWN, Passing::Rest);
        b.close();
    }
}

fn imports_spring_data(b: &Builder<'_>) -> bool {
    let package = super::FAMILY.used_packages().path(["org", "springframework", "data"]).child(Name::EXISTS);
    b.facts().shared.iter().any(|entry| entry.name == package)
}
