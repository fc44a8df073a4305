//! Prefab assets, their instances, and the whole path from a new script to a saved override.

mod contents;
mod history;
mod outside_changes;
mod settings;
mod stage;
mod unsaved_uses;

use serde_json::{Value, json};

use crate::harness::{Client, Editor, Project, assert_says};

const SCENE: &str = "Assets/Yard.unity";
const TOWER: &str = "Assets/Prefabs/Tower.prefab";
const TURRET: &str = "using UnityEngine;
public class Turret : MonoBehaviour
{
    public float range = 1;
    public Transform aim;
    public bool[] barrels = { true };
    public string label;
}
";

struct Yard {
    client: Client,
    editor: Editor,
    project: Project,
}

impl Yard {
    fn open(project: Project) -> Self {
        project.add_fixtures("Prefabs");
        let editor = Editor::start(&project);
        let client = project.client();
        let empty = json!({"action": "create", "path": SCENE, "template": "empty"});
        client.data("manage_scene", empty);
        Self {
            client,
            editor,
            project,
        }
    }

    /// With `Tower`, which aims at its child `Gun`, as a prefab and as an instance of that.
    fn with_tower() -> Self {
        let project = Project::new();
        project.write("Assets/Turret.cs", TURRET);
        let yard = Self::open(project);
        yard.create(json!({"name": "Tower", "components_to_add": ["Turret", "BoxCollider"]}));
        yard.create(json!({"name": "Gun", "parent": "Tower", "primitive_type": "Cube"}));
        yard.set("Tower", json!({"aim": "Gun"}));
        let save = json!({"target": "Tower", "prefab_path": TOWER});
        yard.prefabs("create_from_gameobject", save);
        yard
    }

    fn call(&self, tool: &str, action: &str, mut arguments: Value) -> Value {
        arguments["action"] = action.into();
        self.client.call(tool, arguments)
    }

    #[track_caller]
    fn act(&self, tool: &str, action: &str, mut arguments: Value) -> Value {
        arguments["action"] = action.into();
        self.client.data(tool, arguments)
    }

    #[track_caller]
    fn prefabs(&self, action: &str, arguments: Value) -> Value {
        self.act("manage_prefabs", action, arguments)
    }

    #[track_caller]
    fn refused(&self, code: &str, action: &str, arguments: Value) -> Value {
        let reply = self.call("manage_prefabs", action, arguments);
        assert_eq!(reply["code"], code, "{reply}");
        reply
    }

    #[track_caller]
    fn create(&self, arguments: Value) -> Value {
        self.act("manage_gameobject", "create", arguments)
    }

    #[track_caller]
    fn set(&self, target: &str, properties: Value) {
        let set = json!({"target": target, "component_type": "Turret", "properties": properties});
        self.act("manage_components", "set_property", set);
    }

    #[track_caller]
    fn read(&self, target: &str, component: &str, property: &str) -> Value {
        let which = json!({"target": target, "component_type": component, "property": property});
        self.act("manage_components", "get", which)["component"]["properties"][property].take()
    }

    #[track_caller]
    fn turret(&self, target: &str) -> Value {
        let which = json!({"target": target, "component_type": "Turret"});
        self.act("manage_components", "get", which)["component"]["properties"].take()
    }

    #[track_caller]
    fn probe(&self, action: &str, target: &str) -> Value {
        self.act("prefab_probe", action, json!({ "target": target }))
    }

    #[track_caller]
    fn undo(&self) -> Value {
        self.act("manage_editor", "undo", json!({}))["undone_group"].take()
    }

    #[track_caller]
    fn save_and_reopen(&self) {
        self.act("manage_scene", "save", json!({}));
        self.act("manage_scene", "load", json!({ "path": SCENE }));
    }

    #[track_caller]
    fn paths(&self) -> Value {
        let all = self.act("manage_scene", "get_hierarchy", json!({"max_depth": 9}));
        column(&all, "path")
    }

    #[track_caller]
    fn paths_in(&self, prefab: &str) -> Value {
        let all = self.prefabs("get_hierarchy", json!({ "prefab_path": prefab }));
        column(&all, "path")
    }

    /// False on a real Editor, where nobody can click outside a call.
    fn has_user(&self) -> bool {
        let has_user = matches!(self.editor, Editor::StandIn(_));
        if !has_user {
            crate::harness::say_skipped("the stand-in's controls");
        }
        has_user
    }

