//! Tests the library's Win32 code on real windows and files.

#[allow(dead_code, reason = "the tests use only a part of it")]
#[path = "../../../../src/editor/detour/mod.rs"]
mod detour;
#[path = "../../../../src/editor/detour/x64_tests.rs"]
mod detour_tests;
mod dialog_tests;
#[allow(dead_code, unused_imports, reason = "the tests use only a part of it")]
#[path = "../../../../src/editor/dialogs/native/mod.rs"]
mod native;
mod test_dialog;
mod user_tests;
#[allow(dead_code, reason = "the tests use only a part of it")]
#[path = "../../../../src/files/windows_user.rs"]
mod windows_user;

use detour::{Detours, NO_ROOM, UNKNOWN_PROLOGUE, memory, stubs};

/// The tests share the process's windows, so they run one after the other.
macro_rules! run {
    ($($test:path,)*) => {$(
        $test();
        println!("{} passed.", stringify!($test));
    )*};
}

fn main() {
    if std::env::args().len() > 1 {
        return dialog_tests::act_as_another_process();
    }
    std::thread::spawn(|| {
        std::thread::sleep(std::time::Duration::from_secs(170));
        eprintln!("The next test hangs.");
        std::process::exit(1);
    });
    run! {
        detour_tests::each_prologue_is_redirected_and_restored_under_calls,
        detour_tests::unknown_code_is_refused_and_a_new_domain_reuses_the_stubs,
        detour_tests::taken_memory_leads_to_the_second_way_or_to_a_refusal,
        dialog_tests::a_message_box_is_read_and_an_identical_one_has_another_id,
        dialog_tests::a_custom_dialog_gives_its_edit_text_and_its_push_buttons,
        dialog_tests::a_progress_dialog_is_no_question_and_does_not_hide_one,
        dialog_tests::the_address_bar_of_a_file_dialog_is_no_progress_bar,
        dialog_tests::the_dialog_of_another_process_is_left_alone,
        dialog_tests::a_busy_thread_cannot_be_read_and_gets_no_late_click,
        dialog_tests::a_button_that_leaves_the_dialog_open_is_not_confirmed,
        user_tests::a_private_file_admits_only_its_user_and_the_system,
    }
    println!("All passed.");
}
