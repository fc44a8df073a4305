#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEditor.Animations;
using UnityEngine;
using Mode = UnityEditor.Animations.AnimatorConditionMode;
using Object = UnityEngine.Object;
using ParameterType = UnityEngine.AnimatorControllerParameterType;

namespace UnityMcpNative.Animations
{
    /// <summary>
    /// Adds checked parts to a controller's file. It takes the same steps as Unity's AddState and its like, but does not call them.
    /// They always register with Undo, so an Undo would strip a new controller of its states and leave the file.
    /// </summary>
    internal sealed class ControllerWriter
    {
        private const int StatesPerColumn = 6;

        private readonly AnimatorController controller;
        private readonly Transaction transaction;
        private readonly bool isUndoable;
        private readonly HashSet<Object> known = new HashSet<Object>();

        /// <summary>If the change is undoable, the caller has already recorded the controller itself.</summary>
        public ControllerWriter(AnimatorController controller, Transaction transaction, bool isUndoable) =>
            (this.controller, this.transaction, this.isUndoable) = (controller, transaction, isUndoable);

        public static void SetDefault(AnimatorControllerParameter parameter, JToken value, string argument)
        {
            if (parameter.type == ParameterType.Float)
                parameter.defaultFloat = Ranges.Within(Values.To<float>(value, argument), argument);
            else if (parameter.type == ParameterType.Int)
                parameter.defaultInt = Values.To<int>(value, argument);
            else
                parameter.defaultBool = Values.To<bool>(value, argument);
        }

        public static ParameterType TypeNamed(string name) => Values.To<ParameterType>(Names.Bare(name) switch { "INTEGER" => "int", "BOOLEAN" => "bool", _ => name }, "parameter_type");

        public void AddParameter(ParameterDescription given)
        {
            var parameter = new AnimatorControllerParameter { name = NewName("parameter", given.parameter_name, controller.parameters.Select(each => each.name)), type = TypeNamed(given.parameter_type) };
            if (given.default_value is { } value)
                SetDefault(parameter, value, "default_value");
            controller.parameters = controller.parameters.Append(parameter).ToArray();
        }

        public void AddLayer(LayerDescription given)
        {
            AnimatorControllerLayer[] layers = controller.layers;
            var layer = new AnimatorControllerLayer
            {
                name = NewName("layer", given.layer_name, layers.Select(each => each.name)),
                defaultWeight = Weight(layers.Length, given.weight),
                blendingMode = Values.To<AnimatorLayerBlendingMode>(given.blending_mode, "blending_mode"),
            };
            AnimatorStateMachine machine = layer.stateMachine = Adopt(new AnimatorStateMachine { name = layer.name });
            controller.layers = layers.Append(layer).ToArray();
            Descriptions.ForEach<StateDescription>(given.states, "states", state => AddState(machine, state));
            Descriptions.ForEach<TransitionDescription>(given.transitions, "transitions", transition => AddTransition(machine, transition));
        }

        public void SetWeight(int index, float weight)
        {
            AnimatorControllerLayer[] layers = controller.layers;
            layers[index].defaultWeight = Weight(index, weight);
            controller.layers = layers;
        }

        public void RemoveLayer(int index)
        {
            int[] synced = Array.ConvertAll(controller.layers, layer => layer.syncedLayerIndex);
            if (index == 0)
                throw new ToolException("cannot_remove", "Layer 0 is the base layer, which stays.");
            if (Array.IndexOf(synced, index) is >= 0 and var follower)
                throw new ToolException("cannot_remove", $"Layer {follower} is synced with this layer, and plays its states. Remove that layer first.");

            // RemoveLayer leaves a synced layer with the old index of its source.
            controller.RemoveLayer(index);
            AnimatorControllerLayer[] layers = controller.layers;
            for (int at = 0; at < layers.Length; at++)
                layers[at].syncedLayerIndex = synced[at < index ? at : at + 1] is var source && source > index ? source - 1 : source;
            controller.layers = layers;
        }

        /// <summary>Returns the state machine of a layer that has states of its own.</summary>
        public AnimatorStateMachine Machine(LayerChoice choice)
        {
            AnimatorControllerLayer layer = controller.layers[StateGraph.LayerIndex(controller, choice)];
            return layer.syncedLayerIndex < 0 && layer.stateMachine != null
                ? layer.stateMachine
                : throw Refusals.Invalid($"The layer '{layer.name}' has no states of its own, because it is synced with another. Change that layer.");
        }

