use super::check_with_pets;

#[test]
fn methods_are_found_through_deref() {
    check_with_pets(
        "use std::{ops::Deref, sync::{Arc, Mutex}};
        struct Basket(Cat);
        impl Deref for Basket { type Target = Cat; fn deref(&self) -> &Cat { &self.0 } }
        impl Dog { fn clone(&self) {} }
        fn own(basket: Box<Basket>) { basket.speak() }
        fn locked(dog: Arc<Mutex<Dog>>) { dog.lock().unwrap().speak() }
        fn pointer_first(dog: Arc<Dog>) { dog.clone(); }",
        "own ~> Cat.speak
        locked ~> Dog.speak",
    );
}

#[test]
fn a_raw_pointer_has_its_own_methods() {
    check_with_pets(
        "impl Cat { fn is_null(&self) {} }
        unsafe fn run(cat: *const Cat) { cat.is_null(); (*cat).speak() }",
        "run -> Cat.speak",
    );
}

#[test]
fn bounds_and_trait_objects_lead_to_the_trait() {
    check_with_pets(
        "trait Named { fn name(&self); fn greet(&self) { self.name() } }
        impl Named for Cat { fn name(&self) {} }
        fn bound<T>(pet: T) where T: Named { pet.name() }
        fn object(pet: Box<dyn Named + Send>) { pet.name() }
        fn projected<I: Iterator>(mut pets: I) where I::Item: Named { pets.next().unwrap().name() }
        fn concrete(cat: Cat) { cat.name(); cat.greet() }",
        "Named.greet -> Named.name
        bound -> Named.name
        object ~> Named.name
        projected ~> Named.name
        concrete -> Cat.name
        concrete -> Named.greet",
    );
}

#[test]
fn a_path_through_a_trait_leads_to_the_impl() {
    check_with_pets(
        "trait Loud { fn speak(&self); }
        impl Loud for Cat { fn speak(&self) {} }
        impl Default for Dog { fn default() -> Dog { Dog } }
        fn inherent(cat: Cat) { cat.speak() }
        fn by_receiver(cat: Cat) { Loud::speak(&cat) }
        fn qualified(cat: Cat) { <Cat as Loud>::speak(&cat) }
        fn by_place() -> Dog { Default::default() }",
        "inherent -> Cat.speak
        by_receiver -> Cat.speak#1
        qualified -> Cat.speak#1
        by_place -> Dog.default",
    );
}

#[test]
fn a_blanket_impl_serves_the_types_that_meet_its_bounds() {
    check_with_pets(
        "trait Furry {}
        impl Furry for Cat {}
        trait Brush { fn brush(&self) {} }
        impl<T: Furry> Brush for T {}
        fn cat(cat: Cat) { cat.brush() }
        fn dog(dog: Dog) { dog.brush() }",
        "cat ~> Brush.brush",
    );
}

#[test]
fn a_trait_extends_a_library_type_only_where_it_is_in_scope() {
    crate::repo::check_calls(
        "//- src/lib.rs
        mod ext; mod user;
        fn elsewhere(text: &str) { text.find('a'); }
//- src/ext.rs
        pub trait Search { fn find(&self, c: char); }
        impl Search for str { fn find(&self, c: char) {} }
//- src/user.rs
        use crate::ext::Search as _;
        fn here(text: String) { text.find('a') }",
        "here ~> str.find",
    );
}

#[test]
fn type_arguments_choose_among_impls() {
    check_with_pets(
        "struct Home<T>(T);
        impl Home<Cat> { fn door(&self) {} }
        impl Home<Dog> { fn door(&self) {} }
        type Kennel = Home<Dog>;
        impl Kennel { fn chain(&self) {} }
        fn run(home: Home<Dog>) { home.door(); home.chain() }",
        "run -> Home.door#1
        run -> Kennel.chain",
    );
}

