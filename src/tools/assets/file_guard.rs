//! Refuses to delete or move an asset, or to remove sprites, if that makes others lose data, unless the
//! call allows it.

use futures_util::FutureExt;
use serde_json::Value;

use crate::assets::guard::sprites::Sprite;
use crate::dispatch::{Context, EditorCall, Extension, Family};
use crate::editor::NotStarted;
use crate::files::transaction::Move;
use crate::project::guid::Guid;
use crate::reply::{Code, Object, Reply};
use crate::tools::shared::warnings;

pub fn register(family: &mut Family) {
    for tool in ["manage_asset", "manage_shader", "manage_ui"] {
        let extension = Extension::of(tool);
        family.add_extension(extension.intercepted_by(|context, call| send(context, call).boxed()));
    }
    let textures = Extension::of("manage_texture").guards_itself_when(|it| !deletes(it));
    family.add_extension(
        textures.intercepted_by(|context, call| send_for_texture(context, call).boxed()),
    );
}

/// A deletion or a move runs as a preview first, because only Unity can tell which asset is meant.
async fn send(context: &Context, mut call: EditorCall) -> Result<Reply, NotStarted> {
    let action = call.arguments.get("action").and_then(Value::as_str);
    let moves = matches!(action, Some("move" | "rename"));
    let is_guarded = call.command.built_in && (moves || action == Some("delete"));
    if !is_guarded {
        return call.send(context).await;
    }
    let is_set = |flag: &str| call.arguments.get(flag).is_some_and(|it| it == true);
    let (allows_loss, preview) = (is_set("allow_data_loss"), is_set("preview"));

    // `call` keeps its turn meanwhile, so that no later call can start to use the asset.
    let mut trial = EditorCall::new(call.command.clone(), call.arguments.clone());
    trial.arguments.insert("preview".to_owned(), true.into());
    let mut trial = trial.send(context).await?;
    let Some(Value::String(path)) = trial.take_datum("path").filter(|_| trial.is_success()) else {
        return Ok(trial);
    };
    let has_code = trial.take_datum("has_code") == Some(Value::Bool(true));
    let (source, destination) = (path.clone(), trial.take_datum("destination"));
    let judge = move |context: &Context| {
        let guard = warnings::guard(context, allows_loss, preview);
        match destination.as_ref().and_then(Value::as_str) {
            Some(to) if has_code => guard.moving(&[Move {
                from: source,
                to: to.to_owned(),
            }]),
            Some(_) => Ok(Vec::new()),
            None => guard.deletion(&source),
        }
    };
    let losses = context.without_job().run_blocking(judge).await;
    let losses = losses.map_err(NotStarted::Refused)?;
    let reply = match preview {
        true => trial.with_datum("path", path),
        false => {
            call.arguments.shift_remove("preview");
            call.send(context).await?
        }
    };
    Ok(match reply.is_success() {
        true => warnings::add(context, reply, losses),
        false => reply,
    })
}

/// C# refuses every call that would remove a sprite, and names the sprites. The call is repeated with
/// `allow_data_loss` if nothing uses them.
async fn send_for_texture(context: &Context, mut call: EditorCall) -> Result<Reply, NotStarted> {
    if !call.command.built_in || deletes(&call.arguments) {
        return send(context, call).await;
    }
    // `call` keeps its turn meanwhile, so that no later call can start to use the sprites.
    let attempt = EditorCall::new(call.command.clone(), call.arguments.clone());
    let reply = attempt.send(context).await?;
    let Some((texture, sprites)) = removed_sprites(reply.clone()) else {
        return Ok(reply);
    };
    let judge = move |context: &Context| {
        warnings::guard(context, false, false).sprite_removal(texture, &sprites)
    };
    let verdict = context.without_job().run_blocking(judge).await;
    verdict.map_err(NotStarted::Refused)?;
    call.arguments
        .insert("allow_data_loss".to_owned(), true.into());
    call.send(context).await
}

fn deletes(arguments: &Object) -> bool {
    arguments.get("action").is_some_and(|it| it == "delete")
}

fn removed_sprites(mut reply: Reply) -> Option<(Guid, Vec<Sprite>)> {
    let texture = reply
        .take_datum("guid")
        .filter(|_| reply.has_code(Code::WouldLoseData))?;
    let Value::Object(ids) = reply.take_datum("removed_sprites")? else {
        return None;
    };
    let sprites = ids.into_iter().map(|(name, id)| {
        let file_id = id.as_str()?.parse().ok()?;
        Some(Sprite { name, file_id })
    });
    Some((
        Guid::parse(texture.as_str()?)?,
        sprites.collect::<Option<_>>()?,
    ))
}
