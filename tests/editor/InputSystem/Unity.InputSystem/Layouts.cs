#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine.InputSystem.Controls;
using UnityEngine.InputSystem.Layouts;
using UnityEngine.InputSystem.Utilities;

namespace UnityEngine.InputSystem
{
    /// <summary>The layouts are those of the stand-in's own devices and controls. The other registered types only have their fields.</summary>
    public static partial class InputSystem
    {
        private static readonly Type[] LayoutTypes =
        {
            typeof(Keyboard), typeof(Pointer), typeof(Mouse), typeof(Touchscreen), typeof(Gamepad), typeof(AxisControl), typeof(ButtonControl),
            typeof(KeyControl), typeof(AnyKeyControl), typeof(Vector2Control), typeof(StickControl), typeof(DpadControl), typeof(TouchControl),
        };

        public static IEnumerable<string> ListLayouts() => LayoutTypes.Select(LayoutNameOf);

        public static IEnumerable<string> ListLayoutsBasedOn(string baseLayout) => LayoutTypes.Where(type => LayoutTypeOf(baseLayout)?.IsAssignableFrom(type) == true).Select(LayoutNameOf);

        public static InputControlLayout? LoadLayout(string name) => LayoutTypeOf(name) is { } type ? new InputControlLayout((InputControl)Activator.CreateInstance(type)!) : null;

        public static IEnumerable<string> ListInteractions() => new[] { "Hold", "Press" };

        public static IEnumerable<string> ListProcessors() => new[] { "Scale" };

        public static Type? TryGetInteraction(string name) => name.ToLowerInvariant() switch { "hold" => typeof(HoldInteraction), "press" => typeof(PressInteraction), _ => null };

        public static Type? TryGetProcessor(string name) => name.ToLowerInvariant() switch { "scale" => typeof(ScaleProcessor), _ => null };

        public static Type? TryGetBindingComposite(string name) =>
            name.ToLowerInvariant() switch { "2dvector" or "dpad" => typeof(Vector2Composite), "1daxis" or "axis" => typeof(AxisComposite), _ => null };

        internal static string LayoutNameOf(Type type) => type.Name.Replace("Control", "");

        private static Type? LayoutTypeOf(string name) => LayoutTypes.FirstOrDefault(type => LayoutNameOf(type).Equals(name, StringComparison.OrdinalIgnoreCase));

        public sealed class HoldInteraction
        {
            public float duration;
            public float pressPoint;
        }

        public sealed class PressInteraction
        {
            public int behavior;
            public float pressPoint;
        }

        public sealed class ScaleProcessor
        {
            public float factor;
        }

        public sealed class AxisComposite
        {
            [InputControl]
            public int negative, positive;
        }

        public sealed class Vector2Composite
        {
            [InputControl]
            public int up, down, left, right;
            public int mode;
        }
    }

    public static class CommonUsages
    {
        public static readonly InternedString Submit = new InternedString("Submit");
        public static readonly InternedString Cancel = new InternedString("Cancel");
    }
}

namespace UnityEngine.InputSystem.Layouts
{
    [AttributeUsage(AttributeTargets.Field | AttributeTargets.Property, AllowMultiple = true)]
    public sealed class InputControlAttribute : Attribute { }

    public class InputControlLayout
    {
        internal InputControlLayout(InputControl sample)
        {
            isDeviceLayout = sample is InputDevice;
            controls = new ReadOnlyArray<ControlItem>(sample.Parts
                .Select(part => new ControlItem { name = new InternedString(part.name), layout = new InternedString(InputSystem.LayoutNameOf(part.GetType())) }).ToArray());
        }

        public bool isDeviceLayout { get; }
        public ReadOnlyArray<ControlItem> controls { get; }

        public struct ControlItem
        {
            public InternedString name { get; internal set; }
            public InternedString layout { get; internal set; }
            public int arraySize => 0;
            public ReadOnlyArray<InternedString> aliases => new ReadOnlyArray<InternedString>(Array.Empty<InternedString>());
            public ReadOnlyArray<InternedString> usages => aliases;
        }
    }
}

namespace UnityEngine.InputSystem.Utilities
{
    public readonly struct InternedString
    {
        private readonly string? text;

        public InternedString(string text) => this.text = text;

        public override string ToString() => text ?? "";
    }

    public struct NamedValue
    {
        public string name { get; set; }
    }

    public struct NameAndParameters
    {
        public string name { get; set; }
        public ReadOnlyArray<NamedValue> parameters { get; set; }

        /// <summary>Reads only well-formed text, and ignores the parameters' values.</summary>
        public static IEnumerable<NameAndParameters> ParseMultiple(string text) => System.Text.RegularExpressions.Regex.Matches(text, @"(\w+)(?:\((?:(\w+)[^,)]*,?)*\))?").Select(match => new NameAndParameters
        {
            name = match.Groups[1].Value,
            parameters = new ReadOnlyArray<NamedValue>(match.Groups[2].Captures.Select(each => new NamedValue { name = each.Value }).ToArray()),
        });
    }
}
