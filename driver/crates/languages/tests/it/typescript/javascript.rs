//! What untyped code says by assignment and in comments.

use super::check_speakers;
use crate::repo::{Repo, check_calls};

#[test]
fn variables_follow_their_assignments() {
    check_speakers(
        "main.js",
        "let shared;
        const byOwner = new WeakMap();
        function setUp() { shared = new Dog(); byOwner.set(this, { pet: new Cat() }) }
        function module() { shared.speak() }
        function kept(owner) { byOwner.get(owner).pet.speak() }
        function rebound() { let a = new Cat(); a = new Dog(); a.speak() }
        function hoisted(flag) { if (flag) { var a = new Cat() } a.speak() }
        function found(all) { let a; for (const b of all) { if (b) { a = new Dog(); break } } a.speak() }
        function defaulted({ a = new Cat() } = {}) { a.speak() }
        function pushed() { const a = []; a.push(new Dog()); a[0].speak() }
        class Home {
            constructor() { this.cat = new Cat(); this.dogs = [] }
            adopt() { this.dogs.push(new Dog()) }
            field() { this.cat.speak() }
            each() { this.dogs.forEach(a => a.speak()) }
        }",
        "module ~> Dog, kept ~> Cat, rebound ~> Dog, hoisted ~> Cat, found ~> Dog, defaulted ~> Cat, pushed ~> Dog,
        Home.field ~> Cat, Home.each ~> Dog",
    );
}

#[test]
fn jsdoc_gives_types() {
    check_speakers(
        "main.js",
        "/** @import { Dog as Hound } from './pets' */
        /**
         * @typedef {Object} Home
         * @property {import('./pets').Cat} pet
         */
        /** @callback Visit
         * @param {Dog} pet */
        /** @param {?Array.<Cat>} [a] */
        function param(a) { a[0].speak() }
        /** @param {Object} options
         * @param {Hound} options.pet */
        function part({ pet }) { pet.speak() }
        /** @template T
         * @param {T} a
         * @returns {T} */
        function same(a) {}
        function generic() { same(new Dog()).speak() }
        function typed(a) { /** @type {Home} */ const b = a; b.pet.speak() }
        function cast(a) { /** @type {Cat} */ (a).speak() }
        /** @type {Visit} */
        const visit = a => a.speak();",
        "param ~> Cat, part -> Dog, generic ~> Dog, typed -> Cat, cast -> Cat, visit ~> Dog",
    );
}

#[test]
fn a_commented_type_that_is_not_imported_is_unknown() {
    let repo = Repo::new("//- a.js\n/** @param {Elsewhere} a */\nexport function main(a) { a.run() }");
    assert_eq!(repo.tally().unknown, 1);
}

#[test]
fn constructor_functions_and_prototypes() {
    check_calls(
        "//- base.js
        module.exports = Base;
        function Base() { this.start() }
        Base.prototype.start = function () { this.stop() };
        Base.prototype.stop = function () {};
        Base.create = function () { return new Base() };
        //- child.js
        var Base = require('./base'), util = require('util');
        function Child() {}
        util.inherits(Child, Base);
        Child.prototype.run = function () { this.start(); Base.prototype.stop.call(this) };
        function Other() {}
        Other.prototype = { go: function () { new Child().run(); Base.create().stop() } };",
        "Base -> Base.start \n Base.start -> Base.stop \n Base.create -> Base
        Child.run -> Base.start \n Child.run -> Base.stop
        Other.go -> Child \n Other.go ~> Child.run \n Other.go -> Base.create \n Other.go ~> Base.stop",
    );
}

#[test]
fn properties_added_to_objects_and_functions() {
    check_calls(
        "//- app.js
        var app = exports = module.exports = {};
        function log() {}
        app.init = function () { this.set(); this.log = function () { log() } };
        app.set = function () {};
        ['get'].forEach(function verbs(verb) { app[verb] = function () { this.init() } });
        //- main.js
        const app = require('./app');
        const kRun = Symbol();
        class Job { constructor() { this.step = this.step.bind(this) } step() { this[kRun]() } [kRun]() {} }
        function main() { app.init(); new Job().step() }",
        "app.init ~> app.set \n app.init.log -> log \n verbs ~> app.init
        main -> app.init \n main -> Job \n main -> Job.constructor \n main ~> Job.step \n Job.step -> Job.[kRun]",
    );
}

#[test]
fn classic_scripts_share_globals_and_modules_do_not() {
    check_calls(
        "//- a.js
        function shared() {}
        (function () { window.published = function () {}; function hidden() {} })();
        //- b.js
        function main() { shared(); published(); hidden(); own() }
        //- c.js
        export function own() { shared() }",
        "main -> shared \n main -> published",
    );
}

#[test]
fn a_var_outlives_its_loop() {
    check_calls(
        "//- a.js\nfunction f() {}
        function each() { for (var f of all) {} f() }
        function counted() { for (var f = next; ; ) {} f() }
        function scoped() { for (let f of all) {} f() }",
        "scoped -> f",
    );
}

#[test]
fn exports_may_be_assigned_at_once() {
    check_calls(
        "//- a.js\nObject.assign(module.exports, { a() {} })\n//- b.js\nfunction b() { require('./a').a() }",
        "b -> a",
    );
}
