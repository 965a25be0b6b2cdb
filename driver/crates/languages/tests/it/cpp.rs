use crate::repo::{Repo, check, check_calls, check_data_uses};
use graphify_facts::{Relation, Visibility};

#[test]
fn declarations_lead_to_their_definitions_and_carry_default_arguments() {
    check_calls(
        "//- a.h
        namespace n { class API Box { public: Box(int); int put(int a, int b = 2); void put(const char *s); struct Rep; }; int make(int a = 1); }
        //- a.cc
        #include \"a.h\"
        struct n::Box::Rep { void go() {} };
        n::Box::Box(int) {}
        int n::Box::put(int a, int b) { Rep r; r.go(); return make(); }
        void n::Box::put(const char *s) {}
        int n::make(int a) { return a; }
        //- main.cc
        #include \"a.h\"
        using namespace n;
        void number(int size) { Box box(size); box.put(1); }
        void text(Box &box) { box.put(\"a\"); }",
        "n.Box.put -> n.Box.Rep
        n.Box.put -> n.Box.Rep.go
        n.Box.put -> n.make
        number -> Box
        number -> n.Box.Box
        number -> n.Box.put
        text -> n.Box.put#1",
    );
}

#[test]
fn types_pass_through_pointers_containers_and_templates() {
    check_calls(
        "//- a.cpp
        struct T { void go() {} void clear() {} };
        template <class V> struct Ptr { V *operator->(); V &get(); };
        template <class V> V &Ptr<V>::get() {}
        typedef std::map<int, T *> Table;
        struct Two { int n; T t; };
        void smart(std::unique_ptr<T> p) { p->go(); p.reset(); }
        void own(Ptr<T> p) { p->go(); }
        void generic(Ptr<T> p) { p.get().go(); }
        void made() { auto p = std::make_shared<T>(); (*p).go(); }
        void loop(std::vector<T> &all) { for (auto &t : all) t.go(); all.clear(); }
        void found(Table &m) { Table::iterator it = m.find(1); it->second->go(); }
        void bound(Table &m) { for (auto &[k, v] : m) v->go(); }
        void fields(Two two) { auto [n, t] = two; t.go(); }
        void cast(void *p) { static_cast<T *>(p)->go(); }
        void closure(T *all) { auto f = [&](int i) { return all[i]; }; f(0).go(); }",
        "smart ~> T.go
        own ~> T.go
        generic -> Ptr.get
        generic ~> T.go
        made -> T
        made ~> T.go
        loop ~> T.go
        found ~> T.go
        bound ~> T.go
        fields ~> T.go
        cast -> T.go
        closure ~> T.go",
    );
}

#[test]
fn bases_are_constructed_called_and_overridden() {
    check(
        "//- a.cpp
        struct Part { Part(int) {} };
        struct Base { Base(int) {} virtual void run() = 0; virtual void stop() {} };
        struct Sub : Base {
            Sub(Part &r) : Base(1), part(2), ref(r) {}
            void run() override { this->stop(); }
            void stop() override { Base::stop(); }
            Part part; Base &ref;
        };
        void use(Base *b) { b->run(); }",
        &[Relation::Calls, Relation::Inherits, Relation::Overrides],
        "Sub inherits Base
        Sub.Sub -> Base.Base
        Sub.Sub -> Part.Part
        Sub.run overrides Base.run
        Sub.stop overrides Base.stop
        Sub.run -> Sub.stop
        Sub.stop -> Base.stop
        use -> Base.run",
    );
}

#[test]
fn namespaces_nest_reopen_and_follow_arguments() {
    check_calls(
        "//- a.hpp
        namespace a::b { inline namespace v1 { void deep() {} } struct S {}; void draw(S) {} }
        //- other.cpp
        namespace a { namespace { void hidden() {} } }
        void close(int) {}
        //- main.cpp
        #include \"a.hpp\"
        namespace a { namespace { void hidden() {} } }
        namespace a { void again() { hidden(); } }
        namespace ab = a::b;
        void aliased() { ab::deep(); close(1); }
        void declared() { using a::b::deep; deep(); }
        void argument(a::b::S s) { draw(s); }
        void shadowed(void (*aliased)()) { aliased(); }",
        "again -> main.cpp::hidden
        aliased -> deep
        declared -> deep
        argument -> draw",
    );
}

#[test]
fn c_and_cpp_call_each_other() {
    check_calls(
        "//- api.h
        int from_c(int);
        int from_cpp(void);
        #define TWICE(x) from_c(x)
        //- a.c
        #include \"api.h\"
        int from_c(int a) { return from_cpp(); }
        //- b.cpp
        #include \"api.h\"
        extern \"C\" int from_cpp() { return from_c(1) + TWICE(2); }",
        "from_c -> from_cpp
        from_cpp -> from_c
        from_cpp -> TWICE
        TWICE -> from_c",
    );
}

#[test]
fn macros_hide_no_code() {
    let files = "//- a.cpp
        BEGIN_NAMESPACE

        class Fixture {
            Q_OBJECT
        public slots:
            API std::string help() const NO_THROW LOCKS(mu) { return R\"(\" { )\"; }
            int count GUARDED_BY(mu);
            NO_COPY(Fixture);
        };
        TEST_F(Fixture, helps) {
            TRACE(1)
            help();
        }";
    check_calls(files, "Fixture.helps -> Fixture.help");
    assert!(Repo::new(files).symbol("Fixture.helps").is_test);
}

#[test]
fn definitions_have_spans_signatures_and_docs() {
    let repo = Repo::new("//- a.cpp\n/// Doubles.\ntemplate <class T>\nT twice(T a) {\n  return a + a;\n}\n");
    let twice = repo.symbol("twice");
    assert_eq!((twice.start_line, twice.line, twice.end_line), (2, 3, 5));
    assert_eq!((&*twice.signature, &*twice.doc), ("template <class T> T twice(T a)", "Doubles."));
}

#[test]
fn broken_and_deep_code_costs_only_itself() {
    let deep = format!("{}1{}", "(".repeat(5_000), ")".repeat(5_000));
    let repo = Repo::new(&format!("//- a.cpp\nvoid a() {{ int = ; }}\nint b() {{ a(); return {deep}; }}"));
    assert_eq!(repo.problems().len(), 2);
    assert!(repo.edges(&[Relation::Calls]).contains("b -> a"));
}

#[test]
fn a_class_in_a_source_file_is_its_own() {
    check_calls(
        "//- include/order.h
        namespace n { struct Order { void compare() {} }; }
        //- db/list_test.cc
        namespace n { struct Order { void compare() {} }; TEST(Order, works) { compare(); } }
        //- db/db.cc
        #include \"order.h\"
        namespace n { void sort(Order *order) { order->compare(); } }",
        "sort -> include/order.h::Order.compare
        Order.works -> db/list_test.cc::Order.compare",
    );
}

#[test]
fn macros_call_by_qualified_names() {
    check_calls(
        "//- a.cpp
        namespace n { void fail(int); void fail(int) {} }
        void move(int) {}
        #define CHECK(x) ::n::fail(std::move(x))",
        "CHECK -> fail",
    );
}

#[test]
fn forms_that_the_grammar_lacks_are_read() {
    check_calls(
        "//- a.cpp
        struct T { void go() {} };
        template <class U, typename std::enable_if<U::ok>::type * = nullptr> void only(U) {}
        void run(T *t, void (T::*method)(), void *raw) {
            T **all = new T *[2];
            (t->*method)();
            only(\"a\" SEPARATOR);
            std::unique_ptr<T> owned(static_cast<T *>(raw));
            owned->go();
        }",
        "run -> only
        run -> T
        run ~> T.go",
    );
}

#[test]
fn overloads_follow_argument_types_and_a_tie_names_none() {
    check_calls(
        "//- a.cpp
        struct A {}; struct B : A {};
        void f(int) {} void f(const std::string &) {} void f(A *) {} template <class T> void f(std::vector<T>) {}
        void number() { f(1); }
        void text() { f(\"a\"); }
        void derived(B b) { f(&b); }
        void list(std::vector<A> all) { f(all); }
        template <class T> void open(T t) { f(t.value()); }",
        "number -> f
        text -> f#1
        derived -> f#2
        list -> f#3",
    );
}

#[test]
fn everyday_forms_resolve() {
    check_calls(
        "//- a.h
        struct Widget { static Widget &one(); void draw() const; int operator()(int) { return 0; } };
        //- a.cpp
        #include \"a.h\"
        Widget &Widget::one() { static Widget *only; return *only; }
        void Widget::draw() const try { one(); } catch (...) {}
        template <class T> struct Holder : T { T held; };
        template <class T> T pass(T t) { return t; }
        using Ptr = std::shared_ptr<Widget>;
        auto late() -> Ptr;
        auto global = Widget::one();
        void chained() { Widget::one().draw(); }
        void functor(Widget w) { w(1); }
        void tested() { if (auto p = late()) p->draw(); }
        void passed(Widget w) { pass(w).draw(); }
        void inherited(Holder<Widget> h) { h.held.draw(); }
        void caught() { try {} catch (const Widget &w) { w.draw(); } }
        void each(std::vector<Widget> v) { std::for_each(v.begin(), v.end(), [](auto &w) { w.draw(); }); }
        void used() { global.draw(); }",
        "Widget.draw -> Widget.one
        global -> Widget.one
        chained -> Widget.one
        chained ~> Widget.draw
        functor -> Widget.operator()
        tested ~> Widget.draw
        passed -> pass
        passed ~> Widget.draw
        inherited ~> Widget.draw
        caught -> Widget.draw
        each ~> Widget.draw
        used ~> Widget.draw",
    );
}

#[test]
fn a_constructor_converts_an_argument() {
    check_calls(
        "//- a.cpp
        struct Key {}; struct Slice { Slice(const std::string &) {} };
        void put(Key) {} void put(Slice) {}
        void run(std::string text) { put(text); }",
        "run -> put#1",
    );
}

#[test]
fn a_c_header_may_use_the_keywords_as_names() {
    check_calls(
        "//- a.h
        struct class { int new; };
        static inline int size(struct class *this) { return this->new; }
        static inline int twice(struct class delete) { return 2 * size(&delete); }",
        "twice -> size",
    );
}

#[test]
fn copy_constructors_in_each_branch_convert_nothing() {
    check_calls(
        "//- a.cpp
        namespace n {
        #if A
        struct Lock { Lock(const Lock &); };
        #else
        struct Lock { Lock(const Lock &); };
        #endif
        void take(Lock) {} void take(int) {}
        void run() { take(1); }
        }",
        "run -> take#1",
    );
}

#[test]
fn a_call_that_its_arguments_do_not_place_is_kept_by_name() {
    let repo = crate::repo::Repo::new("//- a.cpp\ntemplate <class T> void run(T item) { process(item); }\n");
    let names: Vec<_> = repo.resolutions()[0].unresolved.iter().map(|site| site.name).collect();
    assert_eq!(names, [graphify_facts::Name::of("process")]);
}

#[test]
fn syntax_that_the_grammar_lacks_is_rewritten() {
    check_calls(
        r#"//- a.cpp
struct Name { bool operator==(Name); int size() { return 0; } };
void take(Name name = {}, Name other = {1, 2}) { name.size(); name.operator==(other); }
void take(int&&) = delete;
int next(va_list rest) { CHECK_TYPE(const Name, Name*, bool); take(); return va_arg(rest, int); }
struct Self { void run(this Self& self) { self.stop(); } void stop() {} int a = 1, b = next(0); };
//- shop.cppm
export module shop.core;
import std;
export namespace shop { struct Cart { void pay() {} }; }
//- main.cpp
import shop.core;
void buy(shop::Cart& cart) { cart.pay(); }
"#,
        "take -> Name.size
         next -> take
         Self.run -> Self.stop
         Self.b -> next
         buy -> Cart.pay",
    );
}

#[test]
fn qt_names_slots_without_calling_them_and_has_containers() {
    let files = "//- a.cpp
struct Engine { void start() {} void stop() {} void tick() {} };
class View : public QWidget {
    Q_OBJECT
    Q_PROPERTY(int size READ size)
    void tick(int) {}
    void done() {}
    void wire(Engine* other) {
        connect(other, SIGNAL(done()), SLOT(tick(int)));
        connect(this, SIGNAL(changed(bool)), other, SLOT(done()));
    }
    void run() { foreach (Engine* engine, all) { engine->start(); } all.first()->stop(); }
    QList<Engine*> all;
};
";
    check_calls(files, "View.run -> Engine.start\nView.run ~> Engine.stop");
    let references = Repo::new(files).edges(&[Relation::References]);
    assert!(references.contains("View.wire references View.tick"));
    assert!(!references.contains("View.wire references View.done"));
}

#[test]
fn only_a_virtual_method_is_overridden() {
    check(
        "//- a.hpp
struct Base { virtual void run(); void plain() {} };
struct Left : Base { void run() {} void plain() {} };
struct Right : Left { void run() {} };
//- a.cpp
#include \"a.hpp\"
void Base::run() {}
",
        &[Relation::Overrides],
        "Left.run overrides Base.run
         Right.run overrides Left.run",
    );
}

#[test]
fn std_get_takes_a_position_or_a_type_and_a_test_has_its_fixture() {
    check_calls(
        r#"//- a.cpp
struct A { void go() {} };
struct B { void go() {} };
void second(std::tuple<A, B> both) { std::get<1>(both).go(); }
void typed(std::variant<A, B> one) { std::get<A>(one).go(); }
TEST_CASE_METHOD(B, "goes", "[tag]") { go(); }
"#,
        "second ~> B.go
         typed -> A.go
         B.goes -> B.go",
    );
}

#[test]
fn a_very_long_path_makes_a_short_name() {
    let repo = Repo::new(&format!("//- a.cpp\nvoid {}f() {{}}\n", "a::".repeat(1_000)));
    assert_eq!(repo.symbol(&format!("{}f", "a.".repeat(64))).name, "f");
}

#[test]
fn fields_and_enumerators_are_used() {
    check_data_uses(
        "//- a.cpp
        enum class Mode { Fast, Slow }; enum Level { Low };
        struct Other { int size; };
        class Box { int size; Mode mode = Mode::Fast; public: Box(int size) : size(size) {} int get() { return size; } };
        int read(Other *other) { return other->size + Low; }",
        "Box.mode -> Mode.Fast\nBox.Box -> Box.size\nBox.get -> Box.size\nread -> Other.size\nread -> Level.Low",
    );
}

#[test]
fn the_language_calls_special_members() {
    let repo = Repo::new(
        "//- a.cpp
        class Box { void hide() {} public: ~Box() {} bool operator<(Box) {} int *begin() {} void operators() {} };
        namespace { void local() {} }
        __attribute__((constructor)) void start() {}
        int main() {}",
    );
    assert_eq!(repo.entry_points(), ["Box.~Box", "Box.operator<", "Box.begin", "start", "main"]);
    assert_eq!(
        (repo.visible(Visibility::Private), repo.visible(Visibility::Package)),
        (vec!["local"], vec!["Box.hide"])
    );
}

#[test]
fn macros_declare_members_and_types_and_give_values() {
    let repo = Repo::new(
        "//- macros.hpp
        #define ADD_PROPERTY(type, name) protected: type name##_; public: type name() const { return name##_; } private:
        #define ADD_OWNER(name) Owner *get_##name();
        #define NEW(Class, ...) new Class(__VA_ARGS__)
        //- pets.hpp
        #include \"macros.hpp\"
        namespace zoo {
        template <class T> struct Ref { T *operator->(); };
        #define DECLARE_REF(type) typedef Ref<type> type##_Ref
        struct Cat { void speak() {} }; struct Dog { void speak() {} }; struct Owner { void speak() {} };
        DECLARE_REF(Cat);
        int pet() {}
        class Home {
            ADD_PROPERTY(Cat_Ref, pet)
            ADD_PROPERTY(std::vector<Dog *>, guards)
            ADD_OWNER(owner)
            void inside() { pet()->speak(); }
        };
        }
        //- use.cpp
        #include \"pets.hpp\"
        namespace zoo {
        template <class T> T *find(int key) {}
        #define ARG(key, type) find<type>(key)
        void field(Home &home) { home.guards_[0]->speak(); }
        void pasted(Home &home) { home.get_owner()->speak(); }
        void made() { NEW(Dog, 1)->speak(); }
        void own() { ARG(1, Cat)->speak(); }
        }",
    );
    let callees = |caller| Vec::from_iter(repo.callees(caller));
    assert_eq!(callees("Home.inside"), ["Cat.speak"]);
    assert_eq!(callees("field"), ["Dog.speak"]);
    assert_eq!(callees("pasted"), ["Owner.speak"]);
    assert_eq!(callees("made"), ["Dog.speak", "NEW"]);
    assert_eq!(callees("own"), ["ARG", "Cat.speak"]);
    assert_eq!(repo.symbol("Cat_Ref").line, 6);
}

#[test]
fn a_field_calls_the_function_that_is_assigned_to_it() {
    check_calls(
        "//- a.cpp
        struct Button { void (*on_click)(); int size; };
        int wide = 1;
        void save() {}
        void wire(Button &button) { button.on_click = &save; button.size = wide; }
        void press(Button &button) { button.on_click(); }",
        "Button.on_click ~> save\npress -> Button.on_click",
    );
}

#[test]
fn a_method_hides_a_template_bases_unless_it_is_brought_in() {
    let repo = Repo::new(
        "//- a.cpp
        struct Cat { void speak() {} };
        struct Ref { operator Cat *(); };
        template <class T> struct List { void add(T item) {} T first() {} };
        struct Cats : List<Ref> { void add(Cat *cat) {} };
        struct Open : List<Ref> { using List<Ref>::add; void add(Cat *cat) {} };
        struct Pointers : List<Cat *> { void inside() { this->first()->speak(); } };
        void hidden(Cats cats, Ref ref) { cats.add(ref); }
        void shown(Open cats, Ref ref) { cats.add(ref); }",
    );
    let callees = |caller| Vec::from_iter(repo.callees(caller));
    assert_eq!((callees("hidden"), callees("shown")), (vec!["Cats.add".into()], vec!["List.add".into()]));
    assert_eq!(callees("Pointers.inside"), ["Cat.speak", "List.first"]);
}

#[test]
fn a_specialisation_is_no_overload_and_a_directive_shows_a_files_statics() {
    check_calls(
        "//- a.cpp
        namespace zoo {
        struct Pet {}; struct Cat {}; struct Dog {};
        template <class T> T *cast(Pet *pet) {}
        template <> Cat *cast(Pet *pet);
        static void feed() {}
        }
        using namespace zoo;
        void run(Pet *pet) { cast<Dog>(pet); feed(); }",
        "run -> cast\nrun -> feed",
    );
}
