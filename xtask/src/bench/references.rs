//! `find_references` beside `rg -l GUID`, on a generated project and on a tenth of it.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde_json::json;

use super::headlines::{Headline, Headlines};
use super::server::Server;
use super::{big_project, median, milliseconds, ripgrep};
use crate::files::target_folder;
use crate::process::capture;

const HEADLINE_FILES: usize = 10_000;
const ROUNDS: usize = 5;
const LATER_QUERIES: usize = 8;

pub fn run(cli: &Path, headlines: &mut Headlines) -> Result<()> {
    let rg = ripgrep()?;
    println!(
        "| Files | MB | Watcher | `rg -l` | First query | Later, median | Later, slowest | Index |"
    );
    println!("|---|---|---|---|---|---|---|---|");
    for files in [HEADLINE_FILES, 100_000] {
        let project = tempfile::tempdir_in(target_folder())?;
        let megabytes = big_project::generate(project.path(), files)? / 1_000_000;
        for watches in [true, false] {
            let mut samples = Samples::default();
            for round in 0..ROUNDS {
                let mut server = Command::new(cli);
                server.envs((!watches).then_some(("UNITY_MCP_NO_WATCHER", "1")));
                samples.take(
                    &rg,
                    &Server::start(&mut server, project.path())?,
                    project.path(),
                    round,
                )?;
            }
            let is_headline = watches && files == HEADLINE_FILES;
            if is_headline {
                let [later, rg] = [&samples.later, &samples.rg].map(|it| median(it.clone()));
                headlines.report(Headline::References, later.div_duration_f64(rg));
            }
            let watcher = if watches { "on" } else { "off" };
            println!(
                "| {files} | {megabytes} | {watcher} | {} |",
                samples.summary()
            );
            if is_headline && headlines.is_quick {
                return Ok(());
            }
        }
    }
    Ok(())
}

#[derive(Default)]
struct Samples {
    rg: Vec<Duration>,
    first: Vec<Duration>,
    later: Vec<Duration>,
    megabytes: f64,
}

impl Samples {
    fn take(&mut self, rg: &Path, server: &Server, project: &Path, round: usize) -> Result<()> {
        let guid = |query: usize| big_project::guid(round * 100 + query);
        let mut search = Command::new(rg);
        search
            .args(["--no-ignore", "-l", &guid(0)])
            .arg(project.join("Assets"));
        let began = Instant::now();
        let files = capture(&mut search)?.lines().count();
        self.rg.push(began.elapsed());

        let idle = server.resident_megabytes()?;
        for query in 0..=LATER_QUERIES {
            // Each later query has a change to notice.
            std::fs::write(
                project.join("Assets/Area 0/Folder 0/Notes.txt"),
                query.to_string(),
            )?;
            let began = Instant::now();
            server.call("find_references", json!({"target": guid(query)}))?;
            let times = if query == 0 {
                &mut self.first
            } else {
                &mut self.later
            };
            times.push(began.elapsed());
        }
        self.megabytes = self.megabytes.max(server.resident_megabytes()? - idle);

        let mut found = std::collections::BTreeSet::new();
        let mut cursor = json!(0);
        while !cursor.is_null() {
            let mut page = server.call(
                "find_references",
                json!({"target": guid(0), "page_size": 1000, "cursor": cursor}),
            )?;
            found.extend(
                page["references"]
                    .as_array()
                    .into_iter()
                    .flatten()
                    .map(|it| it["path"].to_string()),
            );
            cursor = page["next_cursor"].take();
        }
        // rg also finds the .meta that declares the GUID.
        ensure!(
            found.len() + 1 == files,
            "rg found {files} files, and find_references {}",
            found.len()
        );
        Ok(())
    }

    fn summary(self) -> String {
        let rg = median(self.rg);
        let beside_rg =
            |time: Duration| format!("{} ({:.2}×)", milliseconds(time), time.div_duration_f64(rg));
        let slowest = self.later.iter().copied().max().unwrap_or_default();
        let times = [median(self.first), median(self.later), slowest].map(beside_rg);
        format!(
            "{} ms | {} | {:.0} MB",
            rg.as_millis(),
            times.join(" | "),
            self.megabytes
        )
    }
}
