#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using Newtonsoft.Json.Linq;
using UnityEngine.InputSystem;
using static UnityMcpNative.InputActions.ActionMap;
using static UnityMcpNative.InputActions.ActionsFile;

namespace UnityMcpNative.InputActions
{
    /// <summary>Applies a description to a file in memory. It adds what is missing, and writes only the keys that are given.</summary>
    internal sealed class Merge
    {
        private const string BindingKeys = "path id name groups interactions processors";
        private const int MaxEntries = 2000;

        private readonly ActionsFile file;
        private readonly ControlPaths paths;
        private int entries;

        public Merge(ActionsFile file, bool allowUnknownPaths)
        {
            this.file = file;
            IEnumerable<string> bound = file.Maps.SelectMany(map => map.Bindings).Where(binding => !IsComposite(binding)).Select(binding => TextOf(binding, "path"));
            paths = new ControlPaths(bound, allowUnknownPaths);
        }

        private enum ActionType { Value, Button, PassThrough }

        public void Apply(JToken? maps, JToken? schemes)
        {
            // The schemes come first, because bindings name their groups.
            Description.ListOf(schemes, "control_schemes", "name group devices").ForEach(Scheme);
            foreach (Description given in Description.ListOf(maps, "maps", "name actions"))
            {
                string name = given.Need("name");
                ActionMap map = file.Maps.Find(each => Same(each.Name, name)) ?? file.AddMap(name);
                given.List("actions", "name map type control_type interactions processors initial_state_check bindings").ForEach(action => Action(map, action));
            }
        }

        private static void Modifiers(JObject node, Description given)
        {
            if (given.Text("interactions") is { } interactions && interactions != TextOf(node, "interactions"))
                node["interactions"] = RegisteredTypes.Interactions(interactions, given.PlaceOf("interactions"));
            if (given.Text("processors") is { } processors && processors != TextOf(node, "processors"))
                node["processors"] = RegisteredTypes.Processors(processors, given.PlaceOf("processors"));
        }

        /// <summary>Reads the list that get gives, or an object with a path or several for each part.</summary>
        private static List<(string Name, Description Given)> PartsIn(Description composite)
        {
            string place = composite.PlaceOf("parts");
            if (composite["parts"] is not { } parts || Values.Unquoted(parts) is not JObject byName)
                return composite.List("parts", BindingKeys).Select(part => (part.Need("name"), part)).ToList();
            return byName.Properties().SelectMany(part => Description.ListOf(part.Value as JArray ?? new JArray(part.Value), $"{place}.{part.Name}", BindingKeys).Select(given => (part.Name, given))).ToList();
        }

        private void CountEntry()
        {
            if (++entries > MaxEntries)
                throw new ToolException("too_large", $"One call takes at most {MaxEntries} actions and bindings. Add the rest with update.");
        }

        private void Scheme(Description given)
        {
            string name = given.Need("name");
            JObject scheme = Named(file.Schemes, name) ?? file.AddScheme(name);
            if (given.Text("group") is { } group && group != TextOf(scheme, "bindingGroup"))
            {
                if (file.Maps.SelectMany(map => map.Bindings).SelectMany(GroupsOf).Any(used => Same(used, TextOf(scheme, "bindingGroup"))))
                    throw Refusals.Invalid($"Bindings are in the group of '{name}', and would leave the scheme if it changed. Leave '{given.PlaceOf("group")}' out.");
                scheme["bindingGroup"] = CheckedName(group);
            }

            if (given["devices"] == null)
                return;
            List<string> listed = ItemsOf(scheme, "devices").ConvertAll(device => TextOf(device, "devicePath"));
            scheme["devices"] = new JArray(given.List("devices", "path optional or").Select(device => new JObject
            {
                ["devicePath"] = listed.Contains(device.Need("path")) ? device.Need("path") : paths.Device(device.Need("path"), device.Place),
                ["isOptional"] = device.Flag("optional") ?? false,
                ["isOR"] = device.Flag("or") ?? false,
            }));
        }

