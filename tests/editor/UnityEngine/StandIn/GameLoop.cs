using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.LowLevel;
using UnityEngine.PlayerLoop;

namespace StandIn
{
    /// <summary>Runs one frame, in the order of the manual's "Order of execution for event functions". Nothing is drawn.</summary>
    internal static class GameLoop
    {
        /// <summary>Stands for Unity's native systems, which a script's copy of the loop names only by their type.</summary>
        private static readonly Dictionary<Type, Action> NativeSystems = new Dictionary<Type, Action>
        {
            [typeof(EarlyUpdate.ScriptRunDelayedStartupFrame)] = Lifecycle.RunDelayedCalls,
            [typeof(FixedUpdate.ScriptRunBehaviourFixedUpdate)] = () => Lifecycle.SendToStarted("FixedUpdate"),
            [typeof(FixedUpdate.PhysicsFixedUpdate)] = BoxPhysics.FixedStep,
            [typeof(FixedUpdate.ScriptRunDelayedFixedFrameRate)] = () => Resume(typeof(WaitForFixedUpdate)),
            [typeof(Update.ScriptRunBehaviourUpdate)] = () => Lifecycle.SendToStarted("Update"),
            [typeof(Update.ScriptRunDelayedDynamicFrameRate)] = () => Resume(null),
            [typeof(PreLateUpdate.DirectorUpdateAnimationBegin)] = Animator.AdvanceAll,
            [typeof(PreLateUpdate.ScriptRunBehaviourLateUpdate)] = () => Lifecycle.SendToStarted("LateUpdate"),
            [typeof(PostLateUpdate.ScriptRunDelayedDynamicFrameRate)] = Lifecycle.RunDelayedCalls,
            [typeof(PostLateUpdate.PlayerSendFrameComplete)] = () => Coroutines.Resume(typeof(WaitForEndOfFrame)),
        };

        public static PlayerLoopSystem Default() => new PlayerLoopSystem
        {
            subSystemList = new[]
            {
                Phase<Initialization>(), Phase<EarlyUpdate>(), Phase<FixedUpdate>(), Phase<PreUpdate>(), Phase<Update>(), Phase<PreLateUpdate>(), Phase<PostLateUpdate>(),
            },
        };

        public static void RunFrame()
        {
            Time.BeginFrame();
            Lifecycle.FollowAll();
            Run(PlayerLoop.Current);
        }

        private static PlayerLoopSystem Phase<T>()
        {
            Type[] systems = typeof(T).GetNestedTypes();
            Array.Sort(systems, (one, other) => one.MetadataToken - other.MetadataToken);
            return new PlayerLoopSystem { type = typeof(T), subSystemList = Array.ConvertAll(systems, system => new PlayerLoopSystem { type = system }) };
        }

        private static void Run(PlayerLoopSystem system)
        {
            if (system.type != typeof(FixedUpdate))
                RunOnce(system);
            while (system.type == typeof(FixedUpdate) && Time.TryFixedStep())
                RunOnce(system);
        }

        private static void RunOnce(PlayerLoopSystem system)
        {
            if (system.type != null && NativeSystems.TryGetValue(system.type, out Action native))
                native();
            Scripts.Run(update => update?.Invoke(), system.updateDelegate);
            foreach (PlayerLoopSystem part in system.subSystemList ?? Array.Empty<PlayerLoopSystem>())
                Run(part);
        }

        private static void Resume(Type? awaited)
        {
            Coroutines.Resume(awaited);
            Lifecycle.RunDelayedCalls();
        }
    }
}
