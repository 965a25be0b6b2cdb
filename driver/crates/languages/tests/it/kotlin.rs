//! Kotlin, on its own and beside Java.

use crate::repo::{Repo, check, check_calls, check_data_uses};
use graphify_facts::{Relation, Visibility};

/// Two classes with a method of one name, so that only the receiver's type can choose.
const BAND: &str = "//- Band.kt
class Drum { fun tune() {} }
class Harp { fun tune() {} }
";

#[track_caller]
fn check_band(code: &str, expected: &str) {
    check_calls(&format!("{BAND}//- Main.kt\n{code}\n"), expected);
}

#[test]
fn receivers_are_typed_by_properties_parameters_and_results() {
    check_band(
        "class Player(private val own: Harp, spare: Drum) {
            val kept = spare
            val late by lazy { own }
            val computed
                get() = kept
            var count = 0
                private set
            init { spare.tune() }
            fun a() { own.tune() }
            fun b(other: Drum?) { other?.tune() }
            fun c() { val own = kept; own.tune() }
            fun d() = late.tune()
            fun e() = computed.tune()
            fun f(other: Harp?) { (other ?: return).tune() }
            fun g(other: Harp?) = other!!
            fun h() = g(null).tune()
        }",
        "Player -> Drum.tune\n Player.a -> Harp.tune\n Player.b -> Drum.tune\n Player.c ~> Drum.tune
         Player.d ~> Harp.tune\n Player.e ~> Drum.tune\n Player.f -> Harp.tune\n Player.h -> Player.g
         Player.h ~> Harp.tune",
    );
}

#[test]
fn objects_companions_and_imports_pick_one_function() {
    check_calls(
        "//- data/Sources.kt
        package demo.data
        object Cache { fun load() = 1 }
        class Profile {
            fun load() = 0
            fun fresh() = make()
            companion object { fun load() = 2; fun make() = 3 }
        }
        //- net/Net.kt
        package demo.net
        fun load() = 4
        fun ping() = 5
        private fun hidden() = 6
        //- ui/Screen.kt
        package demo.ui
        import demo.data.*
        import demo.net.*
        import demo.net.load as download
        import demo.data.Profile.Companion.make
        fun a() = Cache.load()
        fun b() = Profile.load()
        fun c() = download()
        fun d() = demo.net.ping()
        fun e() = make() + hidden()
        ",
        "a -> Cache.load\n b -> Profile.Companion.load\n c -> load\n d -> ping\n e -> Profile.Companion.make
         Profile.fresh -> Profile.Companion.make",
    );
}

#[test]
fn extensions_follow_their_receiver_and_yield_to_members() {
    check_band(
        "fun Drum.play() = tune()
        fun Harp.play() = this.tune()
        fun Harp.tune(times: Int) {}
        fun List<Drum>.loud() = first()
        fun List<Harp>.loud() = first()
        val Drum.twin: Harp get() = TODO()
        class Stage { fun Drum.place() {}; fun set(d: Drum) = d.place() }
        fun a(h: Harp) = h.play()
        fun b(h: Harp) = h.tune()
        fun c(h: Harp) = h.tune(2)
        fun d(all: List<Harp>) = all.loud().tune()
        fun e(d: Drum) = d.twin.tune()
        fun f(s: String) = s.play()",
        "play -> Drum.tune\n play#1 -> Harp.tune\n Stage.set -> Stage.place\n a -> play#1\n b -> Harp.tune\n c -> tune
         d ~> loud#1\n d ~> Harp.tune\n e -> Harp.tune",
    );
}

