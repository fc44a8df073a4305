//! Members that are stored in presets, behind `using` aliases, or in binary assets.

use serde_json::{Value, json};

use super::edit;
use crate::assets::game::*;
use crate::harness::assert_says;

pub(super) const CART: &str = "Assets/Cart.cs";
pub(super) const WHEEL: &str = "Assets/Wheel.cs";

pub(super) fn game_with_cart() -> Game {
    let game = Game::new();
    game.add(
        CART,
        "namespace Road { public class Cart : UnityEngine.MonoBehaviour {\n\
         public int load; public int seats = 2; public Wheel[] wheels; public Wheel spare;\n\
         public Vector2 size = new Vector2(1, 2); [SerializeReference] object extra;\n\
         public void Honk() {} } }",
    );
    game.add(
        WHEEL,
        "namespace Road { [System.Serializable] public class Wheel { public int spokes; } }",
    );
    game
}

fn search(game: &Game, target: &str, member: &str) -> Value {
    let arguments = json!({"target": target, "member": member});
    game.client.data("find_references", arguments)
}

#[track_caller]
pub(super) fn assert_refused(game: &Game, script: &str, old: &str, new: &str, asset: &str) {
    let losses = edit(game, script, old, new, true);
    assert_eq!(losses.len(), 1, "{old}: {losses:?}");
    assert_says(&losses[0], asset);
}

fn preset(script: &str, values: &[(&str, &str)]) -> String {
    let values = values.iter().map(|(path, value)| {
        let (value, reference) = match value.starts_with('{') {
            true => ("", *value),
            false => (*value, "{fileID: 0}"),
        };
        format!(
            "  - target: {{fileID: 0}}\n    propertyPath: {path}\n    value: {value}\n    objectReference: {reference}\n"
        )
    });
    format!(
        "{HEAD}--- !u!181963792 &2655988077585873504\nPreset:\n  m_Name: Heavy\n  m_TargetType:\n    m_NativeTypeID: 114\n    \
         m_ManagedTypePPtr: {}\n    m_ManagedTypeFallback: \n  m_Properties:\n{}  m_ExcludedProperties: []\n",
        to(script, 11500000),
        String::from_iter(values)
    )
}

/// A header, which lists the one asset that the file refers to, and then `objects`.
pub(super) fn binary_asset_using(path: &str, objects: &str) -> Vec<u8> {
    let guid = guid(path);
    let swapped = String::from_iter((0..32).map(|at| &guid[at ^ 1..=at ^ 1]));
    let header = [30, 46 + objects.len() as u32, 17, 40]
        .map(u32::to_be_bytes)
        .concat();
    let stored = hex::decode(swapped).unwrap();
    [
        &header[..],
        &[0],
        &stored,
        &[3],
        &[0; 12],
        objects.as_bytes(),
    ]
    .concat()
}

#[test]
fn values_in_a_preset_are_found_and_guarded() {
    let game = game_with_cart();
    let heavy = "Assets/Heavy.preset";
    let values = [
        ("load", "70"),
        ("seats", "2"),
        ("size.x", "1"),
        ("size.y", "2"),
        ("spare.spokes", "0"),
        ("wheels.Array.size", "1"),
        ("wheels.Array.data[0].spokes", "12"),
        ("managedReferences[4]", "Assembly-CSharp Road.Wheel"),
        ("managedReferences[4].spokes", "8"),
    ];
    game.add(heavy, preset(CART, &values));
    game.add("Assets/Other.preset", preset(GUN, &[("load", "1")]));

    assert_eq!(
        lines(&search(&game, "Cart", "load")["references"]),
        ["value Assets/Heavy.preset Preset load 70"]
    );
    assert_eq!(
        lines(&search(&game, "Wheel", "spokes")["references"]),
        [
            "value Assets/Heavy.preset Preset spare.spokes 0",
            "value Assets/Heavy.preset Preset wheels.Array.data[0].spokes 12",
            "value Assets/Heavy.preset Preset managedReferences[4].spokes 8",
        ]
    );
    assert_refused(&game, CART, "int load", "int cargo", heavy);
    assert_refused(&game, CART, "int load", "Vector3 load", heavy);
    assert_refused(&game, WHEEL, "spokes", "rods", heavy);
    // The new type fits the first value, and the others equal their defaults.
    for (old, new) in [
        ("int load", "float load"),
        ("seats", "places"),
        ("size", "extent"),
        ("spare", "reserve"),
    ] {
        assert_eq!(edit(&game, CART, old, new, true), [""; 0], "{old}");
    }
}

