//! net/http's `ServeMux`, with the patterns of Go 1.22.

use super::registration::Registration;
use crate::shared::url_syntax::from_braces;
use graphify_resolve::{CallSite, Edges, Evaluator, Framework};

pub struct NetHttp;

impl Framework for NetHttp {
    fn family(&self) -> &'static str {
        "go"
    }

    fn packages(&self) -> &'static [&'static str] {
        &["net/http"]
    }

    /// `mux.HandleFunc("GET /feeds/{id}", show)`, `http.Handle("/api/", api)`
    fn call<'a>(&self, ev: &Evaluator<'a>, site: CallSite<'a>, out: &mut Edges) {
        let is_named = site.named(&["Handle", "HandleFunc"]).is_some() && site.args.values.len() == 2;
        if is_named && ev.is_within(site.callee, "net/http") {
            let (router, path, handler) = (site.receiver(), site.arg(0), site.arg(1));
            Registration { router, path, handler, ..Registration::default() }.emit(ev, site, pattern, out);
        }
    }
}

/// `[METHOD ][HOST]/[PATH]`. A path that ends with a slash serves all below it, unless `{$}` follows.
fn pattern(written: &str) -> (Option<&str>, String) {
    let (method, rest) = written.split_once([' ', '\t']).map_or((None, written), |(method, rest)| (Some(method), rest));
    let path = rest.find('/').map_or("/", |at| &rest[at..]);
    let path = match path.strip_suffix("{$}") {
        Some(exact) => from_braces(exact),
        None if path.ends_with('/') => from_braces(path) + "{*_}",
        None => from_braces(path),
    };
    (method.filter(|method| !method.contains(graphify_resolve::HOLE)), path)
}
