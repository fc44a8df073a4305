//! The queues that carry work from jobs to the Editor's main thread. They survive domain reloads.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering};
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender};
use parking_lot::Mutex;
use serde::Serialize;
use serde_json::{Value, json};
use tokio::sync::{Notify, OwnedSemaphorePermit, Semaphore, oneshot, watch};

use super::NotStarted;
use super::answer::Answer;
use super::catalogue::{Catalogue, Command, LastCatalogue};
use super::dialogs::{Dialog, Dialogs};
use super::job::Job;
use super::jobs::{Jobs, MAX_OPEN_JOBS, queue_full};
use super::presence::{EditorInfo, FLAG_IN_BATCH, Presence, Status};
use super::waker::Waker;
use crate::reply::{Failure, Object};

/// Cancelled steps stay queued until the main thread next visits the queue, so this is more than
/// the number of open jobs.
const MAX_QUEUED_STEPS: usize = 4 * MAX_OPEN_JOBS;
const MAX_QUEUED_BYTES: usize = 128 * 1024 * 1024;
/// How long an unresponsive Editor has to answer a wake-up before it is reported as blocked.
const PROBE_WAIT: Duration = Duration::from_millis(250);

// These counters are process-wide, so that an id is never reused after a restart of the server.
static NEXT_GENERATION: AtomicU32 = AtomicU32::new(1);
static NEXT_STEP: AtomicU64 = AtomicU64::new(1);

#[derive(Clone, Copy)]
pub enum Lane {
    /// Ordinary calls, which are held back while the scripts are about to be replaced.
    Calls,
    /// Polls and urgent calls, which are served first, and during a compile too.
    Polls,
    /// The steps of an atomic batch. No other lane is served while the Editor holds a tick open for
    /// them.
    Batch,
}

pub enum StepEnd {
    Answered(Vec<u8>),
    NotStarted(NotStarted),
    /// The step started, but its domain was unloaded before it answered.
    CutOff,
}

/// A queued request to run C# code once.
struct Step {
    /// This is `None` for an operation of the bridge, which belongs to no job.
    call: Option<(Arc<Job>, Arc<Command>)>,
    request: Vec<u8>,
    end: oneshot::Sender<StepEnd>,
    _reservation: OwnedSemaphorePermit,
}

#[derive(Serialize)]
struct Request<'a> {
    command: &'a str,
    arguments: &'a Object,
    job: AboutJob<'a>,
}

#[derive(Serialize)]
struct AboutJob<'a> {
    id: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    state: Option<&'a Value>,
    is_cancelled: bool,
}

/// Serialises one call to a handler. `state` is the data of the handler's last pending reply.
pub(super) fn request(
    job: &Job,
    command: &str,
    arguments: &Object,
    state: Option<&Value>,
    is_cancelled: bool,
) -> Vec<u8> {
    let job = AboutJob {
        id: &job.id,
        state,
        is_cancelled,
    };
    serde_json::to_vec(&Request {
        command,
        arguments,
        job,
    })
    .expect("a JSON map always serialises")
}

#[derive(Default)]
struct Domain {
    generation: Option<u32>,
    started: HashMap<u64, oneshot::Sender<StepEnd>>,
    on_main_thread: Option<(u64, Arc<Job>)>,
    /// The last call may have removed the reason why a reload was put off. Unity reloads only
    /// between ticks, so this tick must end.
    must_end_tick: bool,
}

/// The caller's domain is no longer the attached one.
#[derive(Debug)]
pub struct StaleDomain;

pub struct Link {
    pub catalogue: LastCatalogue,
    pub waker: Waker,
    pub dialogs: Dialogs,
    jobs: Arc<Jobs>,
    queues: [(Sender<Step>, Receiver<Step>); 3],
    byte_budget: Arc<Semaphore>,
    domain: Mutex<Domain>,
    presence: watch::Sender<Presence>,
    ticked: Notify,
    tick_count: AtomicU64,
    /// Whether the main thread is held while files change. It then serves only the batch lane.
    is_held: AtomicBool,
}

/// The methods that jobs call.
impl Link {
    pub(super) fn new(jobs: Arc<Jobs>, folder: &Path, expected: bool) -> Self {
        Self {
            catalogue: LastCatalogue::open(folder),
            waker: Waker::default(),
            dialogs: Dialogs::default(),
            jobs,
            queues: std::array::from_fn(|_| crossbeam_channel::bounded(MAX_QUEUED_STEPS)),
            byte_budget: Arc::new(Semaphore::new(MAX_QUEUED_BYTES)),
            domain: Mutex::default(),
            presence: watch::Sender::new(Presence::new(expected)),
            ticked: Notify::new(),
            tick_count: AtomicU64::new(0),
            is_held: AtomicBool::new(false),
        }
    }

