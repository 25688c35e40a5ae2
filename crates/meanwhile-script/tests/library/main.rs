//! The library, through small scripts.

mod collections;
mod files;
mod formats;
mod json;
mod limits;
mod numbers;
mod operators;
mod pid;
mod portable;
mod printing;
mod script;
mod space;
mod strings;
mod structure;
mod time;
