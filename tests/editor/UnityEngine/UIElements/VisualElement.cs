using System;
using System.Collections.Generic;
using System.Linq;
using StandIn;

namespace UnityEngine.UIElements
{
    public enum DisplayStyle { Flex = 0, None = 1 }

    public enum PickingMode { Position = 0, Ignore = 1 }

    public enum Position { Relative = 0, Absolute = 1 }

    public enum LengthUnit { Pixel = 0, Percent = 1 }

    public enum StyleKeyword { Undefined = 0, Null = 1, Auto = 2, None = 3, Initial = 4 }

    public interface IEventHandler { }

    public interface IStyle
    {
        StyleEnum<DisplayStyle> display { get; set; }
        StyleEnum<Position> position { get; set; }
        StyleLength left { get; set; }
        StyleLength top { get; set; }
        StyleLength width { get; set; }
        StyleLength height { get; set; }
    }

    public interface IResolvedStyle
    {
        DisplayStyle display { get; }
        float opacity { get; }
        float fontSize { get; }
        Color color { get; }
        Color backgroundColor { get; }
        Background backgroundImage { get; }
    }

    public struct Background { }

    public struct Length
    {
        public Length(float value, LengthUnit unit) => (this.value, this.unit) = (value, unit);

        public float value { get; set; }
        public LengthUnit unit { get; set; }
    }

    public struct StyleLength
    {
        public StyleLength(Length v) => value = v;

        public Length value { get; set; }

        internal float Pixels => value.value;

        public static implicit operator StyleLength(float v) => new StyleLength(new Length(v, LengthUnit.Pixel));
    }

    public struct StyleEnum<T> where T : struct, IConvertible
    {
        public StyleEnum(T v) => value = v;

        public T value { get; set; }

        public static implicit operator StyleEnum<T>(T v) => new StyleEnum<T> { value = v };
    }

    public abstract class CallbackEventHandler : IEventHandler
    {
        internal event Action<EventBase>? Received;

        public void RegisterCallback<TEventType>(EventCallback<TEventType> callback, TrickleDown useTrickleDown = TrickleDown.NoTrickleDown)
            where TEventType : EventBase<TEventType>, new() => Received += message =>
            {
                if (message is TEventType wanted)
                    callback(wanted);
            };

        internal virtual void Handle(EventBase message) => Received?.Invoke(message);
    }

    public abstract class Focusable : CallbackEventHandler
    {
        public virtual void Blur() => ((VisualElement)this).panel.focusController.focusedElement = null;
    }

    /// <summary>Every element is placed absolutely, because nothing is laid out.</summary>
    public class VisualElement : Focusable
    {
        private readonly List<VisualElement> children = new List<VisualElement>();
        private readonly ElementStyle ownStyle = new ElementStyle();
        private readonly List<string> classes = new List<string>();
        private bool isEnabled = true;

        public string name { get; set; } = "";
        public string tooltip { get; set; } = "";
        public bool visible { get; set; } = true;
        public PickingMode pickingMode { get; set; }
        public IStyle style => ownStyle;
        public IResolvedStyle resolvedStyle => ownStyle;
        public Hierarchy hierarchy => new Hierarchy(this);
        public bool enabledInHierarchy => Upwards.All(each => each.isEnabled);
        public IPanel panel => Upwards.Last().RootOf!;

        public Rect worldBound =>
            new Rect(Upwards.Sum(each => each.style.left.Pixels), Upwards.Sum(each => each.style.top.Pixels), style.width.Pixels, style.height.Pixels);

        internal ScreenPanel? RootOf { get; set; }
        internal VisualElement? Parent { get; private set; }
        internal IEnumerable<VisualElement> Upwards => Parent?.Upwards.Prepend(this) ?? new[] { this };
        internal IEnumerable<VisualElement> Drawn => style.display.value == DisplayStyle.None ? Array.Empty<VisualElement>() : children.SelectMany(child => child.Drawn).Prepend(this);

        public void Add(VisualElement child)
        {
            child.Parent = this;
            children.Add(child);
        }

        public void Clear() => children.Clear();

        public IEnumerable<string> GetClasses() => classes;

        public void EnableInClassList(string className, bool enable)
        {
            if (!enable)
                classes.Remove(className);
            else if (!classes.Contains(className))
                classes.Add(className);
        }

        public void SetEnabled(bool value) => isEnabled = value;

        public void SendEvent(EventBase e) => ((ScreenPanel?)panel)?.Dispatch(e);

        public struct Hierarchy
        {
            private readonly VisualElement owner;

            internal Hierarchy(VisualElement owner) => this.owner = owner;

            public VisualElement? parent => owner.Parent;
            public int childCount => owner.children.Count;

            public VisualElement this[int key] => owner.children[key];
        }

        private sealed class ElementStyle : IStyle, IResolvedStyle
        {
            public StyleEnum<DisplayStyle> display { get; set; }
            public StyleEnum<Position> position { get; set; }
            public StyleLength left { get; set; }
            public StyleLength top { get; set; }
            public StyleLength width { get; set; }
            public StyleLength height { get; set; }
            public float opacity => 1;
            public float fontSize => 0;
            public Color color => default;
            public Color backgroundColor => default;
            public Background backgroundImage => default;

            DisplayStyle IResolvedStyle.display => display.value;
        }
    }
}
