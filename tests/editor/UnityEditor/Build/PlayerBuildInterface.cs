using UnityEditor.Compilation;

namespace UnityEditor.Build.Player
{
    public struct ScriptCompilationSettings
    {
    }

    public struct ScriptCompilationResult
    {
    }

    public static class PlayerBuildInterface
    {
        /// <summary>Raises the events of a compile in which no assembly has to be built again.</summary>
        public static ScriptCompilationResult CompilePlayerScripts(ScriptCompilationSettings input, string outputFolder)
        {
            CompilationPipeline.RaiseStarted(isForEditor: false);
            CompilationPipeline.RaiseFinished();
            return default;
        }
    }
}
