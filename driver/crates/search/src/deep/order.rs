//! The order in which things are described.

/// Every index of `callees` once, each after those that it lists. In a cycle, the one that was entered first is last.
pub(super) fn callees_first(callees: Vec<Vec<usize>>) -> Vec<usize> {
    let mut waiting: Vec<_> = callees.into_iter().map(|callees| Some(callees.into_iter())).collect();
    let mut order = Vec::with_capacity(waiting.len());
    for start in 0..waiting.len() {
        let mut path = Vec::from_iter(waiting[start].take().map(|callees| (start, callees)));
        while let Some((caller, callees)) = path.last_mut() {
            match callees.next() {
                Some(callee) => path.extend(waiting[callee].take().map(|callees| (callee, callees))),
                None => {
                    order.push(*caller);
                    path.pop();
                }
            }
        }
    }
    order
}