    fn user_clicks(&self, item: &str) {
        if let Editor::StandIn(editor) = &self.editor {
            editor.ask(&format!("menu {item}"), "menu");
        }
    }

    /// Changes a file as another program would, keeping its time.
    #[track_caller]
    fn edit_on_disk(&self, file: &str, from: &str, to: &str) {
        let (place, text) = (self.project.path(file), self.project.read(file));
        assert!(text.contains(from), "{text}");
        let time = place.metadata().unwrap().modified().unwrap();
        self.project.write(file, text.replace(from, to));
        let written = std::fs::File::options().write(true).open(place).unwrap();
        written.set_modified(time).unwrap();
    }

    /// The stand-in logs an error for each dialog that Unity would show.
    #[track_caller]
    fn errors(&self) -> Value {
        self.client
            .data("read_console", json!({"types": ["error"]}))
    }
}

#[track_caller]
fn column(page: &Value, field: &str) -> Value {
    let rows = page["items"].as_array().unwrap_or_else(|| panic!("{page}"));
    rows.iter().map(|row| row[field].clone()).collect()
}

#[test]
fn a_new_script_becomes_a_prefab_whose_override_is_saved_and_undone() {
    let yard = Yard::open(Project::new());
    let script = json!({"path": "Assets/Scripts/Turret.cs", "contents": TURRET});
    yard.client.data("create_script", script);
    let cube = json!({"name": "Tower", "primitive_type": "Cube", "components_to_add": ["Turret"]});
    let cube = yard.create(cube);
    assert_eq!(cube["componentNames"][4], "Turret", "{cube}");
    yard.create(json!({"name": "Gun", "parent": "Tower"}));
    yard.set("Tower", json!({"range": 5, "aim": "Gun"}));

    yard.editor.reload();
    let id = cube["instanceID"].as_str().unwrap();
    assert_eq!(yard.turret(id)["range"], 5.0);
    assert_eq!(yard.turret(id)["aim"]["name"], "Gun");

    let save = json!({"target": id, "prefab_path": TOWER});
    yard.prefabs("create_from_gameobject", save);
    assert!(yard.project.read(TOWER).contains("range: 5\n"));
    yard.create(json!({"name": "Second", "prefab_path": TOWER}));
    assert_eq!(yard.turret("Second")["range"], 5.0);
    assert_eq!(yard.turret("Second")["aim"]["path"], "Second/Gun");

    yard.set("Second", json!({"range": 8}));
    yard.act("manage_scene", "save", json!({}));
    let overridden = "propertyPath: range\n      value: 8\n";
    let saved = yard.project.read(SCENE);
    assert_eq!(saved.matches(overridden).count(), 1, "{saved}");
    assert_eq!(yard.turret("Tower")["range"], 5.0);

    assert_says(&yard.undo(), "Turret");
    assert_eq!(yard.turret("Second")["range"], 5.0);
    let active = yard.act("manage_scene", "get_active", json!({}));
    assert_eq!(active["isDirty"], true);
    yard.save_and_reopen();
    assert!(!yard.project.read(SCENE).contains("propertyPath: range"));
    assert_eq!(yard.turret("Second")["range"], 5.0);
    assert_eq!(yard.errors(), json!([]));
}

