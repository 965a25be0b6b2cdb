//! Go's rules.

use crate::repo::{Repo, check, check_calls, check_data_uses};
use graphify_facts::{Kind, Relation};

#[test]
fn a_package_spans_the_files_of_one_folder_and_name() {
    check_calls(
        "//- a/a.go
        package a
        func Run() { step() }
        //- a/b.go
        package a
        func step() {}
        //- a/a_test.go
        package a_test
        func TestRun() { step() }
        //- b/b.go
        package a
        func other() { step() }
        ",
        "Run -> step",
    );
}

/// Checks which `M` a function's body calls: that of `A`, that of `B`, or neither.
#[track_caller]
fn check_receiver(declarations: &str, body: &str, expected: &[&str]) {
    let repo = Repo::new(&format!(
        "//- f.go\npackage p\nimport (\"iter\"; \"maps\"; \"os\"; \"slices\"; \"sync/atomic\")\nfunc f() {{ {body} }}
        //- types.go\npackage p\nimport \"os\"
        type A struct {{ b *B }}\nfunc (a *A) M() {{}}\ntype B struct{{}}\nfunc (b B) M() {{}}\n{declarations}\n"
    ));
    assert!(repo.problems().is_empty(), "{:?}", repo.problems());
    let callees = repo.callees("f");
    let found: Vec<_> = callees.iter().filter_map(|callee| callee.strip_suffix(".M")).collect();
    assert_eq!(found, expected, "in `{body}`");
}

#[test]
fn an_import_goes_by_its_package_clause() {
    check_calls(
        r#"//- go.mod
        module "example.test/m" // quoted
        //- main.go
        package main
        import ("example.test/m/lib/v2"; o "example.test/m/other"; . "example.test/m/dot"; "errors")
        func main() { real.One(); o.Two(); Three(); errors.New("") }
        //- lib/v2/a.go
        package real
        func One() {}
        //- lib/v2/0gen.go
//go:build ignore
        package gen
        //- other/a.go
        package other
        func Two() {}
        //- dot/a.go
        package dot
        func Three() {}
        //- errors/a.go
        package errors
        func New(string) {}
        "#,
        "main -> One\nmain -> Two\nmain -> Three",
    );
}

#[test]
fn imports_follow_replacements_workspaces_nested_modules_and_vendor() {
    check(
        r#"//- go.work
        use (
            ./app
            ./z/used
        )
        //- app/go.mod
        module example.test/app
        replace (
            example.test/far v1.0.0 => ../fork
        )
        //- app/main.go
        package main
        import ("example.test/far"; "example.test/used"; "example.test/app/nested"; "example.test/dep/x")
        //- app/nested/go.mod
        module example.test/elsewhere
        //- app/nested/a.go
        package nested
        //- app/vendor/example.test/dep/x/a.go
        package x
        //- fork/a.go
        package far
        //- fork/b.go
        package far
        //- fork/b_test.go
        package far
        //- unused/go.mod
        module example.test/used
        //- unused/a.go
        package used
        //- z/used/go.mod
        module example.test/used
        //- z/used/a.go
        package used
        "#,
        &[Relation::Imports],
        "app/main.go imports fork/a.go
        app/main.go imports fork/b.go
        app/main.go imports z/used/a.go
        app/main.go imports app/vendor/example.test/dep/x/a.go",
    );
}

#[test]
fn a_tree_without_a_module_file_finds_its_own_packages() {
    check(
        r#"//- kit.go
        package kit
        import ("example.test/me/kit/store"; "example.test/them/lib/log"; "example.test/pkg/log"; "log")
        //- store/a.go
        package store
        //- log/a.go
        package log
        import "example.test/me/kit"
        "#,
        &[Relation::Imports],
        "kit.go imports store/a.go\nlog/a.go imports kit.go",
    );
}

#[test]
fn the_shallowest_embedded_member_wins() {
    check_receiver("type C struct{ D; B }\ntype D struct{ *A }", "C{}.M()", &["B"]);
    check_receiver("type C struct{ D; B }\ntype D struct{ *A }", "C{}.A.M()", &["A"]);
    check_receiver("type C struct{ A; M func() }", "C{}.M()", &[]);
    check_receiver("type I interface{ M() }\ntype J interface{ I }\ntype C struct{ J }", "C{}.M()", &["I"]);
    check_receiver("", "var c struct{ A }; c.M()", &["A"]);
}

#[test]
fn a_defined_type_takes_fields_and_an_alias_takes_methods_too() {
    check_receiver("type C A", "var c C; c.M(); c.b.M()", &["B"]);
    check_receiver("type C = A", "var c C; c.M()", &["A"]);
    check_receiver("type C struct{ B }\ntype D C", "D{}.M()", &["B"]);
}

