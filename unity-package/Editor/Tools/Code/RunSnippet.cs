#nullable enable
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Reflection;
using System.Threading;
using System.Threading.Tasks;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEditor;

namespace UnityMcpNative.Tools
{
    /// <summary>
    /// The main thread's half of <c>execute_code</c>. The server compiles the snippet and calls this command.
    /// Clients cannot call it directly.
    /// </summary>
    [McpForUnityTool("execute_code.run", Description = "Runs a snippet that the server has compiled.", Listed = false, RunsCode = true)]
    internal static class RunSnippet
    {
        private const string SourceName = "snippet";
        private const string UndoName = "Execute Code";
        private const int MaxLogLines = 100;
        private const int MaxLogChars = 1000;
        private const int MaxExceptionChars = 4000;

        /// <summary>An assembly stays loaded until the next reload, so each is loaded only once.</summary>
        private static readonly Dictionary<string, MethodInfo> Loaded = new Dictionary<string, MethodInfo>();

        public sealed class Parameters
        {
            [ToolParameter("The assembly's name, which follows from its content")]
            public string name { get; set; } = "";

            [ToolParameter("The assembly, in base64")]
            public string assembly { get; set; } = "";

            [ToolParameter("Its symbols, in base64")]
            public string symbols { get; set; } = "";

            [ToolParameter("How long it may run")]
            public int timeout_seconds { get; set; }
        }

        public static object HandleCommand(Parameters args)
        {
            // These checks come before the try block, where their errors would be blamed on the snippet.
            OutsideChanges.RequireOpenPrefabUnchanged();
            if (!Loaded.TryGetValue(args.name, out MethodInfo? snippet))
                Loaded[args.name] = snippet = Load(Convert.FromBase64String(args.assembly), Convert.FromBase64String(args.symbols));
            RequireNoUnityClass(snippet.DeclaringType!.Assembly);

            var (data, watchdog) = (new JObject { ["logs"] = new JArray() }, Watchdog.Start(snippet.DeclaringType.Assembly, args.timeout_seconds));
            var reply = new SuccessResponse("The snippet ran.", data);
            Task<object?>? rest = null;
            int undoGroup = 0;
            using LogListener listener = CollectLogs(data);
            try
            {
                // The transaction's notes are discarded. They describe changes that were registered with it,
                // and a snippet registers none.
                Transaction.Run(UndoName, _ =>
                {
                    undoGroup = Undo.GetCurrentGroup();
                    watchdog.Watch(() =>
                    {
                        object? value = snippet.Invoke(null, null);
                        if (snippet.ReturnType == typeof(object))
                            AddResult(data, value);
                        else if (value is Task<object?> { IsCompleted: true } done)
                            AddResult(data, done.GetAwaiter().GetResult());
                        else
                            rest = (Task<object?>)value!;
                    });
                    return reply;
                });
            }
            catch (Exception failure) when (failure is not ThreadAbortException)
            {
                watchdog.End();
                throw Explain(Answers.CauseOf(failure), data, isRolledBack: true);
            }

            if (rest != null)
                return AwaitRest(rest, watchdog, undoGroup, data, reply);
            watchdog.End();
            return reply;
        }

        /// <summary>Returns the line number of the innermost stack frame that belongs to the snippet.</summary>
        public static int? LineIn(IEnumerable<StackFrame?> frames) => frames
            .FirstOrDefault(frame => frame?.GetFileName()?.EndsWith(SourceName, StringComparison.Ordinal) == true)?.GetFileLineNumber();

        public static Assembly LoadAssembly(byte[] image, byte[] symbols) =>
#if UNITY_6000_5_OR_NEWER
            UnityEngine.Assemblies.CurrentAssemblies.LoadFromBytes(image, symbols);
#else
            Assembly.Load(image, symbols);
#endif

        /// <summary>Other calls and the user can act while the snippet waits. Each of them starts an undo group, and their changes must stay.</summary>
        private static async Task<object> AwaitRest(Task<object?> rest, Watchdog watchdog, int firstUndoGroup, JObject data, SuccessResponse reply)
        {
            int lastUndoGroup = Undo.GetCurrentGroup();
            using LogListener listener = CollectLogs(data);
            using var timer = new CancellationTokenSource();
            await Task.WhenAny(rest, Task.Delay(watchdog.TimeLeft, timer.Token));
            timer.Cancel();
            bool wasAlone = Undo.GetCurrentGroup() == lastUndoGroup;
            try
            {
                watchdog.Watch(() => AddResult(data, rest.IsCompleted ? rest.GetAwaiter().GetResult() : throw watchdog.StopForTime()));
                Undo.FlushUndoRecordObjects();
                if (wasAlone)
                    Undo.CollapseUndoOperations(firstUndoGroup);
                return reply;
            }
            catch (Exception failure) when (failure is not ThreadAbortException)
            {
                Undo.FlushUndoRecordObjects();
                if (wasAlone)
                    Undo.RevertAllDownToGroup(firstUndoGroup);
                throw Explain(Answers.CauseOf(failure), data, isRolledBack: wasAlone);
            }
            finally
            {
                watchdog.End();
            }
        }