#[test]
fn what_tools_do_to_an_instance_outlasts_reopening_and_a_direct_write_does_not() {
    let yard = Yard::with_tower();
    let modify = |arguments| yard.act("manage_gameobject", "modify", arguments);
    yard.create(json!({"name": "Hill"}));
    yard.create(
        json!({"name": "Second", "prefab_path": TOWER, "parent": "Hill", "position": [1, 2, 3]}),
    );
    let values =
        json!({"range": 2.5, "aim": "Hill", "barrels": [false, true, true], "label": "007"});
    yard.set("Second", values);
    modify(
        json!({"target": "Second", "components_to_add": ["Rigidbody"], "components_to_remove": ["BoxCollider"]}),
    );
    modify(
        json!({"target": "Second/Gun", "name": "Cannon", "set_active": false, "scale": [2, 2, 2]}),
    );
    yard.create(json!({"name": "Flag", "parent": "Cannon"}));
    yard.probe("scale_directly", "Tower");
    assert_eq!(yard.read("Tower", "Transform", "localScale")["x"], 9.0);

    yard.editor.reload();
    yard.save_and_reopen();
    assert_eq!(yard.read("Tower", "Transform", "localScale")["x"], 1.0);
    let paths = json!([
        "Tower",
        "Tower/Gun",
        "Hill",
        "Hill/Second",
        "Hill/Second/Cannon",
        "Hill/Second/Cannon/Flag",
    ]);
    let all = yard.act("manage_scene", "get_hierarchy", json!({"max_depth": 9}));
    assert_eq!(column(&all, "path"), paths);
    let types = json!(["Transform", "Turret", "Rigidbody"]);
    assert_eq!(all["items"][3]["componentTypes"], types);
    assert_eq!(all["items"][4]["activeSelf"], false);
    assert_eq!(yard.read("Second", "Transform", "localPosition")["z"], 3.0);
    assert_eq!(yard.read("Cannon", "Transform", "localScale")["y"], 2.0);
    let second = yard.turret("Second");
    assert_eq!(second["aim"]["name"], "Hill");
    assert_eq!(second["barrels"], json!([false, true, true]));
    assert_eq!(second["label"], "007");

    // A change to the prefab reaches each instance, except where that has an override.
    let change = json!({"prefab_path": TOWER, "component_properties": {"Turret": {"range": 30}}, "create_child": {"name": "Door"}});
    yard.prefabs("modify_contents", change);
    assert_eq!(yard.turret("Tower")["range"], 30.0);
    assert_eq!(yard.turret("Second")["range"], 2.5);
    assert_eq!(yard.paths()[7], "Hill/Second/Door");
    let door = json!({"target": "Tower/Door"});
    yard.act("manage_gameobject", "delete", door);
    yard.save_and_reopen();
    let doors = yard
        .client
        .data("find_gameobjects", json!({"search_term": "Door"}));
    assert_eq!(column(&doors, "path"), json!(["Hill/Second/Door"]));
    assert_eq!(yard.errors(), json!([]));
}

