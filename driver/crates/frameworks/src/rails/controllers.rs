//! A controller, and what runs for one of its actions.

use super::classes::{class_at, is_bare, is_library_class, names, own_ancestors};
use graphify_facts::inflection::pascal_case;
use graphify_facts::{Name, Space};
use graphify_resolve::{Ask, Decl, Evaluator, Term, Ty, Unit};

#[rustfmt::skip]
const FILTERS: &[&str] = &[
    "before_action", "around_action", "after_action", "prepend_before_action", "prepend_around_action",
    "prepend_after_action", "append_before_action", "append_around_action", "append_after_action",
    "skip_before_action", "skip_around_action", "skip_after_action",
];
const FORMATS: [&str; 4] = ["html.erb", "json.jbuilder", "turbo_stream.erb", "js.erb"];

pub struct Controller<'a> {
    class: Decl<'a>,
    /// In the order in which they are declared, a superclass's first.
    filters: Vec<Filter<'a>>,
}

/// `before_action :find_story, only: [:edit]`, or the `skip_before_action` that takes one back.
struct Filter<'a> {
    method: Decl<'a>,
    only: Option<Vec<String>>,
    except: Vec<String>,
    is_skipped: bool,
}

impl<'a> Controller<'a> {
    /// The controller that routes call `admin/users`.
    pub fn at(ev: &Evaluator<'a>, unit: &'a Unit<'a>, path: &str) -> Option<Self> {
        let path = format!("{path}_controller");
        let by_name = class_at(ev, unit, &path.split('/').map(pascal_case).collect::<Vec<_>>());
        by_name.or_else(|| by_file(ev, unit, &path)).map(|class| Self::of(ev, class))
    }

    pub fn of(ev: &Evaluator<'a>, class: Decl<'a>) -> Self {
        let mut filters = Vec::new();
        for ancestor in own_ancestors(ev, class).into_iter().rev() {
            for site in ev.calls_in(ancestor).filter(|site| site.scope == ancestor && is_bare(site.call)) {
                let Some(directive) = site.named(FILTERS) else { continue };
                let actions = |label| site.labelled(label).map(|listed| ev.text_list(listed));
                let is_skipped = directive.starts_with("skip");
                // What is skipped only under a condition may still run.
                if is_skipped && site.labelled("if").or(site.labelled("unless")).is_some() {
                    continue;
                }
                let methods = names(ev, site.call).into_iter().filter_map(|name| ev.method(class, &name));
                filters.extend(methods.map(|method| Filter {
                    method,
                    only: actions("only"),
                    except: actions("except").unwrap_or_default(),
                    is_skipped,
                }));
            }
        }
        Self { class, filters }
    }

    /// The action's method or else its template, and then its filters. Nothing if the controller has no such action.
    pub fn handlers(&self, ev: &Evaluator<'a>, action: &str) -> Vec<Decl<'a>> {
        let method = ev.method(self.class, action).filter(|method| method.kind().is_callable());
        let Some(first) = method.or_else(|| self.template(ev, action)).or_else(|| self.inheriting(ev)) else {
            return Vec::new();
        };
        let mut handlers = vec![first];
        let lists = |actions: &Vec<String>| actions.iter().any(|listed| listed == action);
        for filter in self.filters.iter().filter(|it| it.only.as_ref().is_none_or(lists) && !lists(&it.except)) {
            handlers.retain(|&handler| handler == first || handler != filter.method);
            handlers.extend((!filter.is_skipped).then_some(filter.method));
        }
        handlers
    }

    fn template(&self, ev: &Evaluator<'a>, action: &str) -> Option<Decl<'a>> {
        let (application, file) = self.class.unit.path.rsplit_once("controllers/")?;
        let folder = file.strip_suffix("_controller.rb")?;
        let in_format = |format| ev.files.file(&format!("{application}views/{folder}/{action}.{format}"));
        Some(ev.unit(FORMATS.into_iter().find_map(in_format)?)?.root())
    }

    /// The class itself, if it may have actions from a gem's controller, such as Devise's.
    fn inheriting(&self, ev: &Evaluator<'a>) -> Option<Decl<'a>> {
        let root = *ev.lineage(ev.this(self.class)).last()?;
        let is_plain = ["Base", "API"].iter().any(|name| is_library_class(root, "ActionController", name));
        (!is_plain && root.class().is_none()).then_some(self.class)
    }
}

/// An application's inflections may spell `api/oauth_controller` as `API::OAuthController`, but its file is the same.
fn by_file<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, path: &str) -> Option<Decl<'a>> {
    let ask = Ask { unit, name: Name::of(path), space: Space::ALL };
    let (unit, entry) = ev.shared_entries(unit.family().child(Name::fixed("<controllers>")), ask).pop()?;
    Some(ev.value_of(Term::new(unit, entry.value))).and_then(Ty::class)
}