#[test]
fn conversions_and_literals_are_references() {
    let files = "//- a.go\npackage p\ntype N int\ntype S struct{}\nfunc (N) M() {}\nfunc f() { N(1).M(); _ = S{} }\n";
    check_calls(files, "f ~> N.M");
    check(files, &[Relation::References], "f references N\nf references S");
    check_receiver("", "(*A)(nil).M(); []B(nil)[0].M()", &["A", "B"]);
    check_receiver("", "type local A; local(A{}).b.M()", &["B"]);
}

#[test]
fn variables_keep_their_declared_type_and_scope() {
    let two = "type I interface{ M() }\nfunc two() (*A, B)";
    check_receiver(two, "_, x := two(); x.M()", &["B"]);
    check_receiver(two, "var x I = B{}; x.M()", &["I"]);
    check_receiver(two, "var x I; x, y := two(); x.M()", &["I"]);
    check_receiver(two, "x := A{}; if x := x.b; x != nil {} else if true { x.M() }", &["B"]);
    check_receiver(two, "x := A{}; { x := B{} }; x.M()", &["A"]);
    check_receiver("", "_ = func(A B, other A) { other.M() }", &["A"]);
    check_receiver("func two() (*A, B)\nvar x, y = two()", "y.M()", &["B"]);
}

#[test]
fn constants_repeat_their_type_and_operators_keep_it() {
    let kinds = "type K int\nfunc (K) M() {}\nconst (\nOne K = iota\nTwo\nPlain = 3\n)";
    check_receiver(kinds, "Two.M()", &["K"]);
    check_receiver(kinds, "(Plain * Two << 1).M()", &["K"]);
    check_receiver(kinds, "Plain.M()", &[]);
}

#[test]
fn assertions_and_type_switches_give_the_named_type() {
    let interface = "type I interface{ M() }\nvar i I";
    check_receiver(interface, "x, ok := i.(*A); x.M()", &["A"]);
    check_receiver(interface, "switch x := i.(type) { case B: x.M() }", &["B"]);
    check_receiver(interface, "switch x := i.(type) { case *A, B: x.M(); case nil: x.M(); default: x.M() }", &["I"]);
}

#[test]
fn containers_give_their_elements() {
    check_receiver("type L []A", "for _, x := range make(L, 1)[1:] { x.M() }", &["A"]);
    check_receiver("var m map[A]B", "for k := range m { k.M() }", &["A"]);
    check_receiver("var m map[A]B", "v, ok := m[A{}]; v.M()", &["B"]);
    check_receiver("var c chan B", "for x := range c { x.M() }", &["B"]);
    check_receiver("var c chan B", "select { case x, ok := <-c: x.M() }", &["B"]);
    check_receiver("func all(yield func(A, B) bool) {}", "for _, x := range all { x.M() }", &["B"]);
    check_receiver("", "_ = func(xs ...B) { append(xs, B{})[0].M(); new(A).M() }", &["A", "B"]);
    check_receiver("var table []func(int) B\nvar at int", "table[at](1).M()", &["B"]);
    check_receiver("type C struct{ table []func(int) B }", "var c C; i := 0; c.table[i](i).M()", &["B"]);
}

#[test]
fn type_arguments_are_given_or_inferred() {
    let generics = "type Box[T any] struct{ v T }\nfunc (b *Box[U]) Get() U { return b.v }\ntype C struct{ Box[B] }
        func Zero[T any](int) T\nfunc Map[S ~[]E, E, R any](S, func(E) R) []R\nfunc First[S ~[]E, E any](S) E\ntype L []A";
    check_receiver(generics, "var x Box[A]; x.Get().M()", &["A"]);
    check_receiver(generics, "C{}.Get().M()", &["B"]);
    check_receiver(generics, "n := 1; Zero[A](n).M(); Zero[*B](1).M()", &["A", "B"]);
    check_receiver(generics, "Map([]A{}, func(a A) B { return B{} })[0].M()", &["B"]);
    check_receiver(generics, "First([]B{}).M()", &["B"]);
    check_receiver(generics, "First(L{}).M()", &["A"]);
}

#[test]
fn a_type_parameter_has_the_methods_of_its_constraint() {
    check_calls(
        "//- a.go
        package p
        type I interface{ M() }
        type Set[T I] struct{ first T }
        func (s Set[E]) Run() { s.first.M() }
        func each[S ~[]E, E I](s S) { for _, e := range s { e.M() } }
        ",
        "Set.Run ~> I.M\neach ~> I.M",
    );
}

#[test]
fn the_library_carries_the_repos_types() {
    check_receiver("var m map[A]B", "slices.Collect(maps.Values(m))[0].M()", &["B"]);
    check_receiver("", "var s iter.Seq2[A, B]; for a := range s { a.M() }", &["A"]);
    check_receiver("", "var p atomic.Pointer[A]; p.Load().M()", &["A"]);
}