#[test]
fn base_classes_and_field_types_are_followed_through_aliases() {
    let game = game_with_cart();
    let (wagon, asset) = ("Assets/Wagon.cs", "Assets/Wagon.asset");
    game.add(wagon, "");
    let fields = "  load: 5\n  rims:\n  - spokes: 6\n";
    game.add(asset, HEAD.to_owned() + &script(1, 0, wagon, fields));
    for source in [
        "using Base = Road.Cart; using Rim = Road.Wheel; class Wagon : Base { public Rim[] rims; }",
        "using R = Road; class Wagon : R.Cart { public List<R::Wheel> rims; }",
        "using Base = global::Road.Cart; using Rims = System.Collections.Generic.List<Road.Wheel>;\n\
         class Wagon : Base { public Rims rims; }",
        "using R = Road; using Base = Arms.Gun; namespace A { using Rim = Arms.Shell; }\n\
         namespace B { using Base = R.Cart; using Rim = R.Wheel; class Wagon : Base { public Rim[] rims; } }",
        "using Base = Road.Cart; using Rim = Road.Wheel; namespace A { using Base = Arms.Gun; }\n\
         class Wagon : Base { public Rim[] rims; }",
    ] {
        game.project.write(wagon, source);
        for (class, member, value) in [("Cart", "load", "5"), ("Wheel", "spokes", "6")] {
            let found = &search(&game, class, member)["references"];
            assert_eq!(lines(found).len(), 1, "{member} in {source}");
            assert_eq!(found[0]["value"], value);
        }
        assert_refused(&game, CART, "int load", "int cargo", asset);
        assert_refused(&game, WHEEL, "spokes", "rods", asset);
    }
    assert_refused(&game, wagon, "Road.Wheel", "System.Int32", asset);
    assert_eq!(edit(&game, wagon, "Rim[]", "Road.Wheel[]", true), [""; 0]);
}

#[test]
fn a_binary_asset_that_may_hold_a_member_is_named_and_guarded() {
    let game = game_with_cart();
    let (direct, scene, prefab) = ("Assets/A.asset", "Assets/B.unity", "Assets/Cart.prefab");
    game.add(prefab, HEAD.to_owned() + &script(1, 0, CART, ""));
    game.add(direct, binary_asset_using(CART, "Honk"));
    game.add(scene, binary_asset_using(prefab, "Honk"));
    // A terrain names the prefabs of its trees, and cannot override their values.
    game.add("Assets/Terrain.asset", binary_asset_using(prefab, "Honk"));
    game.add("Assets/Lighting.asset", binary_asset_using(STEEL, "Honk"));

    for (class, member) in [("Cart", "load"), ("Cart", "Honk"), ("Wheel", "spokes")] {
        let gaps = search(&game, class, member)["not_examined"].to_string();
        let counts = [direct, scene, "Terrain", "Lighting"].map(|it| gaps.matches(it).count());
        assert_eq!(counts, [1, 1, 0, 0], "{member}: {gaps}");
    }
    for asset in [direct, scene] {
        assert_refused(&game, CART, "int load", "int cargo", asset);
        assert_refused(&game, CART, "Honk", "Beep", asset);
        assert_refused(&game, WHEEL, "spokes", "rods", asset);
    }
    let renamed = "[FormerlySerializedAs(\"load\")] public int cargo";
    assert_eq!(edit(&game, CART, "public int load", renamed, true), [""; 0]);
    game.add("Assets/Roll.anim", binary_asset_using(CART, "Honk"));
    assert_refused(&game, CART, "public int load", renamed, "Roll.anim");

    // These two may hold a member without naming its script.
    game.add("Assets/Plain.anim", binary_asset_using(STEEL, "Honk"));
    game.add("Assets/Armed.asset", binary_asset_using(GUN, "Honk"));
    for (class, member, asset) in [
        ("Cart", "Honk", "Plain.anim"),
        ("Wheel", "spokes", "Armed.asset"),
    ] {
        let gaps = search(&game, class, member)["not_examined"].to_string();
        assert!(gaps.contains(asset), "{gaps}");
    }
}

