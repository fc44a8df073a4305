#nullable enable
using System;
using System.IO;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEngine;
using UnityEngine.Rendering;

namespace UnityMcpNative.Tools
{
    /// <summary>Creates light probe groups and reflection probes, and bakes reflection probes.</summary>
    internal static class Probes
    {
        private const int MaxProbes = 10_000;

        [ToolAction(typeof(ManageGraphics), "bake_create_light_probe_group", Undoable = true)]
        public static SuccessResponse CreateGroup(
            [ToolParameter("The new object's name.")] string? name = null,
            [ToolParameter("The new object's position in the world, as [x,y,z].", ShownAs = typeof(double[]))] JToken? position = null,
            [ToolParameter("How many probes lie along each axis. The default is [3,2,3].")] int[]? grid_size = null,
            [ToolParameter("The distance between probes. The default is 2.")] float spacing = 2)
        {
            int[] grid = grid_size ?? new[] { 3, 2, 3 };
            if (grid.Length != 3 || grid.Min() < 1 || (double)grid[0] * grid[1] * grid[2] > MaxProbes || spacing is not > 0)
                throw new ToolException("invalid_argument", $"grid_size must be three counts of at least 1, which give at most {MaxProbes} probes, and spacing must be above 0.");

            float[] Axis(int count) => Enumerable.Range(0, count).Select(index => (index - ((count - 1) / 2f)) * spacing).ToArray();
            Vector3[] positions = (from x in Axis(grid[0]) from y in Axis(grid[1]) from z in Axis(grid[2]) select new Vector3(x, y, z)).ToArray();
            return Create<LightProbeGroup>(name, position, "Light Probes", group =>
            {
                group.probePositions = positions;
                return Describe(group);
            });
        }

        [ToolAction(typeof(ManageGraphics), "bake_create_reflection_probe", Undoable = true)]
        public static SuccessResponse CreateReflection(
            string? name = null,
            JToken? position = null,
            [ToolParameter("The size of the probe's box, as [x,y,z].", ShownAs = typeof(double[]))] JToken? size = null,
            [ToolParameter("The cubemap's resolution, a power of two from 16 to 2048.")] int? resolution = null,
            [ToolParameter("A probe's mode: Baked, which is the default, Realtime or Custom.", ShownAs = typeof(string))] JToken? mode = null,
            [ToolParameter("Capture in high dynamic range.")] bool? hdr = null,
            [ToolParameter("Project reflections onto the probe's box.")] bool? box_projection = null)
        {
            Ranges.RequireCubemapSize(resolution);
            ReflectionProbeMode? chosen = mode == null ? null : Values.To<ReflectionProbeMode?>(mode, nameof(mode));
            return Create<ReflectionProbe>(name, position, "Reflection Probe", probe =>
            {
                (probe.size, probe.resolution, probe.mode) = (size == null ? probe.size : Values.Vector3(size, nameof(size)), resolution ?? probe.resolution, chosen ?? probe.mode);
                (probe.hdr, probe.boxProjection) = (hdr ?? probe.hdr, box_projection ?? probe.boxProjection);
                return new { instanceID = ObjectIds.Of(probe.gameObject), probe.size, probe.resolution, mode = probe.mode.ToString(), probe.hdr, probe.boxProjection };
            });
        }

        [ToolAction(typeof(ManageGraphics), "bake_set_probe_positions", Undoable = true)]
        public static SuccessResponse SetPositions(
            [ToolParameter("The id, path or name of the GameObject that has the probe, the volume or the sun.")] string target,
            [ToolParameter("The local [x,y,z] of each probe.", ShownAs = typeof(double[][]))] JToken positions)
        {
            Vector3[] points = Values.Items(positions, nameof(positions)).Select(point => Values.Vector3(point, nameof(positions))).ToArray();
            LightProbeGroup group = Find<LightProbeGroup>(target);
            return Transaction.Run("Set Light Probes", transaction =>
            {
                transaction.Record(group);
                group.probePositions = points;
                return new SuccessResponse($"Set the probes of '{Resolver.PathOf(group.gameObject)}'.", Describe(group));
            });
        }

        [ToolAction(typeof(ManageGraphics), "bake_reflection_probe")]
        public static SuccessResponse Bake(string target)
        {
            ReflectionProbe probe = Find<ReflectionProbe>(target);
            Bakes.RequireIdle();
            if (probe.mode == ReflectionProbeMode.Realtime)
                throw new ToolException("invalid_argument", "A Realtime probe is not baked. Set its mode to Baked or Custom.");

            // Each bake writes a new file, because the probe's current cubemap may be hand-made or shared.
            string folder = Bakes.FolderOf(probe.gameObject.scene);
            return Transaction.Run("Bake Reflection Probe", transaction =>
            {
                AssetFiles.CreateFolder(Resolver.AssetPath(folder), transaction);
                string path = AssetDatabase.GenerateUniqueAssetPath($"{folder}/BakedProbe{(probe.hdr ? ".exr" : ".png")}");
                AssetFiles.DeleteOnRollback(path, transaction);
                McpJob.Current.Occupy("baking");
                if (!Lightmapping.BakeReflectionProbe(probe, path))
                    throw AssetFiles.Failure($"bake {Path.GetFileName(path)}");

                Texture baked = Resolver.Asset<Texture>(path);
                transaction.Record(probe);
                if (probe.mode == ReflectionProbeMode.Custom)
                    probe.customBakedTexture = baked;
                else
                    probe.bakedTexture = baked;
                transaction.NotUndoable($"the file {path}");
                return new SuccessResponse($"Baked '{Resolver.PathOf(probe.gameObject)}' into {path}.", new { instanceID = ObjectIds.Of(probe.gameObject), path });
            });
        }

        private static SuccessResponse Create<T>(string? name, JToken? position, string usualName, Func<T, object> setUp) where T : Component
        {
            Transform? parent = GameObjectPlacement.ParentNamed(null);
            Vector3 point = position == null ? Vector3.zero : Values.Vector3(position, nameof(position));
            return Transaction.Run($"Create {usualName}", transaction =>
            {
                var made = new GameObject(name ?? usualName);
                GameObjectPlacement.PlaceNew(made, parent);
                made.transform.position = point;
                T component = made.AddComponent<T>();
                transaction.Created(made);
                transaction.Record(component);
                object data = setUp(component);
                return new SuccessResponse($"Created '{Resolver.PathOf(made)}'.", data);
            });
        }

        private static T Find<T>(string target) where T : Component => Resolver.GameObject(target).GetComponents<T>().FirstOrDefault()
            ?? throw new ToolException("not_found", $"'{Resolver.Shortened(target)}' has no {typeof(T).Name}. Add one with manage_components.");

        private static object Describe(LightProbeGroup group) => new { instanceID = ObjectIds.Of(group.gameObject), probeCount = group.probePositions.Length };
    }
}
