#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;
using MCPForUnity.Editor.Helpers;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEngine;
using Object = UnityEngine.Object;

namespace UnityMcpNative.Animations
{
    /// <summary>
    /// What a curve animates. It is looked up in the list that the Animation window's Add Property button uses, because
    /// Unity stores a curve under any name, and then silently plays nothing.
    /// </summary>
    internal sealed class AnimatedProperty
    {
        public const string Position = "m_LocalPosition";
        public const string Scale = "m_LocalScale";
        public const string Rotation = "m_LocalRotation";
        public const string Euler = "localEulerAngles";

        private const int MaxNamesShown = 25;

        private static readonly Regex Axis = new Regex(@"\.[xyzwrgba]$");

        /// <summary>Unity binds only the serialized names. These are the common names that do not match theirs.</summary>
        private static readonly Dictionary<string, string> TransformAliases = new Dictionary<string, string>
        {
            ["POSITION"] = Position,
            ["SCALE"] = Scale,
            ["ROTATION"] = Euler,
            ["EULERANGLES"] = Euler,
            ["LOCALEULERANGLESRAW"] = Euler,
            ["LOCALEULERANGLESBAKED"] = Euler,
        };

        private AnimatedProperty(EditorCurveBinding[] parts, Type valueType) => (Parts, ValueType) = (parts, valueType);

        /// <summary>A vector or a colour has a curve for each of its numbers.</summary>
        public EditorCurveBinding[] Parts { get; }

        /// <summary>The type of each part's value.</summary>
        public Type ValueType { get; }

        /// <summary>
        /// Unity animates a Transform's position, rotation or scale as a whole, and resets an axis that has no curve. These are
        /// the axes that are not in <see cref="Parts"/>, with the values that they should keep.
        /// </summary>
        public List<(EditorCurveBinding Binding, float Value)> OtherAxes { get; } = new List<(EditorCurveBinding, float)>();

        /// <param name="curve">Names the property.</param>
        /// <param name="clip">Decides which kind of rotation curve is used.</param>
        /// <param name="root">The object that plays the clip. Without one, a new component of the type is asked.</param>
        public static AnimatedProperty Find(CurveDescription curve, AnimationClip clip, GameObject? root)
        {
            if ((curve.property_path == null) == (curve.property == null))
                throw Refusals.Invalid("Give the property to animate once, as property_path or as property, such as localPosition.y.");

            string name = curve.property_path ?? curve.property!;
            string path = curve.relative_path.Trim('/');
            bool isGameObject = Regex.IsMatch(curve.type, @"^(UnityEngine\.)?GameObject$", RegexOptions.IgnoreCase);
            if (root != null)
            {
                GameObject owner = ObjectAt(root, path);
                return On(isGameObject ? owner : (Object)Resolver.Component(owner, curve.type, 0), root, path, name, clip, "");
            }

            // The object is inactive so that a script's Awake does not run.
            var probe = new GameObject { hideFlags = HideFlags.HideAndDontSave };
            try
            {
                probe.SetActive(false);
                Object part = isGameObject ? probe : (Object)AddTo(probe, Resolver.Type(curve.type, typeof(Component)));
                return On(part, probe, path, name, clip, " For a property of a material, a blend shape or a list item, give target.");
            }
            finally
            {
                Object.DestroyImmediate(probe);
            }
        }

        /// <summary>Returns the name without its axis, such as m_LocalPosition for m_LocalPosition.x.</summary>
        public static string WholeOf(string name) => Axis.Replace(name, "");

        /// <summary>Returns 0 for the x or r of a vector or a colour, 1 for y or g, and so on.</summary>
        public static int AxisOf(EditorCurveBinding part) => "xyzwrgba".IndexOf(part.propertyName[^1]) % 4;

        public static bool IsTransform(Type? type) => typeof(Transform).IsAssignableFrom(type);

        public static bool IsEuler(EditorCurveBinding binding) => IsTransform(binding.type) && binding.propertyName.StartsWith(Euler, StringComparison.Ordinal);

        public static bool IsQuaternion(EditorCurveBinding binding) => IsTransform(binding.type) && WholeOf(binding.propertyName) == Rotation;

        /// <summary>Returns the number for each of <see cref="Parts"/> that a key's value gives.</summary>
        public float[] NumbersIn(JToken value)
        {
            const string argument = "value";
            if (Parts.Length == 1)
                return new[] { value.Type == JTokenType.Boolean ? ((bool)value ? 1 : 0) : Ranges.Within(Values.To<float>(value, argument), argument) };

            Type type = IsQuaternion(Parts[0]) ? typeof(Quaternion)
                : Parts.Any(part => part.propertyName[^1] == 'r') ? typeof(Color)
                : Parts.Max(AxisOf) switch { 1 => typeof(Vector2), 2 => typeof(Vector3), _ => typeof(Vector4) };
            float[] numbers = Split(Values.To(type, value, argument));
            return Array.ConvertAll(Parts, part => numbers[AxisOf(part)]);
        }

        private static float[] Split(object? value) => value switch
        {
            Vector2 vector => new[] { vector.x, vector.y },
            Vector3 vector => new[] { vector.x, vector.y, vector.z },
            Vector4 vector => new[] { vector.x, vector.y, vector.z, vector.w },
            Quaternion rotation => new[] { rotation.x, rotation.y, rotation.z, rotation.w },
            Color color => new[] { color.r, color.g, color.b, color.a },
            _ => Array.Empty<float>(),
        };

