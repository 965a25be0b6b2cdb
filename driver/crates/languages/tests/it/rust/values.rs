use super::PETS;
use super::check_with_pets;
use crate::repo::Repo;
use graphify_facts::Relation;

/// Asserts that the function `run`, which is `code`, makes the cat speak and calls nothing else.
#[track_caller]
fn check_cat(code: &str) {
    let repo = Repo::new(&format!("//- src/lib.rs\n{PETS}{code}"));
    assert!(repo.problems().is_empty(), "{:?}", repo.problems());
    assert_eq!(Vec::from_iter(repo.callees("run")), ["Cat.speak"], "in `{code}`");
    assert_eq!(repo.edges(&[Relation::Calls, Relation::Instantiates]).len(), 1, "in `{code}`");
}

#[test]
fn try_and_await_unwrap() {
    check_cat("fn run(cat: std::io::Result<Option<Cat>>) { cat?.ok_or(Dog)?.speak() }");
    check_cat("fn run(cat: anyhow::Result<Cat>) { cat.context(\"why\")?.speak() }");
    check_with_pets(
        "async fn find() -> Cat { Cat } async fn run() { find().await.speak() }",
        "run -> find\nrun ~> Cat.speak",
    );
}

#[test]
fn patterns_take_values_apart() {
    check_cat("fn run(pets: Result<(Dog, Cat), Dog>) { if let Ok((_, pet)) = pets { pet.speak() } }");
    check_cat(
        "enum Pet<T> { A(Dog), B { it: T } }
        fn run(p: Pet<Cat>) { let Pet::B { it } = p else { return }; it.speak() }",
    );
    check_cat("struct Pair(Dog, Cat); fn run(Pair(_, pet): &Pair) { pet.speak() }");
    check_cat("fn run(pets: &[Cat]) { match pets { [_, rest @ ..] => rest[0].speak(), _ => {} } }");
}

#[test]
fn a_binding_ends_with_its_block() {
    check_cat("fn run(pet: Cat, dog: Option<Dog>) { if let Some(pet) = dog {} else { pet.speak() } }");
}

#[test]
fn closures_get_their_parameters_from_the_callee() {
    check_cat("fn run(pets: Vec<(Dog, Cat)>) { pets.iter().map(|pair| &pair.1).for_each(|pet| pet.speak()) }");
    check_cat("fn run(pets: Vec<Vec<Cat>>) { for pet in pets.iter().flat_map(|some| some.iter()) { pet.speak() } }");
    check_with_pets(
        "fn with<F, R>(f: F) -> R where F: FnOnce(&Cat) -> R { todo!() }
        fn run() { with(|cat| { cat.speak(); Dog }).speak() }",
        "run -> with\nrun ~> Cat.speak\nrun ~> Dog.speak",
    );
}

#[test]
fn collections_carry_their_elements() {
    check_cat("fn run(pets: std::collections::HashMap<Dog, Cat>) { for (_, pet) in &pets { pet.speak() } }");
    check_cat("fn run(pets: &[Cat]) { let all: Vec<_> = pets.iter().collect(); all[0].speak() }");
    check_cat("fn run(pets: Vec<Option<Cat>>) { pets.into_iter().collect::<Option<Vec<_>>>()?.pop()?.speak() }");
    check_cat("fn run() { let mut pets = Vec::new(); pets.push(Cat); pets.last()?.speak() }");
}

#[test]
fn branches_and_assignments_complete_a_type() {
    check_cat("fn run(x: bool) { let pet = if x { None } else { Some(Cat) }; pet?.speak() }");
    check_cat("fn run() { let mut pet = None; pet = Some(Cat); pet?.speak() }");
    check_cat("fn run() { let pet = loop { break Cat }; pet.speak() }");
}

#[test]
fn literals_instantiate_and_infer() {
    check_with_pets(
        "struct Home<T> { pet: T } struct Bed<T>(T);
        fn named() { Home { pet: Cat }.pet.speak() }
        fn tuple() { Bed(Dog).0.speak() }",
        "named -> Home\nnamed ~> Cat.speak\ntuple -> Bed\ntuple ~> Dog.speak",
    );
}

