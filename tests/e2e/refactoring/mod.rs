#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod crashes;
mod files;
mod moves;
mod open_editor;
mod renames_in_assets;
mod renames_in_code;
mod stored_values;
pub mod symbols;
