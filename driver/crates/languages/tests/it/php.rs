//! PHP's rules for names, members and types.

use crate::repo::{Repo, check, check_calls};
use graphify_facts::Relation;

/// Checks the calls in `code`, beside two classes that each have `run` and `next`.
#[track_caller]
fn check_with_twins(code: &str, expected: &str) {
    let twins = "class A { function run() {} function next(): B {} } class B { function run() {} function next() {} }";
    check_calls(&format!("//- twins.php\n<?php {twins}\n//- main.php\n<?php {code}"), expected);
}

#[test]
fn names_follow_namespaces_and_imports() {
    check_calls(
        r"//- lib.php
        <?php namespace Lib\Io { class Disk { static function open() {} } function read() {} function write() {} }
        namespace { function helper() {} function shadowed() {} class Loose {} }
        //- app.php
        <?php namespace App;
        use Lib\Io\{Disk as D, function read};
        use function Lib\Io\read as r, Lib\Io\write;
        use Lib\Io;
        function shadowed() {}
        function grouped() { D::open(); read(); }
        function listed() { write(); }
        function qualified() { Io\Disk::open(); \Lib\Io\write(); namespace\shadowed(); }
        function fallback() { helper(); shadowed(); new Loose(); strlen(''); }
        function cased() { d::OPEN(); HELPER(); }",
        "grouped -> Disk.open
        grouped -> read
        listed -> write
        qualified -> Disk.open
        qualified -> write
        qualified -> app.php::shadowed
        fallback -> helper
        fallback -> app.php::shadowed
        cased -> Disk.open
        cased -> helper",
    );
}

#[test]
fn self_static_and_parent() {
    check_calls(
        "//- a.php
        <?php class Base { function __construct() {} static function make(): static { return new static; } function go() {} }
        class Kid extends Base {
            function __construct() { parent::__construct(); }
            function go() { parent::go(); self::own(); }
            static function own() { static::make(); }
        }
        function main() { Kid::make()?->go(); }",
        "Base.make -> Base
        Base.make -> Base.__construct
        Kid.__construct -> Base.__construct
        Kid.go -> Base.go
        Kid.go -> Kid.own
        Kid.own -> Base.make
        main -> Base.make
        main ~> Kid.go",
    );
}

#[test]
fn traits_come_before_bases_and_obey_their_rules() {
    check_calls(
        "//- a.php
        <?php trait T { function hi() {} function only() {} } trait U { function hi() {} }
        class Base { function only() {} }
        class C extends Base {
            use T, U { U::hi insteadof T; T::hi as protected sayHi; only as other; }
            function a() { $this->hi(); $this->only(); }
            function b() { $this->sayHi(); $this->other(); parent::only(); }
        }",
        "C.a -> U.hi\nC.a -> T.only\nC.b -> T.hi\nC.b ~> T.only\nC.b -> Base.only",
    );
}

#[test]
fn enums_give_their_cases() {
    check_calls(
        "//- a.php
        <?php enum Suit: int { case Red = 1; const FIRST = self::Red; function label() {} }
        function a() { Suit::Red->label(); }
        function b() { Suit::from(1)->label(); }
        function c() { foreach (Suit::cases() as $suit) $suit->label(); }
        function d() { Suit::FIRST->label(); }",
        "a ~> Suit.label\nb ~> Suit.label\nc ~> Suit.label\nd ~> Suit.label",
    );
}

#[test]
fn properties_are_declared_or_assigned() {
    check_with_twins(
        "class C {
            /** @var A[] */ private array $all; private $set; private $list = []; static ?B $shared;
            function __construct(private A $promoted, B $b) { $this->set = $b; $this->list[] = $b; }
            function a() { $this->promoted->run(); }
            function b() { $this->set->run(); }
            function c($i) { $this->all[$i]->run(); }
            function d() { foreach ($this->list as $key => $one) { $one->run(); $key->next(); } }
            function e() { self::$shared->run(); }
        }",
        "C.a -> A.run\nC.b ~> B.run\nC.c ~> A.run\nC.d ~> B.run\nC.e -> B.run",
    );
}

