#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using UnityEditor;
using UnityEngine;

namespace UnityMcpNative.Tools
{
    /// <summary>Chooses some or all of an instance's overrides. With only a target, it is those of that object and everything below it.</summary>
    [ToolParameterGroup]
    internal sealed class OverrideChoice
    {
        [ToolParameter("")]
        public string target { get; set; } = "";

        [ToolParameter("Only the overrides of the target's components of this type, or with GameObject, its own.", Required = false)]
        public string? component_type { get; set; }

        [ToolParameter("Chooses among several components of that type, as get_overrides shows it.", Required = false)]
        public int? component_index { get; set; }

        [ToolParameter("Only this property's override.", Required = false)]
        public string? property { get; set; }

        [ToolParameter("Only the removal of the target's child that has this name.", Required = false)]
        public string? removed_child { get; set; }

        [ToolParameter("If the target is an instance that was added to another, choose that addition and not the target's own overrides.", Required = false)]
        public bool added { get; set; }

        public bool IsNarrowed => (component_type ?? property ?? removed_child) != null || component_index != null;

        /// <summary>Returns the place of a component among those of its type, or null if it is the only one.</summary>
        public static int? IndexOf(Component component) =>
            component.gameObject.GetComponents<Component>().Where(each => each != null && each.GetType() == component.GetType()).ToList() is { Count: > 1 } alike ? alike.IndexOf(component) : (int?)null;

        /// <summary>
        /// Returns the target, and the outermost root of the instance that holds its overrides. An object that was added to an
        /// instance is an override of that instance. If it is an instance too, it stands for its own overrides, unless
        /// <see cref="added"/> is set.
        /// </summary>
        public (GameObject Target, GameObject Root) Find()
        {
            GameObject found = Resolver.GameObject(target);
            if (EditorApplication.isPlaying && Hierarchy.PrefabRoot == null)
                throw new ToolException("play_mode", "Unity keeps no overrides in Play mode. Stop it first with manage_editor.");

            bool isAddition = PrefabUtility.IsAddedGameObjectOverride(found) && (added || !PrefabUtility.IsPartOfPrefabInstance(found));
            if (added && !isAddition)
                throw Refusals.Invalid($"'{Resolver.PathOf(found)}' was not added to a prefab instance. Leave added out.");

            GameObject? root = PrefabUtility.GetOutermostPrefabInstanceRoot(isAddition ? found.transform.parent!.gameObject : found);
            if (root == null)
                throw new ToolException("wrong_type", $"'{Resolver.PathOf(found)}' is not part of a prefab instance, so it has no overrides. Those of a variant are reached after open_prefab_stage.");
            if (PrefabUtility.IsPrefabAssetMissing(root))
                throw new ToolException("not_found", $"The prefab of '{Resolver.PathOf(root)}' is missing. Restore its file first.");
            return (found, root);
        }

        public List<InstanceOverride> From(List<InstanceOverride> all, GameObject found)
        {
            if (!IsNarrowed)
                return all.FindAll(each => each.Owner.transform.IsChildOf(found.transform));

            List<InstanceOverride> chosen = all.FindAll(each => each.Owner == found && IsChosen(each));
            if (chosen.Select(each => each.Subject).Distinct().Skip(1).Any() && (property ?? removed_child) != null)
                throw new ToolException("ambiguous", $"Several parts of '{Resolver.PathOf(found)}' have such an override. Give component_type and component_index, as get_overrides shows them.");
            return chosen;
        }

        /// <summary>Returns the error for a choice that matches nothing.</summary>
        public static ToolException Miss(List<InstanceOverride> all, GameObject found)
        {
            List<string> own = all.Where(each => each.Owner == found).Take(20)
                .Select(each => each.Property != null ? $"{each.Subject.GetType().Name} {each.Property}" : $"{each.Kind} {(each.Subject is Component ? each.Subject.GetType().Name : each.Subject.name)}").ToList();
            return new ToolException("not_found", $"'{Resolver.PathOf(found)}' has no such override. It has {(own.Count == 0 ? "none of its own" : string.Join(", ", own))}. "
                + "A vector or a list is one property, and the name, position and rotation of an instance's root are no overrides.");
        }

        private static string Bare(string path) => string.Join(".", path.Split('.').Select(Names.Bare)) + ".";

        private bool IsChosen(InstanceOverride each)
        {
            Type type = each.Subject.GetType();
            bool isOfType = component_type == null || Regex.IsMatch(type.FullName, $@"(^|[.+]){Regex.Escape(component_type)}$", RegexOptions.IgnoreCase);
            return each.Kind == OverrideKind.removed_object
                ? each.Subject.name == removed_child && property == null
                : removed_child == null && isOfType && each.Kind != OverrideKind.added_object
                    && (component_index == null || (each.Subject is Component component && (IndexOf(component) ?? 0) == component_index))
                    && (property == null || (each.Property != null && Bare(each.Property).StartsWith(Bare(property), StringComparison.Ordinal)));
        }
    }
}
