//! Changes and traces methods in the loaded code, with no reload.

mod applying;
mod changes;

family! {
    group: "scripting_ext",
    mod hot_reload;
    mod trace_method;
    mod fresh_starts;
}
