//! What a call's freshness check costs on Windows in a small and in a large project, measured under Wine.

use std::time::Duration;

use anyhow::{Result, bail};

use super::headlines::{Headline, Headlines};
use super::{milliseconds, print_heading};
use crate::freshness;

pub fn run(headlines: &mut Headlines) -> Result<()> {
    if !freshness::can_run() {
        eprintln!("The freshness check is not measured, because it needs Linux, Wine and MinGW.");
        return Ok(());
    }
    let printed = freshness::run_program("time")?;
    print_heading("A freshness check under Wine, median | 200 scripts | 20,000 scripts | Growth");
    for line in printed.lines() {
        let [name, small, large] = Vec::from_iter(line.split('\t'))[..] else {
            bail!("the Windows program printed {line:?}");
        };
        let [small, large] = [small.parse()?, large.parse()?].map(Duration::from_nanos);
        let (times, growth) = (
            [small, large].map(milliseconds),
            large.div_duration_f64(small),
        );
        println!("| {name} | {} | {growth:.2} |", times.join(" | "));
        if name == "Watcher" {
            headlines.report(Headline::Freshness, growth);
        }
    }
    Ok(())
}
