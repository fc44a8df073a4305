#nullable enable
using System.Linq;
using UnityEditor;
using UnityEngine;

namespace UnityMcpNative.PhysicsTools
{
    /// <summary>
    /// Bodies keep their velocities from one simulated step to the next, but Undo does not record velocities. So an undo
    /// stops every body. So do a reload, which ends this watch, and entering Play mode, which may keep the scene loaded.
    /// </summary>
    internal static class EditModeMotion
    {
        private static bool isWatching;

        public static void NoteStarted()
        {
            if (isWatching || EditorApplication.isPlaying)
                return;

            isWatching = true;
            Undo.undoRedoPerformed += StopAll;
            AssemblyReloadEvents.beforeAssemblyReload += StopAll;
            EditorApplication.playModeStateChanged += StopAll;
        }

        private static void StopAll(PlayModeStateChange _) => StopAll();

        private static void StopAll()
        {
            isWatching = false;
            Undo.undoRedoPerformed -= StopAll;
            AssemblyReloadEvents.beforeAssemblyReload -= StopAll;
            EditorApplication.playModeStateChanged -= StopAll;
            foreach (Engine engine in Engine.Installed)
            {
                engine.SyncTransforms();
                foreach (Component body in engine.Active(engine.BodyType).Where(engine.IsDynamic))
                    engine.Stop(body);
            }
        }
    }
}