        public AnimatorState AddState(AnimatorStateMachine machine, StateDescription given)
        {
            if (given.blend_tree != null && (given.clip_path ?? given.clip_name) != null)
                throw Refusals.Invalid("A state plays either a clip or a blend tree. Give only one of the two.");

            ChildAnimatorState[] states = machine.states;
            string name = NewName("state", given.state_name, states.Where(each => each.state != null).Select(each => each.state.name));
            float speed = Ranges.Within(given.speed, "speed");
            Motion? motion = given.blend_tree != null ? NewTree(name, Descriptions.Read<BlendTreeDescription>(given.blend_tree, "blend_tree"))
                : (given.clip_path ?? given.clip_name) != null ? ClipOf(given)
                : (Motion?)null;

            AnimatorState state = Adopt(new AnimatorState { name = name, speed = speed, motion = motion });
            Record(machine);
            machine.states = states.Append(new ChildAnimatorState { state = state, position = FreePlace(states) }).ToArray();
            if (given.is_default || machine.defaultState == null)
                machine.defaultState = state;
            return state;
        }

        public AnimatorStateTransition AddTransition(AnimatorStateMachine machine, TransitionDescription given)
        {
            bool IsWord(string name, params string[] words) => words.Contains(Names.Bare(name)) && StateGraph.Matches(machine, name).Count == 0;
            AnimatorState? from = IsWord(given.from_state, "ANYSTATE", "ANY") ? null : StateGraph.State(machine, given.from_state).State;
            AnimatorState? to = from != null && IsWord(given.to_state, "EXIT") ? null : StateGraph.State(machine, given.to_state).State;
            var conditions = new List<AnimatorCondition>();
            Descriptions.ForEach<ConditionDescription>(given.conditions, "conditions", condition => conditions.Add(ConditionOf(condition)));
            if (conditions.Count == 0 && !given.has_exit_time)
                throw Refusals.Invalid("Unity ignores a transition that has neither a condition nor an exit time. Give conditions, or has_exit_time true.");

            (float duration, float exitTime) = (Ranges.Within(given.duration, "duration", min: 0), Ranges.Within(given.exit_time, "exit_time", min: 0));
            AnimatorStateTransition transition = Adopt(new AnimatorStateTransition
            {
                hasExitTime = given.has_exit_time,
                exitTime = exitTime,
                hasFixedDuration = true,
                duration = duration,
                canTransitionToSelf = given.can_transition_to_self,
                conditions = conditions.ToArray(),
            });
            if (to == null)
                transition.isExit = true;
            else
                transition.destinationState = to;

            if (from == null)
                Record(machine).anyStateTransitions = machine.anyStateTransitions.Append(transition).ToArray();
            else
                Record(from).transitions = from.transitions.Append(transition).ToArray();
            return transition;
        }

        public void AddChild(BlendTree tree, ChildDescription given)
        {
            bool isLine = tree.blendType == BlendTreeType.Simple1D;
            if (tree.blendType == BlendTreeType.Direct)
                throw Refusals.Invalid($"'{tree.name}' is a Direct blend tree, and clips can be added only to 1D and 2D ones. Set its m_Childs with manage_properties.");
            if ((given.threshold != null) != isLine || (given.position != null) == isLine)
                throw Refusals.Invalid($"'{tree.name}' is a {(isLine ? "1D blend tree, so give threshold and no position" : "2D blend tree, so give position as [x, y] and no threshold")}.");
            if (AssetDatabase.GetAssetPath(tree) is var file && file != AssetDatabase.GetAssetPath(controller))
                throw Refusals.Invalid($"'{tree.name}' is stored in '{file}', which other controllers may use too. Set its m_Childs with manage_properties.");

            var child = new ChildMotion
            {
                motion = ClipOf(given),
                threshold = Ranges.Within(given.threshold ?? 0, "threshold"),
                position = isLine ? Vector2.zero : Values.To<Vector2>(given.position!, "position"),
                timeScale = 1,
                directBlendParameter = tree.blendParameter,
            };
            ChildMotion[] children = tree.children;
            if (Array.Exists(children, other => isLine ? other.threshold == child.threshold : (other.position - child.position).magnitude == 0))
                throw new ToolException("already_exists", $"'{tree.name}' already has a clip at that {(isLine ? "threshold" : "position")}. Choose another.");

            // Unity would otherwise spread the thresholds evenly, and it expects them in order.
            Record(tree).useAutomaticThresholds = false;
            tree.children = children.Append(child).OrderBy(each => isLine ? each.threshold : 0).ToArray();
        }

        /// <summary>Unity would add a number to a name that is taken. It joins the names of layers and states with dots to find a state.</summary>
        private static string NewName(string kind, string name, IEnumerable<string> taken)
        {
            if (name.Trim().Length == 0 || name.Length > 200 || (kind != "parameter" && name.IndexOfAny(new[] { '.', '/' }) >= 0))
                throw Values.Invalid($"{kind}_name", name, $"a name of 1 to 200 characters{(kind == "parameter" ? "" : ", with no '.' or '/'")}");
            return taken.Contains(name) ? throw new ToolException("already_exists", $"There is already a {kind} '{name}'. Choose another name.") : name;
        }

