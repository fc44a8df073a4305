#nullable enable
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using UnityEngine;

[assembly: System.Reflection.AssemblyMetadata("UnityMcpNative.BuiltIn", "true")]

namespace UnityMcpNative.PhysicsTools
{
    [McpForUnityTool(
        "manage_physics",
        Description = "2D and 3D physics: settings, the layer collision matrix, physics materials, rigidbodies, joints and forces. It also casts rays and shapes, finds overlaps, checks the setup, and steps the simulation.",
        Group = "physics",
        Listed = false)]
    internal static class ManagePhysics
    {
        [ToolAction("ping", ReadOnly = true)]
        public static SuccessResponse Ping() => new SuccessResponse($"The project has {string.Join(" and ", Engine.Installed.Select(engine => engine.Dimension))} physics.", new
        {
            gravity3d = Engine.ThreeD.IsInstalled ? Engine.ThreeD.Show(Physics.gravity) : null,
            gravity2d = Engine.TwoD.IsInstalled ? Numbers.AsList(Values.Show(Physics2D.gravity)!) : null,
            simulationMode = Engine.Installed.First().SimulationMode.ToString(),
        });
    }
}
