#nullable enable
using System;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEditor.Animations;
using UnityEngine;
using ParameterType = UnityEngine.AnimatorControllerParameterType;

namespace UnityMcpNative.Animations
{
    /// <summary>Reads and drives an Animator. One that is not running has no values of its own, so those of its controller are used.</summary>
    internal static class AnimatorActions
    {
        [ToolAction(typeof(ManageAnimation), "animator_get_info", ReadOnly = true)]
        public static SuccessResponse Info(AnimatedTarget target, PageParameters paging)
        {
            Animator animator = target.FindAnimator();
            RuntimeAnimatorController? assigned = animator.runtimeAnimatorController;
            AnimatorController? controller = StateGraph.ControllerOf(animator);
            AnimatorControllerLayer[] layers = controller == null ? Array.Empty<AnimatorControllerLayer>() : controller.layers;
            var lists = new PagedLists();
            var data = new JObject
            {
                ["gameObject"] = Resolver.Shortened(animator.name),
                ["enabled"] = animator.enabled,
                ["speed"] = Values.Show(animator.speed),
                ["hasController"] = assigned != null,
                ["controllerName"] = assigned == null ? null : assigned.name,
                ["layers"] = lists.Add(Enumerable.Range(0, layers.Length), index => Layer(animator, layers, index)),
                ["parameters"] = lists.Add(controller == null ? Array.Empty<AnimatorControllerParameter>() : controller.parameters, parameter => Parameter(animator, parameter)),
                ["clips"] = lists.Add(
                    (assigned == null ? Array.Empty<AnimationClip>() : assigned.animationClips).Where(clip => clip != null).Distinct(),
                    clip => new JObject { ["name"] = clip.name, ["length"] = Values.Show(clip.length) }),
            };
            return lists.Reply(Source(animator), data, paging);
        }

        [ToolAction(typeof(ManageAnimation), "animator_get_parameter", ReadOnly = true)]
        public static SuccessResponse GetParameter(AnimatedTarget target, string parameter_name)
        {
            Animator animator = target.FindAnimator();
            return new SuccessResponse(Source(animator), Parameter(animator, StateGraph.Parameter(RequireController(animator), parameter_name)));
        }

        [ToolAction(typeof(ManageAnimation), "animator_set_parameter", Description = "In Edit mode, it sets the default in the controller.")]
        public static SuccessResponse SetParameter(
            AnimatedTarget target,
            string parameter_name,
            [ToolParameter("The parameter's value, as text. A trigger needs none, and false resets it.", ShownAs = typeof(string))] JToken? value = null,
            string? parameter_type = null)
        {
            Animator animator = target.FindAnimator();
            AnimatorController controller = RequireController(animator);
            ParameterType type = StateGraph.Parameter(controller, parameter_name).type;
            if (parameter_type != null && ControllerWriter.TypeNamed(parameter_type) != type)
                throw new ToolException("wrong_type", $"The type of '{parameter_name}' is {type}. Leave parameter_type out.");

            value ??= type == ParameterType.Trigger ? new JValue(true) : throw new ToolException("missing_argument", $"Give value, because the type of '{parameter_name}' is {type}.");
            if (!EditorApplication.isPlaying)
            {
                return AssetEdit.Run(controller, $"Set the default of {parameter_name}", (asset, _) =>
                {
                    AnimatorControllerParameter[] parameters = asset.parameters;
                    ControllerWriter.SetDefault(Array.Find(parameters, each => each.name == parameter_name) ?? StateGraph.Parameter(asset, parameter_name), value, nameof(value));
                    asset.parameters = parameters;
                    return new SuccessResponse($"Set the default in {AssetDatabase.GetAssetPath(asset)}, for every Animator that uses it.", Parameter(animator, StateGraph.Parameter(asset, parameter_name)));
                });
            }

            RequireRunning(animator);
            if (type == ParameterType.Float)
                animator.SetFloat(parameter_name, Ranges.Within(Values.To<float>(value, nameof(value)), nameof(value)));
            else if (type == ParameterType.Int)
                animator.SetInteger(parameter_name, Values.To<int>(value, nameof(value)));
            else if (type == ParameterType.Bool)
                animator.SetBool(parameter_name, Values.To<bool>(value, nameof(value)));
            else if (Values.To<bool>(value, nameof(value)))
                animator.SetTrigger(parameter_name);
            else
                animator.ResetTrigger(parameter_name);
            return new SuccessResponse("Set it in the running game.", Parameter(animator, StateGraph.Parameter(controller, parameter_name)));
        }

        [ToolAction(typeof(ManageAnimation), "animator_play")]
        public static SuccessResponse Play(AnimatedTarget target, string state_name, [ToolParameter("The layer to play in. The default, -1, is the first that has the state.")] int layer = -1) =>
            Enter(target, state_name, layer, (animator, state, index) => animator.Play(state, index));

        [ToolAction(typeof(ManageAnimation), "animator_crossfade")]
        public static SuccessResponse Crossfade(AnimatedTarget target, string state_name, int layer = -1, float duration = 0.25f) =>
            Enter(target, state_name, layer, (animator, state, index) => animator.CrossFadeInFixedTime(state, Ranges.Within(duration, nameof(duration), min: 0), index));