        private void Action(ActionMap map, Description given)
        {
            CountEntry();
            string name = given.Need("name");
            if (given.Text("map") is { } named && !Same(named, map.Name))
                throw Refusals.Invalid($"'{given.Place}' is listed in the map '{map.Name}', but names the map '{Resolver.Shortened(named)}'. Leave 'map' out.");
            JObject? existing = Named(map.Actions, name);
            JObject action = existing ?? map.AddAction(name);
            if (existing == null || given["type"] != null)
            {
                string wanted = given.Need("type", " Use Button for a press, or Value for a stick or another amount.");
                ActionType type = Values.To<ActionType>(wanted, given.PlaceOf("type"));
                // Unity's editor gives a Button this control type, and a Value this check.
                if (!Same(TextOf(action, "type"), type.ToString()))
                {
                    (action["type"], action["initialStateCheck"]) = (type.ToString(), type == ActionType.Value);
                    if (type == ActionType.Button || TextOf(action, "expectedControlType") == "Button")
                        action["expectedControlType"] = type == ActionType.Button ? "Button" : "";
                }
            }

            if (given.Text("control_type") is { } control && control != TextOf(action, "expectedControlType"))
                action["expectedControlType"] = ControlPaths.ControlType(control, given.PlaceOf("control_type"));
            if (given.Flag("initial_state_check") is { } check)
                action["initialStateCheck"] = check;
            Modifiers(action, given);

            // A binding is matched only once, so that one description can list a path twice with different interactions.
            List<JObject> unmatched = map.BindingsOf(action);
            foreach (Description binding in given.List("bindings", BindingKeys + " composite parts"))
            {
                JObject node = binding.Text("id") is { } id ? OwnBinding(map, action, id, binding) : Match(unmatched, binding) ?? Add(map, action, binding);
                unmatched.Remove(node);
                if (IsComposite(node))
                    Composite(action, node, binding);
                else if (binding["composite"] != null || binding["parts"] != null)
                    throw Refusals.Invalid($"'{binding.Place}' is not a composite, so it takes no 'composite' or 'parts'. Add a new binding that has both.");
                else
                    Simple(node, binding);
            }
        }

        private JObject OwnBinding(ActionMap map, JObject action, string id, Description given)
        {
            JObject found = file.FindBinding(id);
            return map.BindingsOf(action).Any(binding => binding == found || PartsOf(binding).Contains(found)) ? found
                : throw Refusals.Invalid($"The id in '{given.Place}' is that of another action's binding. To add a binding, leave the id out.");
        }

        /// <summary>Finds the binding with the same path, or the composite with the same name or else the same controls.</summary>
        private static JObject? Match(List<JObject> bindings, Description given)
        {
            if (given["composite"] == null && given["parts"] == null)
                return bindings.Find(binding => !IsComposite(binding) && Same(TextOf(binding, "path"), given.Need("path")));
            if (given.Text("name") is { } name)
                return Named(bindings.Where(IsComposite), name);
            var controls = new HashSet<string>(PartsIn(given).Select(part => part.Given.Text("path") ?? ""), StringComparer.OrdinalIgnoreCase);
            return bindings.Find(binding => IsComposite(binding) && controls.SetEquals(PartsOf(binding).Select(part => TextOf(part, "path"))));
        }

        private static JObject Add(ActionMap map, JObject action, Description given)
        {
            bool isComposite = given["composite"] != null || given["parts"] != null;
            string path = given.Need(isComposite ? "composite" : "path");
            if (isComposite && PartsIn(given).Count == 0)
                throw Refusals.Invalid($"'{given.Place}' needs 'parts', such as {{\"up\": \"<Keyboard>/w\"}}.");
            return Append(map.Node, "bindings", NewBinding(action, isComposite ? path.Split('(')[0] : "", isComposite));
        }

        private void Simple(JObject binding, Description given)
        {
            CountEntry();
            if (given.Text("path") is { } path)
                binding["path"] = paths.Control(path, given.Place);
            if (given.Text("name") is { } name && name != TextOf(binding, "name"))
            {
                if (IsPart(binding) && !Same(name, TextOf(binding, "name")))
                    throw Refusals.Invalid($"'{given.Place}' is the part '{TextOf(binding, "name")}', and keeps that name. To bind another part, give its composite's 'parts'.");
                binding["name"] = name;
            }

            Groups(binding, given);
            Modifiers(binding, given);
        }

