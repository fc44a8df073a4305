#nullable enable
using System.Collections.Generic;
using System.Linq;
using Newtonsoft.Json.Linq;
using static UnityMcpNative.InputActions.ActionMap;
using static UnityMcpNative.InputActions.ActionsFile;

namespace UnityMcpNative.InputActions
{
    /// <summary>Shows the parts of a file with the keys that an update takes, and without empty values.</summary>
    internal static class Outline
    {
        /// <summary>This much of a random id is enough to tell the bindings of one file apart.</summary>
        public const int IdChars = 8;

        private const int MaxBindings = 200;

        public static JObject OfAction(ActionMap map, JObject action)
        {
            var shown = new JObject { ["map"] = map.Name };
            Copy(shown, action, ("name", "name"), ("type", "type"), ("control_type", "expectedControlType"), ("interactions", "interactions"), ("processors", "processors"));
            if (IsSet(action, "initialStateCheck") && !Same(TextOf(action, "type"), "Value"))
                shown["initial_state_check"] = true;
            List<JObject> bindings = map.BindingsOf(action);
            shown["bindings"] = new JArray(bindings.Take(MaxBindings).Select(OfBinding));
            if (bindings.Count > MaxBindings)
                shown["bindings_omitted"] = bindings.Count - MaxBindings;
            return shown;
        }

        public static JObject OfBinding(JObject binding)
        {
            var shown = new JObject();
            if (TextOf(binding, "id") is { Length: >= IdChars } id)
                shown["id"] = id.Substring(0, IdChars);
            Copy(shown, binding, (IsComposite(binding) ? "composite" : "path", "path"), ("name", "name"), ("interactions", "interactions"), ("processors", "processors"));
            if (GroupsOf(binding) is { Length: > 0 } groups)
                shown["groups"] = new JArray(groups.AsEnumerable());
            if (IsComposite(binding))
                shown["parts"] = new JArray(PartsOf(binding).Take(MaxBindings).Select(OfBinding));
            return shown;
        }

        public static JObject OfScheme(JObject scheme)
        {
            var shown = new JObject { ["name"] = TextOf(scheme, "name") };
            if (TextOf(scheme, "bindingGroup") != TextOf(scheme, "name"))
                Copy(shown, scheme, ("group", "bindingGroup"));
            shown["devices"] = new JArray(ItemsOf(scheme, "devices").Select(device => IsSet(device, "isOptional") || IsSet(device, "isOR")
                ? new JObject { ["path"] = TextOf(device, "devicePath"), ["optional"] = IsSet(device, "isOptional"), ["or"] = IsSet(device, "isOR") }
                : (JToken)TextOf(device, "devicePath")));
            return shown;
        }

        private static void Copy(JObject shown, JObject node, params (string Shown, string Stored)[] keys)
        {
            foreach ((string name, string stored) in keys.Where(key => TextOf(node, key.Stored).Length > 0))
                shown[name] = Resolver.Shortened(TextOf(node, stored));
        }
    }
}
