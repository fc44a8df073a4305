//! Sixteen clients call all the while that the Editor reloads, freezes and fails to compile.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use crossbeam_channel::{Receiver, Sender};
use fastrand::Rng;
use xtask::stand_in::Runtime;

use super::traffic::{Call, Outcome};
use super::usage::{Usage, start_measured};
use crate::harness::{Editor, Project, StandIn, assert_says};

const CLIENTS: usize = 16;
const SAMPLES: usize = 25;
/// Pools may settle this much higher than they began.
const POOL_SLACK: usize = 12;
const TYPO: &str = "Assets/Editor/Typo.cs";

#[test]
fn two_thousand_calls_across_fifty_reloads_each_run_once() {
    if let Some(last) = soak(Runtime::Mono, 50, 2_000).last() {
        // So short a run is remembered whole, at some 1.2 KiB for each job. The rest does not grow with the calls.
        assert!((1_000..5_500).contains(&last.heap_growth_kib), "{last:?}");
    }
}

#[test]
#[ignore = "long: cargo xtask soak"]
fn a_hundred_thousand_calls_across_a_thousand_reloads_leave_nothing_behind() {
    let usage = soak(Runtime::Mono, 1_000, 100_000);
    // By then the server remembers as many jobs as it ever will.
    let settled = usage.get(SAMPLES / 2..).unwrap_or_default().windows(2);
    let mut steps: Vec<_> = settled
        .map(|pair| pair[1].heap_growth_kib - pair[0].heap_growth_kib)
        .collect();
    steps.sort();
    // A leak shows in every stretch. Two hash tables may each double once, by 1 MiB.
    let typical = steps.get(steps.len() / 2).copied().unwrap_or_default();
    assert!(typical <= 128, "{usage:#?}");
    assert!(steps.iter().sum::<i64>() <= 3 * 1024, "{usage:#?}");
}

/// Gives the process's usage after each stretch of the run, where that can be measured.
pub fn soak(runtime: Runtime, reloads: usize, calls: usize) -> Vec<Usage> {
    let project = &Project::new();
    let editor = &start_measured(runtime, project);
    let mut random = super::seeded();
    let instance = project.instance();
    let mut clients = Clients::start(project);
    let mut upsets = BTreeMap::<_, usize>::new();
    let mut usage = Vec::new();

    for round in 1..=reloads {
        let size = calls / reloads;
        (0..size).for_each(|_| clients.send(&mut random));
        // The upset lands among the rest of this round's calls.
        clients.await_all_but(random.usize(size / 2..=size));
        match editor {
            Editor::StandIn(editor) => {
                let upset = Upset::of_round(round, &mut random);
                upset.cause(project, editor, &mut clients, &mut random);
                *upsets.entry(upset).or_default() += 1;
            }
            Editor::Real(..) => editor.reload(),
        }
        clients.await_all_but(0);

        if round % (reloads / SAMPLES) == 0 {
            assert_each_ran_once(project, &clients.effects);
            if let Editor::StandIn(editor) = editor {
                usage.extend(Usage::of(project, editor));
            }
            eprintln!("after {round} reloads: {:?}", usage.last());
        }
    }

    eprintln!("{upsets:?}\n{:#?}", clients.tally);
    assert_eq!(clients.tally.values().sum::<usize>(), calls);
    project.client().wait_for_jobs(&[]);
    assert_eq!(project.instance(), instance);
    if let Editor::StandIn(editor) = editor {
        (editor.console().iter()).for_each(|message| assert_says(message, TYPO));
    }
    // Idle connections and pool threads come and go, but a leak lifts even the lowest late count.
    let counts: [fn(&Usage) -> usize; 2] = [|it| it.threads, |it| it.descriptors];
    for count in counts {
        let early = usage.iter().take(SAMPLES / 5).map(count).max();
        let late = usage.iter().rev().take(SAMPLES / 5).map(count).min();
        assert!(late <= early.map(|it| it + POOL_SLACK), "{usage:#?}");
    }
    usage
}