#[test]
fn what_other_packages_give_is_external() {
    let repo = Repo::new(
        r#"//- a.go
        package p
        import ("os"; "sync"; "example.test/lib")
        type T struct{ sync.Mutex }
        func (T) Close() {}
        func f(t T) { file, err := os.Open(""); file.Close(); err.Error(); t.Lock(); lib.All()[0].Next().Close() }
        "#,
    );
    let tally = repo.tally();
    assert_eq!((tally.resolved, tally.external, tally.unknown), (0, 7, 0));
}

#[test]
fn method_values_and_expressions_lead_to_the_method() {
    check_receiver("", "(*A).M(nil); B.M(B{})", &["A", "B"]);
    check_receiver("", "run := B{}.M; defer run()", &["B"]);
    check(
        "//- a.go\npackage p\ntype T struct{}\nfunc (T) M() {}\nvar t T\nfunc f(take func(func())) { take(t.M) }\n",
        &[Relation::References],
        "t references T\nf references t\nf references T.M",
    );
}

#[test]
fn twins_are_alternatives_among_those_built_together() {
    check_calls(
        "//- all.go\npackage p\nfunc anywhere() { open() }
        //- mac.go\n// +build darwin,cgo ios\n\npackage p\nfunc onMac() { open() }
        //- open.go\n//go:build !(windows || plan9)\n\npackage p\nfunc open() {}
        //- open_windows.go\npackage p\nfunc open() {}
        //- use_windows_amd64.go\npackage p\nfunc onWindows() { open() }
        ",
        "anywhere ~> open.go::open
        anywhere ~> open_windows.go::open
        onMac -> open.go::open
        onWindows -> open_windows.go::open",
    );
}

#[test]
fn a_type_implements_the_interfaces_that_its_methods_satisfy() {
    check(
        r#"//- a/a.go
        package a
        import "io"
        type Getter interface{ Get(key string) ([]byte, error) }
        type Store interface{ Getter; io.Closer }
        type Sealed interface{ seal() }
        type Empty interface{}
        //- b/b.go
        package b
        type Base struct{}
        func (*Base) Get(name string) ([]uint8, error)
        func (Base) seal()
        type Disk struct{ Base }
        func (Disk) Close() error
        type Other struct{ Base }
        func (Other) Get(key int) ([]byte, error)
        "#,
        &[Relation::Implements, Relation::Overrides, Relation::Inherits],
        "Store inherits Getter
        Disk inherits Base
        Other inherits Base
        Base ~implements Getter
        Disk ~implements Getter
        Disk ~implements Store
        Base.Get ~overrides Getter.Get",
    );
}

#[test]
fn a_method_of_twin_types_belongs_to_each() {
    check(
        "//- all.go\npackage p\nfunc (File) Name() {}
        //- file_linux.go\npackage p\ntype File struct{}\nfunc (File) Close() {}
        //- file_windows.go\npackage p\ntype File struct{}
        ",
        &[Relation::Method],
        "file_linux.go::File method File.Name
        file_windows.go::File method File.Name
        file_linux.go::File method File.Close",
    );
}

#[test]
fn definitions_have_their_kind_span_signature_and_doc() {
    let text = "//- a.go
// Package p is small.
package p

// Run runs.
//
//go:noinline
func (t *T) Run(n int) error {
    return nil
}

type (
    // T holds nothing.
    T struct {
    }
    F func()
)

// Limit is high.
const Limit int = 3
//- a_test.go
package p
func TestRun() {}
";
    for text in [text.to_owned(), text.replace('\n', "\r\n").replace(".go\r", ".go")] {
        let repo = Repo::new(&text);
        let described = |name| {
            let symbol = repo.symbol(name);
            (symbol.kind, symbol.start_line, symbol.end_line, symbol.signature.trim(), symbol.doc.as_str())
        };
        assert_eq!(described("T.Run"), (Kind::Method, 7, 9, "func (t *T) Run(n int) error", "Run runs."));
        assert_eq!(described("T"), (Kind::Struct, 13, 14, "T struct", "T holds nothing."));
        assert_eq!(described("F"), (Kind::Alias, 15, 15, "F func()", ""));
        assert_eq!(described("Limit"), (Kind::Constant, 19, 19, "const Limit int", "Limit is high."));
        assert_eq!(repo.symbol("a.go").doc, "Package p is small.");
        assert!(repo.symbol("TestRun").is_test && !repo.symbol("T.Run").is_test);
    }
}

