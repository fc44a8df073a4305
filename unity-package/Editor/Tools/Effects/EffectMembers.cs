#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using MCPForUnity.Editor.Helpers;
using Newtonsoft.Json.Linq;
using UnityEngine;

namespace UnityMcpNative.Tools
{
    /// <summary>Reads and writes the members of a renderer, or of one module of a particle system, by this tool's names and value forms.</summary>
    internal sealed class EffectMembers
    {
        /// <summary>The arguments whose names differ from Unity's, and the names that replies use for them.</summary>
        private static readonly (string Argument, string Member, string Shown)[] Renamed =
        {
            ("looping", "loop", "looping"),
            ("sizeX", "x", "sizeX"),
            ("sizeY", "y", "sizeY"),
            ("sizeZ", "z", "sizeZ"),
            ("material", "sharedMaterial", "material"),
            ("materialPath", "sharedMaterial", "material"),
            ("trailMaterialPath", "trailMaterial", "trailMaterial"),
            ("gradient", "colorGradient", "gradient"),
        };

        private readonly Component component;
        private readonly MemberInfo? module;

        public EffectMembers(Component component, MemberInfo? module = null) => (this.component, this.module) = (component, module);

        private Type Type => module == null ? component.GetType() : Members.TypeOf(module);

        public JObject Read(IEnumerable<string> names)
        {
            object holder = module == null ? component : Members.Get(module, component)!;
            var shown = new JObject();
            foreach ((MemberInfo member, string key) in names.Select(Find))
                shown[key] = EffectValues.Show(Members.Get(member, holder), PathOf(member));
            return shown;
        }

        /// <summary>Writes the values in order, and returns what the members then hold.</summary>
        public JObject Write(IEnumerable<JProperty> values, Transaction transaction)
        {
            List<JProperty> given = values.ToList();
            Properties.Write(component, given.ConvertAll(ForUnity), transaction);
            return Read(given.Select(value => value.Name));
        }

        /// <summary>Unity would quietly use the default layer in place of an unknown one.</summary>
        private static void RequireSortingLayer(JToken value, string argument, Func<SortingLayer, bool> isNamed)
        {
            if (!SortingLayer.layers.Any(isNamed))
                throw Values.Invalid(argument, value, "one of the project's sorting layers: " + string.Join(", ", SortingLayer.layers.Select(layer => $"{layer.name} (id {layer.id})")));
        }

        private JProperty ForUnity(JProperty given)
        {
            MemberInfo member = Find(given.Name).Member;
            string path = PathOf(member);
            if (path == nameof(Renderer.sortingLayerName))
                RequireSortingLayer(given.Value, path, layer => layer.name == Values.To<string>(given.Value, path));
            if (path == nameof(Renderer.sortingLayerID))
                RequireSortingLayer(given.Value, path, layer => layer.id == Values.To<int>(given.Value, path));
            return new JProperty(path, EffectValues.Expand(Members.TypeOf(member), given.Value, path));
        }

        private string PathOf(MemberInfo member) => module == null ? member.Name : $"{module.Name}.{member.Name}";

        private (MemberInfo Member, string Shown) Find(string name)
        {
            (_, string? unitys, string? shown) = Array.Find(Renamed, each => Names.Bare(each.Argument) == Names.Bare(name));
            if (Members.Find(Type, unitys ?? name) is { } member)
                return (member, shown ?? member.Name);

            List<string> known = Members.Of(Type).Where(Members.CanWrite).Select(each => each.Name).ToList();
            string advice = Suggestions.Offer(Suggestions.Nearest(name.Replace("_", ""), known));
            throw new ToolException("not_found", $"{Type.Name} has no setting '{Resolver.Shortened(name)}'.{(advice.Length > 0 ? advice : $" It has: {string.Join(", ", known)}.")}");
        }
    }
}
