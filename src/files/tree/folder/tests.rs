use super::*;

#[derive(Default)]
struct Names;

impl Notes for Names {
    fn interest_in(_: &str) -> Interest {
        Interest::Name
    }
}

fn holding(name: &str) -> (tempfile::TempDir, Folder<Names>) {
    let scratch = tempfile::tempdir().unwrap();
    std::fs::write(scratch.path().join(name), "").unwrap();
    let folder = Folder {
        place: scratch.path().to_owned(),
        ..Folder::default()
    };
    (scratch, folder)
}

#[test]
fn a_new_file_is_seen_where_the_folders_time_does_not_change() {
    for has_reliable_stamp in [true, false] {
        let (scratch, mut folder) = holding("New.cs");
        // As on FAT: the stamp is the same as at a listing that lacked the file.
        folder.listed_at = listing::stamp_of_folder(scratch.path());
        folder.has_reliable_stamp = Some(has_reliable_stamp);
        folder.update();
        assert_eq!(folder.file("New.cs").is_none(), has_reliable_stamp);
    }
}

#[test]
fn what_was_known_of_one_place_is_not_trusted_at_another() {
    let (_old, mut folder) = holding("Old.cs");
    let (new, _) = holding("New.cs");
    folder.update();
    // A folder on another volume can have the same stamp.
    folder.listed_at = listing::stamp_of_folder(new.path());
    folder.has_reliable_stamp = Some(true);
    folder.set_place(new.path().to_owned());
    assert_eq!(folder.has_reliable_stamp, None);
    folder.update();
    assert!(folder.names().eq(["New.cs"]));
}

#[test]
fn a_file_is_read_again_where_its_stamp_can_hide_an_edit() {
    #[derive(Default)]
    struct WasRead(bool);

    impl Notes for WasRead {
        const MUST_SEE_EVERY_EDIT: bool = true;

        fn interest_in(_: &str) -> Interest {
            Interest::Content
        }
    }

    let (scratch, _) = holding("A.cs");
    for has_reliable_stamp in [true, false] {
        let mut folder = Folder::<WasRead> {
            place: scratch.path().to_owned(),
            has_reliable_stamp: Some(has_reliable_stamp),
            ..Folder::default()
        };
        folder.update();
        (folder.files[0].notes.0, folder.files[0].is_settled) = (true, true);
        folder.update();
        assert_eq!(folder.files[0].notes.0, has_reliable_stamp);
    }
}

#[test]
fn a_name_is_found_in_either_unicode_form() {
    let (_scratch, mut folder) = holding("Cafe\u{301}.png");
    folder.update();
    assert_eq!(
        folder.asset_of("caf\u{e9}.png.meta"),
        Some("Cafe\u{301}.png")
    );
}
