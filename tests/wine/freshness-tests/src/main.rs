//! Runs the freshness suite on the library's Windows code, or times a call's freshness check.
//!
//! The arguments are `test` or `time`, and an empty folder.

#[allow(dead_code, unused_imports, reason = "the tests use only a part of it")]
#[path = "../../../../src/files"]
mod files {
    pub mod spelling;
    pub mod stamp;
    pub mod tree;
}
#[path = "../../../../src/files/tree/freshness_suite.rs"]
mod freshness_suite;
mod timing;
#[allow(
    dead_code,
    clippy::duplicate_mod,
    reason = "the library keeps its own copy private"
)]
#[path = "../../../../src/files/tree/event_queue/windows_reader.rs"]
mod windows_reader;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

fn main() {
    let scratch = PathBuf::from(std::env::args_os().nth(2).expect("a folder is named"));
    if std::env::args().nth(1).as_deref() == Some("time") {
        return timing::run(&scratch);
    }
    a_full_buffer_is_reported(&scratch.join("overflow"));
    for (name, is_watched) in [("scan", false), ("watcher", true)] {
        freshness_suite::run(&scratch.join(name), is_watched, link_folder);
        println!("The Windows {name} sees every change.");
    }
}

/// The watcher's thread empties the buffer too quickly for the suite to be sure of filling it.
fn a_full_buffer_is_reported(folder: &Path) {
    use windows_reader::{Outcome, Reader, Signal};

    std::fs::create_dir_all(folder).unwrap();
    let (mut reader, stop) = (Reader::start(folder).unwrap(), Signal::new().unwrap());
    for number in 0..1000 {
        let file = folder.join(format!("{number:0150}"));
        std::fs::write(&file, "a").unwrap();
        std::fs::remove_file(file).unwrap();
    }
    let mut next = || reader.next(&stop, Duration::from_secs(20));
    // The first read ends at the first event.
    assert!((0..2).any(|_| matches!(next(), Outcome::Overflow)));
    std::fs::write(folder.join("Later"), "").unwrap();
    let is_later = |it: &windows_reader::Event| it.path == "Later";
    assert!((0..20).any(|_| matches!(next(), Outcome::Events(it) if it.iter().any(is_later))));
    println!("A full buffer is reported, and reading goes on.");
}

/// Wine 8 cannot make a junction, but it shows a Unix link to a folder as a reparse point.
fn link_folder(target: &Path, link: &Path) {
    // Wine's drive Z is the root of the Unix file system.
    let on_unix = |path: &Path| path.to_str().unwrap()["Z:".len()..].replace('\\', "/");
    let mut command = std::process::Command::new(r"Z:\bin\ln");
    // Wine starts a Unix program, but gives no way to wait for it.
    drop(
        command
            .args(["-s", &on_unix(target), &on_unix(link)])
            .status(),
    );
    let began = Instant::now();
    while !link.exists() {
        assert!(
            began.elapsed() < Duration::from_secs(20),
            "`ln` made no link"
        );
        std::thread::yield_now();
    }
}
