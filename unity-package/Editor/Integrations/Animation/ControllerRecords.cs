#nullable enable
using System.Collections.Generic;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEditor.Animations;
using UnityEngine;

namespace UnityMcpNative.Animations
{
    /// <summary>Describes a controller and its parts in a reply.</summary>
    internal static class ControllerRecords
    {
        [ToolAction(typeof(ManageAnimation), "controller_get_info", ReadOnly = true)]
        public static SuccessResponse Info(string controller_path, PageParameters paging)
        {
            AnimatorController controller = Resolver.Asset<AnimatorController>(controller_path);
            var lists = new PagedLists();
            JObject data = Summary(controller);
            data["parameters"] = lists.Add(controller.parameters, Parameter);
            data["layers"] = new JArray(controller.layers.Select((layer, index) => LayerWithStates(layer, index, lists)));
            return lists.Reply($"This is the controller '{controller.name}'.", data, paging);
        }

        public static JObject Summary(AnimatorController controller) => new JObject
        {
            ["path"] = AssetDatabase.GetAssetPath(controller),
            ["name"] = controller.name,
            ["layerCount"] = controller.layers.Length,
            ["parameterCount"] = controller.parameters.Length,
        };

        public static JObject Parameter(AnimatorControllerParameter parameter) =>
            new JObject { ["name"] = parameter.name, ["type"] = parameter.type.ToString(), ["defaultValue"] = DefaultOf(parameter) };

        public static JToken DefaultOf(AnimatorControllerParameter parameter) => parameter.type switch
        {
            AnimatorControllerParameterType.Float => Values.Show(parameter.defaultFloat)!,
            AnimatorControllerParameterType.Int => parameter.defaultInt,
            _ => parameter.defaultBool,
        };

        /// <summary>The base layer always has a weight of 1, whatever is stored for it.</summary>
        public static JObject Layer(AnimatorControllerLayer layer, int index) =>
            new JObject { ["index"] = index, ["name"] = layer.name, ["weight"] = Values.Show(index == 0 ? 1 : layer.defaultWeight) };

        public static JObject State(string path, AnimatorState state, AnimatorStateMachine root)
        {
            var shown = new JObject
            {
                ["name"] = path,
                ["instanceID"] = ObjectIds.Of(state),
                ["speed"] = Values.Show(state.speed),
                ["motionName"] = state.motion == null ? null : state.motion.name,
                ["isDefault"] = root.defaultState == state,
                ["transitions"] = new JArray(state.transitions.Where(each => each != null).Select(Transition)),
            };
            if (state.motion is BlendTree tree && tree != null)
                shown["blendTree"] = Tree(tree);
            return shown;
        }

        public static JObject Transition(AnimatorStateTransition transition) => new JObject
        {
            ["instanceID"] = ObjectIds.Of(transition),
            ["destinationState"] = transition.destinationState != null ? transition.destinationState.name
                : transition.destinationStateMachine != null ? transition.destinationStateMachine.name
                : transition.isExit ? "Exit" : null,
            ["hasExitTime"] = transition.hasExitTime,
            ["exitTime"] = Values.Show(transition.exitTime),
            ["duration"] = Values.Show(transition.duration),
            ["conditions"] = new JArray(transition.conditions.Select(each => new JObject { ["parameter"] = each.parameter, ["mode"] = each.mode.ToString(), ["threshold"] = Values.Show(each.threshold) })),
        };

        private static JObject Tree(BlendTree tree)
        {
            bool isPlane = tree.blendType is not (BlendTreeType.Simple1D or BlendTreeType.Direct);
            return new JObject
            {
                ["blendType"] = tree.blendType.ToString(),
                ["parameters"] = new JArray(new[] { tree.blendParameter, tree.blendParameterY }.Take(isPlane ? 2 : 1)),
                ["children"] = new JArray(tree.children.Select(child => new JObject
                {
                    ["motionName"] = child.motion == null ? null : child.motion.name,
                    [isPlane ? "position" : "threshold"] = Values.Show(isPlane ? child.position : (object)child.threshold),
                })),
            };
        }

        private static JObject LayerWithStates(AnimatorControllerLayer layer, int index, PagedLists lists)
        {
            JObject shown = Layer(layer, index);
            AnimatorStateMachine? root = layer.syncedLayerIndex < 0 ? layer.stateMachine : null;
            IEnumerable<AnimatorStateTransition> fromAnyState = StateGraph.Machines(root).SelectMany(each => each.Machine.anyStateTransitions).Where(each => each != null);
            shown["blendingMode"] = layer.blendingMode.ToString();
            shown["states"] = lists.Add(StateGraph.States(root), each => State(each.Path, each.State, root!));
            shown["anyStateTransitions"] = lists.Add(fromAnyState, Transition);
            if (layer.syncedLayerIndex >= 0)
                shown["syncedLayerIndex"] = layer.syncedLayerIndex;
            return shown;
        }
    }
}
