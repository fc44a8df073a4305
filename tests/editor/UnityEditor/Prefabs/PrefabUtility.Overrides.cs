using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Newtonsoft.Json.Linq;
using StandIn;
using UnityEditor.SceneManagement;
using UnityEngine;
using Object = UnityEngine.Object;

namespace UnityEditor
{
    /// <summary>
    /// Listing, applying and reverting overrides. Each is recorded for Undo, as a user's action is. An addition or a removal
    /// can be applied only to a plain prefab that is the instance's own.
    /// </summary>
    public sealed partial class PrefabUtility
    {
        public static List<ObjectOverride> GetObjectOverrides(GameObject prefabInstance, bool includeDefaultOverrides = false) => MembersOf<Object>(prefabInstance)
            .Where(part => ChangesOf(part, "").Exists(change => includeDefaultOverrides || !IsDefaultOverride(change))).Select(part => new ObjectOverride { instanceObject = part }).ToList();

        public static List<AddedComponent> GetAddedComponents(GameObject prefabInstance) => MembersOf<GameObject>(prefabInstance)
            .SelectMany(owner => owner.m_Component).Where(each => each && IsAddedComponentOverride(each)).Select(each => new AddedComponent { instanceComponent = each }).ToList();

        public static List<AddedGameObject> GetAddedGameObjects(GameObject prefabInstance) => MembersOf<Transform>(prefabInstance)
            .SelectMany(parent => parent.m_Children).Select(child => child.gameObject).Where(IsAddedGameObjectOverride).Select(each => new AddedGameObject { instanceGameObject = each }).ToList();

        public static List<RemovedComponent> GetRemovedComponents(GameObject prefabInstance) => MembersOf<GameObject>(prefabInstance)
            .SelectMany(owner => Lacking(GetCorrespondingObjectFromSource(owner)!.m_Component, owner.m_Component).Select(each => new RemovedComponent { containingInstanceGameObject = owner, assetComponent = each })).ToList();

        public static void ApplyPrefabInstance(GameObject instanceRoot, InteractionMode action)
        {
            string path = AssetDatabase.GetAssetPath(PrefabInstance.Of(instanceRoot)!.m_SourcePrefab!);
            GetAddedGameObjects(instanceRoot).ForEach(each => ApplyAddedGameObject(each.instanceGameObject, path, action));
            GetAddedComponents(instanceRoot).ForEach(each => ApplyAddedComponent(each.instanceComponent, path, action));
            GetRemovedComponents(instanceRoot).ForEach(each => ApplyRemovedComponent(each.containingInstanceGameObject, each.assetComponent, action));
            RemovedChildren(instanceRoot).ForEach(each => ApplyRemoval(each.Parent, each.Child));
            GetObjectOverrides(instanceRoot).ForEach(each => ApplyChanges(each.instanceObject, "", path));
        }

        public static void RevertPrefabInstance(GameObject instanceRoot, InteractionMode action)
        {
            GetAddedGameObjects(instanceRoot).ForEach(each => RevertAddedGameObject(each.instanceGameObject, action));
            Enumerable.Reverse(GetAddedComponents(instanceRoot)).ToList().ForEach(each => RevertAddedComponent(each.instanceComponent, action));
            GetRemovedComponents(instanceRoot).ForEach(each => RevertRemovedComponent(each.containingInstanceGameObject, each.assetComponent, action));
            RemovedChildren(instanceRoot).ForEach(each => RevertRemoval(each.Parent, Objects.Hierarchy(each.Child)));
            Remerge(instanceRoot, instance => instance.m_Modifications.RemoveAll(change => !IsDefaultOverride(change)));
        }

        public static void ApplyPropertyOverride(SerializedProperty instanceProperty, string assetPath, InteractionMode action) =>
            ApplyChanges(instanceProperty.serializedObject.targetObject, instanceProperty.propertyPath, assetPath);

        public static void RevertPropertyOverride(SerializedProperty instanceProperty, InteractionMode action) => Remerge(
            instanceProperty.serializedObject.targetObject,
            instance => instance.m_Modifications.RemoveAll(ChangesOf(instanceProperty.serializedObject.targetObject, instanceProperty.propertyPath).Contains));

