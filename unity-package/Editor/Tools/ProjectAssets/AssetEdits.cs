#nullable enable
using System;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEngine;
using Object = UnityEngine.Object;

namespace UnityMcpNative.Tools
{
    /// <summary>Makes, imports and changes assets.</summary>
    internal static class AssetEdits
    {
        [ToolAction(typeof(ManageAsset), "create_folder")]
        public static SuccessResponse CreateFolder([ToolParameter("The asset's path or GUID.")] string path)
        {
            string folder = AssetFiles.PathForNew(path, "");
            if (AssetDatabase.IsValidFolder(folder))
                return new SuccessResponse($"The folder '{folder}' exists already.", AssetRecords.Of(folder));

            return Transaction.Run("Create folder", transaction =>
            {
                AssetFiles.CreateFolder(folder, transaction);
                transaction.NotUndoable("the new folder");
                return new SuccessResponse($"Created the folder '{folder}'.", AssetRecords.Of(folder));
            });
        }

        [ToolAction(typeof(ManageAsset), "create")]
        public static SuccessResponse Create(
            string path,
            [ToolParameter("What to create: Folder, Material or PhysicsMaterial.")] string asset_type,
            [ToolParameter("Values by name: the asset's own, or the import settings of a texture, a model or a sound. For a prefab, give {component type: values}.", ShownAs = typeof(JObject))] JToken? properties = null,
            [ToolParameter("Add a 64-pixel PNG as previewBase64, if Unity can draw one.", Listed = false)] bool generate_preview = false)
        {
            JObject values = ValuesIn(properties);
            string kind = asset_type.ToUpperInvariant();
            if (kind == "FOLDER")
                return values.Count == 0 ? CreateFolder(path) : throw new ToolException("invalid_argument", "A folder has no properties. Leave them out.");
            if (kind is not ("MATERIAL" or "PHYSICSMATERIAL" or "PHYSICMATERIAL"))
            {
                throw new ToolException("unsupported_type", $"asset_type is Folder, Material or PhysicsMaterial, not '{Resolver.Shortened(asset_type)}'. "
                    + "For others use manage_scriptable_object, manage_prefabs, manage_scene, manage_shader or create_script, or write the file and import it.");
            }

            path = AssetFiles.PathForNew(path, kind == "MATERIAL" ? Materials.Extension : ".physicMaterial");
            return Transaction.Run("Create asset", transaction =>
            {
                JObject written = kind == "MATERIAL" ? Materials.Create(path, null, values, transaction) : CreatePhysicsMaterial(path, values, transaction);
                return Reply($"Created '{path}'.", path, written, generate_preview);
            });
        }

        [ToolAction(typeof(ManageAsset), "modify")]
        public static SuccessResponse Modify(string path, JToken? properties = null, bool generate_preview = false)
        {
            path = Resolver.ExistingPath(path);
            JObject values = ValuesIn(properties);
            if (values.Count == 0)
                throw new ToolException("invalid_argument", "modify needs properties, such as {\"isReadable\": true}.");
            if (IsPrefab(path))
                return ModifyPrefab(path, values, generate_preview);
            return Transaction.Run("Modify asset", transaction => Reply($"Changed and saved '{path}'.", path, Change(path, values, transaction), generate_preview));
        }

