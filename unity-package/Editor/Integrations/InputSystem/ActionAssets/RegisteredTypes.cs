#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using UnityEngine.InputSystem;
using UnityEngine.InputSystem.Layouts;
using UnityEngine.InputSystem.Utilities;

namespace UnityMcpNative.InputActions
{
    /// <summary>Checks interactions, processors and composites. The importer accepts any text for them, which then fails in the game.</summary>
    internal static class RegisteredTypes
    {
        /// <summary>The Input System looks for parameters and parts with these flags.</summary>
        private const BindingFlags AnyField = BindingFlags.IgnoreCase | BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;

        public static string Interactions(string text, string place) => Checked(text, place, InputSystem.TryGetInteraction, InputSystem.ListInteractions());

        public static string Processors(string text, string place) => Checked(text, place, InputSystem.TryGetProcessor, InputSystem.ListProcessors());

        public static Type Composite(string text, string place) =>
            Parse(text, place) is { Count: 1 } one ? TypeOf(one[0], place, InputSystem.TryGetBindingComposite, new[] { "1DAxis", "2DVector", "3DVector", "OneModifier", "TwoModifiers" })
                : throw Values.Invalid(place, text, "one composite, such as 2DVector");

        public static void RequirePart(Type composite, string name, string place)
        {
            string[] parts = composite.GetFields(AnyField).Where(IsPart).Select(field => field.Name).ToArray();
            if (!parts.Any(part => ActionsFile.Same(part, name)))
                throw Values.Invalid(place, name, $"the parts {string.Join(", ", parts)}");
        }

        private static bool IsPart(FieldInfo field) => field.IsDefined(typeof(InputControlAttribute), inherit: true);

        private static string Checked(string text, string place, Func<string, Type?> find, IEnumerable<string> known)
        {
            Parse(text, place).ForEach(each => TypeOf(each, place, find, known));
            return text;
        }

        private static List<NameAndParameters> Parse(string text, string place)
        {
            try
            {
                return NameAndParameters.ParseMultiple(text).ToList();
            }
            catch (Exception failure) when (failure is ArgumentException or NotImplementedException or FormatException)
            {
                throw Values.Invalid(place, text, "names whose parameters are numbers, true or false, such as Hold(duration=0.5)");
            }
        }

        private static Type TypeOf(NameAndParameters given, string place, Func<string, Type?> find, IEnumerable<string> known)
        {
            Type type = find(given.name) ?? throw Values.Invalid(place, given.name, $"one of {string.Join(", ", known.Take(60))}");
            foreach (NamedValue unknown in given.parameters.Where(parameter => type.GetField(parameter.name, AnyField) == null))
            {
                IEnumerable<string> names = type.GetFields(BindingFlags.Instance | BindingFlags.Public).Where(field => !IsPart(field)).Select(field => field.Name);
                throw Refusals.Invalid($"In '{place}', {given.name} has no parameter '{Resolver.Shortened(unknown.name)}'. It has: {string.Join(", ", names.DefaultIfEmpty("none"))}.");
            }

            return type;
        }
    }
}
