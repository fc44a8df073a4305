//! A program under measurement, which ends with the measurement.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, ensure};

pub struct Process {
    child: Child,
    output: Option<BufReader<ChildStdout>>,
}

impl Process {
    pub fn start(command: &mut Command) -> Result<Self> {
        let mut child = (command.spawn()).with_context(|| format!("starting {command:?}"))?;
        let output = child.stdout.take().map(BufReader::new);
        Ok(Self { child, output })
    }

    /// For one that is spoken to in lines.
    pub fn start_piped(command: &mut Command) -> Result<Self> {
        Self::start(command.stdin(Stdio::piped()).stdout(Stdio::piped()))
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn has_ended(&mut self) -> Result<bool> {
        Ok(self.child.try_wait()?.is_some())
    }

    pub fn send(&mut self, line: &str) -> Result<()> {
        let input = self.child.stdin.as_mut().context("it takes no input")?;
        Ok(input.write_all(format!("{line}\n").as_bytes())?)
    }

    pub fn next_line(&mut self) -> Result<String> {
        let (output, mut line) = (self.output.as_mut(), String::new());
        let length = output.context("it has no output")?.read_line(&mut line)?;
        ensure!(length > 0, "the program under measurement has ended");
        Ok(line)
    }

    pub fn resident_megabytes(&self) -> Result<f64> {
        let mut ps = Command::new("ps");
        ps.args(["-o", "rss=", "-p", &self.id().to_string()]);
        Ok(crate::process::capture(&mut ps)?.trim().parse::<f64>()? * 1024.0 / 1e6)
    }

    /// The part of the resident set that no file backs, so the system cannot drop it. Only Linux tells.
    pub fn private_megabytes(&self) -> Option<f64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.id())).ok()?;
        let field = status.lines().find_map(|it| it.strip_prefix("RssAnon:"))?;
        let kibibytes: f64 = field.split_whitespace().next()?.parse().ok()?;
        Some(kibibytes * 1024.0 / 1e6)
    }

    /// The id and the resident megabytes of this process and of each of its children.
    pub fn with_children(&self) -> Result<Vec<(u32, f64)>> {
        let mut ps = Command::new("ps");
        ps.args(["-A", "-o", "pid=", "-o", "ppid=", "-o", "rss="]);
        let table = crate::process::capture(&mut ps)?;
        let rows = table.lines().filter_map(|line| {
            let mut numbers = line.split_whitespace().flat_map(str::parse::<u32>);
            let (id, parent, kibibytes) = (numbers.next()?, numbers.next()?, numbers.next()?);
            let megabytes = f64::from(kibibytes) * 1024.0 / 1e6;
            [id, parent].contains(&self.id()).then_some((id, megabytes))
        });
        Ok(rows.collect())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
