#nullable enable
using System.Collections.Generic;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEngine;

namespace UnityMcpNative.Tools
{
    /// <summary>Describes overrides in a reply, with the names of the arguments that choose each one.</summary>
    internal static class OverrideRecords
    {
        private const int MaxItemsShown = 5;

        [ToolAction(typeof(ManagePrefabs), "get_overrides", ReadOnly = true, Listed = false)]
        public static SuccessResponse List(OverrideChoice choice, PageParameters paging)
        {
            (GameObject target, GameObject root) = choice.Find();
            var page = Page.Of(choice.From(InstanceOverride.AllOf(root), target), paging.page_size, paging.cursor, Show);
            JObject data = page.ToData("overrides");
            data["prefabPath"] = PrefabOf(root);
            return new SuccessResponse($"Overrides of '{Resolver.PathOf(target)}': {page.Summary}", data);
        }

        /// <summary>For a variant, this is the variant and not its base.</summary>
        public static string PrefabOf(GameObject root) => AssetDatabase.GetAssetPath(PrefabUtility.GetCorrespondingObjectFromSource(root)!);

        public static JObject Show(InstanceOverride each)
        {
            var shown = new JObject { ["kind"] = each.Kind.ToString(), ["target"] = Resolver.PathOf(each.Owner) };
            if (each.Kind == OverrideKind.removed_object)
                shown["removed_child"] = Resolver.Shortened(each.Subject.name);
            else if (each.Kind != OverrideKind.added_object)
                shown["component_type"] = each.Subject.GetType().Name;
            else if (PrefabUtility.IsPartOfPrefabInstance(each.Owner))
                shown["added"] = true;
            if (each.Subject is Component component && OverrideChoice.IndexOf(component) is { } index)
                shown["component_index"] = index;

            List<Object> targets = each.Targets.ToList();
            if (each.Property != null)
                (shown["property"], shown["value"], shown["prefabValue"]) = (each.Property, ValueOf(each.Subject, each.Property), ValueOf(targets[0], each.Property));
            if (targets.Count > 1)
                shown["innerPrefabs"] = new JArray(targets.Skip(1).Select(target => AssetDatabase.GetAssetPath(target)));
            return shown;
        }

        private static JToken ValueOf(Object owner, string path)
        {
            using var serialized = new SerializedObject(owner);
            SerializedProperty? property = serialized.FindProperty(path);
            if (property == null || property.propertyType != SerializedPropertyType.Generic || !property.isArray)
                return property == null ? JValue.CreateNull() : LeafOf(property) ?? new JObject { [PropertyReader.OmittedKey] = path };

            List<JToken?> items = Enumerable.Range(0, System.Math.Min(property.arraySize, MaxItemsShown)).Select(index => LeafOf(property.GetArrayElementAtIndex(index))).ToList();
            return items.Count == property.arraySize && !items.Exists(item => item is null) ? new JArray(items) : (JToken)new JObject { ["size"] = property.arraySize };
        }

        /// <summary>Returns null for a value that consists of others, which manage_components can read.</summary>
        private static JToken? LeafOf(SerializedProperty property) =>
            SerializedLeaf.For(property, null) is { } leaf ? PropertyReader.Summary().Show(leaf.Get(property), property.propertyPath, 0) : null;
    }
}