        private static float Weight(int index, float weight) => index > 0 || weight == 1
            ? Ranges.Within(weight, "weight", 0, 1)
            : throw Refusals.Invalid("Layer 0 is the base layer, which Unity always plays with a weight of 1.");

        private static AnimationClip ClipOf(ClipChoice choice) => choice.Require() is var clip && !clip.legacy
            ? clip
            : throw new ToolException("wrong_type", $"'{clip.name}' is a legacy clip, which an Animator cannot play. Use clip_assign, or set its m_Legacy to false with manage_properties.");

        /// <summary>Returns the first place of a grid in the Animator window that no state covers.</summary>
        private static Vector3 FreePlace(ChildAnimatorState[] states) => Enumerable.Range(states.Length, int.MaxValue - states.Length)
            .Select(cell => new Vector3(300 + (cell / StatesPerColumn * 260), 20 + (cell % StatesPerColumn * 90), 0))
            .First(place => !Array.Exists(states, other => Math.Abs(other.position.x - place.x) < 210 && Math.Abs(other.position.y - place.y) < 50));

        private BlendTree NewTree(string name, BlendTreeDescription given)
        {
            bool isLine = given.blend_parameter != null;
            if ((given.blend_parameter_x == null) != isLine || (given.blend_parameter_y == null) != isLine)
                throw Refusals.Invalid("A blend tree takes either parameter, or both parameter_x and parameter_y.");

            BlendTreeType type = Values.To<BlendTreeType>(given.blend_type ?? (isLine ? nameof(BlendTreeType.Simple1D) : nameof(BlendTreeType.SimpleDirectional2D)), "blend_type");
            if (type == BlendTreeType.Direct || (type == BlendTreeType.Simple1D) != isLine)
                throw Values.Invalid("blend_type", given.blend_type!, isLine ? "Simple1D with one parameter" : "SimpleDirectional2D, FreeformDirectional2D or FreeformCartesian2D with two parameters");

            string FloatNamed(string parameter) => StateGraph.Parameter(controller, parameter).type is var kind && kind == ParameterType.Float
                ? parameter
                : throw new ToolException("wrong_type", $"A blend tree needs a Float parameter, and the type of '{parameter}' is {kind}.");
            (string x, string y) = (FloatNamed(given.blend_parameter ?? given.blend_parameter_x!), FloatNamed(given.blend_parameter ?? given.blend_parameter_y!));
            BlendTree tree = Adopt(new BlendTree { name = name, blendType = type, blendParameter = x, blendParameterY = y, useAutomaticThresholds = false });
            Descriptions.ForEach<ChildDescription>(given.children, "children", child => AddChild(tree, child));
            return tree;
        }

        /// <summary>Unity stores any mode with any parameter, and reports a misfit only when the game runs.</summary>
        private AnimatorCondition ConditionOf(ConditionDescription given)
        {
            ParameterType type = StateGraph.Parameter(controller, given.parameter).type;
            Mode[] allowed = type switch
            {
                ParameterType.Float => new[] { Mode.Greater, Mode.Less },
                ParameterType.Int => new[] { Mode.Greater, Mode.Less, Mode.Equals, Mode.NotEqual },
                ParameterType.Bool => new[] { Mode.If, Mode.IfNot },
                _ => new[] { Mode.If },
            };
            Mode mode = given.mode == null ? allowed[0] : Names.Bare(given.mode) switch { "TRUE" => Mode.If, "FALSE" => Mode.IfNot, _ => Values.To<Mode>(given.mode, "mode") };
            if (!allowed.Contains(mode))
                throw Values.Invalid("mode", given.mode!, $"{string.Join(" or ", allowed)} for the {type} parameter '{given.parameter}'");
            if (type == ParameterType.Int && given.threshold % 1 != 0)
                throw Values.Invalid("threshold", Values.Show(given.threshold)!, $"a whole number for the Int parameter '{given.parameter}'");
            return new AnimatorCondition { parameter = given.parameter, mode = mode, threshold = Ranges.Within(given.threshold, "threshold") };
        }

        /// <summary>Makes a new object a hidden part of the controller's file. It would otherwise be lost at the next reload.</summary>
        private T Adopt<T>(T part) where T : Object
        {
            part.hideFlags = HideFlags.HideInHierarchy;
            AssetDatabase.AddObjectToAsset(part, controller);
            known.Add(part);
            if (isUndoable)
                transaction.Created(part);
            return part;
        }

        private T Record<T>(T part) where T : Object
        {
            if (known.Add(part) && isUndoable)
                transaction.Record(part);
            return part;
        }
    }
}
