//! Leaves out rows until a whole reply, as the tool returns it, is within its size.

use serde::Serialize;

use super::{Answer, CodeMap, Explanation, List, Listing, Omitted, Reply};

/// Neighbours that other lists repeat, and community members, are little to act on, and get no more rows than this.
const FEW_ROWS: usize = 4;
/// A call keeps this many of its further lines.
const OTHER_LINES: usize = 10;

impl Reply {
    pub(super) fn fit(&mut self) {
        match &self.answer {
            Answer::Map(map) => self.fit_map(&map.clone()),
            Answer::Listing(listing) => self.fit_listing(&listing.clone()),
            Answer::Explain(explanation) => {
                // The source was asked for by name, so it comes on top of the limit.
                let source = explanation.source.as_ref().map_or(0, bytes);
                if let Some(limit) = explanation.byte_limit {
                    self.fit_explanation(limit + source);
                }
            }
            _ => {}
        }
    }

    /// Counts the line break that ends a printed reply.
    fn is_within(&self, limit: usize) -> bool {
        bytes(&self.to_json()) < limit
    }

    fn fit_map(&mut self, whole: &CodeMap) {
        self.fit_detail(2 * whole.rows.len(), whole.byte_limit, |detail| Answer::Map(whole.with_detail(detail)));
    }

    /// An empty list would say that there is none, so one row always stays.
    fn fit_listing(&mut self, whole: &Listing) {
        self.fit_detail(whole.rows.len(), whole.byte_limit, |rows| {
            Answer::Listing(Listing { rows: whole.rows.iter().take(rows.max(1)).cloned().collect(), ..*whole })
        });
    }

    /// Takes the answer with the greatest detail, up to `most`, that is within `limit`.
    fn fit_detail(&mut self, most: usize, limit: usize, answer: impl Fn(usize) -> Answer) {
        let mut fits = |detail| {
            self.answer = answer(detail);
            self.is_within(limit)
        };
        // A whole answer has no account of cuts, so it can fit where one with a row less does not.
        let (mut enough, mut too_much) = (0, most);
        if fits(too_much) {
            return;
        }
        while too_much - enough > 1 {
            let middle = enough.midpoint(too_much);
            *if fits(middle) { &mut enough } else { &mut too_much } = middle;
        }
        fits(enough);
    }

    fn fit_explanation(&mut self, limit: usize) {
        if let Answer::Explain(explanation) = &mut self.answer {
            explanation.cut_filler();
        }
        while !self.is_within(limit) {
            let Answer::Explain(explanation) = &mut self.answer else { return };
            if !(explanation.cut_other_lines() || explanation.cut_row()) {
                return;
            }
        }
    }
}

/// A list of any kind of row.
trait Rows {
    fn count(&self) -> usize;
    fn bytes(&self) -> usize;
    fn drop_last(&mut self);
}

impl<T: Serialize> Rows for Vec<T> {
    fn count(&self) -> usize {
        self.len()
    }

    fn bytes(&self) -> usize {
        bytes(self)
    }

    fn drop_last(&mut self) {
        self.pop();
    }
}

impl Explanation {
    fn cut_filler(&mut self) {
        let own_rows = self.neighbors.iter().take_while(|row| row.symbol.is_some()).count();
        let lists: [(List, &mut dyn Rows, usize); 2] = [
            (List::Neighbors, &mut self.neighbors, own_rows + FEW_ROWS),
            (List::CommunityMembers, &mut self.community_members, FEW_ROWS),
        ];
        for (list, rows, most) in lists {
            while rows.count() > most {
                drop_last(list, rows, &mut self.omitted);
            }
        }
    }

    fn cut_other_lines(&mut self) -> bool {
        let calls = self.callers.iter_mut().chain(&mut self.callees).flatten();
        let count = calls.map(|call| call.other_lines.drain(OTHER_LINES.min(call.other_lines.len())..).count()).sum();
        if count > 0 {
            self.omitted.push(Omitted { list: List::OtherLines, count, next_step: "set limit".to_owned() });
        }
        count > 0
    }

    /// Drops the last row of the list that can best spare it. No list is emptied, since that would say there is none.
    fn cut_row(&mut self) -> bool {
        let repeats = self.neighbors.last().is_some_and(|row| row.symbol.is_none());
        let (mut no_callers, mut no_callees) = (Vec::new(), Vec::new());
        // A list with twice the weight gets half the bytes.
        let lists: [(List, &mut dyn Rows, usize); 13] = [
            (List::Callers, self.callers.as_mut().unwrap_or(&mut no_callers), 2),
            (List::Callees, self.callees.as_mut().unwrap_or(&mut no_callees), 2),
            (List::References, &mut self.references, 2),
            (List::Routes, &mut self.routes, 4),
            (List::ExternalCalls, &mut self.external_calls, 8),
            (List::PossibleCallers, &mut self.possible_callers, 4),
            (List::Mentions, &mut self.mentions, 4),
            (List::UnresolvedLines, &mut self.unresolved_lines, 4),
            (List::Overrides, &mut self.overrides, 4),
            (List::OverriddenBy, &mut self.overridden_by, 3),
            (List::Candidates, &mut self.candidates, 4),
            (List::Neighbors, &mut self.neighbors, if repeats { 8 } else { 3 }),
            (List::CommunityMembers, &mut self.community_members, 8),
        ];
        let fullest = lists.into_iter().filter(|(_, rows, _)| rows.count() > 1);
        let Some((list, rows, _)) = fullest.max_by_key(|(_, rows, weight)| rows.bytes() * weight) else { return false };
        drop_last(list, rows, &mut self.omitted);
        true
    }
}

fn drop_last(list: List, rows: &mut dyn Rows, omitted: &mut Vec<Omitted>) {
    match omitted.iter_mut().find(|cut| cut.list == list) {
        Some(cut) => cut.count += 1,
        None => omitted.push(Omitted { list, count: 1, next_step: format!("set limit to {}", rows.count()) }),
    }
    rows.drop_last();
}

fn bytes(value: &impl Serialize) -> usize {
    serde_json::to_vec(value).map_or(0, |json| json.len())
}
