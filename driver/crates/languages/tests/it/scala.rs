//! Scala's rules, one small repo each.

use crate::repo::{Repo, check, check_calls, check_data_uses};
use graphify_facts::{Relation, Visibility};

const SHOP: &str = "//- shop/Item.scala
package shop
class Item { def price: Int = 1; def ship(): Unit = () }
class Other { def price: Int = 2; def ship(): Unit = () }
";

/// Checks a file in the package of `Item` and its namesake `Other`.
#[track_caller]
fn check_shop(code: &str, expected: &str) {
    check_calls(&format!("{SHOP}//- shop/Use.scala\npackage shop\n{code}\n"), expected);
}

#[test]
fn the_last_trait_comes_first() {
    check_calls(
        "//- a.scala
trait Base { def f(): Int = 0 }
trait A extends Base { override def f(): Int = super.f() }
trait B extends Base { override def f(): Int = 2 }
trait Plain extends Base
class C extends A with B with Plain { def g() = f(); def h() = super[A].f() }",
        "A.f -> Base.f\nC.g -> B.f\nC.h -> A.f",
    );
}

#[test]
fn a_companion_is_apart_from_its_class() {
    check(
        "//- a.scala
trait Named { def name(): Int = 0 }
object User { def name(): Int = 1 }
class User extends Named { def a() = name(); def b() = User.name() }
class Admin extends User { override def name(): Int = 2 }",
        &[Relation::Calls, Relation::Inherits, Relation::Overrides],
        "User.a -> Named.name\nUser.b -> User.name\nUser#1 inherits Named\nAdmin inherits User#1
         Admin.name overrides Named.name",
    );
}

#[test]
fn applying_a_name_runs_apply_or_a_constructor() {
    check_shop(
        "case class Box(item: Item)
object Make { def apply(n: Int): Item = null }
class Table { def apply(n: Int): Other = null; def update(n: Int, o: Other): Unit = () }
def a(i: Item) = Box(i).copy(item = i).item.ship()
def b() = Make(1).ship()
def c(t: Table) = { t(0).ship(); t(1) = null }",
        "a -> Box\na ~> Item.ship\nb -> Make.apply\nb ~> Item.ship\nc -> Table.apply\nc ~> Other.ship\nc -> Table.update",
    );
}

#[test]
fn a_case_class_keeps_its_own_apply_beside_written_ones() {
    check_calls(
        "//- a.scala
case class P(x: Int, y: Int)
object P { def apply(x: Int): P = P(x, x); def zero = apply(0, 0) }
def a() = P(1)",
        "P.apply -> P\nP.zero -> P\na -> P.apply",
    );
}

#[test]
fn a_bare_method_is_called_and_a_value_is_not() {
    check_shop(
        "object Store { val first = new Item; def second: Other = null; def take(i: Item) = 1 }
def a = Store.first.price
def b = Store.second.price
def c(all: List[Item]) = all.map(Store.take)",
        "Store.first -> Item\na ~> Item.price\nb -> Store.second\nb ~> Other.price",
    );
}

#[test]
fn operators_are_methods() {
    check_calls(
        "//- a.scala
class V { def +(o: V): V = o; def *(n: Int): W = null; def ::(n: Int): V = this; def dot(o: V) = 1; def unary_- : V = this }
class W { def +(o: W): W = o }
def a(v: V) = v dot -v
def b(v: V) = 1 :: 2 :: v
def c(v: V, w: W) = w + v * 2",
        "a -> V.dot\na -> V.unary_-\nb -> V.::\nc -> W.+\nc -> V.*",
    );
}

#[test]
fn closures_take_types_from_their_place() {
    check_shop(
        "def using[A, B](a: A)(f: A => B): B = f(a)
def a(i: Item) = using(i) { x => x.ship() }
def b(all: Seq[Item]) = all.filter(_.price > 1).headOption.foreach(_.ship())
def c(all: Map[String, Other]) = all.foreach { case (_, o) => o.ship() }
def d(all: List[Item]) = all.foldLeft(0)(_ + _.price)
def e(all: List[Item]) = all.map: i =>
  i.price",
        "a -> using\na ~> Item.ship\nb ~> Item.price\nb ~> Item.ship\nc ~> Other.ship\nd ~> Item.price\ne ~> Item.price",
    );
}

#[test]
fn patterns_bind_typed_names() {
    check_shop(
        "case class Pair(i: Item, o: Other)
object First { def unapply(s: String): Option[Item] = None }
def a(x: Any) = x match { case Pair(_, o) => o.ship(); case i: Item => i.price }
def b(x: Option[List[Item]]) = x match { case Some(h :: _) => h.ship() }
def c(s: String) = s match { case First(i) => i.ship() }",
        "a ~> Other.ship\na -> Item.price\nb ~> Item.ship\nc -> First.unapply\nc ~> Item.ship",
    );
}

