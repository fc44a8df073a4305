//! The files here have the structure of Unity's own, with our words in them.

use std::path::Path;

use serde_json::{Value, json};

use crate::harness::{Client, Project, assert_says};

const MODULE: &str = "\u{feff}<?xml version=\"1.0\" encoding=\"utf-8\" standalone=\"yes\"?>\r
<doc><members>\r
  <assembly><name>UnityEngine.PhysicsModule</name></assembly>
  <member name=\"T:UnityEngine.Rigidbody\"><summary>
    <para>Moves an object
      by physics.</para></summary></member>
  <member name=\"P:UnityEngine.Rigidbody.mass\"><summary><para>How heavy it is.</para></summary></member>
  <member name=\"M:UnityEngine.Rigidbody.Sweep(UnityEngine.Vector3)\">
    <summary><para>Looks ahead for &lt;T&gt;.</para></summary><param name=\"way\"></param></member>
  <member name=\"M:UnityEngine.Rigidbody.Sweep(UnityEngine.Vector3,UnityEngine.RaycastHit&amp;)\">
    <summary><para>Looks ahead for &lt;T&gt;.</para></summary><param name=\"way\">Where to.</param>
    <returns><para>True on a hit.</para></returns></member>
  <member name=\"?:UnityEngine.UIElements.Button\"><summary><para>One kind.</para></summary></member>
</members></doc>";

const MANUAL_PAGE: &str = r#"<html><head><script>if (a<b) {}</script></head><body><h2>Unity Manual</h2>
<div class="nextprev clear">Back</div><h1>Layer masks</h1>
<p>Use a <span class="tooltip"><strong>mask</strong><span class="tooltiptext">Some bits. <a href="x">More info</a><br/><span
class="tooltipGlossaryLink">See in <a href="g">Glossary</a></span></span></span> here.</p>
<pre><code class="c#">mask |= 1 &lt;&lt; layer;
</code></pre><h2>Next</h2><ul><li>One</li><li>Two</li></ul><div id="_content"></div><div class="footer">Copyright</div>"#;

const REFERENCE_PAGE: &str = r#"<h1><a href="Rigidbody.html">Rigidbody</a>.mass</h1><h2>Success!</h2><p>Thanks.</p>
<h3>Description</h3><p>How heavy it is.</p><p>In kilograms.<br /><br />Never zero.</p>
<pre class="codeExampleCS">void Start()<br />{ Get&lt;<a href="R.html">Rigidbody</a>&gt;(); }</pre><div class="footer-wrapper">"#;

const SCRIPT: &str = "namespace Kit {
    /// <summary>Another kind. See <see cref=\"T:Kit.Lever\"/>.</summary>
    [System.Serializable]
    public class Button {
        /// <summary>Pushes it.</summary>
        /// <param name=\"hard\">With force.</param>
        /// <example><code>
        /// button.Push(true);
        /// </code></example>
        public void Push(bool hard) { }
        [Obsolete] public int old;
        public int plain;
        /// <summary>Not for users.</summary>
        private int secret;
    }
    /// <summary>In another type's file.</summary>
    public enum Lever { Up }
}";

fn write(file: &Path, text: &str) {
    std::fs::create_dir_all(file.parent().unwrap()).unwrap();
    std::fs::write(file, text).unwrap();
}

