#nullable enable
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEngine;

namespace UnityMcpNative.Tools
{
    /// <summary>Names an object, and one of its UnityEvents.</summary>
    [ToolParameterGroup]
    internal sealed class EventTarget
    {
        [ToolParameter("The id, path or name of the GameObject that has the event, or a ScriptableObject's path.")]
        public string target { get; set; } = "";

        [ToolParameter("The event's name or path, such as onClick or waves[0].cleared. It is needed only if there are several.", Required = false)]
        public string? @event { get; set; }

        [ToolParameter("The component that has the event. It is needed only if several have one of that name.", Required = false)]
        public string? component_type { get; set; }

        [ToolParameter("Which one, if the type has several.", Required = false)]
        public int? component_index { get; set; }

        public Object FindOwner()
        {
            if (component_type != null)
                return Resolver.Component(Values.To<GameObject>(new JValue(target), nameof(target)), component_type, component_index);
            return component_index == null
                ? Resolver.Reference(new JValue(target), typeof(Object))!
                : throw Refusals.Invalid("component_index counts the components of one type, so give component_type too.");
        }
    }
}
