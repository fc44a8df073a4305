#nullable enable
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using UnityEngine;

namespace UnityMcpNative
{
    /// <summary>The values of the <c>search_method</c> argument. The resolver takes them as strings.</summary>
    internal enum SearchMethod { by_name, by_path, by_id, by_tag, by_layer, by_component }

    /// <summary>Finds the object that a caller names. If several objects match, it fails instead of picking one.</summary>
    internal static partial class Resolver
    {
        private const int MaxCandidates = 10;
        private const int MaxPathChars = 1000;

        /// <summary>This marks the start of a path whose upper part is left out.</summary>
        private const string Elision = "…/";

        /// <summary>
        /// Finds exactly one object, active or not. It searches below <paramref name="within"/> if that is given, or else in the
        /// open prefab, or else in the loaded scenes. Without a search method, the target is tried as an id first. It is then
        /// read as a path if it has a slash, and otherwise as a name.
        /// </summary>
        public static GameObject GameObject(string target, string? searchMethod = null, GameObject? within = null)
        {
            SearchMethod method = MethodFor(target, searchMethod);
            List<GameObject> found = Search(target, method, within);
            if (method == SearchMethod.by_path && found.FindAll(match => IsAt(match, "/" + target)) is { Count: > 0 } whole)
                found = whole;

            if (found.Count == 1)
                return found[0];
            if (found.Count == 0)
                throw Miss(target, method, within);

            var candidates = found.Take(MaxCandidates).Select(Summary).ToList();
            throw new ToolException(
                "ambiguous",
                $"'{Shortened(target)}' matches {found.Count} GameObjects. Give the instanceID of one: data.candidates has {candidates.Count}, and find_gameobjects lists all.",
                new { candidates, total = found.Count });
        }

        /// <summary>Returns every match, in the Hierarchy window's order.</summary>
        public static List<GameObject> Find(string term, string? method = null, bool includeInactive = true)
        {
            List<GameObject> found = Search(term, MethodFor(term, method), null);
            return includeInactive ? found : found.FindAll(match => match.activeInHierarchy);
        }

        /// <summary>Returns a path such as Root/Child/Leaf. A very long path loses its upper part, but can still be resolved.</summary>
        public static string PathOf(GameObject gameObject)
        {
            var names = new List<string> { Shortened(gameObject.name) };
            int length = names[0].Length;
            for (Transform? above = Hierarchy.ParentOf(gameObject.transform); above != null; above = Hierarchy.ParentOf(above))
            {
                string name = above.name;
                length += name.Length + 1;
                if (length > MaxPathChars)
                    return Elision + string.Join("/", Enumerable.Reverse(names));
                names.Add(name);
            }

            return string.Join("/", Enumerable.Reverse(names));
        }

        /// <summary>Describes an object in enough detail to distinguish it from others with the same name.</summary>
        public static object Summary(GameObject gameObject) => new
        {
            instanceID = ObjectIds.Of(gameObject),
            path = PathOf(gameObject),
            scene = OpenScenes.Label(gameObject.scene),
            activeInHierarchy = gameObject.activeInHierarchy,
        };

        /// <summary>Shortens a name, because a name can be of any length but a reply is limited.</summary>
        public static string Shortened(string name) => Texts.Shortened(name, MaxPathChars);

        /// <summary>
        /// Returns a sentence with a leading space that suggests names or paths close to the term. It is empty if there are none.
        /// </summary>
        public static string Advice(string term, GameObject? within = null)
        {
            string leaf = term.Substring(term.LastIndexOf('/') + 1);
            ILookup<string, GameObject> byName = Everything(within).ToLookup(gameObject => gameObject.name);
            IEnumerable<string> names = Suggestions.Nearest(leaf, byName.Select(sameName => sameName.Key));
            return Suggestions.Offer(names.Select(name => PathOf(byName[name].First())));
        }

        private static SearchMethod MethodFor(string term, string? method)
        {
            if (method is null or "by_id_or_name_or_path")
            {
                return ObjectIds.Find(term) is UnityEngine.GameObject ? SearchMethod.by_id
                    : term.Contains('/') ? SearchMethod.by_path
                    : SearchMethod.by_name;
            }

            return Enum.TryParse(method, out SearchMethod known)
                ? known
                : throw new ToolException("invalid_argument", $"There is no search method '{method}'. Use one of {string.Join(", ", Enum.GetNames(typeof(SearchMethod)))}.");
        }

