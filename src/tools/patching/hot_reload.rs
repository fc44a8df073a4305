//! `hot_reload` applies edited method bodies to the loaded code.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::applying::{APPLY_COMMAND, Applied, Versions, apply, require_no_tests};
use super::changes;
use crate::dispatch::{Call, Context, Dispatcher, Extension, Family, RustTool, no_editor};
use crate::editor::patches::Patched;
use crate::editor::presence::FLAG_COMPILE_FAILED;
use crate::reply::{Object, Outcome, Reply};

const NAME: &str = "hot_reload";
const MAX_METHODS_SHOWN: usize = 100;
const MAX_NOTES: usize = 5;

pub fn register(family: &mut Family) {
    let tool = RustTool::action(
        NAME,
        "Apply edited method bodies to the running game or Editor with no reload, so that it keeps its state. \
         It finds the edits itself. Any other change fails with needs_reload, and nothing is applied.",
        hot_reload,
    );
    family.add(tool.runs_code().unlisted());
    family.add_extension(Extension::of(APPLY_COMMAND).internal(|| no_editor(NAME)));
    family.add_state_section("hot_reload", state);
}

#[derive(Deserialize, JsonSchema)]
struct HotReload {}

async fn hot_reload(context: Context, _: HotReload) -> Outcome {
    let editor = &context.editor;
    context.require_editor(NAME)?;
    require_no_tests(&context)?;
    // While this call has the turn, no refresh of ours can begin.
    let mut turn = editor.take_turn().await;
    let versions = Versions::now(&context).await?;
    let earlier = editor.patched().unwrap_or_default();
    let on_disk = versions.on_disk.clone();
    let is_as_compiled = on_disk.fingerprint() == versions.loaded.fingerprint()
        && editor.changed_profile().is_none()
        && !editor.link.presence().has(FLAG_COMPILE_FAILED);
    if is_as_compiled && earlier.scripts.is_none() {
        let message = "Nothing was patched, because the loaded code was compiled from the scripts as they are.";
        return Ok(Reply::success(message, json!({"patched": []})));
    }

    let (without_job, compared) = (context.without_job(), versions.clone());
    let texts = without_job
        .run_blocking(move |context| changes::edits(context, &compared.on_disk, &compared.loaded));
    let wanted = Patched {
        scripts: (!is_as_compiled).then(|| on_disk.fingerprint()),
        texts: texts.await?,
        traces: earlier.traces.clone(),
        ..Patched::default()
    };
    let call = Call::new(NAME.to_owned(), Object::new());
    let applied = apply(&context, call, versions, wanted).await?;
    editor.note_patch(&mut turn, &on_disk).await;
    Ok(reply(&applied, &earlier).with_some("stale_code", editor.stale_code()))
}

fn reply(applied: &Applied, earlier: &Patched) -> Reply {
    let edited = &applied.patched.edited;
    let restored = shown(earlier.edited.iter().filter(|it| !edited.contains(it)));
    let added = applied.patches.iter().flat_map(|it| &it.added);
    let methods = applied.patches.iter().flat_map(|it| &it.methods);
    let notes = methods
        .filter(|it| it.edited)
        .filter_map(|it| it.note.as_deref());
    let loops = (applied.looping.iter())
        .filter(|it| edited.contains(it) || earlier.edited.contains(it))
        .map(|it| {
            format!("If another thread is in a loop of {it}, that call goes on with the former code until it returns.")
        });
    let notes = notes.map(str::to_owned).chain(loops);
    let notes = Vec::from_iter(notes.take(MAX_METHODS_SHOWN));

    let mut sentences = vec![match edited.as_slice() {
        [] => "No method differs from the compiled code.".to_owned(),
        [only] => format!("Patched {only}, with no reload."),
        several => format!("Patched {} methods, with no reload.", several.len()),
    }];
    if !restored.is_empty() {
        sentences.push("The methods in data.restored run their compiled code again.".to_owned());
    }
    sentences.extend(notes.iter().take(MAX_NOTES).cloned());
    if notes.len() > MAX_NOTES {
        sentences.push("data.notes has more such cases.".to_owned());
    }
    let data = json!({
        "patched": shown(edited),
        "total": edited.len(),
        "added": shown(added),
        "restored": restored,
        "notes": notes,
        "frame": applied.frame,
    });
    Reply::success(sentences.join(" "), data)
}

fn shown<'a>(methods: impl IntoIterator<Item = &'a String>) -> Vec<&'a String> {
    methods.into_iter().take(MAX_METHODS_SHOWN).collect()
}

fn state(dispatcher: &Dispatcher) -> Value {
    let patched = dispatcher.editor.patched().unwrap_or_default();
    json!({
        "patched": shown(&patched.edited),
        "traced": shown(patched.traces.iter().map(|it| &it.full_name)),
        "is_ahead_of_compile": patched.scripts.is_some(),
    })
}
