//! The project's chores. The end-to-end tests use the same code to start the stand-in Editor.

pub mod api_check;
pub mod bench;
pub mod checks;
pub mod clients;
mod conda;
mod csharp;
pub mod dialogs;
pub mod dist;
pub mod editor;
mod files;
pub mod freshness;
pub mod fuzz;
pub mod install;
pub mod lint_csharp;
pub mod metas;
pub mod node;
pub mod package;
pub mod pinned;
mod process;
mod programs;
pub mod sdk_clients;
pub mod selftest;
pub mod stand_in;
pub mod wine;

pub use files::{copy_folder, paths_under, workspace_root};
