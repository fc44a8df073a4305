#nullable enable
using System;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Resources;
using Newtonsoft.Json.Linq;
using UnityEditor;

namespace UnityMcpNative.Tools
{
    /// <summary>The volumes integration implements this.</summary>
    internal interface IVolumeList
    {
        Page PageOf(PageParameters paging);
    }

    /// <summary>It is declared here and not in the integration, so that it also answers in a project without the package.</summary>
    [McpForUnityResource("volumes", Uri = "mcpforunity://scene/volumes", Description = "The post-processing volumes in the loaded scenes, with their effects.")]
    internal static class VolumesResource
    {
        public static SuccessResponse HandleCommand(Parameters args)
        {
            IVolumeList? volumes = TypeCache.GetTypesDerivedFrom<IVolumeList>().Select(type => (IVolumeList?)Activator.CreateInstance(type)).FirstOrDefault();
            Page page = volumes?.PageOf(args) ?? Page.Of(Array.Empty<JToken>(), null, null, item => item);
            JObject data = page.ToData("volumes");
            data["pipeline"] = Pipelines.Kind.ToString();
            return new SuccessResponse(volumes is null ? "The project has no volumes, because they come with URP or HDRP." : $"Volumes in {Hierarchy.Place}: {page.Summary}", data);
        }

        public sealed class Parameters : PageParameters { }
    }
}
