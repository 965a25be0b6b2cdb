//! Blade: who renders a template, and what its variables hold.

use super::lookup::{by_string, chain, class_named, defined, derives, helper, is_facade, method, property, receiver};
use graphify_facts::inflection::pascal_case;
use graphify_facts::{Kind, Name, Relation};
use graphify_resolve::{Call, CallSite, Decl, Edges, Evaluator, Term, Ty, Unit};

/// The classes whose public properties their view sees.
const PRESENTERS: &[&str] = &["Illuminate.View.Component", "Illuminate.Mail.Mailable", "Livewire.Component"];
/// How many templates that include each other are searched for one variable.
const MAX_TEMPLATES: usize = 48;
/// How many kinds of value a variable is given before the rest are left unknown.
const MAX_VALUES: usize = 12;

pub fn in_call<'a>(ev: &Evaluator<'a>, site: CallSite<'a>, out: &mut Edges) {
    let class = component_class(ev, site.call);
    let methods =
        class.into_iter().flat_map(|class| ["__construct", "render"].map(|name| method(ev, class, name))).flatten();
    class.into_iter().for_each(|class| out.add(site.owner, Relation::Instantiates, class, true, site.line));
    let templates = if class.is_some() { Vec::new() } else { rendered(ev, site.call) };
    methods.chain(templates).for_each(|target| out.add(site.owner, Relation::Calls, target, true, site.line));
}

/// `<x-forms.text-input>` is `App\View\Components\Forms\TextInput`, if there is such a class.
fn component_class<'a>(ev: &Evaluator<'a>, call: Call<'a>) -> Option<Decl<'a>> {
    let name = ev.text(call.named(&["__component"]).and(call.arg(0))?)?;
    let path = name.replace('-', "_").split('.').map(pascal_case).collect::<Vec<_>>().join("\\");
    class_named(ev, call.term.unit, &format!(r"App\View\Components\{path}"))
}

/// The templates that `call` renders.
pub fn rendered<'a>(ev: &Evaluator<'a>, call: Call<'a>) -> Vec<Decl<'a>> {
    let Some(view) = view_of(ev, call) else { return Vec::new() };
    let Some(component) = call.named(&["__component"]).and_then(|_| ev.text(view)) else { return templates(ev, view) };
    let (package, name) =
        component.split_once("::").map_or((String::new(), &*component), |(it, name)| (format!("{it}::"), name));
    let names = ["", ".index", &format!(".{}", name.rsplit('.').next().unwrap_or(name))]
        .map(|end| format!("{package}components.{name}{end}"));
    Vec::from_iter(names.iter().find_map(|name| template(ev, view.unit, name)))
}

/// The argument that names a view, if `call` renders one.
fn view_of<'a>(ev: &Evaluator<'a>, call: Call<'a>) -> Option<Term<'a>> {
    let renders = match call.named(&["view", "markdown", "make", "Content", "__include", "__component"])? {
        "Content" => {
            let view = call.labelled("view").or(call.labelled("markdown"));
            return view.filter(|_| ev.is_within(call.callee, "Illuminate.Mail"));
        }
        "make" => {
            is_facade(ev, call.callee, "View")
                || ["view", "Illuminate.View", "Illuminate.Contracts.View"]
                    .iter()
                    .any(|it| ev.is_within(call.callee, it))
        }
        name if receiver(call).is_none() => helper(ev, call, &[name]).is_some(),
        _ => {
            !is_facade(ev, call.callee, "Route")
                && ["response", "Illuminate"].iter().any(|it| ev.is_within(call.callee, it))
        }
    };
    call.arg_or(0, "view").filter(|_| renders)
}

/// The templates that a view's name, or a list of names, may mean.
pub fn templates<'a>(ev: &Evaluator<'a>, names: Term<'a>) -> Vec<Decl<'a>> {
    ev.text_list(names).iter().filter_map(|name| template(ev, names.unit, name)).collect()
}

