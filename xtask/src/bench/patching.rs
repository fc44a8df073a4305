//! The time from saving an edit to seeing its effect: with `hot_reload`, and with a compile and a reload.

use std::fs;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde_json::json;

use super::client::{Client, tool_call};
use super::editor::{Editor, Installation, Setup};
use super::headlines::{Headline, Headlines};
use super::{median, milliseconds, print_heading};
use crate::package::Binaries;

const SCRIPTS: usize = 1000;
const WARM_UPS: usize = 3;
const ROUNDS: usize = 5;

/// It is in the same assembly as the other scripts, and writes its version where the benchmark can see it.
const SCRIPT: &str = r#"public static class Edited
{
    [UnityEditor.MenuItem("Edited/Write")]
    public static void Write() => System.IO.File.WriteAllText("version.txt", "VERSION");
}
"#;

pub fn run(binaries: &Binaries, headlines: &mut Headlines) -> Result<()> {
    let installation = Installation::new(binaries)?;
    let editor = installation.open(Setup {
        scripts: SCRIPTS - 1,
        ..Setup::default()
    })?;
    let mut client = Client::connect(&editor.endpoint()?)?;
    let mut version = 0;
    let mut time = |tool| {
        version += 1;
        edit_to_effect(&editor, &mut client, tool, version)
    };
    time("refresh_unity")?;
    let (mut patches, mut reloads) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        reloads.push(time("refresh_unity")?);
    }
    for round in 0..WARM_UPS + ROUNDS {
        let patch = time("hot_reload")?;
        patches.extend((round >= WARM_UPS).then_some(patch));
    }
    let (patch, reload) = (median(patches), median(reloads));
    let ratio = patch.div_duration_f64(reload);
    print_heading("Edit to effect, median | `hot_reload` | Compile and reload | Ratio");
    let times = [patch, reload].map(milliseconds).join(" | ");
    println!("| {SCRIPTS} scripts | {times} | {ratio:.2} |");
    headlines.report(Headline::HotReload, ratio);
    Ok(())
}

fn edit_to_effect(
    editor: &Editor,
    client: &mut Client,
    tool: &str,
    version: usize,
) -> Result<Duration> {
    let (version, began) = (version.to_string(), Instant::now());
    fs::write(
        editor.path("Assets/Edited.cs"),
        SCRIPT.replace("VERSION", &version),
    )?;
    client.call(&tool_call(tool, json!({})))?;
    client.call(&tool_call(
        "execute_menu_item",
        json!({"menu_path": "Edited/Write"}),
    ))?;
    let time = began.elapsed();
    let written = fs::read_to_string(editor.path("version.txt"))?;
    ensure!(
        written == version,
        "after {tool}, version {written} ran in place of {version}"
    );
    Ok(time)
}
