#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;
using UnityEngine.UI;
using UnityMcpNative.Playtests;

namespace UnityMcpNative.Ugui
{
    /// <summary>
    /// Measures elements in the units of their outermost canvas, and finds what keeps a player from seeing or clicking them.
    /// It works from rectangles, because the EventSystem and its raycasts run only in Play mode.
    /// </summary>
    internal sealed class CanvasFrame
    {
        /// <summary>Less than this many units is taken for rounding.</summary>
        private const float Tolerance = 1;

        private readonly RectTransform root;
        private readonly Canvas? canvas;
        private readonly Lazy<List<(Graphic Graphic, Rect Area)>> raycastTargets;

        public CanvasFrame(RectTransform root)
        {
            (this.root, canvas) = (root, root.gameObject.GetComponents<Canvas>().FirstOrDefault());
            raycastTargets = new Lazy<List<(Graphic, Rect)>>(FindRaycastTargets);
        }

        public Rect Bounds => root.rect;

        /// <summary>Gives the outermost canvas, or where there is none, the outermost RectTransform.</summary>
        public static RectTransform RootOf(RectTransform shape) =>
            (RectTransform)(Hits.Upwards(shape.gameObject).LastOrDefault(each => ControlFactory.Is(each, ElementType.canvas))
                ?? Hits.Upwards(shape.gameObject).Last(each => each.transform is RectTransform)).transform;

        public Rect AreaOf(Transform shape)
        {
            var corners = new Vector3[4];
            ((RectTransform)shape).GetWorldCorners(corners);
            return shape == root ? Bounds : ScreenElement.Around(Array.ConvertAll(corners, corner => (Vector2)root.InverseTransformPoint(corner)));
        }

        /// <summary>Each problem completes a sentence that begins with the element's name.</summary>
        public IEnumerable<string> ProblemsOf(BuiltElement element)
        {
            GameObject owner = element.Owner;
            Rect area = AreaOf(owner.transform);
            if (canvas == null && owner.scene != Hierarchy.PrefabRoot?.scene)
                return new[] { "is not drawn, because it is not under a Canvas" };
            if (element.Main is not (Graphic or Selectable or ScrollRect))
                return Array.Empty<string>();
            if (area.width < Tolerance || area.height < Tolerance)
                return new[] { "has no size" };
            return new[] { WhyCutOff(owner, area), WhyTextIsCut(owner), element.Main is Selectable control ? WhyUnclickable(control, area) : null }.OfType<string>();
        }

        private static bool Holds(Rect outer, Rect inner) =>
            inner.xMin > outer.xMin - Tolerance && inner.yMin > outer.yMin - Tolerance && inner.xMax < outer.xMax + Tolerance && inner.yMax < outer.yMax + Tolerance;

        private static IEnumerable<GameObject> MasksAbove(GameObject owner) =>
            Hits.Upwards(owner).Skip(1).Where(each => CanvasReader.IsEnabled<Mask>(each) || CanvasReader.IsEnabled<RectMask2D>(each));

        private string? WhyTextIsCut(GameObject owner)
        {
            if (Label.In(owner) is not { ShrinksToFit: false } label || string.IsNullOrEmpty(label.Text))
                return null;

            // Part of a line's height is the free space around its letters, which may stick out unless the text is truncated.
            // A legacy text is measured in whole pixels of the screen.
            float pixel = canvas == null ? Tolerance : Math.Max(Tolerance, 1 / canvas.scaleFactor);
            (Vector2 needed, Vector2 room) = (label.PreferredSize, ((RectTransform)label.Graphic.transform).rect.size);
            float slack = label.Graphic is Text { verticalOverflow: VerticalWrapMode.Truncate } ? pixel : label.FontSize / 4;
            return needed.y > room.y + slack ? FormattableString.Invariant($"has a text that needs a height of {needed.y:0}, and has {room.y:0}")
                : !label.Wraps && needed.x > room.x + (label.FontSize / 2) && UguiField.On(owner) == null ? FormattableString.Invariant($"has a text that needs a width of {needed.x:0}, and has {room.x:0}")
                : null;
        }

