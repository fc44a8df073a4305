mod client;
pub mod coverage;
mod display;
mod editor;
mod hub;
mod launcher;
mod line;
mod process;
mod project;

use std::io::Write;
use std::time::{Duration, Instant};

pub use self::client::{Client, MODERN};
pub use self::display::Display;
pub use self::editor::{Editor, StandIn};
pub use self::hub::InstalledUnity;
pub use self::launcher::Launcher;
pub use self::line::Line;
pub use self::process::Process;
pub use self::project::Project;
pub use xtask::wine::Wine;

/// The longest that a test waits for anything. Only a hang takes this long.
pub const HANG_TIMEOUT: Duration = Duration::from_secs(180);

/// For a change that announces itself nowhere.
#[track_caller]
pub fn eventually<T>(mut look: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + HANG_TIMEOUT;
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(Instant::now() < deadline, "it never happened");
        std::thread::park_timeout(Duration::from_millis(10));
    }
}

#[track_caller]
pub fn assert_says(text: &serde_json::Value, part: &str) {
    let says = text.as_str().is_some_and(|text| text.contains(part));
    assert!(says, "{text} does not say {part:?}");
}

/// The envelope in a tool's result: its last text.
#[track_caller]
pub fn envelope(result: &serde_json::Value) -> serde_json::Value {
    let blocks = result["content"].as_array().into_iter().flatten();
    let text = blocks.rev().find_map(|block| block["text"].as_str());
    text.map_or_else(Default::default, |text| serde_json::from_str(text).unwrap())
}

pub fn say_skipped(need: &str) {
    let test = std::thread::current().name().unwrap().to_owned();
    // Not `eprintln!`, which the test runner hides.
    let line = format!("skipped {test}: it needs {need}\n");
    std::io::stderr().write_all(line.as_bytes()).unwrap();
}

/// Starts the stand-in, or ends a test that needs its controls when the run is on a real Editor.
macro_rules! stand_in {
    ($project:expr $(, $argument:expr)*) => {
        match $crate::harness::StandIn::start(&$project, &[$($argument),*]) {
            Some(editor) => editor,
            None => return,
        }
    };
}
pub(crate) use stand_in;
