//! Swift's rules, one to a test.

use crate::repo::{Repo, check, check_calls, check_data_uses};
use graphify_facts::{Kind, Relation, Visibility};

/// Checks `code` beside two types that have the same method.
#[track_caller]
fn check_with_types(code: &str, expected: &str) {
    let types = "//- Types.swift\nclass A { func go() {} }\nclass B { func go() {} }\n";
    check_calls(&format!("{types}//- Main.swift\n{code}\n"), expected);
}

#[test]
fn labels_and_types_choose_the_overload() {
    check_with_types(
        "func put(a: Int) {}
        func put(b: Int, c: Int = 0) {}
        func put(_ x: A) {}
        func put(_ x: B) {}
        func put(n: Int = 0, then: (B) -> Void) {}
        func one() { put(b: 1) }
        func two(x: B) { put(x) }
        func three() { put { $0.go() } }",
        "one -> put#1\ntwo -> put#3\nthree -> put#4\nthree ~> B.go",
    );
}

#[test]
fn modules_see_only_what_they_import() {
    check_calls(
        "//- Sources/Kit/Deep/Kit.swift\npublic func start() {}\npublic func stop() {}
        //- Sources/Other/Other.swift\nfunc start() {}\nfunc alone() {}
        //- Sources/App/Stop.swift\nfunc stop() {}
        //- Sources/App/Main.swift\nimport Kit\nfunc a() { start(); stop(); alone() }\nfunc b() { Kit.stop() }",
        "a -> Sources/Kit/Deep/Kit.swift::start
        a -> Sources/App/Stop.swift::stop
        b -> Sources/Kit/Deep/Kit.swift::stop",
    );
}

#[test]
fn a_manifest_can_make_one_module_of_many_folders() {
    check_calls(
        "//- Package.swift\nlet package = Package(name: \"P\", targets: [.target(name: \"P\", path: \"Sources\")])
        //- Sources/Cache/A.swift\nfunc a() { b() }
        //- Sources/Image/B.swift\nfunc b() {}
        //- Tests/PTests/T.swift\n@testable import P\nfunc t() { a() }",
        "a -> b\nt -> a",
    );
}

#[test]
fn private_definitions_stay_in_their_file() {
    check_calls(
        "//- A.swift\nprivate func log() {}\nprivate extension String { func trim() {} }\nfunc a() { log(); \"\".trim() }
        //- B.swift\nfunc b() { log(); \"\".trim() }",
        "a -> log\na -> String.trim",
    );
}

#[test]
fn a_concrete_type_runs_the_default_implementation() {
    check(
        "//- A.swift
        protocol P { func f() }
        extension P { func f() {}\n func g() -> Self { f(); return self } }
        struct S: P { func own() {} }
        class Base { func h(a: Int) {}\n func h(b: Int) {} }
        class C: Base, P { func f() {}\n override func h(b: Int) { super.h(b: b) } }
        func a(s: S, c: C) { s.f(); s.g().own(); c.f() }",
        &[Relation::Calls, Relation::Inherits, Relation::Implements, Relation::Overrides],
        "P.g -> P.f\na -> P.f#1\na -> P.g\na ~> S.own\na -> C.f\nC.h -> Base.h#1
        S implements P\nC implements P\nC inherits Base
        P.f#1 overrides P.f\nC.f overrides P.f\nC.h overrides Base.h#1",
    );
}

