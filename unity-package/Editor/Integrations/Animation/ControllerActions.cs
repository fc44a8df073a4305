#nullable enable
using System;
using System.IO;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEditor.Animations;
using UnityEngine;

namespace UnityMcpNative.Animations
{
    /// <summary>Makes and changes Animator controllers. Each change is saved at once.</summary>
    internal static class ControllerActions
    {
        [ToolAction(typeof(ManageAnimation), "controller_create", Description = "With a target, it also assigns the controller.")]
        public static SuccessResponse Create(
            [ToolParameter("The controller's path, or an existing one's GUID or id.")] string controller_path,
            AnimatedTarget target,
            [ToolParameter("Each has the keys of controller_add_parameter: name, type, default.", ShownAs = typeof(JObject[]))] JToken? parameters = null,
            JToken? states = null,
            JToken? transitions = null,
            [ToolParameter("Each has name, weight, blending_mode, states and transitions. The first is the base layer, unless the call's own states make that.", ShownAs = typeof(JObject[]))] JToken? layers = null)
        {
            string path = AssetFiles.PathForNew(controller_path, ".controller");
            string name = Path.GetFileNameWithoutExtension(path);
            GameObject? owner = target.target == null ? null : target.Find();
            return Transaction.Run($"Create controller {name}", transaction =>
            {
                var controller = new AnimatorController { name = name };
                AssetFiles.Create(controller, path, transaction);
                var writer = new ControllerWriter(controller, transaction, isUndoable: false);
                Descriptions.ForEach<ParameterDescription>(parameters, nameof(parameters), writer.AddParameter);
                if (states != null || transitions != null || layers is null || Values.Items(layers, nameof(layers)).Count == 0)
                    writer.AddLayer(new LayerDescription { layer_name = "Base Layer", states = states, transitions = transitions });
                Descriptions.ForEach<LayerDescription>(layers, nameof(layers), writer.AddLayer);
                AssetFiles.Save(controller);
                if (owner != null)
                    AssignTo(owner, controller, transaction);
                return new SuccessResponse($"Created {path}{(owner == null ? "" : $", and assigned it to '{Resolver.PathOf(owner)}'")}.", ControllerRecords.Summary(controller));
            });
        }

        [ToolAction(typeof(ManageAnimation), "controller_assign", Undoable = true)]
        public static SuccessResponse Assign(string controller_path, AnimatedTarget target)
        {
            GameObject owner = target.Find();
            RuntimeAnimatorController controller = Resolver.Asset<RuntimeAnimatorController>(controller_path);
            return Transaction.Run($"Assign controller {controller.name}", transaction => new SuccessResponse(
                $"Assigned '{controller.name}' to '{Resolver.PathOf(owner)}'.",
                new { gameObject = owner.name, controllerName = AssignTo(owner, controller, transaction).runtimeAnimatorController!.name }));
        }

        [ToolAction(typeof(ManageAnimation), "controller_add_parameter")]
        public static SuccessResponse AddParameter(string controller_path, ParameterDescription parameter) => Edit(controller_path, "Add a parameter", (writer, controller) =>
        {
            writer.AddParameter(parameter);
            return ControllerRecords.Parameter(controller.parameters[^1]);
        });

        [ToolAction(typeof(ManageAnimation), "controller_add_state")]
        public static SuccessResponse AddState(string controller_path, StateDescription state, LayerChoice layer) => Edit(controller_path, "Add a state", (writer, _) =>
        {
            AnimatorStateMachine machine = writer.Machine(layer);
            AnimatorState added = writer.AddState(machine, state);
            return ControllerRecords.State(added.name, added, machine);
        });

        [ToolAction(typeof(ManageAnimation), "controller_add_transition")]
        public static SuccessResponse AddTransition(string controller_path, TransitionDescription transition, LayerChoice layer) =>
            Edit(controller_path, "Add a transition", (writer, _) => ControllerRecords.Transition(writer.AddTransition(writer.Machine(layer), transition)));

        [ToolAction(typeof(ManageAnimation), "controller_add_layer")]
        public static SuccessResponse AddLayer(string controller_path, LayerDescription layer) => Edit(controller_path, "Add a layer", (writer, controller) =>
        {
            writer.AddLayer(layer);
            return LayerReply(controller, controller.layers.Length - 1);
        });

