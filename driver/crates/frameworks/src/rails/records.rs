//! Active Record: the columns and associations that a query names, and the callbacks that saving a record runs.

use super::classes::{class_of, descends, is_bare, is_library_class, is_symbol, names, own_ancestors};
use graphify_facts::{Flags, Kind, Name, Relation, Space, Through};
use graphify_resolve::{Args, Ask, CallSite, Decl, Edges, Evaluator, Source, Term, Ty};

/// The methods whose keywords are attributes that they assign: `create(title: "x")`.
#[rustfmt::skip]
const ASSIGN: &[&str] = &[
    "new", "build", "create", "create!", "update", "update!", "assign_attributes", "create_with", "find_or_create_by",
    "find_or_create_by!", "find_or_initialize_by", "create_or_find_by", "create_or_find_by!",
];
/// Those whose keywords and symbols are columns or associations: `where(title: "x")`, `order(:title)`.
#[rustfmt::skip]
const NAME: &[&str] = &[
    "where", "not", "rewhere", "find_by", "find_by!", "find_sole_by", "exists?", "order", "reorder", "group", "select",
    "reselect", "pluck", "pick", "sum", "count", "minimum", "maximum", "average", "includes", "preload", "eager_load",
    "joins", "left_joins", "left_outer_joins", "missing", "associated", "update_all", "update_columns", "delete_by",
    "destroy_by", "insert", "insert!", "upsert", "touch", "slice",
];
/// Those whose first argument is a column: `update_column(:title, "x")`, `self[:title]`.
#[rustfmt::skip]
const NAME_FIRST: &[&str] = &[
    "[]", "[]=", "read_attribute", "write_attribute", "update_column", "update_attribute", "increment", "increment!",
    "decrement", "decrement!", "toggle", "toggle!", "increment_counter", "decrement_counter", "in_order_of",
];

const CALLBACKS: Name = Name::fixed("<rails callbacks>");

/// Each stage of a record's life, with the directives that add a callback to it.
#[rustfmt::skip]
const STAGES: [(&str, &[&str]); 6] = [
    ("validate", &["validate", "before_validation", "after_validation"]),
    ("save", &["before_save", "around_save", "after_save", "after_save_commit"]),
    ("create", &["before_create", "around_create", "after_create", "after_create_commit"]),
    ("update", &["before_update", "around_update", "after_update", "after_update_commit"]),
    ("destroy", &["before_destroy", "around_destroy", "after_destroy", "after_destroy_commit"]),
    ("commit", &["before_commit", "after_commit", "after_rollback"]),
];
/// The methods that take a record through some of those stages.
#[rustfmt::skip]
const RUNS: [(&[&str], &[&str]); 6] = [
    (&["valid?", "invalid?", "validate!"], &["validate"]),
    (&["save", "save!"], &["validate", "save", "create", "update", "commit"]),
    (&["create", "create!", "find_or_create_by", "find_or_create_by!", "first_or_create"], &["validate", "save", "create", "commit"]),
    (&["update", "update!"], &["validate", "save", "update", "commit"]),
    (&["update_attribute", "toggle!"], &["save", "update", "commit"]),
    (&["destroy", "destroy!", "destroy_all", "destroy_by"], &["destroy", "commit"]),
];

/// The methods of a model that Rails itself calls, and that applications override.
#[rustfmt::skip]
const HOOKS: &[&str] = &[
    "to_param", "to_key", "to_model", "to_partial_path", "as_json", "serializable_hash", "cache_key", "cache_version",
    "cache_key_with_version", "readonly?", "persisted?", "new_record?", "save", "save!", "destroy", "destroy!", "delete",
    "update", "update!", "touch", "reload", "valid?", "attributes", "assign_attributes", "read_attribute_for_validation",
    "read_attribute_for_serialization", "model_name", "table_name", "table_name_prefix", "primary_key", "sti_name",
    "default_scope", "inheritance_column", "find_sti_class", "polymorphic_name", "human_attribute_name", "i18n_scope",
    "policy_class", "ransackable_attributes", "ransackable_associations", "ransackable_scopes", "to_label",
    "display_name", "to_liquid", "to_global_id", "broadcast_target_default", "attachable_plain_text_representation",
    "to_attachable_partial_path", "to_trix_content_attachment_partial_path", "marked_for_destruction?", "id",
];

fn is_model<'a>(ev: &Evaluator<'a>, class: Decl<'a>) -> bool {
    descends(ev, class, "ActiveRecord", "Base")
}

/// The models of a value that is a record, its class or a query.
fn models_of<'a>(ev: &Evaluator<'a>, term: Term<'a>, value: Ty<'a>) -> Vec<Decl<'a>> {
    let of_query = |query| match query {
        Ty::External(name, _) if name != Name::fixed("Array") => ev.element(term.unit, query).class(),
        _ => None,
    };
    let class = |&value: &Ty<'a>| class_of(value).or(value.class()).or_else(|| of_query(value));
    value.alternatives().iter().filter_map(class).filter(|&class| is_model(ev, class)).collect()
}

/// Adds the edges to the attributes that the arguments of a call name.
pub fn name_attributes<'a>(ev: &Evaluator<'a>, site: CallSite<'a>, out: &mut Edges) -> Option<()> {
    let first = site.arg(0).or(site.args.values.first().map(|arg| site.term.with(arg.value)))?;
    let name = site.named(ASSIGN).or_else(|| site.named(NAME)).or_else(|| site.named(NAME_FIRST))?;
    let receiver = site.receiver()?;
    for model in models_of(ev, receiver, ev.value_of(receiver)) {
        let mut attributes = Attributes { ev, site, assigns: ASSIGN.contains(&name), out: &mut *out };
        if NAME_FIRST.contains(&name) {
            attributes.in_argument(model, Name::NONE, first);
            continue;
        }
        site.args.values.iter().for_each(|arg| attributes.in_argument(model, arg.label, site.term.with(arg.value)));
    }
    Some(())
}

