#nullable enable
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEngine;

namespace UnityMcpNative.Tools
{
    /// <summary>
    /// Applies and reverts overrides, and unpacks instances. Unity records these for Undo only as a user's action, and
    /// then answers a problem with a dialog, so each such problem is checked for first.
    /// </summary>
    internal static class OverrideActions
    {
        /// <summary>Unity saves and imports the prefab again for each override that is applied singly.</summary>
        private const int MaxSingly = 200;

        private const int MaxKeptShown = 10;

        private static readonly Regex Placement = new Regex("^m_(Name|LocalPosition|LocalRotation|LocalEulerAnglesHint|RootOrder|AnchoredPosition|AnchorMin|AnchorMax|SizeDelta|Pivot)$");

        [ToolAction(typeof(ManagePrefabs), "apply_overrides", Listed = false)]
        public static SuccessResponse Apply(OverrideChoice choice, string? prefab_path = null)
        {
            (GameObject target, GameObject root) = choice.Find();
            string own = OverrideRecords.PrefabOf(root);
            string path = prefab_path == null ? own : AssetDatabase.GetAssetPath(PrefabFiles.Root(prefab_path));
            List<string> files = FilesToWrite(Choose(choice, target, root), path);

            // Making the files ready may have imported them, and changed the instance.
            List<InstanceOverride> chosen = Choose(choice, target, root);
            if (chosen.Count == 0)
                return new SuccessResponse($"'{Resolver.PathOf(target)}' has no overrides to apply.", new { applied = 0 });

            chosen.ForEach(each => RequireApplicable(each, path, isNamed: choice.property != null));
            bool isWhole = target == root && !choice.IsNarrowed && path == own;
            if (isWhole)
                PrefabFiles.RequireScripts(root);
            List<InstanceOverride> steps = isWhole ? chosen : InOrder(chosen, root, isApply: true);
            return Transaction.Run($"Apply overrides of {root.name}", transaction =>
            {
                Dictionary<string, byte[]> before = files.ToDictionary(file => file, file => File.ReadAllBytes(ProjectFolders.OnDisk(file)));
                bool HasChanged(string file) => !File.ReadAllBytes(ProjectFolders.OnDisk(file)).SequenceEqual(before[file]);
                transaction.OnRollback(() => files.FindAll(HasChanged).ForEach(file =>
                {
                    File.WriteAllBytes(ProjectFolders.OnDisk(file), before[file]);
                    AssetDatabase.ImportAsset(file, ImportAssetOptions.ForceUpdate);
                }));
                transaction.Touch(root);
                if (isWhole)
                    PrefabUtility.ApplyPrefabInstance(root, InteractionMode.UserAction);
                else
                    steps.ForEach(each => ApplyOne(each, path, choice, transaction));

                List<InstanceOverride> kept = choice.From(InstanceOverride.AllOf(root), target);
                if (kept.Exists(each => each.Kind != OverrideKind.property))
                    throw Refusals.ByUnity($"apply every override to {path}");

                List<string> changedFiles = files.FindAll(HasChanged);
                var left = new HashSet<(UnityEngine.Object, string?)>(kept.Select(each => (each.Subject, each.Property)));
                int applied = chosen.Count(each => each.Property == null || !left.Contains((each.Subject, each.Property)));
                string aside = kept.Count == 0 ? "" : $" {kept.Count} stay on the instance (data.kept). A prefab takes no reference to a scene's object, and its root keeps its own name and placement.";
                return new SuccessResponse($"Applied {applied} overrides to {path}, and so to all its instances.{aside}", new { applied, changedFiles, kept = new JArray(kept.Take(MaxKeptShown).Select(OverrideRecords.Show)) });
            });
        }