#[test]
fn prefabs_are_made_from_objects_and_instances_and_read_back() {
    let yard = Yard::with_tower();
    const CREATE: &str = "create_from_gameobject";
    const FORT: &str = "Assets/Forts/Fort.prefab";
    const TALL: &str = "Assets/Prefabs/Tall.prefab";
    let info = |path: &str| yard.prefabs("get_info", json!({ "prefab_path": path }));
    let tower = info(TOWER);
    let meta = yard.project.read(&format!("{TOWER}.meta"));
    assert!(meta.contains(tower["guid"].as_str().unwrap()));
    let expected = json!({
        "assetPath": TOWER, "guid": tower["guid"], "prefabType": "Regular", "rootObjectName": "Tower", "childCount": 1,
        "rootComponentTypes": ["UnityEngine.Transform", "Turret", "UnityEngine.BoxCollider"], "isVariant": false, "parentPrefab": null,
    });
    assert_eq!(tower, expected);
    let uri = "mcpforunity://prefab/Assets%2FPrefabs%2FTower.prefab";
    assert_eq!(yard.client.resource(uri)["data"], expected);
    let guide = yard.client.resource("mcpforunity://prefab-api");
    let example = guide["data"]["example"].as_str().unwrap();
    let listed = yard.client.resource(&example.replace("Enemy", "Tower"));
    assert_eq!(
        column(&listed["data"], "path"),
        json!(["Tower", "Tower/Gun"])
    );
    let miss = yard.refused(
        "not_found",
        "get_info",
        json!({"prefab_path": "Prefabs/Towr.prefab"}),
    );
    assert_says(&miss["error"], TOWER);

    // An instance below the object is nested. What lives in the scene is saved, or reported.
    yard.create(json!({"name": "Enemy", "set_active": false}));
    yard.refused(
        "not_found",
        CREATE,
        json!({"target": "Enemy", "prefab_path": FORT, "search_inactive": false}),
    );
    yard.create(json!({"name": "Fort", "primitive_type": "Cube", "components_to_add": ["Turret"]}));
    yard.create(json!({"name": "Keep", "prefab_path": TOWER, "parent": "Fort"}));
    yard.set("Fort", json!({"aim": "Enemy"}));
    yard.probe("give_loose_material", "Fort");
    let made = yard.prefabs(
        CREATE,
        json!({"target": "Fort", "prefab_path": "Forts/Fort"}),
    );
    assert_eq!(made["prefabPath"], FORT);
    assert_eq!(made["materialsPersisted"], 1);
    assert_eq!(made["sceneReferences"][0]["property"], "aim", "{made}");
    let material = yard.read("Fort", "MeshRenderer", "sharedMaterials")[0].take();
    assert_eq!(material["path"], "Assets/Forts/Materials/Fort.mat");
    assert!(
        yard.project
            .read(FORT)
            .contains(material["guid"].as_str().unwrap())
    );
    let page = json!({"prefab_path": FORT, "page_size": 1, "cursor": 1});
    let page = yard.prefabs("get_hierarchy", page);
    assert_eq!(column(&page, "nestedPrefab"), json!([TOWER]));
    assert_eq!(
        (&page["total"], &page["nextCursor"]),
        (&json!(3), &json!(2))
    );
    assert_eq!(yard.probe("look", "Fort")["prefab"], FORT);
    assert_eq!(yard.undo(), "Create prefab Fort");
    assert_eq!(yard.probe("look", "Fort")["prefab"], "");
    yard.act("manage_editor", "redo", json!({}));

    let before = yard.project.read(TOWER);
    yard.refused(
        "already_exists",
        CREATE,
        json!({"target": "Enemy", "prefab_path": TOWER}),
    );
    yard.refused(
        "prefab_instance",
        CREATE,
        json!({"target": "Tower", "prefab_path": TALL}),
    );
    yard.refused(
        "path_outside_assets",
        CREATE,
        json!({"target": "Enemy", "prefab_path": "../Enemy.prefab"}),
    );
    yard.refused(
        "invalid_argument",
        CREATE,
        json!({"target": "Enemy", "prefab_path": TALL, "as_variant": true}),
    );
    let cycle = json!({"target": "Fort", "prefab_path": TOWER, "allow_overwrite": true, "unlink_if_instance": true});
    yard.refused("cannot_save", CREATE, cycle);
    assert_eq!(yard.probe("look", "Fort")["prefab"], FORT);
    assert_eq!(yard.project.read(TOWER), before);
    assert!(!yard.project.path(TALL).exists());

    yard.create(json!({"name": "Tall", "prefab_path": TOWER}));
    yard.set("Tall", json!({"label": "tall"}));
    yard.prefabs(
        CREATE,
        json!({"target": "Tall", "prefab_path": TALL, "as_variant": true}),
    );
    assert_eq!(info(TALL)["prefabType"], "Variant");
    assert_eq!(info(TALL)["parentPrefab"], TOWER);

    let taller = json!({"prefab_path": TALL, "target": "Gun", "position": [0, 7, 0], "create_child": {"name": "Scope"}});
    yard.prefabs("modify_contents", taller);
    assert_eq!(
        yard.read("Tall/Gun", "Transform", "localPosition")["y"],
        7.0
    );
    assert_eq!(yard.project.read(TOWER), before);

    // Replacing a prefab reaches its variants and the prefabs that nest it.
    yard.set("Tower", json!({"range": 12, "label": "plain"}));
    let replace = json!({"target": "Tower", "prefab_path": TOWER, "allow_overwrite": true, "unlink_if_instance": true});
    let old = yard.project.read(TOWER);
    let replaced = yard.prefabs(CREATE, replace);
    let copy = std::path::Path::new(replaced["recoverFrom"].as_str().unwrap()).join("Tower.prefab");
    assert_eq!(std::fs::read_to_string(copy).unwrap(), old);
    assert!(replaced["wasUnlinked"] == true && replaced["wasReplaced"] == true);
    assert_eq!(info(TOWER)["guid"], tower["guid"]);
    for _ in 0..2 {
        assert_eq!(yard.turret("Keep")["range"], 12.0);
        assert_eq!(yard.turret("Tall")["range"], 12.0);
        assert_eq!(yard.turret("Tall")["label"], "tall");
        assert_eq!(
            yard.paths_in(TALL),
            json!(["Tall", "Tall/Gun", "Tall/Gun/Scope"])
        );
        assert_eq!(yard.turret("Fort")["aim"]["name"], "Enemy");
        yard.save_and_reopen();
    }
    assert_eq!(yard.errors(), json!([]));
}
