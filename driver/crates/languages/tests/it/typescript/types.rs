//! How a receiver's type is found.

use super::check_speakers;
use crate::repo::{Repo, check, check_calls};
use graphify_facts::Relation;

#[track_caller]
fn speakers(code: &str, expected: &str) {
    check_speakers("main.tsx", code, expected);
}

#[test]
fn annotations_and_utility_types() {
    speakers(
        "type Pets<T> = Record<string, T>;
        interface Home { pet: Dog }
        const make = () => new Cat();
        function optional(a?: Cat | null) { a?.speak() }
        function record(a: Pets<Dog>, key: string) { a[key].speak(); a.rex.speak() }
        function partial(a: Readonly<Partial<Omit<Home, 'x'>>>) { a.pet!.speak() }
        function indexed(a: Home['pet']) { a.speak() }
        declare function part<K extends keyof Home>(key: K): Home[K];
        function keyed() { part('pet').speak() }
        function returned(a: ReturnType<typeof make>) { a.speak() }
        function awaited(a: Awaited<Promise<Dog>>) { a.speak() }
        function ofClass(A: typeof Dog) { new A().speak() }
        function cast(a: unknown) { (a as Cat).speak() }
        function both(a: { n: 1 } & (Cat | { m: 2 })) { a.speak() }
        function bounded<T extends Cat>(a: T) { a.speak() }
        function receiver(this: Dog) { this.speak() }
        function untyped(a: any) { a.speak() }",
        "optional -> Cat, record ~> Dog, partial ~> Dog, indexed ~> Dog, keyed ~> Dog, returned ~> Cat, awaited ~> Dog,
        ofClass ~> Dog, cast -> Cat, both ~> Cat, bounded -> Cat, receiver -> Dog",
    );
}

#[test]
fn containers_and_promises() {
    speakers(
        "async function cat() { return new Cat() }
        function* dogs() { yield new Dog() }
        function mapped(a: Dog[]) { a.map(() => new Cat()).filter(Boolean).forEach(b => b.speak()) }
        function entries(a: Map<Cat, Dog>) { for (const [, b] of a) b.speak() }
        function spread(a: Set<Cat>) { [...a][0].speak() }
        function values(a: Record<string, Dog>) { Object.values(a).forEach(b => b.speak()) }
        function generated() { for (const a of dogs()) a.speak() }
        function bounded<T extends [Dog, ...Dog[]]>(a: T) { for (const b of a) b.speak() }
        function rest(...a: Cat[]) { a[0].speak() }
        async function awaiting() { (await cat()).speak() }
        function chained() { cat().then(() => new Dog()).then(a => a.speak()) }
        async function all() { const [, b] = await Promise.all([cat(), new Dog()]); b.speak() }",
        "mapped ~> Cat, entries ~> Dog, spread ~> Cat, values ~> Dog, generated ~> Dog, bounded ~> Dog, rest ~> Cat,
        awaiting ~> Cat, chained ~> Dog, all ~> Dog",
    );
}

#[test]
fn conditions_narrow() {
    let many: String = (0..30).map(|n| format!("{{ tag: 't{n}'; pet: Dog }} | ")).collect();
    speakers(
        &format!(
            "type Event = {{ tag: 'cat'; pet: Cat }} | {{ tag: 'dog'; pet: Dog }};
            type Many = {many} {{ tag: 'last'; pet: Cat }};
            enum Kind {{ A, B }}
            function isCat(a: unknown): a is Cat {{ return true }}
            function instance(a: Cat | Dog) {{ if (a instanceof Cat) return; a.speak() }}
            function guard(a: unknown) {{ isCat(a) && a.speak() }}
            function notGuard(a: Cat | Dog) {{ if (!isCat(a)) a.speak() }}
            function tagged(a: Event) {{ if (a.tag !== 'cat') a.pet.speak() }}
            function switched(a: Many) {{ switch (a.tag) {{ case 'last': a.pet.speak() }} }}
            function enumerated(a: {{ k: Kind.A; pet: Cat }} | {{ k: Kind.B; pet: Dog }}) {{
                if (a.k === Kind.B) a.pet.speak()
            }}
            function has(a: {{ x: 1; pet: Cat }} | {{ pet: Dog }}) {{ if ('x' in a) a.pet.speak() }}
            function callable(a: Cat | (() => Dog)) {{ if (typeof a === 'function') a().speak() }}"
        ),
        "instance -> Dog, guard ~> Cat, notGuard -> Dog, tagged -> Dog, switched ~> Cat, enumerated ~> Dog,
        has -> Cat, callable ~> Dog",
    );
}

