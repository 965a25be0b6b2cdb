//! The threads that walk, parse and resolve.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread::{self, JoinHandle};

use rayon::{Scope, ThreadPool, ThreadPoolBuilder};

use crate::{Error, Result};

/// Front ends and the resolver recurse as deep as the source nests. Only the pages that they touch cost memory.
const STACK_BYTES: usize = 256 << 20;
/// How many files a thread may run ahead of the one that takes its results.
pub(crate) const BACKLOG: usize = 64;

pub(crate) struct Workers {
    pool: ThreadPool,
    /// Dropped after the pool, which tells them to end.
    _threads: Threads,
}

/// A pool does not wait for its threads, and under a limit on memory the next one needs the room of their stacks.
struct Threads(Vec<JoinHandle<()>>);

impl Drop for Threads {
    fn drop(&mut self) {
        self.0.drain(..).for_each(|thread| drop(thread.join()));
    }
}

impl Workers {
    pub(crate) fn new(threads: Option<NonZeroUsize>) -> Result<Self> {
        let mut started = Threads(Vec::new());
        let pool = ThreadPoolBuilder::new().num_threads(threads.map_or(0, NonZeroUsize::get)).spawn_handler(|worker| {
            started.0.push(thread::Builder::new().stack_size(STACK_BYTES).spawn(|| worker.run())?);
            Ok(())
        });
        let pool = pool.build().map_err(|error| Error::Threads(error.to_string()))?;
        Ok(Self { pool, _threads: started })
    }

    /// Runs `work` on a worker's large stack.
    pub(crate) fn run<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.pool.install(work)
    }

    /// Runs `start` on this thread, and waits for all that it spawns.
    pub(crate) fn scope<'s, T>(&self, start: impl FnOnce(&Scope<'s>) -> T) -> T {
        self.pool.in_place_scope(start)
    }

    /// Runs `work` on every item in the pool, and hands each result to `store` on this thread, in no fixed order, with
    /// the number of items done. The first error from `store` stops the workers.
    pub(crate) fn pipe<'i, I: Sync, O: Send>(
        &self,
        items: &'i [I],
        work: impl Fn(&'i I) -> O + Sync,
        mut store: impl FnMut(&'i I, O, usize) -> Result<()>,
    ) -> Result<()> {
        let (next, work) = (&AtomicUsize::new(0), &work);
        self.scope(|scope| {
            let (sender, results) = mpsc::sync_channel(BACKLOG);
            for _ in 0..self.pool.current_num_threads().min(items.len()) {
                let sender = sender.clone();
                scope.spawn(move |_| {
                    while let Some(item) = items.get(next.fetch_add(1, Ordering::Relaxed)) {
                        if sender.send((item, work(item))).is_err() {
                            break;
                        }
                    }
                });
            }
            drop(sender);
            results.into_iter().zip(1..).try_for_each(|((item, result), done)| store(item, result, done))
        })
    }
}
