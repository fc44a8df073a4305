#nullable enable
using System;
using System.Linq;
using Newtonsoft.Json.Linq;
using UnityEditor;

namespace UnityMcpNative
{
    /// <summary>Tells whether tests are running, whoever started them. The server itself knows only the runs that run_tests began.</summary>
    internal static class TestActivity
    {
        /// <summary>Asking the runner allocates, so an idle Editor does not do it at every tick.</summary>
        private const double SecondsBetweenChecks = 0.25;

        private static double nextCheck;

        /// <summary>The Test Framework's integration sets this, if the project has that package.</summary>
        public static Func<bool>? AskRunner { get; set; }

        /// <summary>Makes the runner report the start of each run in this domain. The integration sets this too.</summary>
        public static Action? ListenToRunner { get; set; }

        public static bool IsRunning
        {
            get
            {
                if (AskRunner == null || EditorApplication.timeSinceStartup < nextCheck)
                    return false;
                if (AskRunner())
                    return true;
                nextCheck = EditorApplication.timeSinceStartup + SecondsBetweenChecks;
                return false;
            }
        }

        /// <summary>Makes the next check ask the runner. Call it after a step, which may have started a run.</summary>
        public static void Invalidate() => nextCheck = 0;

        /// <summary>Refuses a built-in tool's change, because the runner has swapped the user's scenes for its own and undoes every recorded change.</summary>
        public static void RequireNoneFor(Command command, JObject arguments)
        {
            bool isUrgent = arguments["action"] is JValue { Value: string action } && command.UrgentActions.Contains(action);
            if (command is { IsBuiltIn: true, Kind: CommandKind.Tool, RunsCode: false } && command.MayChange(arguments) && !isUrgent && AskRunner?.Invoke() == true)
                throw new TestsRunningException(command.Name);
        }

        private sealed class TestsRunningException : Exception, IDeliberateFailure
        {
            public TestsRunningException(string tool)
                : base($"'{tool}' was not run: the Test Runner is busy with a run, and Unity discards changes made meanwhile. Call wait_for, and then try again.") { }

            public string Code => "tests_running";
            public object? Details => new { reason = Code };
        }
    }
}
