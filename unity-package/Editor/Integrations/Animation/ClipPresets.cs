#nullable enable
using System.Linq;
using Newtonsoft.Json.Linq;
using UnityEngine;

namespace UnityMcpNative.Animations
{
    internal enum Preset { bounce, hover, bob, slide_in, shake, rotate, spin, sway, wiggle, pulse, blink, elastic, grow, shrink, fade }

    /// <summary>Describes the curve of each ready-made animation. Its keys are evenly spaced, and relative to the object's own pose.</summary>
    internal static class ClipPresets
    {
        private static readonly float[] Wave = { 0, 1, 0, -1, 0 };
        private static readonly float[] Jitter = { 0, 1, -0.9f, 0.75f, -0.6f, 0.45f, -0.3f, 0.15f, 0 };

        /// <param name="preset">The animation.</param>
        /// <param name="duration">Its length in seconds.</param>
        /// <param name="amplitude">Its size, in units, turns, degrees or a share of the scale.</param>
        /// <param name="offset">The position to move around, in place of the object's own.</param>
        /// <param name="pose">The object, or null for one at the origin.</param>
        public static CurveDescription CurveOf(Preset preset, float duration, float amplitude, Vector3? offset, Transform? pose)
        {
            CurveDescription Curve(string property, JToken[] values, Interpolation interpolation = Interpolation.smooth) => new CurveDescription
            {
                property = property,
                interpolation = interpolation,
                keys = new JArray(values.Select((value, index) => new JArray(duration * index / (values.Length - 1), value))),
            };

            JToken[] Steps(Vector3 rest, Vector3 step, params float[] shape) => shape.Select(share => Values.Show(rest + (step * (share * amplitude)))!).ToArray();

            // A RectTransform computes its position from its anchors, so only the anchored position can be animated.
            CurveDescription Move(Vector3 direction, params float[] shape) => pose is RectTransform rect && direction.z == 0
                ? Curve("anchoredPosition", shape.Select(share => Values.Show(((Vector2?)offset ?? rect.anchoredPosition) + ((Vector2)direction * (share * amplitude)))!).ToArray())
                : Curve("localPosition", Steps(offset ?? (pose == null ? Vector3.zero : pose.localPosition), direction, shape));

            Vector3 angles = pose == null ? Vector3.zero : pose.localEulerAngles;
            Vector3 scale = pose == null ? Vector3.one : pose.localScale;

            // A scale below zero would turn the object inside out.
            CurveDescription Resize(params float[] shape) => Curve("localScale", shape.Select(share => Values.Show(scale * Mathf.Max(0, 1 + (share * amplitude)))!).ToArray());
            return preset switch
            {
                Preset.bounce => Move(Vector3.up, 0, 0.75f, 1, 0.75f, 0),
                Preset.hover => Move(Vector3.up, Wave),
                Preset.bob => Move(Vector3.forward, Wave),
                Preset.slide_in => Move(Vector3.left, 1, 0),
                Preset.shake => Move(Vector3.right, Jitter),
                Preset.rotate => Curve("localEulerAngles", Steps(angles, Vector3.up, 0, 360), Interpolation.linear),
                Preset.spin => Curve("localEulerAngles", Steps(angles, Vector3.forward, 0, 360), Interpolation.linear),
                Preset.sway => Curve("localEulerAngles", Steps(angles, Vector3.forward, Wave)),
                Preset.wiggle => Curve("localEulerAngles", Steps(angles, Vector3.forward, Jitter)),
                Preset.pulse => Resize(0, 0.5f, 0),
                Preset.blink => Resize(0, 0, 0, -1, 0),
                Preset.elastic => Resize(0, 0.5f, -0.25f, 0.12f, -0.05f, 0),
                Preset.grow => Resize(-1, 0),
                Preset.shrink => Resize(0, -1),
                _ => new CurveDescription { type = "CanvasGroup", property = "alpha", keys = new JArray(new JArray(0, 1), new JArray(duration, 1 - Mathf.Clamp01(amplitude))) },
            };
        }
    }
}
