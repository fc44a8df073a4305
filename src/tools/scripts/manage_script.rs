//! `manage_script`, which reaches the other script tools by a name and a folder.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::create_script::{self, Create};
use super::edit::from_base64;
use super::editing::{Edited, editing_tool};
use super::naming::address_of;
use super::validate_script::{self, Level};
use super::writing::{self, Options};
use super::{apply_text_edits, delete_script, file_resource, get_sha, script_apply_edits};
use crate::csharp::script::store::Precondition;
use crate::dispatch::{Context, Family, arguments, schema, switched_off, typed};
use crate::files::document::Splice;
use crate::project::address::AssetPath;
use crate::project::settings::Section;
use crate::reply::{Code, Failure, Object, Outcome};

pub fn register(family: &mut Family) {
    let tool = editing_tool(
        "manage_script",
        "Read a C# script with its hash (read), or replace all its text (update). The other actions are those of \
         create_script, delete_script, get_sha, validate_script, apply_text_edits and script_apply_edits (edit).",
        manage,
    )
    .read_only_when(|arguments| {
        let action = arguments.get("action").and_then(Value::as_str);
        matches!(action, Some("read" | "get_sha" | "validate")) || writing::is_preview(arguments)
    });
    family.add(tool.unlisted());
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    Create,
    Read,
    Delete,
    GetSha,
    Update,
    Validate,
    ApplyTextEdits,
    Edit,
}

#[derive(Deserialize, JsonSchema)]
struct Manage {
    action: Action,
    /// The script's name, such as Player.
    name: String,
    /// Its folder, such as Assets/Scripts, or the file.
    path: String,
    contents: Option<String>,
    /// The contents, encoded in base64.
    #[serde(rename = "encodedContents")]
    encoded_contents: Option<String>,
    /// Whether to use encodedContents.
    #[serde(rename = "contentsEncoded")]
    contents_encoded: Option<bool>,
    script_type: Option<String>,
    namespace: Option<String>,
    /// For read: the first line to return, counting from 1.
    start_line: Option<usize>,
    line_count: Option<usize>,
    level: Option<Level>,
    edits: Option<Vec<Object>>,
    precondition_sha256: Option<String>,
    /// Proceed even if assets lose data.
    allow_data_loss: Option<bool>,
    options: Option<Options>,
}

impl Action {
    /// Returns the tool that does the same as this action. If the user has switched that tool off,
    /// the action is refused too.
    fn twin(&self) -> Option<&'static str> {
        Some(match self {
            Self::Create => "create_script",
            Self::Delete => "delete_script",
            Self::GetSha => "get_sha",
            Self::Validate => "validate_script",
            Self::ApplyTextEdits => "apply_text_edits",
            Self::Edit => "script_apply_edits",
            Self::Read | Self::Update => return None,
        })
    }
}

fn manage(context: &Context, mut arguments: Manage) -> Result<Edited, Failure> {
    if let Some(twin) = arguments.action.twin()
        && context.settings.current().switch(Section::Tools, twin) == Some(false)
    {
        return Err(switched_off(twin));
    }
    let address = match arguments.path.trim() {
        "" if !arguments.name.contains(['/', '\\']) => {
            address_of("Assets/Scripts", &arguments.name)
        }
        path => address_of(path, &arguments.name),
    };
    let path = AssetPath::script(&context.project, &address)?;
    if let Some(encoded) = &arguments.encoded_contents
        && (arguments.contents_encoded == Some(true) || arguments.contents.is_none())
    {
        arguments.contents = Some(from_base64(encoded, "encodedContents")?);
    }
    let unchanged = |outcome: Outcome| {
        outcome.map(|reply| Edited {
            reply,
            wrote: false,
            awaits_verdict: false,
            skips_refresh: false,
        })
    };
    let (precondition_sha256, options) = (arguments.precondition_sha256, arguments.options);
    let (edits, allow_data_loss) = (
        arguments.edits.unwrap_or_default(),
        arguments.allow_data_loss,
    );
    match arguments.action {
        Action::Read => unchanged(file_resource::read(
            &path,
            arguments.start_line,
            arguments.line_count,
        )),
        Action::Validate => unchanged(validate_script::validate(&path, arguments.level, true)),
        Action::GetSha => {
            let modified = path.on_disk().metadata().and_then(|it| it.modified()).ok();
            let modified = modified.and_then(|time| jiff::Timestamp::try_from(time).ok());
            let data = json!({"uri": path.uri(), "path": path.to_string(), "lastModifiedUtc": modified.map(|it| format!("{it:.7}"))});
            unchanged(get_sha::fingerprint(&path, data))
        }
        Action::Create => {
            let create = Create {
                path: path.to_string(),
                contents: arguments.contents.unwrap_or_default(),
                script_type: arguments.script_type,
                namespace: arguments.namespace,
                options,
            };
            create_script::create(context, create)
        }
        Action::Delete => delete_script::delete(
            context,
            &path,
            precondition_sha256.as_deref(),
            &Options::of_call(options, allow_data_loss)?,
        ),
        Action::Update => {
            let message = "Argument 'contents' is missing. Give the script's whole new text.";
            let contents = arguments.contents.filter(|it| !it.is_empty());
            let contents = contents.ok_or_else(|| Failure::new(Code::MissingArgument, message))?;
            update(
                context,
                &path,
                &contents,
                precondition_sha256.as_deref(),
                &Options::of_call(options, allow_data_loss)?,
            )
        }
        Action::Edit => script_apply_edits::apply(
            context,
            &path,
            script_apply_edits::Request {
                edits,
                precondition_sha256,
                allow_data_loss,
                options,
            },
        ),
        Action::ApplyTextEdits => {
            let schema = schema::of::<apply_text_edits::TextEdit>();
            let edits = edits
                .into_iter()
                .map(|edit| typed(arguments::check(&schema, edit)?));
            let edits = edits.collect::<Result<_, _>>()?;
            apply_text_edits::apply(
                context,
                &path,
                apply_text_edits::Request {
                    edits,
                    precondition_sha256,
                    strict: None,
                    allow_data_loss,
                    options,
                },
            )
        }
    }
}

fn update(
    context: &Context,
    path: &AssetPath,
    contents: &str,
    hash: Option<&str>,
    options: &Options,
) -> Result<Edited, Failure> {
    let contents = contents.trim_start_matches('\u{FEFF}');
    let revision = options
        .write(context, path)
        .edit(Precondition::Optional(hash), |script| {
            script.edited(vec![Splice::new(0..script.text().len(), contents)])
        })?;
    Ok(options.answer_edit(context, path, &revision, 1, json!({})))
}