        [ToolAction(typeof(ManagePrefabs), "revert_overrides", Undoable = true, Listed = false)]
        public static SuccessResponse Revert(OverrideChoice choice)
        {
            (GameObject target, GameObject root) = choice.Find();
            List<InstanceOverride> chosen = Choose(choice, target, root);
            string name = Resolver.PathOf(target);
            if (chosen.Count == 0)
                return new SuccessResponse($"'{name}' has no overrides to revert.", new { reverted = 0 });

            bool isWhole = target == root && !choice.IsNarrowed;
            List<InstanceOverride> steps = isWhole ? chosen : InOrder(chosen, root, isApply: false);
            return Transaction.Run($"Revert overrides of {root.name}", transaction =>
            {
                transaction.Touch(root);
                if (isWhole)
                    PrefabUtility.RevertPrefabInstance(root, InteractionMode.UserAction);
                foreach (InstanceOverride each in steps.Where(each => !isWhole && !each.IsGone()))
                    each.Revert();

                List<InstanceOverride> kept = target == null ? new List<InstanceOverride>() : choice.From(InstanceOverride.AllOf(root), target);
                int reverted = Math.Max(0, chosen.Count - kept.Count);
                string aside = kept.Count == 0 ? "" : $" {kept.Count} are still there (data.kept), which happens when a script or a layout sets them again.";
                return new SuccessResponse($"Reverted {reverted} overrides of '{name}'.{aside}", new { reverted, kept = new JArray(kept.Take(MaxKeptShown).Select(OverrideRecords.Show)) });
            });
        }

        [ToolAction(typeof(ManagePrefabs), "unpack", Undoable = true, Listed = false)]
        public static SuccessResponse Unpack(string target, [ToolParameter("For unpack, also unpack the nested prefabs and the base of a variant.")] bool completely = false)
        {
            GameObject root = Resolver.GameObject(target);
            string name = Resolver.PathOf(root);
            Refusals.RequireNotPrefabRoot(root, "unpacked");
            if (PrefabUtility.GetOutermostPrefabInstanceRoot(root) is var outermost && outermost == null)
                throw new ToolException("wrong_type", $"'{name}' is not a prefab instance, so there is nothing to unpack.");
            if (outermost != root)
                throw new ToolException("part_of_prefab", $"'{name}' is part of the instance '{Resolver.PathOf(outermost)}'. Only an outermost instance can be unpacked, so unpack that first.");
            if (PrefabUtility.IsPrefabAssetMissing(root))
                throw new ToolException("not_found", $"The prefab of '{name}' is missing, so unpacking would lose its contents and its overrides. Restore its file first.");

            return Transaction.Run($"Unpack {root.name}", transaction =>
            {
                transaction.Touch(root);
                PrefabUtility.UnpackPrefabInstance(root, completely ? PrefabUnpackMode.Completely : PrefabUnpackMode.OutermostRoot, InteractionMode.UserAction);
                int instancesLeft = Hierarchy.Walk(new[] { root }).Count(node => PrefabUtility.IsOutermostPrefabInstanceRoot(node.Object));
                string aside = PrefabUtility.IsPartOfPrefabInstance(root) ? $" It was a variant, and is now an instance of {OverrideRecords.PrefabOf(root)}." : "";
                return new SuccessResponse($"Unpacked '{name}'.{aside}", new { instanceID = ObjectIds.Of(root), instancesLeft });
            });
        }

        private static List<InstanceOverride> Choose(OverrideChoice choice, GameObject target, GameObject root)
        {
            if (AnimationMode.InAnimationMode())
                throw new ToolException("unity_refused", "Unity does not apply or revert overrides while the Animation or Timeline window previews. Ask the user to turn Preview off.");

            List<InstanceOverride> all = InstanceOverride.AllOf(root);
            List<InstanceOverride> chosen = choice.From(all, target);
            return chosen.Count == 0 && choice.IsNarrowed ? throw OverrideChoice.Miss(all, target) : chosen;
        }

        /// <summary>Unity also takes the override out of each prefab between the instance and the one that it is applied to.</summary>
        private static List<string> FilesToWrite(List<InstanceOverride> chosen, string path)
        {
            var files = new List<string>();
            foreach (InstanceOverride each in chosen)
            {
                List<string> chain = each.Targets.Select(target => AssetDatabase.GetAssetPath(target)).ToList();
                if (!chain.Contains(path))
                    throw Refusals.Invalid($"An override of '{Resolver.PathOf(each.Owner)}' cannot be applied to {path}, only to {string.Join(" or ", chain)}. Choose one of those, or fewer overrides.");
                files.AddRange(chain.Take(chain.IndexOf(path) + 1));
            }

            files = files.Distinct().ToList();
            foreach (string file in files)
            {
                if (PrefabStages.Showing(file) != null)
                    throw new ToolException("prefab_open", $"{file} is open, so an apply cannot write it. Call close_prefab_stage first.");
                PrefabFiles.RequireScripts(PrefabFiles.Root(PrefabFiles.EditablePath(file)));
            }

            return files;
        }

