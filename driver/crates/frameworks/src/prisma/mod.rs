//! Prisma, without its generated client. The language reads the schema and publishes its models, and its stubs
//! describe the operations on one model. These rules say which model `prisma.user` and the imported `User` are.

use crate::javascript::{FAMILY, among, library_base, literal};
use graphify_facts::{Expr, Name, Relation, Space};
use graphify_resolve::{Ask, Call, CallSite, Decl, Edges, Evaluator, Framework, Term, Ty};

pub struct Prisma;

const PACKAGE: &str = "@prisma/client";
const OPERATIONS: &str = "PrismaDelegate$";
const CLIENTS: &[&str] = &["PrismaClient", "TransactionClient"];
const CLIENT: Ty<'static> = Ty::External(Name::fixed("PrismaClient"), &[]);
/// The keys that lead from a relation to the fields of the related model: `posts: { where: { title } }`.
#[rustfmt::skip]
const NESTING: &[&str] = &[
    "where", "select", "include", "omit", "orderBy", "data", "create", "createMany", "connect", "connectOrCreate",
    "disconnect", "set", "update", "updateMany", "upsert", "delete", "deleteMany", "is", "isNot", "none", "AND", "OR", "NOT",
];

impl Framework for Prisma {
    fn family(&self) -> &'static str {
        FAMILY
    }

    fn packages(&self) -> &'static [&'static str] {
        &[PACKAGE]
    }

    /// TypeScript's front end marks each key of a query on its own line. In JavaScript they are marked here.
    fn call<'a>(&self, ev: &Evaluator<'a>, site: CallSite<'a>, out: &mut Edges) {
        let is_untyped = site.term.unit.path.trim_end_matches('x').ends_with("js");
        let query = site.arg(0).filter(|&query| is_untyped && literal(query).is_some());
        if let (Some(query), Some(receiver)) = (query, site.receiver())
            && let operations @ Ty::Instance(_, &[model]) = ev.value_of(receiver)
            && operations.is_stub(OPERATIONS)
        {
            mark_fields(ev, site, model, query, out);
        }
    }

    fn member<'a>(&self, ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
        let published = |space| ev.published(ask.unit.family().child(Name::MODELS), Ask { space, ..ask });
        if matches!(of, Ty::External(name, _) if among(name, &[PACKAGE, "Prisma"]).is_some()) {
            return published(Space::TYPE);
        }
        if among(ask.name, NESTING).is_some() {
            let model = if of.is_stub("Array") { *of.parts().first()? } else { of };
            return model.class().filter(|class| class.unit.path.ends_with(".prisma")).map(|_| model);
        }
        let model = is_client(ev, of).then(|| published(Space::FIELD))??;
        let operations = ev.builtin_type(ask.unit, Name::fixed(OPERATIONS))?;
        Some(Ty::Instance(operations, ev.list(&[ev.instance(model, &[])])))
    }

    /// The client is often imported from a generated folder that is not checked in, so its name must do.
    fn result<'a>(&self, ev: &Evaluator<'a>, callee: Ty<'a>, call: Call<'a>) -> Option<Ty<'a>> {
        let is_made = match call.named(&["PrismaClient", "$extends"])? {
            "PrismaClient" => matches!(callee, Ty::Unknown | Ty::External(..)),
            _ => is_client(ev, ev.value_of(call.receiver()?)),
        };
        is_made.then_some(CLIENT)
    }

    /// `prisma.$transaction(async (tx) => ...)`
    fn param<'a>(&self, ev: &Evaluator<'a>, function: Decl<'a>, index: usize) -> Option<Ty<'a>> {
        let call = function.passed_to().filter(|call| index == 0 && call.named(&["$transaction"]).is_some())?;
        is_client(ev, ev.value_of(call.receiver()?)).then_some(CLIENT)
    }
}

/// A client, or a value of `class Database extends PrismaClient`.
fn is_client<'a>(ev: &Evaluator<'a>, value: Ty<'a>) -> bool {
    let extends = |class: Decl<'a>| {
        let written = class.unit.items(class.def().bases).iter().map(|&base| Term::new(class.unit, base));
        { written }.any(|base| match class.unit.expr(base.expr) {
            Expr::Or(named, _) => base.with(named).name() == Some(Name::fixed("PrismaClient")),
            _ => false,
        })
    };
    library_base(ev, value, CLIENTS).is_some() || value.class().is_some_and(extends)
}

/// The fields of `model` that the keys of `query` name, and through its relations those of other models.
fn mark_fields<'a>(ev: &Evaluator<'a>, site: CallSite<'a>, model: Ty<'a>, query: Term<'a>, out: &mut Edges) {
    for (key, value) in ev.items(query) {
        let inner = match ev.find_member(model, Ask { unit: query.unit, name: key, space: Space::VALUE }) {
            Some(field @ Ty::Defs([named])) => {
                out.add(site.owner, Relation::References, named.decl, true, site.line);
                let held = ev.read(field);
                held.parts().first().copied().unwrap_or(held)
            }
            _ => model,
        };
        if inner.class().is_some_and(|class| !class.is_library()) {
            ev.deeper(|| mark_fields(ev, site, inner, value, out));
        }
    }
}
