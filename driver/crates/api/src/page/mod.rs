//! What the operator's page asks about a graph, and what it is shown. `./build.sh types` writes these types for the page.
//!
//! A host may mask any text from a repo, so everything that the page can click on has an [`Id`], which is not text.

mod blast;
mod folder;
mod id;
mod lists;
mod routes;
mod slice;
mod views;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::limits::{LINE_CHARS, PARAGRAPH_CHARS};
use crate::reply::{ModelSummary, clip};
pub use blast::{Affected, Blast, BlastCut, BlastReach, BlastTests, Broken, Change, PossiblyAffected};
pub use folder::{Crossing, Crossings, CrossingsCut, FolderMap, RepoSize, RepoTie};
pub use id::{Id, IdError};
pub use lists::{Cycle, Cycles, CyclesCut, Unused, UnusedCut, UnusedRow};
pub use routes::{Leg, RouteRow, Routes, RoutesCut, Tested, Way, WayCut};
pub use slice::{Filters, LeavingTie, Slice, SliceCut, SliceNode, Tie, Totals};
pub use views::{Chain, Details, DetailsCut, Match, Matched, Placed, Related, Search};

/// One thing that the page asks about a repo. `skip` is how many rows of each list it has already.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Question {
    /// The communities, or else what one community or file holds.
    Slice {
        of: Option<Id>,
        filters: Filters,
        skip: usize,
    },
    Search {
        text: String,
        limit: usize,
    },
    Details {
        id: Id,
        skip: usize,
    },
    Chain {
        from: Id,
        to: Id,
    },
    Blast {
        /// The branch, tag or commit from which this tree parted. Without one, the last commit.
        base: Option<String>,
        depth: usize,
        skip: usize,
    },
    Routes {
        skip: usize,
    },
    /// The way through one route.
    Way {
        id: Id,
        skip: usize,
    },
    Unused {
        /// A folder or a file. Empty for the whole repo.
        folder: String,
        skip: usize,
    },
    Cycles {
        skip: usize,
    },
    /// The repos of a set's graph.
    Folder,
    /// The references from one of those to another.
    Between {
        from: String,
        to: String,
        skip: usize,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum View {
    Slice(Slice),
    Search(Search),
    Details(Box<Details>),
    Chain(Chain),
    Blast(Blast),
    Routes(Routes),
    Way(Way),
    Unused(Unused),
    Cycles(Cycles),
    Folder(FolderMap),
    Between(Crossings),
    /// An id in the question names nothing of the kind asked about.
    Gone,
}

/// The fields that [`Reply::to_json`](crate::Reply::to_json) puts beside those of any view.
#[derive(JsonSchema)]
pub struct Answered {
    pub repo: String,
    /// Files may have changed since the graph was brought up to date. A notice says why.
    #[schemars(skip_serializing_if = "std::ops::Not::not", default)]
    pub stale: bool,
    #[schemars(skip_serializing_if = "Vec::is_empty", default)]
    pub notices: Vec<String>,
}

impl View {
    /// Leaves out half of every list that can be long, and counts the loss. False if there was nothing to leave out.
    pub fn halve(&mut self) -> bool {
        match self {
            Self::Slice(slice) => slice.halve(),
            Self::Search(Search { results, more }) => {
                *more = true;
                halve(results, &mut 0)
            }
            Self::Details(details) => {
                let Details { callers, callees, possible_callers, related, mentions, cut, .. } = details.as_mut();
                halve(callers, &mut cut.callers)
                    | halve(callees, &mut cut.callees)
                    | halve(possible_callers, &mut cut.possible_callers)
                    | halve(related, &mut cut.related)
                    | halve(mentions, &mut cut.mentions)
            }
            Self::Blast(Blast { changed, affected, broken, possible, other_files, routes, cut, .. }) => {
                halve(changed, &mut cut.changed)
                    | halve(affected, &mut cut.affected)
                    | halve(broken, &mut cut.broken)
                    | halve(possible, &mut cut.possible)
                    | halve(other_files, &mut cut.other_files)
                    | halve(routes, &mut cut.routes)
            }
            Self::Routes(Routes { routes, cut }) => halve(routes, &mut cut.routes),
            Self::Way(Way { clients, possible_clients, tests, possible_tests, cut, .. }) => {
                halve(clients, &mut cut.clients)
                    | halve(possible_clients, &mut cut.possible_clients)
                    | halve(tests, &mut cut.tests)
                    | halve(possible_tests, &mut cut.possible_tests)
            }
            Self::Unused(Unused { unused, cut, .. }) => halve(unused, &mut cut.unused),
            Self::Cycles(Cycles { cycles, cut }) => halve(cycles, &mut cut.cycles),
            Self::Between(Crossings { requests, calls, others, cut }) => {
                halve(requests, &mut cut.requests) | halve(calls, &mut cut.calls) | halve(others, &mut cut.others)
            }
            Self::Chain(_) | Self::Folder(_) | Self::Gone => false,
        }
    }

    pub(crate) fn shorten(&mut self) {
        let clip_code = |code: &mut Option<String>| code.iter_mut().for_each(|code| clip(code, LINE_CHARS));
        match self {
            Self::Slice(slice) => {
                slice.split_labels();
                slice.model_summary.iter_mut().for_each(ModelSummary::shorten);
            }
            Self::Details(details) => {
                let Details { signature, doc, model_summary, callers, callees, possible_callers, mentions, .. } =
                    details.as_mut();
                model_summary.iter_mut().for_each(ModelSummary::shorten);
                mentions.iter_mut().for_each(|row| clip_code(&mut row.code));
                signature.iter_mut().chain(doc).for_each(|text| clip(text, PARAGRAPH_CHARS));
                callers.iter_mut().chain(callees).chain(possible_callers).for_each(|row| clip_code(&mut row.code));
            }
            Self::Chain(chain) => chain.steps.iter_mut().for_each(|row| clip_code(&mut row.code)),
            Self::Blast(blast) => blast.broken.iter_mut().for_each(|row| clip_code(&mut row.code)),
            Self::Way(Way { clients, possible_clients, triggers, handlers, calls, models, .. }) => {
                let legs = triggers.iter_mut().chain(calls).chain(models).map(|leg| &mut leg.link);
                legs.chain(clients).chain(possible_clients).chain(handlers).for_each(|row| clip_code(&mut row.code));
            }
            Self::Cycles(Cycles { cycles, .. }) => {
                cycles.iter_mut().flat_map(|cycle| &mut cycle.round).for_each(|row| clip_code(&mut row.code));
            }
            Self::Between(Crossings { requests, calls, others, .. }) => {
                requests.iter_mut().chain(calls).chain(others).for_each(|row| clip_code(&mut row.link.code));
            }
            Self::Search(_) | Self::Routes(_) | Self::Unused(_) | Self::Folder(_) | Self::Gone => {}
        }
    }

    pub(crate) fn to_json(&self) -> Value {
        match self {
            Self::Slice(slice) => json!(slice),
            Self::Search(search) => search.to_json(),
            Self::Details(details) => json!(details),
            Self::Chain(chain) => json!(chain),
            Self::Blast(blast) => json!(blast),
            Self::Routes(routes) => json!(routes),
            Self::Way(way) => json!(way),
            Self::Unused(unused) => json!(unused),
            Self::Cycles(cycles) => json!(cycles),
            Self::Folder(map) => json!(map),
            Self::Between(crossings) => json!(crossings),
            Self::Gone => json!({
                "error": "That is not in the graph; it may have been edited or rebuilt.",
                "next_step": "Search for it by name.",
                "gone": true,
            }),
        }
    }
}

fn halve<T>(rows: &mut Vec<T>, cut: &mut usize) -> bool {
    let dropped = rows.drain(rows.len() / 2..).count();
    *cut += dropped;
    dropped > 0
}
