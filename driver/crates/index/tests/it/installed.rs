//! Types pass through installed packages, which get no nodes, and an install is an edit like any other.

use std::fs;
use std::os::unix::fs::symlink;

use graphify_index::{Kind, Refresh};

use crate::repo::Repo;

const KITE: (&str, &str) = ("kite.ts", "export class Kite {\n  launch() {}\n}\n");
const FIELD: (&str, &str) = (
    "field.ts",
    "import { summon } from 'shelf';\nimport { Kite } from './kite';\nexport function fly() {\n  summon(Kite).launch();\n}\n",
);
const SUMMON: &str = "export declare function summon<T>(kind: new () => T): T;\n";
const FLY: [&str; 1] = ["fly field.ts:4"];
const SITE: &str = "env3/lib/python3.12/site-packages";

fn resolved_by_refresh(repo: &Repo) -> usize {
    match repo.refresh() {
        Refresh::Updated(update) => update.files_resolved,
        other => panic!("{other:?}"),
    }
}

#[test]
fn an_install_an_upgrade_and_a_removal_resolve_only_the_files_that_asked() {
    let repo = Repo::built(&[KITE, FIELD, (".gitignore", "node_modules\n")]);
    assert!(repo.callers("launch").is_empty());

    repo.write("node_modules/shelf/index.d.ts", SUMMON);
    assert_eq!(resolved_by_refresh(&repo), 1);
    assert_eq!(repo.callers("launch"), FLY);
    assert_eq!(repo.indexed(), ["field.ts", "kite.ts"]);

    repo.write("node_modules/other/index.d.ts", SUMMON);
    repo.write("node_modules/shelf/index.d.ts", SUMMON);
    assert_eq!(repo.refresh(), Refresh::Unchanged);

    repo.write("node_modules/shelf/index.d.ts", "export declare function summon(kind: any): any;\n");
    assert_eq!(resolved_by_refresh(&repo), 1);
    assert!(repo.callers("launch").is_empty());

    repo.write("node_modules/@types/shelf/index.d.ts", SUMMON);
    fs::remove_dir_all(repo.path("node_modules/shelf")).unwrap();
    repo.refresh();
    assert_eq!(repo.callers("launch"), FLY);
}

#[test]
fn a_package_is_read_for_a_member_once_the_repo_defines_its_name() {
    let repo = Repo::built(&[("kite.ts", "export class Kite {}\n"), FIELD, ("node_modules/shelf/index.d.ts", SUMMON)]);
    assert!(repo.graph().probes().unwrap().iter().all(|probe| !probe.path.contains("shelf")));
    repo.write(KITE.0, KITE.1);
    repo.refresh();
    assert_eq!(repo.callers("launch"), FLY);
}

#[test]
fn pnpm_links_lead_to_a_package_and_from_there_to_its_own_dependencies() {
    let exports =
        r#"{ "exports": { ".": { "import": { "types": "./esm/main.d.mts", "default": "./esm/main.mjs" } } } }"#;
    let repo = Repo::new(&[
        KITE,
        FIELD,
        ("node_modules/.pnpm/shelf@1/node_modules/shelf/package.json", exports),
        ("node_modules/.pnpm/shelf@1/node_modules/shelf/esm/main.d.mts", "export * from 'core/parts/make.js';\n"),
        ("node_modules/.pnpm/core@2/node_modules/core/parts/make.d.ts", SUMMON),
    ]);
    symlink(".pnpm/shelf@1/node_modules/shelf", repo.path("node_modules/shelf")).unwrap();
    symlink("../../core@2/node_modules/core", repo.path("node_modules/.pnpm/shelf@1/node_modules/core")).unwrap();
    repo.build();
    assert_eq!(repo.callers("launch"), FLY);
}

#[test]
fn a_link_out_of_the_folder_is_not_followed() {
    let outside = Repo::new(&[("node_modules/shelf/index.d.ts", SUMMON)]);
    let repo = Repo::new(&[KITE, FIELD, ("node_modules/.keep", "")]);
    symlink(outside.path("node_modules/shelf"), repo.path("node_modules/shelf")).unwrap();
    repo.build();
    assert!(repo.callers("launch").is_empty());
}

