#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;
using UnityEngine.EventSystems;
using UnityEngine.UI;
using UnityMcpNative.Playtests;

namespace UnityMcpNative.Ugui
{
    /// <summary>Makes an element of each object under a canvas, and works out where it is and whether it shows.</summary>
    internal static class CanvasReader
    {
        /// <summary>The uppermost canvas comes first, and the objects of each are in the Hierarchy window's order.</summary>
        public static List<UguiElement> Read(Rect screen)
        {
            var elements = new List<UguiElement>();
            IEnumerable<Canvas> roots = ScreenElement.InScenes<Canvas>()
                .Where(canvas => Hits.Upwards(canvas.gameObject).Skip(1).All(above => above.GetComponent<Canvas>() == null))
                .OrderByDescending(canvas => canvas.sortingOrder).ThenBy(canvas => Resolver.PathOf(canvas.gameObject), StringComparer.Ordinal)
                .ThenBy(canvas => canvas.transform.GetSiblingIndex());
            foreach (Canvas root in roots)
            {
                Camera? camera = CameraOf(root);
                var levels = new List<Inherited> { new Inherited { Path = ElementPath.Of(root.transform.parent), Alpha = 1, Clip = screen, WhyHidden = WhyNotShown(root, camera) } };
                foreach ((GameObject owner, int depth) in Hierarchy.Walk(new[] { root.gameObject }))
                {
                    Inherited inherited = levels[depth];
                    elements.Add(Read(owner, camera, screen, ref inherited));
                    levels.RemoveRange(depth + 1, levels.Count - depth - 1);
                    levels.Add(inherited);
                }
            }

            return elements;
        }

        /// <summary>Gives null for a graphic that is not a text.</summary>
        public static string? TextOf(Graphic? graphic) => graphic switch
        {
            Text text => ScreenElement.Plain(text.text, text.supportRichText),
#if HAS_TEXT_MESH_PRO
            TMPro.TMP_Text text => ScreenElement.Plain(text.text, text.richText),
#endif
            _ => null,
        };

        public static float AlphaOf(Graphic graphic) => graphic.enabled ? graphic.color.a * graphic.canvasRenderer.GetAlpha() : 0;

        private static Camera? CameraOf(Canvas root) =>
            root.renderMode == RenderMode.ScreenSpaceOverlay ? null
            : root.worldCamera != null ? root.worldCamera
            : root.renderMode == RenderMode.WorldSpace ? Camera.main
            : null;

        private static string? WhyNotShown(Canvas root, Camera? camera) =>
            Hits.Upwards(root.gameObject).Skip(1).FirstOrDefault(above => !above.activeSelf) is { } inactive ? $"is inactive, because '{Resolver.PathOf(inactive)}' is"
            : camera == null ? (root.renderMode == RenderMode.WorldSpace ? "is on a canvas in world space that has no Event Camera, and there is no main camera" : null)
            : camera.targetTexture != null ? "is drawn into a texture and not on the screen"
            : null;

        private static UguiElement Read(GameObject owner, Camera? camera, Rect screen, ref Inherited inherited)
        {
            inherited.Path = new ElementPath(owner.name, inherited.Path);
            var element = new UguiElement(owner, inherited.Path) { Kind = KindOf(owner) };
            Rect? area = owner.transform is RectTransform shape && owner.activeInHierarchy ? AreaOf(shape, camera) : null;
            element.WhyHidden = WhyHidden(owner, ref inherited) ?? WhyOutside(element, area, screen, inherited);
            if (area is { } mask && (IsEnabled<RectMask2D>(owner) || IsEnabled<Mask>(owner)))
                (inherited.Clip, inherited.Mask) = (ScreenElement.Overlap(inherited.Clip, mask) ?? Rect.zero, inherited.Path);

            if (owner.GetComponent<Selectable>() != null)
                inherited.Control = element;
            if (element.Field is { } field)
                ReadField(element, field);
            else if (inherited.Control?.Field == null)
                ReadText(element, owner.GetComponent<Graphic>(), inherited.Control);
            return element;
        }

        private static void ReadField(UguiElement element, UguiField field)
        {
            string? shown = field.Text.Length == 0 ? TextOf(field.Placeholder) : field.IsPassword ? null : ScreenElement.Plain(field.Text, isRich: false);
            if (!string.IsNullOrEmpty(shown))
                element.ShownTexts.Add(shown!);
        }

