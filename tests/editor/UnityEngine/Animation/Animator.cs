using System;
using System.Collections.Generic;
using System.Linq;
using StandIn;

namespace UnityEngine
{
    public enum AnimatorControllerParameterType
    {
        Float = 1,
        Int = 3,
        Bool = 4,
        Trigger = 9,
    }

    public class AnimatorControllerParameter
    {
        [SerializeField] private string m_Name = "";
        [SerializeField] private AnimatorControllerParameterType m_Type;
        [SerializeField] private float m_DefaultFloat;
        [SerializeField] private int m_DefaultInt;
        [SerializeField] private bool m_DefaultBool;

        public string name { get => m_Name; set => m_Name = value; }
        public AnimatorControllerParameterType type { get => m_Type; set => m_Type = value; }
        public float defaultFloat { get => m_DefaultFloat; set => m_DefaultFloat = value; }
        public int defaultInt { get => m_DefaultInt; set => m_DefaultInt = value; }
        public bool defaultBool { get => m_DefaultBool; set => m_DefaultBool = value; }

        internal AnimatorControllerParameter Copy() => (AnimatorControllerParameter)MemberwiseClone();
    }

    public struct AnimatorStateInfo
    {
        public int fullPathHash => throw new DeclaredOnlyException();
        public int shortNameHash => throw new DeclaredOnlyException();
        public float normalizedTime => throw new DeclaredOnlyException();
    }

    public class RuntimeAnimatorController : Object
    {
        protected RuntimeAnimatorController() => CreateNativeObject();

        public AnimationClip[] animationClips => Alive(Clips).ToArray();

        internal virtual IEnumerable<AnimationClip> Clips => Array.Empty<AnimationClip>();

        /// <summary>What the base layer's default state plays, and how fast.</summary>
        internal virtual (Motion? Motion, float Speed) DefaultMotion => default;
    }

    public class AnimatorOverrideController : RuntimeAnimatorController
    {
        public RuntimeAnimatorController? runtimeAnimatorController => throw new DeclaredOnlyException();
    }

    /// <summary>It plays the clip of the base layer's default state. It has no parameters, and takes no transition.</summary>
    public class Animator : Behaviour
    {
        [SerializeField]
        private RuntimeAnimatorController? m_Controller;

        [SerializeField]
        private bool m_ApplyRootMotion;

        private float seconds;

        public RuntimeAnimatorController? runtimeAnimatorController { get => Alive(m_Controller); set => (m_Controller, seconds) = (Alive(value), 0); }
        public bool applyRootMotion { get => Alive(m_ApplyRootMotion); set => m_ApplyRootMotion = Alive(value); }
        public bool isInitialized => Application.isPlaying && isActiveAndEnabled && m_Controller;

        /// <summary>Unity has no serialized field for it.</summary>
        public float speed { get; set; } = 1;

        public static int StringToHash(string name) => throw new DeclaredOnlyException();

        public float GetFloat(string name) => throw new DeclaredOnlyException();

        public int GetInteger(string name) => throw new DeclaredOnlyException();

        public bool GetBool(string name) => throw new DeclaredOnlyException();

        public void SetFloat(string name, float value) => throw new DeclaredOnlyException();

        public void SetInteger(string name, int value) => throw new DeclaredOnlyException();

        public void SetBool(string name, bool value) => throw new DeclaredOnlyException();

        public void SetTrigger(string name) => throw new DeclaredOnlyException();

        public void ResetTrigger(string name) => throw new DeclaredOnlyException();

        public float GetLayerWeight(int layerIndex) => throw new DeclaredOnlyException();

        public AnimatorStateInfo GetCurrentAnimatorStateInfo(int layerIndex) => throw new DeclaredOnlyException();

        public void Play(string stateName, int layer) => throw new DeclaredOnlyException();

        public void CrossFadeInFixedTime(string stateName, float fixedTransitionDuration, int layer) => throw new DeclaredOnlyException();

        internal static void AdvanceAll()
        {
            foreach (Animator each in Objects.All.OfType<Animator>().Where(each => Scenes.Of(each) is { Kind: not SceneKind.Preview } && each.isInitialized))
            {
                if (each.m_Controller!.DefaultMotion is (AnimationClip { IsAlive: true } clip, var stateSpeed))
                    clip.Sample(each.transform, each.seconds += Time.deltaTime * each.speed * stateSpeed);
            }
        }
    }
}