#[test]
fn an_override_on_a_prefab_that_contains_itself_is_named_and_guarded() {
    let game = game_with_cart();
    let (prefab, scene) = ("Assets/Loop.prefab", "Assets/Level.unity");
    let inner = instance(9, prefab, 0, &[], &[]);
    game.add(prefab, HEAD.to_owned() + &script(1, 0, CART, "") + &inner);
    let overrides = [(1, "load", "7"), (1, "seatsTaken", "1")];
    game.add(
        scene,
        HEAD.to_owned() + &instance(5, prefab, 0, &overrides, &[]),
    );

    let gap = &search(&game, "Cart", "load")["not_examined"]["first"][0];
    assert_eq!(gap["path"], scene);
    assert_says(&gap["reason"], prefab);
    assert_refused(&game, CART, "int load", "int cargo", scene);
    assert_refused(&game, CART, "int load", "int cargo", "circle");

    assert_eq!(search(&game, "Cart", "seats")["not_examined"]["total"], 0);
    assert_eq!(edit(&game, CART, "seats", "places", true), [""; 0]);
    let renamed = "[FormerlySerializedAs(\"load\")] public int cargo";
    assert_eq!(edit(&game, CART, "public int load", renamed, true), [""; 0]);
}

#[test]
fn listeners_in_a_preset_are_found_and_guarded() {
    let game = game_with_cart();
    let (prefab, loud) = ("Assets/Cart.prefab", "Assets/Loud.preset");
    game.add(prefab, HEAD.to_owned() + &script(1, 0, CART, ""));
    let paths = ["m_Target", "m_MethodName", "m_Mode"]
        .map(|it| format!("onFire.m_PersistentCalls.m_Calls.Array.data[0].{it}"));
    let target = to(prefab, 1);
    let values = paths.iter().map(String::as_str).zip([&target, "Honk", "1"]);
    game.add(loud, preset(GUN, &Vec::from_iter(values)));

    assert_eq!(search(&game, "Cart", "Honk")["references"][0]["path"], loud);
    assert_refused(&game, CART, "Honk()", "Honk(int times)", loud);
    assert_eq!(edit(&game, CART, "{} }", "{ } }", true), [""; 0]);
}

#[test]
fn global_usings_are_followed_within_their_assembly() {
    let game = game_with_cart();
    let (usings, wagon, asset) = ("Assets/Usings.cs", "Assets/Wagon.cs", "Assets/Wagon.asset");
    let aliases = "global using Base = Road.Cart; global using Rims = List<Road.Wheel>;";
    game.add(usings, aliases);
    game.add(wagon, "class Wagon : Base { public Rims rims; }");
    let fields = "  load: 5\n  rims:\n  - spokes: 6\n";
    game.add(asset, HEAD.to_owned() + &script(1, 0, wagon, fields));

    assert_refused(&game, CART, "int load", "int cargo", asset);
    assert_refused(&game, WHEEL, "spokes", "rods", asset);
    assert_refused(&game, usings, "Road.Wheel", "int", asset);
    assert_eq!(edit(&game, wagon, "Rims", "Road.Wheel[]", true), [""; 0]);

    game.add(usings, "global using Road;");
    game.add(wagon, "class Wagon : Cart { }");
    assert_refused(&game, CART, "int load", "int cargo", asset);

    game.add(usings, "");
    game.add("Assets/Tools/Tools.asmdef", r#"{"name": "Tools"}"#);
    game.add("Assets/Tools/Usings.cs", "global using Cart = Arms.Gun;");
    game.add(wagon, "using Road; class Wagon : Cart { }");
    assert_refused(&game, CART, "int load", "int cargo", asset);
}

#[test]
fn aliases_in_parameters_are_followed() {
    let game = game_with_cart();
    let (horn, asset) = ("Assets/Horn.cs", "Assets/Horn.asset");
    let source = "using Count = System.Int32;\n\
        class Horn : ScriptableObject { public void Blow(Count times) {} public Count Level { set {} } }";
    game.add(horn, source);
    for (method, name) in [("Blow", "Blow"), ("set_Level", "Level")] {
        let fields = listener("{fileID: 1}", method, 3);
        game.add(asset, HEAD.to_owned() + &script(1, 0, horn, &fields));
        assert_refused(&game, horn, name, "Other", asset);
        assert_refused(&game, horn, "Int32", "String", asset);
    }
}
