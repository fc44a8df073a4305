#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Resources;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using Unity.Profiling.LowLevel.Unsafe;
using UnityEditor;
using UnityEngine.Profiling;

namespace UnityMcpNative.Tools
{
    /// <summary>What a frame costs to draw, and the Scene view's modes that show why.</summary>
    internal static class RenderStats
    {
        private const string Category = "Render";
        private const string DrawCalls = "Draw Calls Count";

        private static readonly (string Key, string Counter)[] Figures =
        {
            ("draw_calls", DrawCalls), ("batches", "Batches Count"), ("set_pass_calls", "SetPass Calls Count"), ("triangles", "Triangles Count"), ("vertices", "Vertices Count"),
            ("shadow_casters", "Shadow Casters Count"), ("visible_skinned_meshes", "Visible Skinned Meshes Count"), ("render_textures", "Render Textures Count"),
            ("render_textures_bytes", "Render Textures Bytes"), ("used_textures", "Used Textures Count"), ("used_textures_bytes", "Used Textures Bytes"),
        };

        /// <summary>Newer versions of Unity count draw calls only by kind.</summary>
        private static readonly string[] DrawCallKinds =
            new[] { "Standard", "Standard Indirect", "Standard Instanced", "SRP Batcher", "BRG", "BRG Indirect", "Null Geometry", "Null Geometry Indirect" }.Select(kind => $"{kind} {DrawCalls}").ToArray();

        [ToolAction(typeof(ManageGraphics), "stats_get", ReadOnly = true)]
        public static async Task<SuccessResponse> Get()
        {
            JObject sampled = await ProfilerCounters.Sample(ProfilerCounters.InCategory(Category), Figures.Select(figure => figure.Counter).Concat(DrawCallKinds).ToList());
            var data = new JObject(Figures.Select(figure => new JProperty(figure.Key, sampled[figure.Counter])));
            if (sampled.Value<long?>(DrawCalls) is null && DrawCallKinds.Select(kind => sampled.Value<long?>(kind)).OfType<long>().ToList() is { Count: > 0 } counts)
                data["draw_calls"] = counts.Sum();

            string advice = data.Value<long?>("draw_calls") > 0 ? "" : " Unity drew nothing in it. Ask again while the game plays and the Game view is visible.";
            return new SuccessResponse($"These are the figures of the latest frame, with null for those that Unity did not count.{advice}", data);
        }

        [ToolAction(typeof(ManageGraphics), "stats_list_counters", ReadOnly = true)]
        public static SuccessResponse ListCounters(PageParameters paging, [ToolParameter("The counters' category. The default is Render.")] string category = Category)
        {
            List<ProfilerRecorderDescription> counters = ProfilerCounters.RequireCategory(category).Values.Where(each => each.IsCounter)
                .Select(each => ProfilerRecorderHandle.GetDescription(each.Handle)).OrderBy(counter => counter.Name, StringComparer.Ordinal).ToList();
            Page page = Page.Of(counters, paging.page_size, paging.cursor, counter => new JObject { ["name"] = counter.Name, ["category"] = counter.Category.Name, ["unit"] = counter.UnitType.ToString() });
            return new SuccessResponse($"Counters, which manage_profiler get_counters reads: {page.Summary}", page.ToData("counters"));
        }

        [ToolAction(typeof(ManageGraphics), "stats_get_memory", ReadOnly = true)]
        public static SuccessResponse GetMemory()
        {
            // Unity gives zero for a figure that it cannot measure.
            static double? Megabytes(long bytes) => bytes > 0 ? Math.Round(bytes / (1024.0 * 1024), 1) : (double?)null;
            return new SuccessResponse("These figures include the Editor's own memory.", new
            {
                totalAllocatedMB = Megabytes(Profiler.GetTotalAllocatedMemoryLong()),
                totalReservedMB = Megabytes(Profiler.GetTotalReservedMemoryLong()),
                monoUsedMB = Megabytes(Profiler.GetMonoUsedSizeLong()),
                monoHeapMB = Megabytes(Profiler.GetMonoHeapSizeLong()),
                graphicsDriverMB = Megabytes(Profiler.GetAllocatedMemoryForGraphicsDriver()),
            });
        }

        [ToolAction(typeof(ManageGraphics), "stats_set_scene_debug")]
        public static SuccessResponse SetSceneDebug([ToolParameter("For the Scene view, a DrawCameraMode such as Wireframe, Overdraw or Textured, which is the usual one.", ShownAs = typeof(string))] JToken mode)
        {
            DrawCameraMode wanted = Values.To<DrawCameraMode>(mode, nameof(mode));
            SceneView view = SceneFraming.RequireView();
            SceneView.CameraMode? offered = BuiltInMode(wanted);
            if (offered is null || !view.IsCameraDrawModeEnabled(offered.Value))
                throw new ToolException("unsupported", $"The Scene view does not offer {wanted} with this render pipeline and these lighting settings. Wireframe and Textured always work.");

            string previousMode = view.cameraMode.drawMode.ToString();
            view.cameraMode = offered.Value;
            view.Repaint();
            return new SuccessResponse($"The Scene view draws in the mode {view.cameraMode.drawMode}.", new { mode = view.cameraMode.drawMode.ToString(), previousMode });
        }

        /// <summary>Unity throws for the enum's values that its menu does not have.</summary>
        private static SceneView.CameraMode? BuiltInMode(DrawCameraMode mode)
        {
            try
            {
                return SceneView.GetBuiltinCameraMode(mode);
            }
            catch (InvalidOperationException)
            {
                return null;
            }
        }
    }

    [McpForUnityResource("rendering_stats", Uri = "mcpforunity://rendering/stats", Description = "The draw calls, triangles and textures of the latest frame.")]
    internal static class RenderStatsResource
    {
        public static Task<SuccessResponse> HandleCommand(JObject _) => RenderStats.Get();
    }
}
