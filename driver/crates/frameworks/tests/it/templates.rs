use crate::app::App;

const TAGS: &str = r#"//- shop/templatetags/money.py
from django import template
register = template.Library()
@register.filter
def euros(value): pass
@register.simple_tag(name="basket")
def basket_size(): pass
@register.inclusion_tag("shop/row.html")
def row(item): pass
def plain(value): pass
register.filter("bare", plain)
//- blog/templatetags/words.py
from django.template import Library
register = Library()
@register.filter(name="euros")
def spelled_out(value): pass
//- shop/templates/shop/row.html
<li>{{ item }}</li>
"#;

#[test]
fn a_django_template_calls_what_it_has_loaded() {
    let app = App::new(&format!(
        r#"{TAGS}//- shop/templates/shop/cart.html
{{% extends "base.html" %}}{{% load static money %}}
{{% if total|euros %}}{{% basket %}}{{% row item %}}{{% endif %}}
{{# {{{{ total|bare }}}} #}}{{% comment %}}{{{{ total|bare }}}}{{% endcomment %}}{{{{ "a|bare" }}}} {{{{ order.bare }}}}
//- templates/base.html
{{% load bare from money %}}{{{{ title | bare }}}}
//- shop/views.py
from django.shortcuts import render
from django.views.generic import TemplateView
def cart(request): return render(request, "shop/cart.html", {{}})
class Home(TemplateView):
    template_name = "base.html""#
    ));
    assert_eq!(app.callees("cart"), ["cart.html"]);
    assert_eq!(app.callees("Home"), ["base.html"]);
    assert_eq!(app.callees("cart.html"), ["base.html", "basket_size", "euros", "row"]);
    assert_eq!(app.callees("base.html"), ["plain"]);
    assert_eq!(app.callees("row"), ["row.html"]);
}

#[test]
fn a_jinja_template_calls_its_environments_filters_and_globals() {
    let app = App::new(
        r#"//- app.py
from flask import Flask, render_template
app = Flask(__name__)
@app.template_filter("ago")
def since(time): pass
def shout(text): pass
def now(): pass
def unused(): pass
app.jinja_env.filters["loud"] = shout
app.jinja_env.globals.update(now=now)
other = {}
other["quiet"] = unused
def index(): return render_template("index.html")
//- templates/index.html
{{ now()|ago }} {{ title|loud|quiet }} {% raw %}{{ {% endraw %} {{ unclosed"#,
    );
    assert_eq!(app.callees("index"), ["index.html"]);
    assert_eq!(app.callees("index.html"), ["now", "shout", "since"]);
}
