#nullable enable
using System;
using UnityEngine;

namespace UnityMcpNative.Ugui
{
    /// <summary>Sets an element's anchors, size and position.</summary>
    internal static class Placement
    {
        /// <summary>This is the size of a new RectTransform in Unity.</summary>
        private const float DefaultLength = 100;

        public static bool Stretches(RectTransform shape, int axis) => shape.anchorMin[axis] != shape.anchorMax[axis];

        /// <param name="leastSize">The element grows to this if no size is given.</param>
        public static void Apply(BuiltElement element, Vector2? leastSize, Transaction transaction)
        {
            ElementDescription wanted = element.Description;
            if (wanted.Anchor == null && wanted.Size == null && wanted.Position == null && wanted.Margin == null && leastSize == null)
                return;

            RectTransform shape = element.RequireShape();
            transaction.Record(shape);

            // A new panel fills its parent, which is not what a caller who gives it a size means.
            if ((wanted.Anchor ?? (element.IsNew && wanted.Size != null ? AnchorPreset.Center : null)) is { } preset)
                Anchor(shape, preset, element.IsNew);

            (Vector2 size, Vector2 position) = (shape.sizeDelta, wanted.Position ?? (wanted.Margin == null ? shape.anchoredPosition : Vector2.zero));
            for (int axis = 0; axis < 2; axis++)
            {
                bool stretches = Stretches(shape, axis);
                if (!stretches)
                    size[axis] = wanted.Size?[axis] ?? Math.Max(size[axis], leastSize?[axis] ?? size[axis]);
                else if (wanted.Size is { } unused && unused[axis] != 0)
                    transaction.Note($"'{element.Path}' stretches, so its {(axis == 0 ? "width" : "height")} follows from margin and not from size.");

                if (wanted.Margin is not { } margin)
                    continue;

                (float low, float high, float pivot) = (margin.Low[axis], margin.High[axis], shape.pivot[axis]);
                if (stretches)
                    size[axis] = -(low + high);
                position[axis] += stretches ? (low * (1 - pivot)) - (high * pivot)
                    : shape.anchorMin[axis] == 0 ? low + (pivot * size[axis])
                    : shape.anchorMin[axis] == 1 ? -high - ((1 - pivot) * size[axis])
                    : 0;
            }

            if (!float.IsFinite(size.x + size.y + position.x + position.y))
                throw Refusals.Invalid("The size, the position and the margin must be finite numbers.");
            (shape.sizeDelta, shape.anchoredPosition) = (size, position);
        }

        /// <summary>Sets the pivot and the position too, as a click with Shift and Alt does. An axis that already has the preset's anchors stays as it is.</summary>
        private static void Anchor(RectTransform shape, AnchorPreset preset, bool isNew)
        {
            (Vector2 size, Vector2 position, Vector2 pivot) = (shape.sizeDelta, shape.anchoredPosition, shape.pivot);
            for (int axis = 0; axis < 2; axis++)
            {
                if (shape.anchorMin[axis] == preset.Min[axis] && shape.anchorMax[axis] == preset.Max[axis])
                    continue;

                (position[axis], pivot[axis]) = (0, preset.Pivot[axis]);
                size[axis] = preset.Min[axis] != preset.Max[axis] ? 0 : isNew && Stretches(shape, axis) ? DefaultLength : shape.rect.size[axis];
            }

            (shape.anchorMin, shape.anchorMax, shape.pivot, shape.sizeDelta, shape.anchoredPosition) = (preset.Min, preset.Max, pivot, size, position);
        }
    }
}
