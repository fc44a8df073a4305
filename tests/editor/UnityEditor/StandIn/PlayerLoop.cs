using System.Linq;
using System.Reflection;
using UnityEditor;
using UnityEngine;

namespace StandIn
{
    /// <summary>Starts and ends the game, and runs one of its frames in each tick.</summary>
    internal static class PlayerLoop
    {
        /// <summary>However often a step was asked for, the next tick makes one.</summary>
        public static bool IsStepDue { get; set; }

        public static bool IsPaused => Native.Session.Shared is { IsPlaying: true, IsPaused: true } && !IsStepDue;

        /// <summary>This Editor never has the focus, so without Run In Background the game stays on its first frame.</summary>
        public static void Tick()
        {
            SharedState shared = Native.Session.Shared;
            bool isDue = shared.IsPlaying && (Time.Frames == 0 || IsStepDue || (!shared.IsPaused && Application.runInBackground));
            IsStepDue = false;
            if (isDue)
                ProfilerSession.Record(GameLoop.RunFrame);
        }

        /// <summary>The order is that of the manual's page on RuntimeInitializeOnLoadMethodAttribute.</summary>
        public static void Begin()
        {
            Initialize(RuntimeInitializeLoadType.SubsystemRegistration);
            Initialize(RuntimeInitializeLoadType.AfterAssembliesLoaded);
            Initialize(RuntimeInitializeLoadType.BeforeSplashScreen);
            Lifecycle.IsOn = true;
            Initialize(RuntimeInitializeLoadType.BeforeSceneLoad);
            Lifecycle.FollowAll();
            Initialize(RuntimeInitializeLoadType.AfterSceneLoad);
        }

        public static void End()
        {
            Lifecycle.EndAll();
            Time.Reset();
            BoxPhysics.Reset();
        }

        private static void Initialize(RuntimeInitializeLoadType moment)
        {
            foreach (MethodInfo method in TypeCache.GetMethodsWithAttribute<RuntimeInitializeOnLoadMethodAttribute>()
                .Where(each => each.GetCustomAttribute<RuntimeInitializeOnLoadMethodAttribute>().loadType == moment))
                Scripts.Run(() => method.Invoke(null, null));
        }
    }
}
