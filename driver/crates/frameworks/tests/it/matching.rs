//! Which route a request is led to.

use crate::app::App;

const ROUTES: &str = r#"//- server.py
from flask import Flask
app = Flask(__name__)
@app.get("/api/users/<id>")
def user(id): pass
@app.get("/api/users/me")
def me(): pass
@app.delete("/api/users/me")
def leave(): pass
@app.get("/api/users/<id>/posts")
def posts(id): pass
@app.get("/api/users/<id>/likes")
def likes(id): pass
@app.get("/users/me")
def page(): pass
@app.get("/files/<path:name>")
def file(name): pass
//- client.py
import requests
"#;

#[track_caller]
fn check(client: &str, routes: &[&str]) {
    assert_eq!(App::new(&format!("{ROUTES}{client}")).callees("go"), routes);
}

#[test]
fn the_most_specific_route_of_the_method_wins() {
    check("def go(): requests.get('/api/users/me?full=1')", &["GET /api/users/me"]);
    check("def go(): requests.delete('http://localhost:8000/api/users/me')", &["DELETE /api/users/me"]);
    check("def go(): requests.get('/api/users/7')", &["GET /api/users/{id}"]);
    check("def go(id): requests.get(f'/api/users/{id}')", &["GET /api/users/{id}"]);
    check("def go(): requests.get('/files/a/b.txt')", &["GET /files/{*name}"]);
    check("def go(): requests.post('/api/users/me')", &[]);
}

#[test]
fn an_unknown_base_may_hold_a_prefix() {
    check("def go(base, id): requests.get(base + '/users/{}/posts'.format(id))", &["GET /api/users/{id}/posts"]);
    check("def go(base): requests.get(f'{base}/users/me')", &["GET /users/me"]);
}

#[test]
fn an_unknown_version_fits_the_routes_of_one_handler() {
    let versions = "//- old.py\nfrom server import app\n@app.get('/v1/tags')\n@app.get('/v2/tags')\ndef tags(): pass\n";
    let client = format!("def go(n): requests.get(f'/v{{n}}/tags')\n{versions}");
    check(&client, &["GET /v1/tags", "GET /v2/tags"]);
}

#[test]
fn another_sites_url_leads_nowhere() {
    check("def go(): requests.get('https://api.github.com/users/me')", &[]);
    check("def go(url): requests.get(url)", &[]);
}

#[test]
fn a_url_that_is_too_little_known_is_possible() {
    let client = "def go(id, what): requests.get(f'/api/users/{id}/{what}')";
    let handlers = "GET /api/users/{id} -> user \n GET /api/users/me -> me \n DELETE /api/users/me -> leave
        GET /api/users/{id}/posts -> posts \n GET /api/users/{id}/likes -> likes \n GET /users/me -> page
        GET /files/{*name} -> file";
    let possible = "go ?> GET /api/users/{id}/posts \n go ?> GET /api/users/{id}/likes";
    crate::app::check(&format!("{ROUTES}{client}"), &format!("{handlers}\n{possible}"));
}

#[test]
fn a_wrappers_request_is_its_callers() {
    let wrappers = "BASE = '/api'
def send(method, path): return requests.request(method, BASE + path)
def get(path): return send('GET', path)
def go(): get('/users/me')
def other(): send('DELETE', '/users/me')";
    check(wrappers, &["GET /api/users/me", "get"]);
}
