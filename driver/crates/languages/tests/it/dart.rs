//! Dart: libraries, classes, extensions, inference and promotion.

use crate::repo::{Repo, check, check_calls, check_data_uses};
use graphify_facts::{Kind, Relation};

/// Checks the calls of `code`, which sees `A` and `B`, each with a method `go`. Constructing those is left out.
#[track_caller]
fn check_code(code: &str, expected: &str) {
    let repo = Repo::new(&format!("//- a.dart\nclass A {{ void go() {{}} }} class B {{ void go() {{}} }}\n{code}"));
    assert!(repo.problems().is_empty(), "{:?}", repo.problems());
    let mut expected: Vec<_> = expected.split(',').map(str::trim).filter(|edge| !edge.is_empty()).collect();
    expected.sort_unstable();
    assert_eq!(Vec::from_iter(repo.edges(&[Relation::Calls])), expected);
}

#[test]
fn imports_follow_prefixes_combinators_and_exports() {
    check_calls(
        "//- app/pubspec.yaml
\u{feff}name: 'shop' # the app\r
//- app/lib/src/a.dart
void load() {} void save() {} void _own() {}
//- app/lib/src/b.dart
void load() {} void save() {}
//- app/lib/shop.dart
export 'src/a.dart' hide save; export 'src/b.dart' show save; export 'shop.dart';
//- app/bin/main.dart
import 'package:shop/shop.dart';
import '../lib/src/b.dart' as b;
import 'dart:math' as b;
import 'package:other/src/a.dart' as other;
void plain() { load(); save(); _own(); }
void prefixed() { b.load(); other.save(); }",
        "plain -> app/lib/src/a.dart::load
         plain -> app/lib/src/b.dart::save
         prefixed -> app/lib/src/b.dart::load",
    );
}

#[test]
fn a_package_without_a_manifest_is_found_by_its_layout() {
    check(
        "//- lib/a.dart\nvoid f() {}\n//- lib/widgets.dart\n//- test/t.dart
import 'package:app/a.dart' show f; import 'package:flutter/widgets.dart';",
        &[Relation::Imports, Relation::ImportsFrom],
        "test/t.dart imports lib/a.dart\ntest/t.dart imports_from f",
    );
    assert_eq!(Repo::new("//- pubspec.yaml\ndependencies:\n  name: x").problems().len(), 1);
}

#[test]
fn parts_share_private_names_and_imports() {
    check_calls(
        "//- l.dart\nlibrary l; import 'x.dart' as x; part 'p/one.dart'; part 'p/two.dart'; void _top() { _one(); }
//- p/one.dart\npart of '../l.dart'; void _one() { two(); x.far(); }
//- p/two.dart\npart of l; void two() { _top(); _one(); }
//- x.dart\nimport 'l.dart'; void far() { two(); _one(); }",
        "_top -> _one\n_one -> two\n_one -> far\ntwo -> _top\ntwo -> _one\nfar -> two",
    );
}

#[test]
fn constructors_of_every_form() {
    check_code(
        "class P<T> { final T v; P(this.v); P.zero(T v) : this(v); const P.fixed(this.v);
           factory P.make(T v) => P.zero(v); factory P.sub(T v) = Q.of; }
         class Q<T> extends P<T> { Q(T v) : super(v); Q.of(T v) : super.zero(v); Q.again(T v) : this.of(v); }
         class R { final A a; final B b; R(this.a, {required B other}) : b = other { a.go(); } }
         void f() { P.make(A()).v.go(); } void g() { const P.fixed(1); new Q<B>(x).v.go(); }
         void h() { P<B>.zero(x).v.go(); P.new(1); }",
        "P.zero -> P.P, P.make -> P.zero, P.sub -> Q.of, Q.Q -> P.P, Q.of -> P.zero, Q.again -> Q.of, R.R -> A.go,
         f -> P.make, f ~> A.go, g -> P.fixed, g -> Q.Q, g ~> B.go, h -> P.zero, h ~> B.go, h -> P.P",
    );
}

#[test]
fn the_last_mixin_wins_and_lexical_names_come_before_inherited_ones() {
    check_code(
        "void log() {} void own() {}
         class Base { void run() {} void log() {} void only() {} }
         mixin M on Base { void run() { super.run(); } } mixin N { void run() {} }
         class C extends Base with M, N { void own() {} void f() { run(); log(); only(); own(); } }
         class D = Base with M;
         void g(D d, void Function() log) { d.run(); log(); void own() {} own(); }",
        "M.run -> Base.run, C.f -> N.run, C.f -> log, C.f -> Base.only, C.f -> C.own, g -> M.run, g -> g.own",
    );
}

#[test]
fn accessors_and_private_members_override_their_like() {
    check(
        "//- a.dart\nabstract class I { int get x; set x(int v); void _p(); void m(); }
         class C implements I { int get x => 1; set x(int v) {} void _p() {} void m() {} }
//- b.dart\nimport 'a.dart'; class D extends C { void _p() {} }",
        &[Relation::Overrides, Relation::Implements, Relation::Inherits],
        "C implements I\nD inherits C\nC.x overrides I.x\nC.x#1 overrides I.x#1\nC._p overrides I._p\nC.m overrides I.m",
    );
}

