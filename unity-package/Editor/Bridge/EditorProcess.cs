#nullable enable
using System;
using UnityEditor;
using UnityEditor.MPE;
using UnityEngine;

namespace UnityMcpNative
{
    /// <summary>Unity runs start-up code in several kinds of process. Only the main Editor may run the server.</summary>
    internal static class EditorProcess
    {
        public static bool IsHelper =>
            AssetDatabase.IsAssetImportWorkerProcess()
            || ProcessService.level == ProcessLevel.Secondary
            || HasArgument("--virtual-project-clone");

        public static bool IsAskedToServeInBatchMode =>
            HasArgument("-unityMcp") || Environment.GetEnvironmentVariable("UNITY_MCP_ALLOW_BATCH") is "1" or "true";

        public static bool MayServe => !IsHelper && (!Application.isBatchMode || IsAskedToServeInBatchMode);

        private static bool HasArgument(string name) =>
            Array.Exists(Environment.GetCommandLineArgs(), given => string.Equals(given, name, StringComparison.OrdinalIgnoreCase));
    }
}
