#nullable enable
using System;
using MCPForUnity.Editor.Helpers;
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
            return Transaction.Run(undoName, transaction =>
            {
                AssetFiles.StayCleanOnRollback(asset, transaction);
                transaction.Record(asset);
                SuccessResponse reply = change(asset, transaction);
                AssetFiles.Save(asset);
                return reply;
            });
        }
    }
}
