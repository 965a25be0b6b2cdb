//! How a language declares the operations that its walk writes and its rules evaluate.

/// Declares the enum `Operation`. A variant with `= Op::Await` is that shared operation, and any other is the
/// language's own. A language that also meets another's operations numbers its own with `after other::Operation;`.
macro_rules! operations {
    (@op $own:expr) => { $own };
    (@op $own:expr, $shared:expr) => { $shared };
    (after $other:ty; $($variants:tt)+) => { operations!(@from <$other>::END; $($variants)+); };
    (@from $first:expr; $($(#[$doc:meta])* $name:ident $(= $shared:expr)?,)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Operation {
            $($(#[$doc])* $name,)+
        }

        impl Operation {
            const ALL: &[Self] = &[$(Self::$name),+];
            /// The first number that these operations leave free.
            pub const END: u8 = $first + Self::ALL.len() as u8;

            pub fn of(op: graphify_facts::Op) -> Option<Self> {
                Self::ALL.iter().copied().find(|&operation| op == operation.into())
            }
        }

        impl From<Operation> for graphify_facts::Op {
            fn from(operation: Operation) -> Self {
                match operation {
                    $(Operation::$name => operations!(
                        @op Self::Own(Operation::END - 1 - operation as u8) $(, $shared)?
                    ),)+
                }
            }
        }
    };
    ($($variants:tt)+) => { operations!(@from 0; $($variants)+); };
}
pub(crate) use operations;
