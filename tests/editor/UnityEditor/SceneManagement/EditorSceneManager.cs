using System;
using StandIn;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace UnityEditor.SceneManagement
{
    public enum NewSceneSetup
    {
        EmptyScene = 0,
        DefaultGameObjects = 1,
    }

    public enum NewSceneMode
    {
        Single = 0,
        Additive = 1,
    }

    /// <summary>Nothing here asks before it drops unsaved changes.</summary>
    public sealed partial class EditorSceneManager : SceneManager
    {
        public static int previewSceneCount => Scenes.All.FindAll(scene => scene.Kind == SceneKind.Preview).Count;

        /// <summary>The new scene becomes the active one, in either mode.</summary>
        public static Scene NewScene(NewSceneSetup setup, NewSceneMode mode)
        {
            RequireEditMode();
            if (mode == NewSceneMode.Single)
                Scenes.Listed.ForEach(Remove);
            else if (Scenes.Listed.Exists(open => open.Path.Length == 0))
                throw new InvalidOperationException("Cannot create a new scene additively with an untitled scene unsaved.");

            if (mode == NewSceneMode.Single)
                UnityEngine.RenderSettings.StartAfresh();
            var scene = new Scene(Scenes.Active = Scenes.Add(SceneKind.Listed));
            if (setup == NewSceneSetup.DefaultGameObjects)
                Scenes.AddDefaultObjects(Scenes.Active);
            StageUtility.GoToMainStage();
            return scene;
        }

        public static bool CloseScene(Scene scene, bool removeScene)
        {
            RequireEditMode();
            if (scene.Record is not { Kind: SceneKind.Listed } closing)
                return false;
            if (!Scenes.Listed.Exists(other => other != closing && other.IsLoaded))
            {
                Debug.LogWarning("Unloading the last loaded scene is not supported.");
                return false;
            }

            Unload(closing);
            if (removeScene || closing.Path.Length == 0)
                Scenes.All.Remove(closing);
            return true;
        }

        public static void MoveSceneAfter(Scene src, Scene dst)
        {
            SceneRecord moved = src.Record!;
            Scenes.All.Remove(moved);
            Scenes.All.Insert(Scenes.All.IndexOf(dst.Record!) + 1, moved);
        }

        public static Scene NewPreviewScene()
        {
            SceneRecord scene = Scenes.Add(SceneKind.Preview);
            scene.Name = "Preview Scene";
            return new Scene(scene);
        }

        public static bool ClosePreviewScene(Scene scene)
        {
            if (!IsPreviewScene(scene))
                return false;
            Remove(scene.Loaded);
            return true;
        }

        public static bool IsPreviewScene(Scene scene) => scene.Record is { Kind: SceneKind.Preview };

        public static bool MarkSceneDirty(Scene scene)
        {
            RequireEditMode();
            return Scenes.MarkDirty(scene.Record);
        }

        internal static void ClearSceneDirtiness(Scene scene) => scene.Loaded.DirtyId = 0;

        private static void RequireEditMode()
        {
            if (Application.isPlaying)
                throw new InvalidOperationException("This cannot be used during play mode.");
        }

        private static void Unload(SceneRecord scene)
        {
            Undo.Forget(operation => operation.Scene == scene.Handle);
            Scenes.Unload(scene);
        }

        private static void Remove(SceneRecord scene)
        {
            Unload(scene);
            Scenes.All.Remove(scene);
        }
    }
}
