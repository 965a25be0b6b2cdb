//! What `map`, the hubs and the communities' names say of an application.

use std::fs;

use crate::repo::{Repo, column};

/// A small server, and a client whose buttons and copied editor are used far more.
fn full_stack() -> Repo {
    let settings: String = (0..40).map(|n| format!("    option{n}: int = 0\n")).collect();
    let repo = Repo::new(&[
        ("server/pyproject.toml", "[project]\nname = \"server\"\n"),
        ("server/orders.py", "class Order:\n    def total(self): pass\n    def pay(self): pass\n"),
        ("server/settings.py", &format!("class Settings:\n{settings}")),
        ("web/package.json", "{}"),
        ("web/editor/ORIGINAL-LICENSE", "Copyright someone else"),
        ("web/editor/core.ts", "export class Editor { a() {} b() {} c() {} }\n"),
    ]);
    for n in 0..4 {
        let view = format!(
            "from flask import Flask\nfrom orders import Order\napp = Flask('a')\n@app.get('/{n}')\ndef view{n}():\n    Order()\n"
        );
        repo.write(&format!("server/view{n}.py"), &view);
        repo.write(&format!("server/tests/test_{n}.py"), "from orders import Order\ndef test_it():\n    Order()\n");
        repo.write(&format!("server/locale/l{}/formats.py", char::from(b'a' + n)), "DATE = 'd'\n");
    }
    let buttons: Vec<String> = (0..12).map(|n| format!("Button{n}")).collect();
    repo.write(
        "web/ui.ts",
        &buttons.iter().map(|name| format!("export class {name} {{ show() {{}} }}\n")).collect::<String>(),
    );
    for n in 0..8 {
        let (names, uses) = (buttons.join(", "), buttons.join("(); new "));
        let imports = format!("import {{ {names} }} from './ui';\nimport {{ Editor }} from './editor/core';\n");
        repo.write(
            &format!("web/page{n}.ts"),
            &format!("{imports}export function page{n}() {{ new Editor(); new {uses}(); }}\n"),
        );
    }
    repo
}

#[test]
fn each_part_has_its_share_and_copied_code_has_none() {
    let repo = full_stack();
    let built = repo.json(&["build"]);
    let hubs = column(&built["god_nodes"], "symbol");
    assert!(hubs.contains(&"Order") && hubs.contains(&"Button0") && !hubs.contains(&"Editor"), "{hubs:?}");
    let map = repo.json(&["map"]);
    assert_eq!(column(&map["top"], "symbol")[..2], ["Order", "Button0"]);
    assert!(!repo.text(&["map"]).contains("Editor") && repo.text(&["map", "web/editor"]).contains("Editor"));
}

#[test]
fn a_community_is_named_after_its_code_and_holds_one_role() {
    let repo = full_stack();
    repo.run(&["build"]);
    let name = |symbol| repo.json(&["explain", symbol])["community_name"].as_str().unwrap().to_owned();
    assert!(name("Order").starts_with("server: Order"), "{}", name("Order"));
    assert!(name("test_it").starts_with("server/tests"), "{}", name("test_it"));
    assert_eq!(name("Editor"), "vendored: web/editor");
    assert_eq!(name("DATE"), "locales: server/locale");
}

#[test]
fn a_repo_that_is_a_package_follows_its_folder_s_name() {
    let user = "from shop.tax import rate\ndef total():\n    rate()\n";
    let repo = Repo::new(&[("shop/__init__.py", ""), ("shop/tax.py", "def rate(): pass\n"), ("shop/cart.py", user)]);
    repo.run(&["build", "--repo", "shop"]);
    let callers = |folder| repo.json(&["explain", "rate", "--repo", folder])["callers"].as_array().unwrap().len();
    assert_eq!(callers("shop"), 1);
    fs::rename(repo.path().join("shop"), repo.path().join("store")).unwrap();
    assert_eq!(callers("store"), 0);
}
