#nullable enable
using System;
using System.Linq;
using System.Threading;
using UnityEditor;
using UnityEditor.Compilation;
using UnityEngine;

namespace UnityMcpNative
{
    /// <summary>Passes logs and compiler messages to the server as they arrive, so that a reload cannot lose them.</summary>
    internal sealed class Reporter
    {
        private const int MaxChars = 8000;

        private readonly NativeServer server;
        private bool isCompilingForPlayer;

        /// <param name="server">Receives the reports.</param>
        /// <param name="isNewServer">Whether the server has received nothing from this Editor session yet.</param>
        public Reporter(NativeServer server, bool isNewServer)
        {
            this.server = server;
            IgnoringErrors(() => ConsoleHistory.ReadMissed(isNewServer, OnLog));
            Application.logMessageReceivedThreaded += OnLog;
            CompilationPipeline.compilationStarted += OnCompileStarted;
            CompilationPipeline.assemblyCompilationFinished += OnAssemblyCompiled;
            CompilationPipeline.compilationFinished += OnCompileFinished;
        }

        public void End()
        {
            Application.logMessageReceivedThreaded -= OnLog;
            CompilationPipeline.compilationStarted -= OnCompileStarted;
            CompilationPipeline.assemblyCompilationFinished -= OnAssemblyCompiled;
            CompilationPipeline.compilationFinished -= OnCompileFinished;
            IgnoringErrors(ConsoleHistory.MarkAllAsRead);
        }

        private static JsonText Event(string name) => new JsonText().Add("event", name);

        private static string Describe(CompilerMessage message) =>
            new JsonText().Add("text", Shortened(message.message)).Add("severity", message.type.ToString().ToLowerInvariant()).ToString();

        private static string Shortened(string? text) => Texts.Shortened(text, MaxChars);

        /// <summary>Ignores exceptions. One would stop Unity's other subscribers, and logging it would call this class again.</summary>
        private static void IgnoringErrors(Action action)
        {
            try
            {
                action();
            }
            catch (Exception failure) when (failure is not ThreadAbortException)
            {
                // Only this one report is lost.
            }
        }

        /// <summary>Unity calls this on any thread.</summary>
        private void OnLog(string message, string stackTrace, LogType type) => IgnoringErrors(() => server.Report(
            Event("logged").Add("type", type.ToString()).Add("message", Shortened(message)).Add("stack_trace", Shortened(stackTrace))));

        private void OnCompileStarted(object build)
        {
            IgnoringErrors(() => isCompilingForPlayer = UnityInternals.IsForPlayer(build));
            ReportCompile(() => Event("compile_started"));
        }

        private void OnCompileFinished(object build) => ReportCompile(() => Event("compile_finished"));

        private void OnAssemblyCompiled(string assembly, CompilerMessage[] messages) =>
            ReportCompile(() => Event("assembly_compiled").Add("assembly", assembly).AddJson("messages", $"[{string.Join(",", messages.Select(Describe))}]"));

        /// <summary>Skips the events of a compile for a player, which a build of Addressables also makes.</summary>
        private void ReportCompile(Func<JsonText> report) => IgnoringErrors(() =>
        {
            if (!BuildPipeline.isBuildingPlayer && !isCompilingForPlayer)
                server.Report(report());
        });
    }
}
