#nullable enable
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using UnityEngine;

namespace UnityMcpNative.PhysicsTools
{
    /// <summary>Names a GameObject, and optionally the kind of physics that it uses.</summary>
    [ToolParameterGroup]
    internal sealed class PhysicsTarget
    {
        [ToolParameter("The GameObject's id, path or name.")]
        public string target { get; set; } = "";

        [ToolParameter("How to read target.", Required = false)]
        public SearchMethod? search_method { get; set; }

        [ToolParameter("", Required = false)]
        public string? dimension { get; set; }

        public GameObject Find() => Resolver.GameObject(target, search_method?.ToString());

        public (Engine Engine, Component Body) FindBody() => BodyOf(Find(), dimension);

        public static (Engine Engine, Component Body) BodyOf(GameObject owner, string? dimension)
        {
            Engine[] engines = dimension == null ? Engine.Installed.ToArray() : new[] { Engine.Named(dimension) };
            foreach (Engine engine in engines)
            {
                if (owner.GetComponent(engine.BodyType) is { } body && body != null)
                    return (engine, body);
            }

            throw new ToolException("not_found", $"'{Resolver.PathOf(owner)}' has no {string.Join(" or ", engines.Select(engine => engine.BodyType.Name))}. Add one with manage_components.");
        }
    }
}
