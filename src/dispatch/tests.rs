use std::sync::Arc;

use serde_json::{Value, json};

use super::{Call, Caller, Dispatcher, Family, OptionalPackages, Registry, RustTool};
use crate::editor::Editor;
use crate::project::{Workspace, scratch_project};
use crate::reply::Reply;

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Nothing {}

#[tokio::test]
async fn a_panic_costs_one_call() {
    let (_folder, project) = scratch_project(&[("Assets/A.cs", b"a")]);
    let editor = Editor::open(&Workspace::new(&project), false, &mut Vec::new());
    crate::log::write_into(project.state_folder());
    let mut family = Family::new("test");
    let faulty = |name| RustTool::on_disk(name, "", |_, _: Nothing| panic!("on purpose"));
    family.add(faulty("as_job"));
    family.add(faulty("direct").read_only());
    family.add(RustTool::on_disk("sound", "", |_, _: Nothing| {
        Ok(Reply::success("", json!(1)))
    }));
    let registry = Box::leak(Box::new(Registry::new(
        vec![family],
        "",
        OptionalPackages(""),
    )));
    let dispatcher = Arc::new(Dispatcher::new(registry, project, editor));
    let call = async |tool: &str, arguments: Value| {
        let call = Call::new(tool.to_owned(), serde_json::from_value(arguments).unwrap());
        dispatcher.call(call, Caller::default()).await.into_value()
    };

    for tool in ["as_job", "direct"] {
        let reply = call(tool, json!({})).await;
        assert_eq!(reply["code"], "internal_error");
        assert!(
            reply["error"]
                .as_str()
                .unwrap()
                .contains("on purpose, at src")
        );
    }
    assert_eq!(call("sound", json!({})).await["data"], 1);
}
