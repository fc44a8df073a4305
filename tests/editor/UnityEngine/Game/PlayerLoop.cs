using System;
using System.Linq;
using StandIn;

namespace UnityEngine.LowLevel
{
    public struct PlayerLoopSystem
    {
        public Type? type;
        public PlayerLoopSystem[]? subSystemList;
        public UpdateFunction? updateDelegate;
        public IntPtr updateFunction;
        public IntPtr loopConditionFunction;

        public delegate void UpdateFunction();
    }

    /// <summary>As in Unity's source, the loop is copied on its way in and out. It outlasts Play mode, but not a reload.</summary>
    public class PlayerLoop
    {
        internal static PlayerLoopSystem Current { get; private set; } = GetDefaultPlayerLoop();

        public static PlayerLoopSystem GetDefaultPlayerLoop() => GameLoop.Default();

        public static PlayerLoopSystem GetCurrentPlayerLoop() => Copy(Current);

        public static void SetPlayerLoop(PlayerLoopSystem loop) => Current = Copy(loop);

        private static PlayerLoopSystem Copy(PlayerLoopSystem system)
        {
            system.subSystemList = system.subSystemList is { Length: > 0 } parts ? parts.Select(Copy).ToArray() : null;
            return system;
        }
    }
}

namespace UnityEngine.PlayerLoop
{
    public struct Initialization { }

    public struct EarlyUpdate
    {
        public struct UpdateInputManager { }

        public struct ScriptRunDelayedStartupFrame { }
    }

    public struct FixedUpdate
    {
        public struct NewInputFixedUpdate { }

        public struct ScriptRunBehaviourFixedUpdate { }

        public struct PhysicsFixedUpdate { }

        public struct ScriptRunDelayedFixedFrameRate { }
    }

    public struct PreUpdate
    {
        public struct NewInputUpdate { }
    }

    public struct Update
    {
        public struct ScriptRunBehaviourUpdate { }

        public struct ScriptRunDelayedDynamicFrameRate { }
    }

    public struct PreLateUpdate
    {
        public struct DirectorUpdateAnimationBegin { }

        public struct ScriptRunBehaviourLateUpdate { }
    }

    public struct PostLateUpdate
    {
        public struct ScriptRunDelayedDynamicFrameRate { }

        public struct PlayerSendFrameComplete { }
    }
}
