#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEngine.UIElements;

namespace UnityMcpNative.UiToolkit
{
    /// <summary>Changes a live element. Unity neither saves that nor records it for Undo, so every value is checked before the first is set.</summary>
    internal static class ElementChanges
    {
        [ToolAction(typeof(ManageUi), "modify_visual_element", Description = "The change is not saved.")]
        public static SuccessResponse Modify(
            string target,
            string element_name,
            [ToolParameter("The text of a label or button.")] string? text = null,
            [ToolParameter("USS classes to add.")] string[]? add_classes = null,
            [ToolParameter("USS classes to remove.")] string[]? remove_classes = null,
            [ToolParameter("USS classes to add if absent, and else to remove.")] string[]? toggle_classes = null,
            [ToolParameter("Inline styles by name, such as {\"font-size\": 24, \"width\": \"50%\", \"color\": \"#FF0000\"}. To remove one, write {\"width\": null}.", ShownAs = typeof(JObject))] JToken? style = null,
            [ToolParameter("Whether the element takes input.")] bool? enabled = null,
            [ToolParameter("Sets display to flex or none.")] bool? visible = null,
            [ToolParameter("The element's tooltip.")] string? tooltip = null)
        {
            VisualElement element = VisualTrees.Named(Documents.Shown(target).rootVisualElement, element_name);
            var changes = new List<(string What, Action Make)>();
            if (text != null)
            {
                TextElement label = element as TextElement ?? throw new ToolException("wrong_type", $"'{element.name}' is a {element.GetType().Name}, which has no text of its own. Name a Label or a Button.");
                changes.Add((nameof(text), () => label.text = text));
            }

            changes.AddRange(Classes(add_classes, nameof(add_classes), name => element.EnableInClassList(name, true)));
            changes.AddRange(Classes(remove_classes, nameof(remove_classes), name => element.EnableInClassList(name, false)));
            changes.AddRange(Classes(toggle_classes, nameof(toggle_classes), name => element.EnableInClassList(name, !element.GetClasses().Contains(name))));
            foreach (JProperty value in style == null ? Enumerable.Empty<JProperty>() : Values.Map(style, nameof(style)).Properties())
                changes.Add(($"style.{value.Name}", InlineStyles.Setter(element.style, value.Name, value.Value)));
            if (enabled is { } isEnabled)
                changes.Add((nameof(enabled), () => element.SetEnabled(isEnabled)));
            if (visible is { } isVisible)
                changes.Add((nameof(visible), () => element.style.display = isVisible ? DisplayStyle.Flex : DisplayStyle.None));
            if (tooltip != null)
                changes.Add((nameof(tooltip), () => element.tooltip = tooltip));
            if (changes.Count == 0)
                throw Refusals.Invalid("Give something to change, such as text, style or add_classes.");

            changes.ForEach(change => change.Make());
            PanelRendering.LayOut(element.panel);
            var data = new JObject { ["modifications"] = new JArray(changes.Select(change => change.What)), ["skipped"] = new JArray(), ["element"] = VisualTrees.Describe(element) };
            return new SuccessResponse($"Changed '{element.name}' until its document is built again. To keep the change, put it into the UXML or USS file.", data);
        }

        private static IEnumerable<(string, Action)> Classes(string[]? names, string argument, Action<string> change)
        {
            if (names is not { Length: > 0 })
                yield break;

            List<string> bare = names.Select(name => (name ?? "").TrimStart('.')).ToList();
            if (bare.Exists(name => name.Length == 0 || name.Any(char.IsWhiteSpace)))
                throw Refusals.Invalid($"Each item of {argument} must be one class name, with no spaces.");
            yield return (argument, () => bare.ForEach(change));
        }
    }
}
