//! Routes as names in every tool.

use serde_json::json;

use crate::repo::{Repo, column};

const APP: &str = r#"import os.path
from flask import Flask
app = Flask(__name__)
class Pet:
    def __init__(self):
        self.nick = ""
def store(pet: Pet):
    pet.nick = os.path.basename("a")
@app.post("/owners/<int:owner_id>/pets/new")
def add_pet(owner_id):
    store(Pet())
@app.get("/owners/<name>")
def owner(name): pass
@app.get("/owners/me")
def myself(): pass
"#;
const CLIENT: &str = "import requests\ndef adopt(n):\n    requests.post(f\"http://localhost/owners/{n}/pets/new\")\n";
const PAGE: &str =
    "<form action=\"/owners/{{ owner.id }}/pets/new\">\n<a href=\"/vets/pets/new\">new</a>\n{{ store(pet) }}\n";

fn clinic() -> Repo {
    Repo::committed(&[("app.py", APP), ("client.py", CLIENT), ("templates/pet.html", PAGE)])
}

#[test]
fn a_route_is_found_by_any_spelling_and_by_a_real_url() {
    let repo = clinic();
    let adding = "POST /owners/{owner_id}/pets/new";
    for (name, route) in [
        (adding, adding),
        ("post /owners/:id/pets/new/", adding),
        ("POST /owners/<int:pk>/pets/new", adding),
        ("POST https://example.com/owners/7/pets/new?next=/a#top", adding),
        ("POST /owners/7/pets/new HTTP/1.1", adding),
        ("/owners/[id]/pets/new", adding),
        ("app.py::POST /owners/{owner_id}/pets/new", adding),
        ("app.py:10-10", adding),
        ("GET /owners/me", "GET /owners/me"),
        ("GET /owners/ann", "GET /owners/{name}"),
        ("GET /owners/{id}", "GET /owners/{name}"),
    ] {
        let reply = repo.json(&["explain", name]);
        assert_eq!((&reply["symbol"], reply.get("partial")), (&json!(route), None), "{name}: {reply}");
    }
}

#[test]
fn a_request_that_no_route_serves_is_not_taken_for_another() {
    let repo = clinic();
    let miss = repo.json(&["explain", "DELETE /owners/7/pets/new"]);
    assert_eq!(
        (&miss["found"], &miss["suggestions"][0]["symbol"]),
        (&json!(false), &json!("POST /owners/{owner_id}/pets/new"))
    );
    assert_eq!(repo.json(&["explain", "GET /nowhere/store"])["found"], false);
    assert_eq!(repo.json(&["explain", "POST /pets/new"])["partial"], true);
    let verified = repo.json(&["find", "`GET /owners/me` and `POST /pets/new`", "--mode", "verify"]);
    assert_eq!(column(&verified["missing"], "name"), ["POST /pets/new"]);
}

#[test]
fn find_gives_the_handler_first() {
    let found = clinic().json(&["find", "POST /owners/7/pets/new"]);
    assert_eq!(column(&found["results"], "symbol"), ["add_pet", "POST /owners/{owner_id}/pets/new"]);
}

#[test]
fn a_chain_says_where_it_goes_through_a_request() {
    let path = clinic().json(&["path", "adopt", "store"]);
    assert_eq!(column(&path["steps"], "symbol"), ["POST /owners/{owner_id}/pets/new", "add_pet", "store"]);
    assert_eq!((&path["steps"][0]["through"], path["steps"][2].get("through")), (&json!("http"), None));
}

#[test]
fn explain_names_routes_links_to_them_uses_of_fields_and_library_calls() {
    let repo = clinic();
    let handler = repo.json(&["explain", "add_pet"]);
    assert_eq!(
        (column(&handler["routes"], "symbol"), &handler["entry"]),
        (vec!["POST /owners/{owner_id}/pets/new"], &json!("route"))
    );
    let route = repo.json(&["explain", "POST /owners/7/pets/new"]);
    assert_eq!(column(&route["callers"], "symbol"), ["adopt"]);
    assert_eq!(column(&route["mentions"], "site"), ["templates/pet.html:1"]);
    assert_eq!(repo.json(&["explain", "GET /owners/me"])["usage"], "possibly_used");
    assert!(column(&repo.json(&["explain", "Pet.nick"])["references"], "site").contains(&"app.py:8"));
    assert_eq!(repo.json(&["explain", "store"])["external_calls"], json!(["os.path.basename"]));
}

#[test]
fn map_lists_routes_and_their_handlers_and_keeps_them_out_of_the_overview() {
    let repo = clinic();
    let routes = repo.json(&["map", "--show", "routes"]);
    assert_eq!(routes["routes"][0], json!({"symbol": "GET /owners/me", "at": "app.py:15-15", "handler": "myself"}));
    assert_eq!(routes["count"], 3);
    assert_eq!(column(&repo.json(&["map", "--show", "entries"])["entries"], "entry"), ["route"; 3]);
    assert!(!repo.text(&["map"]).contains("/owners") && !repo.text(&["map"]).contains("nick"));
}

#[test]
fn what_a_diff_renamed_is_found_in_templates() {
    let repo = clinic();
    repo.replace("app.py", "def store", "def keep");
    repo.replace("app.py", "store(Pet", "keep(Pet");
    let impact = repo.json(&["impact"]);
    assert_eq!((&impact["broken"], &impact["may_be_broken"]), (&json!([]), &json!(true)));
    assert_eq!(impact["mentions"], json!([{"site": "templates/pet.html:3", "code": "{{ store(pet) }}"}]));

    repo.replace("app.py", "/pets/new", "/animals");
    assert_eq!(column(&repo.json(&["impact"])["mentions"], "site"), ["templates/pet.html:3", "templates/pet.html:1"]);
}
