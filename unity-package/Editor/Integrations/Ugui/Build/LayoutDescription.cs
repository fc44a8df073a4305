#nullable enable
using System;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using Newtonsoft.Json.Linq;
using UnityEngine;
using UnityEngine.UI;

namespace UnityMcpNative.Ugui
{
    /// <summary>The <c>layout</c> of an element, which becomes a layout group and perhaps a ContentSizeFitter.</summary>
    internal sealed class LayoutDescription
    {
        private const float DefaultSpacing = 20;

        private readonly Kind? kind;
        private readonly Edges? padding;
        private readonly AnchorPreset? align;
        private readonly bool? fits;
        private readonly JObject values;

        public LayoutDescription(JToken value, string argument)
        {
            var keys = new DescriptionKeys(Values.Unquoted(value) as JObject ?? new JObject { ["type"] = value }, argument);
            (kind, padding, align, fits) = (keys.Value<Kind>("type"), keys.Parse("padding", Edges.Parse), keys.Parse("align", AnchorPreset.ParseAlignment), keys.Value<bool>("fit"));
            values = new JObject(keys.TakeAll(_ => true));
        }

        private enum Kind { vertical, horizontal, grid }

        public void Apply(BuiltElement element, Transaction transaction)
        {
            element.RequireShape();
            GameObject container = element.Container;

            // A group moves the children that are already there.
            foreach (GameObject moved in Hierarchy.Children(container).Prepend(container))
                transaction.Record(moved.transform);

            LayoutGroup? existing = container.GetComponents<LayoutGroup>().FirstOrDefault();
            bool isScrolled = container != element.Owner;
            LayoutGroup group = existing ?? AddGroup(container, isScrolled, transaction);
            if (kind != null && !GroupType.IsInstanceOfType(group))
                throw new ToolException("wrong_type", $"It already has a {group.GetType().Name}. To change the kind of layout, remove that with manage_components first.");

            transaction.Record(group);
            if (align != null)
                group.childAlignment = align.Alignment;
            if (padding != null)
                group.padding = new RectOffset(Mathf.RoundToInt(padding.Low.x), Mathf.RoundToInt(padding.High.x), Mathf.RoundToInt(padding.High.y), Mathf.RoundToInt(padding.Low.y));
            if (group is GridLayoutGroup && values["spacing"] is JValue { Type: JTokenType.Integer or JTokenType.Float } both)
                values["spacing"] = new JArray(both, both);
            if (values.Count > 0)
                element.ReadBack[group.GetType().Name] = Properties.Write(group, values, transaction);

            if ((fits ?? (existing == null && (isScrolled || HasNoSizeOfItsOwn(element)) ? true : (bool?)null)) is { } fit)
                Fit(group, fit, isScrolled, transaction);
        }

        private Type GroupType => kind switch
        {
            Kind.vertical => typeof(VerticalLayoutGroup),
            Kind.horizontal => typeof(HorizontalLayoutGroup),
            Kind.grid => typeof(GridLayoutGroup),
            _ => throw Refusals.Invalid("It has no layout group yet, so give layout a type: vertical, horizontal or grid."),
        };

        private static bool HasNoSizeOfItsOwn(BuiltElement element) => element.IsNew && element.Description.Size == null && element.Main is not Canvas
            && (IsInGroup(element.Owner) || !(Placement.Stretches(element.RequireShape(), 0) && Placement.Stretches(element.RequireShape(), 1)));

        private static bool IsInGroup(GameObject child) => child.transform.parent is { } parent && parent != null && parent.gameObject.GetComponents<LayoutGroup>().Length > 0;

        /// <summary>An axis that stretches, or along which a scroll view does not scroll, has its length already.</summary>
        private static void Fit(LayoutGroup group, bool fit, bool isScrolled, Transaction transaction)
        {
            ContentSizeFitter? fitter = group.gameObject.GetComponents<ContentSizeFitter>().FirstOrDefault();
            if (fitter == null && !fit)
                return;

            fitter ??= ComponentEdits.Add<ContentSizeFitter>(group.gameObject, transaction);
            bool IsFree(int axis) => isScrolled ? (axis == 0) == (group is HorizontalLayoutGroup) : IsInGroup(group.gameObject) || !Placement.Stretches((RectTransform)group.transform, axis);
            ContentSizeFitter.FitMode ModeOf(int axis) => fit && IsFree(axis) ? ContentSizeFitter.FitMode.PreferredSize : ContentSizeFitter.FitMode.Unconstrained;
            transaction.Record(fitter);
            (fitter.horizontalFit, fitter.verticalFit) = (ModeOf(0), ModeOf(1));
        }

        /// <summary>Unity's own defaults spread the children out from the upper left. A menu wants them together in the middle, at their own sizes.</summary>
        private LayoutGroup AddGroup(GameObject container, bool isScrolled, Transaction transaction)
        {
            var group = (LayoutGroup)ComponentEdits.Add(container, GroupType, transaction);
            transaction.Record(group);
            group.childAlignment = isScrolled ? TextAnchor.UpperLeft : TextAnchor.MiddleCenter;
            if (group is HorizontalOrVerticalLayoutGroup line)
                (line.spacing, line.childForceExpandWidth, line.childForceExpandHeight, line.childControlWidth, line.childControlHeight) = (DefaultSpacing, false, false, false, false);
            return group;
        }
    }
}