#[test]
fn lambdas_take_parameters_and_receivers_from_their_place() {
    check_band(
        "fun tune() {}
        fun stage(size: Int = 1, setUp: Drum.() -> Unit) {}
        fun each(name: String = \"\", action: (Harp) -> Unit) {}
        fun interface Listener { fun hear(drum: Drum) }
        fun a() = stage { tune() }
        fun b() = each { it.tune(); tune() }
        fun c(d: Drum, h: Harp) = with(d) { h.apply { tune() } }
        fun d(h: Harp?) = h?.let { run { it.tune() } }
        fun e(all: List<Drum>) = all.filter { true }.map { it to 1 }.forEach { (drum, _) -> drum.tune() }
        fun f(all: Map<String, Harp>) { for ((_, harp) in all) harp.tune() }
        fun g(vararg all: Drum) = all.forEach { it.tune() }
        fun h() = Listener { it.tune() }
        fun i(d: Drum, h: Harp) = d.run outer@{ h.run { this@outer.tune() } }
        fun j(all: Map<String, Harp>) = all.forEach { it.value.tune() }
        fun k(all: MutableList<Harp>) = all[0].tune()",
        "a -> stage\n a ~> Drum.tune\n b -> each\n b ~> Harp.tune\n b -> tune\n c ~> Harp.tune\n d ~> Harp.tune
         e ~> Drum.tune\n f ~> Harp.tune\n g ~> Drum.tune\n h -> Listener\n h ~> Drum.tune\n i ~> Drum.tune
         j ~> Harp.tune\n k ~> Harp.tune",
    );
}

#[test]
fn tests_of_type_cast_their_subject() {
    check_band(
        "class Box(val item: Any)
        fun a(x: Any) { if (x is Drum) x.tune() }
        fun b(x: Any) { if (x !is Harp) return; x.tune() }
        fun c(x: Any) = when (x) { is Drum -> x.tune(); else -> x.tune() }
        fun d(box: Box) = box.item is Harp && box.item.tune() == Unit
        fun Any.e() { when (this) { is Harp -> tune() } }
        fun f(x: Any) = (x as? Drum)?.tune()
        fun g(x: Any) { if (x is Drum) {}; x.tune() }
        fun h(x: Any) { require(x is Harp); x.tune() }
        fun i(box: Box) = when (val x = box.item) { is Drum -> x.tune(); else -> {} }",
        "a ~> Drum.tune\n b ~> Harp.tune\n c ~> Drum.tune\n d ~> Harp.tune\n e -> Harp.tune\n f -> Drum.tune
         h ~> Harp.tune\n i ~> Drum.tune",
    );
}

#[test]
fn overloads_are_chosen_by_names_defaults_and_types() {
    check_band(
        "fun put(drum: Drum, loud: Boolean = false) {}
        fun put(harp: Harp) {}
        fun put(text: String, times: Int) {}
        fun put(anything: Any) {}
        fun a(d: Drum) = put(d)
        fun b(h: Harp) = put(h)
        fun c() = put(times = 2, text = \"\")
        fun d() = put(1)",
        "a -> put\n b -> put#1\n c -> put#2\n d -> put#3",
    );
}

#[test]
fn data_classes_enums_and_aliases_carry_types() {
    check_band(
        "data class Duo(val drum: Drum, val harp: Harp)
        enum class Key(val harp: Harp?) { A(null), B(null); fun sound() {} }
        typealias Kit = List<Drum>
        class Case<T>(val item: T)
        fun a(duo: Duo) { val (_, second) = duo; second.tune() }
        fun b(duo: Duo) = duo.copy(harp = duo.harp).drum.tune()
        fun c() = Key.A.sound()
        fun d() = Key.entries.forEach { it.sound() }
        fun e(kit: Kit) = kit.last().tune()
        fun f(h: Harp) = Case(h).item.tune()",
        "a ~> Harp.tune\n b ~> Drum.tune\n c -> Key.sound\n d ~> Key.sound\n e ~> Drum.tune\n f -> Case\n f ~> Harp.tune",
    );
}

#[test]
fn infix_calls_invoke_and_factories_are_calls() {
    check_band(
        "class Tuner { operator fun invoke(): Harp = TODO(); infix fun with(d: Drum) = d }
        interface Amp
        fun Amp(watts: Int): Amp = TODO()
        class Rig(val tuner: Tuner) { fun go() = tuner().tune() }
        fun size() = 1
        fun a(t: Tuner, d: Drum) = (t with d).tune()
        fun b(t: Tuner) = t()
        fun c() = Amp(3)
        fun d(size: Int) = size()
        fun e(size: () -> Drum) = size().tune()
        fun <T> pick(): T = TODO()
        fun f(d: Drum?) = d ?: pick<Harp>().tune()
        fun g() { fun size() = 2; size() }",
        "Rig.go ~> Tuner.invoke\n Rig.go ~> Harp.tune\n a -> Tuner.with\n a ~> Drum.tune\n b -> Tuner.invoke
         c -> Amp#1\n d -> size\n e ~> Drum.tune\n f -> pick\n f ~> Harp.tune\n g -> g.size",
    );
}

#[test]
fn references_and_operators_name_their_function() {
    let repo = Repo::new(&format!(
        "{BAND}//- Main.kt
        class Beat {{ operator fun plus(other: Beat) = this; fun play() {{}} }}
        fun harp(drum: Drum): Harp = TODO()
        fun a(all: List<Drum>) = all.forEach(Drum::tune)
        fun b(all: List<Drum>) = all.map(::harp).first().tune()
        fun c(x: Beat) = (x + x).play()\n"
    ));
    let edges = repo.edges(&[Relation::References, Relation::Calls]);
    for edge in
        ["a references Drum.tune", "b references harp", "b ~> Harp.tune", "c references Beat.plus", "c ~> Beat.play"]
    {
        assert!(edges.contains(edge), "{edge} is not among {edges:#?}");
    }
}

#[test]
fn classes_inherit_override_and_delegate() {
    check(
        "//- Shapes.kt
        interface Named { fun name(): String }
        sealed class Shape(val sides: Int) {
            constructor() : this(0)
            open fun area() = 0
            fun outer() {}
            class Square : Named, Shape() {
                override fun name() = \"\"
                override fun area() = super.area()
            }
        }
        fun helper() {}
        class Outer {
            fun helper() {}
            class Nested { fun go() = helper() }
            inner class Inner { fun go() = helper() }
        }
        fun anonymous() = object : Named { override fun name() = helper().toString() }
        ",
        &[Relation::Calls, Relation::Inherits, Relation::Implements, Relation::Overrides],
        "Shape.Square inherits Shape\n Shape.Square implements Named\n Shape.Square -> Shape.constructor
         Shape.Square.name overrides Named.name\n Shape.Square.area overrides Shape.area
         Shape.Square.area -> Shape.area\n Outer.Nested.go -> helper\n Outer.Inner.go -> Outer.helper
         anonymous.name overrides Named.name\n anonymous.name -> helper",
    );
}

#[test]
fn library_namesakes_get_no_edge() {
    let repo = Repo::new(
        "//- Main.kt
        import okhttp3.Call
        class Own { fun add(x: Int) {}; fun cancel() {}; fun trim() {} }
        fun a(list: MutableList<Int>, call: Call, text: String) { list.add(1); call.cancel(); text.trim(); println(text) }
        ",
    );
    assert_eq!((repo.tally().resolved, repo.tally().external, repo.tally().unknown), (0, 4, 0));
}

#[test]
fn kotlin_sees_java() {
    let files = format!(
        "{BAND}//- shop/Shop.java
        package shop;
        import java.util.*;
        public class Shop {{
            private Till till;
            public static Shop open() {{ return null; }}
            public Till getTill() {{ return till; }}
            public void setTill(Till till) {{}}
            public List<Till> getTills() {{ return null; }}
            public void visit(java.util.function.Consumer<Till> visitor) {{}}
            public void pay(int cents) {{}}
            public void pay(String code) {{}}
        }}
        class Till {{ void ring() {{}} }}
        //- Main.kt
        import shop.Shop
        fun a() = Shop.open().till.ring()
        fun b(shop: Shop) = shop.tills.first().ring()
        fun c(shop: Shop) = shop.visit {{ it.ring() }}
        fun d(shop: Shop) = shop.pay(\"\")
        fun e(shop: Shop) {{ shop.till = null }}\n"
    );
    check_calls(
        &files,
        "a -> Shop.open\n a ~> Till.ring\n b ~> Till.ring\n c -> Shop.visit\n c ~> Till.ring\n d -> Shop.pay#1",
    );
    let references = Repo::new(&files).edges(&[Relation::References]);
    assert!(references.contains("a ~references Shop.getTill") && references.contains("e references Shop.setTill"));
}

#[test]
fn java_sees_kotlin() {
    check_band(
        "object Registry { fun find(): Drum = TODO() }
        class Player(val harps: List<Harp>) {
            val isReady: Boolean get() = true
            companion object { fun make() {}; @JvmStatic fun direct() {} }
        }
        fun top(loud: Boolean = true) {}
        fun Drum.twin(times: Int): Harp = TODO()
        //- Use.java
        class Use {
            void a() { Registry.INSTANCE.find().tune(); }
            void b(Player p) { p.getHarps().get(0).tune(); p.isReady(); }
            void c() { Player.Companion.make(); Player.direct(); }
            void d(Drum d) { MainKt.top(); MainKt.twin(d, 2).tune(); }
            void e() { new Player(null); }
        }",
        "Use.b -> Player.harps\nUse.a ~> Registry.find\n Use.a ~> Drum.tune\n Use.b ~> Harp.tune\n Use.b -> Player.isReady
         Use.c -> Player.Companion.make\n Use.c -> Player.Companion.direct\n Use.d -> top\n Use.d -> twin
         Use.d ~> Harp.tune\n Use.e -> Player",
    );
}

#[test]
fn definitions_have_spans_signatures_and_docs() {
    let text = "//- Doc.kt
/** A drum, /* nested */ größer. */
@Suppress(\"a)\")
public class Drum {
    var size = \"${ \"}\" } private val\"
        private set

    /** Tunes it. */
    @Test
    internal fun `in tune`(times: Int): Int {
        return times
    }
}
";
    for text in [text.to_owned(), text.replace('\n', "\r\n").replacen("\r\n", "\n", 1)] {
        let repo = Repo::new(&text);
        let (class, method) = (repo.symbol("Drum"), repo.symbol("Drum.in tune"));
        assert_eq!((class.start_line, class.line, class.end_line, &*class.signature), (2, 3, 12, "public class Drum"));
        assert_eq!((method.start_line, method.end_line, &*method.doc, method.is_test), (8, 11, "Tunes it.", true));
        assert_eq!(method.signature, "internal fun `in tune`(times: Int): Int");
        assert!(repo.problems().is_empty());
    }
}

#[test]
fn a_script_calls_from_its_file() {
    check_calls("//- build.kts\nfun step() {}\nif (true) { val x = step() }\n", "build.kts -> step");
}

#[test]
fn broken_and_deep_code_costs_only_itself() {
    let deep = format!("fun deep() = {}1{}", "(".repeat(5_000), ")".repeat(5_000));
    for bad in ["fun bad() { val = ) }", "@", "val s = \"${", "/* é", "'é", "@A set", &deep] {
        let repo = Repo::new(&format!("//- Main.kt\nfun a() {{}}\nfun b() = a()\n{bad}"));
        assert!(repo.edges(&[Relation::Calls]).contains("b -> a"), "{bad}");
    }
    assert!(!Repo::new(&format!("//- Main.kt\n{deep}\n")).problems().is_empty());
    let long = format!("//- Main.kt\nfun a() = 1\nfun b() = a(){}\n", ".hashCode() + a()".repeat(3_000));
    check_calls(&long, "b -> a");
}

#[test]
fn a_library_value_cast_to_an_interface_keeps_its_class() {
    check_calls(
        "//- Main.kt
        interface Scrolls
        class Helper : Base() {
            fun set(view: View) {}
            fun go(view: View) { if (view is Scrolls) set(view) }
        }
        ",
        "Helper.go -> Helper.set",
    );
}

#[test]
fn a_library_call_with_library_type_arguments_stays_outside() {
    let repo = Repo::new("//- Main.kt\nfun a(root: View) = root.find<Button>(1).click()\n");
    assert_eq!((repo.tally().external, repo.tally().unknown), (2, 0));
}

#[test]
fn an_arrow_may_start_a_line() {
    check_band("fun a(d: Drum) = d.let { drum\n -> drum.tune() }", "a ~> Drum.tune");
}

#[test]
fn a_line_that_starts_with_a_parenthesis_starts_a_statement() {
    check_band(
        "fun a(it: Any) {
            val one = 1 or
                (2 shl 1)
            (it as Drum).tune()
        }
        fun b(it: Any, loud: Boolean) {
            if (loud)
                (it as Harp).tune()
            else println()
        }
        class Player
        (val harp: Harp) { fun c() = harp.tune() }",
        "a -> Drum.tune\n b -> Harp.tune\n Player.c -> Harp.tune",
    );
}

#[test]
fn a_function_type_can_be_annotated() {
    check_band(
        "fun frame(top: @Composable Harp.() -> Unit, side: (@Composable () -> Unit)?, body: @Composable (Drum) -> Unit) {}
        fun a() = frame({ tune() }, null) { it.tune() }",
        "a -> frame\n a ~> Harp.tune\n a ~> Drum.tune",
    );
}

#[test]
fn a_smart_cast_keeps_the_type_arguments() {
    check_band(
        "sealed class Outcome<T> { class Ok<V>(val value: V) : Outcome<V>() }
        fun a(it: Outcome<Harp>) { if (it is Outcome.Ok) it.value.tune() }",
        "a ~> Harp.tune",
    );
}

#[test]
fn types_pass_through_flows_and_observable_state() {
    check_band(
        "import androidx.compose.runtime.remember
        import androidx.lifecycle.LiveData
        fun a() { val held by remember { mutableStateOf<Harp?>(null) }; held?.tune() }
        fun b(drums: Flow<Drum>, harps: Flow<Harp>) = combine(harps, drums) { _, last -> last.tune() }
        fun c(live: LiveData<Harp>) = live.observe(owner) { it.tune() }",
        "a ~> Harp.tune\n b ~> Drum.tune\n c ~> Harp.tune",
    );
}

#[test]
fn a_string_too_deep_for_the_grammar_costs_only_itself() {
    let string = "\"${".repeat(600) + "1" + &"}\"".repeat(600);
    let repo = Repo::new(&format!("{BAND}//- Main.kt\nval deep = {string}\nfun a(it: Harp) = it.tune()\n"));
    assert_eq!(Vec::from_iter(repo.problems().iter().map(|problem| problem.line)), [1]);
    assert_eq!(Vec::from_iter(repo.edges(&[Relation::Calls])), ["a -> Harp.tune"]);
}

#[test]
fn a_name_with_too_many_overloads_is_unknown() {
    let overloads = "fun play(it: Drum) {}\n".repeat(600);
    let repo = Repo::new(&format!("{BAND}//- Main.kt\n{overloads}fun a(it: Drum) = play(it)\n"));
    assert_eq!((repo.tally().resolved, repo.tally().unknown), (0, 1));
}

#[test]
fn a_lambda_gives_what_it_returns_to_its_label_and_nothing_if_it_leaves() {
    check_band(
        "fun a(all: List<Int>, harp: Harp) = all.map { if (it > 0) return@map harp; null }.first()?.tune()
        fun b(drum: Drum?) { val found = drum ?: run { println(); return }; found.tune() }",
        "a ~> Harp.tune\n b ~> Drum.tune",
    );
}

#[test]
fn context_parameters_and_backing_fields_are_read() {
    check_band(
        "context(harp: Harp)
        private fun a() = harp.tune()
        class Player(drum: Drum) {
            val level: Any
                field = drum.hashCode()
            fun b(drum: Drum) = drum.tune()
        }",
        "a -> Harp.tune\n Player.b -> Drum.tune",
    );
}

#[test]
fn properties_and_enum_entries_are_read_and_written() {
    check_data_uses(
        "//- A.kt
enum class Mode { FAST, SLOW }
class Other(val size: Int)
class Box(var size: Int, plain: Int) { val mode = Mode.FAST }
fun grow(box: Box) { box.size = 2 }
fun read(box: Box) = box.mode
",
        "Box.mode -> Mode.FAST\ngrow -> Box.size\nread -> Box.mode",
    );
}

#[test]
fn annotated_definitions_and_operators_are_entry_points() {
    let repo = Repo::new(
        "//- A.kt
class Box(@Id val id: Int, val size: Int) {
  @Get(\"/a\") fun list() {}
  operator fun iterator() {}
  override fun toString() = \"\"
  internal fun plain() {}
}
fun main() {}
",
    );
    assert_eq!(repo.entry_points(), ["Box.id", "Box.list", "Box.iterator", "Box.toString", "main"]);
    assert_eq!(repo.visible(Visibility::Package), ["Box.plain"]);
}

#[test]
fn extensions_apply_to_function_and_library_types() {
    check_calls(
        "//- A.kt
import kotlin.coroutines.*
import kotlinx.atomicfu.*
interface Task : CoroutineContext.Element { fun stop(); companion object Key : CoroutineContext.Key<Task> }
fun <R> ((R) -> Unit).start(receiver: R) {}
fun CoroutineContext.check() { this[Task]?.stop() }
fun launch(block: Task.() -> Unit, task: Task) { block.start(task) }
suspend fun pause() { coroutineContext.check() }
fun swap(task: Task) { atomic(task).loop { it.stop() } }
",
        "check ~> Task.stop\nlaunch -> start\npause -> check\nswap ~> Task.stop",
    );
}
