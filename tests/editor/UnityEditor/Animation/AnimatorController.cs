using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;
using Object = UnityEngine.Object;

namespace UnityEditor.Animations
{
    public enum AnimatorConditionMode
    {
        If = 1,
        IfNot = 2,
        Greater = 3,
        Less = 4,
        Equals = 6,
        NotEqual = 7,
    }

    public enum AnimatorLayerBlendingMode
    {
        Override = 0,
        Additive = 1,
    }

    public enum BlendTreeType
    {
        Simple1D = 0,
        SimpleDirectional2D = 1,
        FreeformDirectional2D = 2,
        FreeformCartesian2D = 3,
        Direct = 4,
    }

    public struct AnimatorCondition
    {
        private AnimatorConditionMode m_ConditionMode;
        private string m_ConditionEvent;
        private float m_EventTreshold;

        public AnimatorConditionMode mode { get => m_ConditionMode; set => m_ConditionMode = value; }
        public string parameter { get => m_ConditionEvent; set => m_ConditionEvent = value; }
        public float threshold { get => m_EventTreshold; set => m_EventTreshold = value; }
    }

    public struct ChildAnimatorState
    {
        private AnimatorState m_State;
        private Vector3 m_Position;

        public AnimatorState state { get => m_State; set => m_State = value; }
        public Vector3 position { get => m_Position; set => m_Position = value; }
    }

    public struct ChildAnimatorStateMachine
    {
        private AnimatorStateMachine m_StateMachine;

        public AnimatorStateMachine stateMachine { get => m_StateMachine; set => m_StateMachine = value; }
    }

    public struct ChildMotion
    {
        private Motion? m_Motion;
        private float m_Threshold;
        private Vector2 m_Position;
        private float m_TimeScale;
        private string m_DirectBlendParameter;

        public Motion? motion { get => m_Motion; set => m_Motion = value; }
        public float threshold { get => m_Threshold; set => m_Threshold = value; }
        public Vector2 position { get => m_Position; set => m_Position = value; }
        public float timeScale { get => m_TimeScale; set => m_TimeScale = value; }
        public string directBlendParameter { get => m_DirectBlendParameter; set => m_DirectBlendParameter = value; }
    }

    public class AnimatorTransitionBase : Object
    {
        [SerializeField] private AnimatorCondition[] m_Conditions = Array.Empty<AnimatorCondition>();
        [SerializeField] private AnimatorStateMachine? m_DstStateMachine;
        [SerializeField] private AnimatorState? m_DstState;
        [SerializeField] private bool m_IsExit;

        protected AnimatorTransitionBase() => CreateNativeObject();

        public AnimatorCondition[] conditions { get => Alive(m_Conditions).ToArray(); set => m_Conditions = Alive(value).ToArray(); }
        public AnimatorStateMachine? destinationStateMachine { get => Alive(m_DstStateMachine); set => m_DstStateMachine = Alive(value); }
        public AnimatorState? destinationState { get => Alive(m_DstState); set => m_DstState = Alive(value); }
        public bool isExit { get => Alive(m_IsExit); set => m_IsExit = Alive(value); }
    }

    public class AnimatorStateTransition : AnimatorTransitionBase
    {
        [SerializeField] private float m_TransitionDuration;
        [SerializeField] private float m_ExitTime;
        [SerializeField] private bool m_HasExitTime;
        [SerializeField] private bool m_HasFixedDuration;
        [SerializeField] private bool m_CanTransitionToSelf = true;

        public float duration { get => Alive(m_TransitionDuration); set => m_TransitionDuration = Alive(value); }
        public float exitTime { get => Alive(m_ExitTime); set => m_ExitTime = Alive(value); }
        public bool hasExitTime { get => Alive(m_HasExitTime); set => m_HasExitTime = Alive(value); }
        public bool hasFixedDuration { get => Alive(m_HasFixedDuration); set => m_HasFixedDuration = Alive(value); }
        public bool canTransitionToSelf { get => Alive(m_CanTransitionToSelf); set => m_CanTransitionToSelf = Alive(value); }
    }

    public sealed class AnimatorState : Object
    {
        [SerializeField] private float m_Speed = 1;
        [SerializeField] private AnimatorStateTransition[] m_Transitions = Array.Empty<AnimatorStateTransition>();
        [SerializeField] private Motion? m_Motion;

        public AnimatorState() => CreateNativeObject();

        public float speed { get => Alive(m_Speed); set => m_Speed = Alive(value); }
        public AnimatorStateTransition[] transitions { get => Alive(m_Transitions).ToArray(); set => m_Transitions = Alive(value).ToArray(); }
        public Motion? motion { get => Alive(m_Motion); set => m_Motion = Alive(value); }

        public int nameHash => Animator.StringToHash(name);
    }

    public sealed class AnimatorStateMachine : Object
    {
        [SerializeField] private ChildAnimatorState[] m_ChildStates = Array.Empty<ChildAnimatorState>();
        [SerializeField] private ChildAnimatorStateMachine[] m_ChildStateMachines = Array.Empty<ChildAnimatorStateMachine>();
        [SerializeField] private AnimatorStateTransition[] m_AnyStateTransitions = Array.Empty<AnimatorStateTransition>();
        [SerializeField] private AnimatorState? m_DefaultState;

