//! Tools that read the documentation that is installed on this machine.

mod api;
mod editor_files;
mod get_doc;
mod markup;
mod package_api;
mod package_files;
mod page;
mod search;

family! {
    group: "docs",
    mod unity_docs;
}
