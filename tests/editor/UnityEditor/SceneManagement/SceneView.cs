using System.Linq;
using UnityEngine;

namespace UnityEditor
{
    public enum DrawCameraMode { Textured, Wireframe }

    /// <summary>Only where it looks, and in which mode. None is open at first, as in batch mode.</summary>
    public class SceneView : EditorWindow
    {
        private Camera? m_Camera;

        public static SceneView? lastActiveSceneView => Resources.FindObjectsOfTypeAll<SceneView>().LastOrDefault();

        public Camera camera => m_Camera ??= EditorUtility.CreateGameObjectWithHideFlags("SceneCamera", HideFlags.HideAndDontSave, typeof(Camera)).GetComponent<Camera>();
        public Vector3 pivot { get; set; }
        public float size { get; set; } = 10;
        public CameraMode cameraMode { get; set; }

        public static CameraMode GetBuiltinCameraMode(DrawCameraMode mode) => new CameraMode { drawMode = mode };

        public bool IsCameraDrawModeEnabled(CameraMode mode) => Alive(true);

        public bool Frame(Bounds bounds, bool instant = true)
        {
            float radius = bounds.extents.magnitude;
            if (float.IsInfinity(radius))
                return false;
            (pivot, size) = (bounds.center, radius > 0 ? radius : 10);
            return true;
        }

        private protected override void Draw() => camera.transform.position = pivot + (Vector3.back * size * 2);

        public struct CameraMode
        {
            public DrawCameraMode drawMode;
        }
    }
}
