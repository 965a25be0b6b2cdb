//! Random source files that draw their names from small pools, so that edits keep changing what the others mean.

use std::collections::BTreeMap;

use fastrand::Rng;

pub type Files = BTreeMap<String, String>;

/// A sort of repo.
#[derive(Clone, Copy)]
pub struct Sort {
    /// Gives a path and a text.
    pub file: fn(&mut Rng) -> (String, String),
    /// The files that every such repo starts with.
    fixed: fn() -> Files,
    draws: usize,
}

impl Sort {
    pub const LIBRARIES: Self = Self { file: library_or_package, fixed: libraries, draws: 90 };
    pub const APPLICATION: Self = Self { file: application_file, fixed: application, draws: 20 };
    pub const BARRELS: Self = Self { file: barrel_file, fixed: barrels, draws: 150 };

    pub fn tree(self, rng: &mut Rng) -> Files {
        (0..self.draws).map(|_| (self.file)(rng)).chain((self.fixed)()).collect()
    }
}

const MODULES: usize = 7;
/// More than a search follows by itself.
const BARRELLED: usize = 20;

fn rust_crate(modules: usize) -> Files {
    let library = (0..modules).map(|m| format!("pub mod m{m};\n")).collect();
    Files::from([("Cargo.toml".into(), "[package]\nname = \"sample\"\n".into()), ("src/lib.rs".into(), library)])
}

fn libraries() -> Files {
    let mut files = rust_crate(MODULES);
    files.insert(".venv/pyvenv.cfg".into(), "version = 3.12\n".into());
    files.insert(".gitignore".into(), "node_modules\n.venv\n".into());
    files
}

fn library_or_package(rng: &mut Rng) -> (String, String) {
    if rng.u8(..5) == 0 { installed_package(rng) } else { library_file(rng) }
}

/// A module that defines, imports, extends and calls, in one of six languages.
fn library_file(rng: &mut Rng) -> (String, String) {
    let language = rng.usize(..6);
    let mut text = String::new();
    for _ in 0..rng.usize(3..12) {
        let (m, a, b) = (rng.usize(..MODULES), rng.usize(..4), rng.usize(..4));
        let choices = match language {
            0 => [
                format!("from m{m} import f{a}, C{b}\n"),
                format!("from m{m} import *\n"),
                format!("def f{a}():\n    return f{b}()\n"),
                format!("def f{a}():\n    return C{b}()\n"),
                format!("class C{a}(C{b}):\n    def run{b}(self):\n        self.run{a}()\n"),
                format!(
                    "from p{b} import make\ndef use{a}(x):\n    f{a}().run{b}()\n    x.run{a}()\n    make(C{a}).run{b}()\n"
                ),
            ],
            1 => [
                format!("import {{ f{a}, C{b} }} from './m{m}';\n"),
                format!("export * from './m{m}';\n"),
                format!("export function f{a}() {{ return f{b}(); }}\n"),
                format!("export function f{a}() {{ return new C{b}(); }}\n"),
                format!("export class C{a} extends C{b} {{ run{b}() {{ this.run{a}(); }} }}\n"),
                format!(
                    "import {{ make }} from 'p{b}';\nfunction use{a}(x) {{ f{a}().run{b}(); x.run{a}(); make(C{a}).run{b}(); }}\n"
                ),
            ],
            2 => [
                format!("type C{a} struct {{ C{b} }}\n"),
                format!("type I{a} interface {{ run{b}() }}\n"),
                format!("func f{a}() C{b} {{ return f{b}() }}\n"),
                format!("func (c C{a}) run{b}() {{ c.run{a}() }}\n"),
                format!("var v{a} = f{b}()\n"),
                format!("func use{a}(x I{b}) {{ v{a}.run{b}(); x.run{a}() }}\n"),
            ],
            3 => [
                format!("import static p.C{a}.*;\n"),
                format!("class C{a} extends C{b} {{ void run{b}() {{ run{a}(); }} }}\n"),
                format!("class C{a} {{ static C{b} f{b}() {{ return new C{b}(); }} }}\n"),
                format!("class C{a} implements I{b} {{ void run{b}(int x) {{ }} }}\n"),
                format!("interface I{a} {{ void run{b}(); }}\n"),
                format!("class Use{m} {{ void use(C{a} x) {{ f{a}().run{b}(); x.run{a}(1); }} }}\n"),
            ],
            4 => [
                format!("#include \"m{m}.h\"\n"),
                format!("#define f{a}() f{b}()\n"),
                format!("int f{a}(void);\n"),
                format!("int f{a}(void) {{ return f{b}(); }}\n"),
                format!("static int f{a}(void) {{ return f{b}(); }}\n"),
                format!("void use{a}(struct s *x) {{ f{a}(); x->f{b}(); }}\n"),
            ],
            _ => [
                format!("use crate::m{m}::{{f{a}, C{b}}};\n"),
                format!("pub use crate::m{m}::*;\n"),
                format!("pub fn f{a}() -> C{b} {{ f{b}() }}\n"),
                format!("pub struct C{a};\n"),
                format!("impl C{a} {{ pub fn run{b}(&self) {{ self.run{a}() }} }}\n"),
                format!("fn use{a}() {{ f{a}().run{b}(); }}\n"),
            ],
        };
        text += &choices[rng.usize(..choices.len())];
    }
    let module = rng.usize(..MODULES);
    match language {
        0 => (format!("m{module}.py"), text),
        1 => (format!("m{module}.ts"), text),
        2 => (format!("m{module}.go"), format!("package p\n{text}")),
        3 => (format!("p/M{module}.java"), format!("package p;\n{text}")),
        4 => (format!("m{module}.{}", if rng.bool() { "c" } else { "h" }), text),
        _ => (format!("src/m{module}.rs"), text),
    }
}

