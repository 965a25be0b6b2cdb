//! SQLAlchemy and SQLModel: queries give rows of the model that they were asked for, and relationships their model.
//!
//! A session is seldom typed, so a call counts by the mapped class that it is given.

use graphify_facts::{Kind, Name, Relation, Space};
use graphify_resolve::{Ask, Call, CallSite, Decl, Edges, Evaluator, Framework, Term, Ty};

pub struct SqlAlchemy;

const PACKAGES: &[&str] = &["sqlalchemy", "sqlmodel", "flask_sqlalchemy"];
/// A statement, a query or a result. Its argument is one row.
const ROWS: Name = Name::fixed("<sqlalchemy rows>");

const GIVE_ROW: &[&str] = &[
    "first",
    "one",
    "one_or_none",
    "scalar",
    "scalar_one",
    "scalar_one_or_none",
    "get",
    "get_or_404",
    "first_or_404",
    "one_or_404",
    "__getitem__",
];
const GIVE_DATA: &[&str] = &["count", "exists", "update", "delete", "with_entities", "with_only_columns", "mappings"];

impl Framework for SqlAlchemy {
    fn family(&self) -> &'static str {
        "python"
    }

    fn packages(&self) -> &'static [&'static str] {
        PACKAGES
    }

    /// `query.filter_by(name=x)`
    fn call<'a>(&self, ev: &Evaluator<'a>, site: CallSite<'a>, out: &mut Edges) {
        let rows = site.receiver().filter(|_| site.named(&["filter_by", "values"]).is_some());
        let Some(model) = rows.and_then(|rows| self.element(ev, ev.value_of(rows))?.class()) else { return };
        for field in ev.members(model).filter(|field| site.args.values.iter().any(|arg| arg.label == field.name())) {
            out.add(site.owner, Relation::References, field, true, site.line);
        }
    }

    fn member<'a>(&self, ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
        match of {
            Ty::External(ROWS, _) => Some(Ty::External(ask.name, ev.list(&[of]))),
            Ty::Type(_) if ask.name == Name::fixed("query") => Some(rows(ev, row_of_class(ev, of)?)),
            _ => None,
        }
    }

    fn result<'a>(&self, ev: &Evaluator<'a>, callee: Ty<'a>, call: Call<'a>) -> Option<Ty<'a>> {
        match callee {
            Ty::External(_, &[Ty::External(ROWS, &[row])]) if call.named(GIVE_ROW).is_some() => Some(row),
            Ty::External(_, &[of @ Ty::External(ROWS, _)]) => {
                Some(if call.named(GIVE_DATA).is_some() { Ty::Opaque } else { of })
            }
            Ty::External(..) | Ty::Unknown => {
                let name = call.named(&[
                    "get",
                    "get_one",
                    "get_or_404",
                    "query",
                    "select",
                    "update",
                    "delete",
                    "exec",
                    "execute",
                    "scalars",
                    "scalar",
                    "merge",
                ])?;
                let given = ev.apart(|| call.arg(0).map(|it| ev.value_of(it)))?;
                match name {
                    "exec" | "execute" | "scalars" => self.element(ev, given).map(|_| given),
                    "scalar" => self.element(ev, given),
                    "merge" => given.class().filter(|&class| is_mapped(ev, class)).map(|_| given),
                    "query" | "select" | "update" | "delete" => {
                        Some(rows(ev, row_of_class(ev, given).filter(|_| call.arg(1).is_none())?))
                    }
                    _ => row_of_class(ev, given).filter(|_| call.arg(1).is_some()),
                }
            }
            _ => None,
        }
    }

    fn element<'a>(&self, _ev: &Evaluator<'a>, of: Ty<'a>) -> Option<Ty<'a>> {
        if let Ty::External(ROWS, &[row]) = of { Some(row) } else { None }
    }

    /// `pets: Mapped[list["Pet"]]` holds that list, and `owner = relationship("Owner")` one of those or several.
    fn held<'a>(&self, ev: &Evaluator<'a>, field: Decl<'a>) -> Option<Ty<'a>> {
        field.parent().filter(|_| field.kind() == Kind::Field)?;
        match ev.value(field.unit, field.def().ty) {
            Ty::External(name, &[held]) if name == Name::fixed("Mapped") => Some(held),
            Ty::External(name, &[row])
                if name == Name::fixed("WriteOnlyMapped") || name == Name::fixed("DynamicMapped") =>
            {
                Some(rows(ev, row))
            }
            Ty::Unknown => {
                let relationship = Call::of(field.initialiser())
                    .filter(|call| call.named(&["relationship"]).is_some() && is_ours(ev, call.callee))?;
                let row = related(ev, field, relationship.arg(0)?)?;
                Some(Ty::Union(ev.list(&[row, rows(ev, row)])))
            }
            _ => None,
        }
    }
}

fn rows<'a>(ev: &Evaluator<'a>, row: Ty<'a>) -> Ty<'a> {
    Ty::External(ROWS, ev.list(&[row]))
}

fn is_ours<'a>(ev: &Evaluator<'a>, term: Term<'a>) -> bool {
    PACKAGES.iter().any(|package| ev.is_within(term, package))
}

fn is_mapped<'a>(ev: &Evaluator<'a>, class: Decl<'a>) -> bool {
    ev.outside_bases(class).iter().any(|base| PACKAGES.iter().any(|package| base.is_within(package)))
}

fn row_of_class<'a>(ev: &Evaluator<'a>, class: Ty<'a>) -> Option<Ty<'a>> {
    let Ty::Type(&row) = class else { return None };
    row.class().filter(|&class| is_mapped(ev, class)).map(|_| row)
}

fn related<'a>(ev: &Evaluator<'a>, field: Decl<'a>, target: Term<'a>) -> Option<Ty<'a>> {
    let Some(name) = ev.text(target) else { return row_of_class(ev, ev.value_of(target)) };
    let ask = Ask { unit: field.unit, name: Name::of(&name.to_lowercase()), space: Space::ALL };
    let class = ev.in_scope(field.unit.root(), Name::of(&name), Space::ALL);
    row_of_class(ev, class.or_else(|| ev.published(field.unit.family().child(Name::MODELS), ask))?)
}
