#nullable enable
using System.Collections.Generic;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using UnityEngine;

namespace UnityMcpNative.Tools
{
    /// <summary>The arguments that pick one renderer feature.</summary>
    [ToolParameterGroup]
    internal sealed class FeatureChoice
    {
        [ToolParameter("The feature's index in feature_list.", Required = false)]
        public int? index { get; set; }

        [ToolParameter("For an existing feature, its own name or its type's.", Required = false)]
        public string? name { get; set; }

        [ToolParameter("", Required = false)]
        public int? renderer_index { get; set; }

        public int IndexIn(List<Object?> features)
        {
            if (index is null && name is null)
                throw new ToolException("missing_argument", "Give the feature's index or name. feature_list shows them.");

            List<int> found = Enumerable.Range(0, features.Count).Where(at => index is null || at == index).ToList();
            if (name != null)
            {
                found = found.FindAll(at => features[at]?.name == name) is { Count: > 0 } exact
                    ? exact
                    : found.FindAll(at => features[at] is { } feature && (Names.Bare(feature.name) == Names.Bare(name) || TypeChoice.IsNamed(feature.GetType(), name)));
            }

            string present = string.Join(", ", features.Select((feature, at) => $"{at} {feature?.name ?? "(missing)"}").DefaultIfEmpty("none"));
            return found.Count switch
            {
                1 => found[0],
                0 => throw new ToolException("not_found", $"The renderer has no such feature. It has: {Resolver.Shortened(present)}."),
                _ => throw new ToolException("ambiguous", $"Several features are named '{name}'. Give an index: {string.Join(" or ", found)}."),
            };
        }

        public Object FeatureIn(List<Object?> features) =>
            features[IndexIn(features)] ?? throw new ToolException("missing_script", "That feature's script is missing or does not compile. Mend the script, or use feature_remove.");
    }
}
