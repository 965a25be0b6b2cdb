//! What the walkers of all front ends do alike: bounded descent, blocks and branches.

use graphify_facts::{Arm, Builder};

/// A walk over one file's syntax.
pub(crate) trait Walk<'s>: Sized {
    fn builder(&mut self) -> &mut Builder<'s>;

    /// Runs `walk` one level deeper, unless the syntax at `at` lies too deep.
    fn nested<T: Default>(&mut self, at: u32, walk: impl FnOnce(&mut Self) -> T) -> T {
        if !self.builder().descend(at) {
            return T::default();
        }
        let value = walk(self);
        self.builder().ascend();
        value
    }

    /// Runs `walk` in a block, whose locals end with it.
    fn in_block<T>(&mut self, walk: impl FnOnce(&mut Self) -> T) -> T {
        self.builder().open_block();
        let value = walk(self);
        self.builder().close_block();
        value
    }

    /// Walks code that may run or not.
    fn maybe<T>(&mut self, walk: impl FnOnce(&mut Self) -> T) -> T {
        let fork = self.builder().fork();
        let value = walk(self);
        let arm = self.builder().rewind(fork);
        self.builder().join_optional(arm);
        value
    }

    /// Walks one arm of a branch, for [`Builder::join`]. `walk` says whether control can leave the arm at its end.
    fn arm(&mut self, walk: impl FnOnce(&mut Self) -> bool) -> Option<Arm> {
        let fork = self.builder().fork();
        let continues = walk(self);
        Some(self.builder().rewind(fork)).filter(|_| continues)
    }
}
