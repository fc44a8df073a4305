using System;
using UnityEditor.Build.Reporting;

namespace UnityEditor.Build
{
    public interface IOrderedCallback
    {
        int callbackOrder { get; }
    }

    public interface IPreprocessBuildWithReport : IOrderedCallback
    {
        void OnPreprocessBuild(BuildReport report);
    }

#if UNITY_6000_3_OR_NEWER
    public interface IPreprocessBuildWithContext : IOrderedCallback
    {
        void OnPreprocessBuild(BuildCallbackContext ctx);
    }

    public class BuildCallbackContext
    {
        internal BuildCallbackContext() { }

        public bool IsPlayerBuild => throw new StandIn.DeclaredOnlyException();
    }
#endif

    public class BuildFailedException : Exception
    {
        public BuildFailedException(string message) : base(message) { }
    }
}