    /// Queues the step immediately, and returns a future for its outcome.
    pub(super) fn send(
        &self,
        lane: Lane,
        job: &Arc<Job>,
        command: &Arc<Command>,
        arguments: &Object,
    ) -> impl Future<Output = StepEnd> + use<> {
        let request = request(job, &command.name, arguments, None, false);
        self.queue(lane, Some((job.clone(), command.clone())), request)
    }

    /// Runs one of the bridge's own operations, which belong to no job. Returns `None` if a reload
    /// cut it off.
    pub async fn run_operation(
        &self,
        lane: Lane,
        name: &str,
        arguments: Value,
    ) -> Result<Option<Value>, Failure> {
        let _awake = self.waker.keep_awake();
        let lane = if self.is_held() { Lane::Batch } else { lane };
        let request = json!({ "operation": name, "arguments": arguments }).to_string();
        match self.queue(lane, None, request.into()).await {
            StepEnd::Answered(bytes) => Answer::parse(&bytes).into_operation_result(name).map(Some),
            StepEnd::NotStarted(NotStarted::Refused(refusal)) => Err(refusal),
            StepEnd::NotStarted(NotStarted::Redefined) | StepEnd::CutOff => Ok(None),
        }
    }

    pub(super) fn queue(
        &self,
        lane: Lane,
        call: Option<(Arc<Job>, Arc<Command>)>,
        request: Vec<u8>,
    ) -> impl Future<Output = StepEnd> + use<> {
        let (end, ended) = oneshot::channel();
        let size = u32::try_from(request.len()).unwrap_or(u32::MAX);
        let reservation = self.byte_budget.clone().try_acquire_many_owned(size);
        let queued = reservation.is_ok_and(|reservation| {
            let step = Step {
                call,
                request,
                end,
                _reservation: reservation,
            };
            self.queues[lane as usize].0.try_send(step).is_ok()
        });
        self.waker.nudge();
        async move {
            if !queued {
                return StepEnd::NotStarted(NotStarted::Refused(queue_full()));
            }
            ended.await.unwrap_or(StepEnd::CutOff)
        }
    }

    pub(super) fn is_held(&self) -> bool {
        self.is_held.load(Ordering::SeqCst)
    }

    pub(super) fn set_held(&self, is_held: bool) {
        self.is_held.store(is_held, Ordering::SeqCst);
    }

    /// Waits until the main thread next checks the queue.
    pub async fn next_tick(&self) {
        let ticked = self.ticked.notified();
        let _awake = self.waker.keep_awake();
        ticked.await;
    }

    /// Returns the Editor's last known state without waking it.
    pub fn presence(&self) -> watch::Ref<'_, Presence> {
        self.presence.borrow()
    }

    /// This count increases at least once in each tick of the Editor.
    pub fn tick_count(&self) -> u64 {
        self.tick_count.load(Ordering::Relaxed)
    }

    /// Returns the Editor's current state. An Editor that looks blocked is woken first, because it may only
    /// have stopped ticking while unfocused. If it stays silent, the state includes its dialog.
    pub async fn observe(&self) -> Presence {
        let ticked = self.ticked.notified();
        if self.presence().status() == Status::Blocked {
            self.waker.nudge();
            let _ = tokio::time::timeout(PROBE_WAIT, ticked).await;
        }
        if !self.presence().may_show_dialog() {
            return self.presence().clone();
        }
        let reading = self.dialogs.read().await;
        self.presence().clone().with_dialog(reading)
    }

    /// Waits until a dialog that is not `known` asks a question. No event announces one, so this polls.
    pub async fn wait_for_question(&self, known: impl Fn(&Dialog) -> bool) {
        const INTERVAL: Duration = Duration::from_millis(500);
        loop {
            tokio::time::sleep(INTERVAL).await;
            if !self.presence().may_show_dialog() {
                continue;
            }
            let reading = self.dialogs.read_unless_newer_than(INTERVAL / 2).await;
            let editor = self.presence().clone().with_dialog(reading);
            if editor.question().is_some_and(|dialog| !known(dialog)) {
                return;
            }
        }
    }

    /// Waits until no compile, import, reload or Play mode change is about to replace the loaded scripts.
    pub async fn settled(&self) {
        let mut presence = self.presence.subscribe();
        let _ = presence.wait_for(|editor| !editor.is_in_transition()).await;
    }

    pub(super) fn note_occupied(&self, activity: String) {
        self.presence
            .send_modify(|editor| editor.current_activity = Some(activity));
    }

    /// Returns the number of the attached script domain.
    pub(super) fn generation(&self) -> Option<u32> {
        self.domain.lock().generation
    }

    pub fn job_on_main_thread(&self) -> Option<Arc<Job>> {
        let domain = self.domain.lock();
        domain.on_main_thread.as_ref().map(|(_, job)| job.clone())
    }
}

/// The methods that the C# side calls through the ABI.
impl Link {
    /// Begins a new generation and ends the previous one, whether or not that one has detached.
    pub fn attach(&self) -> u32 {
        let generation = NEXT_GENERATION.fetch_add(1, Ordering::Relaxed);
        self.hand_over(&mut self.domain.lock(), Some(generation));
        generation
    }