        private static void RequireApplicable(InstanceOverride each, string path, bool isNamed)
        {
            if (isNamed && each.RefersOutside(path))
                throw new ToolException("invalid_reference", $"{each.Property} refers to an object that is not part of {path}, and a prefab cannot refer to a scene's object. It can only stay an override.");
            if (each.Kind != OverrideKind.added_object)
                return;

            PrefabFiles.RequireScripts(each.Owner);
            if (Hierarchy.Walk(new[] { each.Owner }).Any(node => InstanceOverride.SourceAt(node.Object, path) != null))
                throw new ToolException("cyclic_prefab", $"'{Resolver.PathOf(each.Owner)}' holds an instance of {path}, and a prefab cannot contain itself. Move it out of the instance first.");
        }

        private static void ApplyOne(InstanceOverride each, string path, OverrideChoice choice, Transaction transaction)
        {
            if (each.IsGone())
                return;
            if (each.Property != null)
            {
                // Where a nested instance sits is no business of its own prefab, unless the caller names that property.
                bool isPlacement = each.Subject is GameObject or Transform && Placement.IsMatch(each.Property) && Hierarchy.GameObjectOf(each.TargetAt(path)!)!.transform.parent == null;
                if ((isPlacement && choice.property == null) || each.RefersOutside(path))
                    return;
            }

            // Unity announces with a dialog that a component has moved ahead of others that the prefab does not have.
            bool movesAhead = each.Kind == OverrideKind.added_component
                && each.Owner.GetComponents<Component>().TakeWhile(other => other != each.Subject).Any(other => other == null || InstanceOverride.SourceAt(other, path) == null);
            if (movesAhead)
                transaction.NotUndoable($"applying the {each.Subject.GetType().Name}");
            each.Apply(path, movesAhead ? InteractionMode.AutomatedAction : InteractionMode.UserAction);
        }

        /// <summary>Orders the overrides so that neither the prefab nor the instance is ever left without a component that another requires.</summary>
        private static List<InstanceOverride> InOrder(List<InstanceOverride> chosen, GameObject root, bool isApply)
        {
            if (chosen.Count > MaxSingly)
                throw new ToolException("too_large", $"That is {chosen.Count} overrides, and a part of an instance takes at most {MaxSingly} in one call. Choose fewer, or the whole instance.");

            List<InstanceOverride> components = InstanceOverride.AllOf(root).FindAll(each => each.Kind is OverrideKind.added_component or OverrideKind.removed_component);
            InstanceOverride? Blocker(InstanceOverride each) => components.Find(other => other.Kind == each.Kind && other.Owner == each.Owner && other.Subject != each.Subject
                && ((each.Kind == OverrideKind.added_component) == isApply ? Requires(each, other) : Requires(other, each)));

            var ordered = new List<InstanceOverride>();
            for (List<InstanceOverride> pending = chosen.ToList(); pending.Count > 0; pending.Remove(ordered[^1]))
            {
                InstanceOverride next = pending.Find(each => Blocker(each) == null) ?? throw new ToolException(
                    "invalid_argument",
                    $"The {pending[0].Subject.GetType().Name} and the {Blocker(pending[0])!.Subject.GetType().Name} go together, because one requires the other. {(isApply ? "Apply" : "Revert")} the second of them first, or leave component_type out.");
                components.RemoveAll(each => each.Subject == next.Subject);
                ordered.Add(next);
            }

            return ordered;
        }

        private static bool Requires(InstanceOverride dependent, InstanceOverride other) => ComponentEdits.RequiredBy(dependent.Subject.GetType()).Any(type => type.IsInstanceOfType(other.Subject));
    }
}
