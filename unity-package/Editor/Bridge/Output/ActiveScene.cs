#nullable enable
using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine.SceneManagement;

namespace UnityMcpNative
{
    /// <summary>Reports the active scene to the server, so that the server can name it while the main thread is busy.</summary>
    internal sealed class ActiveScene
    {
        private readonly NativeServer server;
        private Scene scene;
        private string? reportedPath;
        private string? reportedName;
        private bool hasReported;
        private bool mayHaveMoved = true;

        public ActiveScene(NativeServer server)
        {
            this.server = server;
            EditorSceneManager.sceneSaved += OnSaved;
            EditorApplication.projectChanged += OnProjectChanged;
        }

        public void End()
        {
            EditorSceneManager.sceneSaved -= OnSaved;
            EditorApplication.projectChanged -= OnProjectChanged;
        }

        /// <summary>Reading a path allocates, so an idle tick only compares handles.</summary>
        public void Tick()
        {
            if (mayHaveMoved || SceneManager.GetActiveScene() != scene)
                Report();
        }

        public void Report()
        {
            mayHaveMoved = false;
            scene = SceneManager.GetActiveScene();
            (string? path, string? name) = (scene.path, scene.name);
            if (hasReported && path == reportedPath && name == reportedName)
                return;

            (hasReported, reportedPath, reportedName) = (true, path, name);
            string? guid = string.IsNullOrEmpty(path) ? null : AssetDatabase.AssetPathToGUID(path);
            server.Report(new JsonText().Add("event", "active_scene").Add("path", path).Add("guid", guid).Add("name", name));
        }

        private void OnSaved(Scene saved) => mayHaveMoved = true;

        private void OnProjectChanged() => mayHaveMoved = true;
    }
}
