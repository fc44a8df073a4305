#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Threading;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEngine;

namespace UnityMcpNative.Tools
{
    /// <summary>Holds the traces of <c>trace_method</c>, gives patches the hooks that fill them, and lets the server read them.</summary>
    [McpForUnityTool("hot_reload.traces", Description = "Returns the calls that traces have recorded.", Listed = false, ReadOnly = true)]
    internal static class Traces
    {
        /// <summary>Other threads read it, so it is replaced and never changed.</summary>
        private static volatile Dictionary<string, MethodTrace> byId = new Dictionary<string, MethodTrace>();
        private static volatile int lastFrame;
        private static Thread? mainThread;

        public sealed class Parameters
        {
            [ToolParameter("The trace's id. Without it, all traces are read", Required = false)]
            public string? trace { get; set; }

            [ToolParameter("Return the calls after the one with this number, and not the latest", Required = false)]
            public long? since { get; set; }

            [ToolParameter("The most calls to return for each trace", Required = false)]
            public int count { get; set; } = 50;
        }

        public static object HandleCommand(Parameters args)
        {
            var traces = new JArray(byId.Where(pair => args.trace is null || pair.Key == args.trace).Select(pair => pair.Value.Read(pair.Key, args.since, args.count)));
            return new SuccessResponse($"Traces: {traces.Count}.", new JObject { ["traces"] = traces });
        }

        public static void Connect(Assembly patch)
        {
            Type? hooks = patch.GetType("McpPatches.__Trace");
            hooks?.GetField("Enter")!.SetValue(null, new Func<string, object?, object?[], object?>(Enter));
            hooks?.GetField("Leave")!.SetValue(null, new Action<object?, object?, Exception?>(Leave));
        }

        /// <summary>Starts the traces that these redirections name, keeps the calls of those that run already, and drops the rest.</summary>
        public static void KeepOnly(IEnumerable<Redirection> redirections)
        {
            (mainThread, lastFrame) = (Thread.CurrentThread, Time.frameCount);
            byId = redirections.Where(it => it.TraceId != null).GroupBy(it => it.TraceId!).ToDictionary(
                methods => methods.Key,
                methods => byId.TryGetValue(methods.Key, out MethodTrace? running) ? running : new MethodTrace(methods.First()));
            EditorApplication.update -= OnTick;
            if (byId.Count > 0)
                EditorApplication.update += OnTick;
        }

        private static void OnTick()
        {
            lastFrame = Time.frameCount;
            foreach (MethodTrace trace in byId.Values)
                trace.BeginTick();
        }

        private static MethodTrace.Call? Enter(string id, object? self, object?[] arguments)
        {
            if (!byId.TryGetValue(id, out MethodTrace? trace) || !trace.TryAdmit())
                return null;

            Thread thread = Thread.CurrentThread;
            bool isMain = thread == mainThread;
            string threadName = isMain ? "main" : $"{Texts.Shortened(thread.Name ?? "worker", 100)} ({thread.ManagedThreadId})";
            return trace.Begin(isMain ? CurrentFrame() : lastFrame, threadName, self, arguments, isMain);
        }

        private static void Leave(object? call, object? result, Exception? failure) =>
            (call as MethodTrace.Call)?.End(result, failure, Thread.CurrentThread == mainThread);

        private static int CurrentFrame()
        {
            try
            {
                return lastFrame = Time.frameCount;
            }
            catch (UnityException)
            {
                // Unity forbids its API while it serializes an object or runs a script's constructor.
                return lastFrame;
            }
        }
    }
}
