//! Saved machines, each checked against the same machine that never stopped.

#![cfg(feature = "serde")]

mod by_hand;
mod changes;
mod damage;
mod in_scope;
mod pairing;
mod random;
mod refusals;
mod support;
mod values;
