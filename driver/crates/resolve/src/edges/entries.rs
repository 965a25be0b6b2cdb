//! The definitions that may run although no code in the repo calls them.

use crate::{Ask, Decl, Evaluator, Ty};
use graphify_facts::{EntryPoint, Flags, Kind, Name, Space};

/// What the languages call the base of every type, whose few methods their stubs do list.
const ROOTS: [Name; 4] = [Name::fixed("Object"), Name::fixed("object"), Name::fixed("Any"), Name::fixed("AnyRef")];

impl<'a> Evaluator<'a> {
    /// Why something outside the repo may call `decl`, if it may.
    pub(super) fn entry_point(&self, decl: Decl<'a>) -> Option<EntryPoint> {
        let by_convention = self.frameworks().iter().filter_map(|it| it.calls_by_convention(self, decl)).max();
        let is_computed = || decl.kind() == Kind::Method && decl.unit.rules.is_called_by_computed_name(self, decl);
        if decl.has(Flags::ENTRY) {
            Some(EntryPoint::Runtime)
        } else if by_convention == Some(true) || is_computed() {
            Some(EntryPoint::Convention)
        } else if !decl.def().decorators.is_empty() {
            Some(EntryPoint::Decorated)
        } else if by_convention == Some(false) {
            None
        } else if decl.kind().is_type() && decl.unit.rules.style().dynamic && self.has_unread_base(decl) {
            Some(EntryPoint::Convention)
        } else {
            self.may_override_library(decl).then_some(EntryPoint::LibraryOverride)
        }
    }

    /// A library can find the subclasses of its own classes, by their place or their name: `class Command(BaseCommand)`.
    fn has_unread_base(&self, class: Decl<'a>) -> bool {
        let is_unread =
            |base: &Ty<'a>| base.class().map_or(!matches!(base, Ty::Tuple(_)), |it| it.is_library() && !it.is_stub());
        self.lineage(self.own_instance(class)).iter().any(is_unread)
    }

    /// In `class Job(Thread): def run(self)`, nothing but the unread base calls `run`. It may read attributes too.
    fn may_override_library(&self, member: Decl<'a>) -> bool {
        let Some(owner) = member.parent().filter(|owner| owner.kind().has_members()) else { return false };
        let rules = member.unit.rules;
        if member.kind() == Kind::Method && rules.may_serve_library(self, member) {
            return true;
        }
        let is_virtual = matches!(member.kind(), Kind::Method | Kind::Property) || rules.style().dynamic;
        let can_override = is_virtual && !member.has(Flags::PRIVATE) && rules.can_override(member);
        if !can_override && !rules.can_implement(member) {
            return false;
        }
        let ask = Ask { unit: member.unit, name: member.name(), space: Space::VALUE | Space::FIELD };
        let may_declare = |base: Ty<'a>| match base.class() {
            // Stubs describe only as much of a type as the repo's values pass through.
            Some(class) if class.is_stub() && !ROOTS.contains(&class.name()) => true,
            Some(class) => class.is_library() && self.own_member(base, ask).is_some(),
            None => !matches!(base, Ty::Tuple(_) | Ty::Nothing),
        };
        let lineages = self.overridable_bases(owner).into_iter().flat_map(|base| match self.lineage(base) {
            lineage if lineage.is_empty() => [base].into_iter().collect(),
            lineage => lineage,
        });
        { lineages }.any(may_declare)
    }
}
