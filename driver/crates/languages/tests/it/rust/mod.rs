//! Rust.

mod definitions;
mod macros;
mod methods;
mod modules;
mod values;

/// Two types with one method's name, for tests in which a value's type decides the callee.
const PETS: &str = "
pub struct Cat;
impl Cat { pub fn speak(&self) {} }
pub struct Dog;
impl Dog { pub fn speak(&self) {} }
";

/// Checks the calls of one file that also defines [`PETS`].
#[track_caller]
fn check_with_pets(code: &str, expected: &str) {
    crate::repo::check_calls(&format!("//- src/lib.rs\n{PETS}{code}"), expected);
}