        private static GameObject ObjectAt(GameObject root, string path)
        {
            Transform? found = path.Length == 0 ? root.transform : root.transform.Find(path);
            if (found != null)
                return found.gameObject;

            ILookup<string, GameObject> byName = Hierarchy.Walk(new[] { root }).Select(node => node.Object).ToLookup(each => each.name);
            IEnumerable<string> nearest = Suggestions.Nearest(path.Substring(path.LastIndexOf('/') + 1), byName.Select(same => same.Key))
                .Select(name => AnimationUtility.CalculateTransformPath(byName[name].First().transform, root.transform));
            throw new ToolException("not_found", $"'{Resolver.PathOf(root)}' has no child at '{Resolver.Shortened(path)}', so the curve would animate nothing.{Suggestions.Offer(nearest)} "
                + "A curve's path leaves out the name of the object that plays the clip, and is empty for that object itself.");
        }

        private static Component AddTo(GameObject probe, Type type)
        {
            Component? made = type == typeof(Transform) ? probe.transform : type.IsAbstract || type.ContainsGenericParameters ? null : probe.AddComponent(type);
            return made != null ? made : throw Refusals.Invalid($"A {type.Name} cannot be made on its own, so its properties are not known. Give target, or the exact type of the component.");
        }

        private static AnimatedProperty On(Object part, GameObject root, string path, string name, AnimationClip clip, string advice)
        {
            List<EditorCurveBinding> known = AnimationUtility.GetAnimatableBindings(Hierarchy.GameObjectOf(part)!, root).Where(binding => binding.type?.IsInstanceOfType(part) == true).ToList();
            (string whole, string axis) = (WholeOf(name), Axis.Match(name).Value);
            if (part is Transform)
            {
                whole = TransformAliases.TryGetValue(Names.Bare(whole), out string real) ? real : whole;
                known.AddRange("xyz".Select(letter => EditorCurveBinding.FloatCurve(path, part.GetType(), $"{Euler}.{letter}")));
            }

            ILookup<string, EditorCurveBinding> byWhole = known.GroupBy(binding => binding.propertyName, (_, same) => same.First()).ToLookup(binding => WholeOf(binding.propertyName));
            List<string> wholes = byWhole.Select(same => same.Key).ToList();
            whole = Names.Match(whole, wholes) ?? Names.Match("is" + whole, wholes) ?? throw Miss(part, name, wholes, advice);
            EditorCurveBinding[] all = byWhole[whole].ToArray();
            bool IsWanted(EditorCurveBinding binding) => binding.propertyName.EndsWith(axis, StringComparison.Ordinal);
            if (!all.Any(IsWanted))
                throw Miss(part, name, all.Select(binding => binding.propertyName).ToList(), "");

            bool isEuler = IsEuler(all[0]);
            Type valueType = isEuler ? typeof(float) : AnimationUtility.GetEditorCurveValueType(root, all[0]) ?? (all[0].isPPtrCurve ? typeof(Object) : typeof(float));
            string stored = isEuler ? EulerNameIn(clip, path) : whole;
            for (int index = 0; index < all.Length; index++)
                (all[index].path, all[index].propertyName) = (path, stored + all[index].propertyName.Substring(whole.Length));

            var found = new AnimatedProperty(Array.FindAll(all, IsWanted), valueType);
            if (part is Transform transform && Split(RestOf(transform, whole)) is { Length: > 0 } rest)
                found.OtherAxes.AddRange(all.Where(binding => !IsWanted(binding)).Select(binding => (binding, rest[AxisOf(binding)])));
            return found;
        }

        /// <summary>The axes of a RectTransform's position are separate properties.</summary>
        private static object? RestOf(Transform transform, string whole) => whole switch
        {
            Position when transform is not RectTransform => transform.localPosition,
            Scale => transform.localScale,
            Euler => transform.localEulerAngles,
            Rotation => transform.localRotation,
            _ => null,
        };

        /// <summary>As in the Animation window, the kind of angles that the clip already has is kept, and a legacy clip gets baked ones.</summary>
        private static string EulerNameIn(AnimationClip clip, string path) =>
            AnimationUtility.GetCurveBindings(clip).Where(binding => binding.path == path && IsEuler(binding)).Select(binding => WholeOf(binding.propertyName)).FirstOrDefault()
            ?? Euler + (clip.legacy ? "Baked" : "Raw");

        private static ToolException Miss(Object part, string name, List<string> known, string advice)
        {
            ILookup<string, string> byBareName = known.ToLookup(Names.Bare);
            string offer = Suggestions.Offer(Suggestions.Nearest(Names.Bare(WholeOf(name)), byBareName.Select(same => same.Key)).Select(bare => byBareName[bare].First()));
            string all = known.Count == 0 ? " It has none." : $" It has {string.Join(", ", known.Take(MaxNamesShown))}{(known.Count > MaxNamesShown ? " and more" : "")}.";
            return new ToolException("not_found", $"{part.GetType().Name} has no property '{Resolver.Shortened(name)}' that a clip can animate.{(offer.Length > 0 ? offer : all)}{advice}");
        }
    }
}
