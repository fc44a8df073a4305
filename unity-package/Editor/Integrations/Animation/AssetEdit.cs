#nullable enable
using System;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using UnityEditor;
using Object = UnityEngine.Object;

namespace UnityMcpNative.Animations
{
    /// <summary>Changes an existing clip or controller as one undo step, and saves it.</summary>
    internal static class AssetEdit
    {
        public static SuccessResponse Run<T>(string path, string undoName, Func<T, Transaction, SuccessResponse> change) where T : Object =>
            Run(Resolver.Asset<T>(path), undoName, change);

        public static SuccessResponse Run<T>(T found, string undoName, Func<T, Transaction, SuccessResponse> change) where T : Object
        {
            T asset = StoredProperties.ReadyToWrite(found);
            Object[] clean = FileStamps.ObjectsIn(AssetDatabase.GetAssetPath(asset)).Where(each => !EditorUtility.IsDirty(each)).ToArray();
            return Transaction.Run(undoName, transaction =>
            {
                // A refused call must not leave the file looking as if it had unsaved changes.
                transaction.OnRollback(() => clean.Where(each => each != null).ToList().ForEach(EditorUtility.ClearDirty));
                transaction.Record(asset);
                SuccessResponse reply = change(asset, transaction);
                AssetFiles.Save(asset);
                clean = Array.Empty<Object>();
                return reply;
            });
        }
    }
}
