#nullable enable
#if !HAS_AI_NAVIGATION
using System.Collections.Generic;
using MCPForUnity.Editor.Helpers;
using Newtonsoft.Json.Linq;
using UnityEngine;

namespace UnityMcpNative.Navigation
{
    /// <summary>Takes the place of the surfaces' baker in a project without the AI Navigation package.</summary>
    internal static class Baker
    {
        public static SuccessResponse Bake(string? target, JObject properties)
        {
#if !UNITY_2022_2_OR_NEWER
            if (target == null && properties.Count == 0)
                return SceneBake.Bake();
#endif
            throw PackageMissing();
        }

        public static SuccessResponse Clear(string? target)
        {
#if !UNITY_2022_2_OR_NEWER
            if (target == null)
                return SceneBake.Clear();
#endif
            throw PackageMissing();
        }

        public static List<Component> Sources() => new List<Component>();

        public static JToken Describe(Component source) => Resolver.Describe(source);

        public static void Reload()
        {
            // A scene's own NavMesh is loaded with the scene, and does not move.
        }

        private static ToolException PackageMissing() => Refusals.PackageMissing("com.unity.ai.navigation", "NavMesh surfaces need the AI Navigation package.");
    }
}
#endif
