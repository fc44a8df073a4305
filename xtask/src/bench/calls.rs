//! How long a call takes, and how many are served a second: us, the peer and the echo, in turns.

use std::sync::Barrier;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use serde_json::{Value, json};

use super::client::{Client, Endpoint, editor_call, tool_call};
use super::editor::{SCRIPT, Setup};
use super::headlines::{Headline, Headlines};
use super::peer::{FreeEditor, Peer};
use super::{Subjects, echo, median, milliseconds, print_heading};

/// Short turns, so that whatever else the machine does falls on all three alike.
const TURNS: usize = 5;
const TURN: Duration = Duration::from_millis(500);
const CROWDED_TURN: Duration = Duration::from_secs(1);
const CROWD: usize = 16;
const WARM_UP_CALLS: usize = 20;
/// Long enough for every thread to fall asleep, and for a look at the scripts to expire.
const PAUSE: Duration = Duration::from_millis(50);
const MANY_SCRIPTS: usize = 5000;

pub fn run(subjects: &Subjects, headlines: &mut Headlines) -> Result<()> {
    let peer = Peer::start(&subjects.peer)?;
    let its_editor = FreeEditor::attach(&peer)?;
    let (_echo, echo) = echo::start()?;
    let beside = |ours: Endpoint| [ours, peer.endpoint.clone(), echo.clone()];
    let editor = subjects.installation.open(Setup::for_calls())?;
    let servers = beside(editor.endpoint()?);
    let call = editor_call("Nothing");
    let get_sha = tool_call("get_sha", json!({"uri": SCRIPT}));

    print_heading(
        "One client, median | Ours | Ours, 99th percentile | Peer | Echo | Peer ÷ ours | Ours ÷ echo",
    );
    let to_peer = time_calls("Editor call", &servers, &call, Duration::ZERO)?;
    headlines.report(Headline::Call, to_peer);
    let time_among_many_scripts = |no_watcher, note| {
        let editor = subjects.installation.open(Setup {
            scripts: MANY_SCRIPTS,
            no_watcher,
            ..Setup::for_calls()
        })?;
        let name = format!("After a pause, {MANY_SCRIPTS} scripts{note}");
        time_calls(&name, &beside(editor.endpoint()?), &call, PAUSE)
    };
    if !headlines.is_quick {
        time_calls("`get_sha`, 10 kB", &servers, &get_sha, Duration::ZERO)?;
        let mut followed = call.clone();
        followed["_meta"] = json!({"progressToken": 1});
        let name = "Editor call with a progress token";
        time_calls(name, &servers, &followed, Duration::ZERO)?;
        time_calls("Editor call after a pause", &servers, &call, PAUSE)?;
        time_among_many_scripts(false, "")?;
    }
    let to_peer = time_among_many_scripts(true, ", no watcher")?;
    headlines.report(Headline::Scan, to_peer);

    if !headlines.is_quick {
        print_heading(
            "16 clients, calls a second | Ours | Peer | Echo | Ours ÷ peer | Echo ÷ ours",
        );
        count_calls("Editor call", &servers, &call)?;
        count_calls("`get_sha`, 10 kB", &servers, &get_sha)?;
    }
    its_editor.quit().map(drop)
}

/// Gives each server's samples.
fn in_turns<Sample>(
    servers: &[Endpoint; 3],
    take: impl Fn(&Endpoint) -> Result<Vec<Sample>>,
) -> Result<[Vec<Sample>; 3]> {
    let mut samples = [(); 3].map(|()| Vec::new());
    for _ in 0..TURNS {
        for (server, samples) in servers.iter().zip(&mut samples) {
            samples.extend(take(server)?);
        }
    }
    Ok(samples)
}

/// Gives our time divided by the peer's.
fn time_calls(name: &str, servers: &[Endpoint; 3], call: &Value, pause: Duration) -> Result<f64> {
    let mut samples = in_turns(servers, |server| {
        let mut client = Client::connect(server)?;
        (0..WARM_UP_CALLS).try_for_each(|_| client.call(call).map(drop))?;
        let (began, mut times) = (Instant::now(), Vec::new());
        while began.elapsed() < TURN {
            thread::sleep(pause);
            times.push(client.call(call)?.1);
        }
        Ok(times)
    })?;
    samples[0].sort();
    let slow = samples[0][samples[0].len() * 99 / 100];
    let [ours, peer, echo] = samples.map(median);
    println!(
        "| {name} | {} | {:.1} | {:.1} |",
        [ours, slow, peer, echo].map(milliseconds).join(" | "),
        peer.div_duration_f64(ours),
        ours.div_duration_f64(echo)
    );
    Ok(ours.div_duration_f64(peer))
}

fn count_calls(name: &str, servers: &[Endpoint; 3], call: &Value) -> Result<()> {
    let times = in_turns(servers, |server| Ok(vec![time_per_call(server, call)?]))?;
    let [ours, peer, echo] = times.map(|times| median(times).as_secs_f64().recip());
    println!(
        "| {name} | {ours:.0} | {peer:.0} | {echo:.0} | {:.1} | {:.1} |",
        ours / peer,
        echo / ours
    );
    Ok(())
}

/// The time that a crowd of clients took, divided by the calls that they made.
fn time_per_call(server: &Endpoint, call: &Value) -> Result<Duration> {
    let clients = (0..CROWD).map(|_| Client::connect(server));
    let (clients, start) = (
        clients.collect::<Result<Vec<_>>>()?,
        Barrier::new(CROWD + 1),
    );
    let work = |mut client: Client| -> Result<u32> {
        start.wait();
        let (began, mut calls) = (Instant::now(), 0);
        while began.elapsed() < CROWDED_TURN {
            client.call(call)?;
            calls += 1;
        }
        Ok(calls)
    };
    thread::scope(|scope| {
        let threads = Vec::from_iter(clients.into_iter().map(|it| scope.spawn(|| work(it))));
        let began = Instant::now();
        start.wait();
        let ended = threads.into_iter().map(|thread| thread.join());
        let calls = ended.map(|it| it.map_err(|_| anyhow!("a client panicked"))?);
        let calls = calls.sum::<Result<u32>>()?;
        Ok(began.elapsed() / calls)
    })
}
