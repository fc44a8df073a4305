#nullable enable
using System.Collections.Generic;
using System.Linq;
using UnityEngine;
using UnityEngine.EventSystems;
using UnityEngine.UI;

namespace UnityMcpNative.Ugui
{
    /// <summary>Asks the game's own EventSystem what is at a point, and which object would get an event from there.</summary>
    internal static class Hits
    {
        /// <summary>The uppermost comes first. Colliders and UI Toolkit's panels are among them if they have a raycaster.</summary>
        public static List<RaycastResult> At(Vector2 point)
        {
            var hits = new List<RaycastResult>();
            if (EventSystem.current != null)
                EventSystem.current.RaycastAll(new PointerEventData(EventSystem.current) { position = point, pointerId = UguiPointer.MouseId }, hits);
            hits.RemoveAll(hit => hit.gameObject == null);
            return hits;
        }

        public static RaycastResult Top(Vector2 point) => At(point).FirstOrDefault();

        /// <summary>Lists the object itself, and then its ancestors.</summary>
        public static IEnumerable<GameObject> Upwards(GameObject? start)
        {
            for (Transform? each = start == null ? null : start.transform; each != null; each = each.parent)
                yield return each.gameObject;
        }

        public static bool TakesClicks(GameObject owner) =>
            ExecuteEvents.CanHandleEvent<IPointerClickHandler>(owner) || ExecuteEvents.CanHandleEvent<IPointerDownHandler>(owner);

        /// <summary>Events rise from the graphic that was hit to the first object that handles them.</summary>
        public static GameObject? Receiver(GameObject? hit, string purpose) => purpose switch
        {
            "drag" => ExecuteEvents.GetEventHandler<IDragHandler>(hit),
            "scroll" => ExecuteEvents.GetEventHandler<IScrollHandler>(hit),
            _ => Upwards(hit).FirstOrDefault(TakesClicks),
        };

        /// <summary>Lists the graphics through which a raycast can hit the object.</summary>
        public static List<Graphic> TargetsIn(GameObject receiver, bool hasCanvas = true) => Hierarchy.Walk(new[] { receiver }).SelectMany(node => node.Object.GetComponents<Graphic>())
            .Where(graphic => graphic.isActiveAndEnabled && graphic.raycastTarget && (!hasCanvas || graphic.canvas != null)).ToList();

        /// <summary>Says which setting lets every raycast pass through the object, or gives null.</summary>
        /// <param name="hasCanvas">False for a part of a prefab that gets its canvas, and so its raycaster, from a scene.</param>
        public static string? WhyNeverHit(GameObject receiver, bool hasCanvas = true)
        {
            List<Graphic> targets = TargetsIn(receiver, hasCanvas);
            if (targets.Count == 0)
                return "cannot be hit, because neither it nor a child has a graphic with Raycast Target on";
            if (hasCanvas && !targets.Exists(graphic => graphic.canvas!.GetComponents<BaseRaycaster>().Any(raycaster => raycaster.enabled)))
                return $"cannot be hit, because the canvas '{Resolver.PathOf(targets[0].canvas!.gameObject)}' has no enabled GraphicRaycaster";
            return GroupThatPassesRaycasts(receiver) is { } group ? $"cannot be hit, because the CanvasGroup of '{Resolver.PathOf(group.gameObject)}' has Blocks Raycasts off" : null;
        }

        public static CanvasGroup? GroupThatPassesRaycasts(GameObject owner) =>
            Upwards(owner).SelectMany(each => each.GetComponents<CanvasGroup>()).FirstOrDefault(each => each.enabled && (!each.blocksRaycasts || each.ignoreParentGroups)) is { blocksRaycasts: false } group
                ? group
                : null;

        /// <summary>Says why the object that would get the event ignores it, or why there is no such object.</summary>
        public static string? WhyIgnored(GameObject hit, string purpose)
        {
            GameObject? receiver = Receiver(hit, purpose);
            if (receiver == null)
            {
                return Upwards(hit).SelectMany(each => each.GetComponents<Selectable>()).FirstOrDefault(each => !each.enabled) is { } disabled
                    ? $"takes no input, because the {disabled.GetType().Name} component of '{Resolver.PathOf(disabled.gameObject)}' is disabled"
                    : $"does not react to a {(purpose == "type" ? "click" : purpose)}: neither it nor a parent has a handler for that. To send the mouse to the game itself, use a mouse step";
            }

            if (receiver.GetComponents<Selectable>().FirstOrDefault(each => each.enabled) is not { } control || control.IsInteractable())
                return null;

            string subject = receiver == hit ? "is" : $"belongs to '{Resolver.PathOf(receiver)}', which is";
            return $"{subject} not interactable{(control.interactable ? ", because a CanvasGroup turns that off" : "")}";
        }
    }
}
