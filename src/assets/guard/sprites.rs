//! Refuses to remove sprites from a texture while other assets refer to them.

use std::collections::BTreeMap;

use memchr::memmem;

use super::{Findings, Guard, Loss, MAX_LOSSES};
use crate::assets::content::Form;
use crate::assets::indirect::ATLASES;
use crate::assets::reader::Reader;
use crate::assets::unsaved::Extent;
use crate::assets::uses::Source;
use crate::project::guid::Guid;
use crate::reply::{Failure, quoted};

const MAX_NAMED_FILES: usize = 3;
/// This is more bytes than lie between `fileID` and the GUID of the same reference.
const FILE_ID_REACH: usize = 64;

pub struct Sprite {
    pub name: String,
    pub file_id: i64,
}

impl Guard<'_> {
    /// Judges the removal of some sprites of the texture that has this GUID.
    pub fn sprite_removal(&self, texture: Guid, sprites: &[Sprite]) -> Result<(), Failure> {
        let search = |reader: &Reader, findings: &mut Findings| {
            let losses = losses(reader, texture, sprites)?;
            findings.losses = losses.into_iter().take(MAX_LOSSES).collect();
            Ok(())
        };
        let findings = Findings::gather(self.workspace, Some(Extent::AllAssets), search);
        let outcome = "Nothing was changed, because assets would lose sprites.";
        self.decide(findings, outcome).map(drop)
    }
}

fn losses(reader: &Reader, texture: Guid, sprites: &[Sprite]) -> Result<Vec<Loss>, Failure> {
    let mut users = BTreeMap::<&str, Vec<String>>::new();
    // The Editor reports which textures its unsaved objects use, but not which of their sprites.
    let unsaved = reader.unsaved.iter().map(|it| &it.0);
    let unsaved = unsaved.filter(|it| !it.is_whole || it.uses_any(&[texture]));
    let mut unknown = Vec::from_iter(unsaved.map(|it| it.path.clone()));
    // An atlas lists the sprites that it has packed, and packs again when they change.
    let entries = reader.index.entries();
    for entry in entries.filter(|it| it.uses_of(&[texture]) > 0 && !it.has_extension(&ATLASES)) {
        reader.deadline.check()?;
        if entry.facts().form == Form::Binary {
            unknown.push(entry.path());
            continue;
        }
        let source = Source::read(reader, entry);
        let (text, mentions) = (source.bytes(), source.uses(|it| it == texture));
        let mut ids = Vec::from_iter(mentions.iter().map(|it| file_id_before(text, it.at)));
        ids.sort_unstable();
        // A reference with no file id, such as an Addressables one, names its sprite.
        let has = |id| ids.binary_search(&id).is_ok();
        let is_named = |it: &Sprite| has(None) && memmem::find(text, it.name.as_bytes()).is_some();
        for sprite in (sprites.iter()).filter(|it| has(Some(it.file_id)) || is_named(it)) {
            users.entry(&sprite.name).or_default().push(entry.path());
        }
    }

    let used = users.into_iter().map(|(name, assets)| {
        let start = format!(
            "The sprite {} would be removed, and is used in",
            quoted(name)
        );
        loss(&start, assets, "Keep it, or change those assets first.")
    });
    let uncertain = (!unknown.is_empty()).then(|| {
        let start = "The removed sprites may be used in";
        loss(
            start,
            unknown,
            "They are unsaved or binary, so save them as text to have them searched.",
        )
    });
    Ok(used.chain(uncertain).collect())
}

fn loss(start: &str, assets: Vec<String>, remedy: &str) -> Loss {
    let named = assets[..assets.len().min(MAX_NAMED_FILES)].join(", ");
    let more = match assets.len() > MAX_NAMED_FILES {
        true => " and more files",
        false => "",
    };
    Loss {
        key: start.to_owned(),
        description: format!("{start} {named}{more}. {remedy}"),
        assets,
    }
}

/// Reads the id in `{fileID: 7, guid: …}`, or in the `?fileID=7&guid=…` of a style sheet's address.
fn file_id_before(text: &[u8], guid_at: usize) -> Option<i64> {
    let before = String::from_utf8_lossy(&text[guid_at.saturating_sub(FILE_ID_REACH)..guid_at]);
    let (_, rest) = before.rsplit_once("fileID")?;
    let rest = rest.trim_start_matches(['\\', '"', ':', '=', ' ']);
    let end = rest.find(|it: char| it != '-' && !it.is_ascii_digit())?;
    let is_same_reference = !rest.contains('}');
    rest[..end].parse().ok().filter(|_| is_same_reference)
}
