//! Several repos in one folder, as one graph.

use std::process::Command;

use serde_json::{Value, json};

use crate::repo::{Repo, column};

type Files<'a> = &'a [(&'a str, &'a str)];

const LEDGER: Files = &[
    ("lib/pyproject.toml", "[project]\nname = \"Acme_Ledger\"\n"),
    ("lib/src/ledger/__init__.py", "def post(row):\n    pass\n\n\ndef spare():\n    pass\n"),
    ("other/pyproject.toml", "[project]\nname = \"mail\"\n"),
    ("other/ledger.py", "def post(row):\n    pass\n"),
    ("app/pyproject.toml", "[project]\nname = \"app\"\ndependencies = [\"acme-ledger>=1\"]\n"),
    ("app/main.py", "from ledger import post\n\n\ndef pay():\n    post(1)\n"),
    ("app/tests/test_main.py", "from main import pay\n\n\ndef test_pay():\n    pay()\n"),
];
const POST: &str = "lib/src/ledger/__init__.py::post";

/// A folder in which each directory is a repo with one commit, and has been built.
fn folder(files: Files) -> Repo {
    let folder = Repo::new(files);
    for repo in std::fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().path()) {
        for arguments in [&["init", "-q"][..], &["add", "."], &["commit", "-qm", "first"]] {
            let mut git = Command::new("git");
            git.args(["-c", "user.name=test", "-c", "user.email=test@example.test", "-c", "commit.gpgsign=false"]);
            assert!(git.args(arguments).current_dir(&repo).status().unwrap().success());
        }
    }
    let built = folder.json(&["build", "--all"]);
    assert!(built["files"].as_u64() > Some(1), "{built}");
    folder
}

fn call_sites(folder: &Repo, name: &str) -> Vec<String> {
    column(&folder.json(&["explain", name, "--all"])["callers"], "site").into_iter().map(str::to_owned).collect()
}

/// `lib` and `other` have the same code, and `app` calls `post` on line 4 of `caller`. Only `lib` is required.
#[track_caller]
fn assert_joined(manifest: (&str, &str), code: (&str, &str), user: (&str, &str), caller: (&str, &str)) {
    let mut files =
        vec![(format!("app/{}", user.0), user.1.to_owned()), (format!("app/{}", caller.0), caller.1.to_owned())];
    for (repo, name) in [("lib", "ledger"), ("other", "mail")] {
        files.push((format!("{repo}/{}", manifest.0.replace("NAME", name)), manifest.1.replace("NAME", name)));
        files.push((format!("{repo}/{}", code.0), code.1.to_owned()));
    }
    let folder = folder(&files.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect::<Vec<_>>());
    assert_eq!(call_sites(&folder, &format!("lib/{}::post", code.0)), [format!("app/{}:4", caller.0)], "{}", user.1);
    assert_eq!(call_sites(&folder, &format!("other/{}::post", code.0)), [""; 0]);
}

#[test]
fn python_joins_by_any_list_of_requirements() {
    let (code, caller) =
        (("books.py", "def post(): ...\n"), ("main.py", "import books\n\ndef pay():\n    books.post()\n"));
    let setup = ("setup.py", "from setuptools import setup\nsetup(\n    name='NAME',\n)\n");
    assert_joined(setup, code, ("requirements.txt", "# mail\nLedger[fast]==2\n"), caller);
    assert_joined(setup, code, ("requirements/dev.in", "-e ../../lib\n"), caller);
    assert_joined(
        ("setup.cfg", "[metadata]\nname = NAME\n"),
        code,
        ("setup.py", "setup(install_requires=[\n  'ledger>1',\n])\n"),
        caller,
    );
}