        /// <summary>A text inside a control is that control's label. A hidden control keeps its labels, so that an error can name it.</summary>
        private static void ReadText(UguiElement element, Graphic? graphic, UguiElement? control)
        {
            if (graphic == null || TextOf(graphic) is not { Length: > 0 } text)
                return;

            bool isFaded = AlphaOf(graphic) < ScreenElement.LeastAlpha;
            if (isFaded && !element.IsControl)
                element.WhyHidden ??= "is invisible, because its text is disabled or transparent";
            if (control == null)
                element.Kind ??= ScreenElement.TextKind;
            UguiElement reader = control ?? element;
            if (reader.WhyHidden != null || (element.WhyHidden == null && !isFaded))
                reader.ShownTexts.Add(text);
        }

        private static string? WhyHidden(GameObject owner, ref Inherited inherited)
        {
            if (inherited.WhyHidden == null && !owner.activeSelf)
            {
                inherited.WhyHidden = $"is inactive, because '{inherited.Path}' is";
                return "is inactive";
            }

            if (owner.GetComponents<Canvas>().Any(canvas => !canvas.enabled))
                inherited.WhyHidden ??= $"is hidden, because the Canvas of '{inherited.Path}' is disabled";
            if (owner.GetComponents<CanvasGroup>().FirstOrDefault(each => each.enabled) is { } group)
                inherited.Alpha = group.alpha * (group.ignoreParentGroups ? 1 : inherited.Alpha);
            return inherited.WhyHidden ?? (inherited.Alpha < ScreenElement.LeastAlpha ? "is invisible, because a CanvasGroup has an alpha of 0" : null);
        }

        private static string? WhyOutside(UguiElement element, Rect? area, Rect screen, Inherited inherited)
        {
            if (area is not { } whole)
                return "has no size on the screen, or is behind the camera";
            if (ScreenElement.Overlap(whole, inherited.Clip) is not { } visible)
                return inherited.Mask == null || ScreenElement.Overlap(inherited.Clip, screen) == null ? "is off screen" : $"is outside the mask of '{inherited.Mask}'. Scroll it into view first";

            element.Area = visible;
            return null;
        }

        /// <summary>A text may overflow a rectangle of no size, so such a rectangle counts as one pixel.</summary>
        private static Rect? AreaOf(RectTransform shape, Camera? camera)
        {
            var corners = new Vector3[4];
            shape.GetWorldCorners(corners);
            if (camera != null)
                corners = Array.ConvertAll(corners, corner => camera.WorldToScreenPoint(corner));
            if (shape.lossyScale.x == 0 || shape.lossyScale.y == 0 || (camera != null && corners.Any(corner => corner.z <= 0)))
                return null;

            Rect area = ScreenElement.Around(Array.ConvertAll(corners, corner => (Vector2)corner));
            return new Rect(area.x, area.y, Math.Max(area.width, 1), Math.Max(area.height, 1));
        }

        public static bool IsEnabled<T>(GameObject owner) where T : Behaviour => owner.GetComponents<T>().Any(each => each.enabled);

        public static string? KindOf(GameObject owner) => owner.GetComponents<Selectable>().FirstOrDefault() switch
        {
            Button => "button",
            Toggle => "toggle",
            Slider => "slider",
            Scrollbar => "scrollbar",
            Dropdown => "dropdown",
            InputField => "field",
#if HAS_TEXT_MESH_PRO
            TMPro.TMP_Dropdown => "dropdown",
            TMPro.TMP_InputField => "field",
#endif
            _ when Hits.TakesClicks(owner) => "clickable",
            _ when ExecuteEvents.CanHandleEvent<IScrollHandler>(owner) => "scrollable",
            _ when ExecuteEvents.CanHandleEvent<IDragHandler>(owner) => "draggable",
            _ when ExecuteEvents.CanHandleEvent<IDropHandler>(owner) => "drop target",
            _ => null,
        };

        /// <summary>What an object passes on to its children.</summary>
        private struct Inherited
        {
            public ElementPath? Path;
            public string? WhyHidden;
            public float Alpha;
            public Rect Clip;
            public ElementPath? Mask;
            public UguiElement? Control;
        }
    }
}
