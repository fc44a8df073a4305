#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using MCPForUnity.Editor.Helpers;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEngine;
using static UnityEditor.AnimationUtility;
using Object = UnityEngine.Object;

namespace UnityMcpNative.Animations
{
    /// <summary>Checks curves and events against the object that plays the clip, and writes them all in <see cref="Finish"/>.</summary>
    internal sealed class ClipWriter
    {
        private const int MaxKeys = 10_000;

        /// <summary>Keys that are closer than this many seconds are the same key.</summary>
        public const float SameTime = 0.0001f;

        private readonly AnimationClip clip;
        private readonly GameObject? root;
        private readonly Transaction transaction;
        private readonly Dictionary<EditorCurveBinding, AnimationCurve> numbers = new Dictionary<EditorCurveBinding, AnimationCurve>();
        private readonly Dictionary<EditorCurveBinding, ObjectReferenceKeyframe[]> references = new Dictionary<EditorCurveBinding, ObjectReferenceKeyframe[]>();
        private readonly List<(EditorCurveBinding Binding, float Value)> otherAxes = new List<(EditorCurveBinding, float)>();
        private readonly List<AnimationEvent> events = new List<AnimationEvent>();

        public ClipWriter(AnimationClip clip, GameObject? root, Transaction transaction) => (this.clip, this.root, this.transaction) = (clip, root, transaction);

        /// <summary>The time of the latest key that was given, or null if there was none.</summary>
        public float? LastKeyTime { get; private set; }

        /// <summary>Returns the property that the keys belong to. When merging, a key replaces one at the same time.</summary>
        public AnimatedProperty AddCurve(CurveDescription curve, bool merge)
        {
            var property = AnimatedProperty.Find(curve, clip, root);
            List<KeyDescription> keys = KeysOf(curve);
            LastKeyTime = Math.Max(LastKeyTime ?? 0, keys[^1].time);
            if (Array.Exists(property.Parts, part => numbers.ContainsKey(part) || references.ContainsKey(part)))
                throw Refusals.Invalid($"An earlier curve animates {AnimatedProperty.WholeOf(property.Parts[0].propertyName)} too. Give all its keys in one curve.");
            if (root == null && property.Parts[0].path.Length > 0)
                transaction.Note("No target was given, so the curves' paths were not checked.");

            if (property.Parts[0].isPPtrCurve)
                AddReferences(property, keys, merge);
            else
                AddNumbers(property, keys, curve.interpolation, merge);
            return property;
        }

        public void AddEvent(EventDescription given)
        {
            if (given.function_name.Trim().Length == 0)
                throw Values.Invalid("function_name", given.function_name, "the name of a method");
            if (root != null)
                RequireReceiver(root, given.function_name);

            events.Add(new AnimationEvent
            {
                functionName = given.function_name,
                time = Ranges.Within(given.time, "time", min: 0),
                stringParameter = given.string_parameter,
                floatParameter = given.float_parameter,
                intParameter = given.int_parameter,
            });
        }

        public void Finish()
        {
            foreach ((EditorCurveBinding binding, float value) in otherAxes.Where(axis => !numbers.ContainsKey(axis.Binding) && GetEditorCurve(clip, axis.Binding) == null))
            {
                numbers[binding] = new AnimationCurve(new Keyframe(0, value));
                transaction.Note($"Unity animates {AnimatedProperty.WholeOf(binding.propertyName)} as a whole, so its other axes are held at "
                    + (root == null ? "their defaults. Give target to hold an object's own values." : "the object's values."));
            }

            RequireOneKindOfRotation();
            if (numbers.Count > 0)
                SetEditorCurves(clip, numbers.Keys.ToArray(), numbers.Values.ToArray());
            foreach (KeyValuePair<EditorCurveBinding, ObjectReferenceKeyframe[]> curve in references)
                SetObjectReferenceCurve(clip, curve.Key, curve.Value);
            if (events.Count > 0)
                SetAnimationEvents(clip, GetAnimationEvents(clip).Concat(events).OrderBy(each => each.time).ToArray());
        }

        private static List<KeyDescription> KeysOf(CurveDescription curve)
        {
            List<KeyDescription> keys = Descriptions.Items(curve.keys, "keys", MaxKeys).Select((key, index) => key is JArray { Count: 2 } pair
                ? new KeyDescription { time = Values.To<float>(pair[0], $"keys[{index}].time"), value = pair[1] }
                : key is JObject ? Descriptions.Read<KeyDescription>(key, $"keys[{index}]")
                : throw Values.Invalid($"keys[{index}]", key, "[time, value] or {\"time\": 0, \"value\": 1}")).OrderBy(key => Ranges.Within(key.time, "time", min: 0)).ToList();
            if (keys.Count == 0)
                throw Values.Invalid("keys", curve.keys, "at least one key, such as [[0, 0], [1, 2]]");
            if (keys.Skip(1).Where((key, before) => key.time - keys[before].time < SameTime).FirstOrDefault() is { } twice)
                throw Refusals.Invalid($"Two keys have the time {Json.Write(twice.time)}. For a jump, use the interpolation constant.");
            return keys;
        }

        /// <summary>Returns a test for whether an old key's time is free. The keys must be sorted.</summary>
        private static Func<float, bool> IsFreeOf(List<KeyDescription> keys)
        {
            List<float> times = keys.ConvertAll(key => key.time);
            return time => times.BinarySearch(time - SameTime) is var found && (found < 0 ? ~found : found) is var next && (next == times.Count || times[next] > time + SameTime);
        }