        public static void ApplyAddedComponent(Component component, string assetPath, InteractionMode action) =>
            ApplyAddition(component.gameObject, new List<Object> { component }, assetPath, (owner, copy) => owner.m_Component.Add((Component)copy));

        public static void ApplyAddedGameObject(GameObject gameObject, string assetPath, InteractionMode action) =>
            ApplyAddition(gameObject.transform.parent!.gameObject, Objects.Hierarchy(gameObject), assetPath, (parent, copy) => parent.transform.m_Children.Add(((GameObject)copy).transform));

        public static void RevertAddedComponent(Component component, InteractionMode action) => Undo.DestroyObjectImmediate(component);

        public static void RevertAddedGameObject(GameObject gameObject, InteractionMode action) => Undo.DestroyObjectImmediate(gameObject);

        public static void ApplyRemovedComponent(GameObject instanceGameObject, Component assetComponent, InteractionMode action) => ApplyRemoval(instanceGameObject, assetComponent);

        public static void RevertRemovedComponent(GameObject instanceGameObject, Component assetComponent, InteractionMode action) => RevertRemoval(instanceGameObject, new List<Object> { assetComponent });
#if UNITY_2022_2_OR_NEWER

        public static List<RemovedGameObject> GetRemovedGameObjects(GameObject prefabInstance) =>
            RemovedChildren(prefabInstance).ConvertAll(each => new RemovedGameObject { parentOfRemovedGameObjectInInstance = each.Parent, assetGameObject = each.Child });

        public static void ApplyRemovedGameObject(GameObject gameObjectInInstance, GameObject assetGameObject, InteractionMode action) => ApplyRemoval(gameObjectInInstance, assetGameObject);

        public static void RevertRemovedGameObject(GameObject gameObjectInInstance, GameObject assetGameObject, InteractionMode action) => RevertRemoval(gameObjectInInstance, Objects.Hierarchy(assetGameObject));
#endif

        /// <summary>The part's overrides at or below a property, or all of them for an empty path.</summary>
        internal static List<PropertyModification> ChangesOf(Object part, string path) => PrefabInstance.Of(part)?.m_Modifications
            .FindAll(change => change.target == part.m_CorrespondingSourceObject && (path.Length == 0 || $"{change.propertyPath}.".StartsWith($"{path}.", StringComparison.Ordinal)))
            ?? new List<PropertyModification>();

        private static IEnumerable<T> MembersOf<T>(Object part) => (PrefabInstance.Of(part) ?? throw new ArgumentException("Provided GameObject is not a Prefab instance")).Members.OfType<T>();

        private static IEnumerable<T> Lacking<T>(List<T> inAsset, List<T> inInstance) where T : Object => inAsset.Where(source => source && !inInstance.Exists(each => each.m_CorrespondingSourceObject == source));

        private static List<(GameObject Parent, GameObject Child)> RemovedChildren(GameObject root) => MembersOf<Transform>(root)
            .SelectMany(parent => Lacking(GetCorrespondingObjectFromSource(parent)!.m_Children, parent.m_Children).Select(child => (parent.gameObject, child.gameObject))).ToList();

        private static void RecordInstance(Object part, IEnumerable<Object> others) =>
            Undo.Register("Prefab override", () => UndoOperation.Snapshot(MembersOf<Object>(part).Concat(others).Append(part.m_PrefabInstance!)));

        private static void Remerge(Object part, Action<PrefabInstance> change)
        {
            PrefabInstance instance = PrefabInstance.Of(part)!;
            RecordInstance(part, Array.Empty<Object>());
            change(instance);
            instance.Merge(instance.Members);
        }

        private static void RevertRemoval(GameObject owner, List<Object> sources)
        {
            Remerge(owner, instance => instance.m_Merged.RemoveAll(sources.Contains));
            Undo.RegisterCreatedObjectUndo(MembersOf<Object>(owner).Single(each => each.m_CorrespondingSourceObject == sources[0]), "Revert removal");
        }

