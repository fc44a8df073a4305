#nullable enable
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;

namespace UnityMcpNative.Tools
{
    [McpForUnityTool(
        "manage_vfx",
        Description = "Particle systems (particle_*), VFX Graph (vfx_*), lines (line_*) and trails (trail_*). particle_create makes a whole effect in one call. "
            + "A particle number is 2, {min,max} or a curve. A curve is {start,end} or {keys:[[time,value]]}. "
            + "A particle colour is a colour, {colorMin,colorMax} or a gradient. A gradient is {startColor,endColor} or {colorKeys:[{color,time}],alphaKeys:[{alpha,time}]}.",
        Group = "vfx",
        Listed = false,
        NestedArguments = "properties")]
    internal static class ManageVfx
    {
        [ToolAction("ping", ReadOnly = true)]
        public static SuccessResponse Ping() => new SuccessResponse(
            $"The particle_* actions need the package {ParticleActions.Package}, and the vfx_* actions need {VfxGraphAssets.Package}.",
            new { particles = RequiredPackages.Has(ParticleActions.Package), vfxGraph = RequiredPackages.Has(VfxGraphAssets.Package) });

        /// <summary>Repeats some fields of <c>data</c> beside <c>success</c>, which is where MCP for Unity puts them.</summary>
        public static JObject WithTopLevel(SuccessResponse reply, params string[] names)
        {
            var data = (JObject)reply.Data!;
            var whole = new JObject { ["success"] = true, ["message"] = reply.Message, ["data"] = data };
            foreach (string name in names)
                whole[name] = data[name];
            return whole;
        }
    }
}
