//! Java's rules for names, overloads and types.

use crate::repo::{Repo, check, check_calls};
use graphify_facts::{Kind, Relation};
use graphify_resolve::Tally;

/// Two classes with one method name, so that only a type can tell their calls apart.
const PETS: &str = "//- pets/Cat.java
package pets;
public class Cat { public String speak() { return null; } public Dog rival() { return null; } }
//- pets/Dog.java
package pets;
public class Dog { public String speak() { return null; } }
";

/// Checks which `speak` each member of a class `M` with this body reaches.
#[track_caller]
fn check_speakers(body: &str, expected: &str) {
    let imports = "import pets.*; import java.util.*; import java.util.function.*; import java.util.stream.Collectors;";
    let repo = Repo::new(&format!("{PETS}//- M.java\n{imports}\nclass M {{ {body} }}"));
    assert!(repo.problems().is_empty(), "{:?}", repo.problems());
    let edges = repo.edges(&[Relation::Calls]);
    let found: Vec<_> = edges.iter().filter_map(|edge| edge.strip_suffix(".speak")?.strip_prefix("M.")).collect();
    let mut expected: Vec<_> = expected.split(", ").collect();
    expected.sort_unstable();
    assert_eq!(found, expected);
}

#[test]
fn imports_hide_the_package_which_hides_wildcards() {
    check_calls(
        "//- a/T.java
package a; public class T { public static void one() {} public static void two() {} public static class In {} }
//- a/U.java
package a; public class U {}
//- b/T.java
package b; class T {} class U {}
//- b/M.java
package b;
import a.T; import a.*; import a.T.*; import static a.T.one; import static a.T.*;
class M { void m() { new T(); new U(); new In(); one(); two(); } void full() { new a.U(); } }",
        "M.m -> a/T.java::T\nM.m -> b/T.java::U\nM.m -> T.In\nM.m -> T.one\nM.m -> T.two\nM.full -> a/U.java::U",
    );
}