fn assert_each_ran_once(project: &Project, expected: &[String]) {
    let mut surplus = BTreeMap::<_, i32>::new();
    let ran = project.effects().into_iter().filter(|id| id != "reload");
    for (id, change) in (ran.map(|id| (id, 1))).chain(expected.iter().map(|id| (id.clone(), -1))) {
        *surplus.entry(id).or_default() += change;
    }
    surplus.retain(|_, runs| *runs != 0);
    assert!(surplus.is_empty(), "lost (-) or repeated (+): {surplus:?}");
}

/// Each ends with a reload.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Upset {
    Reload,
    Freeze,
    SlowReload,
    Recompile,
    FailedCompile,
}

impl Upset {
    /// The first rounds have one of each, so that no seed misses any.
    fn of_round(round: usize, random: &mut Rng) -> Self {
        match if round <= 4 {
            round
        } else {
            random.usize(1..=10)
        } {
            1 => Self::Freeze,
            2 => Self::SlowReload,
            3 => Self::Recompile,
            4 => Self::FailedCompile,
            _ => Self::Reload,
        }
    }

    fn cause(self, project: &Project, editor: &StandIn, clients: &mut Clients, random: &mut Rng) {
        // The server refreshes by itself too, and those reloads' events must not pass for ours.
        editor.ask("stats", "stats");
        match self {
            Self::Reload => editor.reload(),
            Self::Freeze => {
                editor.ask(&format!("freeze {}", random.u32(..300)), "thawed");
                editor.reload();
            }
            Self::SlowReload => {
                editor.begin_reload();
                project.client().wait_for_status("reloading");
                editor.ask("thaw", "loaded");
            }
            Self::Recompile => {
                let path = "Assets/Editor/Edited.cs";
                match std::fs::remove_file(project.path(path)) {
                    Ok(()) => {}
                    Err(_) => project.write(path, "class Edited { }"),
                }
                editor.reload();
            }
            Self::FailedCompile => {
                project.write(TYPO, "class Typo { int }");
                editor.send("refresh");
                while editor.wait_for("compiled")["failed"] != true {}
                clients.await_all_but(clients.open / 2);
                std::fs::remove_file(project.path(TYPO)).unwrap();
                editor.reload();
            }
        }
    }
}

struct Clients {
    calls: Sender<Call>,
    outcomes: Receiver<std::thread::Result<Outcome>>,
    sent: usize,
    open: usize,
    effects: Vec<String>,
    tally: BTreeMap<String, usize>,
}

impl Clients {
    fn start(project: &Project) -> Self {
        let (calls, waiting) = crossbeam_channel::unbounded::<Call>();
        let (ended, outcomes) = crossbeam_channel::unbounded();
        for _ in 0..CLIENTS {
            let (mut client, waiting, ended) = (project.client(), waiting.clone(), ended.clone());
            client.initialize("2025-11-25");
            std::thread::spawn(move || {
                for call in waiting {
                    let _ = ended.send(catch_unwind(AssertUnwindSafe(|| call.make(&client))));
                }
            });
        }
        Self {
            calls,
            outcomes,
            sent: 0,
            open: 0,
            effects: Vec::new(),
            tally: BTreeMap::new(),
        }
    }

    fn send(&mut self, random: &mut Rng) {
        self.calls.send(Call::random(self.sent, random)).unwrap();
        self.sent += 1;
        self.open += 1;
    }

    fn await_all_but(&mut self, left_open: usize) {
        while self.open > left_open {
            let outcome = self.outcomes.recv().unwrap();
            let outcome = outcome.unwrap_or_else(|panic| resume_unwind(panic));
            self.effects.extend(outcome.effects);
            *self.tally.entry(outcome.label).or_default() += 1;
            self.open -= 1;
        }
    }
}