#[test]
#[cfg_attr(
    not(target_os = "linux"),
    ignore = "it makes an install in Hub's layout for Linux"
)]
fn unity_docs_reads_what_is_installed_with_no_editor() {
    let project = Project::new();
    project.write(
        "ProjectSettings/ProjectVersion.txt",
        "m_EditorVersion: 6000.0.23f1\n",
    );
    project.write(
        "Packages/kit/package.json",
        r#"{"name": "com.unity.kit", "version": "1.2.3"}"#,
    );
    project.write("Packages/kit/Runtime/Button.cs", SCRIPT);
    let long = "## Part\r\n".to_owned() + &"A line about levers.\r\n".repeat(900);
    let guide = format!(
        "---\r\nuid: x\r\n---\r\n# Kit\r\nFirst.\r\n```c#\r\n# not a heading\r\n```\r\n{long}"
    );
    project.write("Packages/kit/Documentation~/index.md", guide);
    let _server = project.serve();
    let client = project.client();
    let refusal = |arguments: Value| client.call("unity_docs", arguments);
    let class = json!({"action": "get_doc", "class_name": "Rigidbody"});
    assert_eq!(refusal(class.clone())["code"], "unity_not_found");

    let editor = project
        .account()
        .join("Unity/Hub/Editor/6000.0.23f1/Editor");
    write(&editor.join("Unity"), "");
    write(
        &editor.join("Data/Managed/UnityEngine/UnityEngine.PhysicsModule.xml"),
        MODULE,
    );
    write(&editor.join("Data/Managed/UnityEngine.xml"), MODULE);
    let body = client.data("unity_docs", class);
    assert_eq!(body["description"], "Moves an object by physics.");
    assert_eq!(body["members"], json!(["mass", "Sweep"]));
    let manual = json!({"action": "get_manual", "slug": "layer-masks", "version": "6000.0"});
    assert_says(&refusal(manual.clone())["error"], "Documentation module");

    write(
        &editor.join("Data/Documentation/en/Manual/layer-masks.html"),
        MANUAL_PAGE,
    );
    write(
        &editor.join("Data/Documentation/en/ScriptReference/Rigidbody-mass.html"),
        REFERENCE_PAGE,
    );
    let message_page = editor.join("Data/Documentation/en/ScriptReference/Rigidbody.OnBump.html");
    write(
        &message_page,
        "<h1>OnBump</h1><h3>Description</h3><p>Not in the XML.</p>",
    );
    let page = client.data("unity_docs", manual);
    assert_eq!(
        json!([page["url"], page["sections"], page["code_examples"]]),
        json!([
            "https://docs.unity3d.com/6000.0/Documentation/Manual/layer-masks.html",
            [{"heading": "Layer masks", "content": "Use a mask here.\n[code example]"}, {"heading": "Next", "content": "One\nTwo"}],
            ["mask |= 1 << layer;"],
        ])
    );
    describes_members(&client);
    reads_and_searches_packages(&client);

    for (arguments, code, says) in [
        (
            json!({"action": "get_doc", "class_name": "Rigidbdy"}),
            "not_found",
            "Did you mean 'Rigidbody'?",
        ),
        (
            json!({"action": "get_doc", "class_name": "Button"}),
            "ambiguous",
            "Kit.Button, UnityEngine.UIElements.Button",
        ),
        (
            json!({"action": "get_doc", "class_name": "Kit.Button", "member_name": "secret"}),
            "not_found",
            "no member",
        ),
        (
            json!({"action": "get_manual", "slug": "../ScriptReference/Rigidbody-mass"}),
            "not_found",
            "no page",
        ),
        (
            json!({"action": "get_manual", "slug": "layer-masks", "version": "6000.0.2"}),
            "unity_not_found",
            "not installed",
        ),
        (
            json!({"action": "get_package_doc", "package": "com.unity.kat"}),
            "not_found",
            "'com.unity.kit'",
        ),
    ] {
        let reply = refusal(arguments);
        assert_eq!(
            json!([reply["code"], reply["data"]["found"]]),
            json!([code, false]),
            "{reply}"
        );
        assert_says(&reply["error"], says);
    }
}

fn describes_members(client: &Client) {
    let member = |class: &str, member: &str| {
        let data = client.data(
            "unity_docs",
            json!({"action": "get_doc", "class_name": class, "member_name": member}),
        );
        Value::from_iter(
            [
                "description",
                "signatures",
                "parameters",
                "returns",
                "examples",
            ]
            .map(|it| data[it].clone()),
        )
    };
    assert_eq!(
        member("rigidbody", "sweep"),
        json!([
            "Looks ahead for <T>.", ["Sweep(Vector3)", "Sweep(Vector3, RaycastHit&)"],
            [{"name": "way", "description": "Where to."}], "True on a hit.", [],
        ])
    );
    assert_eq!(
        member("UnityEngine.Rigidbody", "mass"),
        json!([
            "How heavy it is.\nIn kilograms.\nNever zero.",
            ["mass"],
            [],
            "",
            ["void Start()\n{ Get<Rigidbody>(); }"]
        ])
    );
    assert_eq!(
        member("Kit.Button", "Push"),
        json!([
            "Pushes it.", ["public void Push(bool hard)"],
            [{"name": "hard", "description": "With force."}], "", ["button.Push(true);"],
        ])
    );
    assert_eq!(member("Kit.Button", "")[0], "Another kind. See Kit.Lever.");
    assert_eq!(member("Rigidbody", "OnBump")[0], "Not in the XML.");
    assert_eq!(member("Kit.Button", "plain")[0], "");
    assert_eq!(member("Lever", "")[0], "In another type's file.");
}

fn reads_and_searches_packages(client: &Client) {
    let mut asked = json!({"action": "get_package_doc", "package": "com.unity.kit"});
    let first = client.data("unity_docs", asked.clone());
    assert_eq!(
        first["sections"][0],
        json!({"heading": "Kit", "content": "First.\n[code example]"})
    );
    assert_eq!(first["code_examples"], json!(["# not a heading"]));
    asked["cursor"] = first["next_cursor"].clone();
    let rest = client.data("unity_docs", asked);
    assert_eq!(rest["next_cursor"], Value::Null);
    assert_eq!(
        format!("{first}{rest}").matches("about levers").count(),
        900
    );

    let queries = "Rigidbody.mass, looks ahead, layer masks, kit part, nothing";
    let found = client.data(
        "unity_docs",
        json!({"action": "lookup", "queries": queries}),
    );
    let hits = found["results"].as_array().unwrap().iter();
    assert_eq!(
        Value::from_iter(hits.map(|it| it["hits"].clone())),
        json!([
            [{"source": "script_ref", "class_name": "UnityEngine.Rigidbody", "member_name": "mass", "summary": "How heavy it is."}],
            [{"source": "script_ref", "class_name": "UnityEngine.Rigidbody", "member_name": "Sweep", "summary": "Looks ahead for <T>."}],
            [{"source": "manual", "slug": "layer-masks"}],
            [{"source": "package", "package": "com.unity.kit", "page": "index", "title": "Kit"}],
            [],
        ])
    );
}
