#nullable enable
using System;
using System.Globalization;
using System.IO;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Resources;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEditorInternal;
using UnityEngine;
using PackageInfo = UnityEditor.PackageManager.PackageInfo;

namespace UnityMcpNative.Tools
{
    [McpForUnityResource("project_info", Uri = "mcpforunity://project/info", Description = "The project's folders, Unity version, build target, render pipeline, input handling and packages.")]
    internal static class ProjectInfoResource
    {
#if ENABLE_INPUT_SYSTEM && ENABLE_LEGACY_INPUT_MANAGER
        private const string InputHandler = "Both";
#elif ENABLE_INPUT_SYSTEM
        private const string InputHandler = "New";
#else
        private const string InputHandler = "Old";
#endif

        public static SuccessResponse HandleCommand(JObject _) => new SuccessResponse("The open project.", new
        {
            projectRoot = ProjectFolders.Root.Replace('\\', '/'),
            projectName = Path.GetFileName(ProjectFolders.Root),
            unityVersion = Application.unityVersion,
            platform = EditorUserBuildSettings.activeBuildTarget.ToString(),
            assetsPath = Application.dataPath,
            renderPipeline = Pipelines.Kind.ToString(),
            activeInputHandler = InputHandler,
            packages = new JObject(PackageInfo.GetAllRegisteredPackages()
                .Where(package => !package.name.StartsWith("com.unity.modules.", StringComparison.Ordinal))
                .OrderBy(package => package.name, StringComparer.Ordinal)
                .Select(package => new JProperty(package.name, package.version))),
        });
    }

    [McpForUnityResource("project_tags", Uri = "mcpforunity://project/tags", Description = "The tags that a GameObject can have.")]
    internal static class TagsResource
    {
        private const int TagsPerPage = 500;

        public static SuccessResponse HandleCommand(Parameters args)
        {
            Page page = Page.Of(InternalEditorUtility.tags, args.page_size, args.cursor, tag => tag, TagsPerPage);
            return new SuccessResponse($"Tags: {page.Summary}", page.Items);
        }

        public sealed class Parameters : PageParameters { }
    }

    [McpForUnityResource("project_layers", Uri = "mcpforunity://project/layers", Description = "The names of the layers, by number.")]
    internal static class LayersResource
    {
        public static SuccessResponse HandleCommand(JObject _) => new SuccessResponse("The layers that have names.", new JObject(Enumerable.Range(0, 32)
            .Where(index => !string.IsNullOrEmpty(LayerMask.LayerToName(index)))
            .Select(index => new JProperty(index.ToString(CultureInfo.InvariantCulture), LayerMask.LayerToName(index)))));
    }
}