#[test]
fn an_operator_gives_what_its_impl_does() {
    check_cat(
        "impl std::ops::Sub for Dog { type Output = Cat; fn sub(self, _: Dog) -> Cat { Cat } }
        fn run() { (Dog - Dog).speak() }",
    );
}

#[test]
fn an_unknown_receiver_is_not_matched_by_name() {
    check_with_pets("fn run(pet: other::Pet) { pet.speak(); other::find(Cat).speak() }", "");
}

#[test]
fn a_chain_of_library_calls_is_known_to_leave_the_repo() {
    let code = "fn run(text: &str) { text.split_whitespace().map(|word| word.trim()).count(); }";
    let tally = crate::repo::Repo::new(&format!("//- src/lib.rs\n{code}")).tally();
    assert_eq!((tally.external, tally.unknown), (4, 0));
}

#[test]
fn unary_and_bitwise_operators_keep_their_type_unless_an_impl_says_otherwise() {
    check_cat(
        "impl std::ops::Neg for Dog { type Output = Cat; fn neg(self) -> Cat { Cat } }
        impl std::ops::BitOr for Dog { type Output = Cat; fn bitor(self, _: Dog) -> Cat { Cat } }
        fn run() { (-Dog).speak(); (Dog | Dog).speak(); (!Cat & Cat).speak() }",
    );
}

#[test]
fn an_index_chooses_among_impls_and_a_range_gives_a_slice() {
    check_cat(
        "struct Home; struct Basket; struct Kennel;
        impl std::ops::Index<Kennel> for Home { type Output = Dog; fn index(&self, _: Kennel) -> &Dog { &Dog } }
        impl std::ops::Index<Basket> for Home { type Output = Cat; fn index(&self, _: Basket) -> &Cat { &Cat } }
        fn run(home: Home) { home[Basket].speak() }",
    );
    check_cat("fn run(cats: Vec<Cat>) { cats[1..].get(..2).unwrap().get(0).unwrap().speak() }");
}

#[test]
fn tuples_are_matched_from_the_end_and_assigned_by_position() {
    check_cat("fn run() { let (.., pet, _) = (Dog, Dog, Cat, Dog); pet.speak() }");
    check_cat("fn run() { let (other, pet); (other, pet) = (Dog, Cat); pet.speak() }");
}

#[test]
fn a_break_gives_its_value_to_what_its_label_names() {
    check_cat(
        "fn run() { let pet = 'found: { loop { if a() { break Dog } break 'found Cat }; todo!() }; pet.speak() }",
    );
}

#[test]
fn a_generic_function_that_is_mapped_takes_its_types_from_the_items() {
    check_cat("fn run(cats: Vec<Cat>) { for pet in cats.into_iter().map(Box::new) { pet.speak() } }");
    check_cat(
        "fn run(cats: Vec<Result<Cat, Dog>>) { for pet in cats.into_iter().filter_map(Result::ok) { pet.speak() } }",
    );
}

#[test]
fn what_a_closure_makes_of_a_library_s_values_keeps_its_type() {
    check_cat("fn run() { for pet in std::env::args().map(|_| Cat) { pet.speak() } }");
    check_cat("fn run() -> Result<(), E> { Ok(std::env::var(NAME).map(|_| Cat)?.speak()) }");
}

#[test]
fn futures_and_channels_carry_their_values() {
    check_cat("async fn run(make: impl AsyncFn() -> Cat) { make().await.speak() }");
    check_cat(
        "fn run() { let (_, pets) = std::sync::mpsc::channel::<Cat>(); if let Ok(pet) = pets.recv() { pet.speak() } }",
    );
    check_cat("async fn run() { let (_, pets) = other::mpsc::channel::<Cat>(1); pets.recv().await.unwrap().speak() }");
}

#[test]
fn another_crate_s_wrapper_is_opened_by_its_pattern_and_may_dereference() {
    check_cat("use other::Wrapper; fn run(Wrapper(pet): Wrapper<Cat>) { pet.speak() }");
    let code = format!("//- src/lib.rs\n{}fn run(pet: other::Wrapper<Cat>) {{ pet.speak(); pet.open() }}", super::PETS);
    let tally = crate::repo::Repo::new(&code).tally();
    assert_eq!((tally.resolved, tally.external, tally.unknown), (0, 1, 1));
}