#[test]
fn comprehensions_call_their_sources() {
    check_shop(
        "class Job[A] { def map[B](f: A => B): Job[B] = null; def flatMap[B](f: A => Job[B]): Job[B] = null }
def a(x: Job[Item], y: Job[Other]) = for { i <- x; o <- y; p = o } yield i.price + p.price
def b(all: List[Item]) = (for (i <- all if i.price > 0) yield i).head.ship()",
        "a -> Job.flatMap\na -> Job.map\na ~> Item.price\na ~> Other.price\nb ~> Item.price\nb ~> Item.ship",
    );
}

#[test]
fn packages_chain_and_have_objects() {
    check_calls(
        "//- p.scala
package com
package object shop { def log(): Unit = () }
//- a.scala
package com.shop
package web
def a() = log()
//- b.scala
package com.shop.web
def b() = log()
//- c.scala
import com.shop._
def c() = { log(); web.b() }",
        "a -> shop.log\nc -> shop.log\nc -> b",
    );
}

#[test]
fn named_imports_beat_wildcards_and_renames_hide() {
    check_calls(
        "//- a.scala
object A { def f() = 1; def g() = 1 }
object B { def f() = 2; def g() = 2 }
object Both { export A.f; export B.{g as h} }
def a() = { import A.f; import B._; f() }
def b() = { import A._; import B.{g => h, _}; g(); h() }
def c() = { Both.f(); Both.h() }",
        "a -> A.f\nb -> A.g\nb -> B.g\nc -> A.f\nc -> B.g",
    );
}

#[test]
fn an_xml_literal_is_an_element() {
    check_calls(
        "//- Elem.scala\npackage scala.xml\nclass Elem { def text = 1 }
//- a.scala\ndef f() = 1\ndef a() = { val page = <p>{ f() }</p>; page.text }",
        "a -> f\na -> Elem.text",
    );
}

#[test]
fn a_self_type_lends_its_members() {
    check_shop(
        "trait T { self: Item =>\n def a() = ship(); def b = self.price }",
        "T.a -> Item.ship\nT.b -> Item.price",
    );
}

#[test]
fn extensions_follow_their_receiver_and_their_import() {
    check_shop(
        "object Syntax {
  implicit class Rich(i: Item) { def twice: Item = i }
  extension (o: Other) def twice: Other = o
  extension (s: String) def strip: String = s
}
//- shop/B.scala
package shop
import Syntax._
def a(i: Item) = i.twice.ship()
def b(o: Other) = o.twice.ship()
//- shop/C.scala
package shop
def c(s: String) = s.strip",
        "a ~> Syntax.Rich.twice\na ~> Item.ship\nb ~> Syntax.twice\nb ~> Other.ship",
    );
}

#[test]
fn givens_and_enums() {
    check_shop(
        "trait Show[A]:
  def show(a: A): Int
given Show[Item] with
  def show(a: Item): Int = a.price
enum Size:
  case Small
  case Of(o: Other)
  def label: Int = 1
def a(i: Item) = summon[Show[Item]].show(i)
def b = Size.Small.label
def c(s: Size) = s match
  case Size.Of(o) => o.ship()",
        "given_Show_Item.show -> Item.price\na ~> Show.show\nb -> Size.label\nc ~> Other.ship",
    );
}

#[test]
fn locals_and_libraries_hide_namesakes() {
    check_shop(
        "def run(): Unit = ()
def a(run: () => Unit) = run()
def b() = { run(); def run(): Unit = () }
def c(x: lib.Parcel) = x.ship()
def d(x: Any) = x.asInstanceOf[Other].ship()",
        "b -> b.run\nd -> Other.ship",
    );
}

#[test]
fn java_and_scala_see_each_other() {
    check_calls(
        "//- s/S.scala
package s
import j.J
object Lone { def f(): Int = J.make().size }
class Paired
object Paired { def g(): Int = new J().put(1) }
//- j/J.java
package j;
import s.Lone;
import s.Paired;
public class J {
  int size;
  static J make() { return null; }
  int size() { return Lone.f() + Paired.g(); }
  int put(String s) { return 0; }
  int put(int n) { return 0; }
}",
        "Lone.f -> J.make\nLone.f ~> J.size#1\nPaired.g -> J\nPaired.g ~> J.put#1\nJ.size#1 -> Lone.f\nJ.size#1 ~> Paired.g",
    );
}

