//! Java, Kotlin and Scala in one repo.

use crate::repo::check_calls;

#[test]
fn each_language_sees_the_other_two() {
    check_calls(
        "//- j/Till.java
package j;
public class Till {
    public void ring() {}
    void use(k.Cart cart, s.Shelf shelf) { cart.add(); shelf.take(); }
}
//- k/Cart.kt
package k
import j.Till
import s.Shelf
import s.Stock
class Cart {
    fun add() {}
    fun use(till: Till, shelf: Shelf) {
        till.ring()
        shelf.take().add()
        Stock.count()
    }
}
object Prices { fun of() = 1 }
//- s/Shelf.scala
package s
import j.Till
import k.Cart
class Shelf {
  def take(): Cart = null
  def use(till: Till, cart: Cart): Unit = { till.ring(); cart.add(); k.Prices.INSTANCE.of() }
}
object Stock { def count(): Int = 1 }
",
        "Till.use -> Cart.add
         Till.use -> Shelf.take
         Cart.use -> Till.ring
         Cart.use -> Shelf.take
         Cart.use ~> Cart.add
         Cart.use -> Stock.count
         Shelf.use -> Till.ring
         Shelf.use -> Cart.add
         Shelf.use ~> Prices.of",
    );
}
