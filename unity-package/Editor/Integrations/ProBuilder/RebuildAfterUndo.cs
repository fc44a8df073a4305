#nullable enable
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEngine;
using UnityEngine.ProBuilder;

namespace UnityMcpNative.Modeling
{
    /// <summary>
    /// Undo restores ProBuilder's data, but not the mesh that Unity draws. ProBuilder rebuilds only the selected objects, and
    /// a tool edits objects without selecting them. So this rebuilds each edited mesh whose data an undo or a redo has replaced.
    /// </summary>
    internal static class RebuildAfterUndo
    {
        /// <summary>Holds the version at which each edited mesh was last built. Like the undo history, it outlasts a reload.</summary>
        private const string StateKey = "UnityMcpNative.ProBuilder.BuiltVersions";

        /// <summary>ProBuilder counts its builds in this field, which Undo restores with the rest.</summary>
        private const string VersionField = "m_VersionIndex";

        public static void Watch(ProBuilderMesh mesh)
        {
            JObject built = Load();
            built[ObjectIds.Of(mesh)] = VersionOf(mesh);
            SessionState.SetString(StateKey, Json.Write(built));
        }

        /// <summary>Does nothing if the mesh has been destroyed.</summary>
        public static void Rebuild(ProBuilderMesh mesh)
        {
            if (mesh == null || mesh.faceCount == 0)
                return;

            // The version is put back, or it could reach that of the next step in the history, and a redo would go unnoticed.
            int version = VersionOf(mesh);
            MeshEdit.Build(mesh);
            using var serialized = new SerializedObject(mesh);
            if (serialized.FindProperty(VersionField) is { } field)
                field.intValue = version;
            serialized.ApplyModifiedPropertiesWithoutUndo();
            Watch(mesh);
        }

        [InitializeOnLoadMethod]
        private static void Listen() => Undo.undoRedoPerformed += RebuildChanged;

        private static void RebuildChanged()
        {
            JObject built = Load();
            if (built.Count == 0)
                return;

            foreach (ProBuilderMesh mesh in Resources.FindObjectsOfTypeAll<ProBuilderMesh>())
            {
                // ProBuilder destroys the drawn mesh with its object, so an object that comes back has none.
                if (built[ObjectIds.Of(mesh)] is { } version && ((int)version != VersionOf(mesh) || (mesh.TryGetComponent(out MeshFilter filter) && filter.sharedMesh == null)))
                    Rebuild(mesh);
            }
        }

        private static JObject Load() => (JObject)Json.ParseOwn(SessionState.GetString(StateKey, "{}"));

        private static int VersionOf(ProBuilderMesh mesh)
        {
            using var serialized = new SerializedObject(mesh);
            return serialized.FindProperty(VersionField)?.intValue ?? 0;
        }
    }
}
