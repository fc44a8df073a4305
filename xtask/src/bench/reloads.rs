//! What becomes of calls during reloads, and what the package adds to a reload.

use std::collections::HashMap;
use std::fs;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};

use super::client::{Client, Endpoint, editor_call, has_succeeded};
use super::editor::{Package, Setup};
use super::headlines::{Headline, Headlines};
use super::peer::{FreeEditor, Peer};
use super::{Subjects, median, milliseconds, print_heading};

const RELOADS: usize = 200;
const CLIENTS: usize = 4;
/// Between two reloads, so that each meets calls in full flow.
const CALLS_BETWEEN: usize = 2 * CLIENTS;
const TIMED_RELOADS: usize = 15;

pub fn count_losses(subjects: &Subjects) -> Result<()> {
    print_heading("200 reloads, 4 clients | Calls | Lost | Repeated");
    let mut editor = subjects.installation.open(Setup::for_calls())?;
    let calls = call_through(&editor.endpoint()?, || editor.reload().map(drop))?;
    let runs = fs::read_to_string(editor.path("runs.txt"))?;
    print_losses("Ours", &calls, runs.lines());
    drop(editor);

    let peer = Peer::start(&subjects.peer)?;
    let editor = FreeEditor::attach(&peer)?;
    let calls = call_through(&peer.endpoint, || editor.reload())?;
    print_losses("Peer", &calls, editor.quit()?.iter().map(String::as_str));
    Ok(())
}

/// Each call's menu path, and whether it was answered with a success. None is sent twice.
fn call_through(
    server: &Endpoint,
    mut reload: impl FnMut() -> Result<()>,
) -> Result<Vec<(String, bool)>> {
    let (answered, is_over) = (AtomicUsize::new(0), AtomicBool::new(false));
    let keep_calling = |number: usize| -> Result<Vec<(String, bool)>> {
        let (mut client, mut calls) = (Client::connect(server)?, Vec::new());
        while !is_over.load(Ordering::Relaxed) {
            let path = format!("Noted/{number}/{}", calls.len());
            let (reply, _) = client.attempt(&editor_call(&path))?;
            calls.push((path, has_succeeded(&reply)));
            answered.fetch_add(1, Ordering::Relaxed);
        }
        Ok(calls)
    };
    thread::scope(|scope| {
        let clients = Vec::from_iter((0..CLIENTS).map(|it| scope.spawn(move || keep_calling(it))));
        let reloaded = (0..RELOADS).try_for_each(|_| {
            let enough = answered.load(Ordering::Relaxed) + CALLS_BETWEEN;
            while answered.load(Ordering::Relaxed) < enough {
                let has_stopped = clients.iter().any(|it| it.is_finished());
                ensure!(!has_stopped, "a client has stopped");
                thread::sleep(Duration::from_millis(1));
            }
            reload()
        });
        is_over.store(true, Ordering::Relaxed);
        let mut calls = Vec::new();
        for client in clients {
            calls.extend(client.join().map_err(|_| anyhow!("a client panicked"))??);
        }
        reloaded.map(|()| calls)
    })
}

fn print_losses<'a>(name: &str, calls: &[(String, bool)], runs: impl Iterator<Item = &'a str>) {
    let mut counts = HashMap::new();
    runs.for_each(|path| *counts.entry(path).or_insert(0) += 1);
    let lost = (calls.iter())
        .filter(|(path, succeeded)| !succeeded || !counts.contains_key(path.as_str()))
        .count();
    let repeated = counts.values().filter(|count| **count > 1).count();
    println!("| {name} | {} | {lost} | {repeated} |", calls.len());
}

pub fn time(subjects: &Subjects, headlines: &mut Headlines) -> Result<()> {
    let mut cases = Vec::new();
    for (name, package, custom_tools) in [
        ("No package", Package::Absent, 0),
        ("The package, not serving", Package::Dormant, 0),
        ("Serving, 0 custom tools", Package::Serving, 0),
        ("Serving, 200 custom tools", Package::Serving, 200),
    ] {
        let is_headline = package == Package::Serving && custom_tools == 0;
        if headlines.is_quick && !is_headline && package != Package::Absent {
            continue;
        }
        let editor = subjects.installation.open(Setup {
            package,
            custom_tools,
            ..Setup::default()
        })?;
        cases.push((name, editor, Vec::new(), is_headline));
    }
    for _ in 0..TIMED_RELOADS {
        for (_, editor, times, _) in &mut cases {
            times.push(editor.reload()?);
        }
    }
    let bare = median(cases[0].2.clone());
    print_heading("A reload, median | Time | Added");
    for (name, _, times, is_headline) in cases {
        let time = median(times);
        let added = time.saturating_sub(bare);
        if is_headline {
            headlines.report(Headline::Reload, added.div_duration_f64(bare));
        }
        let times = [time, added].map(milliseconds);
        println!("| {name} | {} |", times.join(" | "));
    }
    Ok(())
}
