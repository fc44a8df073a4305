//! `find_references` finds where saved scenes and assets use something, and on request where code does.

mod code_uses;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use self::code_uses::CodeUses;
use super::query::{MAX_GAPS, ask, counted, not_examined};
use crate::assets::found::Found;
use crate::assets::index::{Gap, is_within};
use crate::assets::reader::Reader;
use crate::assets::target::Target;
use crate::assets::uses;
use crate::dispatch::{Context, Family, RustTool};
use crate::project::Workspace;
use crate::reply::{Code, Failure, Outcome, Reply, quoted};
use crate::tools::shared::paging::{Page, paged};

const PAGE_SIZE: usize = 50;

pub fn register(family: &mut Family) {
    let tool = RustTool::action(
        "find_references",
        "Find where saved scenes and assets use an asset, script, field or method.",
        |context: Context, arguments: FindReferences| {
            let workspace = context.workspace.clone();
            ask(context, move |reader| arguments.answer(reader, &workspace))
        },
    );
    family.add(tool.read_only().slow());
}

#[derive(Deserialize, JsonSchema)]
struct FindReferences {
    /// A path, GUID or class name.
    target: String,
    /// A serialized field, or a method that events call.
    member: Option<String>,
    direction: Option<Direction>,
    /// Also find uses in C#.
    include_code: Option<bool>,
    /// At most 1000 (default 50).
    #[schemars(extend("x-unlisted" = true))]
    page_size: Option<usize>,
    /// The last page's next_cursor.
    cursor: Option<usize>,
    /// Returns pages of up to 10,000 items and 2 MB. It is meant for programs.
    #[schemars(extend("x-unlisted" = true))]
    in_bulk: Option<bool>,
}

#[derive(PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Direction {
    UsedBy,
    DependsOn,
}

impl FindReferences {
    fn answer(self, reader: &Reader, workspace: &Workspace) -> Outcome {
        let page = Page::new(self.cursor, self.page_size, PAGE_SIZE)?.in_bulk_if(self.in_bulk);
        let member = self.member.as_deref().filter(|it| !it.trim().is_empty());
        let include_code =
            self.include_code == Some(true) && self.direction != Some(Direction::DependsOn);
        let find_code = |asset| {
            CodeUses::find(
                workspace,
                &self.target,
                member,
                asset,
                &reader.deadline.stop,
            )
        };
        let target = match Target::resolve_with_components(reader, &self.target) {
            // Assets know nothing of an interface, an enum or a library's class.
            Err(failure)
                if include_code
                    && failure.code == Code::NotFound
                    && !self.target.contains(['/', '\\']) =>
            {
                return Ok(find_code(None)?.ok_or(failure)?.as_reply(&page));
            }
            resolved => resolved?,
        };
        let (label, start) = (target.label(), page.items.start);
        let mut gaps = Vec::from_iter(reader.index.gaps());
        let mut sentences = Vec::new();
        let mut code = None;
        match include_code.then(|| find_code(Some(&target))) {
            Some(Ok(found)) => code = found,
            Some(Err(failure)) => {
                reader.deadline.check()?;
                sentences.push(format!("Code was not searched. {}", failure.message));
                let reason = format!("their code was not searched ({})", failure.code.as_str());
                gaps.insert(
                    0,
                    Gap {
                        path: "*.cs".to_owned(),
                        reason,
                    },
                );
            }
            None => {}
        }

        let (references, total) = if self.direction == Some(Direction::DependsOn) {
            let (Some(path), None) = (&target.path, member) else {
                let message = "depends_on needs an asset that is on disk, and no 'member'. Leave 'direction' out to find uses.";
                return Err(Failure::new(Code::InvalidArgument, message));
            };
            gaps.retain(|it| is_within(it.path.trim_end_matches(".meta"), path));
            let (dependencies, total) = uses::dependencies(reader, path, page.items.clone())?;
            sentences.push(format!("'{label}' depends on {}.", counted(total, "asset")));
            (page.fitting(dependencies), total)
        } else {
            let mut found = Found::new(page.items.clone()).within_bytes(page.bytes);
            let is_declared = match member {
                Some(member) => match (target.member_uses(reader, member, &mut found), &code) {
                    (Err(failure), Some(code)) if failure.code == Code::InvalidArgument => {
                        return Ok(code.as_reply(&page));
                    }
                    (is_declared, _) => is_declared? || code.is_some(),
                },
                None => target.uses(reader, &mut found).map(|()| true)?,
            };
            let of_member = member
                .map(|it| format!("{} of ", quoted(it)))
                .unwrap_or_default();
            sentences.push(format!(
                "{} of {of_member}'{label}' in {}.",
                counted(found.total, "use"),
                counted(found.files.len(), "file")
            ));
            sentences.extend((!is_declared).then(|| {
                "The class declares no serialized field or method of that name.".to_owned()
            }));
            let can_be_renamed =
                member.is_some() && is_declared && found.total > 0 && !target.is_a_component();
            sentences.extend(
                can_be_renamed
                    .then(|| "rename_symbol renames it in code and assets together.".to_owned()),
            );
            sentences.extend(target.notes(reader, &self.target));
            let heirs = (found.total == 0 && member.is_none()).then(|| target.heirs(reader));
            sentences.extend(heirs.filter(|it| !it.is_empty()).map(|it| {
                format!(
                    "Classes derive from it, and may be in use: {}.",
                    it.join(", ")
                )
            }));
            gaps.extend(found.hidden_overrides().map(|(path, reason)| Gap {
                path: path.clone(),
                reason,
            }));
            gaps.extend(found.damaged.into_iter().map(|path| Gap {
                path,
                reason: "it is damaged; check_project says where".to_owned(),
            }));
            gaps.extend(found.binary.into_iter().map(|path| Gap {
                path,
                reason: "it is a binary asset".to_owned(),
            }));
            sentences.extend(code.as_ref().map(CodeUses::summary));
            // The uses in code follow those in assets.
            let in_code = code.iter().flat_map(CodeUses::references);
            let in_code = in_code.skip(start.saturating_sub(found.total));
            let uses = found.uses.iter().map(|it| json!(it)).chain(in_code);
            let total = found.total + code.as_ref().map_or(0, CodeUses::total);
            (page.fitting(uses.take(page.items.len())), total)
        };
        if !gaps.is_empty() {
            sentences.push(format!(
                "{} could not be searched: see not_examined.",
                counted(gaps.len(), "place")
            ));
        }
        let shown = references.len();
        let data = json!({
            "target": { "path": target.path, "guid": target.guid.map(|it| it.to_string()) },
            "references": references,
            "not_examined": not_examined(gaps, MAX_GAPS),
        });
        let reply = paged(
            Reply::success(sentences.join(" "), data),
            start,
            shown,
            total,
        );
        Ok(match code {
            Some(code) => code.add_unresolved(reply),
            None => reply,
        })
    }
}