#[test]
fn instanceof_narrows() {
    check_with_twins(
        "function a($x) { if ($x instanceof A) { $x->run(); } $x->next(); }
        function b($x) { if (!$x instanceof B) { return; } $x->run(); }
        function c(A|B $x) { if ($x instanceof A) {} else { $x->run(); } }
        function d($x) { return $x instanceof A && $x->run(); }
        function e($x) { return match (true) { $x instanceof B => $x->run(), default => $x->next() }; }
        function f($x) { assert($x instanceof A); $x->run(); }
        function g() { try {} catch (B $e) { $e->run(); } }",
        "a ~> A.run\nb ~> B.run\nc -> B.run\nd ~> A.run\ne ~> B.run\nf ~> A.run\ng -> B.run",
    );
}

#[test]
fn functions_see_only_their_own_variables() {
    check_with_twins(
        "$top = new A;
        function a() { $top->run(); }
        function b(A $x, B $y) { return function () use ($x) { $x->run(); $y->run(); }; }
        function c(B $y) { return fn() => $y->run(); }
        function d(A $x) { $x = $x->next(); $x->run(); }
        function e(A $a, B $b) { [$p, $q] = [$a, $b]; $q->run(); }",
        "main.php -> A\nb -> A.run\nc -> B.run\nd -> A.next\nd ~> B.run\ne ~> B.run",
    );
}

#[test]
fn docblocks_give_types() {
    check_with_twins(
        "/** @param array<string, A> $all */
        function a(array $all) { array_map(fn($one) => $one->next(), $all)[0]->run(); }
        /** @return B|null */ function find() {}
        function b() { find()->run(); }
        function c($x) { /** @var A $y */ $y = $x->get(); $y->run(); }
        /** @template T
          * @param class-string<T> $class
          * @return T */
        function make($class) {}
        function d() { make(B::class)->run(); }",
        "a ~> A.next\na ~> B.run\nb -> find\nb ~> B.run\nc -> A.run\nd -> make\nd ~> B.run",
    );
}

#[test]
fn library_namesakes_get_no_edge() {
    check_with_twins(r"function a(\Vendor\A $a, \Iterator $i, $x) { $a->run(); $i->next(); $x->run(); next($x); }", "");
}

#[test]
fn bases_overrides_includes_and_callables() {
    check(
        "//- lib/a.php
        <?php interface I { function doIt(); } class C implements I { function doIt() {} } class D extends C {}
        //- web/page.php
        <h1><?php require_once dirname(__DIR__) . '/lib/a.php'; function f($d) { return [D::class, 'doIt']; } ?></h1>",
        &[Relation::Inherits, Relation::Implements, Relation::Overrides, Relation::Imports, Relation::References],
        "C implements I
        D inherits C
        C.doIt overrides I.doIt
        web/page.php imports lib/a.php
        f references D
        f references C.doIt",
    );
}

#[test]
fn templates_call_from_between_their_html() {
    check_calls(
        "//- a.phtml\n<?php function a() {} function b() {} ?>\n<?php if (a()): ?><p>c()<?= b() ?></p><?php endif ?>",
        "a.phtml -> a\na.phtml -> b",
    );
}

#[test]
fn definitions_have_spans_signatures_and_docs() {
    let repo =
        Repo::new("//- a.php\n<?php\nclass C {\n/** Runs. */\n#[Pure]\npublic function go(int $n): void\n{\n}\n}");
    let go = repo.symbol("C.go");
    assert_eq!((go.start_line, go.line, go.end_line), (4, 5, 7));
    assert_eq!((&*go.signature, &*go.doc), ("public function go(int $n): void", "Runs."));
}

#[test]
fn broken_and_deep_code_costs_only_itself() {
    let (deep, long) = ("(".repeat(5000) + "1" + &")".repeat(5000), "1 . ".repeat(5000));
    let repo =
        Repo::new(&format!("//- a.php\n<?php function a() {{}}\n$x = ;\n{deep};\nfunction b() {{ {long} a(); }}"));
    assert_eq!(repo.problems().len(), 2);
    assert!(repo.edges(&[Relation::Calls]).contains("b -> a"));
}

#[test]
fn an_override_keeps_the_documented_result() {
    check_with_twins(
        "interface I { /** @return B[] */ function all(): array; }
        class C implements I { function all(): array { return load(); } }
        function a(C $c) { foreach ($c->all() as $one) $one->run(); }",
        "a -> C.all\na ~> B.run",
    );
}

