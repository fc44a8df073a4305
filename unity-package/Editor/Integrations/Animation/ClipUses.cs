#nullable enable
using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEngine;

namespace UnityMcpNative.Animations
{
    /// <summary>Relates clips to the objects that play them.</summary>
    internal static class ClipUses
    {
        public static IEnumerable<EditorCurveBinding> BindingsOf(AnimationClip clip) =>
            AnimationUtility.GetCurveBindings(clip).Concat(AnimationUtility.GetObjectReferenceCurveBindings(clip));

        /// <summary>Returns an open object that plays the clip, or null. One that has a child at the path is preferred.</summary>
        public static GameObject? PlayerOf(AnimationClip clip, string path) => Hierarchy.Walk(Hierarchy.Roots()).Select(node => node.Object)
            .Where(each => (each.GetComponent<Animator>() != null || each.GetComponent<Animation>() != null) && AnimationUtility.GetAnimationClips(each).Contains(clip))
            .OrderBy(each => path.Length > 0 && each.transform.Find(path) == null)
            .FirstOrDefault();

        /// <summary>Returns the object's Animator or Animation, ready to be changed. It adds one if there is none.</summary>
        public static T PlayerOn<T>(GameObject owner, Transaction transaction) where T : Behaviour
        {
            T player = owner.GetComponent<T>();
            if (player == null)
                player = ComponentEdits.Add<T>(owner, transaction);
            transaction.Record(player);
            return player;
        }

        /// <summary>
        /// Names the curves whose object or component the player lacks. This is no refusal, because a clip that several
        /// characters share often animates parts that only some of them have.
        /// </summary>
        public static void NoteUnbound(GameObject player, IEnumerable<AnimationClip> clips, Transaction transaction)
        {
            foreach (AnimationClip clip in clips.Where(clip => clip != null && !clip.humanMotion).Distinct())
            {
                List<EditorCurveBinding> unbound = BindingsOf(clip).Where(binding => binding.type == null || AnimationUtility.GetAnimatedObject(player, binding) == null).ToList();
                if (unbound.Count > 0)
                    transaction.Note($"{unbound.Count} curves of '{clip.name}' animate nothing on this object, which has no {unbound[0].type?.Name ?? "script"} at the path '{unbound[0].path}'.");
            }
        }
    }
}