struct Attributes<'e, 'a> {
    ev: &'e Evaluator<'a>,
    site: CallSite<'a>,
    assigns: bool,
    out: &'e mut Edges,
}

impl<'a> Attributes<'_, 'a> {
    /// `:title`, `"title desc"`, `title: "x"`, `[:user, :tags]`, and through an association `user: { name: "x" }`.
    fn in_argument(&mut self, model: Decl<'a>, label: Name, value: Term<'a>) {
        let ev = self.ev;
        if label == Name::NONE {
            if let Some(text) = ev.text(value) {
                self.refer(model, Name::of(text.split(' ').next().unwrap_or_default()), value);
            }
            for (label, item) in ev.items(value) {
                ev.deeper(|| self.in_argument(model, label, item));
            }
            return;
        }
        let Some(attribute) = self.refer(model, label, value).filter(|it| it.kind() == Kind::Method && !self.assigns)
        else {
            return;
        };
        let is_written = is_symbol(ev, value) || matches!(ev.sources(value), [Source::Collection(_)]);
        let associated = ev.call(ev.meaning(attribute), Args::none(value.unit));
        for inner in models_of(ev, value, associated).into_iter().filter(|_| is_written) {
            ev.deeper(|| self.in_argument(inner, Name::NONE, value));
        }
    }

    /// Refers to a column or an association. Assigning one also runs a writer that the model defines for it.
    fn refer(&mut self, model: Decl<'a>, name: Name, written: Term<'a>) -> Option<Decl<'a>> {
        let (ev, CallSite { owner, line, .. }) = (self.ev, self.site);
        let member = |name, space| match ev.member(Ty::Instance(model, &[]), Ask { unit: written.unit, name, space })? {
            Ty::Defs([first, ..]) => Some(first.decl),
            _ => None,
        };
        let writer = || member(Name::of(&format!("{}=", written.unit.text(name)?)), Space::VALUE);
        let writer =
            self.assigns.then(writer).flatten().filter(|it| it.kind() == Kind::Method && !it.params().is_empty());
        writer.inspect(|&writer| self.out.add(owner, Relation::Calls, writer, true, line));
        // A method that is no association, such as one named like a table, is none of a query's business.
        let is_association = |method: &Decl<'a>| {
            let given = || ev.call(ev.meaning(*method), Args::none(written.unit));
            writer.is_none() && !models_of(ev, written, given()).is_empty()
        };
        let attribute = member(name, Space::FIELD).or_else(|| member(name, Space::VALUE).filter(is_association))?;
        self.out.add(owner, Relation::References, attribute, true, line);
        Some(attribute)
    }
}

fn stage_key<'a>(ev: &Evaluator<'a>, class: Decl<'a>, stage: &str) -> Option<Name> {
    Some(CALLBACKS.child(ev.identity(Source::Variable(class))?).child(Name::of(stage)))
}

/// `before_save :tidy`, in a model or in a concern. The calls in a block belong to the class, which stands for it.
pub fn declare_callback<'a>(ev: &Evaluator<'a>, site: CallSite<'a>, out: &mut Edges) -> Option<()> {
    let part = Some(site.scope).filter(|scope| scope.kind().is_type() && is_bare(site.call))?;
    let (stage, _) = STAGES.iter().find(|(_, directives)| site.named(directives).is_some())?;
    let class = ev.this(part).class()?;
    let key = stage_key(ev, class, stage)?;
    let conditions =
        ["if", "unless"].into_iter().filter_map(|label| site.labelled(label)).flat_map(|it| ev.text_list(it));
    for method in names(ev, site.call).into_iter().chain(conditions).filter_map(|name| ev.method(class, &name)) {
        if method.kind().is_callable() {
            out.provides(method, Through::Event, key);
        }
    }
    if site.arg(0).is_none_or(|first| !is_symbol(ev, first)) {
        out.provides(part, Through::Event, key);
    }
    Some(())
}

/// `story.save` runs the callbacks of `Story` and of its ancestors.
pub fn run_callbacks<'a>(ev: &Evaluator<'a>, site: CallSite<'a>, out: &mut Edges) -> Option<()> {
    let (_, stages) = RUNS.iter().find(|(methods, _)| site.named(methods).is_some())?;
    let receiver = site.receiver()?;
    for class in models_of(ev, receiver, ev.value_of(receiver)).into_iter().flat_map(|model| own_ancestors(ev, model)) {
        let keys = stages.iter().filter_map(|stage| stage_key(ev, class, stage));
        keys.for_each(|key| out.consumes(site, Through::Event, key));
    }
    Some(())
}

/// Whether Rails calls a model's method by its name. Of a model with a gem's module in it, nothing is known.
pub fn is_called<'a>(ev: &Evaluator<'a>, method: Decl<'a>) -> Option<bool> {
    let class = method.parent().filter(|class| class.kind() == Kind::Class && method.kind() == Kind::Method)?;
    let outside: Vec<_> = ev.lineage(ev.this(class)).into_iter().filter(|base| base.class().is_none()).collect();
    if !matches!(outside[..], [only] if is_library_class(only, "ActiveRecord", "Base")) {
        return None;
    }
    let name = method.text()?;
    let column = || ev.member(ev.this(class), Ask { unit: method.unit, name: method.name(), space: Space::FIELD });
    // `update(params)` calls any writer, and forms and serialisers the reader of a column.
    let is_accessor = !method.has(Flags::STATIC) && (name.ends_with('=') || matches!(column(), Some(Ty::Defs(_))));
    Some(is_accessor || HOOKS.contains(&name) || name.starts_with('_'))
}