#[test]
fn broken_files_are_reported_and_the_rest_is_read() {
    let repo = Repo::new("//- a.go\npackage p\nfunc a() { b() }\nfunc b() { x := := }\n//- go.mod\nrequire (\n");
    assert!(repo.edges(&[Relation::Calls]).contains("a -> b"));
    assert_eq!(repo.problems().iter().map(|problem| problem.line).collect::<Vec<_>>(), [3, 1]);
}

#[test]
fn long_chains_and_cycles_are_read_and_deep_nesting_is_reported() {
    let (sum, branches) = ("1 + ".repeat(5_000), "if x {} else ".repeat(3_000));
    check_receiver("", &format!("_ = {sum}1; {branches}{{ A{{}}.M() }}"), &["A"]);
    check_receiver("type C D\ntype D C\ntype E struct{ *E }", "var c C; c.M(); E{}.M()", &[]);
    let repo = Repo::new(&format!("//- a.go\npackage p\nvar x = {}1{}\n", "(".repeat(5_000), ")".repeat(5_000)));
    assert!(repo.problems()[0].message.contains("nested"));
}

#[test]
fn the_results_of_a_call_settle_the_type_parameters_that_they_are_passed_for() {
    check_calls(
        "//- a.go
        package a
        type Cat struct{}
        func (Cat) Speak() {}
        func Load() (*Cat, error) { return nil, nil }
        func Must[T any](value T, err error) T { return value }
        func run() { Must(Load()).Speak() }",
        "run -> Must\nrun -> Load\nrun ~> Cat.Speak",
    );
}

#[test]
fn new_takes_a_value_or_a_type() {
    check_calls(
        "//- a.go
        package a
        type Cat struct{}
        func (Cat) Speak() {}
        func Adopt() Cat { return Cat{} }
        func value() { _ = new(1); new(Adopt()).Speak() }
        func named() { new(Cat).Speak() }
        func literal() { (*new([]Cat))[0].Speak() }",
        "value -> Adopt\nvalue ~> Cat.Speak\nnamed ~> Cat.Speak\nliteral ~> Cat.Speak",
    );
}

#[test]
fn fields_are_read_and_written_through_their_own_struct() {
    check_data_uses(
        "//- a.go
        package a
        type Entry struct{ Starred, Read bool }
        type Filter struct{ Starred bool }
        type Page struct{ *Entry }
        type Names map[int]string
        const First = 1
        func read(p Page) bool { return p.Starred }
        func write(f *Filter) { f.Starred = true }
        func build() { _ = []*Entry{{Read: true}} }
        func keyed() { _ = Names{First: \"\"} }",
        "read -> Entry.Starred\nwrite -> Filter.Starred\nbuild -> Entry.Read\nkeyed -> First",
    );
}

#[test]
fn a_call_of_a_function_value_reaches_what_was_stored_or_passed() {
    check_calls(
        r#"//- a.go
        package a
        type Step func()
        type Command struct{ Run func(); Undo Step; hooks []func() }
        func build() {}
        func revert() {}
        func notify() {}
        func visit() {}
        func copyFile() {}
        func moveFile() {}
        var table = map[string]func(){"copy": copyFile}
        func setUp() { c := &Command{Run: build}; c.Undo = revert; c.hooks = append(c.hooks, notify); table["move"] = moveFile }
        func (c *Command) run() { c.Run() }
        func (c *Command) undo() { c.Undo() }
        func (c *Command) finish() { for _, hook := range c.hooks { hook() } }
        func each(action func()) { action() }
        func walk() { each(visit) }
        func dispatch(name string) { table[name]() }
        //- a_test.go
        package a
        func fake() {}
        var double = Command{Run: fake}"#,
        "Command.run ~> build
        Command.undo ~> revert
        Command.finish ~> notify
        walk -> each
        each ~> visit
        dispatch ~> copyFile
        dispatch ~> moveFile",
    );
}

#[test]
fn what_the_runtime_or_a_library_may_call_is_an_entry() {
    let repo = Repo::new(
        r#"//- a.go
        package main
        import ("encoding/json"; "sync"; "example.test/lib")
        func init() {}
        func main() { user, _ := load(); lib.New().Login(user); json.Marshal(Store{}) }
        //export onTick
        func onTick() {}
        type Store struct{ sync.Mutex; ID int `json:"id"`; Size int }
        func (*Store) String() string
        func (*Store) Unused()
        type User struct{}
        func load() (*User, error)
        func (User) LoginName()
        func (User) hidden()
        type Consumer struct{}
        var _ lib.Handler = (*Consumer)(nil)
        func (*Consumer) Consume()
        type Server struct{ lib.Unimplemented }
        func (Server) SayHello()"#,
    );
    let entries = ["init", "main", "onTick", "Store.ID", "Store.String", "User.LoginName", "Consumer.Consume"];
    assert_eq!(repo.entry_points(), [&entries[..], &["Server.SayHello"]].concat());
}