#[test]
fn accessors_operators_and_tear_offs_are_references() {
    check(
        "//- a.dart\nclass V { int get x => 1; set x(int v) {} V operator +(V o) => this; void m() {} }
         void read(v) { (V() + v).x; } void write() { V().x = 1; V().m; }",
        &[Relation::References],
        "V.+ references V\nread ~references V.+\nread ~references V.x\nwrite ~references V.x#1\nwrite ~references V.m",
    );
}

#[test]
fn types_pass_through_fields_getters_cascades_and_null_checks() {
    check_code(
        "class H { final a = A(); B? b; static final one = H(); A get first => a; H self() => this; B call() => b!; }
         void f(H? h) { h?.first.go(); } void g() { H.one.b!.go(); } void k(H h) { h()..go(); }
         void c() { final h = H()..self().a.go()..b = null; '${h.b?.go()}'; } void d(dynamic x) { x.go(); }",
        "f -> A.go, g ~> B.go, k -> H.call, k ~> B.go, c ~> H.self, c ~> A.go, c ~> B.go",
    );
}

#[test]
fn extensions_apply_by_type_and_by_import() {
    check_code(
        "extension S on String { A get a => A(); void shout() { a.go(); } static void make() {} }
         extension OfA on List<A> { void all() { first.go(); } } extension OfB on List<B> { void all() {} }
         extension Any<T> on Iterable<T> { T pick() => first; } extension on A { void go() {} void more() { go(); } }
         void f(List<B> bs) { 'x'.trim().shout(); bs.all(); bs.pick().go(); 1.shout(); } void g() { S.make(); S('').shout(); }",
        "S.shout -> A.go, OfA.all ~> A.go, more -> go, f ~> S.shout, f -> OfB.all, f -> Any.pick, f ~> B.go,
         g -> S.make, g ~> S.shout",
    );
    check_calls(
        "//- a.dart\nextension X on int { void e() {} }\n//- b.dart\nextension Y on int { void e() {} }
//- c.dart\nimport 'a.dart' hide X; import 'b.dart' as b; void f() { 1.e(); }\n//- d.dart\nvoid g() { 1.e(); }",
        "f -> Y.e",
    );
}

#[test]
fn type_tests_promote() {
    check_code(
        "class S extends A { void go() {} }
         void f(Object o) { if (o is A && true) o.go(); else if (o is B) { o.go(); } }
         void g(A o) { if (o is! S) return; o.go(); } void h(A o) { if (o is S) {} o.go(); }
         void i(A o) { if (o is S) { o = A(); o.go(); } } void j(o) => o is! B || (o as A).go();
         void k(bool c) { A a = S(); a.go(); (c ? S() : A()).go(); }",
        "f ~> A.go, f ~> B.go, g ~> S.go, h -> A.go, i -> A.go, j -> A.go, k -> A.go",
    );
}

#[test]
fn futures_streams_and_closures_carry_types() {
    check_code(
        "Future<A> load() async => A(); typedef Visit = void Function(B b); void each({int n = 0, Visit? on}) {}
         void f() async { (await load()).go(); } void g(Future<A> a) { a.then((_) async => B()).then((b) => b.go()); }
         void h(Stream<B> s) async { await for (final b in s) b.go(); } void i() { each(on: (b) => b.go()); }
         void j(Map<String, List<A>> m) { m.forEach((k, v) => v.where((a) => true).map((a) => B()).first.go()); }
         void k() { for (var a in [A(), if (true) A()]) a.go(); try {} on B catch (e) { e.go(); } }",
        "f -> load, f ~> A.go, g ~> B.go, h ~> B.go, i -> each, i ~> B.go, j ~> B.go, k ~> A.go, k -> B.go",
    );
}

#[test]
fn enums_records_and_patterns() {
    check_code(
        "enum E { x(1), y.named(); const E(int n); const E.named(); void m() {} } class Box { final B item = B(); }
         void e() { E.x.m(); } void v() { for (final e in E.values) e.m(); }
         void f((A, B) r) { final (_, b) = r; b.go(); } void g((B, {A a}) r) { r.a.go(); r.$1.go(); }
         void h(Object o) { switch (o) { case Box(:final item): item.go(); case A(): o.go(); } }
         void i(o) => switch (o) { A a when true => a.go(), _ => 0 };
         void j(List<B> l) { if (l case [final b, ...]) b.go(); }",
        "E -> E.E, E -> E.named, e -> E.m, v ~> E.m, f -> B.go, g -> A.go, g -> B.go, h ~> B.go, h ~> A.go,
         i -> A.go, j ~> B.go",
    );
}

#[test]
fn widgets_on_library_bases() {
    check_code(
        "class Other { void setState(f) {} void add(x) {} }
         class W extends StatefulWidget { const W({super.key, required this.a}); final A a; }
         class _S extends State<W> { void tap() {}
           Widget build(BuildContext c) { setState(() { widget.a.go(); }); [].add(1); Text('').go();
             return FutureBuilder(future: Future.value(B()), builder: (c, s) { s.data!.go(); tap(); }); } }",
        "_S.build ~> A.go, _S.build ~> B.go, _S.build -> _S.tap",
    );
}

