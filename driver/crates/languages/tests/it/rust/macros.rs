use super::check_with_pets;
use crate::repo::{Repo, check_calls};

#[test]
fn arguments_are_code() {
    check_with_pets(
        r#"fn standard(cat: Cat) { assert_eq!(vec![cat; 2][0].speak(), "Dog.speak()") }
        fn other(cat: Cat) { log::debug!("{}", cat.speak()) }
        fn guard(cat: Option<Cat>) { matches!(cat, Some(pet) if pet.speak()); }
        fn own_syntax(cat: Cat, dog: Dog) { select! { _ = cat.speak() => { let pet = dog; pet.speak() } } }
        fn quoted(cat: Cat) { quote! { cat.speak(); fn generated() {} }; }"#,
        "standard ~> Cat.speak
        other -> Cat.speak
        guard ~> Cat.speak
        own_syntax -> Cat.speak
        own_syntax -> Dog.speak",
    );
}

#[test]
fn wrapped_items_are_defined() {
    check_with_pets(
        "cfg_a! { cfg_b! { fn nested() {} } }
        impl Cat { cfg_a! { pub fn purr(&self) { nested() } } }
        cfg_if::cfg_if! { if #[cfg(unix)] { fn branch(cat: Cat) { cat.purr() } } }
        thread_local!(static PET: Dog = Dog);
        fn run() { branch(Cat); PET.with(|pet| pet.speak()) }",
        "Cat.purr -> nested
        branch -> Cat.purr
        run -> branch
        run ~> Dog.speak",
    );
}

#[test]
fn a_wrapped_item_keeps_its_lines_and_doc() {
    let repo = Repo::new("//- src/lib.rs\ncfg_a! {\n    /// Opens.\n    fn open() {\n    }\n}\n");
    let open = repo.symbol("open");
    assert_eq!((open.start_line, open.end_line, &*open.doc), (3, 4, "Opens."));
}

#[test]
fn a_macro_is_called_and_gives_a_value() {
    check_with_pets(
        "fn log() {}
        macro_rules! ok { ($e:expr) => { match $e { Ok(it) => it, Err(_) => return $crate::log() } }; }
        fn run(cat: Result<Cat, Dog>) { ok!(cat).speak() }",
        "ok -> log
        run -> ok
        run ~> Cat.speak",
    );
}

#[test]
fn a_macro_is_seen_in_its_crate_and_where_it_is_imported() {
    check_calls(
        r#"//- Cargo.toml
        [package]
        name = "kit"
//- src/lib.rs
        #[macro_use] mod macros;
        mod user { fn inside() { shout!() } }
//- src/macros.rs
        #[macro_export] macro_rules! shout { () => {} }
//- tests/by_path.rs
        use kit::shout;
        fn imported() { shout!() }
//- tests/by_attribute.rs
        #[macro_use] extern crate kit;
        fn loaded() { shout!() }
//- tests/other.rs
        fn unrelated() { shout!() }"#,
        "user.inside -> shout
        imported -> shout
        loaded -> shout",
    );
}

#[test]
fn a_type_that_a_macro_defines_keeps_its_impls() {
    check_calls(
        "//- src/lib.rs
        mod flags { bitflags! { pub struct Mode: u8 { const READ = 1; } } impl Mode { pub fn describe(self) {} } }
        fn run(mode: flags::Mode) { mode.describe() }",
        "run -> flags.Mode.describe",
    );
}

#[test]
fn a_standard_name_with_another_syntax_is_no_error() {
    check_with_pets("fn run(cat: Cat) { write!(to => cat.speak()); }", "run -> Cat.speak");
}

#[test]
fn syntax_that_the_grammar_lacks_is_no_error() {
    check_with_pets(
        "macro_rules! marks { ($) => { ~ }; }
        unsafe extern \"C\" { safe fn clock(); }
        fn run() { str![[1]]; clock() }",
        "run -> clock",
    );
}

#[test]
fn an_arm_that_waits_binds_the_output_of_its_future() {
    check_with_pets(
        "async fn cat() -> Option<Cat> { None }
        fn ready() -> bool { true }
        async fn first(pet: Dog) { other::select! { biased; Some(pet) = cat(), if ready() => { pet.speak() } else => {} } }
        async fn later(pet: Dog) { other::select! { pet = other::wait() => pet.speak(), _ = cat() => {} } }
        async fn outer(pet: Dog) { other::select! { pet = cat() => {} _ = cat() => pet.speak() } }
        async fn both() { let (_, pet) = other::join!(async { Dog }, async { Cat }); pet.speak() }",
        "first -> cat\nfirst -> ready\nfirst ~> Cat.speak\nlater -> cat\nouter -> cat\nouter -> Dog.speak
        both ~> Cat.speak",
    );
}

#[test]
fn lines_for_the_macro_do_not_hide_the_items_that_it_wraps() {
    check_with_pets(
        "delegated! { pub trait Home {
            @forward [self]
            fn pet(&self) -> Cat;
        } }
        fn run(home: impl Home) { home.pet().speak() }",
        "run -> Home.pet\nrun ~> Cat.speak",
    );
}

#[test]
fn a_files_own_macro_defines_items_on_the_lines_of_its_use() {
    let repo = Repo::new(&format!(
        "//- src/lib.rs
        macro_rules! shop {{
            (@sell $shop:ident, $method:ident, $pet:ty) => {{ impl $shop {{ fn $method(&self) -> $pet {{ $crate::stock() }} }} }};
            ($(#[$meta:meta])* $vis:vis $shop:ident {{ $($method:ident => $pet:ty),* $(,)? }}) => {{
                $(#[$meta])* $vis struct $shop;
                $(shop!(@sell $shop, $method, $pet);)*
            }};
        }}
        shop!(#[derive(Debug)] pub Corner {{ cat => Cat, dogs => Result<Vec<Dog>, Cat>, }});
        fn stock<T>() -> T {{}}
        fn buy() {{ Corner.dogs().unwrap()[0].speak() }}
        {}",
        super::PETS
    ));
    assert_eq!(Vec::from_iter(repo.callees("buy")), ["Corner.dogs", "Dog.speak"]);
    assert_eq!(Vec::from_iter(repo.callees("Corner.cat")), ["stock"]);
    assert_eq!((repo.symbol("Corner").line, repo.symbol("Corner.cat").line), (8, 8));
}

#[test]
fn a_macro_that_never_ends_is_cut_short() {
    let repo = Repo::new(
        "//- src/lib.rs\nmacro_rules! more { ($($t:tt)*) => { more!($($t)* $($t)*); more!($($t)*); } }\nmore!(a);\nfn last() {}",
    );
    assert_eq!(repo.symbol("last").line, 3);
}
