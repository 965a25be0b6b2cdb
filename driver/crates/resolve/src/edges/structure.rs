//! The edges that follow from where definitions stand: `contains`, `method` and `overrides`.

use crate::infer::Tys;
use crate::{Ask, Decl, Edges, Evaluator, Ty, Unit};
use graphify_facts::{DefId, Flags, Kind, Relation, Space};

impl<'a> Evaluator<'a> {
    pub(crate) fn structure(&self, unit: &'a Unit<'a>, edges: &mut Edges) {
        for decl in (0..unit.facts.defs.len() as u32).map(|id| unit.decl(DefId(id))) {
            self.next_site();
            if let Some(parent) = decl.parent().filter(|_| decl.def().node == Some(decl.id)) {
                self.containment(decl, parent, edges);
                let can_override = matches!(decl.kind(), Kind::Method | Kind::Property) && !decl.has(Flags::PRIVATE);
                if can_override && parent.kind().has_members() && unit.rules.can_override(decl) {
                    self.overrides(decl, parent, edges);
                }
                edges.0.entries.extend(self.entry_point(decl).map(|why| (decl.def().key, why)));
            }
            unit.rules.implied_edges(self, decl, edges);
        }
    }

    fn containment(&self, decl: Decl<'a>, parent: Decl<'a>, edges: &mut Edges) {
        let extended = (parent.kind() == Kind::Extension).then(|| self.this(parent).class()).flatten();
        let mut around = extended.into_iter().chain(parent.outwards());
        let Some(container) = around.find(|around| around.symbol().is_some()) else { return };
        let is_method = container.kind().is_type() && matches!(decl.kind(), Kind::Method | Kind::Constructor);
        let relation = if is_method { Relation::Method } else { Relation::Contains };
        edges.add(container, relation, decl, false, decl.def().line);
    }

    /// The types whose methods those of `parent`, a type or an extension, can stand in for.
    pub(super) fn overridable_bases(&self, parent: Decl<'a>) -> Tys<'a> {
        let mut bases = Tys::from_slice(self.written_bases(parent));
        if parent.kind() != Kind::Extension || bases.is_empty() {
            bases = self.this(parent).class().map(|class| self.bases(class)).unwrap_or_default();
        }
        // A literal has the methods of the type that is expected of it.
        if parent.def().context.is_known() {
            bases.extend_from_slice(self.value(parent.unit, parent.def().context).alternatives());
        }
        bases
    }

    fn overrides(&self, method: Decl<'a>, parent: Decl<'a>, edges: &mut Edges) {
        let ask = Ask { unit: method.unit, name: method.name(), space: Space::VALUE | Space::FIELD };
        for base in self.overridable_bases(parent) {
            let Some(Ty::Defs(inherited)) = self.find_member(base, ask) else { continue };
            let mut inherited = inherited.iter().copied().filter(|other| !other.decl.has(Flags::PRIVATE));
            let overridden = match method.unit.rules.style().overloads {
                true => self.same_signature(method, inherited.filter(|other| other.decl.symbol().is_some())),
                false => inherited.next(),
            };
            if let Some(overridden) = overridden {
                edges.add(method, Relation::Overrides, overridden.decl, false, method.def().line);
            }
        }
    }
}
