#nullable enable
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine;

namespace UnityMcpNative.Tools
{
    /// <summary>Changes a prefab with manage_gameobject's own code, on a loaded copy that is saved only if every change succeeds.</summary>
    internal sealed class PrefabContents
    {
        private readonly string path;
        private readonly GameObject root;

        /// <summary>
        /// Maps ids in the asset to ids in the loaded copy. Callers use the asset's ids, because the copy's ids
        /// change with each call.
        /// </summary>
        private Dictionary<string, string> copyIds;

        private PrefabContents(string path, GameObject root)
        {
            (this.path, this.root) = (path, root);
            copyIds = MatchIds();
        }

        [ToolAction(typeof(ManagePrefabs), "modify_contents")]
        public static SuccessResponse Modify(
            [ToolParameter("The prefab's path, or an existing one's GUID or name.")] string prefab_path,
            GameObjectChanges changes,
            [ToolParameter("The id, path or name of the object to change, by default the prefab's root.")] string? target = null,
            [ToolParameter("For modify_contents, the target's new name.", Listed = false)] string? name = null,
            [ToolParameter("The target's new parent, within the prefab.", Listed = false)] string? parent = null,
            [ToolParameter("Objects to add under the target. Each may have: " + NewChild.Keys + ".", ShownAs = typeof(JObject[]))] JToken? create_child = null,
            [ToolParameter("The names or paths of objects below the target to delete.", ShownAs = typeof(string[]))] JToken? delete_child = null) =>
            Edit(prefab_path, contents => contents.Change(target, changes, name, parent, create_child, delete_child));

        private static SuccessResponse Edit(string prefab, Func<PrefabContents, JObject> change)
        {
            string path = PrefabFiles.EditablePath(prefab);
            if (PrefabStages.Showing(path) is { } stage)
                return ModifyOpen(stage, change);

            GameObject root = PrefabUtility.LoadPrefabContents(path);
            try
            {
                // The root in the file may still have the name from before the file was renamed.
                root.name = Path.GetFileNameWithoutExtension(path);
                string? copy = null;
                SuccessResponse reply = Hierarchy.InPrefab(root, path, () => new PrefabContents(path, root).Run(change, () =>
                {
                    OutsideChanges.RequireUnchanged(path);
                    copy = Backups.Keep(path);
                    PrefabFiles.Save(root, path, connect: false);
                }));
                return Backups.AddTo(reply, copy);
            }
            finally
            {
                PrefabUtility.UnloadPrefabContents(root);
            }
        }

        /// <summary>Changes the open stage directly, because writing its file would make Unity reload it or show a dialog.</summary>
        private static SuccessResponse ModifyOpen(PrefabStage stage, Func<PrefabContents, JObject> change)
        {
            if (PrefabStages.HasUnsavedChanges(stage))
                throw new ToolException("unsaved_changes", $"{stage.assetPath} is open with unsaved changes, which this would save too. Save or close it first, or change it there with manage_gameobject.");

            try
            {
                return new PrefabContents(stage.assetPath, stage.prefabContentsRoot).Run(change, () => PrefabStages.Save(stage));
            }
            finally
            {
                // The change was either saved or rolled back.
                stage.ClearDirtiness();
            }
        }

        /// <summary>Returns 0 if Unity has no id for the object. Such an object can be named only by its path.</summary>
        private static ulong FileIdOf(UnityEngine.Object part)
        {
            try
            {
                return UnityInternals.FileIdOf?.Invoke(part) ?? 0;
            }
            catch (Exception refusal) when (refusal is ArgumentException or InvalidOperationException or UnityException)
            {
                return 0;
            }
        }

        private static List<JToken> Listed(JToken? given) => (given is null ? new JArray() : Values.Unquoted(given)) switch
        {
            JArray list => list.ToList(),
            var single => new List<JToken> { single },
        };

