#nullable enable
using System;
using System.Linq;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEditor.PackageManager;
using UnityEditorInternal;
using UnityEngine;

namespace UnityMcpNative
{
    /// <summary>Starts and stops the server, and attaches each new script domain to the running server.</summary>
    internal static class ServerControl
    {
        private const string PackageName = "dev.unitymcp.native";
        private const string DesiredStateKey = "UnityMcp.Wish";

        private static Attachment? attachment;
        private static bool isExitWanted;
        private static bool hasLoaded;

        private enum DesiredState
        {
            Undecided,
            Running,
            Stopped,
        }

        public static bool IsRunning => attachment != null;

        /// <summary>The reason why the last start failed. It is cleared when the server starts or the user stops it.</summary>
        public static string? StartFailure { get; private set; }

        /// <summary>Whether the user wants the server to run in this Editor session. The value survives reloads.</summary>
        private static DesiredState Desired
        {
            get => (DesiredState)SessionState.GetInt(DesiredStateKey, (int)DesiredState.Undecided);
            set => SessionState.SetInt(DesiredStateKey, (int)value);
        }

        public static void Start()
        {
            Desired = DesiredState.Running;
            if (TryResume() is { } failure)
                ConsoleNotices.Fail(failure);
        }

        /// <summary>
        /// For a script that asks for the server, which may run before <see cref="OnLoad"/>. It does only what that would do,
        /// and returns whether the server runs. Any thread may call it.
        /// </summary>
        public static bool StartIfWanted()
        {
            if (!hasLoaded && InternalEditorUtility.CurrentThreadIsMainThread() && EditorProcess.MayServe)
                TryResume();
            return IsRunning;
        }

        public static void Stop()
        {
            (Desired, StartFailure) = (DesiredState.Stopped, null);
            Shutdown();
        }

        /// <summary>Has the Editor exit once the running step is answered, and before any other step can change something.</summary>
        public static void ExitAfterReply() => isExitWanted = true;

        public static void ExitIfWanted()
        {
            if (!isExitWanted)
                return;

            // Stopping first sends the reply, and shows that this was no crash, whichever events Unity raises on exit.
            isExitWanted = false;
            Stop();
            EditorApplication.Exit(0);
        }

        [InitializeOnLoadMethod]
        private static void OnLoad()
        {
            _ = ProjectFolders.Root;
            hasLoaded = true;
            if (!EditorProcess.MayServe)
                return;

            AssemblyReloadEvents.beforeAssemblyReload += () => Guarded(Detach);
            EditorApplication.quitting += Shutdown;
            Events.registeringPackages += OnPackagesChanging;

            // Unity may not have registered the package yet while it loads, so only a second failure is reported.
            if (TryResume() is null)
                ConsoleNotices.IfNew(nameof(Start), "", ConsoleNotices.Fail);
            else
                EditorApplication.update += RetryOnce;
        }

        private static void RetryOnce()
        {
            EditorApplication.update -= RetryOnce;
            string? failure = TryResume();
            ConsoleNotices.IfNew(nameof(Start), failure ?? "", ConsoleNotices.Fail);

            // Otherwise the server from before the reload would accept calls that nothing can run.
            if (failure != null)
                Shutdown();
        }

        /// <summary>Returns the failure's message, or null on success.</summary>
        private static string? TryResume()
        {
            try
            {
                if (Desired == DesiredState.Undecided)
                    Desired = Application.isBatchMode || LoadedLibrary.Get().Settings().Value<bool>("auto_start") ? DesiredState.Running : DesiredState.Stopped;
                if (Desired == DesiredState.Running && attachment is null)
                    Attach(LoadedLibrary.Get());
                return StartFailure = null;
            }
            catch (Exception failure)
            {
                return StartFailure = "The server cannot start. " + ConsoleNotices.Describe(failure);
            }
        }

        private static void Attach(NativeServer server)
        {
            // This is the reply after a reload, and recognising it spares the reload a JSON parser.
            string reply = server.Start(LoadedLibrary.CliPath);
            if (reply.EndsWith(",\"is_new\":false,\"notices\":[]}", StringComparison.Ordinal))
                attachment = new Attachment(server, isNewServer: false);
            else
                AttachWithNotices(server, Json.ParseOwn(reply));
        }

        private static void AttachWithNotices(NativeServer server, JToken started)
        {
            attachment = new Attachment(server, started.Value<bool>("is_new"));
            foreach (JToken notice in started["notices"] ?? new JArray())
                ConsoleNotices.Warn(notice.ToString());
        }

        private static void Detach()
        {
            Attachment? leaving = attachment;
            attachment = null;
            leaving?.End();
        }

        private static void Shutdown()
        {
            Guarded(Detach);
            Guarded(LoadedLibrary.Shutdown);
        }

        /// <summary>
        /// Stops the server when this package is removed. Its scripts never run again, but the library's
        /// threads would keep running.
        /// </summary>
        private static void OnPackagesChanging(PackageRegistrationEventArgs change)
        {
            if (change.removed.Any(package => package.name == PackageName))
                Shutdown();
        }

        /// <summary>Catches every exception, because Unity skips an event's remaining subscribers when one throws.</summary>
        private static void Guarded(Action action)
        {
            try
            {
                action();
            }
            catch (Exception failure)
            {
                ConsoleNotices.Fail(ConsoleNotices.Describe(failure));
            }
        }
    }
}