    pub fn detach(&self, generation: u32) {
        if let Ok(mut domain) = self.domain_of(generation) {
            self.hand_over(&mut domain, None);
        }
    }

    pub(super) fn close(&self) {
        self.hand_over(&mut self.domain.lock(), None);
    }

    fn hand_over(&self, domain: &mut Domain, generation: Option<u32>) {
        // Dropping the senders of the started steps ends each of them with `StepEnd::CutOff`.
        *domain = Domain {
            generation,
            ..Domain::default()
        };
        self.presence
            .send_modify(|editor| editor.unload(generation.is_some()));
        self.waker.set_editor_busy(true);
        self.waker.serve(generation);
        self.waker.nudge();
    }

    fn domain_of(
        &self,
        generation: u32,
    ) -> Result<parking_lot::MutexGuard<'_, Domain>, StaleDomain> {
        let domain = self.domain.lock();
        (domain.generation == Some(generation))
            .then_some(domain)
            .ok_or(StaleDomain)
    }

    pub fn publish(
        &self,
        generation: u32,
        info: EditorInfo,
        catalogue: Catalogue,
    ) -> Result<(), StaleDomain> {
        let _domain = self.domain_of(generation)?;
        self.catalogue.replace(catalogue);
        self.presence.send_modify(|editor| editor.load(info));
        self.waker
            .set_editor_busy(self.presence().is_in_transition());
        Ok(())
    }

    /// Records a tick of the main thread, and returns the next step with its id. No step is returned twice.
    pub fn take(&self, generation: u32, flags: u32) -> Result<Option<(u64, Vec<u8>)>, StaleDomain> {
        let mut domain = self.domain_of(generation)?;
        if let Some((_, job)) = domain.on_main_thread.take() {
            job.set_awaiting();
        }
        let in_batch = flags & FLAG_IN_BATCH != 0;
        self.is_held.fetch_and(in_batch, Ordering::SeqCst);
        let changed = self
            .presence
            .send_if_modified(|editor| editor.tick(flags & !FLAG_IN_BATCH));
        self.tick_count.fetch_add(1, Ordering::Relaxed);
        self.ticked.notify_waiters();
        let editor = self.presence();
        let (loaded, in_transition) = (editor.is_loaded(), editor.is_in_transition());
        let reload_deferred = editor.is_reload_deferred();
        drop(editor);
        if changed {
            self.waker.set_editor_busy(in_transition);
        }

        let next =
            |lane: Lane, open: bool| open.then(|| self.queues[lane as usize].1.try_recv().ok())?;
        // The Editor has abandoned the batch that these steps belong to. Dropping them reports that to the
        // batch's job.
        while next(Lane::Batch, !in_batch).is_some() {}
        if !in_batch && std::mem::take(&mut domain.must_end_tick) {
            return Ok(None);
        }
        let next_in_turn = |must_end_tick: &mut bool| match in_batch {
            true => next(Lane::Batch, true),
            false => next(Lane::Polls, loaded).or_else(|| {
                next(Lane::Calls, !in_transition).inspect(|_| *must_end_tick = reload_deferred)
            }),
        };
        while let Some(step) = next_in_turn(&mut domain.must_end_tick) {
            if step.end.is_closed() {
                continue;
            }
            if let Err(reason) = self.start(&step) {
                let _ = step.end.send(StepEnd::NotStarted(reason));
                continue;
            }
            let id = NEXT_STEP.fetch_add(1, Ordering::Relaxed);
            domain.started.insert(id, step.end);
            domain.on_main_thread = step.call.map(|(job, _)| (id, job));
            return Ok(Some((id, step.request)));
        }
        Ok(None)
    }

    fn start(&self, step: &Step) -> Result<(), NotStarted> {
        let Some((job, command)) = &step.call else {
            return Ok(());
        };
        // Comparing the pointers first spares most calls a comparison of whole schemas.
        let is_same = |loaded: &Arc<Command>| Arc::ptr_eq(loaded, command) || loaded == command;
        if !(self.catalogue.current().commands.get(&command.name)).is_some_and(is_same) {
            return Err(NotStarted::Redefined);
        }
        self.jobs.start(job).map_err(NotStarted::Refused)
    }

    /// An answer to a step that is not open, such as one from an earlier domain, is dropped.
    pub fn complete(&self, step: u64, answer: Vec<u8>) -> Result<(), StaleDomain> {
        let mut domain = self.domain.lock();
        let end = domain.started.remove(&step).ok_or(StaleDomain)?;
        if domain
            .on_main_thread
            .take_if(|(id, _)| *id == step)
            .is_some()
        {
            // The main thread is free again, so the receiver of this answer must not see the status
            // "blocked".
            self.presence.send_if_modified(Presence::hear);
        }
        let _ = end.send(StepEnd::Answered(answer));
        Ok(())
    }
}
