#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEngine;
using UnityEngine.AI;

[assembly: System.Reflection.AssemblyMetadata("UnityMcpNative.BuiltIn", "true")]

namespace UnityMcpNative.Navigation
{
    [McpForUnityTool(
        "manage_navmesh",
        Description = "Bake or clear the NavMesh for AI navigation, read its surfaces and agent types, and find a path on it to check the bake.",
        Group = "physics",
        Listed = false)]
    internal static class ManageNavMesh
    {
        private const int MaxShownCorners = 100;

        [ToolAction("bake")]
        public static SuccessResponse Bake(
            [ToolParameter("The id, path or name of a NavMeshSurface's object. Without it, every active surface is meant. bake adds a surface where there is none.")] string? target = null,
            [ToolParameter("Values to set on the surface first, such as collectObjects, layerMask, useGeometry or agentTypeID.", ShownAs = typeof(JObject))] JToken? properties = null)
        {
            RequireEditMode();
            McpJob.Current.Occupy("baking");
            return Baker.Bake(target, properties == null ? new JObject() : Values.Map(properties, nameof(properties)));
        }

        [ToolAction("clear")]
        public static SuccessResponse Clear(string? target = null)
        {
            RequireEditMode();
            return Baker.Clear(target);
        }

        [ToolAction("get_state", ReadOnly = true)]
        public static SuccessResponse State(PageParameters paging)
        {
            Baker.Reload();
            NavMeshTriangulation mesh = NavMesh.CalculateTriangulation();
            var page = Page.Of(Baker.Sources(), paging.page_size, paging.cursor, Baker.Describe);
            JObject data = page.ToData("surfaces");
            data["triangles"] = mesh.indices.Length / 3;
            data["area"] = Math.Round(AreaOf(mesh), 2);
            data["agentTypes"] = new JArray(AgentTypes().Select(agent => new JObject
            {
                ["name"] = NavMesh.GetSettingsNameFromID(agent.agentTypeID),
                ["agentTypeID"] = agent.agentTypeID,
                ["radius"] = Values.Show(agent.agentRadius),
                ["height"] = Values.Show(agent.agentHeight),
                ["stepHeight"] = Values.Show(agent.agentClimb),
                ["maxSlope"] = Values.Show(agent.agentSlope),
            }));
            return new SuccessResponse($"{(mesh.indices.Length == 0 ? "No" : "A")} NavMesh is loaded. Surfaces: {page.Summary}", data);
        }

        [ToolAction("find_path", ReadOnly = true)]
        public static SuccessResponse FindPath(
            [ToolParameter("Where the path starts, as [x, y, z].", ShownAs = typeof(float[]))] JToken start,
            [ToolParameter("Where the path ends.", ShownAs = typeof(float[]))] JToken end,
            [ToolParameter("The agent type's name. The default is the first one, usually Humanoid.")] string? agent_type = null,
            [ToolParameter("How far start and end may be from the NavMesh. The default is 2.")] float max_distance = 2)
        {
            (Vector3 from, Vector3 to) = (Values.Vector3(start, nameof(start)), Values.Vector3(end, nameof(end)));
            if (max_distance <= 0)
                throw Refusals.Invalid("max_distance must be above 0.");
            if (Hierarchy.PrefabPath != null)
                throw new ToolException("prefab_open", "Unity loads no NavMesh for an open prefab. Close it, and find the path in a scene.");

            Baker.Reload();
            var filter = new NavMeshQueryFilter { agentTypeID = AgentTypeNamed(agent_type), areaMask = NavMesh.AllAreas };
            Vector3 Nearest(Vector3 point, string argument) => NavMesh.SamplePosition(point, out NavMeshHit hit, max_distance, filter)
                ? hit.position
                : throw new ToolException("not_found", $"This agent type has no NavMesh within max_distance of {argument}. Bake one, or give a point nearer to the ground.");

            var path = new NavMeshPath();
            NavMesh.CalculatePath(Nearest(from, nameof(start)), Nearest(to, nameof(end)), filter, path);
            Vector3[] corners = path.corners;
            (string status, string message) = path.status switch
            {
                NavMeshPathStatus.PathComplete => ("complete", "The path reaches the end."),
                NavMeshPathStatus.PathPartial => ("partial", "The end cannot be reached. The path stops as near to it as it can."),
                _ => ("invalid", "Unity found no path."),
            };
            return new SuccessResponse(message, new
            {
                status,
                length = Math.Round(corners.Zip(corners.Skip(1), (one, next) => (next - one).magnitude).Sum(), 3),
                cornerCount = corners.Length,
                corners = corners.Take(MaxShownCorners).Select(corner => new[] { Math.Round(corner.x, 3), Math.Round(corner.y, 3), Math.Round(corner.z, 3) }).ToList(),
            });
        }

        private static void RequireEditMode()
        {
            if (EditorApplication.isPlayingOrWillChangePlaymode)
                throw new ToolException("play_mode", "A baked NavMesh cannot change in Play mode. Stop it with manage_editor.");
        }

        private static List<NavMeshBuildSettings> AgentTypes() => Enumerable.Range(0, NavMesh.GetSettingsCount()).Select(NavMesh.GetSettingsByIndex).ToList();

        private static int AgentTypeNamed(string? name)
        {
            List<int> ids = AgentTypes().ConvertAll(agent => agent.agentTypeID);
            List<string> names = ids.ConvertAll(NavMesh.GetSettingsNameFromID);
            return name == null ? ids[0]
                : Names.Match(name, names) is { } exact ? ids[names.IndexOf(exact)]
                : throw new ToolException("not_found", $"There is no agent type '{Resolver.Shortened(name)}'. Use one of {string.Join(", ", names)}.");
        }

        private static double AreaOf(NavMeshTriangulation mesh) => Enumerable.Range(0, mesh.indices.Length / 3).Sum(triangle =>
        {
            Vector3 Corner(int index) => mesh.vertices[mesh.indices[(triangle * 3) + index]];
            return Vector3.Cross(Corner(1) - Corner(0), Corner(2) - Corner(0)).magnitude / 2.0;
        });
    }
}