        private SuccessResponse Run(Func<PrefabContents, JObject> change, Action save) => Transaction.Run($"Modify prefab {root.name}", transaction =>
        {
            int firstUndoGroup = Undo.GetCurrentGroup();
            byte[] before = File.ReadAllBytes(ProjectFolders.OnDisk(path));
            JObject data;
            try
            {
                data = change(this);
            }
            catch (ToolException failure) when (failure.Details != null)
            {
                throw new ToolException(failure.Code, failure.Message, WithAssetIds(JToken.FromObject(failure.Details, Json.Serializer)));
            }

            save();
            copyIds = MatchIds();
            WithAssetIds(data);

            // Otherwise the user's next Undo would go to a copy that no longer exists.
            if (PrefabStages.Showing(path) == null)
                Undo.RevertAllDownToGroup(firstUndoGroup);

            bool isModified = !File.ReadAllBytes(ProjectFolders.OnDisk(path)).SequenceEqual(before);
            data["modified"] = isModified;
            transaction.NotUndoable("the change to the prefab's file");
            return new SuccessResponse(isModified ? $"Changed and saved {path}." : $"{path} had those values already.", data);
        });

        /// <summary>Children come first, so that the target's properties can refer to new ones.</summary>
        private JObject Change(string? targetName, GameObjectChanges changes, string? name, string? parent, JToken? createChild, JToken? deleteChild)
        {
            GameObject target = targetName == null ? root : Find(targetName, root);
            List<JToken> toDelete = Listed(deleteChild);
            List<NewChild> toCreate = Listed(createChild).ConvertAll(NewChild.Parse);
            bool changesTarget = !changes.IsEmpty || name != null || parent != null;
            if (toDelete.Count + toCreate.Count == 0 && !changesTarget)
                throw Refusals.Invalid("modify_contents was given nothing to change. To read the prefab, use get_hierarchy.");

            toDelete.ForEach(entry => GameObjectLifetime.Destroy(Below(target, entry)));
            foreach (NewChild child in toCreate)
                GameObjectLifetime.Create(child, child.name, InCopy(child.parent) ?? ObjectIds.Of(target), child.is_static, child.primitive_type, child.source_prefab_path);

            JObject? changed = changesTarget ? GameObjectEdits.Change(target, changes, name, InCopy(parent), isStatic: null).Data as JObject : null;
            var data = new JObject
            {
                ["prefabPath"] = path,
                ["targetName"] = Resolver.Shortened(target.name),
                ["transform"] = GameObjectRecord.Pose(target.transform),
                ["componentTypes"] = PrefabRecords.ComponentTypes(target),
            };
            if (changed?["componentProperties"] is { } readBack)
                data["componentProperties"] = readBack;
            return data;
        }

        private GameObject Below(GameObject target, JToken entry)
        {
            string name = entry.Type is JTokenType.String or JTokenType.Integer ? entry.ToString() : throw Refusals.Invalid("delete_child takes names, paths or ids.");
            GameObject found = Find(name, target);
            return found != target ? found : throw Refusals.Invalid($"delete_child takes objects below the target, and '{Resolver.Shortened(name)}' is the target itself.");
        }

        private GameObject Find(string name, GameObject within) => Resolver.GameObject(InCopy(name)!, within: within);

        /// <summary>
        /// Matches objects by their id in the file. Positions are unreliable, because scripts can add, remove
        /// and reorder objects while the copy loads.
        /// </summary>
        private Dictionary<string, string> MatchIds()
        {
            static IEnumerable<IGrouping<ulong, string>> ByFileId(GameObject top) => Hierarchy.Walk(new[] { top })
                .SelectMany(node => node.Object.GetComponents<Component>().Where(component => component != null).Prepend<UnityEngine.Object>(node.Object))
                .GroupBy(FileIdOf, ObjectIds.Of).Where(same => same.Key != 0 && same.Count() == 1);
            return ByFileId(PrefabFiles.Root(path)).Join(ByFileId(root), asset => asset.Key, copy => copy.Key, (asset, copy) => (asset, copy))
                .ToDictionary(pair => pair.asset.Single(), pair => pair.copy.Single());
        }

        private JToken WithAssetIds(JToken shown)
        {
            Dictionary<string, string> assetIds = copyIds.ToDictionary(pair => pair.Value, pair => pair.Key);
            foreach (JValue id in shown.SelectTokens("..instanceID").OfType<JValue>())
                id.Value = id.Value is string text && assetIds.TryGetValue(text, out string inAsset) ? inAsset : id.Value;
            return shown;
        }

        private string? InCopy(string? name) => name != null && copyIds.TryGetValue(name, out string id) ? id : name;
    }
}
