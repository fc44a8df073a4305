#nullable enable
using System;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace UnityMcpNative.Tools
{
    /// <summary>Runs a lightmap bake as a job. A bake that has stopped has not necessarily finished. Only Unity's event confirms that.</summary>
    internal static class Bakes
    {
        private const string OwnerKey = "UnityMcpNative.Bake.Owner";
        private const string EndingKey = "UnityMcpNative.Bake.Ending";
        private const string Completed = "completed";
        private const string Cancelled = "cancelled";
        private const double PollSeconds = 0.25;

        /// <summary>The event may come a few ticks after the bake stops running.</summary>
        private const int MaxIdlePolls = 8;

        private static string Ending => SessionState.GetString(EndingKey, "");

        [ToolAction(typeof(ManageGraphics), "bake_start", Polled = true)]
        public static object Start([ToolParameter("This has no effect, because a bake always runs as a job.", Listed = false)] bool async_bake = true)
        {
            McpJob job = McpJob.Current;
            if (!job.IsPoll && !job.IsCancelled)
            {
                RequireIdle();
                RequireSavedScenes();
                SessionState.SetString(OwnerKey, job.Id);
                SessionState.EraseString(EndingKey);
                return Lightmapping.BakeAsync()
                    ? Pending(EditorApplication.timeSinceStartup, 0)
                    : throw new ToolException("unity_refused", "Unity did not start the bake. That happens, for example, when Auto Generate is on. read_console says why.");
            }

            if (SessionState.GetString(OwnerKey, "") != job.Id)
                throw new ToolException("bake_replaced", "Another bake began before this one's result was read. bake_status reports on the newer bake.");
            if (job.IsCancelled)
                return Cancel();

            (double startedAt, int idlePolls) = (job.State.Value<double>(nameof(startedAt)), job.State.Value<int>(nameof(idlePolls)));
            if (Lightmapping.isRunning || (Ending == "" && idlePolls < MaxIdlePolls))
                return Pending(startedAt, Lightmapping.isRunning ? 0 : idlePolls + 1);

            JObject data = Describe();
            data["durationSeconds"] = Math.Round(EditorApplication.timeSinceStartup - startedAt, 1);
            return Ending switch
            {
                Completed => new SuccessResponse($"Baked {data["lightmapCount"]} lightmaps. Save the scenes to keep them.", data),
                Cancelled => throw new ToolException("bake_cancelled", "The bake was cancelled.", data),
                _ => throw new ToolException("bake_failed", "The bake stopped before it finished. read_console may say why.", data),
            };
        }

        [ToolAction(typeof(ManageGraphics), "bake_status", ReadOnly = true, Urgent = true)]
        public static SuccessResponse Status() => new SuccessResponse(Lightmapping.isRunning ? Progress() : "No bake is running.", Describe());

        [ToolAction(typeof(ManageGraphics), "bake_cancel", Urgent = true)]
        public static SuccessResponse Cancel()
        {
            if (!Lightmapping.isRunning)
                return Status();
            SessionState.SetString(EndingKey, Cancelled);
            Lightmapping.Cancel();
            return new SuccessResponse("Cancelled the bake.", Describe());
        }

        [ToolAction(typeof(ManageGraphics), "bake_clear")]
        public static SuccessResponse Clear()
        {
            RequireIdle();
            Lightmapping.Clear();
            Lightmapping.ClearLightingDataAsset();
            return new SuccessResponse("Cleared the open scenes' baked lighting. Undo does not take that back.", Describe());
        }

        public static void RequireIdle()
        {
            if (EditorApplication.isPlayingOrWillChangePlaymode)
                throw new ToolException("play_mode", "Baked lighting cannot change in Play mode. Stop it with manage_editor.");
            if (Lightmapping.isRunning)
                throw new ToolException("bake_running", "A bake is running. Follow it with bake_status, or end it with bake_cancel.");
        }

        /// <summary>
        /// Returns the folder for baked files, which is named after the scene. A scene without a file is
        /// refused, because Unity would show a dialog.
        /// </summary>
        public static string FolderOf(Scene scene) => string.IsNullOrEmpty(scene.path)
            ? throw new ToolException("unsaved_changes", "Baked lighting is stored beside its scene, and this one has no file yet. Save it with manage_scene.")
            : scene.path.Substring(0, scene.path.LastIndexOf('.'));

        private static void RequireSavedScenes() => OpenScenes.Loaded.ForEach(scene => FolderOf(scene));

        private static string Progress() => $"Baking, {(int)(Lightmapping.buildProgress * 100)}%.";

        private static PendingResponse Pending(double startedAt, int idlePolls) => new PendingResponse(Progress(), PollSeconds, new { startedAt, idlePolls });

        private static JObject Describe() => new JObject
        {
            ["isRunning"] = Lightmapping.isRunning,
            ["progress"] = Lightmapping.buildProgress,
            ["lightmapCount"] = LightmapSettings.lightmaps.Length,
        };

        [InitializeOnLoadMethod]
        private static void FollowBakes()
        {
            Lightmapping.bakeCompleted += () => SessionState.SetString(EndingKey, Ending == Cancelled ? Cancelled : Completed);
#if UNITY_6000_0_OR_NEWER
            Lightmapping.bakeCancelled += () => SessionState.SetString(EndingKey, Cancelled);
#endif
        }
    }
}