#[test]
fn definitions_have_spans_signatures_and_docs() {
    let repo = Repo::new(
        "//- a.scala
class A:
  /** Adds. */
  @inline
  def add(n: Int): Int =
    n + 1

  /** Next. */
  def next = 2
",
    );
    let add = repo.symbol("A.add");
    assert_eq!((add.start_line, add.line, add.end_line), (3, 4, 5));
    assert_eq!((&*add.signature, &*add.doc), ("def add(n: Int): Int", "Adds."));
    assert_eq!(repo.symbol("A.next").doc, "Next.");
}

#[test]
fn broken_and_deep_code_costs_only_itself() {
    let deep = format!("{}1{}", "(".repeat(3_000), ")".repeat(3_000));
    let repo =
        Repo::new(&format!("//- a.scala\ndef f() = g()\ndef g() = {deep}\n//- b.scala\ndef h() = f()\nclass ) {{"));
    assert_eq!(repo.problems().len(), 2);
    assert_eq!(Vec::from_iter(repo.edges(&[Relation::Calls])), ["f -> g", "h -> f"]);
}

#[test]
fn an_enum_has_values_and_its_cases_have_its_type_parameters() {
    check_shop(
        "enum Phase[+A] { case Loaded(value: A) }
enum Size { case S; def cost = 1 }
def a(it: Phase[Item]) = it match { case Phase.Loaded(held) => held.price }
def b = Size.values.map(_.cost)",
        "a ~> Item.price\n b ~> Size.cost",
    );
}

#[test]
fn a_compound_assignment_falls_back_on_the_plain_operator() {
    check_shop(
        "class Sum { def +(n: Int): Sum = this }
class Bag { def +(n: Int): Bag = this; def +=(n: Int): Unit = () }
def a(start: Sum) = { var sum = start; sum += 1 }
def b(bag: Bag) = bag += 1",
        "a -> Sum.+\n b -> Bag.+=",
    );
}

#[test]
fn a_closure_takes_its_types_from_a_single_abstract_method() {
    check_shop("trait Rule { def check(it: Other): Int }\ndef a: Rule = it => it.price", "a ~> Other.price");
}

#[test]
fn an_effect_is_mapped_over_and_is_not_what_it_holds() {
    check_shop(
        "class Box { def map(f: Other => Int): Int = 1; def price: Int = 3 }
def a[F[_]](box: F[Box]) = box.map(_.price)
def b(item: IO[Item], other: Task[Error, Other]) = for { x <- item; y <- other } yield x.price + y.price",
        "a ~> Box.price\n b ~> Item.price\n b ~> Other.price",
    );
}

#[test]
fn types_pass_through_java_collections() {
    check_shop(
        "def a(all: java.util.List[Item]) = all.get(0).price
def b(all: java.util.Set[Other]) = all.asScala.map(_.price)",
        "a ~> Item.price\n b ~> Other.price",
    );
}

#[test]
fn an_implicit_conversion_applies_from_an_import_or_the_companion() {
    check_shop(
        "class Crate; class Box; class Bag
object Crate { implicit def open(it: Crate): Item = ??? }
object Syntax { implicit def open(it: Box): Other = ??? }
import Syntax._
def a(it: Crate) = it.price
def b(it: Box) = it.price
def c(it: Bag) = it.price
//- shop/Unused.scala
package shop
object Unused { implicit def open(it: Bag): Other = ??? }",
        "a ~> Item.price\n b ~> Other.price",
    );
}

#[test]
fn the_keywords_of_scala_3_are_names_in_scala_2() {
    check_calls(
        "//- A.scala
class Parser {
  def bold() = { val text = inline(true); List(Bold(inline(isEnd = false)), text) }
  @inline def inline(isEnd: => Boolean): Int = { val enum = export(); enum }
  def export() = 1
}
",
        "Parser.bold -> Parser.inline\nParser.inline -> Parser.export",
    );
}

#[test]
fn fields_and_enum_cases_are_read_and_written() {
    check_data_uses(
        "//- A.scala
enum Mode { case Fast, Slow }
case class Item(price: Int)
class Box(var size: Int, plain: Int) { val mode = Mode.Fast; def own = plain }
def grow(box: Box, item: Item) = { box.size = item.price }
",
        "Box.mode -> Mode.Fast\ngrow -> Box.size\ngrow -> Item.price",
    );
}

#[test]
fn annotated_and_implicit_definitions_are_entry_points() {
    let repo = Repo::new(
        "//- A.scala
object Tool {
  def main(args: Array[String]) = {}
  @Path(\"/a\") def list() = {}
  implicit val order: Int = 1
  private[shop] def plain() = {}
}
",
    );
    assert_eq!(repo.entry_points(), ["Tool.main", "Tool.list", "Tool.order"]);
    assert_eq!(repo.visible(Visibility::Package), ["Tool.plain"]);
}