#[test]
fn closures_take_types_from_their_place() {
    speakers(
        "interface Hooks { onCat(a: Cat): void; nested: { all: ((a: Dog) => void)[] } }
        declare function run(hooks: Hooks): void;
        declare function bound(work: (this: Dog) => void): void;
        function List(props: { render: (a: Cat) => void }) {}
        const typed: (a: Dog) => void = a => a.speak();
        function literal() { run({ onCat(a) { a.speak() }, nested: { all: [a => a.speak()] } }) }
        function returned(): (a: Cat) => void { return a => a.speak() }
        function receiver() { bound(function () { this.speak() }) }
        function element() { return <List render={a => a.speak()} /> }",
        "typed ~> Dog, literal.onCat ~> Cat, literal ~> Dog, returned ~> Cat, receiver ~> Dog, element ~> Cat",
    );
}

#[test]
fn type_arguments_come_from_shapes_or_are_written() {
    speakers(
        "declare function build<T>(options: { create: () => T }): T;
        declare function wrap<F extends (a: any) => void>(body: F): F;
        function shaped() { build({ create: () => new Dog() }).speak() }
        function written() { wrap<(a: Cat) => void>(a => a.speak()) }",
        "shaped ~> Dog, written ~> Cat",
    );
}

#[test]
fn a_lazy_component_leads_to_the_default_export() {
    check_calls(
        "//- page.tsx\nexport default function Page() {}
        //- app.tsx
        import { lazy } from 'react';
        const Later = lazy(() => import('./page'));
        function App() { return <Later /> }",
        "App ~> Page",
    );
}

#[test]
fn members_of_classes() {
    speakers(
        "class Box<T> { constructor(readonly held: T) {} get value() { return this.held } self(): this { return this } }
        class Home extends Box<Dog> {
            #cat = new Cat();
            static mascot: Dog;
            field = () => this.#cat.speak();
            inherited() { this.self().value.speak() }
            static shared() { this.mascot.speak() }
        }
        function inferred() { new Box(new Cat()).held.speak() }",
        "Home.field ~> Cat, Home.inherited ~> Dog, Home.shared -> Dog, inferred ~> Cat",
    );
}

#[test]
fn overloads_choose_the_result_and_share_a_node() {
    let code = "function pet(kind: 'cat'): Cat;
        function pet(kind: 'dog'): Dog;
        function pet(kind: string): any {}
        function first() { pet('cat').speak() }
        function second() { pet('dog').speak() }";
    speakers(code, "first ~> Cat, second ~> Dog");
    check_calls(&format!("//- a.ts\n{code}"), "first -> pet \n second -> pet");
}

#[test]
fn a_local_function_may_have_overloads() {
    check_calls(
        "//- a.ts
        function outer() {
            function above() { pick(1) }
            function pick(a: number): void;
            function pick(a: any) {}
            function below() { pick(1) }
        }",
        "outer.above -> outer.pick \n outer.below -> outer.pick",
    );
}

#[test]
fn an_inner_declaration_hides_an_outer_one_from_the_start_of_its_block() {
    check_calls(
        "//- a.ts
        export function step() {}
        function outer(step: () => void) {
            step();
            const inner = () => { step(); later(); function step() {} };
            const later = () => {};
        }",
        "outer.inner -> outer.inner.step \n outer.inner -> outer.later",
    );
}

#[test]
fn declarations_merge() {
    check_calls(
        "//- a.ts
        export interface Shape { area(): void }
        export interface Shape { size(): void }
        export class Pen {}
        export namespace Pen { export function make() { ink() } }
        export namespace Pen { export function ink() {} }
        //- b.ts
        import { Shape, Pen } from './a';
        declare module './a' { interface Pen { draw(): void } }
        declare global { function everywhere(): void }
        //- c.ts
        import { Shape, Pen } from './a';
        function main(shape: Shape, pen: Pen) { shape.area(); shape.size(); pen.draw(); Pen.make(); everywhere() }",
        "main -> Shape.area \n main -> Shape.size \n main -> Pen.draw \n main ~> Pen.make \n main -> everywhere
        Pen.make -> Pen.ink",
    );
}

#[test]
fn classes_and_literals_override() {
    check(
        "//- a.ts
        interface Job { run(): void; stop: () => void }
        abstract class Base implements Job { abstract run(): void; stop = () => {} }
        class Real extends Base { run() {} }
        const literal: Job = { run() {}, stop: () => {} };",
        &[Relation::Overrides, Relation::Inherits, Relation::Implements],
        "Base implements Job \n Real inherits Base \n Base.run overrides Job.run \n Base.stop overrides Job.stop
        Real.run overrides Base.run \n literal.run overrides Job.run \n literal.stop overrides Job.stop",
    );
}