#[test]
fn initialisers_and_implicit_members() {
    check_calls(
        "//- A.swift
        class Base { init(a: Int) {}\n convenience init() { self.init(a: 1) }\n static func make() -> Base { .init() } }
        class Sub: Base { init(b: Int) { super.init(a: b) } }
        extension URL { init(ours: Int) {} }
        func take(_ all: [Base]) {}
        func a() { take([.make()]); _ = Sub.init(b: 1) }
        func b() { _ = URL(ours: 1) }
        func c() { _ = URL(string: \"\") }",
        "Base.init#1 -> Base.init\nBase.make -> Base\nBase.make -> Base.init#1\nSub.init -> Base.init
        a -> take\na ~> Base.make\na -> Sub\na -> Sub.init\nb -> URL.init",
    );
}

#[test]
fn conditions_and_casts_bind_names() {
    check_with_types(
        "func a(x: Any) { if let x = x as? A { x.go() } }
        func b(x: B?) { guard let y = x else { return }\n y.go() }
        func c(x: A, y: Any) { if let x = y as? B { } else { x.go() } }
        func d(x: Any) { switch x { case let b as B: b.go()\n default: break } }
        func e(x: A?) { x.map { $0.go() } }",
        "a -> A.go\nb -> B.go\nc -> A.go\nd -> B.go\ne ~> A.go",
    );
}

#[test]
fn payloads_have_their_types() {
    check_with_types(
        "enum E { case one(A), two(first: A, B) }
        func a(e: E) { switch e { case let .two(_, x): x.go()\n default: break } }
        func b(e: E) { if case .one(let x) = e { x.go() } }
        func c(r: Result<B, Error>) { guard case let .success(x) = r else { return }\n x.go() }",
        "a ~> B.go\nb ~> A.go\nc ~> B.go",
    );
}

#[test]
fn collections_carry_their_elements() {
    check_with_types(
        "struct Row { let b: B }
        func a(all: [A]) { all.filter { _ in true }.forEach { $0.go() } }
        func b(all: [Row]) { all.map(\\.b).first?.go() }
        func c(all: [String: A]) { for (_, x) in all { x.go() } }
        func d(all: [String: B]) { all.forEach { key, x in x.go() } }
        func e(all: [String: B]) { all.forEach { $0.value.go() } }
        func f() { let all = [A](); all[0].go() }
        extension Array where Element == B { func g() { for x in self { x.go() } } }",
        "a ~> A.go\nb ~> B.go\nc ~> A.go\nd ~> B.go\ne ~> B.go\nf ~> A.go\nArray.g ~> B.go",
    );
}

#[test]
fn generics_pass_through_extensions_and_bounds() {
    check_with_types(
        "struct Box<T> { let held: T }
        extension Box { func get() -> T { held } }
        func a(x: A) { Box(held: x).get().go() }
        func b<T>(x: T) where T: B { x.go() }",
        "a -> Box\na ~> Box.get\na ~> A.go\nb -> B.go",
    );
}

#[test]
fn calls_bind_tighter_than_operators() {
    check_with_types(
        "func load() async throws -> A { fatalError() }
        func a(x: A, y: B) { _ = 1 + y.go() * 2 }
        func b() async throws { try await load().go() }
        func c(x: A) { _ = !x.go() }",
        "a -> B.go\nb -> load\nb ~> A.go\nc -> A.go",
    );
}

#[test]
fn accessors_belong_to_their_property() {
    check_with_types(
        "func go() {}
        struct S {
            var a: A { get { go(); fatalError() } set { newValue.go() } }
            var b: B { didSet { oldValue.go() } }
            func go() { a.go() }
        }",
        "S.a -> S.go\nS.a -> A.go\nS.b -> B.go\nS.go -> A.go",
    );
}

#[test]
fn library_namesakes_get_no_edge() {
    let repo = Repo::new(
        "//- A.swift
        struct Log { func append(_ line: String) {} }
        extension Array { func insert(sorted: Element) {} }
        func a(data: Data) { var all = [1]; all.append(1); all.insert(1, at: 0); data.append(\"\") }",
    );
    assert!(repo.edges(&[Relation::Calls]).is_empty());
    assert_eq!((repo.tally().external, repo.tally().unknown), (3, 0));
}

#[test]
fn definitions_have_spans_signatures_and_docs() {
    let repo = Repo::new(
        "//- A.swift\nextension A.B {\r\n  /// Runs it.\r\n  @Test\r\n  public func run(_ a: Int) async -> Int {\r\n    a\r\n  }\r\n}\r\n",
    );
    let run = repo.symbol("A.B.run");
    assert_eq!((run.kind, run.start_line, run.line, run.end_line, run.is_test), (Kind::Method, 3, 4, 6, true));
    assert_eq!((&*run.signature, &*run.doc), ("public func run(_ a: Int) async -> Int", "Runs it."));
}

#[test]
fn broken_and_deep_code_costs_only_itself() {
    let deep = format!("let x = {}1{}", "(".repeat(3_000), ")".repeat(3_000));
    for bad in ["func c() { let = }", &deep] {
        let repo = Repo::new(&format!("//- A.swift\nfunc a() {{ b() }}\nfunc b() {{}}\n{bad}\n"));
        assert!(!repo.problems().is_empty());
        assert!(repo.edges(&[Relation::Calls]).contains("a -> b"));
    }
}

#[test]
fn an_implicit_member_chooses_the_overload_whose_type_has_it() {
    check_with_types(
        "enum E { case one(Int) }
        func put(_ x: A) {}
        func put(_ x: E) {}
        func a() { put(.one(1)) }",
        "a ~> E.one\na -> put#1",
    );
}

#[test]
fn a_sequence_of_the_repo_gives_what_its_iterator_does() {
    check_with_types(
        "struct All: Sequence { func makeIterator() -> AnyIterator<B> { fatalError() } }
        func a(all: All) { for x in all { x.go() } }",
        "a ~> B.go",
    );
}

#[test]
fn concurrency_modifiers_are_read() {
    check_with_types(
        "func make() -> sending A { fatalError() }
        func a() {\n nonisolated(unsafe) let x = make()\n x.go() }",
        "a -> make\na ~> A.go",
    );
}

#[test]
fn locals_statics_and_top_level_code() {
    check_with_types(
        "struct S {
            static let shared = S()
            lazy var made: B = { B() }()
            static func f() { g(); Self.h() }
            static func g() {}
            static func h() {}
            func g() { func h() {}\n h(); defer { made.go() } }
            func k(g: () -> Void) { g() }
        }
        let s = S.shared
        s.g()",
        "S.shared -> S\nS.made -> B\nS.f -> S.g\nS.f -> S.h\nS.g#1 -> S.g.h\nS.g#1 -> B.go\nMain.swift ~> S.g#1",
    );
}

#[test]
fn every_branch_of_a_compiler_condition_is_read() {
    check_with_types(
        "func a(n: Int, x: A, y: B) {
            switch n {
            #if os(iOS)
            case 1: x.go()
            #elseif os(macOS)
            case 2: y.go()
            #endif
            default: break
            }
        }",
        "a -> A.go\na -> B.go",
    );
}

#[test]
fn everyday_syntax_that_the_grammar_lacks_is_read() {
    check_with_types(
        "protocol Store { associatedtype Key: Hashable, Codable }
        func pick(_ first: () -> Void, other: (B) -> Void) {}
        func a(done: (Result<Void, Error>) -> (), x: A) async {
            done(.success(()))
            if await x.isReady { x.go() }
            pick { return () }
            other: { $0.go() }
        }",
        "a -> A.go\n a -> pick\n a ~> B.go",
    );
}

#[test]
fn a_value_is_called_through_call_as_function() {
    check_with_types(
        "struct Maker { func callAsFunction() -> B { fatalError() } }
        func a(make: Maker) { make().go() }",
        "a -> Maker.callAsFunction\n a ~> B.go",
    );
}

#[test]
fn a_property_wrapper_gives_a_type_and_a_projection() {
    check_with_types(
        "class Model {
            @Environment(A.self) var shared
            @Published var picked: B
            func a() { shared.go() }
            func b() { $picked.receive(on: queue).sink { $0.go() } }
        }",
        "Model.a ~> A.go\n Model.b ~> B.go",
    );
}

#[test]
fn extensions_of_views_apply_through_modifiers_and_subclasses() {
    check_with_types(
        "extension View { func card() -> some View { self } }
        extension UIView { func pin() {} }
        struct Row: View { func pin() {} }
        func a() { Text(name).padding().font(.title).card() }
        func b(row: Row) { row.padding().card() }
        func c(button: UIButton) { button.pin() }",
        "a ~> View.card\n b ~> View.card\n c -> UIView.pin",
    );
}

#[test]
fn initialisers_of_the_library_settle_its_type_arguments() {
    check_with_types(
        "func a(all: [A]) { Dictionary(grouping: all, by: { _ in 1 })[1]?.first?.go() }
        func b(one: B) { Result { one }.map { $0.go() } }",
        "a ~> A.go\n b ~> B.go",
    );
}

#[test]
fn stored_properties_and_cases_are_read_and_written() {
    check_data_uses(
        "//- A.swift
enum Mode { case fast, slow }
class Box { var size = 0; var mode: Mode = Mode.fast }
func grow(box: Box) { box.size = 2 }
",
        "Box.mode -> Mode.fast\ngrow -> Box.size",
    );
}

#[test]
fn attributed_definitions_and_what_the_compiler_calls_are_entry_points() {
    let repo = Repo::new(
        "//- A.swift
public struct Row: Codable { public let id: Int }
public class Box {
  @objc public func tap() {}
  public static func + (a: Box, b: Box) -> Box { a }
  func plain() {}
}
",
    );
    assert_eq!(repo.entry_points(), ["Row.id", "Box.tap", "Box.+"]);
    assert_eq!(repo.visible(Visibility::Package), ["Box.plain"]);
}
