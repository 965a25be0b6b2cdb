//! C#'s rules, one small repo each.

use crate::repo::{Repo, check, check_calls};
use graphify_facts::Relation;

/// Two classes with a method of one name, so that a call shows which type its receiver was given.
const PETS: &str = "//- Pets.cs\nclass Cat { public void Run() {} } class Dog { public void Run() {} }\n";

/// Asserts that each body, in a method with these parameters, calls `Cat.Run` and nothing else of that name.
#[track_caller]
fn runs_cat(items: &str, parameters: &str, bodies: &[&str]) {
    for body in bodies {
        let repo =
            Repo::new(&format!("{PETS}//- A.cs\n{items}\nclass A {{ async void F({parameters}) {{ {body} }} }}"));
        assert!(repo.problems().is_empty(), "{body}");
        let runs: Vec<_> = repo.callees("A.F").into_iter().filter(|callee| callee.ends_with(".Run")).collect();
        assert_eq!(runs, ["Cat.Run"], "{body}");
    }
}

#[test]
fn names_go_through_namespaces_usings_and_aliases() {
    check_calls(
        "//- Lib.cs
        namespace Lib.Old { class Tool { public static void Use() {} } }
        //- New.cs
        namespace Lib.New;
        class Tool { public static void Use() {} public static void Mend() {} }
        //- App.cs
        using Lib.New; using static Lib.New.Tool; using Former = Lib.Old;
        namespace App { class A { void F() => Tool.Use(); void G() => Former.Tool.Use(); void H() => Mend(); } }
        namespace Lib.Inner { using Old; class B { void F() => Tool.Use(); void G() => global::Lib.New.Tool.Use(); } }",
        "A.F -> New.cs::Tool.Use
        A.G -> Lib.cs::Tool.Use
        A.H -> Tool.Mend
        B.F -> Lib.cs::Tool.Use
        B.G -> New.cs::Tool.Use",
    );
}

#[test]
fn global_usings_reach_their_own_project() {
    check_calls(
        "//- lib/Tool.cs
        namespace Lib; public class Tool { public static void Use() {} }
        //- a/a.csproj
        <Project />
        //- a/config/Usings.cs
        global using Lib; global using Kit = Lib.Tool;
        //- a/A.cs
        class A { void F() => Tool.Use(); void G() => Kit.Use(); }
        //- b/b.csproj
        <Project />
        //- b/B.cs
        class B { void F() => Tool.Use(); }",
        "A.F -> Tool.Use
        A.G -> Tool.Use",
    );
}

#[test]
fn partial_types_share_members_and_bases() {
    check_calls(
        "//- One.cs
        namespace N; partial class P<T> { void F() { G(); Inherited(); Hook(); } partial void Hook(); }
        //- Two.cs
        namespace N; partial class P<T> : Base { void G() => F(); partial void Hook() {} }
        class Base { protected void Inherited() {} }",
        "P.F -> P.G
        P.F -> Base.Inherited
        P.F -> Two.cs::P.Hook
        P.G -> P.F",
    );
}

#[test]
fn arity_tells_types_apart() {
    runs_cat(
        "class Box { public Dog Item; } class Box<T> { public T Item; public static T Default { get; } }",
        "Box<Cat> box",
        &["box.Item.Run();", "Box<Cat>.Default.Run();"],
    );
}

