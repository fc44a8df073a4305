#nullable enable
using System;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEngine;

namespace UnityMcpNative.Animations
{
    /// <summary>Names an existing clip, which may be one of several in a model.</summary>
    [ToolParameterGroup]
    internal class ClipChoice
    {
        [ToolParameter("", Required = false)]
        public string? clip_path { get; set; }

        [ToolParameter("Chooses one of the clips in a model's file.", Required = false)]
        public string? clip_name { get; set; }

        public AnimationClip Require()
        {
            if (clip_path == null)
                throw new ToolException("missing_argument", "Give clip_path, such as Assets/Walk.anim.");
            if (clip_name == null)
                return Resolver.Asset<AnimationClip>(clip_path);

            string path = Resolver.ExistingPath(clip_path);
            AnimationClip[] all = AssetDatabase.LoadAllAssetsAtPath(path).OfType<AnimationClip>().Where(clip => !clip.name.StartsWith("__preview__", StringComparison.Ordinal)).ToArray();
            return Array.Find(all, clip => clip.name == clip_name) ?? throw StateGraph.Miss($"'{path}'", "clip", clip_name, all.Select(clip => clip.name));
        }
    }

    [ToolParameterGroup]
    internal sealed class ParameterDescription
    {
        [ToolParameter("The name of a controller's parameter.")]
        public string parameter_name { get; set; } = "";

        [ToolParameter("float (the default for a new one), int, bool or trigger.", Required = false)]
        public string parameter_type { get; set; } = "float";

        [ToolParameter("The value that a new parameter starts with, as text.", Required = false, ShownAs = typeof(string))]
        public JToken? default_value { get; set; }
    }

    [ToolParameterGroup]
    internal sealed class StateDescription : ClipChoice
    {
        [ToolParameter("A state's name. One in a sub-state machine may be given as Machine.State.")]
        public string state_name { get; set; } = "";

        [ToolParameter("How fast to play, by default 1.", Required = false)]
        public float speed { get; set; } = 1;

        [ToolParameter("Start the layer in this state. Otherwise it starts in its first.", Required = false)]
        public bool is_default { get; set; }

        [ToolParameter("In place of a clip: {parameter, children} or {parameter_x, parameter_y, type, children}.", Required = false, ShownAs = typeof(JObject))]
        public JToken? blend_tree { get; set; }
    }

    internal sealed class BlendTreeDescription
    {
        public string? blend_parameter { get; set; }
        public string? blend_parameter_x { get; set; }
        public string? blend_parameter_y { get; set; }
        public string? blend_type { get; set; }
        public JToken? children { get; set; }
    }

    [ToolParameterGroup]
    internal sealed class ChildDescription : ClipChoice
    {
        [ToolParameter("The parameter's value at which a 1D blend tree plays only this clip.", Required = false)]
        public float? threshold { get; set; }

        [ToolParameter("The [x, y] at which a 2D blend tree plays only this clip.", Required = false, ShownAs = typeof(float[]))]
        public JToken? position { get; set; }
    }

    [ToolParameterGroup]
    internal sealed class TransitionDescription
    {
        [ToolParameter("The state that a transition leaves, or AnyState.")]
        public string from_state { get; set; } = "";

        [ToolParameter("The state that a transition enters, or Exit.")]
        public string to_state { get; set; } = "";

        [ToolParameter("Wait for exit_time, which is the default. Give false to leave as soon as the conditions hold.", Required = false)]
        public bool has_exit_time { get; set; } = true;

        [ToolParameter("The seconds of a transition or a crossfade, by default 0.25.", Required = false)]
        public float duration { get; set; } = 0.25f;

        [ToolParameter("The share of the state that plays before the transition, by default 0.75.", Required = false)]
        public float exit_time { get; set; } = 0.75f;

        [ToolParameter("Each is {parameter, mode, threshold}. A mode is greater, less, equals, not_equal, if or if_not. The default is greater, and if for a bool or a trigger.", Required = false, ShownAs = typeof(JObject[]))]
        public JToken? conditions { get; set; }

        [ToolParameter("Let a transition from AnyState restart the state that it enters, which is the default.", Required = false)]
        public bool can_transition_to_self { get; set; } = true;
    }

    internal sealed class ConditionDescription
    {
        [ToolParameter("The parameter's name.")]
        public string parameter { get; set; } = "";

        public string? mode { get; set; }
        public float threshold { get; set; }
    }

    [ToolParameterGroup]
    internal sealed class LayerDescription
    {
        [ToolParameter("A layer's name.")]
        public string layer_name { get; set; } = "";

        [ToolParameter("A layer's weight from 0 to 1, by default 1.", Required = false)]
        public float weight { get; set; } = 1;

        [ToolParameter("override (the default) or additive.", Required = false)]
        public string blending_mode { get; set; } = "override";

        [ToolParameter("Each has the keys of controller_add_state: name, clip, speed, default, blend_tree.", Required = false, ShownAs = typeof(JObject[]))]
        public JToken? states { get; set; }

        [ToolParameter("Each has the keys of controller_add_transition: from, to, conditions, has_exit_time, exit_time, duration.", Required = false, ShownAs = typeof(JObject[]))]
        public JToken? transitions { get; set; }
    }

    /// <summary>Names an existing layer.</summary>
    [ToolParameterGroup]
    internal sealed class LayerChoice
    {
        [ToolParameter("A layer's index. States and transitions go to layer 0 by default.", Required = false)]
        public int? layer_index { get; set; }

        [ToolParameter("", Required = false)]
        public string? layer_name { get; set; }
    }
}