/// A version of an installed package, whose `make` gives an instance of its argument or does not say what it gives.
fn installed_package(rng: &mut Rng) -> (String, String) {
    let (package, result) = (rng.usize(..4), if rng.bool() { "T" } else { "Other" });
    match rng.bool() {
        true => (
            format!("node_modules/p{package}/index.d.ts"),
            format!("export function make<T>(kind: new () => T): {result};\n"),
        ),
        false => (
            format!(".venv/lib/python3.12/site-packages/p{package}.py"),
            format!("def make[T](kind: type[T]) -> {result}: ...\n"),
        ),
    }
}

fn application() -> Files {
    Files::from([("app.py".into(), "from flask import Flask\napp = Flask(__name__)\n".into())])
}

/// A module that passes objects to untyped parameters, serves routes and makes requests, some through a wrapper.
fn application_file(rng: &mut Rng) -> (String, String) {
    let mut text = String::from("import requests\nfrom flask import Blueprint\nfrom app import app\n");
    text += &format!("PREFIX = '/p{}'\npages = Blueprint('pages', __name__)\n", rng.usize(..2));
    for _ in 0..rng.usize(4..14) {
        let (m, a, b) = (rng.usize(..MODULES), rng.usize(..3), rng.usize(..3));
        let choices = [
            format!("class C{a}:\n    def run(self): pass\n"),
            format!("def take{a}(row):\n    row.run()\n"),
            format!("import m{m}\ndef take{a}(row):\n    m{m}.take{b}(row)\n"),
            format!("import m{m}\nclass D{a}:\n    def run(self): pass\ndef give{a}():\n    m{m}.take{b}(D{a}())\n"),
            format!("import m{m}\ndef hand{a}():\n    take{b}(m{m}.C{a}())\n"),
            format!(
                "class Holder:\n    def __init__(self, row):\n        self.row = row\n    def go{a}(self):\n        self.row.run()\n"
            ),
            format!("import m{m}\ndef hold{a}():\n    m{m}.Holder(C{b}())\n"),
            format!("@app.get('/r{a}/<key>')\ndef show{b}(key): pass\n"),
            format!("@pages.get('/r{a}/new')\ndef new{b}(): pass\n"),
            format!("import m{m}\napp.register_blueprint(m{m}.pages, url_prefix=PREFIX)\n"),
            format!("def ask{a}(key):\n    requests.get(f'/r{b}/{{key}}')\n"),
            format!("import m{m}\ndef open{a}():\n    requests.get(m{m}.PREFIX + '/r{b}/new')\n"),
            "def send(url):\n    requests.get(url)\n".to_owned(),
            format!("import m{m}\ndef call{a}():\n    m{m}.send('/r{b}/new')\n"),
        ];
        text += &choices[rng.usize(..choices.len())];
    }
    (format!("m{}.py", rng.usize(..MODULES)), text)
}

fn barrels() -> Files {
    let all = |line: &str| (0..BARRELLED).map(|m| line.replace('@', &m.to_string())).collect::<String>();
    let mut files = rust_crate(BARRELLED);
    files.entry("src/lib.rs".into()).or_default().push_str(&all("pub use m@::*;\n"));
    files.insert("barrel.py".into(), all("from m@ import *\n"));
    files.insert("barrel.ts".into(), all("export * from './m@';\n"));
    files.insert("barrel.dart".into(), all("export 'm@.dart';\n"));
    files.insert("barrel.h".into(), all("#include \"m@.h\"\n"));
    files
}

/// A module behind a barrel, which defines a function or two, calls others through the barrel, and may export a module
/// that is behind none.
fn barrel_file(rng: &mut Rng) -> (String, String) {
    let (module, further) = (rng.usize(..BARRELLED + 3), BARRELLED + rng.usize(..3));
    let languages = [
        ("m@.py", ["from barrel import *\n", "from m@ import *\n", "def f@(): pass\n", "def use():\n    f@()\n"]),
        (
            "m@.ts",
            [
                "import * as all from './barrel';\n",
                "export * from './m@';\n",
                "export function f@() {}\n",
                "function use() { all.f@(); }\n",
            ],
        ),
        ("src/m@.rs", ["use crate::*;\n", "pub use crate::m@::*;\n", "pub fn f@() {}\n", "fn user() { f@(); }\n"]),
        ("m@.dart", ["import 'barrel.dart';\n", "export 'm@.dart';\n", "void f@() {}\n", "void _use() { f@(); }\n"]),
        (
            "m@.h",
            [
                "#include \"barrel.h\"\n",
                "#include \"m@.h\"\n",
                "static void f@(void) {}\n",
                "static void use(void) { f@(); }\n",
            ],
        ),
    ];
    let (path, [import, export, definition, call]) = languages[rng.usize(..languages.len())];
    let with = |line: &str, number: usize| line.replace('@', &number.to_string());
    let mut text = import.to_owned();
    if rng.u8(..4) == 0 {
        text += &with(export, further);
    }
    for _ in 0..rng.usize(..3) {
        text += &with(definition, rng.usize(..12));
    }
    (with(path, module), text + &with(call, rng.usize(..12)))
}
