//! `impact` across requests: the routes that reach a change, and the requests that a changed route has broken.

use serde_json::json;

use crate::repo::{Repo, column};

const APP: &str = r#"from flask import Flask, Blueprint, render_template
app = Flask(__name__)
shop = Blueprint("shop", __name__)
def total(): pass
@shop.get("/cart")
def cart():
    return render_template("shop/cart.html", total=total())
@shop.get("/help")
def helping(): pass
app.register_blueprint(shop, url_prefix="/shop")
"#;
const TESTS: &str = r#"import pytest
from app import app
@pytest.fixture
def page():
    return app.test_client().get("/shop/cart")
def test_page(page): pass
def test_help():
    app.test_client().get("/shop/help")
"#;

fn shop() -> Repo {
    let templates = [("templates/shop/cart.html", "{% include 'shop/row.html' %}"), ("templates/shop/row.html", "a")];
    Repo::committed(&[&[("app.py", APP), ("test_app.py", TESTS)], &templates[..]].concat())
}

#[test]
fn routes_are_named_and_the_tests_that_request_them_are_picked() {
    let impact = shop().json(&["impact", "total", "--depth", "1"]);
    assert_eq!(column(&impact["routes"], "symbol"), ["GET /shop/cart"]);
    assert_eq!(impact["tests"]["run"], json!(["python -m pytest test_app.py::test_page"]));
}

#[test]
fn a_moved_route_breaks_its_requests_until_they_follow() {
    let repo = shop();
    repo.replace("app.py", "\"/cart\"", "\"/basket\"");
    let impact = repo.json(&["impact"]);
    assert_eq!(
        (&impact["changed"][0]["symbol"], &impact["changed"][0]["was"]),
        (&json!("GET /shop/basket"), &json!("GET /shop/cart"))
    );
    assert_eq!(column(&impact["broken"], "site"), ["test_app.py:5"]);
    assert_eq!(column(&impact["tests"]["nearest"], "symbol"), ["test_page"]);
    repo.replace("test_app.py", "/cart", "/basket");
    assert_eq!(repo.json(&["impact"])["broken"], json!([]));

    repo.replace("app.py", "\"/shop\"", "\"/store\"");
    assert_eq!(column(&repo.json(&["impact"])["broken"], "missing"), ["GET /shop/help"]);
}

#[test]
fn a_changed_template_picks_the_tests_of_the_views_that_show_it() {
    let repo = shop();
    repo.write("templates/shop/row.html", "b");
    let impact = repo.json(&["impact"]);
    assert_eq!(column(&impact["routes"], "symbol"), ["GET /shop/cart"]);
    assert_eq!(column(&impact["tests"]["nearest"], "symbol"), ["test_page"]);
}