        private string? WhyCutOff(GameObject owner, Rect area)
        {
            string? Outside(Rect outer, string what) => Holds(outer, area) ? null : ScreenElement.Overlap(outer, area) == null ? $"is {what}" : $"is partly {what}";

            // What lies inside a scroll view's content can be scrolled into view.
            foreach (GameObject above in Hits.Upwards(owner).Skip(1))
            {
                if (Hits.Upwards(above).Skip(1).Any(view => BuiltElement.ContainerOf(view) == above))
                    return Outside(AreaOf(above.transform), $"outside the scrolled content '{Resolver.PathOf(above)}'");
                if (MasksAbove(owner).Contains(above) && Outside(AreaOf(above.transform), $"clipped by the mask of '{Resolver.PathOf(above)}'") is { } clipped)
                    return clipped;
            }

            return canvas != null && canvas.renderMode != RenderMode.WorldSpace && Bounds.width > 0 ? Outside(Bounds, "off screen") : null;
        }

        private string? WhyUnclickable(Selectable control, Rect area)
        {
            GameObject owner = control.gameObject;
            if (!control.enabled || !control.IsInteractable())
                return "is not interactable";

            if (Hits.WhyNeverHit(owner, hasCanvas: canvas != null && !Hierarchy.IsPrefabEnvironment(canvas.gameObject)) is { } missed)
                return missed;

            bool IsOwn(Graphic graphic) => graphic.transform.IsChildOf(owner.transform);
            int own = raycastTargets.Value.FindLastIndex(each => IsOwn(each.Graphic));
            Graphic? cover = raycastTargets.Value.Skip(own + 1).LastOrDefault(each => each.Area.Contains(area.center)).Graphic;
            bool isInView = MasksAbove(owner).All(mask => AreaOf(mask.transform).Contains(area.center));
            return own >= 0 && isInView && cover != null ? $"is covered by '{Resolver.PathOf(cover.gameObject)}', which takes its clicks" : null;
        }

        /// <summary>Lists the graphics that take clicks, in the order in which they are drawn. Overlay canvases all share the screen's pixels as their world space.</summary>
        private List<(Graphic, Rect)> FindRaycastTargets()
        {
            IEnumerable<GameObject> roots = new[] { root.gameObject };
            if (canvas != null && canvas.renderMode == RenderMode.ScreenSpaceOverlay && root.gameObject.scene != Hierarchy.PrefabRoot?.scene)
            {
                roots = roots.Concat(ScreenElement.InScenes<Canvas>()
                    .Where(other => other.renderMode == RenderMode.ScreenSpaceOverlay && other.sortingOrder > canvas.sortingOrder && RootOf((RectTransform)other.transform) == other.transform)
                    .Select(other => other.gameObject));
            }

            Rect Visible(Graphic graphic) => MasksAbove(graphic.gameObject).Aggregate(AreaOf(graphic.transform), (area, mask) => ScreenElement.Overlap(area, AreaOf(mask.transform)) ?? Rect.zero);
            return Hierarchy.Walk(roots).SelectMany(node => node.Object.GetComponents<Graphic>())
                .Where(graphic => graphic.isActiveAndEnabled && graphic.raycastTarget && Hits.GroupThatPassesRaycasts(graphic.gameObject) == null)
                .Where(graphic => graphic.canvas == null ? canvas == null : graphic.canvas == canvas || CanvasReader.IsEnabled<GraphicRaycaster>(graphic.canvas.gameObject))
                .OrderBy(graphic => graphic.canvas == null ? 0 : graphic.canvas.sortingOrder)
                .Select(graphic => (graphic, Visible(graphic))).ToList();
        }
    }
}
