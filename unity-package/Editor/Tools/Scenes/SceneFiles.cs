#nullable enable
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine.SceneManagement;

namespace UnityMcpNative.Tools
{
    /// <summary>Opens, saves and closes scenes. Unity would drop unsaved changes or show a dialog, so every check comes first.</summary>
    internal static class SceneFiles
    {
        [ToolAction(typeof(ManageScene), "create")]
        public static SuccessResponse Create(
            string? name = null,
            string? path = null,
            [ToolParameter("Keep the other scenes open.")] bool additive = false,
            [ToolParameter("Use empty, default, 3d_basic or 2d_basic.", Listed = false)] string? template = null,
            [ToolParameter("Needed to close a changed scene.")] UnsavedChanges? unsaved = null)
        {
            RequireMayOpen();
            string file = ScenePaths.ForNew(name, path);
            Func<NewSceneMode, Scene> make = SceneTemplates.Named(template);
            if (additive && unsaved != null)
                throw new ToolException("invalid_argument", "An additive scene closes no other, so 'unsaved' does not apply. Leave it out.");
            if (AssetFiles.IsOnDisk(file) || SceneManager.GetSceneByPath(file).IsValid())
                throw new ToolException("already_exists", $"{file} exists. Load it, or choose another name.");
            if (additive && OpenScenes.All.Exists(open => string.IsNullOrEmpty(open.path)))
                throw new ToolException("untitled_scene", "Unity cannot add a new scene while an untitled one is open. Save that scene under a name, or leave additive out.");

            string outcome = SaveOrDiscard(additive ? new List<Scene>() : OpenScenes.Loaded, unsaved, () => MakeFolderOf(file));
            Scene scene = make(additive ? NewSceneMode.Additive : NewSceneMode.Single);
            Write(scene, file);
            return new SuccessResponse($"Created {scene.path}.{outcome} Undo does not take this back.", SceneList.Show(scene));
        }

        [ToolAction(typeof(ManageScene), "load")]
        public static SuccessResponse Load(
            SceneChoice choice,
            [ToolParameter("Load by build index.", Listed = false)] int? build_index = null,
            bool additive = false,
            UnsavedChanges? unsaved = null)
        {
            RequireMayOpen();
            string file = ScenePaths.Existing(choice, build_index);
            Scene open = SceneManager.GetSceneByPath(file);
            if (additive && open.isLoaded && !SceneStamps.HasChangedOnDisk(open) && !(open.isDirty && unsaved != null))
                return new SuccessResponse($"{open.path} is loaded already.", SceneList.Show(open));

            string outcome = SaveOrDiscard(OpenScenes.Loaded.FindAll(scene => !additive || scene == open), unsaved);

            // A later refresh would prompt for a scene that was opened before its file was imported.
            if (open.isLoaded && (additive || SceneStamps.HasChangedOnDisk(open)))
                Reload(open);
            else if (!open.isLoaded)
                AssetDatabase.ImportAsset(file);

            Scene loaded = SceneManager.GetSceneByPath(file);
            if (!additive || !loaded.isLoaded)
                loaded = Open(file, additive ? OpenSceneMode.Additive : OpenSceneMode.Single);
            return new SuccessResponse($"Loaded {loaded.path}.{outcome}", SceneList.Show(loaded));
        }

        [ToolAction(typeof(ManageScene), "save")]
        public static SuccessResponse Save(
            string? name = null,
            string? path = null,
            string? scene_name = null,
            string? scene_path = null,
            [ToolParameter("Save over another or a newer file.")] bool overwrite = false)
        {
            RequireEditMode();
            Scene scene = SceneList.Named(scene_name, scene_path) ?? SceneManager.GetActiveScene();
            bool isFolderOnly = name == null && path != null && !ScenePaths.IsScene(path);
            string file = name == null && path == null ? scene.path : ScenePaths.ForNew(isFolderOnly ? scene.name : name, path);
            RequireMaySave(scene, file, overwrite);
            string? copy = overwrite ? Backups.Keep(file) : null;
            MakeFolderOf(file);
            Write(scene, file);
            string aside = Hierarchy.PrefabPath is { } prefab ? $" That does not save the open prefab {prefab}: manage_prefabs does." : "";
            return Backups.AddTo(new SuccessResponse($"Saved {scene.path}.{aside}", SceneList.Show(scene)), copy);
        }

        [ToolAction(typeof(ManageScene), "close_scene")]
        public static SuccessResponse Close(
            SceneChoice choice,
            UnsavedChanges? unsaved = null,
            [ToolParameter("Also remove the closed scene.", Listed = false)] bool remove_scene = false)
        {
            RequireEditMode();
            Scene scene = SceneList.Required(choice, "close_scene", mustBeLoaded: false);
            if (!OpenScenes.Loaded.Exists(other => other != scene))
                throw new ToolException("last_scene", "Unity keeps one scene loaded. Load or create another in its place.");

            string label = OpenScenes.Label(scene), outcome = SaveOrDiscard(new List<Scene> { scene }, unsaved);
            if ((scene.isLoaded || remove_scene) && !EditorSceneManager.CloseScene(scene, remove_scene))
                throw Refusals.ByUnity($"close {label}");
            return new SuccessResponse($"Closed {label}.{outcome}", SceneList.Open(cursor: null).Data);
        }

