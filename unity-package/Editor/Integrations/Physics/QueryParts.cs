#nullable enable
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEngine;

namespace UnityMcpNative.PhysicsTools
{
    /// <summary>The arguments that every query takes.</summary>
    [ToolParameterGroup]
    internal sealed class QueryOptions
    {
        [ToolParameter("", Required = false)]
        public string? dimension { get; set; }

        [ToolParameter("A layer's name, several with commas between, or a bit mask. The default is all layers.", Required = false, ShownAs = typeof(string))]
        public JToken? layer_mask { get; set; }

        [ToolParameter("Whether the query finds triggers. By default the physics settings decide.", Required = false)]
        public QueryTriggerInteraction? query_trigger_interaction { get; set; }

        /// <summary>Returns the engine, which by then knows of every transform that has changed.</summary>
        public Engine ReadyEngine()
        {
            Engine engine = Engine.Named(dimension);
            engine.SyncTransforms();
            return engine;
        }
    }

    /// <summary>Says which colliders a query may find.</summary>
    internal class QueryFilter
    {
        public QueryFilter(QueryOptions options)
        {
            Layers = options.layer_mask == null ? ~0 : Values.To<LayerMask>(options.layer_mask, nameof(options.layer_mask)).value;
            Triggers = options.query_trigger_interaction ?? QueryTriggerInteraction.UseGlobal;
        }

        public int Layers { get; }
        public QueryTriggerInteraction Triggers { get; }
    }

    /// <summary>The line along which a ray or a shape is cast.</summary>
    internal sealed class Sweep : QueryFilter
    {
        public Sweep(QueryOptions options, Vector3 origin, Vector3 direction, float? distance) : base(options)
        {
            (Origin, Direction, Distance) = (origin, direction.normalized, distance ?? float.PositiveInfinity);
            if (Direction.magnitude == 0 || Distance <= 0)
                throw Refusals.Invalid("The cast has no length. direction must not be zero, start and end must differ, and max_distance must be above 0.");
        }

        public Vector3 Origin { get; }
        public Vector3 Direction { get; }
        public float Distance { get; }
    }

    internal sealed class Hit
    {
        public Hit(Component collider, Vector3 point, Vector3 normal, float distance) => (Collider, Point, Normal, Distance) = (collider, point, normal, distance);

        public Component Collider { get; }
        public Vector3 Point { get; }
        public Vector3 Normal { get; }
        public float Distance { get; }
    }
}
