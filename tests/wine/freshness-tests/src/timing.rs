//! Times the freshness check of a call that follows no edit. Each printed line has a row's name, and the median
//! nanoseconds in a small and in a large project, with tabs between them.

use std::path::Path;
use std::time::{Duration, Instant};

use crate::files::stamp::COARSEST_CLOCK;
use crate::files::tree::Watcher;
use crate::freshness_suite::Project;

const SCRIPTS: [usize; 2] = [200, 20_000];
const SCRIPTS_PER_FOLDER: usize = 20;

pub fn run(scratch: &Path) {
    let roots = SCRIPTS.map(|count| scratch.join(count.to_string()));
    for (root, count) in roots.iter().zip(SCRIPTS) {
        let project = Project::open(root, None);
        project.write("Library/Cache", "");
        project.write("../Far/Far.cs", "class Far { }");
        for script in 0..count {
            let path = format!("Assets/{}/Class{script}.cs", script / SCRIPTS_PER_FOLDER);
            project.write(&path, &format!("class Class{script} {{ }}\n"));
        }
    }
    // A script that was written a moment ago is read again whenever its folder is listed.
    std::thread::sleep(COARSEST_CLOCK);
    let mut watched = roots
        .each_ref()
        .map(|root| Project::open(root, Some(Watcher::default())));
    time("Watcher", &mut watched, 501);
    for root in &roots {
        crate::link_folder(&scratch.join("Far"), &root.join("Assets/0/Far"));
    }
    time("Watcher, with one linked folder", &mut watched, 201);
}

/// The projects take turns, so that whatever else the machine does falls on both alike.
fn time(name: &str, projects: &mut [Project; 2], turns: usize) {
    for project in &mut *projects {
        assert!(project.refresh() > 0);
    }
    let mut samples: [Vec<Duration>; 2] = Default::default();
    for _ in 0..turns {
        for (project, samples) in projects.iter_mut().zip(&mut samples) {
            let began = Instant::now();
            assert_eq!(project.refresh(), 0);
            samples.push(began.elapsed());
        }
    }
    let [small, large] = samples.map(|mut times| times.select_nth_unstable(turns / 2).1.as_nanos());
    println!("{name}\t{small}\t{large}");
}
