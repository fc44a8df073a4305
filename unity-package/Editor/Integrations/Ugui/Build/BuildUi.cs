#nullable enable
using System.Collections.Generic;
using System.Threading.Tasks;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEngine;

namespace UnityMcpNative.Ugui
{
    [McpForUnityTool(
        "build_ui",
        Description = "Make or update a whole uGUI tree, such as a menu or a HUD, with its listeners. A missing Canvas (1920x1080 units) and EventSystem are added. "
            + "Elements are matched by name and updated in place, and nothing is removed. The reply has each rectangle, and says what is off screen, clipped or unclickable.",
        Group = "ui",
        Listed = false,
        UndoableActions = "*")]
    internal static class BuildUi
    {
        private const string ElementsHelp =
            "A list such as [{\"name\":\"Score\",\"type\":\"text\",\"text\":\"Score: 0\",\"anchor\":\"top_left\",\"margin\":30},"
            + "{\"name\":\"Menu\",\"type\":\"panel\",\"size\":[700,500],\"color\":\"#000000C0\",\"layout\":\"vertical\",\"children\":["
            + "{\"name\":\"Title\",\"type\":\"text\",\"text\":\"My Game\",\"font_size\":72},"
            + "{\"name\":\"Play\",\"type\":\"button\",\"text\":\"Play\",\"size\":[320,90],\"on_click\":\"Game.StartGame\"}]},"
            + "{\"name\":\"Game\",\"components\":{\"GameScript\":{\"scoreLabel\":\"Score\"}}}]. "
            + "type: canvas, group, panel, image, raw_image, text, button, toggle, slider, scrollbar, dropdown, input_field or scroll_view. Without type, name finds any existing object. "
            + "anchor: center, top, top_left and so on, stretch, or stretch_top and so on. position [x,y] is from the anchor, with y up. margin is from the anchored edges. "
            + "Other keys: text_color, align, wrap, sprite, placeholder, options, active, and properties for the main component. "
            + "layout: vertical, horizontal, grid, or {type, spacing, padding, align, fit, and the group's own properties}. "
            + "on_click or any other on_ event: \"GameObject.Method\", {receiver, method, argument}, or a list of them. References may name elements of the same call.";

        public static object HandleCommand(Parameters args)
        {
            List<ElementDescription> elements = ElementDescription.ParseAll(args.elements!);
            GameObject? parent = ParentNamed(args.parent);
            var texts = new TextSystemChoice(args.text_system ?? TextSystem.auto, elements);
            if (!texts.NeedsImport)
                return Build(elements, parent, texts);
            if (AtomicBatch.IsOpen)
                throw new ToolException("not_atomic", "TextMesh Pro's Essential Resources must be imported first, which an atomic batch could not take back. Make this call outside the batch.");
            return ImportAndBuild(elements, args.parent, texts);
        }

        private static GameObject? ParentNamed(string? name) => string.IsNullOrEmpty(name) ? Hierarchy.PrefabRoot : Resolver.GameObject(name!);

        /// <summary>The parent is found again, because other calls may run during the import.</summary>
        private static async Task<SuccessResponse> ImportAndBuild(List<ElementDescription> elements, string? parent, TextSystemChoice texts)
        {
            await texts.ImportResources();
            return Build(elements, ParentNamed(parent), texts);
        }

        private static SuccessResponse Build(List<ElementDescription> elements, GameObject? parent, TextSystemChoice texts) => Transaction.Run("Build UI", transaction =>
        {
            var builder = new TreeBuilder(new ControlFactory(texts, transaction), transaction);
            builder.Build(elements, parent);
            return new BuildReport(builder.Built).ToReply();
        });

        public sealed class Parameters
        {
            [ToolParameter(ElementsHelp, ShownAs = typeof(JObject[]))]
            public JToken? elements { get; set; }

            [ToolParameter("The id, path or name of the object to build under. The default is the scene's canvas, or the open prefab's root.", Required = false)]
            public string? parent { get; set; }

            [ToolParameter("The kind of new texts. auto follows the script fields that the call sets, and else takes TextMesh Pro if its resources are imported. tmp imports them.", Required = false)]
            public TextSystem? text_system { get; set; }
        }
    }
}
