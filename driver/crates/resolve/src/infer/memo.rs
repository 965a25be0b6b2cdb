//! Remembering answers with how sure they are, and keeping half-finished ones out of memory.
//!
//! In `def left(): return A() or right()` and `def right(): return B() or left()`, asking for `left` reaches `right`,
//! which meets `left` still under way and finds only `B`. That answer serves until `left` is done, and is then
//! forgotten, so that a later question about `right` finds `A` too.

use crate::Evaluator;
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};
use std::hash::Hash;

/// How many evaluations may wait on each other. Whatever lies deeper is unknown.
const MAX_DEPTH: u32 = 300;
/// How many steps one site may take, and how many of them each further site gets back. Arithmetic on types branches
/// without end, which the bound on depth alone would not stop in a lifetime.
const MAX_STEPS: u32 = 100_000;
const STEPS_PER_SITE: u32 = 1_000;
/// Through how many parameters and stores a value is followed back. Flow has its own steps, so that a parameter with
/// many callers cannot starve the file's other sites: some for each question, out of a total that each site adds to.
const MAX_FLOW_DEPTH: u8 = 5;
const STEPS_PER_FLOW: u32 = 1_500;
const MAX_FLOW_STEPS: u32 = 4_000;
const FLOW_STEPS_PER_SITE: u32 = 30;
/// Where more calls or stores than this have one name, no value is followed to tell which of them are meant.
const FEW_NAMESAKES: usize = 4;

/// The same for the sites that only name something. There are many more, and most ask what a call has asked already.
const SMALL_FLOW_STEPS: u32 = 1_000;
const SMALL_FLOW_STEPS_PER_SITE: u32 = 4;

/// How much one kind of a file's sites may spend on flow.
#[derive(Clone, Copy)]
pub(crate) enum Purse {
    Full,
    Small,
}

/// What an evaluation found, and how sure that is.
#[derive(Clone, Copy, Debug)]
pub struct Value<T> {
    pub ty: T,
    /// It may also be something else: an alternative was unknown or cut by a bound, or a caller may pass another.
    pub open: bool,
    /// It rests on an initialiser, a result or a type argument. An edge that needs it is `INFERRED`.
    pub deduced: bool,
}

/// One evaluation that is under way, by its place among those that wait on each other and a number of its own.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Pending {
    level: u32,
    serial: u32,
}

#[derive(Clone, Copy)]
struct Answer<V> {
    value: Value<V>,
    /// The outermost unfinished evaluation that it rests on.
    rests_on: Option<Pending>,
    /// How far a flow had been followed when it was asked for, if the bound on that cut it short. It then serves
    /// only those who have come as far.
    cut_from: Option<u8>,
}

