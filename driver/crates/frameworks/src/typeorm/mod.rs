//! TypeORM. The language's stubs describe its repositories, managers and query builders. What they cannot say is here.

use crate::javascript::{FAMILY, among, is_from};
use graphify_facts::{Kind, Name, Space};
use graphify_resolve::{Ask, Decl, Evaluator, Framework, Ty};

pub struct TypeOrm;

const PACKAGE: &[&str] = &["typeorm"];

impl Framework for TypeOrm {
    fn family(&self) -> &'static str {
        FAMILY
    }

    fn packages(&self) -> &'static [&'static str] {
        PACKAGE
    }

    /// `User.findOneBy(...)` on a subclass of `BaseEntity` is the method of a repository of `User`.
    fn member<'a>(&self, ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
        let Ty::Type(&entity) = of else { return None };
        let class = entity.class().filter(|class| !class.is_library())?;
        ev.outside_bases(class).into_iter().find(|base| base.is("typeorm.BaseEntity"))?;
        let named = Ask { name: Name::fixed("Repository"), space: Space::TYPE, ..ask };
        let repository = ev.member(Ty::Library(Name::fixed("typeorm")), named)?;
        ev.find_member(ev.instance(repository, &[entity]), ask)
    }

    /// TypeORM finds migrations, subscribers and entities by the globs in its settings.
    fn calls_by_convention<'a>(&self, ev: &Evaluator<'a>, decl: Decl<'a>) -> Option<bool> {
        let class = if among(decl.name(), &["up", "down"]).is_some() { decl.parent()? } else { decl };
        let is_migration =
            class.kind() == Kind::Class && ev.outside_bases(class).iter().any(|it| it.is_within("typeorm"));
        (is_migration || class.decorators().any(|it| is_from(ev, it.callee, PACKAGE))).then_some(true)
    }
}
