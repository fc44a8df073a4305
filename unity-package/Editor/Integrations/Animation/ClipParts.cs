#nullable enable
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;

namespace UnityMcpNative.Animations
{
    internal enum Interpolation { smooth, linear, constant }

    /// <summary>The keys of one property, which may be a number, a vector, a colour or a reference.</summary>
    [ToolParameterGroup]
    internal sealed class CurveDescription
    {
        [ToolParameter("The property to animate, such as localPosition, localEulerAngles.y, color.a, sprite or material._Color.", Required = false)]
        public string? property_path { get; set; }

        [ToolParameter("Another word for property_path.", Required = false)]
        public string? property { get; set; }

        [ToolParameter("The component that has the property, or GameObject. The default is Transform.", Required = false)]
        public string type { get; set; } = "Transform";

        [ToolParameter("The path from the object that plays the clip to the animated child, such as Arm/Hand.", Required = false)]
        public string relative_path { get; set; } = "";

        [ToolParameter("Each is {time, value, inTangent, outTangent, inWeight, outWeight}, of which the first two are enough. Times are in seconds.", ShownAs = typeof(JObject[]))]
        public JToken keys { get; set; } = new JArray();

        [ToolParameter("How the value moves at keys that give no tangent. The default is smooth, and constant for flags and whole numbers.", Required = false)]
        public Interpolation? interpolation { get; set; }
    }

    internal sealed class KeyDescription
    {
        [ToolParameter("In seconds.")]
        public float time { get; set; }

        /// <summary>Only a key of a reference may have none.</summary>
        public JToken value { get; set; } = JValue.CreateNull();

        public float? inTangent { get; set; }
        public float? outTangent { get; set; }
        public float? inWeight { get; set; }
        public float? outWeight { get; set; }
    }

    [ToolParameterGroup]
    internal sealed class EventDescription
    {
        [ToolParameter("The method that the event calls, in a script on the object that plays the clip.")]
        public string function_name { get; set; } = "";

        [ToolParameter("The event's time in seconds.", Required = false)]
        public float time { get; set; }

        [ToolParameter("The argument of a method that takes a string.", Required = false)]
        public string string_parameter { get; set; } = "";

        [ToolParameter("The argument of a method that takes a float.", Required = false)]
        public float float_parameter { get; set; }

        [ToolParameter("The argument of a method that takes an int.", Required = false)]
        public int int_parameter { get; set; }
    }
}