pub(crate) struct Memo<K, V>(RefCell<FxHashMap<K, Answer<V>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

/// The state of the evaluations that are under way.
pub(crate) struct Progress {
    depth: Cell<u32>,
    steps_left: Cell<u32>,
    /// What the innermost one has found out about its own certainty.
    certainty: Cell<Value<()>>,
    pending: RefCell<Vec<u32>>,
    serial: Cell<u32>,
    rests_on: Cell<Option<Pending>>,
    flow_depth: Cell<u8>,
    /// Whether [`MAX_FLOW_DEPTH`] has cut the innermost one short.
    is_cut: Cell<bool>,
    flow_steps_left: Cell<u32>,
    flow_steps_per_site: Cell<u32>,
    /// The evaluation that asked the outermost question about flow.
    flow_asker: Cell<Option<Pending>>,
}

const CERTAIN: Value<()> = Value { ty: (), open: false, deduced: false };

impl Default for Progress {
    fn default() -> Self {
        let (depth, pending, serial, rests_on, flow_depth, is_cut, flow_asker) = Default::default();
        let (steps_left, flow_steps_left, certainty) = (MAX_STEPS.into(), MAX_FLOW_STEPS.into(), CERTAIN.into());
        let flow_steps_per_site = Cell::new(FLOW_STEPS_PER_SITE);
        Self {
            depth,
            steps_left,
            certainty,
            pending,
            serial,
            rests_on,
            flow_depth,
            is_cut,
            flow_steps_left,
            flow_steps_per_site,
            flow_asker,
        }
    }
}

impl Progress {
    fn is_pending(&self, it: Pending) -> bool {
        self.pending.borrow().get(it.level as usize) == Some(&it.serial)
    }

    fn can_use<V>(&self, answer: &Answer<V>) -> bool {
        answer.rests_on.is_none_or(|it| self.is_pending(it))
            && answer.cut_from.is_none_or(|from| self.flow_depth.get() >= from)
    }

    fn rest_on(&self, it: Option<Pending>) {
        self.rests_on.set(self.rests_on.get().into_iter().chain(it).min());
    }
}

impl Evaluator<'_> {
    /// Notes that the value being worked out is [`Value::deduced`].
    pub fn deduce(&self) {
        self.progress.certainty.update(|it| Value { deduced: true, ..it });
    }

    /// Notes that the value being worked out is [`Value::open`].
    pub fn leave_open(&self) {
        self.progress.certainty.update(|it| Value { open: true, ..it });
    }

    /// Whether the value being worked out is open so far.
    pub(crate) fn is_open(&self) -> bool {
        self.progress.certainty.get().open
    }

    /// Runs `work` apart from the evaluation under way, and says how sure its result is.
    pub fn assess<T>(&self, work: impl FnOnce() -> T) -> Value<T> {
        let outer = self.progress.certainty.replace(CERTAIN);
        let ty = work();
        let Value { open, deduced, .. } = self.progress.certainty.replace(outer);
        Value { ty, open, deduced }
    }

    /// Makes the evaluation under way rest on `value`.
    pub fn rely_on<T>(&self, value: Value<T>) -> T {
        let Value { ty, open, deduced } = value;
        self.progress.certainty.update(|it| Value { open: it.open | open, deduced: it.deduced | deduced, ..it });
        ty
    }

    /// Runs `work` apart from the evaluation under way, which is then no less sure for what `work` guessed.
    pub fn apart<T>(&self, work: impl FnOnce() -> T) -> T {
        self.assess(work).ty
    }

    /// Runs `work` one level deeper, unless that is too deep or too much. Recursion goes through here.
    pub fn deeper<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        let Progress { depth, steps_left, .. } = &self.progress;
        if steps_left.get() == 0 || depth.get() >= MAX_DEPTH {
            return self.give_up();
        }
        steps_left.update(|steps| steps - 1);
        depth.update(|depth| depth + 1);
        let result = work();
        depth.update(|depth| depth - 1);
        Some(result)
    }

    /// Runs `work`, which follows a value back through one more parameter or store, unless that is too far.
    pub fn following<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        let progress = &self.progress;
        let depth = progress.flow_depth.get();
        if depth >= MAX_FLOW_DEPTH {
            progress.is_cut.set(true);
            self.leave_open();
            return None;
        }
        let allowed = STEPS_PER_FLOW.min(progress.flow_steps_left.get());
        let own_steps = (depth == 0).then(|| {
            let pending = progress.pending.borrow();
            progress.flow_asker.set(pending.last().map(|&serial| Pending { level: pending.len() as u32 - 1, serial }));
            progress.steps_left.replace(allowed)
        });
        progress.flow_depth.set(depth + 1);
        let result = self.in_frame(None, work);
        progress.flow_depth.set(depth);
        if let Some(own_steps) = own_steps {
            let spent = allowed.saturating_sub(progress.steps_left.replace(own_steps));
            progress.flow_steps_left.update(|steps| steps.saturating_sub(spent));
            progress.flow_asker.set(None);
        }
        Some(result)
    }

    /// Runs `work`, which tells the flows that lead somewhere from their namesakes. For `save` that takes the receiver
    /// of every `x.save()`, and following each of those all the way would search the whole repo.
    pub(crate) fn sifting<T>(&self, namesakes: usize, work: impl FnOnce() -> T) -> T {
        let depth = self.progress.flow_depth.get();
        if depth > 0 && namesakes > FEW_NAMESAKES {
            self.progress.flow_depth.set(MAX_FLOW_DEPTH);
        }
        let result = work();
        self.progress.flow_depth.set(depth);
        result
    }

    /// Runs `work`, which would come to the same end whatever a parameter holds, without following any value back.
    pub fn without_flow<T>(&self, work: impl FnOnce() -> T) -> T {
        let depth = self.progress.flow_depth.replace(MAX_FLOW_DEPTH);
        let was_cut = self.progress.is_cut.get();
        let result = work();
        self.progress.flow_depth.set(depth);
        self.progress.is_cut.set(was_cut);
        result
    }

    /// Takes up to `wanted` steps at once, and says how many there were.
    pub(crate) fn take_steps(&self, wanted: usize) -> usize {
        let taken = wanted.min(self.progress.steps_left.get() as usize);
        self.progress.steps_left.update(|steps| steps - taken as u32);
        if taken < wanted {
            self.give_up::<()>();
        }
        taken
    }

    /// What a bound cuts short on the way to a flow's source may be within reach of the next question, so it is
    /// remembered no longer than the question that led here.
    fn give_up<T>(&self) -> Option<T> {
        self.leave_open();
        self.progress.rest_on(self.progress.flow_asker.get());
        None
    }

    /// Leaves only this much of the work that an evaluator starts with.
    pub(crate) fn ration(&self, steps: u32, flow_steps: u32) {
        self.progress.steps_left.set(steps);
        self.progress.flow_steps_left.set(flow_steps);
    }

    /// Allows the work for one more site or definition.
    pub fn next_site(&self) {
        self.progress.steps_left.update(|steps| (steps + STEPS_PER_SITE).min(MAX_STEPS));
        let per_site = self.progress.flow_steps_per_site.get();
        self.progress.flow_steps_left.update(|steps| (steps + per_site).min(MAX_FLOW_STEPS));
    }

    /// Sets how many steps are left for flow, whatever has been spent so far.
    pub(crate) fn allow_flow(&self, purse: Purse) {
        let (steps, per_site) = match purse {
            Purse::Full => (MAX_FLOW_STEPS, FLOW_STEPS_PER_SITE),
            Purse::Small => (SMALL_FLOW_STEPS, SMALL_FLOW_STEPS_PER_SITE),
        };
        self.progress.flow_steps_left.set(steps);
        self.progress.flow_steps_per_site.set(per_site);
    }

    /// Answers `key` once. While that is under way, the answer is `cyclic`.
    pub(crate) fn memoised<K, V>(&self, memo: &Memo<K, V>, key: K, cyclic: V, work: impl FnOnce() -> V) -> V
    where
        K: Copy + Eq + Hash,
        V: Copy,
    {
        let progress = &self.progress;
        let known = memo.0.borrow().get(&key).copied();
        let known = known.filter(|known| progress.can_use(known));
        let answer = known.or_else(|| {
            self.deeper(|| {
                let serial = progress.serial.replace(progress.serial.get() + 1);
                let this = Pending { level: progress.pending.borrow().len() as u32, serial };
                progress.pending.borrow_mut().push(serial);
                let value = Value { ty: cyclic, open: false, deduced: false };
                memo.0.borrow_mut().insert(key, Answer { value, rests_on: Some(this), cut_from: None });
                let (outer, was_cut) = (progress.rests_on.take(), progress.is_cut.take());
                let value = self.assess(work);
                let rests_on = progress.rests_on.replace(outer).filter(|&it| it < this);
                let cut_from = progress.is_cut.replace(was_cut).then(|| progress.flow_depth.get());
                let answer = Answer { value, rests_on, cut_from };
                progress.pending.borrow_mut().pop();
                memo.0.borrow_mut().insert(key, answer);
                answer
            })
        });
        let Some(Answer { value, rests_on, cut_from }) = answer else { return cyclic };
        progress.is_cut.update(|is_cut| is_cut || cut_from.is_some());
        progress.rest_on(rests_on);
        self.rely_on(value)
    }
}