#[test]
fn collections_give_what_they_iterate_over() {
    check_with_twins(
        "class C implements IteratorAggregate { /** @var A[] */ private $all;
            function getIterator() { return new ArrayIterator($this->all); } }
        function items(B $b) { yield 1 => $b; }
        function a(C $c) { foreach ($c as $one) $one->run(); }
        function b($b) { foreach (items($b) as $one) { $one->run(); } }
        function c(Iterator $bare) { foreach ($bare as $one) { $one->run(); } }",
        "a ~> A.run\nb -> items\nb ~> B.run",
    );
}

#[test]
fn docblocks_give_shapes_magic_methods_and_a_templates_variables() {
    check_calls(
        "//- a.php
<?php
class A { function go() {} }
class B { function go() {} function help() {} }
/**
 * @method static A first(int $id)
 * @mixin B
 */
class Model {}
/** @param array{a: A, b?: B} $row */
function keyed($row) { $row['b']->go(); $row['c']->go(); }
/** @param array{a: A, b: B} $row */
function apart($row) { ['a' => $a] = $row; $a->go(); }
/** @param array{A, B} $pair */
function placed($pair) { $pair[1]->go(); }
function magic(Model $model) { Model::first(1)->go(); $model->help(); }
//- view.phtml
<?php /** @var A $a */ ?>
<p><?= $a->go() ?></p>
",
        "keyed -> B.go
         apart -> A.go
         placed ~> B.go
         magic ~> A.go
         magic ~> B.help
         view.phtml -> A.go",
    );
}

#[test]
fn call_user_func_calls_what_a_string_or_a_pair_names() {
    check_calls(
        r"//- a.php
<?php
namespace App { function go() {} class A { static function make() {} function run() {} }
function all(A $a) { call_user_func('go'); call_user_func('App\A::make'); call_user_func_array([$a, 'run'], []); } }
//- b.php
<?php function go() {}
",
        "all -> b.php::go
         all -> A.make
         all -> A.run",
    );
}

#[test]
fn a_required_path_may_have_backslashes() {
    let files = "//- a.php\n<?php require __DIR__ . '\\\\lib\\\\b.php';\n//- lib/b.php\n<?php\n";
    check(files, &[Relation::Imports], "a.php imports lib/b.php");
}

#[test]
fn untyped_parameters_and_properties_hold_what_they_are_given() {
    check_calls(
        r"//- a.php
<?php
class Pen { function write() {} }
class Ink { function write() {} }
class Desk {
    private $tool; private $hooks = [];
    function __construct($tool) { $this->tool = $tool; }
    function on($hook) { $this->hooks[] = $hook; }
    function work() { $this->tool->write(); }
    function close() { foreach ($this->hooks as $hook) $hook(); }
}
function open(Ink $ink) { $desk = new Desk(new Pen); $desk->on([$ink, 'write']); }",
        "Desk.work ~> Pen.write
         Desk.close ~> Ink.write
         open -> Desk
         open -> Desk.__construct
         open -> Pen
         open ~> Desk.on",
    );
}

#[test]
fn properties_constants_and_cases_are_read_and_written() {
    crate::repo::check_data_uses(
        r"//- a.php
<?php
enum Size { case Small; }
/** @property int $depth */
class Box {
    const MAX = 1;
    function __construct(public Size $size) { $this->made = self::MAX; }
}
function pack(Box $box) { $box->size = Size::Small; return $box->depth; }",
        "Box.__construct -> Box.MAX \n Box.__construct -> Box.made \n pack -> Box.size \n pack -> Size.Small \n pack -> Box.depth",
    );
}

#[test]
fn blade_code_keeps_its_lines() {
    let template =
        "{{-- a\n--}}\n<x-a\n :b=\"$c\"\n/> @each('d',\n $e, 'f')\n@php\nfunction go() {} // ok\n@endphp {{ 1 }}";
    let extraction = graphify_languages::Dialect::of("a.blade.php").unwrap().extract("a.blade.php", template);
    assert_eq!(extraction.problems, []);
    assert_eq!(extraction.symbols.last().map(|it| (it.qualified.as_str(), it.line)), Some(("go", 8)));
}

#[test]
fn a_docblock_names_the_class_behind_a_declared_interface() {
    check_calls(
        "//- a.php
        <?php
        interface Account { function id(); }
        class User implements Account { function id() {} function ban() {} }
        /** @param User $user */
        function own(Account $user) { $user->ban(); }
        /** @param Gone $user */
        function stale(Account $user) { $user->id(); }",
        "own -> User.ban \n stale -> Account.id",
    );
}
