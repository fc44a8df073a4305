#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEngine;
using Object = UnityEngine.Object;

namespace UnityMcpNative.Tools
{
    /// <summary>An apply or a revert works in this order, so that a reference to an added object can be applied after that object.</summary>
    internal enum OverrideKind { added_object, added_component, removed_component, removed_object, property }

    /// <summary>One way in which a prefab instance differs from its prefab.</summary>
    internal sealed class InstanceOverride
    {
        private InstanceOverride(OverrideKind kind, GameObject owner, Object subject, string? property = null) =>
            (Kind, Owner, Subject, Property) = (kind, owner, subject, property);

        public OverrideKind Kind { get; }

        /// <summary>The object in the instance that has the override. For a removed object, this is its parent.</summary>
        public GameObject Owner { get; }

        /// <summary>What was changed, added or removed. A removed part is that of the prefab asset.</summary>
        public Object Subject { get; }

        /// <summary>The serialized path of a changed property.</summary>
        public string? Property { get; }

        /// <summary>
        /// The asset objects that the override can be applied to, from the instance's own prefab inwards to nested prefabs and the
        /// bases of variants. A prefab's root cannot be removed from it.
        /// </summary>
        public IEnumerable<Object> Targets => Kind switch
        {
            OverrideKind.property => SourcesOf(Subject),
            OverrideKind.added_component => SourcesOf(Owner),
            OverrideKind.added_object => SourcesOf(Owner.transform.parent!.gameObject),
            _ => SourcesOf(Subject).Prepend(Subject).Where(each => each is not GameObject removed || removed.transform.parent != null),
        };

        /// <summary>Lists the overrides of an outermost instance. As in Unity's Overrides list, the root's name and placement are left out.</summary>
        public static List<InstanceOverride> AllOf(GameObject root)
        {
            var all = new List<InstanceOverride>();
            all.AddRange(PrefabUtility.GetAddedGameObjects(root).Select(each => new InstanceOverride(OverrideKind.added_object, each.instanceGameObject, each.instanceGameObject)));
            all.AddRange(PrefabUtility.GetAddedComponents(root).Select(each => new InstanceOverride(OverrideKind.added_component, each.instanceComponent.gameObject, each.instanceComponent)));
            all.AddRange(PrefabUtility.GetRemovedComponents(root).Select(each => new InstanceOverride(OverrideKind.removed_component, each.containingInstanceGameObject, each.assetComponent)));
#if UNITY_2022_2_OR_NEWER
            all.AddRange(PrefabUtility.GetRemovedGameObjects(root).Select(each => new InstanceOverride(OverrideKind.removed_object, each.parentOfRemovedGameObjectInInstance, each.assetGameObject)));
#endif
            foreach (Object changed in PrefabUtility.GetObjectOverrides(root).Select(each => each.instanceObject))
                all.AddRange(ChangedProperties(changed).Select(path => new InstanceOverride(OverrideKind.property, Hierarchy.GameObjectOf(changed)!, changed, path)));

            // Unity also lists the overrides of an instance that was added to this one, and they are not this one's.
            return all.FindAll(each => PrefabUtility.GetOutermostPrefabInstanceRoot(each.Kind == OverrideKind.added_object ? each.Owner.transform.parent!.gameObject : each.Owner) == root);
        }

        /// <summary>Lists the object that this one was made from, the object that that one was made from, and so on.</summary>
        public static IEnumerable<Object> SourcesOf(Object part)
        {
            for (Object? source = PrefabUtility.GetCorrespondingObjectFromSource(part); source != null; source = PrefabUtility.GetCorrespondingObjectFromSource(source))
                yield return source;
        }

        public static Object? SourceAt(Object part, string path) => SourcesOf(part).FirstOrDefault(source => AssetDatabase.GetAssetPath(source) == path);

        public Object? TargetAt(string path) => Targets.FirstOrDefault(target => AssetDatabase.GetAssetPath(target) == path);