#[test]
fn overloads_follow_the_phases_and_the_most_specific_wins() {
    check_calls(
        "//- M.java
class M {
  static void f(long a) {} void f(Integer a) {} void f(Object a) {} void f(String a) {} void f(int... a) {}
  void widens() { f(1 + 'c'); }
  void exact(Integer i) { f(i); }
  void boxes() { f(1.5); }
  void text() { f(1 + \"a\"); }
  void rest() { f(1, 2); }
  void array(int[] all) { f(all); }
  void g(Object a) {} void g(String a) {} void g(int a) {}
  void nothing() { g(null); }
}",
        "M.widens -> M.f\nM.exact -> M.f#1\nM.boxes -> M.f#2\nM.text -> M.f#3\nM.rest -> M.f#4\nM.array -> M.f#4
         M.nothing -> M.g#1",
    );
}

#[test]
fn overloads_span_bases_and_an_override_wins() {
    check_calls(
        "//- M.java
class A<T> { void put(T t) {} void put(int i) {} }
class B extends A<String> { void put(String s) { super.put(s); } }
class M { void text(B b) { b.put(\"\"); } void number(B b) { b.put(1); } }",
        "B.put -> A.put\nM.text -> B.put\nM.number -> A.put#1",
    );
}

#[test]
fn a_library_method_never_lands_on_a_namesake() {
    let repo = Repo::new(
        "//- M.java
class M extends lib.Base {
  void write(M other) {}
  public String toString() { return null; }
  void m(lib.Sink sink) { write(\"text\"); sink.write(this); }
  class In { void m() { toString(); } }
}",
    );
    assert!(repo.edges(&[Relation::Calls]).is_empty());
    assert_eq!(repo.tally(), Tally { resolved: 0, external: 2, unknown: 1 });
}

#[test]
fn member_classes_of_libraries_are_told_apart() {
    check_calls(
        "//- M.java
import lib.A; import lib.B.Level;
class M { void f(A.Level l) {} void f(lib.B.Level l) {} void a(lib.A.Level l) { f(l); } void b(Level l) { f(l); } }",
        "M.a ~> M.f\nM.b ~> M.f#1",
    );
}

#[test]
fn what_a_library_base_gives_may_be_the_repos() {
    let repo = Repo::new("//- M.java\nclass M extends lib.Base<M> { void m() { self().m(); } }");
    assert_eq!(repo.tally(), Tally { resolved: 0, external: 1, unknown: 1 });
}

#[test]
fn constructors_chain_and_are_not_inherited() {
    check_calls(
        "//- M.java
class A { A() { this(1); } A(int i) {} }
class B extends A {}
class C extends B { C() { super(); } }
class M { void m() { new B(); } void n() { new A(2); } }",
        "A.A -> A.A#1\nC.C -> B\nM.m -> B\nM.n -> A\nM.n -> A.A#1",
    );
}

#[test]
fn fields_variables_and_methods_can_share_a_name() {
    check_speakers(
        "Cat pet; Dog pet() { return null; } static Dog[] ALL;
         void field() { pet.speak(); }
         void method(Cat pet) { pet().speak(); }
         void ended() { { Dog pet = null; } pet.speak(); }
         void array() { ALL[0].speak(); }
         void listed() { Arrays.asList(ALL).get(0).speak(); }
         void rest(Cat... all) { for (var one : all) one.speak(); }",
        "field -> Cat, method ~> Dog, ended -> Cat, array ~> Dog, listed ~> Dog, rest ~> Cat",
    );
}

#[test]
fn generics_wildcards_and_bounds() {
    check_speakers(
        "<T> T first(List<? extends T> all) { return null; }
         static class Box<T> { Box(T t) {} T get() { return null; } }
         static class Own extends Box<Own.Kitten> { Own() { super(null); } static class Kitten extends Cat {} }
         void method(List<Cat> all) { first(all).speak(); }
         void written() { this.<Dog>first(null).speak(); }
         <A extends List<B>, B extends Dog> void bound(A all) { all.get(0).speak(); }
         void diamond(Cat cat) { new Box<>(cat).get().speak(); }
         void nested(Own own) { own.get().speak(); }
         void entries(Map<Cat, Dog> all) { for (var e : all.entrySet()) e.getValue().speak(); }",
        "method ~> Cat, written ~> Dog, bound ~> Dog, diamond ~> Cat, nested ~> Cat, entries ~> Dog",
    );
}

#[test]
fn lambdas_take_their_types_from_their_place() {
    check_speakers(
        "interface Visitor { void visit(Dog dog); boolean equals(Object o); default void done() {} }
         Visitor returned() { return d -> d.speak(); }
         void chosen(boolean b) { Consumer<Cat> c = b ? x -> x.speak() : null; }
         void curried() { Function<Cat, Consumer<Dog>> f = c -> d -> d.speak(); }
         void mapped(List<Cat> all) { all.stream().map(c -> c.rival()).forEach(d -> d.speak()); }
         void referenced(List<Cat> all) { all.stream().map(Cat::rival).findFirst().get().speak(); }
         void built(List<Cat> all) { Optional.<Dog>empty().orElseGet(Dog::new).speak(); }
         void sorted(List<Cat> all) { all.sort(Comparator.comparing(c -> c.speak())); }
         void collected(List<Dog> all) { all.stream().collect(Collectors.toList()).get(0).speak(); }
         void grouped(List<Cat> all) {
           all.stream().collect(Collectors.groupingBy(c -> 1, Collectors.mapping(c -> c.rival().speak(), Collectors.toSet())));
         }",
        "returned ~> Dog, chosen ~> Cat, curried ~> Dog, mapped ~> Dog, referenced ~> Dog, built ~> Dog, sorted ~> Cat, \
         collected ~> Dog, grouped ~> Dog",
    );
}

#[test]
fn patterns_records_and_resources() {
    check_speakers(
        "Cat pet; record Pair<T>(Cat cat, T other) {} @lombok.Getter static class Home { Dog dog; }
         void tested(Object o) { if (o instanceof Dog pet) pet.speak(); }
         void after(Object o) { if (o instanceof Dog pet) {} pet.speak(); }
         void guarded(Object o) { if (!(o instanceof Dog pet)) return; pet.speak(); }
         void cases(Object o) { switch (o) { case Dog d when d.speak() == null -> {} default -> {} } }
         void parts(Object o) { if (o instanceof Pair(var c, var x)) c.speak(); }
         void accessor(Pair<Dog> p) { p.other().speak(); }
         void getter(Home home) { home.getDog().speak(); }
         void resource() { try (var pet = new Dog()) {} finally { pet.speak(); } }",
        "tested -> Dog, after -> Cat, guarded -> Dog, cases -> Dog, parts ~> Cat, accessor ~> Dog, getter ~> Dog, \
         resource -> Cat",
    );
}

#[test]
fn inner_classes_enums_and_initialisers() {
    check_calls(
        "//- M.java
class Fault extends Exception { void log() {} } class A extends Fault {} class B extends Fault {}
enum E { X(1) { void run() { help(); } }; E(int i) {} void run() {} static void help() {} }
class M {
  static { E.values()[0].run(); }
  void run() {}
  class In { void run() { M.this.run(); } }
  void local() { class L { void go() { run(); } } new L().go(); }
  void caught() { try {} catch (A | B e) { e.log(); } }
}",
        "E -> E.E\nE.run -> E.help\nM ~> E.run#1\nM.In.run -> M.run\nM.local -> M.local.L\nM.local -> M.local.L.go
         M.local.L.go -> M.run\nM.caught ~> Fault.log",
    );
}

#[test]
fn an_enum_constant_with_empty_brackets_leaves_no_unknown_call() {
    assert_eq!(Repo::new("//- E.java\nenum E { X() {} }").tally(), Tally::default());
}

#[test]
fn bases_and_overrides() {
    check(
        "//- M.java
interface I { void f(int i); void f(String s); } interface J extends I {}
class A { static void s() {} }
class B extends A implements J { public void f(String s) {} static void s() {} I m() { return new I() { public void f(int i) {} }; } }",
        &[Relation::Inherits, Relation::Implements, Relation::Overrides],
        "J inherits I\nB inherits A\nB implements J\nB.f overrides I.f#1\nB.m.f overrides I.f",
    );
}

#[test]
fn a_method_reference_names_the_overload_that_fits() {
    check(
        "//- M.java
class M { void f(int i) {} void f(String s) {} void m(java.util.List<String> all) { all.forEach(this::f); } }",
        &[Relation::References, Relation::Calls],
        "M.m ~references M.f#1",
    );
}

#[test]
fn spans_signatures_docs_and_tests() {
    let repo = Repo::new(
        "//- M.java\nclass M {\r\n  /** Checks it. */\r\n  @Test\r\n  public void größe(int a)\r\n  {\r\n  }\r\n  static final int N = 1;\r\n}",
    );
    let method = repo.symbol("M.größe");
    assert_eq!((method.start_line, method.line, method.end_line, method.is_test), (3, 4, 6, true));
    assert_eq!((&*method.signature, &*method.doc), ("public void größe(int a)", "Checks it."));
    assert_eq!((repo.symbol("M.N").kind, repo.symbol("M").is_test), (Kind::Constant, false));
}

#[test]
fn broken_and_deep_code_costs_only_itself() {
    let deep = format!("{}1{}", "(".repeat(5_000), ")".repeat(5_000));
    for (statement, problems) in
        [("int x = ;".into(), 1), (format!("int x = {deep};"), 1), (format!("int x = 1{};", " + 1".repeat(5_000)), 0)]
    {
        let repo = Repo::new(&format!("//- M.java\nclass M {{ void a() {{ {statement} }} void b() {{ a(); }} }}"));
        assert_eq!(repo.problems().len(), problems);
        assert!(repo.edges(&[Relation::Calls]).contains("M.b -> M.a"));
    }
}

#[test]
fn syntax_that_is_newer_than_the_grammar() {
    check_speakers(
        "interface Home { record Bed(Cat cat) {} record Room<T>(Bed bed, T other) {} }
         void nested(Object o) { switch (o) { case Home.Room(Home.Bed(var c), _) when c.speak() == null -> {} } }
         void generic(Object o) { if (o instanceof Home.Room<Dog>(var bed, var other) && Objects.isNull(o)) other.speak(); }
         void constant(Object o) { switch (o) { case final Dog pet -> pet.speak(); } }
         void several(Object o, Cat pet) { switch (o) { case Dog _, Home.Bed(_) -> pet.speak(); } }
         void annotated(Dog @Nullable ... pets) { pets[0].speak(); }",
        "nested ~> Cat, generic ~> Dog, constant -> Dog, several -> Cat, annotated ~> Dog",
    );
    check_calls(
        "//- A.java
        import module java.base;
        class Base { Base(int size) {} }
        class A extends Base { A(int size) { check(); super(size); } static void check() {} }",
        "A.A -> A.check\nA.A -> Base.Base",
    );
}

#[test]
fn lombok_s_builders_and_copies_carry_types() {
    check_speakers(
        "@Value @With @Builder(toBuilder = true) static class Home { Cat cat; Dog dog; }
         @Builder record Bed(Dog dog) {}
         void built() { Home.builder().dog(null).build().getCat().speak(); }
         void rebuilt(Home home) { home.toBuilder().build().withCat(null).getDog().speak(); }
         void component() { val bed = Bed.builder().dog(null).build(); bed.dog().speak(); }",
        "built ~> Cat, rebuilt ~> Dog, component ~> Dog",
    );
}

#[test]
fn a_collector_s_lambda_is_typed_beside_another_collector() {
    check_speakers(
        "List<Cat> cats;
         void key() { cats.stream().collect(Collectors.groupingBy(c -> c.speak(), Collectors.counting())); }
         void inner() {
             cats.stream().collect(Collectors.groupingBy(c -> 1, Collectors.mapping(c -> c.rival().speak(), Collectors.toSet())));
         }",
        "key ~> Cat, inner ~> Dog",
    );
}

#[test]
fn fields_components_and_enum_members_are_read_and_written() {
    crate::repo::check_data_uses(
        "//- A.java
enum Colour { RED, BLUE }
record Point(int x) { int twice() { return 2 * x; } }
class Car {
  private Colour colour;
  void paint(Colour colour) { this.colour = colour; }
  void shadowed(Colour colour) { paint(colour); }
  int price(Colour given) { switch (given) { case RED: return 2; default: return 1; } }
  int left(Point at) { return at.x(); }
  boolean isBlue() { return colour == Colour.BLUE; }
}",
        "Point.twice -> Point.x
         Car.left -> Point.x
         Car.paint -> Car.colour
         Car.price -> Colour.RED
         Car.isBlue -> Car.colour
         Car.isBlue -> Colour.BLUE",
    );
}
