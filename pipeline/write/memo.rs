//! What `--watch` has drawn before.
//!
//! It cannot go stale. Every build reads and computes everything anew, and takes a result from here only if all that
//! the result is made from is equal to what it was made from then.

use std::sync::{Arc, Mutex, PoisonError};

use super::figure::{Order, Written};
use super::html::Layouts;
use crate::figure::Figure;

#[derive(Default)]
pub struct Memo {
    pub(super) files: Remembered<Order, Written>,
    pub(super) layouts: Remembered<Figure, Layouts>,
}

/// The last input under each name, and what was made of it.
pub struct Remembered<Input, Output>(Mutex<foldhash::HashMap<String, (Input, Arc<Output>)>>);

impl<Input, Output> Default for Remembered<Input, Output> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<Input: PartialEq, Output> Remembered<Input, Output> {
    /// `make` is no closure, so it sees nothing but its input.
    pub fn get(&self, name: &str, input: Input, make: fn(&Input) -> Output) -> Arc<Output> {
        let known = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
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
