#nullable enable
using System;
using System.Linq;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEditor.Compilation;
using UnityEditor.SceneManagement;

namespace UnityMcpNative
{
    /// <summary>Runs the operations that the server's own tools need on the main thread. Each returns its result, or what prevented it.</summary>
    internal static class BridgeOperations
    {
        public static object Run(string name, JObject arguments) => name switch
        {
            "refresh" => Refresh(arguments),
            "begin_batch" => AtomicBatch.Begin(),
            "end_batch" => AtomicBatch.End(arguments.Value<bool>("commit")),
            "open_work" => OpenWork(arguments.Value<bool>("hold")),
            "read_again" => new JArray(SceneReloads.ReadAgain(arguments["paths"]!.Select(path => (string)path!))),
            "frame" => new JObject { ["frame_count"] = UnityEngine.Time.frameCount, ["is_playing"] = EditorApplication.isPlaying, ["is_paused"] = EditorApplication.isPaused },
            "layer_number" => UnityEngine.LayerMask.NameToLayer(arguments.Value<string>("name")!),
            "compile_target" => CompileTarget.Describe(),
            "unsaved_objects" => UnsavedObjects.Describe(arguments.Value<bool>("with_all_assets")),
            "clear_console" => ClearConsole(),
            _ => throw new ArgumentException($"There is no bridge operation '{name}'.", nameof(name)),
        };

        /// <summary>With <paramref name="hold"/>, the pump then stays in this tick while the server changes files.</summary>
        private static JObject OpenWork(bool hold)
        {
            var stage = PrefabStageUtility.GetCurrentPrefabStage();
            var work = new JObject
            {
                ["unsaved"] = new JArray(OpenScenes.Unsaved.Concat(UnsavedAssets.Paths()).Concat(UnityInternals.UnappliedInSpriteEditor())),
                ["loaded_scenes"] = new JArray(OpenScenes.Loaded.Select(OpenScenes.Label)),
                ["prefab"] = stage == null ? null : stage.assetPath,
                ["is_playing"] = EditorApplication.isPlayingOrWillChangePlaymode,
            };
            if (hold)
                AtomicBatch.Begin();
            return work;
        }

        private static object Refresh(JObject how)
        {
            // A refresh ends the hold for a change of files in the same tick, so that Unity's own refresh cannot come first.
            AtomicBatch.End(commit: true);
            if (how.Value<bool>("unless_playing") && EditorApplication.isPlayingOrWillChangePlaymode)
                return false;

            ImportAssetOptions options = how.Value<bool>("force_import") ? ImportAssetOptions.ForceUpdate : ImportAssetOptions.Default;
            if (SceneReloads.TryImport(() => AssetDatabase.Refresh(options)) is { } conflict)
                return new JObject { ["scene_conflict"] = conflict };

            // Requesting a compile would cancel one that is already running.
            if (how.Value<bool>("force_compile") && !EditorApplication.isCompiling)
                CompilationPipeline.RequestScriptCompilation();
            return true;
        }

        private static bool ClearConsole()
        {
            UnityInternals.LogEntries.Clear?.Invoke();
            return UnityInternals.LogEntries.Clear != null;
        }
    }
}
