#nullable enable
using System;
using System.Linq;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEditor.TestTools.TestRunner.Api;

namespace UnityMcpNative.TestRuns
{
    /// <summary>Writes what the runner reports into the current run.</summary>
    internal sealed class RunListener : IErrorCallbacks
    {
        private const int MaxFailuresSoFar = 25;
        private const int MaxMessageChars = 300;

        public static long ListeningSinceUnixMs { get; private set; }

        public void RunStarted(ITestAdaptor testsToRun)
        {
            PatchedCode.RemoveForTests();
            Note(run =>
            {
                run.HasStarted = true;
                run.Total = Trees.Tests(testsToRun).Count();
#if !TEST_FRAMEWORK_1_4
                // These versions announce every test, whatever the filter.
                if (run.IsFiltered)
                    run.Total = null;
#endif
            });
        }

        public void TestStarted(ITestAdaptor test) => Note(run =>
        {
            run.HasStarted = true;
            run.CurrentTest = test.IsSuite ? null : test.FullName;
        });

        public void TestFinished(ITestResultAdaptor result) => Note(run =>
        {
            if (result.Test.IsSuite)
                return;
            run.Completed++;
            run.CurrentTest = null;
            if (result.TestStatus == TestStatus.Failed && run.FailuresSoFar.Count < MaxFailuresSoFar)
                run.FailuresSoFar.Add(new JObject { ["full_name"] = TestRecord.Cut(result.FullName, MaxMessageChars), ["message"] = TestRecord.Cut(result.Message, MaxMessageChars) });
        });

        public void RunFinished(ITestResultAdaptor result) => Note(run => run.Verdict = Verdict.Of(result, run));

        public void OnError(string message) => Note(run => run.RunnerError = message);

        /// <summary>A run resumes after a reload, but its callbacks must be registered again.</summary>
        [InitializeOnLoadMethod]
        private static void ResumeListening()
        {
            if (TestRun.Current != null)
                Listen();
        }

        public static void Listen()
        {
            if (ListeningSinceUnixMs != 0)
                return;
            Runner.Use(api => api.RegisterCallbacks(new RunListener()));
            ListeningSinceUnixMs = TestRun.Now;
        }

        /// <summary>The callbacks fire for every run, so any event after the end of our run belongs to another one.</summary>
        private static void Note(Action<TestRun> change)
        {
            if (TestRun.Current is not { Verdict: null, RunnerError: null } run)
                return;
            change(run);
            run.UpdatedUnixMs = TestRun.Now;
            run.Save();
        }
    }
}
