#nullable enable
using System;
using Newtonsoft.Json.Linq;
using UnityEditor;

namespace UnityMcpNative.TestRuns
{
    /// <summary>The run that a job follows. It is kept in SessionState, which survives reloads and which game code cannot reach.</summary>
    internal sealed class TestRun
    {
        private const string Key = "UnityMcpNative.TestRun";

        public static TestRun? Current { get; private set; } = SessionState.GetString(Key, "") is { Length: > 0 } saved ? Json.Read<TestRun>(saved) : null;

        public static long Now => DateTimeOffset.UtcNow.ToUnixTimeMilliseconds();

        public string JobId { get; set; } = "";
        public string RunnerId { get; set; } = "";
        public Mode Mode { get; set; }
        public bool IsFiltered { get; set; }
        public string[] TestNames { get; set; } = Array.Empty<string>();
        public long UpdatedUnixMs { get; set; }
        public bool HasStarted { get; set; }
        public int? Total { get; set; }
        public int Completed { get; set; }
        public string? CurrentTest { get; set; }
        public JArray FailuresSoFar { get; set; } = new JArray();

        /// <summary>The time at which the runner was first seen idle without having reported a result.</summary>
        public long? IdleSinceUnixMs { get; set; }

        public string? RunnerError { get; set; }
        public Verdict? Verdict { get; set; }

        public static void Forget()
        {
            Current = null;
            SessionState.EraseString(Key);
        }

        public void Save()
        {
            Current = this;
            SessionState.SetString(Key, Json.Write(this));
        }
    }
}
