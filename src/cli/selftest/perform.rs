//! Performs one step of a scenario, and judges what it saw.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep, timeout_at};

use super::budget::Cost;
use super::client::{Client, check_outcome, png_size};
use super::pattern::{Mismatch, check, part_at, regex};
use super::scratch::inside;
use super::step::{Action, Edit, File, Step, TextChecks, Write};
use super::values::{Values, plain};
use crate::files::{atomic, text};
use crate::reply::Object;

const RETRY_PAUSE: Duration = Duration::from_millis(100);

pub struct Performer<'a> {
    pub client: &'a Client,
    pub project_folder: &'a Path,
    pub default_limit: Duration,
    pub values: Values,
    pub cost: Cost,
    /// Whether a call was still unanswered at its time limit, so that the Editor may hang.
    pub has_timed_out: bool,
}

impl Performer<'_> {
    pub async fn perform(&mut self, written: &Value) -> Result<(), Mismatch> {
        let step = Step::parse(&self.values.fill_in(written)?)
            .map_err(|error| Mismatch::new("a valid step", error))?;
        let own_limit = (step.options.seconds).map(|it| Duration::from_secs(it.into()));
        let limit = own_limit.unwrap_or(self.default_limit);
        let deadline = Instant::now() + limit;
        let mut latest = None;
        while let Ok(outcome) = timeout_at(deadline, self.attempt(&step)).await {
            if outcome.is_ok() || !step.options.retry || Instant::now() + RETRY_PAUSE >= deadline {
                return outcome;
            }
            latest = outcome.err();
            sleep(RETRY_PAUSE).await;
        }
        self.has_timed_out = true;
        Err(latest.unwrap_or_else(|| no_answer_within(limit)))
    }

    async fn attempt(&mut self, step: &Step) -> Result<(), Mismatch> {
        let save = &step.options.save;
        match &step.action {
            Action::Call(it) => {
                let reply = match it.follow {
                    Some(false) => self.client.start(&it.call, it.with.clone()).await,
                    _ => self.client.call(&it.call, it.with.clone()).await,
                };
                self.cost.add(&it.with, &reply);
                check_outcome(&reply, it.error.as_deref())?;
                self.judge_value(&reply, "reply", &it.expect, save)
            }
            Action::Read(it) => {
                let contents = self.client.read(&it.read).await;
                check_outcome(&contents, it.error.as_deref())?;
                self.judge_value(&contents, "resource", &it.expect, save)
            }
            Action::Code(it) => {
                let code = it.code.joined();
                let snippet = json!({ "action": "execute", "code": code, "safety_checks": false });
                let data = self.client.data("execute_code", snippet).await?;
                self.judge_value(&data["result"], "result", &it.returns, save)
            }
            Action::Scene(it) => {
                let data = self.client.rig(json!({ "action": "scene_text" })).await?;
                self.judge_text(&plain(&data["text"]), "the scene", &it.scene, save)
            }
            Action::File(it) => self.judge_file(it, save),
            Action::Write(it) => self.write(it),
            Action::Edit(it) => self.edit(it),
            Action::Delete(it) => delete(&self.path(&it.delete)?)
                .map_err(|error| Mismatch::new(format!("{} can be deleted", it.delete), error)),
        }
    }

    fn judge_value(
        &mut self,
        seen: &Value,
        place: &str,
        pattern: &Option<Value>,
        save: &Object,
    ) -> Result<(), Mismatch> {
        // Values are saved first, so that the `finally` steps have them even if the check fails.
        let mut missing = None;
        for (name, path) in save {
            match part_at(seen, &plain(path)) {
                Value::Null => missing = Some(format!("{place} has a value at {path}")),
                part => self.values.set(name, part.clone()),
            }
        }
        pattern.iter().try_for_each(|it| check(it, seen, place))?;
        missing.map_or(Ok(()), |expected| Err(Mismatch::new(expected, seen)))
    }

    fn judge_text(
        &mut self,
        text: &str,
        place: &str,
        checks: &TextChecks,
        save: &Object,
    ) -> Result<(), Mismatch> {
        let failure = |verb: &str, part: &str, seen: &str| {
            Mismatch::new(format!("{place} {verb} {}", json!(part)), json!(seen))
        };
        if let Some(part) = checks.has.0.iter().find(|part| !text.contains(*part)) {
            return Err(failure("contains", part, from_nearest_line(text, part)));
        }
        if let Some(part) = checks.lacks.0.iter().find(|part| text.contains(*part)) {
            return Err(failure("lacks", part, from_nearest_line(text, part)));
        }
        for expression in &checks.matches.0 {
            if !regex(expression)?.is_match(text) {
                return Err(failure("matches", expression, text));
            }
        }
        for (name, expression) in save {
            let expression = plain(expression);
            let group = regex(&expression)?.captures(text).and_then(|it| it.get(1));
            let group = group.ok_or_else(|| failure("matches", &expression, text))?;
            self.values.set(name, group.as_str());
        }
        Ok(())
    }

    fn judge_file(&mut self, step: &File, save: &Object) -> Result<(), Mismatch> {
        let (name, path) = (&step.file, self.path(&step.file)?);
        match (step.exists.unwrap_or(true), path.exists()) {
            (true, false) => return Err(Mismatch::new(format!("{name} exists"), "it does not")),
            (false, true) => return Err(Mismatch::new(format!("{name} is absent"), "it exists")),
            (false, false) => return Ok(()),
            (true, true) => {}
        }
        let checks = [&step.text.has, &step.text.lacks, &step.text.matches];
        if checks.iter().all(|it| it.0.is_empty())
            && (step.png.is_none() && step.json.is_none() && save.is_empty())
        {
            return Ok(());
        }
        let bytes = self.read(name)?;
        if let Some(pattern) = &step.png {
            let size = png_size(&bytes);
            let size =
                size.ok_or_else(|| Mismatch::new(format!("{name} is a PNG"), "it is not"))?;
            check(pattern, &size, "png")?;
        }
        let text = text::decode(&bytes);
        if let Some(pattern) = &step.json {
            let json = serde_json::from_str(&text)
                .map_err(|error| Mismatch::new(format!("{name} is JSON"), error))?;
            check(pattern, &json, "json")?;
        }
        self.judge_text(&text, name, &step.text, save)
    }

    fn write(&self, step: &Write) -> Result<(), Mismatch> {
        let bytes = match &step.base64 {
            Some(encoded) => (BASE64_STANDARD.decode(encoded))
                .map_err(|error| Mismatch::new("valid base64", error))?,
            None => step.text.joined().into_bytes(),
        };
        self.replace(&step.write, &bytes)
    }

    fn edit(&self, Edit { edit, from, to }: &Edit) -> Result<(), Mismatch> {
        let bytes = self.read(edit)?;
        let text = text::decode(&bytes);
        if !text.contains(from) {
            let expected = format!("{edit} contains {}", json!(from));
            return Err(Mismatch::new(
                expected,
                json!(from_nearest_line(&text, from)),
            ));
        }
        self.replace(edit, text.replace(from, to).as_bytes())
    }

    fn read(&self, name: &str) -> Result<Vec<u8>, Mismatch> {
        text::read_bytes(&self.path(name)?)
            .map_err(|error| Mismatch::new(format!("{name} can be read"), error))
    }

    fn replace(&self, name: &str, bytes: &[u8]) -> Result<(), Mismatch> {
        atomic::write(&self.path(name)?, bytes)
            .map_err(|error| Mismatch::new(format!("{name} can be written"), error))
    }

    /// Also takes an absolute path into the project, as a reply may give one.
    fn path(&self, written: &str) -> Result<PathBuf, Mismatch> {
        let path = Path::new(written);
        let relative = path.strip_prefix(self.project_folder).unwrap_or(path);
        inside(self.project_folder, relative)
            .map_err(|_| Mismatch::new("a path inside the scratch project", written))
    }
}

pub fn no_answer_within(limit: Duration) -> Mismatch {
    Mismatch::new(format!("an answer within {} s", limit.as_secs()), "none")
}

/// Deletes a file or folder and its `.meta`, if they exist.
pub fn delete(path: &Path) -> std::io::Result<()> {
    for path in [path, &path.with_added_extension("meta")] {
        if path.is_dir() {
            fs::remove_dir_all(path)?;
        } else if path.exists() {
            fs::remove_file(path)?;
        }
    }
    Ok(())
}

/// A message has no room for a whole scene, so it starts where the text comes closest to `wanted`.
fn from_nearest_line<'a>(text: &'a str, wanted: &str) -> &'a str {
    let ends = wanted.char_indices().map(|(at, it)| at + it.len_utf8());
    let found = ends.rev().find_map(|end| text.find(&wanted[..end]));
    let line_end = text[..found.unwrap_or_default()].rfind('\n');
    &text[line_end.map_or(0, |at| at + 1)..]
}
