//! What the operator's page asks about a graph, and what it is shown. `ui/src/api/types.ts` describes the same shapes.
//!
//! A host may mask any text from a repo, so everything that the page can click on has an [`Id`], which is not text.

mod id;
mod slice;
mod views;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::limits::{LINE_CHARS, PARAGRAPH_CHARS};
use crate::reply::clip;
pub use id::{Id, IdError};
pub use slice::{Filters, LeavingTie, Slice, SliceCut, SliceNode, Tie, Totals};
pub use views::{
    Affected, Blast, BlastCut, Broken, Chain, Change, Details, DetailsCut, Match, Matched, Placed, Related, Search,
};

/// One thing that the page asks about a repo.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Question {
    /// The communities, or else what one community or file holds.
    Slice {
        of: Option<Id>,
        filters: Filters,
    },
    Search {
        text: String,
        limit: usize,
    },
    Details(Id),
    Chain {
        from: Id,
        to: Id,
    },
    Blast {
        depth: usize,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum View {
    Slice(Slice),
    Search(Search),
    Details(Details),
    Chain(Chain),
    Blast(Blast),
    /// An id in the question names nothing of the kind asked about.
    Gone,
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
            Self::Details(Details { callers, callees, possible_callers, related, cut, .. }) => {
                halve(callers, &mut cut.callers)
                    | halve(callees, &mut cut.callees)
                    | halve(possible_callers, &mut cut.possible_callers)
                    | halve(related, &mut cut.related)
            }
            Self::Blast(Blast { changed, affected, broken, other_files, cut, .. }) => {
                halve(changed, &mut cut.changed)
                    | halve(affected, &mut cut.affected)
                    | halve(broken, &mut cut.broken)
                    | halve(other_files, &mut cut.other_files)
            }
            Self::Chain(_) | Self::Gone => false,
        }
    }

    pub(crate) fn shorten(&mut self) {
        let clip_code = |code: &mut Option<String>| code.iter_mut().for_each(|code| clip(code, LINE_CHARS));
        match self {
            Self::Slice(slice) => slice.split_labels(),
            Self::Details(Details { signature, doc, callers, callees, possible_callers, .. }) => {
                signature.iter_mut().chain(doc).for_each(|text| clip(text, PARAGRAPH_CHARS));
                callers.iter_mut().chain(callees).chain(possible_callers).for_each(|row| clip_code(&mut row.code));
            }
            Self::Chain(chain) => chain.steps.iter_mut().for_each(|row| clip_code(&mut row.code)),
            Self::Blast(blast) => blast.broken.iter_mut().for_each(|row| clip_code(&mut row.code)),
            Self::Search(_) | Self::Gone => {}
        }
    }

    pub(crate) fn to_json(&self) -> Value {
        match self {
            Self::Slice(slice) => json!(slice),
            Self::Search(search) => search.to_json(),
            Self::Details(details) => json!(details),
            Self::Chain(chain) => json!(chain),
            Self::Blast(blast) => json!(blast),
            Self::Gone => json!({
                "error": "That is not in the graph; it may have been edited or rebuilt.",
                "next_step": "Reload the page.",
            }),
        }
    }
}

fn halve<T>(rows: &mut Vec<T>, cut: &mut usize) -> bool {
    let dropped = rows.drain(rows.len() / 2..).count();
    *cut += dropped;
    dropped > 0
}