        /// <summary>Returns true if the property refers to an object that is not in the same instance of that prefab, and is no asset.</summary>
        public bool RefersOutside(string path)
        {
            GameObject? InstanceOf(Object part)
            {
                GameObject? at = SourceAt(part, path) == null ? null : Hierarchy.GameObjectOf(part);
                while (at != null && SourceAt(at, path) is GameObject source && source.transform.parent != null)
                    at = at.transform.parent!.gameObject;
                return at;
            }

            using var serialized = new SerializedObject(Subject);
            SerializedProperty at = serialized.FindProperty(Property!)!;
            int depth = at.depth;
            var managed = new HashSet<long>();
            do
            {
                Object? value = at.propertyType == SerializedPropertyType.ObjectReference ? at.objectReferenceValue : null;
                if (value != null && !EditorUtility.IsPersistent(value) && (Hierarchy.GameObjectOf(value) == null || InstanceOf(value) != InstanceOf(Subject)))
                    return true;
            }
            while (at.Next(at.propertyType == SerializedPropertyType.Generic || (at.propertyType == SerializedPropertyType.ManagedReference && managed.Add(at.managedReferenceId))) && at.depth > depth);
            return false;
        }

        /// <summary>Does what the Inspector's menu does. Check first for whatever would make Unity show a dialog.</summary>
        public void Apply(string path, InteractionMode mode)
        {
            if (Kind == OverrideKind.property)
                WithProperty(property => PrefabUtility.ApplyPropertyOverride(property, path, mode));
            else if (Kind == OverrideKind.added_object)
                PrefabUtility.ApplyAddedGameObject(Owner, path, mode);
            else if (Kind == OverrideKind.added_component)
                ApplyAddedComponent(path, mode);
            else if (Kind == OverrideKind.removed_component)
                PrefabUtility.ApplyRemovedComponent(Owner, (Component)TargetAt(path)!, mode);
#if UNITY_2022_2_OR_NEWER
            else
                PrefabUtility.ApplyRemovedGameObject(Owner, (GameObject)TargetAt(path)!, mode);
#endif
        }

        public void Revert()
        {
            const InteractionMode mode = InteractionMode.UserAction;
            if (Kind == OverrideKind.property)
                WithProperty(property => PrefabUtility.RevertPropertyOverride(property, mode));
            else if (Kind == OverrideKind.added_object)
                PrefabUtility.RevertAddedGameObject(Owner, mode);
            else if (Kind == OverrideKind.added_component)
                PrefabUtility.RevertAddedComponent((Component)Subject, mode);
            else if (Kind == OverrideKind.removed_component)
                PrefabUtility.RevertRemovedComponent(Owner, (Component)Subject, mode);
#if UNITY_2022_2_OR_NEWER
            else
                PrefabUtility.RevertRemovedGameObject(Owner, (GameObject)Subject, mode);
#endif
        }

        /// <summary>An override may go together with another, as a particle system's renderer does.</summary>
        public bool IsGone() => Subject == null || Owner == null || Kind switch
        {
            OverrideKind.added_component => !PrefabUtility.IsAddedComponentOverride(Subject),
            OverrideKind.removed_component => Owner.GetComponents<Component>().Any(each => each != null && PrefabUtility.GetCorrespondingObjectFromSource(each) == Subject),
            _ => false,
        };

        /// <summary>A list or a managed reference counts as one property, because Unity cannot always apply or revert a part of one.</summary>
        private static List<string> ChangedProperties(Object changed)
        {
            var paths = new List<string>();
            using var serialized = new SerializedObject(changed);
            SerializedProperty at = serialized.GetIterator();
            for (bool enters = true; at.Next(enters);)
            {
                bool isChanged = at.prefabOverride && !at.isDefaultOverride;
                enters = at.propertyType == SerializedPropertyType.Generic && !at.isArray && !at.isFixedBuffer;
                if (isChanged && !enters)
                    paths.Add(at.propertyPath);
            }

            return paths;
        }

        /// <summary>Only as a user's action does Unity also apply the hidden renderer of a particle system or a visual effect.</summary>
        private void ApplyAddedComponent(string path, InteractionMode mode)
        {
            string? coupled = Subject switch { ParticleSystem => nameof(ParticleSystemRenderer), UnityEngine.VFX.VisualEffect => "VFXRenderer", _ => null };
            PrefabUtility.ApplyAddedComponent((Component)Subject, path, mode);
            if (Array.Find(Owner.GetComponents<Renderer>(), each => each.GetType().Name == coupled && PrefabUtility.IsAddedComponentOverride(each)) is { } renderer)
                PrefabUtility.ApplyAddedComponent(renderer, path, mode);
        }

        private void WithProperty(Action<SerializedProperty> use)
        {
            using var serialized = new SerializedObject(Subject);
            use(serialized.FindProperty(Property!)!);
        }
    }
}