        private static List<GameObject> Search(string term, SearchMethod method, GameObject? within)
        {
            if (method != SearchMethod.by_id)
                return Everything(within).Where(TestFor(term, method)).ToList();

            var found = new List<GameObject>();
            if (ObjectIds.Find(term) is GameObject match && (within == null ? match.scene.IsValid() && !Hierarchy.IsPrefabEnvironment(match) : match.transform.IsChildOf(within.transform)))
                found.Add(match);
            return found;
        }

        private static IEnumerable<GameObject> Everything(GameObject? within) =>
            Hierarchy.Walk(within == null ? Hierarchy.Roots() : new[] { within }).Select(node => node.Object);

        private static Func<GameObject, bool> TestFor(string term, SearchMethod method)
        {
            switch (method)
            {
                case SearchMethod.by_path:
                    string path = term.StartsWith(Elision, StringComparison.Ordinal) ? term.Substring(Elision.Length) : term;
                    return gameObject => IsAt(gameObject, path);
                case SearchMethod.by_tag:
                    // CompareTag would log an error for each object if the tag is not defined.
                    return gameObject => gameObject.tag == term;
                case SearchMethod.by_layer:
                    int layer = LayerFor(term);
                    return gameObject => gameObject.layer == layer;
                case SearchMethod.by_component:
                    Type type = Type(term, typeof(Component));
                    return gameObject => gameObject.GetComponent(type) != null;
                default:
                    return gameObject => gameObject.name == term;
            }
        }

        /// <summary>Finds a layer by its name or its index.</summary>
        public static int LayerFor(string term)
        {
            int layer = int.TryParse(term, NumberStyles.None, CultureInfo.InvariantCulture, out int index) ? index : LayerMask.NameToLayer(term);
            if (layer is >= 0 and < 32)
                return layer;

            IEnumerable<string> names = Enumerable.Range(0, 32).Select(LayerMask.LayerToName).Where(name => name.Length > 0);
            throw new ToolException("not_found", $"There is no layer '{Shortened(term)}'. Give 0 to 31, or one of: {string.Join(", ", names)}.");
        }

        /// <summary>
        /// Checks whether the object's path ends with the given path, or equals it if that starts with a slash. The path is not
        /// split, because names may contain slashes.
        /// </summary>
        private static bool IsAt(GameObject gameObject, string path)
        {
            int end = path.Length;
            for (Transform? at = gameObject.transform; at != null; at = Hierarchy.ParentOf(at))
            {
                string name = at.name;
                int start = end - name.Length;
                if (start < 0 || string.CompareOrdinal(path, start, name, 0, name.Length) != 0)
                    return false;
                if (start == 0)
                    return true;
                if (path[start - 1] != '/')
                    return false;
                end = start - 1;
                if (end == 0 && Hierarchy.ParentOf(at) == null)
                    return true;
            }

            return false;
        }

        private static ToolException Miss(string term, SearchMethod method, GameObject? within)
        {
            string place = within == null ? Hierarchy.Place : $"'{Shortened(within.name)}'";
            string shown = Shortened(term);
            bool isName = method is SearchMethod.by_name or SearchMethod.by_path;
            string message = (isName || method == SearchMethod.by_id ? ObjectIds.Find(term) : null) switch
            {
                Component part => $"{shown} is the id of a {part.GetType().Name} component. The id of its GameObject is {ObjectIds.Of(part.gameObject)}.",
                { } other => $"{shown} is the id of '{Shortened(other.name)}' ({other.GetType().Name}), which is not a GameObject in {place}.",
                _ when method == SearchMethod.by_id || (isName && ObjectIds.IsWellFormed(term)) =>
                    $"No GameObject has the id {shown}. An id becomes invalid when its object is destroyed, its scene is reopened or the Editor restarts. Find the object again by name or path.",
                _ when isName => $"There is no GameObject '{shown}' in {place}.{Advice(term, within)}",
                _ => $"No GameObject in {place} matches '{shown}' {method}.",
            };
            return new ToolException("not_found", message);
        }
    }
}