        private static LogListener CollectLogs(JObject data) => new LogListener((message, type) =>
        {
            var logs = (JArray)data["logs"]!;
            if (logs.Count < MaxLogLines)
                logs.Add(new JObject { ["type"] = type.ToString(), ["message"] = Texts.Shortened(message, MaxLogChars) });
            else
                data["logs_omitted"] = data.Value<int>("logs_omitted") + 1;
        });

        /// <summary>An object of such a class would be saved as a missing script.</summary>
        private static void RequireNoUnityClass(Assembly snippet)
        {
            if (!EditorApplication.isPlaying && Array.Find(snippet.GetTypes(), typeof(UnityEngine.Object).IsAssignableFrom) is { } declared)
                throw new ToolException("invalid_argument", $"The snippet was not run, because Unity cannot save its class {declared.Name}, which has no script file. Put the class in a script.");
        }

        private static MethodInfo Load(byte[] image, byte[] symbols)
        {
            Assembly assembly = LoadAssembly(image, symbols);
            Type hooks = assembly.GetType("McpSnippets.__Watchdog", throwOnError: true)!;
            hooks.GetField("Hook")!.SetValue(null, new Action(() => Watchdog.Check(assembly)));
            hooks.GetField("SaveHook")!.SetValue(null, new Action<object?>(RequireNoSaveConflict));
            return assembly.GetType("McpSnippets.__Snippet", throwOnError: true)!.GetMethod("Run")!;
        }

        /// <summary>The snippet calls this with the asset, the GUID or the importer's path that it is about to save.</summary>
        private static void RequireNoSaveConflict(object? saved)
        {
            string file = saved switch
            {
                UnityEngine.Object asset when asset != null => FileStamps.FileOf(asset),
                string path when AssetImporter.GetAtPath(path) is { } importer && importer != null => FileStamps.FileOf(importer),

                // The type's namespace differs between Unity versions.
                ValueType guid when guid.GetType().Name == "GUID" => AssetDatabase.GUIDToAssetPath(guid.ToString()),
                _ => "",
            };
            if (file.Length > 0 && !FileStamps.TryBeginSave(file))
            {
                string reason = $"saving '{file}' could overwrite another program's change. Call refresh_unity to load the file and drop the Editor's changes to it, and then call again";
                throw new SnippetStoppedException("asset_conflict", reason, LineIn(new StackTrace(fNeedFileInfo: true).GetFrames() ?? Array.Empty<StackFrame>()));
            }
        }

        /// <summary>Serializes the result now and not with the reply, because a lazy query runs only when it is read.</summary>
        private static void AddResult(JObject data, object? value)
        {
            (string json, string? truncated) = ReplyWriter.Write(value, isLean: false);
            if (truncated != null)
                data["result_truncated"] = truncated;
            data["result"] = new JRaw(json);
        }

        private static ToolException Explain(Exception cause, JObject data, bool isRolledBack)
        {
            int? line = cause is SnippetStoppedException stop ? stop.Line : LineIn(new StackTrace(cause, fNeedFileInfo: true).GetFrames() ?? Array.Empty<StackFrame>());
            data.Remove("result");
            data["exception"] = cause.GetType().Name;
            data["line"] = line;
            data["stack_trace"] = Texts.Shortened(cause.StackTrace, MaxExceptionChars);
            string place = line is null ? "" : $" at line {line}";
            string changes = isRolledBack
                ? "What it had recorded with Undo was taken back; its other changes stay."
                : "Something else was done in the Editor while it waited, so none of its changes were taken back.";
            return cause is SnippetStoppedException stopped
                ? new ToolException(stopped.Code, $"The snippet was stopped{place}, because {stopped.Message}. {changes}", data)
                : new ToolException("snippet_threw", $"The snippet threw {cause.GetType().Name}{place}: {Texts.Shortened(cause.Message, MaxExceptionChars).TrimEnd('.')}. {changes}", data);
        }
    }
}
