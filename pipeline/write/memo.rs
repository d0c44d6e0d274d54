//! What `--watch` has drawn before.
//!
//! It cannot go stale. Every build reads and computes everything anew, and takes a result from here only if all that
//! the result is made from is equal to what it was made from then.

use std::sync::{Arc, Mutex, PoisonError};

use super::figure::{Order, Written};
use super::html::Layouts;
use crate::figure::Figure;

/// By default it keeps nothing, as a single build needs.
#[derive(Default)]
pub struct Memo {
    pub(super) files: Remembered<Order, Written>,
    pub(super) layouts: Remembered<Figure, Layouts>,
}

impl Memo {
    pub fn keeping() -> Self {
        Self { files: Remembered(Some(Mutex::default())), layouts: Remembered(Some(Mutex::default())) }
    }
}

/// The last input under each name, and what was made of it.
type Results<Input, Output> = foldhash::HashMap<String, (Input, Arc<Output>)>;

pub struct Remembered<Input, Output>(Option<Mutex<Results<Input, Output>>>);

impl<Input, Output> Default for Remembered<Input, Output> {
    fn default() -> Self {
        Self(None)
    }
}

impl<Input: PartialEq, Output> Remembered<Input, Output> {
    /// `make` is no closure, so it sees nothing but its input.
    pub fn get(&self, name: &str, input: Input, make: fn(&Input) -> Output) -> Arc<Output> {
        let Some(results) = &self.0 else { return Arc::new(make(&input)) };
        let known = || results.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((last, output)) = known().get(name)
            && *last == input
        {
            return output.clone();
        }
        let output = Arc::new(make(&input));
        known().insert(name.to_owned(), (input, output.clone()));
        output
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_result_is_kept_for_as_long_as_its_input_is_the_same() {
        let remembered = Remembered(Some(Mutex::default()));
        let [first, again, changed] = [1, 1, 2].map(|input| remembered.get("a", input, |number| number * 10));
        assert!(Arc::ptr_eq(&first, &again));
        assert_eq!([*first, *changed], [10, 20]);
    }
}
