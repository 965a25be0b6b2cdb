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

#[test]
fn a_line_among_the_routes_leaves_the_tests_of_the_other_routes_possible() {
    let urls = "from django.urls import path\nfrom views import a, b\nurlpatterns = [path('a', a), path('b', b)]\n";
    let tests = "from django.test import TestCase\nclass T(TestCase):\n    def test_a(self): self.client.get('/a')\n";
    let views = "def a(request): pass\ndef b(request): pass\n";
    let repo = Repo::committed(&[("urls.py", urls), ("views.py", views), ("test_a.py", tests)]);
    repo.replace("urls.py", "b)]\n", "b)]\nprint('loaded')\n");
    let tests = &repo.json(&["impact"])["tests"];
    assert_eq!((&tests["count"], column(&tests["possible"], "symbol")), (&json!(0), vec!["T.test_a"]));
}

#[test]
fn a_test_that_only_renders_a_form_may_reach_its_action() {
    let routes = "Rails.application.routes.draw do\n  resources :posts, only: [:new, :create]\nend\n";
    let controller = "class PostsController < ActionController::Base\n  def new; end\n  def create; end\nend\n";
    let spec = |request| format!("RSpec.describe 'posts', type: :request do\n  it('works') {{ {request} }}\nend\n");
    let repo = Repo::committed(&[
        ("Gemfile", "gem 'rails'\n"),
        ("config/routes.rb", routes),
        ("app/controllers/posts_controller.rb", controller),
        ("app/views/posts/new.html.erb", "<%= form_with url: posts_path do |form| %><% end %>\n"),
        ("spec/requests/new_spec.rb", &spec("get '/posts/new'")),
        ("spec/requests/create_spec.rb", &spec("post '/posts'")),
    ]);
    let tests = &repo.json(&["impact", "PostsController.create"])["tests"];
    assert_eq!(column(&tests["nearest"], "at"), ["spec/requests/create_spec.rb:1-3"]);
    assert_eq!(column(&tests["possible"], "at"), ["spec/requests/new_spec.rb:1-3"]);
}

#[test]
fn the_tests_of_code_that_reads_changed_prose_are_possible() {
    let repo = Repo::committed(&[
        ("CHANGELOG.md", "## 1.0\n"),
        ("about.py", "def version():\n    return open('CHANGELOG.md').readline()\n"),
        ("test_about.py", "from about import version\ndef test_version():\n    version()\n"),
    ]);
    repo.write("CHANGELOG.md", "## 1.1\n");
    let tests = &repo.json(&["impact"])["tests"];
    assert_eq!((&tests["count"], column(&tests["possible"], "symbol")), (&json!(0), vec!["test_version"]));
}

#[test]
fn a_filter_picks_the_tests_of_the_views_whose_templates_use_it() {
    let repo = shop();
    repo.replace("app.py", "def total", "@app.template_filter('money')\ndef money(amount): pass\ndef total");
    repo.write("templates/shop/row.html", "{{ total | money }}");
    assert_eq!(column(&repo.json(&["impact", "money"])["tests"]["nearest"], "symbol"), ["test_page"]);
}