#[test]
fn react_wrappers_lead_to_the_component() {
    check_calls(
        "//- a.tsx
        import React, { memo, useRef } from 'react';
        import { styled } from 'outside';
        class Store { load() {} }
        function Plain() { return <div /> }
        const Kept = memo(Plain);
        const Inline = React.forwardRef(() => <Plain />);
        const Styled = styled.div``;
        const Page: React.FC<{ store: Store }> = ({ store }) => { store.load(); return <><Kept /><Inline /><Styled /></> };
        function App() { useRef<Store>(null).current.load(); return <Page /> }",
        "Inline -> Plain \n Page ~> Plain \n Page -> Inline \n Page -> Styled \n Page ~> Store.load
        App -> Page \n App ~> Store.load",
    );
}

#[test]
fn a_library_type_never_lands_on_a_namesake() {
    let repo = Repo::new(
        "//- a.ts
        import { Client } from 'outside';
        class Own { map() {} send() {} trim() {} }
        function main(a: Own[], b: Client, c: string) { a.map(String); b.send(); c.slice(1).trim() }",
    );
    assert!(repo.edges(&[Relation::Calls]).is_empty());
    // A `Client` may be one of the repo's subclasses, so `b.send()` stays possible.
    assert_eq!((repo.tally().external, repo.tally().unknown), (3, 1));
}

#[test]
fn assertions_guards_in_filters_and_default_cases_narrow() {
    speakers(
        "declare function assertCat(a: unknown): asserts a is Cat;
        declare function isDog(a: unknown): a is Dog;
        type Owner = { kind: 'cat'; pet: Cat } | { kind: 'dog'; pet: Dog };
        function asserted(a: unknown) { assertCat(a); a.speak() }
        function condition(a: Cat | Dog) { assert(a instanceof Dog); a.speak() }
        function filtered(a: (Cat | Dog)[]) { a.filter(isDog).forEach(one => one.speak()) }
        function found(a: (Cat | Dog)[]) { a.find((one): one is Cat => true)?.speak() }
        function remaining(a: Owner) { switch (a.kind) { case 'cat': break; default: a.pet.speak() } }
        function fallen(a: Owner) { switch (a.kind) { case 'cat': log(); default: a.pet.speak() } }",
        "asserted ~> Cat, condition ~> Dog, filtered ~> Dog, found ~> Cat, remaining -> Dog, fallen ~> Cat, fallen ~> Dog",
    );
}

#[test]
fn utility_types_pick_alternatives_and_parameters() {
    speakers(
        "type Owner = { kind: 'cat'; pet: Cat } | { kind: 'dog'; pet: Dog };
        declare function feed(cat: Cat, dog: Dog): void;
        function extracted(a: Extract<Owner, { kind: 'dog' }>) { a.pet.speak() }
        function excluded(a: Exclude<Cat | Dog, Dog>) { a.speak() }
        function parameter(a: Parameters<typeof feed>[1]) { a.speak() }
        function position(a: [Cat, Dog][0]) { a.speak() }",
        "extracted -> Dog, excluded -> Cat, parameter ~> Dog, position ~> Cat",
    );
}

#[test]
fn reactive_values_keep_their_types() {
    speakers(
        "import { useReducer } from 'react'; import { ref, computed, reactive } from 'vue';
        import { writable } from 'svelte/store';
        function reduced() { useReducer(step, new Cat())[0].speak() }
        function held() { ref<Dog>().value?.speak() }
        function derived() { computed(() => new Cat()).value.speak() }
        function unwrapped() { reactive({ pet: ref(new Dog()) }).pet.speak() }
        function props() { defineProps<{ pet: Cat }>().pet.speak() }
        function stored() { writable(new Dog()).subscribe(pet => pet.speak()) }
        function rune() { $state(new Cat()).speak() }",
        "reduced ~> Cat, held ~> Dog, derived ~> Cat, unwrapped ~> Dog, props ~> Cat, stored ~> Dog, rune ~> Cat",
    );
}

#[test]
fn a_boolean_tag_narrows() {
    speakers(
        "type Result = { ok: true; pet: Cat } | { ok: false; pet: Dog };
        function passed(a: Result) { if (!a.ok) return; a.pet.speak() }
        function failed(a: Result) { if (!a.ok) a.pet.speak() }
        function filled() { const a = []; if (a.length) return; a.push(new Cat()); a[0].speak() }",
        "passed -> Cat, failed -> Dog, filled ~> Cat",
    );
}

#[test]
fn arrays_are_flattened_and_joined() {
    speakers(
        "function flat(a: Cat[][]) { a.flat()[0].speak() }
        function joined(a: Dog[]) { [].concat(a).forEach(one => one.speak()) }",
        "flat ~> Cat, joined ~> Dog",
    );
}