        [ToolAction(typeof(ManageAnimation), "controller_remove_layer")]
        public static SuccessResponse RemoveLayer(string controller_path, LayerChoice layer) => Edit(controller_path, "Remove a layer", (writer, controller) =>
        {
            writer.RemoveLayer(ChosenLayer(controller, layer));
            return ControllerRecords.Summary(controller);
        });

        [ToolAction(typeof(ManageAnimation), "controller_set_layer_weight")]
        public static SuccessResponse SetLayerWeight(string controller_path, LayerChoice layer, float weight = 1) => Edit(controller_path, "Set a layer's weight", (writer, controller) =>
        {
            int index = ChosenLayer(controller, layer);
            writer.SetWeight(index, weight);
            return LayerReply(controller, index);
        });

        [ToolAction(typeof(ManageAnimation), "controller_create_blend_tree_1d")]
        public static SuccessResponse CreateLineTree(
            string controller_path,
            string state_name,
            [ToolParameter("The float parameter that a 1D blend tree follows.")] string blend_parameter,
            LayerChoice layer,
            [ToolParameter("A blend tree's clips. Each is {clip, threshold} or {clip, position}.", ShownAs = typeof(JObject[]))] JToken? children = null) =>
            AddState(controller_path, TreeState(state_name, new { blend_parameter, children }), layer);

        [ToolAction(typeof(ManageAnimation), "controller_create_blend_tree_2d")]
        public static SuccessResponse CreatePlaneTree(
            string controller_path,
            string state_name,
            [ToolParameter("The first float parameter of a 2D blend tree.")] string blend_parameter_x,
            [ToolParameter("The second float parameter of a 2D blend tree.")] string blend_parameter_y,
            LayerChoice layer,
            [ToolParameter("SimpleDirectional2D (the default), FreeformDirectional2D or FreeformCartesian2D.")] string? blend_type = null,
            JToken? children = null) =>
            AddState(controller_path, TreeState(state_name, new { blend_parameter_x, blend_parameter_y, blend_type, children }), layer);

        [ToolAction(typeof(ManageAnimation), "controller_add_blend_tree_child")]
        public static SuccessResponse AddTreeChild(string controller_path, string state_name, ChildDescription child, LayerChoice layer) => Edit(controller_path, "Add a clip to a blend tree", (writer, _) =>
        {
            if (StateGraph.State(writer.Machine(layer), state_name).State.motion is not BlendTree tree || tree == null)
                throw new ToolException("wrong_type", $"The state '{state_name}' has no blend tree. Make a state that has one with controller_create_blend_tree_1d or _2d.");

            writer.AddChild(tree, child);
            return new JObject { ["childCount"] = tree.children.Length };
        });

        private static SuccessResponse Edit(string path, string undoName, Func<ControllerWriter, AnimatorController, JObject> change) =>
            AssetEdit.Run<AnimatorController>(path, undoName, (controller, transaction) =>
                new SuccessResponse($"Changed and saved '{controller.name}'.", change(new ControllerWriter(controller, transaction, isUndoable: true), controller)));

        private static Animator AssignTo(GameObject owner, RuntimeAnimatorController controller, Transaction transaction)
        {
            Animator animator = ClipUses.PlayerOn<Animator>(owner, transaction);
            if (animator.runtimeAnimatorController is { } old && old != null && old != controller)
                transaction.Note($"It replaced the controller '{old.name}'.");
            animator.runtimeAnimatorController = controller;
            ClipUses.NoteUnbound(owner, controller.animationClips, transaction);
            return animator;
        }

        private static StateDescription TreeState(string name, object tree) => new StateDescription { state_name = name, blend_tree = JObject.FromObject(tree) };

        private static int ChosenLayer(AnimatorController controller, LayerChoice layer) =>
            layer is { layer_index: null, layer_name: null } ? throw new ToolException("missing_argument", "Give layer_index or layer_name.") : StateGraph.LayerIndex(controller, layer);

        private static JObject LayerReply(AnimatorController controller, int index)
        {
            JObject layer = ControllerRecords.Layer(controller.layers[index], index);
            return new JObject { ["layerIndex"] = index, ["layerName"] = layer["name"], ["weight"] = layer["weight"] };
        }
    }
}
