#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using Newtonsoft.Json.Linq;
using static UnityMcpNative.InputActions.ActionsFile;

namespace UnityMcpNative.InputActions
{
    /// <summary>One map of the file. It keeps all its bindings in one list, in which the parts of a composite follow that composite.</summary>
    internal sealed class ActionMap
    {
        public ActionMap(JObject node) => Node = node;

        public JObject Node { get; }
        public string Name => TextOf(Node, "name");
        public List<JObject> Actions => ItemsOf(Node, "actions");
        public List<JObject> Bindings => ItemsOf(Node, "bindings");

        public static bool IsSet(JObject node, string key) => (node[key] as JValue)?.Value is true;

        public static bool IsComposite(JObject binding) => IsSet(binding, "isComposite");

        public static bool IsPart(JObject binding) => IsSet(binding, "isPartOfComposite");

        public static List<JObject> PartsOf(JObject binding) => IsComposite(binding) ? binding.AfterSelf().OfType<JObject>().TakeWhile(IsPart).ToList() : new List<JObject>();

        public static string[] GroupsOf(JObject binding) => TextOf(binding, "groups").Split(new[] { ';' }, StringSplitOptions.RemoveEmptyEntries);

        public static JObject NewBinding(JObject action, string name, bool isComposite = false, bool isPart = false) => new JObject
        {
            ["name"] = name,
            ["id"] = Guid.NewGuid().ToString(),
            ["path"] = "",
            ["interactions"] = "",
            ["processors"] = "",
            ["groups"] = "",
            ["action"] = TextOf(action, "name"),
            ["isComposite"] = isComposite,
            ["isPartOfComposite"] = isPart,
        };

        public string FullNameOf(JObject action) => $"{Name}/{TextOf(action, "name")}";

        /// <summary>Leaves out the parts of composites. A binding names its action by name, by full name or by id.</summary>
        public List<JObject> BindingsOf(JObject action)
        {
            string[] names = new[] { TextOf(action, "name"), FullNameOf(action), TextOf(action, "id") }.Where(name => name.Length > 0).ToArray();
            return Bindings.FindAll(binding => !IsPart(binding) && TextOf(binding, "action") is var own && names.Any(name => Same(name, own) || Same($"{{{name}}}", own)));
        }

        public JObject AddAction(string name) => Append(Node, "actions", new JObject
        {
            ["name"] = CheckedName(name),
            ["type"] = "",
            ["id"] = Guid.NewGuid().ToString(),
            ["expectedControlType"] = "",
            ["processors"] = "",
            ["interactions"] = "",
            ["initialStateCheck"] = false,
        });

        public void Rename(string name, IEnumerable<ActionMap> maps)
        {
            string prefix = Name + "/";
            SetName(Node, name, maps.Select(map => map.Node));
            foreach (JObject binding in Bindings.Where(binding => TextOf(binding, "action").StartsWith(prefix, StringComparison.OrdinalIgnoreCase)))
                binding["action"] = $"{name}/{TextOf(binding, "action").Substring(prefix.Length)}";
        }

        public void RenameAction(JObject action, string name)
        {
            List<JObject> byName = Bindings.FindAll(binding => Same(TextOf(binding, "action"), TextOf(action, "name")) || Same(TextOf(binding, "action"), FullNameOf(action)));
            SetName(action, name, Actions);
            byName.ForEach(binding => binding["action"] = name);
        }

        public void RemoveAction(JObject action)
        {
            BindingsOf(action).ForEach(RemoveBinding);
            action.Remove();
        }

        public static void RemoveBinding(JObject binding)
        {
            PartsOf(binding).ForEach(part => part.Remove());
            binding.Remove();
        }
    }
}
