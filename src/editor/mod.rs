//! The link to the Editor: its commands, its state, and the jobs that wait for it.

mod answer;
#[cfg(unix)]
mod app_nap;
pub mod catalogue;
pub mod compiles;
pub mod console;
pub mod detour;
pub mod dialects;
pub mod dialogs;
pub mod freshness;
mod history;
pub mod hold;
pub mod job;
pub mod jobs;
mod journal;
pub mod link;
mod losses;
pub mod output;
pub mod patches;
mod polling;
pub mod presence;
pub mod process;
pub mod unsaved_scenes;
pub mod waker;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use parking_lot::Mutex;

use self::answer::Answer;
use self::catalogue::{Command, is_among};
use self::freshness::{Freshness, Turn};
pub use self::history::LIFETIME_MS as JOB_LIFETIME_MS;
use self::job::Job;
use self::jobs::Jobs;
use self::link::{Lane, Link, StepEnd};
use self::losses::Losses;
use self::output::{Output, Report};
use self::patches::Patches;
use self::polling::Turns;
use crate::project::Workspace;
use crate::reply::{Code, Failure, Object, Reply};

const MAX_PROGRESS_CHARS: usize = 1000;

pub struct Editor {
    pub workspace: Workspace,
    pub jobs: Arc<Jobs>,
    pub link: Link,
    pub output: Mutex<Output>,
    pub has_stopped: AtomicBool,
    pub losses: Losses,
    freshness: Freshness,
    patches: Patches,
    turns: Turns,
}

/// The reason why a command did not start. The command has had no effect.
#[derive(Debug)]
pub enum NotStarted {
    Refused(Failure),
    /// A reload changed or removed the command while the call was queued.
    Redefined,
}

impl Editor {
    /// `expected` says whether this process is an Editor, whose scripts will attach.
    pub fn open(workspace: &Workspace, expected: bool, notices: &mut Vec<String>) -> Self {
        Self::with_jobs(
            workspace,
            expected,
            Arc::new(Jobs::open(&workspace.project().state_folder(), notices)),
        )
    }

    /// Creates the link for a process that does not hold the project's lock, and so may only read.
    pub fn unjournalled(workspace: &Workspace) -> Self {
        Self::with_jobs(workspace, false, Arc::new(Jobs::unjournalled()))
    }

    pub fn with_jobs(workspace: &Workspace, expected: bool, jobs: Arc<Jobs>) -> Self {
        let folder = workspace.project().state_folder();
        Self {
            workspace: workspace.clone(),
            link: Link::new(jobs.clone(), &folder, expected),
            jobs,
            output: Mutex::default(),
            losses: Losses::follow(workspace, expected),
            freshness: Freshness::of(workspace, expected),
            patches: Patches::default(),
            turns: Turns::default(),
            has_stopped: AtomicBool::new(false),
        }
    }

    /// Runs a C# command as part of `job`, and polls it to its end if it asks for that.
    /// `turn` is kept until the call is queued, so that calls run in the order they came.
    pub async fn run(
        &self,
        job: &Arc<Job>,
        command: &Arc<Command>,
        arguments: Object,
        turn: Option<Turn>,
    ) -> Result<Reply, NotStarted> {
        // A call that waits for an earlier job of the same polled tool must not delay other calls.
        let turn = turn.filter(|_| command.polling.is_none());
        let own_turn = self.turns.wait_for(command, &arguments).await;
        let _awake = self.link.waker.keep_awake_once_nudged();
        let is_urgent = is_among(&command.urgent_actions, &arguments);
        let lane = if is_urgent { Lane::Polls } else { Lane::Calls };
        let sent = self.link.send(lane, job, command, &arguments);
        drop(turn);
        let end = sent.await;
        let answer = match end {
            StepEnd::Answered(bytes) => Answer::parse(&bytes),
            StepEnd::NotStarted(reason) => return Err(reason),
            StepEnd::CutOff => {
                return Ok(self.jobs.interrupt(job, "Unity reloaded its scripts"));
            }
        };
        match (own_turn.as_ref().and(command.polling.as_ref()), answer) {
            (_, Answer::InvalidArguments(message)) => Err(NotStarted::Refused(Failure::new(
                Code::InvalidArgument,
                message,
            ))),
            (Some(polling), answer) => {
                Ok(self.poll(job, command, polling, arguments, answer).await)
            }
            (None, answer) if is_among(&command.polled_actions, &arguments) => {
                Ok(self.follow(job, command, &arguments, answer).await)
            }
            (None, answer) => Ok(answer.into_reply_of(command.kind)),
        }
    }

    /// Runs one step of the atomic batch that the Editor holds open.
    pub async fn run_in_batch(
        &self,
        job: &Arc<Job>,
        command: &Arc<Command>,
        arguments: &Object,
    ) -> Result<Reply, Failure> {
        match self.link.send(Lane::Batch, job, command, arguments).await {
            StepEnd::Answered(bytes) => Ok(Answer::parse(&bytes).into_reply_of(command.kind)),
            StepEnd::NotStarted(NotStarted::Refused(refusal)) => Err(refusal),
            StepEnd::NotStarted(NotStarted::Redefined) | StepEnd::CutOff => Err(Failure::new(
                Code::Interrupted,
                "The Editor abandoned the batch before this step ended.",
            )),
        }
    }

    pub fn take_in(&self, report: Report) {
        let shortened = |text: String| text.chars().take(MAX_PROGRESS_CHARS).collect();
        self.losses.take_in(&report);
        self.follow_patches(&report);
        match report {
            Report::CompileStarted => self.note_compile_start(),
            Report::CompileFinished => self.freshness.compiles.note_finish(),
            _ => {}
        }
        match report {
            Report::Progress { job, text } => {
                if let Some(job) = self.jobs.by_id(&job) {
                    self.jobs.note_progress(&job, shortened(text));
                }
            }
            Report::Occupied { text } => self.link.note_occupied(shortened(text)),
            report => self.output.lock().take_in(report, self.link.tick_count()),
        }
    }

    /// Like [`Self::close`], but file edits that are in progress get `time` to finish and report their real
    /// result.
    pub async fn close_after_edits(&self, time: Duration) {
        self.jobs.begin_closing();
        self.link.close();
        let edits = self.jobs.open_jobs();
        let ended = futures_util::future::join_all(edits.iter().map(|job| job.ended()));
        let _ = tokio::time::timeout(time, ended).await;
        self.close();
    }

    /// Ends every open job and detaches the C# domain.
    pub fn close(&self) {
        self.has_stopped.store(true, Ordering::SeqCst);
        self.jobs.close();
        self.link.close();
    }
}

pub fn unix_ms() -> u64 {
    let since_epoch = SystemTime::now().duration_since(UNIX_EPOCH);
    since_epoch.unwrap_or_default().as_millis() as u64
}

#[cfg(test)]
mod tests;
