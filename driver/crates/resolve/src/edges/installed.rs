//! The second pass over a file: the members that the first left in doubt, with installed packages' types in sight.

use crate::{Edge, Edges, Evaluator, Resolution, Ty, Unit, Unresolved, Why};
use graphify_facts::{Expr, ExprId, Name, Relation, Site};
use rustc_hash::{FxHashMap, FxHashSet};

/// The steps that the second pass starts with, besides those for each site. Some packages compute with types at length.
const FIRST_STEPS: u32 = 10_000;
const FIRST_FLOW_STEPS: u32 = 1_000;

/// What the second pass made of a site. Of the namesakes on one line, the least counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Finding {
    Nothing,
    /// The member is a package's own. A subtype in the repo may still override it.
    Library,
    /// It has edges, and may have more.
    Open,
    Resolved,
}

/// A line, the name of a member, and whether that is called.
type Place = (u32, Name, bool);

impl Edges {
    fn doubted_members(&self) -> FxHashSet<Place> {
        let calls = self.0.unresolved.iter().map(|site| (site, true));
        let sites = calls.chain(self.0.unresolved_uses.iter().map(|site| (site, false)));
        sites
            .filter(|(site, _)| is_doubted_member(site))
            .map(|(site, is_call)| (site.line, site.name, is_call))
            .collect()
    }

    fn take_in(&mut self, findings: &FxHashMap<Place, Finding>) {
        let Resolution { unresolved, unresolved_uses, tally, .. } = &mut self.0;
        for (sites, is_call) in [(unresolved, true), (unresolved_uses, false)] {
            sites.retain_mut(|site| {
                let finding = findings.get(&(site.line, site.name, is_call)).filter(|_| is_doubted_member(site));
                let (why, count) = match finding {
                    None | Some(Finding::Nothing) => return true,
                    Some(Finding::Library) => (Some(Why::LibraryValue), &mut tally.external),
                    Some(Finding::Open) => (Some(Why::Open), &mut tally.resolved),
                    Some(Finding::Resolved) => (None, &mut tally.resolved),
                };
                if is_call && tally.unknown > 0 {
                    *count += 1;
                    tally.unknown -= 1;
                }
                site.why = why.unwrap_or(site.why);
                why.is_some()
            });
        }
    }
}

/// `None` unless the site names a member.
fn place_of(unit: &Unit<'_>, site: &Site) -> Option<Place> {
    let (name, through_receiver) = unit.facts.written_name(unit.facts.named_by(site))?;
    through_receiver.then_some((site.line, name, site.relation == Relation::Calls))
}

fn is_doubted_member(site: &Unresolved) -> bool {
    site.through_receiver && matches!(site.why, Why::Unknown | Why::Missing | Why::LibraryValue)
}

impl<'a> Evaluator<'a> {
    /// The sites to which an installed package's types could give an edge, after the first pass has found `edges`.
    pub(crate) fn unsettled_sites(&self, unit: &'a Unit<'a>, edges: &Edges) -> Vec<Site> {
        let Some(rules) = unit.rules.installed() else { return Vec::new() };
        let (doubted, is_dynamic) = (edges.doubted_members(), unit.rules.style().dynamic);
        if (is_dynamic && doubted.is_empty()) || !rules.is_present(self.files, unit.path) {
            return Vec::new();
        }
        let is_unsettled = |site: &&Site| {
            let named = unit.facts.named_by(site);
            let Some(place @ (_, name, _)) = place_of(unit, site) else { return false };
            let is_doubted = doubted.contains(&place);
            if (is_dynamic && !is_doubted) || !self.files.defines(name) {
                return false;
            }
            self.next_site();
            match is_dynamic {
                true => self.apart(|| self.may_hold_own(unit, named)),
                // Where a library's value raises no doubt, it may still be a generic one that holds the repo's.
                false => is_doubted || self.apart(|| matches!(self.find(unit, named), Some(Ty::External(..)))),
            }
        };
        unit.facts.sites.iter().filter(is_unsettled).copied().collect()
    }

    /// Whether anything of the repo's may have gone into the receiver of `named`. Into `editor.chain().run`, on a
    /// library's `Editor`, nothing has, so no package need be read for it.
    fn may_hold_own(&self, unit: &'a Unit<'a>, named: ExprId) -> bool {
        let before = |&id: &ExprId| match unit.expr(id) {
            Expr::Member { of, .. } | Expr::Call { callee: of, .. } => Some(of).filter(|&of| of < id),
            _ => None,
        };
        let mut chain = std::iter::successors(before(&named), before).peekable();
        chain.peek().is_none() || chain.any(|id| !self.value(unit, id).is_foreign())
    }

    /// Adds to the `edges` of the first pass, and takes away the doubts that it can.
    pub(crate) fn settle(&self, unit: &'a Unit<'a>, sites: &[Site], edges: &mut Edges) {
        let doubted = edges.doubted_members();
        let mut known: FxHashSet<Edge> = edges.0.edges.iter().copied().collect();
        let mut findings = FxHashMap::default();
        self.ration(FIRST_STEPS, FIRST_FLOW_STEPS);
        for site in sites {
            let Some(place @ (_, _, is_call)) = place_of(unit, site) else { continue };
            let (found, finding) = self.try_again(unit, site);
            edges.0.edges.extend(found.into_iter().filter(|&edge| known.insert(edge)));
            let tally = &mut edges.0.tally;
            if doubted.contains(&place) {
                findings.entry(place).and_modify(|least| *least = finding.min(*least)).or_insert(finding);
            } else if is_call && finding >= Finding::Open && tally.external > 0 {
                (tally.external, tally.resolved) = (tally.external - 1, tally.resolved + 1);
            }
        }
        edges.take_in(&findings);
    }

    fn try_again(&self, unit: &'a Unit<'a>, site: &Site) -> (Vec<Edge>, Finding) {
        let mut again = Edges::default();
        self.next_site();
        match site.relation {
            Relation::Calls => self.call_site(unit, site, &mut again),
            _ => self.naming_site(unit, site, &mut again),
        }
        let Resolution { edges, unresolved, unresolved_uses, .. } = again.0;
        let finding = match (edges.is_empty(), unresolved.is_empty() && unresolved_uses.is_empty()) {
            (true, false) => Finding::Nothing,
            (true, true) => Finding::Library,
            (false, false) => Finding::Open,
            (false, true) => Finding::Resolved,
        };
        (edges, finding)
    }
}
