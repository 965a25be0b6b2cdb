//! Values that reach untyped code from elsewhere.

use super::check_speakers;
use crate::repo::{Repo, check_calls};
use graphify_facts::Relation;

#[test]
fn arguments_reach_a_base_a_chosen_function_and_a_type_that_a_comment_only_names() {
    check_speakers(
        "main.js",
        "class Home { constructor(pet) { this.pet = pet } greet() { this.pet.speak() } }
        class Flat extends Home { constructor(floor, pet) { super(pet) } }
        new Flat(1, new Cat());
        function quick(pet) { pet.speak() }
        function slow(pet) { pet.speak() }
        function choose(flag) { const run = flag ? quick : slow; run(new Dog()) }
        /** @param {Animal} pet */
        function commented(pet) { pet.speak() }
        commented(new Cat());
        function all(...pets) { pets.forEach((pet) => pet.speak()) }
        all(new Dog());",
        "Home.greet ~> Cat, quick ~> Dog, slow ~> Dog, commented ~> Cat, all ~> Dog",
    );
}

#[test]
fn call_gives_a_receiver_before_the_arguments() {
    check_speakers(
        "main.js",
        "function own(other) { this.speak() }
        function given(other) { other.speak() }
        const cat = new Cat();
        own.call(cat, new Dog());
        given.call(cat, new Dog());",
        "own ~> Cat, given ~> Dog",
    );
}

#[test]
fn a_member_may_be_assigned_only_from_outside() {
    check_speakers(
        "main.js",
        "class Home { greet() { this.pet.speak() } }
        class Shed {}
        function adopt() { const home = new Home(); home.pet = new Cat(); new Shed().pet = new Dog() }",
        "Home.greet ~> Cat",
    );
}

#[test]
fn a_module_that_is_one_function_gets_its_arguments_under_any_name() {
    let repo = Repo::new(
        "//- greet/index.js
        module.exports = function hello(pet) { pet.speak() };
        //- main.js
        class Cat { speak() {} }
        require('./greet')(new Cat());",
    );
    assert!(repo.edges(&[Relation::Calls]).contains("hello ~> Cat.speak"));
}

#[test]
fn a_base_calls_what_only_one_subclass_defines() {
    check_calls(
        "//- main.js
        class Shape { show() { this.draw(); this.fill() } }
        class Square extends Shape { fill() {} }
        class Round extends Shape {}
        class Circle extends Round { draw() {} fill() {} }
        class Card { draw() {} }",
        "Shape.show ~> Circle.draw",
    );
}

#[test]
fn a_function_patches_the_classes_that_it_is_called_with() {
    check_calls(
        "//- main.js
        function addLog(Target) { Target.prototype.log = function () { this.name() } }
        class Job { name() {} run() { this.log() } }
        class Other { run() { this.log() } }
        addLog(Job);",
        "main.js -> addLog \n Job.run -> addLog.log \n addLog.log ~> Job.name",
    );
}

#[test]
fn a_constructor_gets_members_above_its_declaration_and_through_exports() {
    check_calls(
        "//- main.js
        exports = module.exports = Suite;
        Suite.create = function () {};
        exports.list = function () {};
        function Suite() { this.tests = [] }
        function use() { Suite.create(); Suite.list() }",
        "use -> Suite.create \n use -> list",
    );
}

#[test]
fn a_typed_constant_stands_for_the_inner_function_that_a_factory_gives_it() {
    check_calls(
        "//- main.ts
        function define(make: () => any) { return make() }
        const fail: () => void = define(() => function inner() {});
        function use() { fail() }",
        "fail -> define \n use -> fail",
    );
}
