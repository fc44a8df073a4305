//! The server under faults. `cargo xtask soak` runs the long versions, which are ignored here.

#[cfg(target_os = "linux")]
mod disks;
mod dotnet;
mod kills;
mod patches;
mod soak;
mod state_folder;
mod traffic;
mod updates;
mod usage;
mod wire;

use serde_json::{Value, json};

/// The same choices in every run, unless `UNITY_MCP_SEED` asks for others.
fn seeded() -> fastrand::Rng {
    let seed = std::env::var("UNITY_MCP_SEED").map_or(1, |seed| seed.parse().unwrap());
    eprintln!("seed {seed}");
    fastrand::Rng::with_seed(seed)
}

/// Arguments for `script_apply_edits`: an edit that would show if it ran twice. `text` is also its key.
fn prepending(script: &str, text: &str) -> Value {
    let edit = json!({"op": "prepend", "text": format!("// {text}\n")});
    json!({"name": script, "path": "Assets/Scripts", "edits": [edit], "idempotency_key": text})
}

/// Builds a library for `LD_PRELOAD` from a C file in `tests/e2e/`.
pub fn compile_preload(source: &str, output: &std::path::Path) {
    let source = xtask::workspace_root().join("tests/e2e").join(source);
    let options = "-shared -fPIC -O1 -Wall -Wextra -Werror -o";
    let mut compiler = std::process::Command::new("cc");
    compiler.args(options.split(' ')).arg(output).arg(source);
    assert!(compiler.status().unwrap().success());
}
