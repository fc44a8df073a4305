//! `unity-mcp serve` on a scratch project.

use std::cell::RefCell;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::client::{Client, Endpoint, has_succeeded, tool_call};
use super::cost::Cost;
use super::process::Process;

pub struct Server {
    process: Process,
    client: RefCell<Client>,
    pub time_to_first_answer: Duration,
}

impl Server {
    pub fn start(cli: &mut Command, project: &Path) -> Result<Self> {
        cli.arg("serve")
            .arg(project)
            .env("UNITY_MCP_HOME", project.join("Home"));
        let began = Instant::now();
        let mut process = Process::start_piped(cli)?;
        process.next_line()?;
        let client = Client::connect(&Endpoint::of(project)?)?;
        Ok(Self {
            process,
            time_to_first_answer: client.first_answer - began,
            client: client.into(),
        })
    }

    /// The `data` of a call that has to succeed. It waits for a call that becomes a job.
    pub fn call(&self, tool: &str, arguments: Value) -> Result<Value> {
        let mut client = self.client.borrow_mut();
        let (mut reply, _) = client.attempt(&tool_call(tool, arguments))?;
        while !reply["_mcp_status"].is_null() {
            let job = json!({"job_id": reply["job_id"]});
            (reply, _) = client.attempt(&tool_call("get_job", job))?;
        }
        ensure!(has_succeeded(&reply), "{tool} gave {reply}");
        Ok(reply["data"].take())
    }

    /// Like [`Self::call`], with its cost. That includes the compiler's process, if it ran before the call.
    pub fn measure(&self, tool: &str, arguments: Value) -> Result<(Value, Cost)> {
        let ids = Vec::from_iter(self.process.with_children()?.iter().map(|it| it.0));
        Cost::of_processes(&ids, || self.call(tool, arguments))
    }

    pub fn megabytes_with_children(&self) -> Result<f64> {
        Ok(self.process.with_children()?.iter().map(|it| it.1).sum())
    }

    pub fn resident_megabytes(&self) -> Result<f64> {
        self.process.resident_megabytes()
    }
}
