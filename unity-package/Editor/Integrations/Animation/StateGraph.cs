#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using UnityEditor.Animations;
using UnityEngine;

namespace UnityMcpNative.Animations
{
    /// <summary>Finds the layers, states and parameters of a controller.</summary>
    internal static class StateGraph
    {
        private const int MaxNamesShown = 20;

        /// <summary>Returns the controller whose states an Animator plays, which for an override controller is its base.</summary>
        public static AnimatorController? ControllerOf(Animator animator)
        {
            RuntimeAnimatorController? assigned = animator.runtimeAnimatorController;
            return (assigned is AnimatorOverrideController overrides && overrides != null ? overrides.runtimeAnimatorController : assigned) is AnimatorController found && found != null ? found : null;
        }

        public static int LayerIndex(AnimatorController controller, LayerChoice choice)
        {
            AnimatorControllerLayer[] layers = controller.layers;
            int index = choice.layer_name == null ? choice.layer_index ?? 0 : Array.FindIndex(layers, layer => layer.name == choice.layer_name);
            if (index < 0 && choice.layer_name != null)
                throw Miss($"'{controller.name}'", "layer", choice.layer_name, layers.Select(layer => layer.name));
            if ((choice.layer_index ?? index) != index)
                throw Refusals.Invalid($"The layer '{choice.layer_name}' has the index {index}, not {choice.layer_index}. Give only one of the two.");
            return index >= 0 && index < layers.Length ? index : throw new ToolException("not_found", $"'{controller.name}' has no layer {index}. It has {layers.Length}, and the first is 0.");
        }

        /// <summary>A synced layer plays the states of another layer.</summary>
        public static AnimatorStateMachine? MachineOf(AnimatorControllerLayer[] layers, int index) =>
            layers.ElementAtOrDefault(layers[index].syncedLayerIndex < 0 ? index : layers[index].syncedLayerIndex)?.stateMachine;

        /// <summary>Lists a state machine and all those inside it. A prefix is the path that leads to a machine's states, such as "Combat.".</summary>
        public static IEnumerable<(string Prefix, AnimatorStateMachine Machine)> Machines(AnimatorStateMachine? root)
        {
            var seen = new HashSet<AnimatorStateMachine>();
            var pending = new Queue<(string Prefix, AnimatorStateMachine? Machine)>(new[] { ("", root) });
            while (pending.Count > 0)
            {
                (string prefix, AnimatorStateMachine? machine) = pending.Dequeue();
                if (machine == null || !seen.Add(machine))
                    continue;

                yield return (prefix, machine);
                foreach (ChildAnimatorStateMachine child in machine.stateMachines.Where(child => child.stateMachine != null))
                    pending.Enqueue(($"{prefix}{child.stateMachine.name}.", child.stateMachine));
            }
        }

        public static IEnumerable<(string Path, AnimatorState State)> States(AnimatorStateMachine? root) =>
            Machines(root).SelectMany(each => each.Machine.states.Where(child => child.state != null).Select(child => (each.Prefix + child.state.name, child.state)));

        /// <summary>Returns the states that have this path, or else those that have this name.</summary>
        public static List<(string Path, AnimatorState State)> Matches(AnimatorStateMachine? root, string name)
        {
            List<(string Path, AnimatorState State)> all = States(root).ToList();
            return all.FindAll(each => each.Path == name) is { Count: > 0 } exact ? exact : all.FindAll(each => each.State.name == name);
        }

        public static (string Path, AnimatorState State) State(AnimatorStateMachine? root, string name) => Matches(root, name) switch
        {
            { Count: 1 } found => found[0],
            { Count: 0 } => throw Miss("The layer", "state", name, States(root).Select(each => each.Path)),
            var several => throw new ToolException("ambiguous", $"Several states have that name. Give one of {string.Join(", ", several.Take(MaxNamesShown).Select(each => each.Path))}."),
        };

        public static AnimatorControllerParameter Parameter(AnimatorController controller, string name) =>
            Array.Find(controller.parameters, each => each.name == name) ?? throw Miss($"'{controller.name}'", "parameter", name, controller.parameters.Select(each => each.name));

        /// <summary>Returns the error for a name that is not among the known ones. The owner starts its sentence.</summary>
        public static ToolException Miss(string owner, string kind, string name, IEnumerable<string> known)
        {
            List<string> names = known.Distinct().ToList();
            string offer = Suggestions.Offer(Suggestions.Nearest(name, names));
            string all = names.Count == 0 ? " It has none yet." : $" It has {string.Join(", ", names.Take(MaxNamesShown))}{(names.Count > MaxNamesShown ? " and more" : "")}.";
            return new ToolException("not_found", $"{owner} has no {kind} '{Resolver.Shortened(name)}'.{(offer.Length > 0 ? offer : all)}");
        }
    }
}
