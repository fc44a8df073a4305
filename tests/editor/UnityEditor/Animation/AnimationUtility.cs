using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using StandIn;
using UnityEngine;
using Object = UnityEngine.Object;

namespace UnityEditor
{
    public struct EditorCurveBinding
    {
        public string path;
        public string propertyName;

        public Type? type { get; set; }
        public bool isPPtrCurve { get; internal set; }
        public bool isDiscreteCurve { get; internal set; }

        public static EditorCurveBinding FloatCurve(string inPath, Type inType, string inPropertyName) => new EditorCurveBinding { path = inPath, type = inType, propertyName = inPropertyName };
    }

    public struct ObjectReferenceKeyframe
    {
        public float time;
        public Object? value;
    }

    public class AnimationClipSettings
    {
        public float stopTime;
        public bool loopTime;
    }

    /// <summary>No window previews an animation here.</summary>
    public class AnimationMode
    {
        public static bool InAnimationMode() => Native.OnMainThread(false);
    }

    /// <summary>As in Unity, a curve is stored under any name and path.</summary>
    public class AnimationUtility
    {
        public enum TangentMode
        {
            Linear = 2,
            Constant = 3,
            ClampedAuto = 4,
        }

        /// <summary>Lists the serialized numbers and flags, and the references of scripts. Unity's own components offer fewer, and also their materials.</summary>
        public static EditorCurveBinding[] GetAnimatableBindings(GameObject targetObject, GameObject root) => targetObject.m_Component.Where(each => each).Prepend<Object>(targetObject)
            .SelectMany(part => Animatable(part.GetType()).Select(field => new EditorCurveBinding
            {
                path = CalculateTransformPath(targetObject.transform, root.transform),
                type = part.GetType(),
                propertyName = field.Name,
                isPPtrCurve = field.Type.IsSubclassOf(typeof(Object)),
            })).ToArray();

        public static Type? GetEditorCurveValueType(GameObject root, EditorCurveBinding binding) =>
            GetAnimatedObject(root, binding) is { } part ? Animatable(part.GetType()).FirstOrDefault(field => field.Name == binding.propertyName).Type : null;

        public static Object? GetAnimatedObject(GameObject root, EditorCurveBinding binding) => (binding.path.Length == 0 ? root.transform : root.transform.Find(binding.path)) is not { } owner ? null
            : binding.type == typeof(GameObject) ? owner.gameObject : (Object?)owner.GetComponent(binding.type!);

        public static string CalculateTransformPath(Transform targetTransform, Transform root) =>
            targetTransform == root || targetTransform.parent is not { } parent ? "" : $"{CalculateTransformPath(parent, root)}/{targetTransform.name}".TrimStart('/');

        public static EditorCurveBinding[] GetCurveBindings(AnimationClip clip) => clip.m_EditorCurves.Select(BindingOf).ToArray();

        public static EditorCurveBinding[] GetObjectReferenceCurveBindings(AnimationClip clip) => clip.m_PPtrCurves.Select(BindingOf).ToArray();

        public static AnimationCurve? GetEditorCurve(AnimationClip clip, EditorCurveBinding binding) =>
            clip.m_EditorCurves.Find(each => Is(each, binding)) is { } found ? new AnimationCurve(found.curve.keys) : null;

        public static ObjectReferenceKeyframe[]? GetObjectReferenceCurve(AnimationClip clip, EditorCurveBinding binding) =>
            clip.m_PPtrCurves.Find(each => Is(each, binding))?.curve.Select(key => new ObjectReferenceKeyframe { time = key.time, value = key.value }).ToArray();

        public static void SetEditorCurves(AnimationClip clip, EditorCurveBinding[] bindings, AnimationCurve[] curves)
        {
            for (int index = 0; index < bindings.Length; index++)
                Stored(clip.m_EditorCurves, bindings[index]).curve = new AnimationCurve(curves[index].keys);
            clip.CurvesChanged();
        }

        public static void SetObjectReferenceCurve(AnimationClip clip, EditorCurveBinding binding, ObjectReferenceKeyframe[] keyframes)
        {
            Stored(clip.m_PPtrCurves, binding).curve = keyframes.Select(key => new PPtrKey { time = key.time, value = key.value }).ToList();
            clip.CurvesChanged();
        }

        public static AnimationEvent[] GetAnimationEvents(AnimationClip clip) => clip.m_Events.Select(each => each.Copy()).ToArray();