        public AnimatorStateMachine() => CreateNativeObject();

        public ChildAnimatorState[] states { get => Alive(m_ChildStates).ToArray(); set => m_ChildStates = Alive(value).ToArray(); }
        public ChildAnimatorStateMachine[] stateMachines { get => Alive(m_ChildStateMachines).ToArray(); set => m_ChildStateMachines = Alive(value).ToArray(); }
        public AnimatorStateTransition[] anyStateTransitions { get => Alive(m_AnyStateTransitions).ToArray(); set => m_AnyStateTransitions = Alive(value).ToArray(); }
        public AnimatorState? defaultState { get => Alive(m_DefaultState); set => m_DefaultState = Alive(value); }

        internal IEnumerable<Object> Parts => m_ChildStates.SelectMany(child => child.state.transitions.Append<Object>(child.state))
            .Concat(m_ChildStateMachines.SelectMany(child => child.stateMachine.Parts)).Concat(m_AnyStateTransitions).Append(this);
    }

    public class BlendTree : Motion
    {
        [SerializeField] private ChildMotion[] m_Childs = Array.Empty<ChildMotion>();
        [SerializeField] private string m_BlendParameter = "Blend";
        [SerializeField] private string m_BlendParameterY = "Blend";
        [SerializeField] private bool m_UseAutomaticThresholds = true;
        [SerializeField] private BlendTreeType m_BlendType;

        public ChildMotion[] children { get => Alive(m_Childs).ToArray(); set => m_Childs = Alive(value).ToArray(); }
        public string blendParameter { get => Alive(m_BlendParameter); set => m_BlendParameter = Alive(value); }
        public string blendParameterY { get => Alive(m_BlendParameterY); set => m_BlendParameterY = Alive(value); }
        public bool useAutomaticThresholds { get => Alive(m_UseAutomaticThresholds); set => m_UseAutomaticThresholds = Alive(value); }
        public BlendTreeType blendType { get => Alive(m_BlendType); set => m_BlendType = Alive(value); }

        internal override IEnumerable<AnimationClip> Clips => m_Childs.Where(child => child.motion).SelectMany(child => child.motion!.Clips);
    }

    public class AnimatorControllerLayer
    {
        [SerializeField] private string m_Name = "";
        [SerializeField] private AnimatorStateMachine? m_StateMachine;
        [SerializeField] private AnimatorLayerBlendingMode m_BlendingMode;
        [SerializeField] private int m_SyncedLayerIndex = -1;
        [SerializeField] private float m_DefaultWeight;

        public string name { get => m_Name; set => m_Name = value; }
        public AnimatorStateMachine? stateMachine { get => m_StateMachine; set => m_StateMachine = value; }
        public AnimatorLayerBlendingMode blendingMode { get => m_BlendingMode; set => m_BlendingMode = value; }
        public int syncedLayerIndex { get => m_SyncedLayerIndex; set => m_SyncedLayerIndex = value; }
        public float defaultWeight { get => m_DefaultWeight; set => m_DefaultWeight = value; }

        internal AnimatorControllerLayer Copy() => (AnimatorControllerLayer)MemberwiseClone();
    }

    /// <summary>As in Unity, its lists are handed out as copies, so a change to one counts only once it is assigned back.</summary>
    public sealed class AnimatorController : RuntimeAnimatorController
    {
        [SerializeField] private AnimatorControllerParameter[] m_AnimatorParameters = Array.Empty<AnimatorControllerParameter>();
        [SerializeField] private AnimatorControllerLayer[] m_AnimatorLayers = Array.Empty<AnimatorControllerLayer>();

        public AnimatorControllerParameter[] parameters
        {
            get => Array.ConvertAll(Alive(m_AnimatorParameters), each => each.Copy());
            set => m_AnimatorParameters = Array.ConvertAll(Alive(value), each => each.Copy());
        }

        public AnimatorControllerLayer[] layers
        {
            get => Array.ConvertAll(Alive(m_AnimatorLayers), each => each.Copy());
            set => m_AnimatorLayers = Array.ConvertAll(Alive(value), each => each.Copy());
        }

        internal override IEnumerable<AnimationClip> Clips => m_AnimatorLayers.Where(layer => layer.stateMachine).SelectMany(layer => layer.stateMachine!.Parts)
            .OfType<AnimatorState>().Where(state => state.motion).SelectMany(state => state.motion!.Clips);

        internal override (Motion? Motion, float Speed) DefaultMotion => m_AnimatorLayers.FirstOrDefault()?.stateMachine?.defaultState is { } state ? (state.motion, state.speed) : default;

        public void RemoveLayer(int index)
        {
            Undo.RegisterCompleteObjectUndo(this, "Layer removed");
            m_AnimatorLayers[index].stateMachine?.Parts.ToList().ForEach(Undo.DestroyObjectImmediate);
            m_AnimatorLayers = m_AnimatorLayers.Where((_, at) => at != index).ToArray();
        }
    }
}