        /// <summary>Refuses now if the scene may not be saved to the file, and returns the action that saves it.</summary>
        public static Action PrepareSave(Scene scene, string file)
        {
            RequireMaySave(scene, file, mayOverwrite: false);
            return () =>
            {
                MakeFolderOf(file);
                Write(scene, file);
            };
        }

        /// <summary>Saves or discards the changes in the scenes that are about to close, as the caller chose. It returns a sentence that says which.</summary>
        private static string SaveOrDiscard(List<Scene> closing, UnsavedChanges? choice, Action? onceAllowed = null)
        {
            List<Scene> dirty = closing.FindAll(scene => scene.isDirty);
            string labels = string.Join(", ", dirty.Select(OpenScenes.Label));
            if (dirty.Count > 0 && choice == null)
            {
                throw new ToolException(
                    "unsaved_changes",
                    $"There are unsaved changes in {labels}. Call again with unsaved \"save\" or \"discard\". They may be the user's own.",
                    new { scenes = dirty.ConvertAll(SceneList.Show) });
            }

            List<Scene> toSave = choice == UnsavedChanges.save ? dirty : new List<Scene>();
            toSave.ForEach(scene => RequireMaySave(scene, scene.path, mayOverwrite: false));
            onceAllowed?.Invoke();
            toSave.ForEach(scene => Write(scene, scene.path));
            return dirty.Count == 0 ? "" : choice == UnsavedChanges.save ? $" Saved {labels} first." : $" Discarded the changes in {labels}.";
        }

        private static void RequireEditMode()
        {
            if (EditorApplication.isPlayingOrWillChangePlaymode)
                throw new ToolException("play_mode", "Scenes cannot be created, loaded, saved or closed in Play mode. Stop it with manage_editor.");
        }

        private static void RequireMayOpen()
        {
            RequireEditMode();
            if (SceneReloads.UnsavedPrefab() is { } prefab)
                throw new ToolException("unsaved_changes", $"This would close the open prefab {prefab}, which has unsaved changes. Save or close it with manage_prefabs first.");
        }

        private static void RequireMaySave(Scene scene, string file, bool mayOverwrite)
        {
            if (string.IsNullOrEmpty(file))
                throw new ToolException("untitled_scene", "The untitled scene has no file yet. Save it with a name or a path.");

            Scene holder = SceneManager.GetSceneByPath(file);
            if (holder.IsValid() && holder != scene)
                throw new ToolException("already_exists", $"{file} is another open scene. Choose another name, or close that with remove_scene true.");
            if (!mayOverwrite && holder != scene && AssetFiles.IsOnDisk(file))
                throw new ToolException("already_exists", $"{file} exists. Choose another name, or save with overwrite true.");
            if (!mayOverwrite && holder == scene && SceneStamps.HasChangedOnDisk(scene))
                throw new ToolException("scene_conflict", $"{file} changed on disk after it was loaded. Save under another name or with overwrite true, or load it with unsaved \"discard\".");
            if (Directory.Exists(ProjectFolders.OnDisk(file)))
                throw new ToolException("bad_path", $"{file} is a folder. Choose another name.");
            AssetFiles.RequireWritable(file);
        }

        private static void MakeFolderOf(string file)
        {
            try
            {
                Directory.CreateDirectory(ProjectFolders.OnDisk(AssetFiles.FolderOf(file)));
            }
            catch (Exception failure) when (failure is IOException or UnauthorizedAccessException)
            {
                throw new ToolException("bad_path", $"The folder of {file} cannot be made: {failure.Message} Choose another path.");
            }
        }

        private static void Write(Scene scene, string file)
        {
            if (!EditorSceneManager.SaveScene(scene, file))
                throw Refusals.ByUnity($"save {file}");
        }

        private static void Reload(Scene scene)
        {
            string file = scene.path;
            try
            {
                SceneReloads.Reload(new List<Scene> { scene }, () => AssetDatabase.ImportAsset(file));
            }
            catch (BridgeException failure)
            {
                throw new ToolException("unity_refused", failure.Message);
            }
        }

        private static Scene Open(string file, OpenSceneMode mode)
        {
            try
            {
                return EditorSceneManager.OpenScene(file, mode) is { isLoaded: true } scene ? scene : throw Refusals.ByUnity($"open {file}");
            }
            catch (ArgumentException failure)
            {
                throw new ToolException("unity_refused", $"Unity could not open {file}: {failure.Message}");
            }
        }
    }
}