        /// <summary>Changes objects of prefab assets and saves their files, which updates every instance.</summary>
        private static void ChangeAssets(Object part, List<Object> assets, IEnumerable<Object> added, Action change)
        {
            List<string> paths = assets.ConvertAll(asset => AssetDatabase.GetAssetPath(asset));
            paths.ForEach(path => Undo.Register("Prefab override", () => UndoOperation.FileChange(path, File.ReadAllText(AssetIndex.DiskPath(path)))));
            RecordInstance(part, added);
            change();

            // All are written before any is imported, because an import reloads the prefabs that hold this one.
            foreach (AssetEntry entry in paths.Select(path => AssetIndex.At(path)!))
                ObjectFile.Write(entry.Path, AssetObjects.In(entry), entry.Ids.ToDictionary(each => each.Value, each => each.Key));
            Enumerable.Reverse(paths).ToList().ForEach(path => AssetIndex.Import(path, force: true));
        }

        /// <summary>A reference to a scene's object that the prefab does not have stays an override.</summary>
        private static void ApplyChanges(Object part, string propertyPath, string assetPath)
        {
            static List<Object> ChainTo(Object start, string path) => start.m_CorrespondingSourceObject is not { } source ? new List<Object>()
                : AssetDatabase.GetAssetPath(source) == path ? new List<Object> { source }
                : ChainTo(source, path) is { Count: > 0 } rest ? rest.Prepend(source).ToList() : new List<Object>();
            Object? InAsset(Object value) => Persistence.Has(value) ? value : value.m_PrefabInstance == part.m_PrefabInstance ? ChainTo(value, assetPath).LastOrDefault() : null;

            List<Object> chain = ChainTo(part, assetPath);
            List<PropertyModification> changes = ChangesOf(part, propertyPath).FindAll(change => !IsDefaultOverride(change) && (!change.objectReference || InAsset(change.objectReference!)));
            ChangeAssets(part, chain, Array.Empty<Object>(), () =>
            {
                JObject data = Serializer.Read(chain[^1]);
                foreach (PropertyModification change in changes)
                    new PropertyModification { propertyPath = change.propertyPath, value = change.value, objectReference = change.objectReference ? InAsset(change.objectReference!) : null }.ApplyTo(data);
                Serializer.Write(chain[^1], data);
                PrefabInstance.Of(chain[^1])?.Record(new[] { chain[^1] });
                foreach (Object outer in chain.SkipLast(1).Prepend(part))
                    PrefabInstance.Of(outer)!.m_Modifications.RemoveAll(changes.SelectMany(change => ChangesOf(outer, change.propertyPath)).ToList().Contains);
            });
        }

        private static void ApplyAddition(GameObject owner, List<Object> added, string assetPath, Action<GameObject, Object> attach)
        {
            GameObject source = GetCorrespondingObjectFromSource(owner)!;
            if (AssetDatabase.GetAssetPath(source) != assetPath || added.Append(source).Any(IsPartOfPrefabInstance))
                throw new DeclaredOnlyException();

            PrefabInstance instance = PrefabInstance.Of(owner)!;
            ChangeAssets(owner, new List<Object> { source }, added, () =>
            {
                Dictionary<int, int> ids = instance.Members.ToDictionary(part => part.Id, part => part.m_CorrespondingSourceObject!.Id);
                added.ForEach(part => ids[part.Id] = Objects.NewId());
                List<Object> copies = Objects.Restore(added.ConvertAll(part => Objects.Renumbered(Objects.Capture(part), id => ids.GetValueOrDefault(id, Persistence.Of(id) is null ? 0 : id))));
                attach(source, copies[0]);
                for (int index = 0; index < added.Count; index++)
                {
                    AssetObjects.Adopt(AssetIndex.At(assetPath)!, ObjectFile.NewFileId(), copies[index].Id);
                    (added[index].m_PrefabInstance, added[index].m_CorrespondingSourceObject) = (instance, copies[index]);
                }

                instance.Record(added);
            });
        }

        private static void ApplyRemoval(GameObject owner, Object source) =>
            ChangeAssets(owner, new List<Object> { source }, Array.Empty<Object>(), IsPartOfPrefabInstance(source) ? throw new DeclaredOnlyException() : new Action(source.Destroy));
    }
}
