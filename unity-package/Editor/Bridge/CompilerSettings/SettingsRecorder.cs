#nullable enable
using System;
using System.IO;
using System.Text;
using UnityEditor;
using UnityEditor.Compilation;

namespace UnityMcpNative
{
    /// <summary>
    /// Saves the settings that the server needs to run Unity's compiler without an Editor. The slow part runs while Unity waits
    /// for its own compiler, and nothing runs during a reload.
    /// </summary>
    internal static class SettingsRecorder
    {
        private const string StageKey = "UnityMcp.CompilerSettings";
        private const string FailureField = "\"has_failed\":true,";

        /// <summary>The time at which the running compile began. It becomes null once that compile's settings are saved.</summary>
        private static DateTime? unsavedCompileStart;

        private enum Stage
        {
            NeverSaved,
            Compiling,
            AwaitingResult,
            Settled,
        }

        private static Stage Current
        {
            get => (Stage)SessionState.GetInt(StageKey, (int)Stage.NeverSaved);
            set => SessionState.SetInt(StageKey, (int)value);
        }

        private static string LatestFile => Path.Combine(ProjectFolders.Library, "UnityMcp", "compiler-settings.json");

        private static string LastGoodFile => Path.Combine(ProjectFolders.Library, "UnityMcp", "last-good-compile.json");

        [InitializeOnLoadMethod]
        private static void OnLoad()
        {
            if (!EditorProcess.MayServe)
                return;

            CompilationPipeline.compilationStarted += _ => Guarded(OnCompileStarted);
            CompilationPipeline.assemblyCompilationFinished += (output, _) => Guarded(() => IgnoreIfForPlayer(output));
            CompilationPipeline.compilationFinished += _ => Guarded(OnCompileFinished);
            if (Current is Stage.NeverSaved or Stage.AwaitingResult)
                EditorApplication.update += SettleOnceIdle;
        }

        private static void OnCompileStarted()
        {
            if (BuildPipeline.isBuildingPlayer)
                return;

            unsavedCompileStart = DateTime.UtcNow;
            Current = Stage.Compiling;
#if UNITY_2022_2_OR_NEWER
            SaveRunningCompile();
#else
            // These releases start their compiler only after this event, so saving now would delay it.
            EditorApplication.update -= SaveOnNextTick;
            EditorApplication.update += SaveOnNextTick;
#endif
        }

#if !UNITY_2022_2_OR_NEWER
        private static void SaveOnNextTick()
        {
            EditorApplication.update -= SaveOnNextTick;
            Guarded(SaveRunningCompile);
        }
#endif

        private static void SaveRunningCompile()
        {
            if (Current != Stage.Compiling || unsavedCompileStart is not { } start)
                return;

            unsavedCompileStart = null;
            SaveLatest(new SettingsSnapshot(start, definitionsReadAt: start));
        }

        /// <summary>Player scripts can also be compiled outside a build. Such a compile says nothing about the Editor's assemblies.</summary>
        private static void IgnoreIfForPlayer(string output)
        {
            if (Current == Stage.Compiling && Path.GetFileName(Path.GetDirectoryName(output)) != "ScriptAssemblies")
                Current = Stage.Settled;
        }

        private static void OnCompileFinished()
        {
            if (Current != Stage.Compiling || BuildPipeline.isBuildingPlayer)
                return;

            // The Editor does not tick during a blocking compile, so the settings may not be saved yet.
            SaveRunningCompile();
            Current = Stage.AwaitingResult;
            EditorApplication.update -= SettleOnceIdle;
            EditorApplication.update += SettleOnceIdle;
        }

        /// <summary>Waits for an idle tick, because Unity only then knows whether the compile failed.</summary>
        private static void SettleOnceIdle()
        {
            if (EditorApplication.isCompiling || EditorApplication.isUpdating)
                return;

            EditorApplication.update -= SettleOnceIdle;
            Guarded(() =>
            {
                // The compile that loaded this package ran before the package could listen. It began at some
                // time after the Editor started.
                if (Current == Stage.NeverSaved)
                    SaveLatest(new SettingsSnapshot(DateTime.UtcNow.AddSeconds(-EditorApplication.timeSinceStartup), definitionsReadAt: DateTime.UtcNow));
                if (Current is Stage.NeverSaved or Stage.AwaitingResult)
                    SaveCompileResult();
                Current = Stage.Settled;
            });
        }

        private static void SaveLatest(SettingsSnapshot snapshot)
        {
            try
            {
                AtomicFile.WriteText(LatestFile, snapshot.WriteTo);
            }
            catch (Exception) when (File.Exists(LatestFile))
            {
                // Having no settings is better than having old ones.
                File.Delete(LatestFile);
                throw;
            }
        }

        private static void SaveCompileResult()
        {
            // The user may have cleared the folder since the compile began.
            if (!File.Exists(LatestFile))
                return;

            if (EditorUtility.scriptCompilationFailed)
            {
                // The file holds one object, so the field is inserted after its first brace. Parsing the file
                // would stall the Editor.
                string latest = File.ReadAllText(LatestFile);
                if (!latest.StartsWith("{" + FailureField, StringComparison.Ordinal))
                    AtomicFile.Write(LatestFile, Encoding.UTF8.GetBytes(latest.Insert(1, FailureField)));
                return;
            }

            AtomicFile.Write(LastGoodFile, WriteLastGood);
        }

        /// <summary>This runs on the first tick after each compile, so it uses no JSON library and copies the settings as bytes.</summary>
        private static void WriteLastGood(Stream file)
        {
            var outputs = new JsonText();
            foreach (FileInfo output in new DirectoryInfo(Path.Combine(ProjectFolders.Library, "ScriptAssemblies")).GetFiles("*.dll"))
                outputs.Add(output.Name, SettingsSnapshot.StampOf(output));

            byte[] head = Encoding.UTF8.GetBytes("{\"outputs\":" + outputs + ",\"settings\":");
            file.Write(head, 0, head.Length);
            using (FileStream settings = File.OpenRead(LatestFile))
                settings.CopyTo(file);
            file.WriteByte((byte)'}');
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
                Current = Stage.Settled;
                ConsoleNotices.IfNew(nameof(SettingsRecorder), $"The compiler's settings cannot be saved for check_scripts. {failure.Message}", ConsoleNotices.Warn);
            }
        }
    }
}
