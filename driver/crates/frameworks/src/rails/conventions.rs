//! What Rails and the usual gems find by its name or its place.

use super::classes::is_librarys;
use super::records;
use graphify_facts::{Expr, Flags, Kind};
use graphify_resolve::{Call, Decl, Evaluator};

pub fn is_called<'a>(ev: &Evaluator<'a>, decl: Decl<'a>) -> Option<bool> {
    let is_in = |folder| decl.unit.path.contains(folder);
    let name = decl.text()?;
    let is_found = match decl.kind() {
        // Pundit asks `PostPolicy#publish?` for the action `publish`, and a scope for its `resolve`.
        Kind::Method if is_in("app/policies/") && (name.ends_with('?') || name == "resolve") => true,
        Kind::Method if decl.has(Flags::STATIC) && name.starts_with("table_name_") => true,
        // An initialiser defines methods to patch a gem's, and a method with `super` stands in for another.
        Kind::Method | Kind::Function => is_in("config/initializers/") || extends_library_method(ev, decl),
        kind => kind.is_type() && ["app/helpers/", "app/policies/", "app/validators/"].into_iter().any(is_in),
    };
    if is_found { Some(true) } else { records::is_called(ev, decl) }
}

/// Whether a module's method has a `super` that leads to none of the repo's. A class shows that by its base.
fn extends_library_method<'a>(ev: &Evaluator<'a>, method: Decl<'a>) -> bool {
    let is_super = |call: Call<'a>| call.receiver().is_some_and(|it| matches!(it.unit.expr(it.expr), Expr::Super(_)));
    method.parent().is_some_and(|owner| matches!(owner.kind(), Kind::Trait | Kind::Extension))
        && ev.calls_in(method).any(|site| is_super(site.call) && is_librarys(ev, site.call))
}
