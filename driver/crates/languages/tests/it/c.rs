use crate::repo::{Repo, check, check_calls, check_data_uses};
use graphify_facts::{Kind, Relation, Visibility};
use graphify_resolve::Tally;

/// The names of the definitions in one file, in order.
fn names(text: &str) -> String {
    let repo = Repo::new(&format!("//- a.c\n{text}"));
    assert!(repo.problems().is_empty(), "{:?}", repo.problems());
    repo.symbols().skip(1).map(|symbol| symbol.qualified.as_str()).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_static_function_belongs_to_its_file_and_a_prototype_leads_to_the_definition() {
    check_calls(
        "//- bus.h
        int reset(void);
        //- bus.c
        int reset(void) { return 0; }
        //- motor.c
        static int reset(void);
        int stop(void) { return reset(); }
        int reset(void) { return 1; }
        //- main.c
        #include \"bus.h\"
        int main(void) { extern int stop(void); return reset() + stop(); }",
        "stop -> motor.c::reset
        main -> bus.c::reset
        main -> stop",
    );
}

#[test]
fn an_include_is_found_beside_the_file_and_then_by_the_nearest_suffix() {
    check(
        "//- app/main.c
        #include \"conf.h\"
        #include <net/io.h>
        #include \"../lib/log.h\"
        #include <string.h>
        #include <port.h>
        //- app/conf.h
        //- conf.h
        //- include/net/io.h
        //- tools/include/net/io.h
        //- lib/log.h
        //- app/string.h
        //- arm/port.h
        //- x86/port.h\n",
        &[Relation::Imports],
        "app/main.c imports app/conf.h
        app/main.c imports include/net/io.h
        app/main.c imports lib/log.h",
    );
}

#[test]
fn a_header_is_seen_through_other_headers_and_only_by_its_includers() {
    check_calls(
        "//- inner.h
        #include \"outer.h\"
        static inline int twice(int x) { return 2 * x; }
        #define QUAD(x) twice(twice(x))
        //- outer.h
        #include \"inner.h\"
        //- user.c
        #include \"outer.h\"
        int user(void) { return QUAD(1) + twice(2); }
        //- stranger.c
        int stranger(void) { return twice(2); }",
        "user -> QUAD
        user -> twice
        QUAD -> twice",
    );
}

#[test]
fn a_header_beyond_a_very_long_chain_of_includes_is_still_found() {
    let chain: String = (0..400).map(|n| format!("//- include/h{n}.h\n#include <h{}.h>\n", n + 1)).collect();
    let ends = "//- include/h400.h\n#define far() 1\n//- other/own.h\n#define far() 2
        //- src/a.c\n#include <h0.h>\nint a(void) { return far(); }";
    check_calls(&(chain + ends), "a ~> include/h400.h::far");
}

#[test]
fn source_files_that_include_each_other_share_their_static_functions() {
    check_calls(
        "//- all.c
        static void base(void) {}
        #include \"part.c\"
        void run(void) { part(); }
        //- part.c
        static void part(void) { base(); }",
        "run -> part
        part -> base",
    );
}

#[test]
fn aliases_are_followed_and_a_macro_does_not_call_itself() {
    check_calls(
        "//- a.c
        void real(int x) {}
        #define second real
        #define first second
        #define ping pong
        #define pong ping
        #define LIMIT 10
        void trace(int x);
        #define trace(x) trace((x) + 1)
        #define APPLY(real) real(1)
        void user(void) { first(LIMIT); ping(); }
        //- b.c
        void trace(int x) {}",
        "user -> real
        a.c::trace -> b.c::trace",
    );
    assert_eq!(names("#define A 1\n#define B (2)\n#define C(x) x\n#define D A"), "C");
}

#[test]
fn each_program_keeps_its_own_functions() {
    check_calls(
        "//- one/main.c
        void usage(void);
        int main(void) { usage(); error(1); }
        //- one/usage.c
        void usage(void) {}
        //- two/main.c
        void usage(void);
        int main(void) { usage(); open(); }
        //- two/usage.c
        void usage(void) {}
        //- two/shim.c
        void error(int code) {}
        //- two/other.c
        void open(void) {}
        int main(void) {}",
        "one/main.c::main ~> one/usage.c::usage
        two/main.c::main ~> two/usage.c::usage",
    );
}

#[test]
fn the_definition_that_includes_the_prototype_wins_over_a_nearer_one() {
    check_calls(
        "//- lib/log.h
        void say(void);
        //- lib/out.c
        #include \"log.h\"
        void say(void) {}
        //- app/demo.c
        void say(void) {}
        //- app/run.c
        #include \"log.h\"
        void run(void) { say(); }",
        "run ~> lib/out.c::say",
    );
}

#[test]
fn every_branch_is_read_even_when_it_leaves_braces_open() {
    let file = "void a(void) {}
void b(void) {}
#ifdef WIDE
int start(long x) {
#else
int start(int x) {
#endif
#if A
    if (x) { a();
#elif B
    if (!x) { b();
#else
    {
#endif
    }
}
void twice(void) {
#ifdef A
    if (1) {
#endif
#ifndef A
    if (2) {
#endif
        a();
    }
}
#if 0
it's gone {
#else
void last(void) { b(); }
#endif
";
    assert_eq!(names(file), "a b start twice last");
    check_calls(&format!("//- a.c\n{file}"), "start -> a\nstart -> b\ntwice -> a\nlast -> b");
}

#[test]
fn definitions_are_found_among_macros() {
    let file = "#ifdef __cplusplus
        extern \"C\" { template <class T> class X { };
        #endif
        API int EXPORT plain OF((int a));
        API(const char *) wrapped(void) { }
        static __printf(1, 2) void noted(const char *f, ...) __releases(lock) { }
        API number (guarded) (state *s) { }
        void (*handler(int signal))(int) { }
        struct point origin(void) { }
        REGISTER(a)
        REGISTER(b)

        SYSCALL_DEFINE2(read, int, fd, char *, to) { }
        TEST(io, writes) { }
        static int counter __read_mostly, other UNUSED = 1;
        static DEFINE_LOCK(lock);
        int (*hook)(int);
        extern int elsewhere;";
    assert_eq!(names(file), "wrapped noted guarded handler origin read io_writes counter other hook");
}

#[test]
fn old_style_definitions_are_functions() {
    check_calls(
        "//- a.c
        int apply(f, n) int (*f)(); register n; { return f(n); }
        f() { }
        main(argc, argv)
        int argc; char **argv;
        { f(); apply(0, 1); }",
        "main -> f
        main -> apply",
    );
}

#[test]
fn macros_that_stand_for_statements_hide_no_calls() {
    check_calls(
        "//- a.c
        #define each(p, list) for (p = list; p; p = p->next)
        void one(void) {} void two(void) {} void three(int x) {}
        void run(void) {
            each(p, all) { one(); }
            UNLOCK
            two();
            CHECK(x)
            three(x);
        }",
        "run -> each
        run -> one
        run -> two
        run -> three",
    );
}

#[test]
fn locals_and_members_hide_functions() {
    let files = "//- a.c
        #define max(a, b) a
        void done(void) {} void step(void) {} void next(void) {} void read(void) {}
        void run(void (*done)(void), struct ops *ops) {
            { callback step = ops->step; step(); }
            for (callback next = 0; ; ) { (*next)(); }
            int max = max(1, 2);
            done(); ops->read(); (*ops->read)(); next(); puts(\"step()\"); /* step() */
        }";
    check_calls(files, "run -> next\nrun -> max");
    let repo = Repo::new(files);
    assert_eq!(repo.tally(), Tally { resolved: 2, external: 1, unknown: 5 });
    let unresolved = repo.resolutions().remove(0).unresolved;
    let members: Vec<_> = unresolved.iter().filter(|site| site.through_receiver).map(|site| site.name).collect();
    assert_eq!(members, [graphify_facts::Name::of("read"); 2]);
}

#[test]
fn initialisers_and_declarations_refer_to_functions_and_types() {
    check(
        "//- a.c
        typedef unsigned size;
        struct ops { size (*read)(void); struct PACKED inner { int x; } in; };
        static size read(void) { return 0; }
        static size write(void) { return 0; }
        static const struct ops table;
        static const struct ops table = { .write = 0, .read = read };
        void start(void) { spawn(&write, table.read); }",
        &[Relation::References],
        "ops references size
        ops references inner
        read references size
        write references size
        start references ops.read
         table references ops.read
         table references ops
        table references read
        start references write
        start references table",
    );
}

#[test]
fn a_function_that_a_macro_starts_is_listed_in_tables_but_takes_no_calls() {
    check(
        "//- a.c
        COMMAND(quit) { }
        SYSCALL(close, int, fd) { }
        command *commands[] = { quit };
        void run(void) { close(0); }",
        &[Relation::Calls, Relation::References],
        "commands ~references quit",
    );
}

#[test]
fn the_rows_of_a_table_declare_nothing() {
    assert_eq!(names("FIRST, second,\nthird,"), "");
}

#[test]
fn types_are_nodes() {
    let file = "typedef struct { int x; } Point, *PointRef;
        typedef struct Node { struct Node *next; } Node;
        typedef struct tag_s { int x; } tag_t;
        enum colour { RED, GREEN = 2 };
        union __attribute__((packed)) cell { int x; } cells[2];
        typedef int (*compare)(const void *, const void *);
        struct later;";
    assert_eq!(
        names(file),
        "Point Point.x PointRef Node Node.next tag_s tag_s.x tag_t colour colour.RED colour.GREEN cell cell.x cells compare"
    );
}

#[test]
fn a_definition_has_its_span_signature_and_doc() {
    let text = "\u{feff}#include <stdio.h>\n/* Adds two. */\nstatic int\nadd(int a,\n    int b)\n{\n}\n\
        // Doubles.\n#define TWICE(x) \\\n  add(x, x)\n";
    for text in [text.to_owned(), text.replace('\n', "\r\n")] {
        let repo = Repo::new(&format!("//- a.c\n{text}"));
        let (add, twice) = (repo.symbol("add"), repo.symbol("TWICE"));
        assert_eq!((add.start_line, add.line, add.end_line), (3, 4, 7));
        assert_eq!((&*add.signature, &*add.doc), ("static int add(int a, int b)", "Adds two."));
        assert_eq!((twice.kind, twice.start_line, twice.end_line), (Kind::Macro, 9, 10));
        assert_eq!((&*twice.signature, &*twice.doc), ("#define TWICE(x)", "Doubles."));
    }
}

#[test]
fn broken_code_is_reported_and_costs_only_itself() {
    let repo = Repo::new("//- a.c\nvoid a(void) {\n  if (x) {\n    b(;\n}\nvoid b(void) {\n  a();\n}\n#if A\n/* open");
    assert_eq!(repo.problems().iter().map(|problem| problem.line).collect::<Vec<_>>(), [9, 8, 2]);
    assert!(repo.edges(&[Relation::Calls]).contains("b -> a"));
}

#[test]
fn deep_nesting_is_read() {
    let (open, close) = ("{(".repeat(50_000), ")}".repeat(50_000));
    check_calls(&format!("//- a.c\nvoid a(void) {{}}\nvoid b(void) {open} a() {close}"), "b -> a");
}

#[test]
fn any_run_of_tokens_is_read_without_a_panic() {
    let pieces: Vec<_> = "( ) { } [ ] * , ; = : a B f( int struct typedef static extern for -> ## # \" ' \\ é /* */ \
        \n \n#if\tA\n \n#else\n \n#endif\n \n#define\t \n#include\t < __attribute__ 1"
        .split(' ')
        .collect();
    let mut state = 1_u64;
    let mut piece = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        pieces[(state >> 33) as usize % pieces.len()]
    };
    for _ in 0..3_000 {
        let text = std::iter::repeat_with(&mut piece).take(30).collect::<Vec<_>>().join(" ");
        let repo = Repo::new(&format!("//- a.c\n{text}"));
        repo.tally();
        assert!(repo.symbols().all(|symbol| symbol.start_line <= symbol.end_line && !symbol.name.is_empty()), "{text}");
    }
}

#[test]
fn a_guessed_header_counts_only_if_no_other_is_as_likely() {
    check_calls(
        "//- include/a.h
static inline void twice(void) {}
static inline void once(void) {}
//- include/b.h
static inline void twice(void) {}
//- include/user.h
static inline void user(void) { twice(); once(); }
",
        "user ~> once",
    );
}

#[test]
fn fields_are_found_through_declared_types() {
    check_data_uses(
        "//- list.h
        struct node { struct node *next; int size; union { int whole; char part; }; struct { int x, y; } at; };
        typedef struct { struct node *head, rows[4]; int size; } list_t;
        typedef struct node *link_t;
        struct node *first(list_t *list);
        //- a.c
        #include \"list.h\"
        struct node *first(list_t *list) { return list->head->next; }
        int local(void) { const list_t one, *two; return two->size; }
        int indexed(list_t list) { return list.rows[1].whole + (*list.head).at.y; }
        int called(void) { return first(0)->size; }
        int cast(void *p, link_t q) { return ((list_t *) p)->size + q->part; }
        int unknown(void) { return LIST()->size; }",
        "first -> list_t.head\nfirst -> node.next\nlocal -> list_t.size
        indexed -> list_t.rows\nindexed -> node.whole\nindexed -> list_t.head\nindexed -> node.at\nindexed -> node.at.y
        called ~> node.size\ncast -> list_t.size\ncast -> node.part",
    );
}

#[test]
fn designators_name_the_fields_of_what_is_filled() {
    check_data_uses(
        "//- a.c
        struct point { int x, y; };
        struct line { struct point from; int y; };
        static const struct line lines[] __initdata = { { .from = { .x = 1 } }, [3] = { .y = 2 } };
        void draw(void) { struct line own = { .y = 1 }; show((struct point){ .y = 2 }); }",
        "lines -> line.from\nlines -> point.x\nlines -> line.y\ndraw -> line.y\ndraw -> point.y",
    );
}

#[test]
fn enum_members_belong_to_the_file() {
    check_data_uses(
        "//- a.h
        enum colour { RED, Green = RED + 1, };\nenum { LIMIT = 4 };\n#define WIDTH 3
        //- a.c
        #include \"a.h\"
        int paint(int c) { switch (c) { case RED: return Green; } return LIMIT * WIDTH; }
        //- b.c
        int blind(void) { return RED; }",
        "colour.Green -> colour.RED\npaint -> colour.RED\npaint -> colour.Green\npaint -> LIMIT",
    );
}

#[test]
fn a_call_through_a_field_ends_at_the_field() {
    check_calls(
        "//- a.c\nstruct ops { int (*read)(int); };\nint go(struct ops *o) { return o->read(1); }",
        "go -> ops.read",
    );
}

#[test]
fn loaders_and_runtimes_call_entry_points() {
    let repo = Repo::new(
        "//- a.c
        int main(void) {} int luaopen_a(void *state) {} int plain(void) {}
        __attribute__((constructor)) static void start(void) {}
        __attribute__((unused)) static void idle(void) {}",
    );
    assert_eq!(repo.entry_points(), ["main", "luaopen_a", "start"]);
    assert_eq!(repo.visible(Visibility::Private), ["start", "idle"]);
}

#[test]
fn a_field_calls_what_is_stored_in_it_and_a_few_functions_are_also_called_directly() {
    check_calls(
        "//- a.c
        struct ops { int size; int (*read)(void); int (*stop)(void); };
        struct timer { int (*read)(void); };
        int disk(void) {} int tape(void) {} int net(void) {} int halt(void) {} int tick(void) {}
        const struct ops all[] = { { 1, disk, halt }, [2] = { .read = &tape } };
        struct timer clock = { .read = tick };
        void set_up(struct ops *ops) { ops->read = (reader) net; }
        int go(struct ops *ops) { return ops->read(); }",
        "ops.read ~> disk\nops.read ~> tape\nops.read ~> net\nops.stop ~> halt\ntimer.read ~> tick
        go -> ops.read\ngo ~> disk\ngo ~> tape\ngo ~> net",
    );
}

#[test]
fn a_call_through_a_field_with_many_functions_is_stored_once() {
    let driver = |n| {
        format!("//- d{n}.c\n#include \"ops.h\"\nstatic int f{n}(void) {{}}\nstruct ops o{n} = {{ .read = f{n} }};\n")
    };
    let drivers: String = (0..6).map(driver).collect();
    let repo = Repo::new(&format!(
        "{drivers}//- ops.h\nstruct ops {{ int (*read)(void); }};\nstatic int go(struct ops *ops) {{ return ops->read(); }}"
    ));
    assert_eq!(Vec::from_iter(repo.callees("go")), ["ops.read"]);
    assert_eq!(repo.callees("ops.read").len(), 6);
}

#[test]
fn tables_variables_and_parameters_call_their_functions() {
    check_calls(
        "//- a.c
        void add(void) {} void sub(void) {} void quit(void) {} void show(void) {} void wake(void) {}
        static void (*const table[])(void) = { add, [4] = sub };
        void (*hook)(void) = quit;
        struct irq { handler_fn run; };
        void each(int count, void (*visit)(void)) { visit(); }
        void attach(struct irq *irq, handler_fn run) { irq->run = run; }
        void request(handler_fn run) { attach(0, run); }
        void step(int op) { (*table[op])(); hook(); each(1, show); request(wake); }",
        "table ~> add\ntable ~> sub\nhook ~> quit\neach ~> show\nirq.run ~> wake\nrequest -> attach
        step -> table\nstep ~> add\nstep ~> sub\nstep -> hook\nstep -> each\nstep -> request",
    );
}

#[test]
fn a_files_own_macros_declare_on_the_line_of_their_use() {
    let files = "//- a.c
#define GETTER(name) static int get_##name(void) { return load(#name); }
#define BOTH(a, b) GETTER(a) GETTER(b)
#define COMMAND(name) int run_##name(struct shell *shell)
struct shell { int (*echo)(void); };
int load(const char *key) {}
BOTH(width, height);
COMMAND(size) {
    return get_width() + shell->echo();
}
int main(void) { return run_size(0); }";
    let repo = Repo::new(files);
    assert_eq!(Vec::from_iter(repo.callees("get_height")), ["load"]);
    assert_eq!(Vec::from_iter(repo.callees("run_size")), ["COMMAND", "get_width", "shell.echo"]);
    assert_eq!(Vec::from_iter(repo.callees("main")), ["run_size"]);
    let lines = |name| (repo.symbol(name).start_line, repo.symbol(name).end_line);
    assert_eq!((lines("get_height"), lines("run_size")), ((6, 6), (7, 9)));
}

#[test]
fn a_headers_macro_names_a_function_only_if_its_body_says_so() {
    let repo = Repo::new(
        "//- lib/verbs.h
        #define VERB(name) int name(int times)
        #define LOCAL(name) static int name(void)
        #define SYSCALL(name) long sys_##name(void)
        VERB(blink);
        int hide(void); int close(void);
        //- lib/verbs.c
        #include \"verbs.h\"
        VERB(blink) { }
        LOCAL(hide) { }
        SYSCALL(close) { }
        //- app/main.c
        #include \"../lib/verbs.h\"
        int main(void) { blink(3); hide(); close(); }",
    );
    assert_eq!(Vec::from_iter(repo.callees("main")), ["blink"]);
}

#[test]
fn macros_that_grow_without_end_are_left_unexpanded() {
    let doubling: String =
        (1..40).map(|n| format!("#define M{n}(x) M{0}(x x x x x x) M{0}(x x x x x x)\n", n - 1)).collect();
    let repo = Repo::new(&format!("//- a.c\n#define M0(x) M0(x)\n{doubling}M39(a);\nint last(void) {{}}"));
    assert_eq!(repo.symbol("last").line, 42);
}

#[test]
fn a_macro_in_lower_case_before_a_type_is_not_that_type() {
    check_calls(
        "//- a.c
        typedef struct { int level; packer run; } config;
        int fast(void) {}
        local const config table[] = { { 1, fast } };",
        "config.run ~> fast",
    );
}