#[test]
fn constructors_are_chosen_and_chained() {
    check_calls(
        "//- A.cs
        class Base { public Base(int n) {} public Base(string s) : this(1) {} }
        class Primary(int n) : Base(\"\");
        class Plain : Base { Plain() : base(1) {} Base Make() => new(\"\"); void Take(Primary p) => Take(new(1)); }",
        "Base.Base#1 -> Base.Base
        Primary -> Base.Base#1
        Plain.Plain -> Base.Base
        Plain.Make -> Base
        Plain.Make -> Base.Base#1
        Plain.Take -> Plain.Take
        Plain.Take ~> Primary",
    );
}

#[test]
fn overloads_follow_the_arguments() {
    check_calls(
        "//- A.cs
        class A {
            void M(object o) {} void M(long n) {} void M(string s, int n = 0) {} void M(params A[] all) {}
            void M(Func<int, int> f) {}
            void Boxed() => M(true); void Widened() => M(1); void Named() => M(n: 1, s: \"\");
            void Spread() => M(this, this); void Whole(A[] all) => M(all); void Lambda() => M(x => x);
        }",
        "A.Boxed -> A.M
        A.Widened -> A.M#1
        A.Named -> A.M#2
        A.Spread -> A.M#3
        A.Whole -> A.M#3
        A.Lambda -> A.M#4",
    );
}

#[test]
fn numbers_and_delegates_convert_implicitly() {
    check_calls(
        "//- A.cs
        enum Mode { Off } delegate void Done();
        class A {
            void M(uint n) {} void M(nint n) {} void N(Mode mode) {} void N(Delegate any) {}
            void Signed(int n) => M(n); void Zero() => N(0); void Any(Done done) => N(done);
        }",
        "A.Signed -> A.M#1
        A.Zero -> A.N
        A.Any -> A.N#1",
    );
}

#[test]
fn an_argument_of_unknown_type_chooses_no_overload() {
    check_calls("//- A.cs\nclass A { void M(int n) {} void M(string s) {} void F() => M(Library.Get()); }", "");
}

#[test]
fn out_var_passes_over_a_generic_overload() {
    check_calls(
        "//- A.cs\nclass A { void M<T>(out T t) {} void M(out A a) {} void F() => M(out var a); }",
        "A.F -> A.M#1",
    );
}

#[test]
fn extension_methods_need_their_namespace_and_receiver() {
    check_calls(
        "//- Ext.cs
        namespace Ext;
        static class E {
            public static void Go(this string s) {} public static void Go(this Own o) {} public static void Go(this Own o, int n) {}
            extension(Own own) { public void Stop() {} }
        }
        class Own { public void Go() {} }
        //- A.cs
        using Ext;
        class A { void F() => \"\".Go(); void G(Own o) { o.Go(); o.Go(1); o.Stop(); } void H() => E.Go(\"\"); void I() => 1.Go(); }
        //- B.cs
        class B { void F() => \"\".Go(); }",
        "A.F -> E.Go
        A.G -> Own.Go
        A.G -> E.Go#2
        A.G -> E.Stop
        A.H -> E.Go",
    );
    runs_cat(
        "static class E { public static T Any<T>(this IEnumerable<T> all, Action<T> each, int n) => default; }",
        "List<Cat> cats",
        &["cats.Any(c => {}, 1).Run();", "cats.Any(c => c.Run(), 1);"],
    );
}

#[test]
fn types_pass_through_collections_tasks_and_linq() {
    runs_cat(
        "record Home(Dog Dog, Cat Cat);",
        "List<Home> homes, Dictionary<Dog, Cat> map, Task<Cat> task, Cat[] cats",
        &[
            "foreach (var home in homes) home.Cat.Run();",
            "homes.Where(h => true).Select(h => h.Cat).First().Run();",
            "homes.Count(h => { h.Cat.Run(); return true; });",
            "(from h in homes let c = h.Cat select c).Single().Run();",
            "homes.Select(h => new { Pet = h.Cat, h.Dog }).ToList()[0].Pet.Run();",
            "if (map.TryGetValue(null, out var cat)) cat.Run();",
            "foreach (var (dog, cat) in map) cat.Run();",
            "(await task.ConfigureAwait(false)).Run();",
            "homes?[0]?.Cat!.Run();",
            "cats[1..][0].Run();",
        ],
    );
}

#[test]
fn patterns_casts_and_tuples_give_types() {
    runs_cat(
        "record Home(Dog Dog, Cat Cat);",
        "object o, Home home, (Dog Dog, Cat Cat) pair",
        &[
            "if (o is not Cat cat) return; cat.Run();",
            "if (o is Home { Cat: var cat }) cat.Run();",
            "switch (home) { case (_, var cat): cat.Run(); break; }",
            "(o switch { Home h => h.Cat, _ => throw null }).Run();",
            "(o as Cat).Run();",
            "pair.Cat.Run();",
            "pair.Item2.Run();",
            "var (_, cat) = pair; cat.Run();",
            "(home with { Dog = null }).Cat.Run();",
            "{ Dog pet = null; } { Cat pet = null; pet.Run(); }",
        ],
    );
}

#[test]
fn delegates_indexers_and_initialisers_give_types() {
    runs_cat(
        "delegate Cat Find(Cat near); class Pen(Cat cat) {
            public Cat this[int at] => cat; public Dog this[string name] => null; public event Action<Cat> Fed;
            public Action<Cat> Feed { get; set; } public static Cat operator +(Pen a, int b) => null;
        }",
        "Find find, Pen pen",
        &[
            "find(null).Run();",
            "find?.Invoke(null).Run();",
            "find = c => { c.Run(); return c; };",
            "pen[0].Run();",
            "pen.Fed += c => c.Run();",
            "new Pen(null) { Feed = c => c.Run() };",
            "List<Pen> pens = [new(null) { Feed = c => c.Run() }];",
            "(pen + 1).Run();",
        ],
    );
}

#[test]
fn top_level_statements_and_local_functions() {
    check_calls(
        "//- Program.cs
        var app = new App(); Start();
        void Start() => app.Run();
        class App { public void Run() { Step(); void Step() => Step(); } void Step() {} }",
        "Program.cs -> App
        Program.cs -> Start
        Start -> App.Run
        App.Run -> App.Run.Step
        App.Run.Step -> App.Run.Step",
    );
}

#[test]
fn library_namesakes_get_no_edge() {
    check_calls(
        "//- A.cs
        class A {
            public void Add(string s) {} public static void WriteLine() {}
            void F(List<string> all, Other other, dynamic any, Action Add) {
                all.Add(\"\"); other.Add(\"\"); any.Add(\"\"); Add(); Console.WriteLine();
            }
        }",
        "",
    );
}

#[test]
fn a_librarys_own_method_hides_an_extension() {
    check_calls(
        r#"//- a.cs
static class Old { public static object GetMethod(this Type type, string name) => null; public static void Dump(this Type type) {} }
class A { void F(Type type) { type.GetMethod("F"); type.Dump(); } }"#,
        "A.F -> Old.Dump",
    );
}

#[test]
fn of_two_projects_extensions_the_nearer_is_meant() {
    check_calls(
        "//- a/e.cs
static class A { public static void Wire(this Host host) {} }
//- b/e.cs
static class B { public static void Wire(this Host host) {} }
//- b/p.cs
class P { void F(Host host) { host.Wire(); } }",
        "P.F -> B.Wire",
    );
}

#[test]
fn fields_and_enum_members_are_read_and_written() {
    crate::repo::check_data_uses(
        "//- a.cs
enum Size { Small, Large }
record Box(Size Size);
class A { Size size; void F(Box box) { size = Size.Small; this.size = box.Size; } }",
        "A.F -> A.size \n A.F -> Size.Small \n A.F -> Box.Size",
    );
}

#[test]
fn shared_build_files_give_usings_to_the_projects_below_them() {
    check_calls(
        r#"//- src/Directory.Build.props
<Project><ItemGroup><Using Include="Tools" /></ItemGroup></Project>
//- src/App/App.csproj
<Project />
//- src/App/a.cs
class A { void F() { Saw.Cut(); } }
//- other/b.cs
class B { void F() { Saw.Cut(); } }
namespace Tools { static class Saw { public static void Cut() {} } }"#,
        "A.F -> Saw.Cut",
    );
}

#[test]
fn razor_code_keeps_its_lines() {
    let template = "<p>\n@* a\n *@ @if (true) {\n<b title='@(1)'>\n</b> }\n@code {\n void Go() {}\n}";
    let extraction = graphify_languages::Dialect::of("A.razor").unwrap().extract("A.razor", template);
    assert_eq!(extraction.problems, []);
    assert_eq!(extraction.symbols.last().map(|it| (it.qualified.as_str(), it.line)), Some(("A.Go", 7)));
}

#[test]
fn bases_overrides_and_implementations() {
    check(
        "//- A.cs
        interface I { void M(); int P { get; } } interface J : I { void N(); }
        class Base { public virtual void V() {} public void H() {} public void N() {} }
        class A : Base, J {
            public void M() {} public int P => 1; void J.N() {} public override void V() => base.V(); public new void H() => N();
        }
        class B : I;",
        &[Relation::Inherits, Relation::Implements, Relation::Overrides, Relation::Calls],
        "J inherits I
        A inherits Base
        A implements J
        B implements I
        A.M overrides I.M
        A.P overrides I.P
        A.N overrides J.N
        A.V overrides Base.V
        A.V -> Base.V
        A.H -> Base.N",
    );
}

#[test]
fn uses_that_are_no_calls_are_references() {
    check(
        "//- A.cs
        class MarkAttribute {}
        class A { int P { get; } int this[int at] => at; void G() {} [Mark] void F() { Use(G, P, this[0]); } }",
        &[Relation::References],
        "A.F references MarkAttribute
        A.F references A.G
        A.F references A.P
        A.F references A.this[]",
    );
}

#[test]
fn every_branch_of_an_if_directive_is_read_or_reported() {
    check_calls(
        "//- A.cs\nclass A { void G() {} void H() {} void F() {\n#if X\nG();\n#else\nH();\n#endif\n} }",
        "A.F -> A.G\nA.F -> A.H",
    );
    let repo = Repo::new("//- A.cs\n#if X\nclass A : B {\n#else\nclass A {\n#endif\nvoid F() => F(); }");
    assert_eq!(repo.problems().iter().map(|problem| problem.line).collect::<Vec<_>>(), [3]);
    assert!(repo.edges(&[Relation::Calls]).contains("A.F -> A.F"));
}

#[test]
fn definitions_have_spans_signatures_and_docs() {
    let repo = Repo::new(
        "//- A.cs
        class A {
            /// <summary>Checks an <see cref=\"A\"/>.</summary>
            /// <param name=\"n\">How often.</param>
            [Fact]
            public void Check(int n)
            {
            }
        }",
    );
    let check = repo.symbol("A.Check");
    assert_eq!((check.start_line, check.line, check.end_line), (4, 5, 7));
    assert_eq!((check.signature.as_str(), check.doc.as_str()), ("public void Check(int n)", "Checks an A."));
    assert!(check.is_test && !repo.symbol("A").is_test);
}

#[test]
fn broken_and_deep_code_costs_only_itself() {
    let deep = format!("{}1{}", "(".repeat(2_500), ")".repeat(2_500));
    for bad in ["int x = ;", &format!("var x = {deep};")] {
        let repo = Repo::new(&format!("//- A.cs\nclass A {{ void Bad() {{ {bad} }} void F() => F(); }}"));
        assert!(!repo.problems().is_empty());
        assert!(repo.edges(&[Relation::Calls]).contains("A.F -> A.F"));
    }
}

#[test]
fn a_project_file_has_global_usings() {
    check_calls(
        r#"//- app/App.csproj
<Project><ItemGroup>
  <!-- <Using Include="Old" /> -->
  <Using Include="Text" />
  <Using Static='true'
         Include = 'Text.Guard' />
  <Using Include="Old.Slug" Alias="Legacy" />
</ItemGroup></Project>
//- app/A.cs
class A { void Run() { Slug.Of(); Check(); Legacy.Was(); Gone.Call(); } }
//- other/Other.csproj
<Project />
//- other/B.cs
class B { void Run() { Slug.Of(); } }
//- lib/Text.cs
namespace Text { class Slug { public static void Of() {} } class Guard { public static void Check() {} } }
namespace Old { class Slug { public static void Was() {} } class Gone { public static void Call() {} } }
"#,
        "A.Run -> Slug.Of
         A.Run -> Guard.Check
         A.Run -> Slug.Was",
    );
}

#[test]
fn types_pass_through_asynchronous_iterators_and_nullables() {
    check_calls(
        "//- A.cs
struct Money { public void Show() {} }
class A {
  async IAsyncEnumerable<Money> All() { yield return new(); }
  void Use(Money? money) { money.GetValueOrDefault().Show(); }
}
",
        "A.All ~> Money
         A.Use ~> Money.Show",
    );
}

#[test]
fn what_would_take_quadratic_time_is_bounded() {
    let usings: String = (0..257).map(|n| format!("using N{n};\n")).collect();
    let names: String = (0..2_000).map(|n| format!("a{n}, ")).collect();
    let repo = Repo::new(&format!("//- A.cs\n{usings}class A {{ static int {names}last; }}\n"));
    let problems: Vec<_> = repo.problems().iter().map(|problem| (problem.line, &*problem.message)).collect();
    assert_eq!(problems, [(257, "imports of more than 256 whole namespaces are left out")]);
    assert_eq!((&*repo.symbol("A.a0").signature, &*repo.symbol("A.last").signature), ("static int a0", "…"));
}