#[test]
fn a_library_class_is_external_inside_a_generic_subclass() {
    let repo = Repo::new("//- a.dart\nclass C<T> extends Base<T> { f() { StringBuffer().write(1); } }");
    assert_eq!((repo.tally().external, repo.tally().unknown), (2, 0));
}

#[test]
fn a_repos_extension_hides_that_of_a_library() {
    check_code(
        "extension X<T> on Iterable<T> { T firstWhereOrNull(f) => first; }
         void f(List<A> l) { l.firstWhereOrNull(1); l.lastWhereOrNull((a) => a.go()); }",
        "f -> X.firstWhereOrNull, f ~> A.go",
    );
}

#[test]
fn a_function_inside_a_getter_is_a_local() {
    check_code("void h() {} int get n { int h() => h(); return h(); }", "n -> n.h, n.h -> n.h");
}

#[test]
fn inherited_generics_aliases_and_bounds() {
    check_code(
        "abstract class Repo<T> { Future<T?> find(); } class As extends Repo<A> {} typedef Bs = List<B>;
         extension type Id(B inner) { void m() => inner.go(); } final shared = As();
         void f() async { (await shared.find())?.go(); } void g(Bs bs) => bs[0].go(); void h<T extends B>(T t) => t.go();
         void i(Map<int, A> m, B? b) { final x = m[1] ?? (throw 0); x.go(); var y; y = null; if (y is B) y.go(); }",
        "Id.m -> B.go, f ~> Repo.find, f ~> A.go, g ~> B.go, h -> B.go, i ~> A.go, i ~> B.go",
    );
}

#[test]
fn a_mixins_interface_does_not_hide_the_superclass() {
    check_code(
        "abstract class I { void go(); } mixin M implements I {} class C = A with M; void f(C c) => c.go();",
        "f -> A.go",
    );
}

#[test]
fn definitions_have_spans_signatures_and_docs() {
    let repo = Repo::new("//- a.dart\nclass C {\r\n  /// Runs.\r\n  @override\r\n  int run(int n) {\r\n  }\r\n}\r\n");
    let run = repo.symbol("C.run");
    assert_eq!((run.kind, run.start_line, run.line, run.end_line), (Kind::Method, 3, 4, 5));
    assert_eq!((&*run.signature, &*run.doc), ("int run(int n)", "Runs."));
}

#[test]
fn broken_and_deep_code_costs_only_itself() {
    let deep = format!("{}1{}", "(".repeat(3_000), ")".repeat(3_000));
    for bad in ["int x = ;", &format!("var x = {deep};")] {
        let repo = Repo::new(&format!("//- a.dart\nvoid f() {{ {bad} }}\nvoid g() {{ f(); }}"));
        assert!(!repo.problems().is_empty());
        assert!(repo.edges(&[Relation::Calls]).contains("g -> f"));
    }
    check_code(&format!("void f(A a) {{ a.go(){}; }}", " + 1".repeat(3_000)), "f -> A.go");
}

#[test]
fn a_dot_shorthand_is_a_member_of_the_expected_type() {
    check_code(
        "class C { C(); C.named(); static C parse() => throw 1; }
        class D { static D parse() => throw 1; }
        void take({C? it}) {}
        void a() { D held = .parse(); }
        C b() => .named();
        void c() => take(it: .new());",
        "a -> D.parse, b -> C.named, c -> take, c ~> C.C",
    );
}

#[test]
fn an_object_pattern_keeps_the_type_arguments() {
    check_code(
        "sealed class Phase<T> {}
        class Loaded<V> extends Phase<V> { late V value; }
        a(Phase<B> it) => switch (it) { Loaded(:final value) => value.go() };",
        "a ~> B.go",
    );
}

#[test]
fn types_pass_through_widgets_dialogs_and_assigned_literals() {
    check_code(
        "extension on Widget { pad() {} }
        extension on BuildContext { warn() {} }
        a() => Text('').pad();
        b() => Builder(builder: (context) => context.warn());
        c() async => (await showDialog<B>())?.go();
        d(Map<int, List<A>> lists) => (lists[1] ??= []).first.go();",
        "a ~> pad, b ~> warn, c ~> B.go, d ~> A.go",
    );
}

#[test]
fn fields_and_enum_values_are_read_and_written() {
    check_data_uses(
        "//- a.dart
enum Mode { fast, slow }
class Box { int size; Mode mode = Mode.fast; Box(this.size); }
void grow(Box box) { box.size = 2; }
",
        "Box.mode -> Mode.fast\nBox.Box -> Box.size\ngrow -> Box.size",
    );
}

#[test]
fn annotated_definitions_and_what_the_runtime_calls_are_entry_points() {
    let repo = Repo::new(
        "//- a.dart
class Base { void plain() {} }
class Box extends Base { @Route.get('/a') void list() {} @override void plain() {} Map toJson() => {}; }
void main() {}
",
    );
    assert_eq!(repo.entry_points(), ["Box.list", "Box.toJson", "main"]);
}
