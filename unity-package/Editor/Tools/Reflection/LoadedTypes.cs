#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Text.RegularExpressions;
using MCPForUnity.Editor.Helpers;
using UnityEditor.Compilation;
using Assembly = System.Reflection.Assembly;

namespace UnityMcpNative.Tools
{
    /// <summary>The types that a script can name: the public ones of every loaded assembly, and the project's internal ones.</summary>
    internal static class LoadedTypes
    {
        private const int MaxCandidates = 10;

        private static readonly Regex TypeArguments = new Regex(@"`\d+|<.*>");
        private static readonly Dictionary<Assembly, Entry[]> Known = new Dictionary<Assembly, Entry[]>();
        private static Dictionary<string, Scope>? compiled;

        /// <summary>.NET and other precompiled libraries belong only to the scope <see cref="all"/>.</summary>
        public enum Scope { unity, packages, project, all }

        public static IEnumerable<Type> All => Entries.Select(entry => entry.Type);

        private static IEnumerable<Entry> Entries => LoadedAssemblies.All.Where(assembly => !assembly.IsDynamic).SelectMany(EntriesOf);

        /// <summary>Finds a type by its short name, by the end of its full name, or as "Full.Name, Assembly".</summary>
        public static Type Named(string given)
        {
            int comma = given.IndexOf(',', given.LastIndexOf('>') + 1);
            string typePart = (comma < 0 ? given : given.Substring(0, comma)).Trim();
            string name = Plain(typePart);
            List<Entry> found = Entries.Where(entry => entry.EndsWith(name, StringComparison.OrdinalIgnoreCase)).ToList();
            if (comma >= 0)
                found = found.FindAll(entry => entry.Type.Assembly.GetName().Name == given.Substring(comma + 1).Trim());

            Predicate<Entry>[] preferences =
            {
                entry => entry.EndsWith(name, StringComparison.Ordinal),
                entry => entry.Type.GetGenericArguments().Length == ArityOf(typePart),
                entry => entry.FullName == name,
                entry => !entry.Type.IsNested,

                // So Vector3 means Unity's type and not the one in System.Numerics, and LightType does not mean
                // the light baker's type.
                entry => entry.Scope != Scope.all,
                entry => entry.Scope == Scope.project || entry.Type.Namespace is "UnityEngine" or "UnityEditor",
            };
            foreach (Predicate<Entry> preference in preferences)
                found = found.FindAll(preference) is { Count: > 0 } better ? better : found;

            if (found.Count == 1)
                return found[0].Type;
            if (found.Count == 0)
            {
                string advice = Suggestions.Offer(Suggestions.Nearest(name.Substring(name.LastIndexOf('.') + 1), All.Select(type => Plain(type.Name)).Distinct()));
                throw new ToolException("not_found", $"No loaded type is named '{Resolver.Shortened(given)}'.{advice} The search action takes a part of a name.");
            }

            List<string> candidates = found.OrderBy(entry => entry.Scope).Take(MaxCandidates)
                .Select(entry => $"{Signatures.FullName(entry.Type)}, {entry.Type.Assembly.GetName().Name}").ToList();
            throw new ToolException("ambiguous", $"{found.Count} types are named '{name}'. Give one of: {string.Join("; ", candidates)}.", new { candidates, total = found.Count });
        }

        /// <summary>
        /// Ranks exact names first, then names that start with the text, then names that contain it, and then
        /// matches in the namespace.
        /// </summary>
        public static List<Type> Matching(string query, Scope scope)
        {
            string text = Plain(query);
            int Rank(Entry entry) => entry.EndsWith(text, StringComparison.OrdinalIgnoreCase) ? 0 : entry.Type.Name.IndexOf(text, StringComparison.OrdinalIgnoreCase) switch
            {
                0 => 1,
                > 0 => 2,
                _ => 3,
            };
            return Entries.Where(entry => (scope == Scope.all || entry.Scope == scope) && entry.FullName.Contains(text, StringComparison.OrdinalIgnoreCase))
                .OrderBy(Rank).ThenBy(entry => entry.Scope).ThenBy(entry => entry.FullName, StringComparer.Ordinal)
                .Select(entry => entry.Type).ToList();
        }

        /// <summary>Removes the type arguments, and writes nested types with dots.</summary>
        private static string Plain(string name) => TypeArguments.Replace(name, "").Replace('+', '.');

        private static int ArityOf(string name)
        {
            if (int.TryParse(name.Split('`').Last(), out int written))
                return written;

            int depth = 0;
            int arity = 0;
            foreach (char letter in name)
            {
                depth += letter == '<' ? 1 : letter == '>' ? -1 : 0;
                arity += depth == 1 && letter is '<' or ',' ? 1 : 0;
            }

            return arity;
        }

        private static Entry[] EntriesOf(Assembly assembly)
        {
            if (!Known.TryGetValue(assembly, out Entry[]? entries))
            {
                Scope scope = ScopeOf(assembly.GetName().Name ?? "");
                Known[assembly] = entries = TypesOf(assembly)
                    .Where(type => type.IsVisible || (scope == Scope.project && !type.IsNestedPrivate && type.FullName?.IndexOf('<') < 0))
                    .Select(type => new Entry(type, scope)).ToArray();
            }

            return entries;
        }

        private static IEnumerable<Type> TypesOf(Assembly assembly)
        {
            try
            {
                return assembly.GetTypes();
            }
            catch (ReflectionTypeLoadException partial)
            {
                return partial.Types.OfType<Type>();
            }
        }

        private static Scope ScopeOf(string assembly)
        {
            compiled ??= CompilationPipeline.GetAssemblies(AssembliesType.Editor).ToDictionary(
                each => each.name,
                each => each.sourceFiles.Any(file => file.StartsWith("Assets/", StringComparison.Ordinal)) ? Scope.project : Scope.packages);
            return compiled.TryGetValue(assembly, out Scope scope) ? scope : assembly.Split('.')[0] is "Unity" or "UnityEngine" or "UnityEditor" ? Scope.unity : Scope.all;
        }

        private sealed class Entry
        {
            public Entry(Type type, Scope scope) => (Type, Scope, FullName) = (type, scope, Plain(type.FullName ?? type.Name));

            public Type Type { get; }
            public Scope Scope { get; }
            public string FullName { get; }

            public bool EndsWith(string name, StringComparison comparison) =>
                FullName.EndsWith(name, comparison) && (FullName.Length == name.Length || FullName[FullName.Length - name.Length - 1] == '.');
        }
    }
}
