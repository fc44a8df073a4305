#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using Newtonsoft.Json.Linq;
using UnityEngine;
using UnityEngine.Events;

namespace UnityMcpNative.Ugui
{
    internal enum ElementType { canvas, group, panel, image, raw_image, text, button, toggle, slider, scrollbar, dropdown, input_field, scroll_view }

    /// <summary>One element of a <c>build_ui</c> call. Whatever can be checked without the scene is checked here. A value that was not given is null.</summary>
    internal sealed class ElementDescription
    {
        private const int MaxElements = 500;
        private const int MaxDepth = 24;

        private ElementDescription(JToken value, string place, int depth, ref int count)
        {
            if (++count > MaxElements || depth > MaxDepth)
                throw Refusals.Invalid($"One call takes up to {MaxElements} elements, in {MaxDepth} levels. Build the rest with another call that gives parent.");

            JObject given = Values.Map(value, place);
            Name = given["name"] is { } name && Values.To<string>(name, $"{place}.name") is var text && text.Trim().Length > 0
                ? text
                : throw Refusals.Invalid($"'{place}' has no name. Each element needs one, by which a later call finds it.");

            var keys = new DescriptionKeys(given, Resolver.Shortened(Name));
            keys.Take("name");
            Type = keys.Value<ElementType>("type");
            Anchor = keys.Parse("anchor", AnchorPreset.Parse);
            (Position, Size, Margin) = (keys.Value<Vector2>("position"), keys.Value<Vector2>("size"), keys.Parse("margin", Edges.Parse));
            (Text, FontSize, TextColor) = (keys.Parse("text", Values.To<string>), keys.Value<float>("font_size"), keys.Value<Color>("text_color"));
            (Align, Wrap) = (keys.Parse("align", AnchorPreset.ParseAlignment), keys.Value<bool>("wrap"));
            (Color, Sprite, IsActive) = (keys.Value<Color>("color"), keys.Take("sprite"), keys.Value<bool>("active"));
            (Placeholder, Options) = (keys.Parse("placeholder", Values.To<string>), keys.Parse("options", Values.Strings));
            Layout = keys.Parse("layout", (layout, argument) => new LayoutDescription(layout, argument));
            Properties = keys.Parse("properties", Values.Map);
            foreach (JProperty component in (keys.Parse("components", Values.Map) ?? new JObject()).Properties())
                Components.Add((Resolver.Type(component.Name, typeof(Component)), Values.Map(component.Value, $"{keys.Owner}.components.{component.Name}")));

            JToken? children = keys.Parse("children", (list, _) => list);
            foreach (JProperty listeners in keys.TakeAll(key => key.StartsWith("on", StringComparison.OrdinalIgnoreCase)).Where(each => each.Value.Type != JTokenType.Null))
                Events.Add((listeners.Name, OneOrMany(listeners.Value).Select(each => ParseListener(each, $"{keys.Owner}.{listeners.Name}")).ToList()));
            keys.RefuseRest(", and events such as on_click. A component's own values go into properties or components");

            if (Type != null && Name.Contains('/'))
                throw Refusals.Invalid($"'{keys.Owner}' is a path. To create an element there, give its parent, or put it among that parent's children. To update it, leave out type.");
            if (FontSize is <= 0 or > 1000)
                throw Values.Invalid($"{keys.Owner}.font_size", FontSize!.Value, "a number above 0, up to 1000");
            Children = children is null ? new List<ElementDescription>() : ParseSiblings(children, $"{keys.Owner}.children", depth + 1, ref count);
        }

        public string Name { get; }
        public ElementType? Type { get; }
        public AnchorPreset? Anchor { get; }
        public Vector2? Position { get; }
        public Vector2? Size { get; }
        public Edges? Margin { get; }
        public string? Text { get; }
        public float? FontSize { get; }
        public Color? TextColor { get; }
        public AnchorPreset? Align { get; }
        public bool? Wrap { get; }
        public Color? Color { get; }
        public JToken? Sprite { get; }
        public bool? IsActive { get; }
        public string? Placeholder { get; }
        public List<string>? Options { get; }
        public LayoutDescription? Layout { get; }
        public JObject? Properties { get; }
        public List<(Type Type, JObject Values)> Components { get; } = new List<(Type, JObject)>();
        public List<(string Name, List<ListenerRequest> Listeners)> Events { get; } = new List<(string, List<ListenerRequest>)>();
        public List<ElementDescription> Children { get; }

        public IEnumerable<ElementDescription> AndAllBelow => Children.SelectMany(child => child.AndAllBelow).Prepend(this);

        public static List<ElementDescription> ParseAll(JToken elements)
        {
            int count = 0;
            return ParseSiblings(elements, nameof(elements), 1, ref count) is { Count: > 0 } all ? all : throw Refusals.Invalid("elements is empty. Give at least one, with a name and a type.");
        }

        private static List<ElementDescription> ParseSiblings(JToken list, string place, int depth, ref int count)
        {
            var siblings = new List<ElementDescription>();
            foreach (JToken item in OneOrMany(list))
            {
                var next = new ElementDescription(item, $"{place}[{siblings.Count}]", depth, ref count);
                if (next.Type != null && siblings.Exists(each => each.Name == next.Name))
                    throw Refusals.Invalid($"'{place}' has two elements named '{Resolver.Shortened(next.Name)}'. Give each its own name, so that a later call can tell them apart.");
                siblings.Add(next);
            }

            return siblings;
        }

        private static IEnumerable<JToken> OneOrMany(JToken value) => Values.Unquoted(value) as JArray ?? (IEnumerable<JToken>)new[] { value };

        private static ListenerRequest ParseListener(JToken value, string place)
        {
            const string Forms = "\"GameObject.Method\", or an object with receiver, method and perhaps argument and state";
            if (Values.Unquoted(value) is not JObject given)
            {
                string text = Values.To<string>(value, place);
                int dot = text.LastIndexOf('.');
                return dot > 0 && !text.Substring(dot).Contains('(') && !text.EndsWith(')')
                    ? new ListenerRequest(text.Substring(0, dot), text.Substring(dot + 1))
                    : throw Values.Invalid(place, value, Forms);
            }

            // Unity's own word for the receiver is target.
            var keys = new DescriptionKeys(given, place);
            (JToken? receiver, string? method) = (keys.Take("receiver") ?? keys.Take("target"), keys.Parse("method", Values.To<string>));
            (JToken? argument, UnityEventCallState? state) = (keys.Take("argument"), keys.Value<UnityEventCallState>("state"));
            keys.RefuseRest();
            return receiver != null && method != null ? new ListenerRequest(receiver, method) { Argument = argument, State = state } : throw Values.Invalid(place, value, Forms);
        }
    }
}
