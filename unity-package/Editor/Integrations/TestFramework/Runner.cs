#nullable enable
using System;
using UnityEditor;
using UnityEditor.TestTools.TestRunner.Api;
using UnityEngine;

namespace UnityMcpNative.TestRuns
{
    internal enum Mode { EditMode, PlayMode }

    /// <summary>Wraps the Test Framework's runner, and hides the differences between its versions.</summary>
    internal static class Runner
    {
        private static readonly Func<bool>? IsRunActive = UnityInternals.IsTestRunActive(typeof(TestRunnerApi));

        /// <summary>
        /// Whether any test run is in progress, whoever started it. It is null if this version of the Test
        /// Framework does not report that.
        /// </summary>
        public static bool? IsActive => IsRunActive?.Invoke();

        public static TestMode ToTestMode(this Mode mode) => mode == Mode.PlayMode ? TestMode.PlayMode : TestMode.EditMode;

        /// <summary>Creates a temporary instance. An instance holds no state, and kept ones would pile up across reloads.</summary>
        public static void Use(Action<TestRunnerApi> use)
        {
            TestRunnerApi api = ScriptableObject.CreateInstance<TestRunnerApi>();
            try
            {
                use(api);
            }
            finally
            {
                UnityEngine.Object.DestroyImmediate(api);
            }
        }

        public static void Stop(TestRun run)
        {
#if TEST_FRAMEWORK_1_4
            if (TestRunnerApi.CancelTestRun(run.RunnerId))
                return;
#endif
            if (run.Mode == Mode.PlayMode)
                EditorApplication.isPlaying = false;
        }

        [InitializeOnLoadMethod]
        private static void ReportActivity() => (TestActivity.AskRunner, TestActivity.ListenToRunner) = (IsRunActive, RunListener.Listen);
    }
}