#[test]
fn the_argument_chooses_a_conversion() {
    check_with_pets(
        "struct Pet;
        impl From<Cat> for Pet { fn from(_: Cat) -> Pet { Pet } }
        impl From<Dog> for Pet { fn from(_: Dog) -> Pet { Pet } }
        impl From<Cat> for String { fn from(_: Cat) -> String { String::new() } }
        fn own() { Pet::from(Dog); }
        fn added() { String::from(Cat); }
        fn library() { String::from(\"text\"); }",
        "own -> Pet.from#1
        added -> String.from",
    );
}

#[test]
fn a_field_and_a_method_may_share_a_name() {
    check_with_pets(
        "struct Home { pet: Cat }
        impl Home { fn pet(&self) -> Dog { Dog } }
        fn field(home: Home) { home.pet.speak() }
        fn method(home: Home) { home.pet().speak() }",
        "field -> Cat.speak
        method -> Home.pet
        method ~> Dog.speak",
    );
}

#[test]
fn associated_types_follow_the_impl() {
    check_with_pets(
        "trait Breeder { type Young; fn breed(&self) -> Self::Young { todo!() } }
        impl Breeder for Cat { type Young = Cat; }
        fn young<B: Breeder>(parent: B) -> B::Young { todo!() }
        fn given(parent: impl Breeder<Young = Dog>) { parent.breed().speak() }
        fn projected() { young(Cat).speak() }",
        "given -> Breeder.breed
        given ~> Dog.speak
        projected -> young
        projected ~> Cat.speak",
    );
}

#[test]
fn a_pinned_receiver_passes_the_impl_for_pin() {
    check_with_pets(
        "use std::pin::Pin;
        trait Nap { fn nap(self: Pin<&mut Self>); }
        impl<P> Nap for Pin<P> { fn nap(self: Pin<&mut Self>) {} }
        impl Nap for Cat { fn nap(self: Pin<&mut Self>) {} }
        pin_project! { struct Bed<T> { #[pin] pet: T } }
        fn direct(mut cat: Cat) { Pin::new(&mut cat).nap() }
        fn projected(bed: Pin<&mut Bed<Cat>>) { bed.project().pet.as_mut().nap() }",
        "direct ~> Cat.nap
        projected ~> Cat.nap",
    );
}

#[test]
fn an_impl_for_a_tuple_applies_to_tuples_of_its_shape() {
    check_with_pets(
        "trait Pair { fn pet(&self) -> Self::Pet; }
        impl<T> Pair for (T, Dog) { fn pet(&self) -> Dog { Dog } }
        impl<T> Pair for (T, Cat) { fn pet(&self) -> Cat { Cat } }
        impl<T> Pair for (T, Cat, T) { fn pet(&self) -> Dog { Dog } }
        fn run() { (1, Cat).pet().speak() }",
        "run -> Tuple.pet#1\nrun ~> Cat.speak",
    );
}

#[test]
fn an_inherent_method_that_cannot_take_the_arguments_does_not_hide_a_trait_s() {
    check_with_pets(
        "struct Home;
        trait Find { fn pet(&self, room: u8) -> Cat; }
        impl Home { fn pet(&mut self) -> Dog { Dog } }
        impl Find for Home { fn pet(&self, room: u8) -> Cat { Cat } }
        fn run(home: &Home) { home.pet(1).speak() }",
        "run -> Home.pet#1\nrun ~> Cat.speak",
    );
}

#[test]
fn a_where_clause_gives_functions_to_an_associated_type() {
    check_with_pets(
        "trait Adopt { fn adopt() -> Cat; }
        fn run<I: Iterator>() where I::Item: Adopt { I::Item::adopt().speak() }",
        "run -> Adopt.adopt\nrun ~> Cat.speak",
    );
}

#[test]
fn one_method_s_where_clause_does_not_bind_the_others() {
    check_with_pets(
        "trait Tame { fn sit(&self); }
        struct Home<T>(T);
        impl<T> Home<T> { fn train(&self) where T: Tame { self.0.sit() } fn open(&self) {} }
        fn run(home: Home<Cat>) { home.open() }",
        "Home.train ~> Tame.sit\nrun -> Home.open",
    );
}

#[test]
fn a_glob_brings_only_the_traits_that_it_leads_to() {
    crate::repo::check_calls(
        "//- src/lib.rs
        mod loud; mod quiet; mod prelude; mod user;
        pub struct Cat;
        //- src/loud.rs
        pub trait Loud { fn speak(&self) {} fn repeat(&self, times: usize) {} }
        impl Loud for crate::Cat { fn speak(&self) {} }
        impl Loud for str {}
        //- src/quiet.rs
        pub trait Quiet { fn speak(&self); }
        impl Quiet for crate::Cat { fn speak(&self) {} }
        //- src/prelude.rs
        pub use crate::quiet::Quiet as _;
        //- src/user.rs
        use crate::prelude::*;
        fn run(cat: crate::Cat, name: &str) { cat.speak(); name.repeat(2); }",
        "run -> src/quiet.rs::Cat.speak",
    );
}

#[test]
fn a_blanket_impl_gives_nothing_to_another_crate_s_module() {
    check_with_pets(
        "trait Serve { fn serve(&self) {} }
        impl<T: Clone> Serve for T {}
        fn value(server: other::Server) { server.serve() }
        fn path() { other::serve(1) }",
        "value ~> Serve.serve",
    );
}
