//! The tools that run in Rust, in one folder for each family.
//!
//! To add a tool, write a file with a `register` function, and name it in its family's `family!`.
//! A family keeps its state in `Dispatcher::state`, and shares code with others only in `shared/`.

use std::sync::LazyLock;

pub use self::editor::Supervisor;
use crate::dispatch::{OptionalPackages, Registry};

/// Declares a family's modules, and registers what each of them offers, in this order.
/// The family's unlisted tools belong to `group`.
macro_rules! family {
    (group: $group:literal, $(mod $module:ident;)+) => {
        $(mod $module;)+

        pub fn family() -> crate::dispatch::Family {
            let mut family = crate::dispatch::Family::new($group);
            $($module::register(&mut family);)+
            family
        }
    };
}

/// Declares the families' modules, and lists the families in this order.
macro_rules! families {
    ($(mod $module:ident;)+) => {
        $(mod $module;)+

        fn families() -> Vec<crate::dispatch::Family> {
            vec![$($module::family()),+]
        }
    };
}

mod shared;

families! {
    mod scripts;
    mod compile;
    mod assets;
    mod refactoring;
    mod code;
    mod patching;
    mod console;
    mod testing;
    mod editor;
    mod docs;
    mod calls;
    mod discovery;
}

/// The names of the package's C# tools. `cargo xtask reference` writes this file.
const EDITOR_TOOLS: &str = include_str!("editor_tools.txt");

const OPTIONAL_PACKAGES: OptionalPackages = OptionalPackages(include_str!("optional_packages.txt"));

/// What a client tells its model about this server. A test checks that it names a tool of every group.
pub const INSTRUCTIONS: &str = include_str!("instructions.txt");

pub fn registry() -> &'static Registry {
    static REGISTRY: LazyLock<Registry> =
        LazyLock::new(|| Registry::new(families(), EDITOR_TOOLS, OPTIONAL_PACKAGES));
    &REGISTRY
}

#[cfg(test)]
mod pinned;