#[test]
fn a_stub_package_comes_before_the_source_and_submodules_are_found() {
    let main = "import box\nclass Pear:\n    def weigh(self): ...\ndef sell():\n    box.core.obtain(Pear).weigh()\n";
    let repo = Repo::built(&[
        ("main.py", main),
        ("env3/pyvenv.cfg", ""),
        (&format!("{SITE}/box/__init__.py"), "from . import core\n"),
        (&format!("{SITE}/box/core.py"), "def obtain(kind): ...\n"),
    ]);
    assert!(repo.callers("weigh").is_empty());
    repo.write(&format!("{SITE}/box-stubs/__init__.pyi"), "from . import core as core\n");
    repo.write(&format!("{SITE}/box-stubs/core.pyi"), "def obtain[T](kind: type[T]) -> T: ...\n");
    repo.refresh();
    assert_eq!(repo.callers("weigh"), ["sell main.py:5"]);
}

#[test]
fn an_installed_framework_is_still_known_by_its_path() {
    let app = "from flask import Flask\napp = Flask('a')\n@app.get('/pets')\ndef pets(): ...\n";
    let flask = "class Flask:\n    def get(self, rule): ...\n";
    let repo = Repo::built(&[("app.py", app), ("env3/pyvenv.cfg", ""), (&format!("{SITE}/flask/__init__.py"), flask)]);
    assert_eq!(repo.graph().nodes_named("GET /pets").unwrap()[0].kind, Kind::Route);
    assert_eq!(repo.callers("pets"), ["GET /pets app.py:4"]);
}

#[test]
fn a_member_that_a_package_declares_stays_a_possible_call_of_an_override() {
    let app =
        "from box import current, Base\nclass Own(Base):\n    def save(self): ...\ndef run():\n    current().save()\n";
    let package = "class Base:\n    def save(self): ...\ndef current() -> Base: ...\n";
    let repo = Repo::built(&[("app.py", app), ("env3/pyvenv.cfg", ""), (&format!("{SITE}/box.py"), package)]);
    let graph = repo.graph();
    assert_eq!(graph.summary().call_sites.unknown, 0);
    assert_eq!(graph.possible_callers(&crate::repo::node(&graph, "save"), 5).unwrap().total, 1);
}

#[test]
fn an_ignored_go_vendor_folder_gives_the_types_of_all_files_of_a_package() {
    let main = "package main\nimport \"example.com/bag\"\ntype Pear struct{}\nfunc (Pear) Weigh() {}\n\
        func sell() {\n\tbag.Of(Pear{}).Top().Weigh()\n}\n";
    let repo = Repo::built(&[
        ("go.mod", "module shop\n"),
        (".gitignore", "vendor/\n"),
        ("main.go", main),
        ("vendor/example.com/bag/a.go", "package bag\ntype Bag[T any] struct{ item T }\n"),
        ("vendor/example.com/bag/b.go", "package bag\nfunc Of[T any](item T) *Bag[T] { return nil }\n"),
        ("vendor/example.com/bag/c.go", "package bag\nfunc (b *Bag[T]) Top() T { return b.item }\n"),
    ]);
    assert_eq!(repo.callers("Weigh"), ["sell main.go:6"]);
    assert_eq!(repo.indexed(), ["main.go"]);
}

#[test]
fn composer_loads_functions_and_the_bases_of_a_class() {
    let record = r#"{"packages": [{"name": "a/box", "install-path": "../a/box",
        "autoload": {"psr-4": {"Box\\": "src"}, "files": ["helpers.php"]}}]}"#;
    let take = "<?php\nnamespace Box\\Parts;\nclass Base {\n/**\n * @template T\n * @param class-string<T> $kind\n \
        * @return T\n */\nfunction take($kind) {}\n}\n";
    let repo = Repo::built(&[
        ("composer.json", "{}"),
        (".gitignore", "vendor/\n"),
        (
            "main.php",
            "<?php\nclass Pear { function weigh() {} }\nfunction sell() {\n  box()->take(Pear::class)->weigh();\n}\n",
        ),
        ("vendor/composer/installed.json", record),
        ("vendor/a/box/helpers.php", "<?php\nfunction box(): \\Box\\Crate {}\n"),
        ("vendor/a/box/src/Crate.php", "<?php\nnamespace Box;\nuse Box\\Parts\\Base;\nclass Crate extends Base {}\n"),
        ("vendor/a/box/src/Parts/Base.php", take),
    ]);
    assert_eq!(repo.callers("weigh"), ["sell main.php:4"]);
}