/// Of several applications in one repo the nearest counts. `shop::cart` is a package's, or overrides that.
fn template<'a>(ev: &Evaluator<'a>, from: &'a Unit<'a>, name: &str) -> Option<Decl<'a>> {
    let (package, name) = name.split_once("::").unwrap_or(("", name));
    let nearness = |file: &Decl<'a>| graphify_resolve::nearness(file.unit.path, from.path);
    let is_in_package = |file: &Decl<'a>| file.unit.path.split('/').any(|folder| folder.eq_ignore_ascii_case(package));
    let is_applications = |file: &Decl<'a>| file.unit.path.starts_with("resources/");
    let files = by_string(ev, from, Name::of(&name.replace('/', "."))).into_iter().filter_map(|(it, _)| defined(it));
    let files = files.filter(|file| file.kind() == Kind::File);
    match package {
        "" => files.max_by_key(|file| (nearness(file), is_applications(file))),
        _ => files
            .filter(|file| is_in_package(file) || (nearness(file) > 0 && !is_applications(file)))
            .max_by_key(|file| (is_in_package(file), nearness(file))),
    }
}

/// What the places that render `template` give it as the variable `name`.
pub fn variable<'a>(ev: &Evaluator<'a>, template: &'a Unit<'a>, name: Name) -> Option<Ty<'a>> {
    let name = template.text(name)?.strip_prefix('$')?;
    let (mut templates, mut values, mut next) = (vec![template.root()], Vec::new(), 0);
    while let Some(&template) = templates.get(next).filter(|_| next < MAX_TEMPLATES) {
        next += 1;
        for (call, around) in renderers(ev, template) {
            match given(ev, call, around, name) {
                Some(value) => values.extend(value.alternatives().iter().filter(|it| it.is_known())),
                // An included template also sees what the one around it was given.
                None if call.named(&["__include"]).is_some() && !templates.contains(&around.unit.root()) => {
                    templates.push(around.unit.root());
                }
                None => {}
            }
        }
    }
    let mut distinct = Vec::new();
    for value in values {
        if distinct.len() < MAX_VALUES && !distinct.contains(&value) {
            distinct.push(value);
        }
    }
    ev.deduce();
    ev.leave_open();
    Some(ev.union(distinct)).filter(|it| it.is_known())
}

/// The calls that render `template` or add to its data, each with the definition around it.
fn renderers<'a>(ev: &Evaluator<'a>, template: Decl<'a>) -> Vec<(Call<'a>, Decl<'a>)> {
    let Some(path) = template.unit.path.strip_suffix(".blade.php").map(|path| format!("/{path}")) else {
        return Vec::new();
    };
    let name = path
        .split_once("/views/")
        .or(path.split_once("/Views/"))
        .map_or(&path[1..], |(_, name)| name)
        .replace('/', ".");
    let names = [Some(&*name), name.strip_suffix(".index").filter(|it| it.starts_with("components."))];
    let found = names.into_iter().flatten().flat_map(|name| by_string(ev, template.unit, Name::of(name)));
    let calls = found.filter_map(|(call, around)| Some((Call::of(call)?, around)));
    calls.filter(|&(call, _)| chain(call).any(|it| rendered(ev, it).contains(&template))).collect()
}

/// `view('post', ['post' => $post])`, `->with('post', $post)`, or a property of the component that renders it.
fn given<'a>(ev: &Evaluator<'a>, call: Call<'a>, around: Decl<'a>, name: &str) -> Option<Ty<'a>> {
    let is_pair = call.named(&["with"]).is_some() && call.arg(0).and_then(|key| ev.text(key)).as_deref() == Some(name);
    let mut records = call.args.values.iter().map(|arg| call.term.with(arg.value));
    if let Some(value) = if is_pair { call.arg(1) } else { records.find_map(|data| ev.field(data, name)) } {
        return Some(ev.value_of(value));
    }
    let class = around.outwards().find(|it| it.kind().is_type()).filter(|&class| derives(ev, class, PRESENTERS))?;
    Some(if name == "this" { Ty::Instance(class, &[]) } else { ev.read(ev.meaning(property(ev, class, name)?)) })
}