        private static Keyframe KeyframeOf(KeyDescription key, float value) => new Keyframe(key.time, value)
        {
            inTangent = key.inTangent ?? 0,
            outTangent = key.outTangent ?? 0,
            inWeight = Ranges.Within(key.inWeight ?? 1 / 3f, "inWeight", 0, 1),
            outWeight = Ranges.Within(key.outWeight ?? 1 / 3f, "outWeight", 0, 1),
            weightedMode = (key.inWeight == null ? WeightedMode.None : WeightedMode.In) | (key.outWeight == null ? WeightedMode.None : WeightedMode.Out),
        };

        /// <summary>The running game logs an error at each event that no script receives.</summary>
        private static void RequireReceiver(GameObject root, string name)
        {
            const BindingFlags declared = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;
            var methods = new List<string>();
            foreach (MonoBehaviour script in root.GetComponents<MonoBehaviour>().Where(script => script != null))
            {
                for (Type type = script.GetType(); type != typeof(MonoBehaviour); type = type.BaseType!)
                    methods.AddRange(type.GetMethods(declared).Where(method => method.GetParameters().Length <= 1).Select(method => method.Name));
            }

            if (!methods.Contains(name))
            {
                throw new ToolException("not_found", $"No script on '{Resolver.PathOf(root)}' has a method '{Resolver.Shortened(name)}' with at most one parameter, so the event would have no receiver."
                    + $"{Suggestions.Offer(Suggestions.Nearest(name, methods))} Add the script first, or leave target out.");
            }
        }

        private void AddNumbers(AnimatedProperty property, List<KeyDescription> keys, Interpolation? interpolation, bool merge)
        {
            List<float[]> values = keys.ConvertAll(key => property.NumbersIn(key.value));
            if (AnimatedProperty.IsQuaternion(property.Parts[0]) && values.Exists(parts => parts.Any(part => Math.Abs(part) > 1.001f)))
                throw Refusals.Invalid("localRotation is a quaternion, whose parts are between -1 and 1. For degrees, animate localEulerAngles.");

            bool isStepped = property.Parts[0].isDiscreteCurve || property.ValueType == typeof(bool) || property.ValueType == typeof(int);
            TangentMode mode = (interpolation ?? (isStepped ? Interpolation.constant : Interpolation.smooth)) switch
            {
                Interpolation.linear => TangentMode.Linear,
                Interpolation.constant => TangentMode.Constant,
                _ => TangentMode.ClampedAuto,
            };
            Func<float, bool> isFree = IsFreeOf(keys);
            for (int part = 0; part < property.Parts.Length; part++)
            {
                AnimationCurve curve = (merge ? GetEditorCurve(clip, property.Parts[part]) : null) ?? new AnimationCurve();
                List<(Keyframe Frame, KeyDescription? Given)> frames = curve.keys.Where(old => isFree(old.time)).Select(old => (Frame: old, Given: (KeyDescription?)null))
                    .Concat(keys.Select((key, index) => (Frame: KeyframeOf(key, values[index][part]), Given: (KeyDescription?)key))).OrderBy(each => each.Frame.time).ToList();
                curve.keys = frames.Select(each => each.Frame).ToArray();
                for (int index = 0; index < frames.Count; index++)
                {
                    if (frames[index].Given is not { } given)
                        continue;

                    bool isAutomatic = given.inTangent == null && given.outTangent == null;
                    SetKeyBroken(curve, index, isAutomatic ? mode != TangentMode.ClampedAuto : given.inTangent != given.outTangent);
                    if (isAutomatic)
                    {
                        SetKeyLeftTangentMode(curve, index, mode);
                        SetKeyRightTangentMode(curve, index, mode);
                    }
                }

                numbers[property.Parts[part]] = curve;
            }

            otherAxes.AddRange(property.OtherAxes);
        }

        private void AddReferences(AnimatedProperty property, List<KeyDescription> keys, bool merge)
        {
            ObjectReferenceKeyframe FrameOf(KeyDescription key)
            {
                var value = (Object?)Values.To(property.ValueType, key.value, "value");
                return value == null || EditorUtility.IsPersistent(value)
                    ? new ObjectReferenceKeyframe { time = key.time, value = value }
                    : throw new ToolException("invalid_reference", $"A clip can refer only to assets, and '{value.name}' is not one.");
            }

            Func<float, bool> isFree = IsFreeOf(keys);
            IEnumerable<ObjectReferenceKeyframe> old = (merge ? GetObjectReferenceCurve(clip, property.Parts[0]) : null) ?? Array.Empty<ObjectReferenceKeyframe>();
            references[property.Parts[0]] = old.Where(frame => isFree(frame.time)).Concat(keys.Select(FrameOf)).OrderBy(frame => frame.time).ToArray();
        }

        /// <summary>Angles and a quaternion for one object would overwrite each other.</summary>
        private void RequireOneKindOfRotation()
        {
            EditorCurveBinding[] old = GetCurveBindings(clip);
            static IEnumerable<string> MixedPaths(EditorCurveBinding[] all) =>
                all.Where(AnimatedProperty.IsEuler).Select(each => each.path).Intersect(all.Where(AnimatedProperty.IsQuaternion).Select(each => each.path));
            if (MixedPaths(old.Concat(numbers.Keys).ToArray()).Except(MixedPaths(old)).Any())
                throw Refusals.Invalid("The clip would turn one object with both localEulerAngles and localRotation, and Unity plays only one of them. Use the one that clip_get_info lists.");
        }
    }
}
