#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using Unity.Profiling;
using Unity.Profiling.LowLevel;
using Unity.Profiling.LowLevel.Unsafe;
using UnityEngine;

namespace UnityMcpNative.Tools
{
    /// <summary>Reads Unity's figures for the latest frame. One that Unity does not have is null, and never zero.</summary>
    internal static class ProfilerCounters
    {
        private const int MaxCounters = 100;
        private const int MaxNameChars = 100;

        /// <summary>A recorder's first sample may cover only a part of a frame.</summary>
        private const int Samples = 2;

        [ToolAction(typeof(ManageProfiler), "get_counters", ReadOnly = true)]
        public static async Task<SuccessResponse> GetCounters(
            [ToolParameter("The counters' category, such as Render, Memory or Physics.")] string category,
            PageParameters paging,
            [ToolParameter("The names of counters or markers. By default, all of the category's counters.")] string[]? counters = null)
        {
            Dictionary<string, (ProfilerRecorderHandle Handle, bool IsCounter)> known = RequireCategory(category);
            if (counters != null && counters.Any(name => name is null or { Length: 0 or > MaxNameChars }))
                throw Refusals.Invalid($"Each name in counters must have 1 to {MaxNameChars} characters.");

            List<string> names = counters is { Length: > 0 }
                ? counters.Distinct().ToList()
                : known.Where(each => each.Value.IsCounter).Select(each => each.Key).OrderBy(name => name, StringComparer.Ordinal).ToList();
            Page page = Page.Of(names, paging.page_size, paging.cursor, name => name, maxSize: MaxCounters);
            List<string> shown = page.Items.Select(name => (string)name!).ToList();
            JObject data = page.ToData("counters");
            data["counters"] = await Sample(known, shown);
            string advice = shown.Find(name => !known.ContainsKey(name)) is { } absent
                ? $" This Unity has no '{absent}' in that category.{Suggestions.Offer(Suggestions.Nearest(absent, known.Keys))}"
                : "";
            return new SuccessResponse($"Counters: {page.Summary}{advice}", data);
        }

        /// <summary>Waits for a whole frame, and returns each counter's value, validity and unit.</summary>
        public static async Task<JObject> Sample(Dictionary<string, (ProfilerRecorderHandle Handle, bool IsCounter)> known, List<string> names)
        {
            var recorders = new Dictionary<string, ProfilerRecorder>();
            try
            {
                foreach (string name in names.Where(known.ContainsKey))
                    recorders[name] = new ProfilerRecorder(known[name].Handle, Samples, ProfilerRecorderOptions.Default | ProfilerRecorderOptions.StartImmediately);
                await ProfilerWait.Until(() => recorders.Values.All(recorder => !recorder.Valid || recorder.Count >= Samples));

                var values = new JObject();
                names.ForEach(name => AddValue(values, name, recorders.GetValueOrDefault(name)));
                return values;
            }
            finally
            {
                foreach (ProfilerRecorder recorder in recorders.Values)
                    recorder.Dispose();
            }
        }

        [ToolAction(typeof(ManageProfiler), "get_frame_timing", ReadOnly = true)]
        public static async Task<SuccessResponse> GetFrameTiming()
        {
            var timings = new FrameTiming[1];
            bool isAvailable = await ProfilerWait.Until(() =>
            {
                FrameTimingManager.CaptureFrameTimings();
                return FrameTimingManager.GetLatestTimings(1, timings) > 0;
            });
            if (!isAvailable)
                return new SuccessResponse("Unity has no frame timings. They need Frame Timing Stats in the player settings, and a running game. analyze needs no setting.", new { available = false });

            // Unity gives zero for a time that it could not measure.
            static double? Measured(double ms) => ms > 0 ? Math.Round(ms, 3) : (double?)null;
            FrameTiming timing = timings[0];
            return new SuccessResponse("These are the timings of a recent frame.", new JObject
            {
                ["available"] = true,
                ["cpu_frame_time_ms"] = Measured(timing.cpuFrameTime),
                ["gpu_frame_time_ms"] = Measured(timing.gpuFrameTime),
#if UNITY_2022_1_OR_NEWER
                ["cpu_main_thread_frame_time_ms"] = Measured(timing.cpuMainThreadFrameTime),
                ["cpu_main_thread_present_wait_time_ms"] = Math.Round(timing.cpuMainThreadPresentWaitTime, 3),
                ["cpu_render_thread_frame_time_ms"] = Measured(timing.cpuRenderThreadFrameTime),
#endif
                ["sync_interval"] = timing.syncInterval,
            });
        }

        /// <summary>Two categories can each have a counter of one name, so a name is looked up only within its category.</summary>
        public static Dictionary<string, (ProfilerRecorderHandle Handle, bool IsCounter)> InCategory(string category)
        {
            static string Plain(string name) => string.Concat(name.Where(char.IsLetterOrDigit)).ToLowerInvariant();

            var found = new Dictionary<string, (ProfilerRecorderHandle, bool)>();
            foreach ((ProfilerRecorderHandle handle, ProfilerRecorderDescription description) in ByCategory().Where(each => Plain(each.Key) == Plain(category)).SelectMany(each => each))
                found.TryAdd(description.Name, (handle, description.Flags.HasFlag(MarkerFlags.Counter)));
            return found;
        }

        public static Dictionary<string, (ProfilerRecorderHandle Handle, bool IsCounter)> RequireCategory(string category) =>
            InCategory(category) is { Count: > 0 } found ? found : throw new ToolException(
                "not_found", $"This Unity has no counters in '{Resolver.Shortened(category)}'. Its categories are {string.Join(", ", ByCategory().Select(each => each.Key).Take(MaxCounters))}.");

        private static IEnumerable<IGrouping<string, (ProfilerRecorderHandle Handle, ProfilerRecorderDescription Description)>> ByCategory()
        {
            var handles = new List<ProfilerRecorderHandle>();
            ProfilerRecorderHandle.GetAvailable(handles);
            return handles.Select(handle => (Handle: handle, Description: ProfilerRecorderHandle.GetDescription(handle))).GroupBy(each => each.Description.Category.Name ?? "");
        }

        private static void AddValue(JObject values, string name, ProfilerRecorder recorder)
        {
            bool hasValue = recorder.Valid && recorder.Count > 0;
            values[name] = !hasValue ? JValue.CreateNull()
                : recorder.DataType is ProfilerMarkerDataType.Float or ProfilerMarkerDataType.Double ? new JValue(recorder.LastValueAsDouble)
                : new JValue(recorder.LastValue);
            values[$"{name}_valid"] = hasValue;
            values[$"{name}_unit"] = recorder.Valid ? recorder.UnitType.ToString() : null;
        }
    }
}
