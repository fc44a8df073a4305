#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;

[assembly: System.Reflection.AssemblyMetadata("UnityMcpNative.BuiltIn", "true")]

namespace UnityMcpNative.InputActions
{
    [McpForUnityTool("manage_input_actions", Description = Description, Group = "input", Listed = false)]
    internal static class ManageInputActions
    {
        private const string Description = "Create, read and edit Input System .inputactions assets: maps, actions, bindings and control schemes. "
            + "Edits keep every id, and are saved at once.";

        [ToolAction("create")]
        public static SuccessResponse Create([ToolParameter("The asset's path.")] string path, Parts parts) => Save(ActionsFile.New(path), parts, "Created");

        [ToolAction("update", Description = "update adds the parts that are new, and changes only the given keys of those that exist.")]
        public static SuccessResponse Update(string path, Parts parts) => parts.maps == null && parts.control_schemes == null
            ? throw Refusals.Invalid("Give maps, control_schemes or both.")
            : Save(ActionsFile.OpenToEdit(path), parts, "Updated");

        [ToolAction("get", ReadOnly = true)]
        public static SuccessResponse Get(string path, PageParameters paging, [ToolParameter("A map such as Player, or an action such as Player/Jump.")] string? target = null)
        {
            var file = ActionsFile.Open(path);
            (ActionMap Map, JObject? Action)? chosen = target == null ? ((ActionMap, JObject?)?)null : file.Find(target);
            List<(ActionMap Map, JObject Action)> actions = (chosen is { } one ? new List<ActionMap> { one.Map } : file.Maps)
                .SelectMany(map => map.Actions.Where(action => chosen?.Action == null || action == chosen.Value.Action).Select(action => (map, action))).ToList();
            Page page = Page.Of(actions, paging.page_size, paging.cursor, each => Outline.OfAction(each.Map, each.Action));
            JObject data = page.ToData("actions");
            if (target == null && (paging.cursor ?? 0) == 0)
                (data["maps"], data["control_schemes"]) = (new JArray(file.Maps.Select(map => map.Name)), new JArray(file.Schemes.Select(Outline.OfScheme)));
            return new SuccessResponse($"Actions in '{file.Path}': {page.Summary}", data);
        }

        [ToolAction("rename")]
        public static Task<SuccessResponse> Rename(
            string path,
            [ToolParameter("The new name, without the map's.")] string new_name,
            string? target = null,
            [ToolParameter("A control scheme's name.")] string? control_scheme = null,
            [ToolParameter("Go ahead although scenes, prefabs or scripts use it.")] bool allow_data_loss = false)
        {
            RequireOne("target and control_scheme", target, control_scheme);
            return Guarded(path, allow_data_loss, file =>
            {
                if (control_scheme != null)
                {
                    JObject scheme = file.FindScheme(control_scheme);
                    var usesOfScheme = Uses.OfScheme(file, scheme);
                    ActionsFile.SetName(scheme, new_name, file.Schemes);
                    return (usesOfScheme, $"Renamed the control scheme to '{new_name}'.", null);
                }

                (ActionMap map, JObject? action) = file.Find(target!);
                var uses = Uses.Of(file, map, action, byIdToo: false);
                if (action == null)
                    map.Rename(new_name, file.Maps);
                else
                    map.RenameAction(action, new_name);
                return (uses, $"Renamed '{target}' to '{new_name}'. It keeps its id.", null);
            });
        }

        [ToolAction("remove")]
        public static Task<SuccessResponse> Remove(
            string path,
            string? target = null,
            [ToolParameter("A binding's id from get. A composite goes with its parts.")] string? binding = null,
            string? control_scheme = null,
            bool allow_data_loss = false)
        {
            RequireOne("target, binding and control_scheme", target, binding, control_scheme);
            return Guarded(path, allow_data_loss, file =>
            {
                if (control_scheme != null)
                {
                    JObject scheme = file.FindScheme(control_scheme);
                    scheme.Remove();
                    return (Uses.OfScheme(file, scheme), "Removed the control scheme. Its bindings stay, and keep their group.", Outline.OfScheme(scheme));
                }

                if (binding != null)
                {
                    JObject found = file.FindBinding(binding);
                    JObject shown = Outline.OfBinding(found);
                    ActionMap.RemoveBinding(found);
                    return (null, "Removed the binding.", shown);
                }

                (ActionMap map, JObject? action) = file.Find(target!);
                var uses = Uses.Of(file, map, action, byIdToo: true);
                JToken removed = action == null ? Page.Of(map.Actions, null, null, each => Outline.OfAction(map, each)).ToData("actions") : Outline.OfAction(map, action);
                if (action == null)
                    map.Node.Remove();
                else
                    map.RemoveAction(action);
                return (uses, $"Removed '{target}'.", removed);
            });
        }

        private static void RequireOne(string names, params string?[] values)
        {
            if (values.Count(value => value != null) != 1)
                throw Refusals.Invalid($"Give exactly one of {names}.");
        }

        private static SuccessResponse Save(ActionsFile file, Parts parts, string verb)
        {
            new Merge(file, parts.allow_unknown_paths ?? false).Apply(parts.maps, parts.control_schemes);
            var data = new { path = file.Path, maps = file.Maps.Count, actions = file.Maps.Sum(map => map.Actions.Count), bindings = file.Maps.Sum(map => map.Bindings.Count) };
            return file.Save($"{verb} '{file.Path}'.", data);
        }

        /// <summary>Makes the edit in memory, and saves it unless that breaks something that uses the edited part.</summary>
        private static async Task<SuccessResponse> Guarded(string path, bool allowLoss, Func<ActionsFile, (Uses? Uses, string Message, JToken? Removed)> edit)
        {
            var file = ActionsFile.OpenToEdit(path);
            (Uses? uses, string message, JToken? removed) = edit(file);
            List<string> places = uses == null || !file.IsChanged ? new List<string>() : await uses.Find();
            var data = new JObject();
            if (places.Count > 0)
            {
                (data["uses"], data["total_uses"]) = (new JArray(places.Take(Uses.MaxShown)), places.Count);
                if (!allowLoss)
                {
                    throw new ToolException("would_lose_data", $"Nothing was changed, because this would break what uses it, such as {places[0]}. "
                        + "Change the places in data.uses first, or add allow_data_loss and mend them afterwards.", data);
                }

                message += " The places in data.uses no longer find it, so mend them.";
            }

            if (removed != null)
                data["removed"] = removed;
            return file.Save(message, data);
        }

        [ToolParameterGroup]
        internal sealed class Parts
        {
            [ToolParameter(
                "Each is {name, actions}. An action is {name, type (Button, Value or PassThrough), control_type (such as Vector2), interactions, processors, initial_state_check, bindings}. "
                + "A binding is a path such as \"<Keyboard>/space\", or {path, groups, interactions, processors}, or {composite: \"2DVector\", name, groups, parts: {up: \"<Keyboard>/w\", ...}}. "
                + "To change a binding, add its id from get.",
                Required = false,
                ShownAs = typeof(object[]))]
            public JToken? maps { get; set; }

            [ToolParameter("Each is {name, devices}. A device is a path such as \"<Gamepad>\", or {path, optional, or}.", Required = false, ShownAs = typeof(object[]))]
            public JToken? control_schemes { get; set; }

            [ToolParameter("Accept paths for devices whose layout exists only while they are connected or the game runs.", Required = false)]
            public bool? allow_unknown_paths { get; set; }
        }
    }
}
