use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use super::*;

fn value(node: Node) -> Value {
    match node.kind() {
        Kind::Scalar => node.text().into(),
        Kind::List => node.children().map(value).collect(),
        Kind::Map => node.children().map(|it| (it.key(), value(it))).collect(),
    }
}

fn read(text: &str) -> (Value, Option<&'static str>) {
    let tree = Tree::parse(text, 0..text.len());
    (value(tree.node(text, 0)), tree.fault.map(|it| it.cause))
}

#[test]
fn a_key_is_found_however_it_is_written() {
    let text = "a : 0\n'b': 1\n\"\\x63\": 2\nd e: 3\nab: {f\n  g: 4, h : 5}\n";
    let tree = Tree::parse(text, 0..text.len());
    let value = |path| tree.node(text, 0).at(path).map(Node::text);
    for (number, path) in ["a", "b", "c", "d e", "ab.f g", "ab.h"].iter().enumerate() {
        assert_eq!(value(path), Some(number.to_string().into()), "{path}");
    }
    assert!(
        ["'b'", "a ", "ab.f", ""]
            .iter()
            .all(|it| value(it).is_none())
    );
}

#[test]
fn what_yaml_libraries_reject_or_misread_is_read() {
    for (text, expected) in [
        (
            "a:\n- first:\n    : Any\n  second: \n",
            json!({"a": [{"first": {"": "Any"}, "second": ""}]}),
        ),
        (
            "a: {fileID: -9007199254740993, guid: 0000000000000000e000000000000000,\n    type: 0}\n",
            json!({"a": {"fileID": "-9007199254740993", "guid": "0000000000000000e000000000000000", "type": "0"}}),
        ),
        (
            "A:\n  t: 'one\n    m_Name: it''s\n\n    - two\n\n'\n  m_Name: Y\n",
            json!({"A": {"t": "one m_Name: it's\n- two\n", "m_Name": "Y"}}),
        ),
        (
            "a: \"\\u53D6\\uD83D\\uDE00 \\\"x\\\"\\n\\\n    \\ y\\\\\"\n",
            json!({"a": "取😀 \"x\"\n y\\"}),
        ),
        (
            "a: long text,\n  wrapped: here\nb: http://x#1 # note\n",
            json!({"a": "long text, wrapped: here", "b": "http://x#1"}),
        ),
        (
            "---\n# note\na:\n- - 1\n  - []\n-\n- {}\n'b: c': d\n...\n",
            json!({"a": [["1", []], "", {}], "b: c": "d"}),
        ),
    ] {
        assert_eq!(read(text), (expected.clone(), None), "{text}");
        assert_eq!(
            read(&text.replace('\n', "\r\n")),
            (expected, None),
            "{text}"
        );
    }
}

#[test]
fn a_fault_keeps_what_came_before_it() {
    assert_eq!(
        read("a: 1\nb: {c: 2"),
        (
            json!({"a": "1", "b": {}}),
            Some("a bracket is never closed")
        )
    );
    assert_eq!(
        read("a: 1\n<<<<<<< ours\nb: 2"),
        (json!({"a": "1"}), Some("this line does not fit in"))
    );
    for opener in ["[", "{a: ", "- "] {
        let fault = read(&format!("a:\n  {}", opener.repeat(100_000))).1;
        assert_eq!(fault, Some("values are nested more than 100 deep"));
    }
}

/// Writes a value in Unity's layout: a list is not indented under its key, and a flow map may wrap.
fn write(value: &Value, indent: usize, wraps: bool, text: &mut String) {
    let margin = format!("\n{}", " ".repeat(indent));
    match value {
        Value::String(it) if it.chars().all(|it| it.is_ascii_alphanumeric()) => {
            *text += &format!(" {it}")
        }
        Value::Array(items) if !items.is_empty() => {
            for item in items {
                *text += &format!("\n{}-", " ".repeat(indent.saturating_sub(2)));
                let mut inner = String::new();
                write(
                    item,
                    indent + if item.is_array() { 2 } else { 0 },
                    wraps,
                    &mut inner,
                );
                *text += &format!(" {}", inner.trim_start());
            }
        }
        Value::Object(fields) if fields.len() % 3 != 0 => {
            for (key, inner) in fields {
                *text += &format!("{margin}{key}:");
                write(inner, indent + 2, wraps, text);
            }
        }
        _ if wraps => *text += &format!(" {}", format!("{value:#}").replace('\n', &margin)),
        _ => *text += &format!(" {value}"),
    }
}

fn any_value() -> impl Strategy<Value = Value> {
    let scalar = prop_oneof!["[a-z0-9]{0,6}", "[ -~é取\n]{0,12}"].prop_map(Value::from);
    scalar.prop_recursive(4, 40, 5, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            prop::collection::btree_map("[a-z_]{1,5}", inner, 0..5).prop_map(Value::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn what_is_written_is_read_back_and_each_node_is_found_by_its_path(fields in any_value(), wraps: bool) {
        let (expected, mut text) = (json!({"Class": fields}), String::new());
        write(&expected, 0, wraps, &mut text);
        prop_assert_eq!(read(&text), (expected, None), "{}", text);
        let tree = Tree::parse(&text, 0..text.len());
        let root = tree.node(&text, 0);
        for node in root.descendants() {
            prop_assert_eq!(root.at(&node.path_from(root)).map(|it| it.number), Some(node.number));
            prop_assert_eq!(tree.node_at(&text, node.offset()).number, node.number);
        }
    }

    #[test]
    fn a_written_scalar_is_read_back_from_its_range(text in r#"[-a:,?#{}\[\]'"\\ é😀\n\t]{1,8}"#, in_flow: bool) {
        let written = write_scalar(&text, in_flow);
        let yaml = match in_flow {
            true => format!("a: {{b: {written}, c: 1}}\n"),
            false => format!("a:\n  b: {written}\n  c: 1\n"),
        };
        prop_assert_eq!(read(&yaml), (json!({"a": {"b": text, "c": "1"}}), None));
        let tree = Tree::parse(&yaml, 0..yaml.len());
        let range_of = |path| tree.node(&yaml, 0).at(path).unwrap().value_range();
        prop_assert_eq!(&yaml[range_of("a.b")], &*written);
        prop_assert_eq!(range_of("a").end, yaml.len() - 1);
    }

    #[test]
    fn any_text_gives_a_tree_in_the_order_of_the_text(text in r#"(a: |- |[-:,{}\[\]'"\\# é\r\n]|\n  |\\u|\\x){0,40}"#) {
        let tree = Tree::parse(&text, 0..text.len());
        let root = tree.node(&text, 0);
        prop_assert!(value(root).is_object());
        prop_assert!(root.descendants().map(Node::offset).is_sorted());
        prop_assert!(tree.fault.is_none_or(|it| it.at <= text.len()));
    }
}