        public static void SetAnimationEvents(AnimationClip clip, AnimationEvent[] events) => clip.m_Events = events.Select(each => each.Copy()).ToList();

        public static AnimationClipSettings GetAnimationClipSettings(AnimationClip clip) =>
            new AnimationClipSettings { stopTime = clip.m_AnimationClipSettings.m_StopTime, loopTime = clip.m_AnimationClipSettings.m_LoopTime };

        public static void SetAnimationClipSettings(AnimationClip clip, AnimationClipSettings srcClipInfo) =>
            clip.m_AnimationClipSettings = new ClipSettings { m_StopTime = srcClipInfo.stopTime, m_LoopTime = srcClipInfo.loopTime };

        public static AnimationClip[] GetAnimationClips(GameObject gameObject) => gameObject.GetComponents<Animation>().SelectMany(each => each.m_Animations)
            .Concat(gameObject.GetComponents<Animator>().Where(each => each.runtimeAnimatorController).SelectMany(each => each.runtimeAnimatorController!.animationClips)).ToArray();

        public static void SetAnimationClips(Animation animation, AnimationClip[] clips) => animation.m_Animations = clips.ToList();

        /// <summary>Only the Animation window uses this mark, so it is not stored.</summary>
        public static void SetKeyBroken(AnimationCurve curve, int index, bool broken) => _ = curve.keys[index];

        public static void SetKeyLeftTangentMode(AnimationCurve curve, int index, TangentMode tangentMode) => SetTangent(curve, index, index - 1, tangentMode);

        public static void SetKeyRightTangentMode(AnimationCurve curve, int index, TangentMode tangentMode) => SetTangent(curve, index, index + 1, tangentMode);

        /// <summary>An automatic tangent is always flat here. In Unity it is so only at a curve's ends and turning points.</summary>
        private static void SetTangent(AnimationCurve curve, int index, int neighbour, TangentMode mode)
        {
            Keyframe[] keys = curve.keys;
            float slope = mode == TangentMode.Constant ? float.PositiveInfinity
                : mode == TangentMode.Linear && neighbour >= 0 && neighbour < keys.Length ? (keys[neighbour].value - keys[index].value) / (keys[neighbour].time - keys[index].time)
                : 0;
            if (neighbour < index)
                keys[index].inTangent = slope;
            else
                keys[index].outTangent = slope;
            curve.keys = keys;
        }

        private static IEnumerable<(string Name, Type Type)> Animatable(Type type)
        {
            bool isScript = typeof(MonoBehaviour).IsAssignableFrom(type);
            foreach (FieldInfo field in Serializer.FieldsOf(type))
            {
                Type kind = field.FieldType;
                if (kind == typeof(float) || kind == typeof(bool) || (isScript && (kind == typeof(int) || (kind.IsSubclassOf(typeof(Object)) && field.Name != "m_GameObject"))))
                    yield return (field.Name, kind);
                foreach (FieldInfo axis in kind.IsValueType && !kind.IsPrimitive ? Serializer.FieldsOf(kind).Where(axis => axis.Name.Length == 1) : Array.Empty<FieldInfo>())
                    yield return ($"{field.Name}.{axis.Name}", axis.FieldType);
            }
        }

        private static int ClassIdOf(Type type) => (int)(ObjectFile.MainIdOf(type) / 100_000);

        private static bool Is(BoundCurve curve, EditorCurveBinding binding) => curve.path == binding.path && curve.attribute == binding.propertyName && BindingOf(curve).type == binding.type;

        private static EditorCurveBinding BindingOf(BoundCurve curve) => new EditorCurveBinding
        {
            path = curve.path,
            propertyName = curve.attribute,
            isPPtrCurve = curve is PPtrCurve,
            type = curve.script is MonoScript script ? script.GetClass()
                : curve.classID == 1 ? typeof(GameObject)
                : Array.Find(typeof(Component).Assembly.GetTypes(), type => type.IsSubclassOf(typeof(Component)) && ClassIdOf(type) == curve.classID),
        };

        private static T Stored<T>(List<T> curves, EditorCurveBinding binding) where T : BoundCurve, new()
        {
            if (curves.Find(each => Is(each, binding)) is { } found)
                return found;

            Type type = binding.type!;
            curves.Add(new T { path = binding.path, attribute = binding.propertyName, classID = ClassIdOf(type), script = type.IsSubclassOf(typeof(MonoBehaviour)) ? MonoScript.Of(type) : null });
            return curves[^1];
        }
    }
}
