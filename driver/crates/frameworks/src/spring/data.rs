//! Spring Data: what a repository's inherited methods give, and the fields that a derived query names.

use super::names::{annotation, receiver};
use graphify_facts::inflection::{pascal_case, snake_case};
use graphify_facts::{Flags, Kind, Name, Relation, Space};
use graphify_resolve::{Ask, Call, Decl, Edges, Evaluator, Ty, Unit};

#[rustfmt::skip]
const BLOCKING: &[&str] = &[
    "Repository", "CrudRepository", "ListCrudRepository", "PagingAndSortingRepository", "ListPagingAndSortingRepository",
    "JpaRepository", "JpaSpecificationExecutor", "MongoRepository", "CassandraRepository", "Neo4jRepository",
    "ElasticsearchRepository",
];
/// Their methods give a `Mono`, a `Flux` or a `Flow`, through which no type passes.
const REACTIVE: &[&str] =
    &["ReactiveCrudRepository", "ReactiveMongoRepository", "R2dbcRepository", "CoroutineCrudRepository"];

const GIVE_ONE: &[&str] =
    &["save", "saveAndFlush", "insert", "getReferenceById", "getById", "getOne", "findByIdOrNull"];
const GIVE_OPTIONAL: &[&str] = &["findById", "findOne"];
const GIVE_LIST: &[&str] = &["findAll", "findAllById", "saveAll", "saveAllAndFlush"];

const PAGE: Name = Name::fixed("Page");

/// The entity of a value of a repository that extends one of `bases`.
fn entity<'a>(ev: &Evaluator<'a>, repository: Ty<'a>, bases: &[&str]) -> Option<Ty<'a>> {
    ev.lineage(repository).into_iter().find_map(|base| match base {
        Ty::External(name, &[entity, ..]) if bases.iter().any(|base| Name::of(base) == name) => Some(entity),
        _ => None,
    })
}

/// A `List` or an `Optional` of `element`.
fn holding<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, class: &str, element: Ty<'a>) -> Option<Ty<'a>> {
    Some(ev.instance(ev.look_up(unit.root(), Name::of(class), Space::TYPE)?, &[element]))
}

pub fn row_of_page(page: Ty<'_>) -> Option<Ty<'_>> {
    match page {
        Ty::External(name, &[row]) if [PAGE, Name::fixed("Slice"), Name::fixed("Streamable")].contains(&name) => {
            Some(row)
        }
        _ => None,
    }
}

/// A page is iterated as a list is.
pub fn page_member<'a>(ev: &Evaluator<'a>, page: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    let row = row_of_page(page).filter(|_| ["stream", "forEach", "iterator"].map(Name::of).contains(&ask.name))?;
    ev.find_member(holding(ev, ask.unit, "List", row)?, ask)
}

pub fn result<'a>(ev: &Evaluator<'a>, callee: Ty<'a>, call: Call<'a>) -> Option<Ty<'a>> {
    // An inherited method has a node, and no written type.
    let is_inherited = match callee {
        Ty::Defs(methods) => methods.iter().all(|it| it.decl.has(Flags::ABSTRACT) && !it.decl.def().ty.is_known()),
        _ => matches!(callee, Ty::External(..)),
    };
    let lists = [GIVE_ONE, GIVE_OPTIONAL, GIVE_LIST, &["getContent", "toList"]];
    let name = is_inherited.then(|| lists.into_iter().find_map(|names| call.named(names)))??;
    let (unit, of) = (call.term.unit, ev.value_of(receiver(call)?));
    if let Some(row) = row_of_page(of) {
        return holding(ev, unit, "List", row);
    }
    let entity = entity(ev, of, BLOCKING)?;
    let is_paging =
        |value| matches!(value, Ty::External(name, _) if ["Pageable", "PageRequest"].map(Name::of).contains(&name));
    match name {
        _ if GIVE_ONE.contains(&name) => Some(entity),
        _ if GIVE_OPTIONAL.contains(&name) => holding(ev, unit, "Optional", entity),
        "findAll" if call.positional().any(|arg| is_paging(ev.value_of(arg))) => {
            Some(Ty::External(PAGE, ev.list(&[entity])))
        }
        _ => holding(ev, unit, "List", entity),
    }
}

/// `findByOwnerLastNameAndAgeLessThanOrderByName` names `owner`, that one's `lastName`, `age` and `name`.
pub fn derived_query<'a>(ev: &Evaluator<'a>, method: Decl<'a>, out: &mut Edges) -> Option<()> {
    let repository = method.parent().filter(|it| it.kind() == Kind::Interface && method.has(Flags::ABSTRACT))?;
    let (_, criteria) = method.text()?.split_once("By").filter(|_| method.def().ty.is_known())?;
    let this = ev.this(repository);
    let entity = entity(ev, this, BLOCKING).or_else(|| entity(ev, this, REACTIVE))?.class()?;
    if annotation(ev, method, &["Query", "NativeQuery", "Procedure", "Aggregation"]).is_some() {
        return None;
    }
    let criteria = snake_case(&criteria.replace("OrderBy", "And"));
    let words: Vec<_> = criteria.split('_').filter(|word| !word.is_empty()).collect();
    let (mut rest, mut class) = (&words[..], Some(entity));
    while let Some((first, others)) = rest.split_first() {
        match class.and_then(|class| longest_field(ev, class, rest)) {
            Some((field, length)) => {
                out.add(method, Relation::References, field, true, method.def().line);
                let held = ev.read(ev.meaning(field));
                class = held.parts().last().copied().unwrap_or(held).class().filter(|it| !it.is_library());
                rest = &rest[length..];
            }
            // A keyword such as `LessThan` ends the path, and the next one starts at the entity.
            None => (rest, class) = (others, matches!(*first, "and" | "or" | "asc" | "desc").then_some(entity)),
        }
    }
    Some(())
}

/// The field that the most of the first `words` spell, and how many those are.
fn longest_field<'a>(ev: &Evaluator<'a>, class: Decl<'a>, words: &[&str]) -> Option<(Decl<'a>, usize)> {
    const MAX_WORDS: usize = 8;
    (1..=words.len().min(MAX_WORDS)).rev().find_map(|length| {
        let name = words[0].to_owned() + &pascal_case(&words[1..length].join("_"));
        let ask = Ask { unit: class.unit, name: Name::of(&name), space: Space::FIELD };
        let Ty::Defs([field, ..]) = ev.find_member(ev.this(class), ask)? else { return None };
        Some((field.decl, length))
    })
}
