//! What a server costs with nothing to do: its start, its memory, and the Editor's idle ticks.

use std::fs;
use std::process::Command;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};

use super::client::Client;
use super::editor::{Editor, Package, Setup};
use super::headlines::{Headline, Headlines};
use super::peer::{FreeEditor, Peer};
use super::process::Process;
use super::server::Server;
use super::{Subjects, median, milliseconds, print_heading};

const STARTS: usize = 5;
const IDLE: Duration = Duration::from_secs(5);
/// The start of their names, in lower case. Linux keeps 15 characters.
const OUR_THREADS: [&str; 2] = ["unity-mcp", "unity mcp"];

pub fn run(subjects: &Subjects, headlines: &mut Headlines) -> Result<()> {
    let project = tempfile::tempdir()?;
    fs::create_dir(project.path().join("Assets"))?;
    let serve = || Server::start(&mut Command::new(&subjects.cli), project.path());
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for _ in 0..if headlines.is_quick { 1 } else { STARTS } {
        ours.push(serve()?.time_to_first_answer);
        theirs.push(Peer::start(&subjects.peer)?.time_to_first_answer);
    }
    let times = [ours, theirs].map(median);
    print_heading("Start and memory | Ours | Peer | Peer ÷ ours");
    println!(
        "| Start to first answer | {} | {:.1} |",
        times.map(milliseconds).join(" | "),
        times[1].div_duration_f64(times[0])
    );

    let open = |package| {
        subjects.installation.open(Setup {
            package,
            ..Setup::default()
        })
    };
    // The first Editor fills the compile cache and the type index, which would count as its memory.
    drop(open(Package::Serving)?);
    let (dormant, mut editor) = (open(Package::Dormant)?, open(Package::Serving)?);
    let _client = Client::connect(&editor.endpoint()?)?;
    let (server, peer) = (serve()?, Peer::start(&subjects.peer)?);
    let its_editor = FreeEditor::attach(&peer)?;
    thread::sleep(IDLE);

    let theirs = peer.process.resident_megabytes()?;
    let added = editor.process.resident_megabytes()? - dormant.process.resident_megabytes()?;
    headlines.report(Headline::Memory, added / theirs);
    for (name, ours) in [
        ("Idle memory added to the Editor", added),
        ("Idle memory of `serve`", server.resident_megabytes()?),
    ] {
        let ratio = theirs / ours;
        println!("| {name} | {ours:.1} MB | {theirs:.1} MB | {ratio:.1} |");
    }
    let private = [&editor.process, &dormant.process, &peer.process];
    if let [Some(serving), Some(dormant), Some(theirs)] = private.map(Process::private_megabytes) {
        let (name, ours) = ("Private memory added to the Editor", serving - dormant);
        let ratio = theirs / ours;
        println!("| {name} | {ours:.1} MB | {theirs:.1} MB | {ratio:.1} |");
    }
    its_editor.quit()?;
    if headlines.is_quick {
        return Ok(());
    }
    watch_idle(&mut editor)
}

fn watch_idle(editor: &mut Editor) -> Result<()> {
    let signals = |editor: &mut Editor| -> Result<u64> {
        let stats = editor.ask("stats", "stats")?;
        stats["signals"].as_u64().context("no count of wake-ups")
    };
    let before = (signals(editor)?, thread_use(editor.process.id()));
    thread::sleep(IDLE);
    let threads = before.1.zip(thread_use(editor.process.id()));
    let wake_ups = signals(editor)? - before.0;
    let logged = editor.ask("menu Probes/Idle Ticks", "log")?;
    let [bytes, nanoseconds]: [f64; 2] =
        serde_json::from_str(logged["message"].as_str().unwrap_or_default())?;

    let seconds = IDLE.as_secs_f64();
    print_heading("An idle Editor | Ours");
    println!("| Managed allocation in a tick | {bytes} bytes |");
    println!("| Time in a tick | {:.2} µs |", nanoseconds / 1e3);
    let wake_ups = wake_ups as f64 / seconds;
    println!("| Wake-ups of the Editor's loop | {wake_ups} a second |");
    if let Some((before, after)) = threads {
        let [time, runs] = [0, 1].map(|at| (after[at] - before[at]) / seconds);
        println!("| Wake-ups of our own threads | {runs:.0} a second |");
        println!("| Their share of one core | {:.3}% |", time / 1e7);
    }
    Ok(())
}

/// The nanoseconds that our threads have run, and how often. Only Linux tells.
fn thread_use(process: u32) -> Option<[f64; 2]> {
    let mut total = [0.0; 2];
    for thread in fs::read_dir(format!("/proc/{process}/task")).ok()? {
        let folder = thread.ok()?.path();
        let read = |name| fs::read_to_string(folder.join(name)).unwrap_or_default();
        let name = read("comm").to_lowercase();
        if OUR_THREADS.iter().any(|ours| name.starts_with(ours)) {
            let counts = read("schedstat");
            let count = |at| counts.split_whitespace().nth(at)?.parse::<f64>().ok();
            total = [total[0] + count(0)?, total[1] + count(2)?];
        }
    }
    Some(total)
}
