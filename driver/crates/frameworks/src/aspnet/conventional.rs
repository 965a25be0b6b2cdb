//! Conventional routes: `app.MapControllerRoute("default", "{controller=Home}/{action=Index}/{id?}")`.

use super::controllers::Action;
use super::templates::{configured, transformed};
use crate::shared::url_syntax::{from_braces, replace_between};
use graphify_resolve::{Evaluator, Term, Unit};

const DEFAULT: &str = "{controller=Home}/{action=Index}/{id?}";

struct Pattern<'a> {
    template: String,
    /// `new { controller = "Blog", action = "Show" }`
    defaults: Option<Term<'a>>,
    area: Option<String>,
}

fn patterns<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>) -> Vec<Pattern<'a>> {
    let mut patterns = Vec::new();
    for name in ["MapControllerRoute", "MapRoute", "MapAreaControllerRoute", "MapAreaRoute"] {
        for call in configured(ev, unit, name) {
            let shift = usize::from(name.contains("Area"));
            let template = ["pattern", "template", "url"]
                .into_iter()
                .find_map(|label| call.labelled(label))
                .or(call.arg(1 + shift));
            let area = call.arg_or(1, "areaName").filter(|_| shift == 1).and_then(|it| ev.text(it));
            let defaults = call.arg_or(2 + shift, "defaults");
            patterns.extend(template.and_then(|it| ev.text(it)).map(|template| Pattern { template, defaults, area }));
        }
    }
    if ["MapDefaultControllerRoute", "UseMvcWithDefaultRoute"].iter().any(|name| !configured(ev, unit, name).is_empty())
    {
        patterns.push(Pattern { template: DEFAULT.into(), defaults: None, area: None });
    }
    patterns
}

/// Every path by which the application's patterns reach an action.
pub fn paths_of<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, action: &Action) -> Vec<String> {
    patterns(ev, unit).iter().filter_map(|pattern| pattern.paths(ev, action)).flatten().collect()
}

impl<'a> Pattern<'a> {
    fn default(&self, ev: &Evaluator<'a>, key: &str) -> Option<String> {
        let given =
            self.defaults.and_then(|defaults| ev.field(defaults, key)).map(|it| ev.text(it).unwrap_or_default());
        given.or_else(|| self.area.clone().filter(|_| key == "area"))
    }

    /// The whole path, and each shorter one that leaves out only what has a default.
    fn paths(&self, ev: &Evaluator<'a>, action: &Action) -> Option<Vec<String>> {
        let values = [("area", &action.area), ("controller", &action.controller), ("action", &action.name)];
        for (key, value) in values {
            let fits = match self.template.to_lowercase().contains(&format!("{{{key}")) {
                true => !value.is_empty(),
                false => self.default(ev, key).unwrap_or_default().eq_ignore_ascii_case(value),
            };
            fits.then_some(())?;
        }
        let mut segments = Vec::new();
        for segment in self.template.split('/').filter(|it| !it.is_empty()) {
            let mut is_optional = false;
            let filled = replace_between(segment, '{', '}', |inner| {
                let (head, written) =
                    inner.split_once('=').map_or((inner, None), |(head, it)| (head, Some(it.to_owned())));
                let (key, rule) = head.split_once(':').unwrap_or((head, ""));
                let key = key.trim_end_matches('?');
                let default = written.or_else(|| self.default(ev, key));
                let value = values.iter().find(|it| it.0.eq_ignore_ascii_case(key)).map(|it| it.1);
                is_optional = inner.ends_with('?')
                    || default.is_some_and(|it| value.is_none_or(|value| it.eq_ignore_ascii_case(value)));
                value.map_or_else(|| format!("{{{inner}}}"), |value| transformed(rule, value))
            });
            segments.push((from_braces(&filled), is_optional));
        }
        let least = segments.iter().rposition(|&(_, is_optional)| !is_optional).map_or(0, |at| at + 1);
        let path = |count: usize| segments[..count].iter().map(|it| it.0.as_str()).collect::<Vec<_>>().join("/");
        Some((least..=segments.len()).map(path).collect())
    }
}
