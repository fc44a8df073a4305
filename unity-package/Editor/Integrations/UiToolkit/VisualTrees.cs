#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEngine;
using UnityEngine.UIElements;

namespace UnityMcpNative.UiToolkit
{
    /// <summary>Reads the live elements of a document.</summary>
    internal static class VisualTrees
    {
        /// <summary>Each level is two levels of JSON, and a reply is cut at 64.</summary>
        private const int MaxDepth = 25;

        private const int MaxTextChars = 200;
        private const int MaxClasses = 20;

        [ToolAction(typeof(ManageUi), "get_visual_tree", ReadOnly = true)]
        public static SuccessResponse Read(
            string target,
            [ToolParameter("How many levels to show, up to 25.")] int max_depth = 10,
            [ToolParameter("An element's name, or Parent/name if several have it. get_visual_tree starts there.")] string? element_name = null,
            int? cursor = null)
        {
            if (max_depth is < 0 or > MaxDepth || cursor < 0)
                throw Refusals.Invalid($"max_depth must be from 0 to {MaxDepth}, and cursor at least 0. To look deeper, start at an element_name.");

            VisualElement root = Documents.Shown(target).rootVisualElement;
            VisualElement start = element_name == null ? root : Named(root, element_name);
            PanelRendering.LayOut(root.panel);

            // Going level by level makes a large tree lose its details, and not its later branches.
            JObject tree = Describe(start);
            var pending = new Queue<(VisualElement Element, JObject Shown, int Depth)>(new[] { (start, tree, 0) });
            int budget = Page.BudgetChars * 3 / 4;
            while (pending.TryDequeue(out (VisualElement Element, JObject Shown, int Depth) next))
            {
                (var children, int count, int index) = (new JArray(), next.Element.hierarchy.childCount, next.Depth == 0 ? cursor ?? 0 : 0);
                for (; index < count && next.Depth < max_depth && budget > 0; index++)
                {
                    JObject child = Describe(next.Element.hierarchy[index]);
                    budget -= Json.Write(child).Length;
                    children.Add(child);
                    pending.Enqueue((next.Element.hierarchy[index], child, next.Depth + 1));
                }

                if (children.Count > 0)
                    next.Shown["children"] = children;
                if (index < count)
                    (next.Shown["truncated"], next.Shown["childCount"]) = (true, count);
            }

            string advice = budget > 0 ? "" : " It is cut short: give a truncated element as element_name, and as cursor how many of its children to skip.";
            return new SuccessResponse($"The visual tree of '{Resolver.Shortened(element_name ?? target)}'.{advice}", new JObject { ["tree"] = tree });
        }

        /// <summary>Finds the one element of that name. Any names before a slash must be among its ancestors, in that order.</summary>
        public static VisualElement Named(VisualElement root, string path)
        {
            string[] names = path.TrimStart('#').Split('/').Reverse().ToArray();
            List<VisualElement> all = Below(root).Where(each => !string.IsNullOrEmpty(each.name)).ToList();
            List<VisualElement> found = all.FindAll(each => each.name == path
                || (each.name == names[0] && ScreenPanels.Upwards(each).Aggregate(0, (matched, above) => matched < names.Length && above.name == names[matched] ? matched + 1 : matched) == names.Length));
            return found.Count == 1 ? found[0] : throw (found.Count == 0
                ? new ToolException("not_found", $"The document has no element '{Resolver.Shortened(path)}'.{Suggestions.Offer(Suggestions.Nearest(names[0], all.Select(each => each.name)))}")
                : new ToolException("ambiguous", $"{found.Count} elements are named '{Resolver.Shortened(path)}'. Put an ancestor's name before it, as in Parent/{Resolver.Shortened(names[0])}."));
        }

        public static JObject Describe(VisualElement element)
        {
            var shown = new JObject { ["type"] = element.GetType().Name, ["name"] = Short(element.name), ["classes"] = new JArray(element.GetClasses().Take(MaxClasses).Select(Short)) };

            // A part of a password field holds the password.
            if (element is TextElement { text: { Length: > 0 } text } && !ScreenPanels.Upwards(element).Any(each => each is TextInputBaseField<string> { isPasswordField: true }))
                shown["text"] = Short(text);
            if (!element.enabledInHierarchy)
                shown["enabled"] = false;

            (IResolvedStyle resolved, Rect area) = (element.resolvedStyle, element.worldBound);
            var style = new JObject { ["x"] = Rounded(area.x), ["y"] = Rounded(area.y), ["width"] = Rounded(area.width), ["height"] = Rounded(area.height) };
            if (element is TextElement)
                (style["color"], style["fontSize"]) = (Hex(resolved.color), Rounded(resolved.fontSize));
            if (resolved.backgroundColor.a > 0)
                style["backgroundColor"] = Hex(resolved.backgroundColor);
            if (resolved.opacity < 1)
                style["opacity"] = Values.Show(resolved.opacity);
            if (resolved.display == DisplayStyle.None)
                style["display"] = "None";
            if (!element.visible)
                style["visibility"] = "Hidden";
            shown["resolvedStyle"] = style;
            return shown;
        }

        private static IEnumerable<VisualElement> Below(VisualElement root)
        {
            var pending = new Stack<VisualElement>(new[] { root });
            while (pending.TryPop(out VisualElement next))
            {
                yield return next;
                for (int index = 0; index < next.hierarchy.childCount; index++)
                    pending.Push(next.hierarchy[index]);
            }
        }

        private static string Short(string? text) => Texts.Shortened(text ?? "", MaxTextChars);

        /// <summary>An element that has not been laid out measures NaN.</summary>
        private static double? Rounded(float number) => float.IsFinite(number) ? Math.Round(number, 1) : null;

        private static string Hex(Color32 color) => $"#{color.r:X2}{color.g:X2}{color.b:X2}{color.a:X2}";
    }
}
