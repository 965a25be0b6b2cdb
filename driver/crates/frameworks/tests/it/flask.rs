use crate::app::{App, check};
use graphify_facts::EntryPoint;

#[test]
fn a_blueprint_is_served_below_the_prefixes_that_it_is_registered_with() {
    check(
        r#"//- shop/users.py
from flask import Blueprint
users = Blueprint("users", __name__, url_prefix="/users")
@users.route("/<int:id>", methods=["GET", "PUT"])
def one(id): pass
@users.post("/")
def create(): pass
//- shop/__init__.py
import flask
from .users import users
VERSION = "v2"
def create_app():
    app, api = flask.Flask(__name__), flask.Blueprint("api", __name__)
    api.register_blueprint(users)
    app.register_blueprint(api, url_prefix=f"/api/{VERSION}")
    return app
//- tests/test_users.py
from flask import url_for
from shop import create_app
def test_one():
    create_app().test_client().put("/api/v2/users/%d" % 7)
def test_named():
    create_app().test_client().post(url_for("api.users.create"))"#,
        "GET /api/v2/users/{id} -> one
        PUT /api/v2/users/{id} -> one
        POST /api/v2/users/ -> create
        test_one -> PUT /api/v2/users/{id}
        test_named -> POST /api/v2/users/",
    );
}

#[test]
fn a_view_class_serves_the_methods_that_it_defines() {
    check(
        r#"//- app.py
from flask import Flask
from flask.views import MethodView
class Items(MethodView):
    def get(self): pass
    def delete(self): pass
Flask(__name__).add_url_rule("/items/<path:key>", view_func=Items.as_view("items"))"#,
        "GET /items/{*key} -> Items.get \n DELETE /items/{*key} -> Items.delete",
    );
}

#[test]
fn another_app_makes_no_route() {
    let files = "//- a.py\nimport flask\nfrom cache import Cache\napp = Cache()\n@app.get('/x')\ndef show(): pass\ndef go(): show()";
    check(files, "");
    assert_eq!(App::new(files).entry("show"), Some(EntryPoint::Decorated));
    assert_eq!(App::new(files).callees("go"), ["show"]);
}