        private void Composite(JObject action, JObject composite, Description given)
        {
            if (given["path"] != null)
                throw Refusals.Invalid($"'{given.Place}' is a composite, so its paths go in 'parts'.");
            string kind = given.Text("composite") ?? TextOf(composite, "path");
            // A composite that the file already has may be one that the game registers only when it runs.
            Type? type = kind.Length > 0 && kind == TextOf(composite, "path") ? InputSystem.TryGetBindingComposite(kind.Split('(')[0]) : RegisteredTypes.Composite(kind, given.PlaceOf("composite"));
            composite["path"] = kind;
            if (given.Text("name") is { } name)
                composite["name"] = name;
            Modifiers(composite, given);

            // The Input System reads the groups of the parts, and not those of the composite.
            PartsOf(composite).ForEach(part => Groups(part, given));
            foreach (var sameName in PartsIn(given).GroupBy(part => part.Name, part => part.Given, StringComparer.OrdinalIgnoreCase))
                Part(action, composite, sameName.Key, sameName.ToList(), given);
            if (type != null)
                PartsOf(composite).ForEach(part => RegisteredTypes.RequirePart(type, TextOf(part, "name"), given.PlaceOf("parts")));
        }

        /// <summary>Gives the part exactly these bindings. It reuses the ids, since players' saved overrides refer to them.</summary>
        private void Part(JObject action, JObject composite, string name, List<Description> wanted, Description given)
        {
            List<JObject> spare = PartsOf(composite).FindAll(part => Same(TextOf(part, "name"), name));
            JObject? Take(Predicate<JObject> fits) => spare.Find(fits) is { } found && spare.Remove(found) ? found : null;
            List<JObject?> kept = wanted.ConvertAll(each => each.Text("id") is { } id
                ? Take(part => part == file.FindBinding(id)) ?? throw Refusals.Invalid($"The id in '{each.Place}' is not that of this composite's part '{name}'.")
                : Take(part => Same(TextOf(part, "path"), each.Need("path"))));
            foreach ((Description each, JObject? same) in wanted.Zip(kept, (each, same) => (each, same)))
            {
                JObject? part = same ?? Take(_ => true);
                if (part == null)
                {
                    each.Need("path");
                    JObject last = PartsOf(composite).LastOrDefault() ?? composite;
                    last.AddAfterSelf(part = NewBinding(action, name, isPart: true));
                    part["groups"] = TextOf(last, "groups");
                    Groups(part, given);
                }

                Simple(part, each);
            }

            spare.ForEach(part => part.Remove());
        }

        private void Groups(JObject binding, Description given)
        {
            if (given["groups"] is not { } groups)
                return;
            string place = given.PlaceOf("groups");
            string[] wanted = Values.Strings(groups, place).SelectMany(text => text.Split(';')).Where(name => name.Length > 0).Select(name => GroupNamed(name, place)).Distinct().ToArray();
            if (!wanted.SequenceEqual(GroupsOf(binding)))
                binding["groups"] = string.Join(";", wanted);
        }

        /// <summary>A binding in a misspelled group would be ignored under every scheme, with no error.</summary>
        private string GroupNamed(string name, string place)
        {
            IEnumerable<string> known = file.Schemes.Select(scheme => TextOf(scheme, "bindingGroup")).Concat(file.Maps.SelectMany(map => map.Bindings).SelectMany(GroupsOf));
            if (known.FirstOrDefault(group => Same(group, name)) is { } found)
                return found;
            return Named(file.Schemes, name) is { } named && TextOf(named, "bindingGroup") is { Length: > 0 } own ? own
                : throw Refusals.Invalid($"'{place}' has '{Resolver.Shortened(name)}', which is not a control scheme.{Suggestions.Offer(Suggestions.Nearest(name, known))} Add it with control_schemes, or leave groups out.");
        }
    }
}
