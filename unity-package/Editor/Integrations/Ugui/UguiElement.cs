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
    /// <summary>An object under a canvas.</summary>
    internal sealed class UguiElement : ScreenElement
    {
        private readonly GameObject owner;

        public UguiElement(GameObject owner, ElementPath path) : base(path) => (this.owner, Field) = (owner, UguiField.On(owner));

        public UguiField? Field { get; }

        public override string? Id => ObjectIds.Of(owner);

        public override IEnumerable<string> State()
        {
            Selectable? control = owner.GetComponents<Selectable>().FirstOrDefault();
            return new[]
            {
                control switch
                {
                    Toggle toggle => toggle.isOn ? "on" : "off",
                    Slider slider => FormattableString.Invariant($"{slider.value:0.###} ({slider.minValue:0.###} to {slider.maxValue:0.###})"),
                    Scrollbar bar => FormattableString.Invariant($"{bar.value:0.###}"),
                    _ => null,
                },
                Field is { IsPassword: true } ? "password" : null,
                Field is { Text: "" } ? "empty" : null,
                Field is { IsReadOnly: true } ? "read-only" : null,
                control != null && !(control.enabled && control.IsInteractable()) ? "not interactable" : null,
                EventSystem.current != null && EventSystem.current.currentSelectedGameObject == owner ? "focused" : null,
                Kind == TextKind && CoverOfText() is { } cover ? $"behind '{cover}'" : null,
            }.OfType<string>();
        }

        public override string? WhyUnusable(string purpose) =>
            OnlyAims(purpose) ? null
            : Hits.WhyIgnored(owner, purpose) ?? (purpose == "type" && UguiField.On(Hits.Receiver(owner, purpose)) == null ? "is not a text field" : null);

        public override (bool Reaches, string? Cover) Probe(Vector2 point, string purpose)
        {
            List<GameObject> hits = Hits.At(point).ConvertAll(hit => hit.gameObject!);
            GameObject? receiver = OnlyAims(purpose) ? null : Hits.Receiver(owner, purpose);
            int own = hits.FindIndex(hit => receiver == null ? hit.transform.IsChildOf(owner.transform) : Hits.Receiver(hit, purpose) == receiver);

            // A mere place to aim at need not be a raycast target.
            return own > 0 ? (false, Resolver.PathOf(hits[0])) : (own == 0 || receiver == null, null);
        }

        public override string? WhyMissed(string purpose)
        {
            GameObject receiver = Hits.Receiver(owner, purpose) ?? owner;
            return Hits.WhyNeverHit(receiver)
                ?? (Hits.TargetsIn(receiver).TrueForAll(graphic => graphic.depth == -1) ? "cannot be hit, because it has not been drawn yet. Wait one frame" : null);
        }

        private static bool OnlyAims(string purpose) => purpose is "point" or "drop";

        /// <summary>Names an opaque graphic that is drawn over the centre of this text. Only raycast targets can be found.</summary>
        private string? CoverOfText()
        {
            Graphic text = owner.GetComponent<Graphic>();
            if (!Application.isPlaying || text.canvas == null)
                return null;

            RaycastResult cover = Hits.At(Area.center).Find(hit => hit.gameObject!.GetComponents<Image>().Any(image => CanvasReader.AlphaOf(image) > 1 - LeastAlpha
                && (image.canvas == text.canvas ? hit.depth > text.depth : hit.sortingOrder > text.canvas.sortingOrder)));
            return cover.gameObject == null ? null : Resolver.PathOf(cover.gameObject);
        }
    }
}
