//! A project's C#: its syntax, edits to scripts, and the compiler. Nothing here knows of scenes or assets.

pub mod compile;
pub mod diagnostic;
pub mod editor_log;
pub mod inputs;
pub mod patch;
pub mod script;
pub mod sources;
pub mod symbols;
pub mod syntax;
mod worker;