#[test]
fn npm_joins_by_a_range_and_by_a_path() {
    let manifest = ("package.json", r#"{"name": "@acme/NAME", "version": "1.2.0", "main": "dist/index.js"}"#);
    let code = ("src/index.ts", "export class Book {\n  post() {}\n}\n");
    let caller =
        ("main.ts", "import { Book } from '@acme/ledger';\n\nexport function pay(book: Book) {\n  book.post();\n}\n");
    assert_joined(manifest, code, ("package.json", r#"{"dependencies": {"@acme/ledger": "^1.0.0"}}"#), caller);
    assert_joined(manifest, code, ("package.json", r#"{"dependencies": {"@acme/ledger": "file:../lib"}}"#), caller);
}

#[test]
fn cargo_joins_by_a_version_and_by_a_path() {
    let manifest = ("Cargo.toml", "[package]\nname = \"acme-NAME\"\nedition = \"2021\"\n");
    let (code, caller) = (
        ("src/lib.rs", "pub fn post() {}\n"),
        ("src/main.rs", "use acme_ledger::post;\n\nfn main() {\n    post();\n}\n"),
    );
    for source in ["\"1\"", "{ path = \"../lib\" }"] {
        let user = format!("[package]\nname = \"app\"\nedition = \"2021\"\n[dependencies]\nacme-ledger = {source}\n");
        assert_joined(manifest, code, ("Cargo.toml", &user), caller);
    }
}

#[test]
fn go_joins_by_a_requirement() {
    assert_joined(
        ("go.mod", "module example.com/NAME\n"),
        ("book/book.go", "package book\nfunc Post() {}\n"),
        ("go.mod", "module app\nrequire (\n\texample.com/ledger v1.0.0 // pinned\n)\n"),
        ("main.go", "package main\nimport \"example.com/ledger/book\"\nfunc main() {\n\tbook.Post()\n}\n"),
    );
}

#[test]
fn maven_and_gradle_join_by_coordinates() {
    let code = ("src/main/java/acme/Book.java", "package acme;\npublic class Book { public void post() {} }\n");
    let caller = (
        "src/main/java/app/Main.java",
        "package app;\nimport acme.Book;\nclass Main { void pay(Book book) {\n  book.post();\n} }\n",
    );
    let pom = "<project><parent><groupId>com.acme</groupId><artifactId>all</artifactId></parent><artifactId>NAME</artifactId></project>";
    let user = "<project><groupId>com.acme</groupId><artifactId>app</artifactId><dependencies>\n\
        <!-- <dependency><groupId>com.acme</groupId><artifactId>mail</artifactId></dependency> -->\n\
        <dependency><groupId>${project.groupId}</groupId><artifactId>ledger</artifactId></dependency></dependencies></project>";
    assert_joined(("pom.xml", pom), code, ("pom.xml", user), caller);
    let gradle = ("build.gradle.kts", "group = \"com.acme\"\npublishing {\n  artifactId = \"NAME\"\n}\n");
    assert_joined(
        gradle,
        code,
        ("build.gradle", "dependencies {\n  implementation 'com.acme:ledger:1.0'\n}\n"),
        caller,
    );
}

#[test]
fn composer_joins_by_a_requirement() {
    assert_joined(
        ("composer.json", r#"{"name": "acme/NAME"}"#),
        ("src/Book.php", "<?php\nnamespace Acme;\nclass Book { function post() {} }\n"),
        ("composer.json", r#"{"require": {"acme/ledger": "^1"}}"#),
        ("main.php", "<?php\nuse Acme\\Book;\nfunction pay(Book $book) {\n  $book->post();\n}\n"),
    );
}

#[test]
fn gems_join_by_a_gemfile() {
    assert_joined(
        ("NAME.gemspec", "Gem::Specification.new do |spec|\n  spec.name = 'NAME'\nend\n"),
        ("lib/book.rb", "class Book\n  def post; end\nend\n"),
        ("Gemfile", "source 'https://gems.example.test'\ngem \"ledger\", \"~> 1\"\n# gem 'mail'\n"),
        ("main.rb", "require 'book'\n\ndef pay\n  Book.new.post\nend\n"),
    );
}

#[test]
fn dotnet_joins_by_a_package_and_by_a_project() {
    let manifest =
        ("NAME.csproj", "<Project><PropertyGroup><PackageId>Acme.NAME</PackageId></PropertyGroup></Project>");
    let code = ("Book.cs", "namespace Acme;\npublic class Book { public void Post() {} }\n");
    let caller = ("Main.cs", "using Acme;\n\nclass Main { void Pay(Book book) {\n  book.Post();\n} }\n");
    for reference in [
        r#"<PackageReference Include="Acme.Ledger" Version="1" />"#,
        r#"<ProjectReference Include="..\lib\ledger.csproj" />"#,
    ] {
        assert_joined(
            manifest,
            code,
            ("app.csproj", &format!("<Project><ItemGroup>{reference}</ItemGroup></Project>")),
            caller,
        );
    }
}

#[test]
fn an_edit_or_a_new_requirement_is_seen_by_the_next_query_and_equals_a_cold_build() {
    let folder = folder(LEDGER);
    assert_eq!(call_sites(&folder, POST), ["app/main.py:5"]);
    folder.write("app/refund.py", "import ledger\nledger.post(2)\n");
    assert_eq!(call_sites(&folder, POST), ["app/refund.py:2", "app/main.py:5"]);
    folder.write("app/pyproject.toml", "[project]\nname = \"app\"\n");
    assert_eq!(call_sites(&folder, POST), [""; 0]);
    folder.write("app/requirements.txt", "mail\n");
    assert_eq!(call_sites(&folder, "other/ledger.py::post"), ["app/main.py:5", "app/refund.py:2"]);

    let export = |arguments: &[&str]| {
        std::fs::read(folder.path().join(folder.json(arguments)["graph"].as_str().unwrap())).unwrap()
    };
    assert!(export(&["build", "--all"]) == export(&["build", "--all", "--full"]));
}

#[test]
fn impact_names_what_a_library_broke_in_its_users_and_their_tests() {
    let folder = folder(LEDGER);
    folder.write("lib/src/ledger/__init__.py", "def post(row, day):\n    pass\n\n\ndef spare():\n    pass\n");
    let impact = folder.json(&["impact", "--all"]);
    assert_eq!(column(&impact["broken"], "site"), ["app/main.py:5"]);
    assert_eq!(column(&impact["tests"]["nearest"], "symbol"), ["test_pay"]);
    assert_eq!(column(&impact["tests"]["commands"], "dir"), ["app"]);

    let alone = folder.json(&["impact", "--repo", "lib"]);
    assert_eq!((&alone["broken"], &alone["may_be_broken"]), (&json!([]), &json!(true)));
    assert_eq!(alone["siblings"], json!([{"repo": "app", "uses": 2, "broken": 1}]));
}

#[test]
fn a_rename_breaks_a_call_that_only_an_installed_package_leads_to() {
    let folder = folder(&[
        ("app/.gitignore", "node_modules\n"),
        ("app/node_modules/shelf/index.d.ts", "export function summon<T>(kind: new () => T): T;\n"),
        ("app/kite.ts", "export class Kite {\n  launch() {}\n}\n"),
        ("app/fly.ts", "import { summon } from 'shelf';\nimport { Kite } from './kite';\nsummon(Kite).launch();\n"),
    ]);
    folder.write("app/kite.ts", "export class Kite {\n  release() {}\n}\n");
    for scope in [&["--all"][..], &["--repo", "app"]] {
        assert_eq!(column(&folder.json(&[&["impact"], scope].concat())["broken"], "site"), ["app/fly.ts:3"]);
    }
}

#[test]
fn an_answer_about_one_repo_counts_its_siblings() {
    let folder = folder(LEDGER);
    let used = folder.json(&["explain", "post", "--repo", "lib"]);
    assert_eq!((&used["usage"], &used["siblings"]), (&json!("used"), &json!([{"repo": "app", "uses": 2}])));
    assert_eq!(folder.json(&["explain", "spare", "--repo", "lib"])["usage"], "unused");
    assert_eq!(folder.json(&["explain", "post", "--repo", "other"])["siblings"], Value::Null);
    let unused = folder.text(&["map", "--show", "unused", "--repo", "lib"]);
    assert!(unused.contains("spare") && !unused.contains("post"), "{unused}");

    let inside =
        folder.command(&["explain", "pay", "--all", "--json"]).current_dir(folder.path().join("app")).output().unwrap();
    let inside: Value = serde_json::from_slice(&inside.stdout).unwrap();
    assert_eq!(column(&inside["callees"], "at"), ["../lib/src/ledger/__init__.py:1-2"]);
}

#[test]
fn all_is_the_default_only_in_a_folder_without_source_of_its_own() {
    let folder = folder(LEDGER);
    assert_eq!(folder.json(&["path", "test_pay", POST])["hops"], 2);
    assert!(column(&folder.json(&["find", "pay", "--mode", "name"])["results"], "at")[0].starts_with("app/main.py"));
    folder.write("tool.py", "def deploy():\n    pass\n");
    assert_eq!(folder.json(&["build"])["files"], 1);
    assert_eq!(folder.json(&["explain", "deploy", "--all"])["found"], true);
}

#[test]
fn a_request_goes_to_a_siblings_route_unless_its_own_repo_serves_it() {
    let server = "from flask import Flask\napp = Flask('a')\n@app.get('/orders/<id>')\ndef show(id): ...\n";
    let client = "import requests\ndef load(id):\n    requests.get(f'http://orders/orders/{id}')\n";
    let both = format!("{}{client}", server.replace("show", "own"));
    let folder = folder(&[("orders/app.py", server), ("web/client.py", client)]);
    assert_eq!(folder.json(&["path", "load", "show"])["kind"], "call_chain");

    folder.write("orders/app.py", &server.replace("/orders/", "/sales/"));
    assert_eq!(column(&folder.json(&["impact"])["broken"], "site"), ["web/client.py:3"]);

    folder.write("orders/app.py", server);
    folder.write("web/client.py", &both);
    assert_eq!(folder.json(&["path", "load", "own"])["kind"], "call_chain");
    assert_ne!(folder.json(&["path", "load", "show"])["kind"], "call_chain");
}

#[test]
fn a_template_reaches_only_what_its_own_repo_registers() {
    let filter = "from flask import Flask\napp = Flask('a')\n@app.template_filter()\ndef shout(text): ...\n";
    let pages = ["app/templates/page.html", "lib/templates/page.html"].map(|path| (path, "{{ name|shout }}\n"));
    let folder = folder(&[LEDGER, &[("lib/filters.py", filter), ("app/web.py", "import flask\n")], &pages].concat());
    assert_eq!(call_sites(&folder, "shout"), ["lib/templates/page.html:1"]);
}

#[test]
fn two_repos_of_one_name_are_joined_to_nothing_and_the_build_says_so() {
    let folder = folder(LEDGER);
    folder.write("other/pyproject.toml", "[project]\nname = \"acme.ledger\"\n");
    assert!(folder.text(&["build"]).contains("lib and other are both the package acme-ledger"));
    assert_eq!(call_sites(&folder, POST), [""; 0]);
}

#[test]
fn forget_removes_every_graph_and_a_deep_build_needs_one_repo() {
    let folder = folder(LEDGER);
    assert!(folder.json(&["build", "--all", "--deep"])["error"].as_str().unwrap().contains("one repo"));
    assert_eq!(folder.json(&["forget", "--all"])["forgotten"], true);
    for directory in ["graphify-out", "app/graphify-out", "lib/graphify-out"] {
        assert!(!folder.path().join(directory).exists(), "{directory}");
    }
    assert_eq!(folder.run(&["explain", "pay"]).status.code(), Some(3));
}