        [ToolAction(typeof(ManageAsset), "import")]
        public static SuccessResponse Import(string path, JToken? properties = null, bool generate_preview = false)
        {
            string given = Resolver.ReadablePath(path);
            path = Resolver.AssetPath(AssetFiles.IsOnDisk(given) && !AssetFiles.IsHidden(given) ? given : Resolver.ExistingPath(path));
            JObject values = ValuesIn(properties);
            if (AssetMoves.Contents(path).Find(HasUnsavedChanges) is { } unsaved)
                throw new ToolException("unsaved_changes", $"'{unsaved}' has changes in the Editor that an import would drop. Save them first: for an asset, with the menu item File/Save Project.");
            SpriteEditor.RequireApplied(path);

            // An import saves changed import settings first.
            OutsideChanges.RequireNoneInUnsavedAssets(path);
            void Run() => AssetDatabase.ImportAsset(path, ImportAssetOptions.ForceUpdate | ImportAssetOptions.ImportRecursive | ImportAssetOptions.ForceSynchronousImport);
            if (!OpenScenes.Loaded.Exists(scene => AssetFiles.IsAtOrUnder(scene.path, path)))
                Run();
            else if (SceneReloads.TryImport(Run) is { } conflict)
                throw new ToolException("unsaved_changes", conflict);
            if (!AssetFiles.IsKnown(path) || AssetDatabase.GetMainAssetTypeAtPath(path) == null)
                throw AssetFiles.Failure($"import '{path}'");

            string message = $"Imported '{path}'.{AssetMoves.CompileNote(AssetMoves.Contents(path))}";
            return values.Count == 0
                ? Reply(message, path, values, generate_preview)
                : Transaction.Run("Change import settings", transaction => Reply(message, path, Change(path, values, transaction), generate_preview));
        }

        /// <summary>Creates the asset with its initial values. They are part of the new file, so Undo does not revert them.</summary>
        public static JObject CreateWith(Object asset, string path, Transaction transaction, Func<JObject> writeValues)
        {
            AssetFiles.Create(asset, path, transaction);
            JObject written = writeValues();
            Undo.ClearUndo(asset);
            return written;
        }

        /// <summary>Returns null for a folder, and for a file that Unity itself writes.</summary>
        public static AssetImporter? ImporterOf(string path)
        {
            Object? main = AssetDatabase.LoadMainAssetAtPath(path);
            bool hasSettings = !AssetDatabase.IsValidFolder(path) && main is not SceneAsset && !IsPrefab(path) && (main == null || !AssetDatabase.IsNativeAsset(main));
            return hasSettings ? AssetImporter.GetAtPath(path) : null;
        }

        public static JObject ValuesIn(JToken? properties)
        {
            JObject values = properties == null ? new JObject() : (JObject)Values.Map(properties, "properties").DeepClone();
            return values.ContainsKey("name") || values.ContainsKey("m_Name")
                ? throw new ToolException("invalid_argument", "An asset has the name of its file, so leave it out of properties. manage_asset rename changes it.")
                : values;
        }

        private static bool IsPrefab(string path) => path.EndsWith(".prefab", StringComparison.OrdinalIgnoreCase);

        private static bool HasUnsavedChanges(string path) =>
            path == SceneReloads.UnsavedPrefab()
            || (AssetDatabase.IsMainAssetAtPathLoaded(path) && AssetDatabase.LoadMainAssetAtPath(path) is { } main && AssetDatabase.IsNativeAsset(main) && EditorUtility.IsDirty(main));

        private static JObject CreatePhysicsMaterial(string path, JObject values, Transaction transaction)
        {
#if UNITY_6000_0_OR_NEWER
            var asset = new PhysicsMaterial();
#else
            var asset = new PhysicMaterial();
#endif
            return CreateWith(asset, path, transaction, () => StoredProperties.Write(asset, values.Properties(), transaction));
        }

        private static SuccessResponse ModifyPrefab(string path, JObject byComponent, bool generate_preview)
        {
            SuccessResponse changed = PrefabContents.Modify(path, new GameObjectChanges { component_properties = byComponent });
            return Reply(changed.Message, path, (changed.Data as JObject)?["componentProperties"] as JObject ?? new JObject(), generate_preview);
        }

        private static JObject Change(string path, JObject values, Transaction transaction) => (ImporterOf(path) ?? Resolver.Asset<Object>(path)) switch
        {
            SceneAsset or DefaultAsset => throw new ToolException("wrong_type", $"'{path}' has no properties to change. To edit a scene, load it with manage_scene."),
            Material material => Materials.Write(material, values, transaction),
            var other => StoredProperties.Write(other, values.Properties(), transaction),
        };

        private static SuccessResponse Reply(string message, string path, JObject written, bool generate_preview)
        {
            JObject record = AssetRecords.Of(path, load: true, generate_preview);
            if (written.Count > 0)
                record["properties"] = written;
            return new SuccessResponse(message, record);
        }
    }
}