        [ToolAction(typeof(ManageAnimation), "animator_set_speed")]
        public static SuccessResponse SetSpeed(AnimatedTarget target, float speed = 1)
        {
            Animator animator = target.FindAnimator();
            if (!EditorApplication.isPlaying)
                throw new ToolException("not_playing", "Unity does not save an Animator's speed, so it can be set only in Play mode. A state's speed is saved: set it with manage_properties, by the id in controller_get_info.");

            // Unity takes a negative speed only while an Animator records.
            animator.speed = Ranges.Within(speed, nameof(speed), min: 0);
            return new SuccessResponse("Set the speed in the running game.", new { speed = animator.speed });
        }

        [ToolAction(typeof(ManageAnimation), "animator_set_enabled", Undoable = true)]
        public static SuccessResponse SetEnabled(AnimatedTarget target, [ToolParameter("Whether the Animator runs, by default true.")] bool enabled = true)
        {
            Animator animator = target.FindAnimator();
            return Transaction.Run($"{(enabled ? "Enable" : "Disable")} Animator", transaction =>
            {
                transaction.Record(animator);
                animator.enabled = enabled;
                return new SuccessResponse($"{(enabled ? "Enabled" : "Disabled")} the Animator of '{Resolver.PathOf(animator.gameObject)}'.", new { enabled = animator.enabled });
            });
        }

        /// <summary>The state is looked up first, because Unity only logs a warning for one that it does not have.</summary>
        private static SuccessResponse Enter(AnimatedTarget target, string name, int layer, Action<Animator, string, int> enter)
        {
            Animator animator = target.FindAnimator();
            AnimatorController controller = RequireController(animator);
            AnimatorControllerLayer[] layers = controller.layers;
            string InLayer(int at) => name.StartsWith(layers[at].name + ".", StringComparison.Ordinal) ? name.Substring(layers[at].name.Length + 1) : name;
            int index = layer != -1 ? StateGraph.LayerIndex(controller, new LayerChoice { layer_index = layer })
                : Enumerable.Range(0, layers.Length).Where(at => StateGraph.Matches(StateGraph.MachineOf(layers, at), InLayer(at)).Count > 0).DefaultIfEmpty(-1).First();
            if (index < 0)
                throw StateGraph.Miss($"'{controller.name}'", "state", name, layers.SelectMany(each => StateGraph.States(each.stateMachine)).Select(each => each.Path));

            AnimatorStateMachine? machine = StateGraph.MachineOf(layers, index);
            (string path, AnimatorState state) = StateGraph.State(machine, InLayer(index));
            RequireRunning(animator);
            if (!animator.enabled)
                throw Refusals.Invalid($"The Animator of '{Resolver.PathOf(animator.gameObject)}' is disabled. Call animator_set_enabled first.");

            bool isUnique = StateGraph.States(machine).Count(each => each.State.name == state.name) == 1;
            enter(animator, isUnique ? state.name : $"{layers[index].name}.{path}", index);
            return new SuccessResponse($"The Animator enters '{path}' in the next frame.", new { stateName = path, layer = index });
        }

        private static bool IsRunning(Animator animator) => EditorApplication.isPlaying && animator.gameObject.activeInHierarchy && animator.isInitialized;

        private static void RequireRunning(Animator animator)
        {
            if (!EditorApplication.isPlaying)
                throw new ToolException("not_playing", "An Animator runs only in Play mode. Enter it with manage_editor play, or make the state its layer's default.");
            if (!IsRunning(animator))
                throw Refusals.Invalid($"The Animator of '{Resolver.PathOf(animator.gameObject)}' is not running. Activate the object and enable the Animator first.");
        }

        private static AnimatorController RequireController(Animator animator) =>
            StateGraph.ControllerOf(animator) ?? throw new ToolException("not_found", $"The Animator of '{Resolver.PathOf(animator.gameObject)}' has no controller. Give it one with controller_assign.");

        private static string Source(Animator animator) => IsRunning(animator) ? "The values are those of the running game." : "The Animator is not running, so the values are its controller's defaults.";

        private static JObject Parameter(Animator animator, AnimatorControllerParameter parameter) => new JObject
        {
            ["name"] = parameter.name,
            ["type"] = parameter.type.ToString(),
            ["value"] = !IsRunning(animator) ? ControllerRecords.DefaultOf(parameter) : parameter.type switch
            {
                ParameterType.Float => Values.Show(animator.GetFloat(parameter.name))!,
                ParameterType.Int => animator.GetInteger(parameter.name),
                _ => animator.GetBool(parameter.name),
            },
        };

        private static JObject Layer(Animator animator, AnimatorControllerLayer[] layers, int index)
        {
            JObject shown = ControllerRecords.Layer(layers[index], index);
            shown["currentStateHash"] = 0;
            if (!IsRunning(animator))
                return shown;

            AnimatorStateInfo current = animator.GetCurrentAnimatorStateInfo(index);
            if (index > 0)
                shown["weight"] = Values.Show(animator.GetLayerWeight(index));
            shown["currentStateHash"] = current.fullPathHash;
            shown["currentState"] = StateGraph.States(StateGraph.MachineOf(layers, index)).Where(each => each.State.nameHash == current.shortNameHash)
                .OrderBy(each => Animator.StringToHash($"{layers[index].name}.{each.Path}") != current.fullPathHash).Select(each => each.Path).FirstOrDefault();
            shown["normalizedTime"] = Values.Show(current.normalizedTime);
            return shown;
        }
    }
}
