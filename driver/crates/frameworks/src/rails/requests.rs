//! The requests of tests and of a template's forms, and the helpers that give a route's URL.

use super::classes::{class_of, is_bare, is_librarys, option};
use super::controllers::Controller;
use crate::shared::url_syntax::VERBS;
use graphify_facts::inflection::{plural, snake_case};
use graphify_facts::{Flags, Name, Space, Through};
use graphify_resolve::{Args, Ask, Asked, Call, CallSite, Edges, Evaluator, NAMED_URL, Term};

/// `story_path(story)` and `story_url(story)`
pub fn named_url<'a>(ev: &Evaluator<'a>, call: Call<'a>) -> Option<Vec<String>> {
    let helper = call.term.unit.text(call.name())?;
    if matches!(helper, "polymorphic_path" | "polymorphic_url") {
        return Some(vec![format!("{NAMED_URL}{}", record_name(ev, call.arg(0)?)?)]);
    }
    let name = helper.strip_suffix("_path").or(helper.strip_suffix("_url"))?;
    // `story.image_url` is a column or an attachment's, where `url_helpers.image_url` is a route's.
    let is_records = !is_bare(call) && ev.value_of(call.receiver()?).class().is_some();
    (!is_records).then(|| vec![format!("{NAMED_URL}{name}")])
}

/// `get "/stories"`, `post stories_path` and Capybara's `visit`
pub fn of_test<'a>(ev: &Evaluator<'a>, call: Call<'a>) -> Option<Asked> {
    let verb = call.named(VERBS).or_else(|| call.named(&["visit"]).map(|_| "get"))?;
    let is_sessions =
        is_bare(call) || call.receiver().and_then(Call::of).is_some_and(|it| it.named(&["page", "driver"]).is_some());
    if !call.term.unit.root().has(Flags::TEST) || !is_sessions || !is_librarys(ev, call) {
        return None;
    }
    Some(Asked::new(verb, urls(ev, call.arg(0)?)))
}

/// `form_with url: login_path`, `form_with model: story`, `button_to "Hide", path`, `link_to "Hide", path, method: :post`
pub fn of_form<'a>(ev: &Evaluator<'a>, call: Call<'a>) -> Option<Asked> {
    let helper = call.named(&["form_with", "form_for", "form_tag", "button_to", "link_to"])?;
    let turbo = || ev.text(ev.field(call.labelled("data")?, "turbo_method")?);
    let method = option(ev, call, "method").or_else(turbo);
    if !is_bare(call) || (helper == "link_to" && method.is_none()) || !is_librarys(ev, call) {
        return None;
    }
    let record = call.labelled("model").or(call.arg(0).filter(|_| helper == "form_for"));
    let target = match helper {
        "form_tag" => call.arg(0),
        // With a block, the link's text is not among its arguments.
        "button_to" | "link_to" => call.arg(usize::from(call.labelled("<block>").is_none())),
        _ => call.labelled("url"),
    };
    let urls = match target {
        Some(target) if let Some(name) = record_name(ev, target) => vec![format!("{NAMED_URL}{name}")],
        Some(target) => urls(ev, target),
        None => record_name(ev, record?)
            .into_iter()
            .flat_map(|it| [plural(&it), it])
            .map(|it| format!("{NAMED_URL}{it}"))
            .collect(),
    };
    // A record's form creates it or updates it.
    let by_default = if record.is_some() { vec!["POST".into(), "PATCH".into()] } else { vec!["POST".into()] };
    Some(Asked { methods: method.map_or(by_default, |method| vec![method]), urls })
}

fn urls<'a>(ev: &Evaluator<'a>, target: Term<'a>) -> Vec<String> {
    ev.texts(target).into_iter().filter(|url| url.contains(['/', NAMED_URL])).collect()
}

/// The name of the route of a record, or of one below others: `admin_story` for `[:admin, story]`.
fn record_name<'a>(ev: &Evaluator<'a>, target: Term<'a>) -> Option<String> {
    let of_record = |record| Some(snake_case(ev.value_of(record).class()?.text()?));
    let part = |(_, part)| of_record(part).or_else(|| ev.text(part));
    let parts = || ev.items(target).into_iter().map(part).collect::<Option<Vec<_>>>().filter(|parts| !parts.is_empty());
    of_record(target).or_else(|| Some(parts()?.join("_")))
}

/// In a controller's own test, `get :index` runs that action without a route.
pub fn to_action<'a>(ev: &Evaluator<'a>, site: CallSite<'a>, out: &mut Edges) -> Option<()> {
    site.named(VERBS).or(site.named(&["process"])).filter(|_| is_bare(site.call) && site.owner.has(Flags::TEST))?;
    let action =
        ev.text(site.arg(0)?).filter(|action| !action.contains(['/', NAMED_URL]) && is_librarys(ev, site.call))?;
    for handler in tested_controller(ev, site)?.handlers(ev, &action) {
        out.hand_over(site.owner, Through::Http, handler, site.line);
    }
    Some(())
}

/// The class that a spec describes, or `Api::StoriesController` for `test/functional/api/stories_controller_test.rb`.
fn tested_controller<'a>(ev: &Evaluator<'a>, site: CallSite<'a>) -> Option<Controller<'a>> {
    let (unit, test) = (site.term.unit, ev.value_of(site.receiver()?));
    let described = || {
        let method = ev.member(test, Ask { unit, name: Name::fixed("described_class"), space: Space::VALUE })?;
        class_of(ev.call(method, Args::none(unit)))
    };
    let by_path = || {
        let (_, path) = unit.path.rsplit_once("test/")?.1.split_once('/')?;
        Controller::at(ev, unit, path.strip_suffix("_controller_test.rb")?)
    };
    described().map(|class| Controller::of(ev, class)).or_else(by_path)
}
