using System;
using System.Collections.Generic;
using System.Linq;
using StandIn;

namespace UnityEngine
{
    public class Motion : Object
    {
        protected Motion() => CreateNativeObject();

        internal virtual IEnumerable<AnimationClip> Clips => Array.Empty<AnimationClip>();
    }

    public sealed class AnimationEvent
    {
        [SerializeField, SerializedAs("time")] private float m_Time;
        [SerializeField, SerializedAs("functionName")] private string m_FunctionName = "";
        [SerializeField, SerializedAs("data")] private string m_StringParameter = "";
        [SerializeField, SerializedAs("floatParameter")] private float m_FloatParameter;
        [SerializeField, SerializedAs("intParameter")] private int m_IntParameter;

        public float time { get => m_Time; set => m_Time = value; }
        public string functionName { get => m_FunctionName; set => m_FunctionName = value; }
        public string stringParameter { get => m_StringParameter; set => m_StringParameter = value; }
        public float floatParameter { get => m_FloatParameter; set => m_FloatParameter = value; }
        public int intParameter { get => m_IntParameter; set => m_IntParameter = value; }

        internal AnimationEvent Copy() => (AnimationEvent)MemberwiseClone();
    }

    /// <summary>It lacks the lists of vector curves that Unity derives from a Transform's curves, and raises no events.</summary>
    public sealed class AnimationClip : Motion
    {
        [SerializeField] private bool m_Legacy;
        [SerializeField] internal List<FloatCurve> m_FloatCurves = new List<FloatCurve>();
        [SerializeField] internal List<PPtrCurve> m_PPtrCurves = new List<PPtrCurve>();
        [SerializeField] private float m_SampleRate = 60;
        [SerializeField] private WrapMode m_WrapMode;
        [SerializeField] internal ClipSettings m_AnimationClipSettings = new ClipSettings { m_StopTime = 1 };
        [SerializeField] internal List<FloatCurve> m_EditorCurves = new List<FloatCurve>();
        [SerializeField] internal List<AnimationEvent> m_Events = new List<AnimationEvent>();

        public bool legacy { get => Alive(m_Legacy); set => m_Legacy = Alive(value); }
        public float frameRate { get => Alive(m_SampleRate); set => m_SampleRate = Alive(value); }
        public WrapMode wrapMode { get => Alive(m_WrapMode); set => m_WrapMode = Alive(value); }
        public float length => Alive(m_AnimationClipSettings).m_StopTime;
        public bool humanMotion => Alive(false);

        internal override IEnumerable<AnimationClip> Clips => new[] { this };

        /// <summary>The last key of a reference lasts for one frame.</summary>
        internal void CurvesChanged()
        {
            m_FloatCurves = m_EditorCurves.FindAll(each => !each.IsOfTransform);
            m_AnimationClipSettings.m_StopTime = m_EditorCurves.SelectMany(each => each.curve.keys).Select(key => key.time)
                .Concat(m_PPtrCurves.SelectMany(each => each.curve).Select(key => key.time + (1 / m_SampleRate))).DefaultIfEmpty(1).Max();
        }

        /// <summary>Plays only the position, angles and scale of Transforms. As in Unity, an axis with no curve is not left as it was.</summary>
        internal void Sample(Transform root, float seconds)
        {
            float time = m_AnimationClipSettings.m_LoopTime && length > 0 ? seconds % length : seconds;
            foreach (var axes in m_EditorCurves.Where(each => each.IsOfTransform).GroupBy(each => (each.path, Whole: each.attribute.Split('.')[0])))
            {
                if ((axes.Key.path.Length == 0 ? root : root.Find(axes.Key.path)) is not { } target)
                    continue;

                float Axis(char letter) => axes.FirstOrDefault(each => each.attribute[^1] == letter)?.curve.ValueAt(time) ?? 0;
                var value = new Vector3(Axis('x'), Axis('y'), Axis('z'));
                if (axes.Key.Whole == "m_LocalPosition")
                    target.localPosition = value;
                else if (axes.Key.Whole == "m_LocalScale")
                    target.localScale = value;
                else if (axes.Key.Whole.StartsWith("localEulerAngles", StringComparison.Ordinal))
                    target.localEulerAngles = value;
            }
        }
    }

    /// <summary>It stores clips, and plays nothing.</summary>
    public sealed class Animation : Behaviour
    {
        [SerializeField] private AnimationClip? m_Animation;
        [SerializeField] internal List<AnimationClip> m_Animations = new List<AnimationClip>();

        public AnimationClip? clip { get => Alive(m_Animation); set => m_Animation = Alive(value); }
    }
}

namespace StandIn
{
    internal struct ClipSettings
    {
        public float m_StopTime;
        public bool m_LoopTime;
    }

    /// <summary>What a stored curve animates.</summary>
    internal class BoundCurve
    {
        public string attribute = "";
        public string path = "";
        public int classID;
        public UnityEngine.Object? script;

        public bool IsOfTransform => classID is 4 or 224 && attribute.Split('.')[0] is "m_LocalPosition" or "m_LocalScale" or "m_LocalRotation" or "localEulerAnglesRaw" or "localEulerAnglesBaked";
    }

    internal sealed class FloatCurve : BoundCurve
    {
        public UnityEngine.AnimationCurve curve = new UnityEngine.AnimationCurve();
    }

    internal sealed class PPtrCurve : BoundCurve
    {
        public List<PPtrKey> curve = new List<PPtrKey>();
    }

    internal struct PPtrKey
    {
        public float time;
        public UnityEngine.Object? value;
    }

    internal static class CurveSampling
    {
        /// <summary>Interpolates with Hermite splines, and ignores weights. An infinite tangent holds the earlier value.</summary>
        public static float ValueAt(this UnityEngine.AnimationCurve curve, float time)
        {
            UnityEngine.Keyframe[] keys = curve.keys;
            int next = Array.FindIndex(keys, key => key.time > time);
            if (next <= 0 || float.IsInfinity(keys[next - 1].outTangent) || float.IsInfinity(keys[next].inTangent))
                return keys[next < 0 ? keys.Length - 1 : Math.Max(next - 1, 0)].value;

            (UnityEngine.Keyframe from, UnityEngine.Keyframe to) = (keys[next - 1], keys[next]);
            float span = to.time - from.time, share = (time - from.time) / span, rest = 1 - share;
            return (rest * rest * ((from.value * (1 + (2 * share))) + (from.outTangent * span * share))) + (share * share * ((to.value * (1 + (2 * rest))) - (to.inTangent * span * rest)));
        }
    }
}
