#nullable enable
using System;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEngine;
using UnityEngine.Rendering;
using UnityMcpNative.Tools;

[assembly: System.Reflection.AssemblyMetadata("UnityMcpNative.BuiltIn", "true")]

namespace UnityMcpNative.Volumes
{
    /// <summary>The Volume components in a scene, which say where and how strongly a profile applies.</summary>
    internal sealed class SceneVolumes : IVolumeList
    {
        [ToolAction(typeof(ManageGraphics), "volume_create")]
        public static SuccessResponse Create(
            string? name = null,
            [ToolParameter("Whether the volume applies everywhere, which is the default, or only inside its collider.")] bool is_global = true,
            [ToolParameter("How strongly the volume applies, from 0 to 1. The default is 1.")] float weight = 1,
            [ToolParameter("Where volumes overlap, the one with the highest priority wins. The default is 0.")] float priority = 0,
            [ToolParameter("A volume profile. volume_create makes it if it is missing, and without it stores a profile in the scene. The effect actions take it in place of target.")] string? profile_path = null,
            [ToolParameter("The effects, such as [{\"type\": \"Bloom\", \"intensity\": 2}]. An effect's values may also be inside parameters.")] JObject[]? effects = null)
        {
            Ranges.Require(nameof(weight), weight, 0, 1);
            return Transaction.Run("Create Volume", transaction =>
            {
                var made = new GameObject(name ?? "Volume");
                GameObjectPlacement.PlaceNew(made, GameObjectPlacement.ParentNamed(null));
                Volume volume = made.AddComponent<Volume>();
                transaction.Created(made);
                VolumeProfile profile = profile_path is null ? Profiles.Embed(volume, transaction) : Profiles.LoadOrCreate(profile_path, transaction);
                transaction.Record(volume);
                (volume.isGlobal, volume.weight, volume.priority, volume.sharedProfile) = (is_global, weight, priority, profile);
                if (!is_global)
                {
                    Properties.Write(ComponentEdits.Add(made, "UnityEngine.BoxCollider", transaction), new JObject { ["isTrigger"] = true }, transaction);
                    transaction.Note("It applies while the camera is inside its BoxCollider, which is one unit wide.");
                }

                if (effects is { Length: > 0 })
                    Profiles.Change(profile, transaction, ready => effects.Select(effect => Effects.Apply(ready, effect, transaction)).ToList());
                NoteIfUnseen(transaction);

                JObject data = Describe(volume);
                (data["instanceID"], data["profilePath"]) = (data["instance_id"], data["profile_path"]);
                return new SuccessResponse($"Created '{Resolver.PathOf(made)}'.", data);
            });
        }

        [ToolAction(typeof(ManageGraphics), "volume_set_properties", Undoable = true)]
        public static SuccessResponse SetProperties(
            string target,
            float? weight = null,
            float? priority = null,
            bool? is_global = null,
            [ToolParameter("How far outside its collider a local volume begins to apply.")] float? blend_distance = null,
            JObject? properties = null)
        {
            Volume volume = Find(target);
            JObject values = properties ?? new JObject();
            values.Merge(Changes.Given((nameof(weight), weight), (nameof(priority), priority), (nameof(is_global), is_global), (nameof(blend_distance), blend_distance)));
            return Transaction.Run("Set Volume", transaction =>
            {
                JObject readBack = Properties.Write(volume, Changes.RequireAny(values, "of weight, priority, is_global and blend_distance"), transaction);
                Ranges.Require(nameof(weight), volume.weight, 0, 1);
                Ranges.Require(nameof(blend_distance), volume.blendDistance, 0);
                if (!volume.isGlobal && !volume.GetComponents<Component>().Any(each => each != null && each.GetType().Name.EndsWith("Collider", StringComparison.Ordinal)))
                    transaction.Note("A local volume applies only inside a collider, and this one has none. Add one with manage_components.");
                return new SuccessResponse($"Changed '{Resolver.PathOf(volume.gameObject)}'.", Changes.Report("changed", readBack));
            });
        }

        [ToolAction(typeof(ManageGraphics), "volume_get_info", ReadOnly = true)]
        public static SuccessResponse Info(string target)
        {
            Volume volume = Find(target);
            return new SuccessResponse($"The volume '{Resolver.PathOf(volume.gameObject)}'.", Describe(volume));
        }

        public static Volume Find(string target) => (Volume)Resolver.Component(Resolver.GameObject(target), typeof(Volume).FullName!);

        /// <summary>Names the usual reasons why a correct volume changes nothing on the screen.</summary>
        public static void NoteIfUnseen(Transaction transaction)
        {
            const string Switch = "renderPostProcessing";
            static bool IsOn(Component? each) => each != null && each.GetType().Name == "UniversalAdditionalCameraData" && Properties.Read(each, new[] { Switch }).Value<bool>(Switch);

            if (Pipelines.Kind == PipelineKind.BuiltIn)
                transaction.Note("The built-in render pipeline ignores volumes. They need URP or HDRP.");
            else if (Pipelines.Kind == PipelineKind.Universal && Hierarchy.PrefabRoot == null && !Hierarchy.Components<Camera>().Any(camera => camera.GetComponents<Component>().Any(IsOn)))
                transaction.Note($"No camera shows post-processing yet. Set {Switch} on its UniversalAdditionalCameraData with manage_components.");
        }

        public Page PageOf(PageParameters paging) => Page.Of(Hierarchy.Components<Volume>(), paging.page_size, paging.cursor, Describe);

        private static JObject Describe(Volume volume)
        {
            VolumeProfile? profile = Profiles.UsedBy(volume);
            return new JObject
            {
                ["name"] = Resolver.Shortened(volume.name),
                ["instance_id"] = ObjectIds.Of(volume.gameObject),
                ["is_global"] = volume.isGlobal,
                ["weight"] = Values.Show(volume.weight),
                ["priority"] = Values.Show(volume.priority),
                ["blend_distance"] = Values.Show(volume.blendDistance),
                ["profile_path"] = profile != null && EditorUtility.IsPersistent(profile) ? AssetDatabase.GetAssetPath(profile) : null,
                ["effects"] = Effects.Describe(profile),
            };
        }
    }
}
