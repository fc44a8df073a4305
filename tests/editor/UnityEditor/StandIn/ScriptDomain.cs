using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Threading;
using UnityEditor;
using UnityEditor.Callbacks;
using UnityEditor.Compilation;
using UnityEditor.PackageManager;
using UnityEngine;

namespace StandIn
{
    /// <summary>Made by the host in each new domain.</summary>
    internal sealed class ScriptDomain : MarshalByRefObject, IScriptDomain
    {
        private readonly MainThreadContext context = new MainThreadContext();
        private readonly Stopwatch sinceLastTick = new Stopwatch();

        public bool ReloadsOnPlay =>
            !EditorSettings.enterPlayModeOptionsEnabled || !EditorSettings.enterPlayModeOptions.HasFlag(EnterPlayModeOptions.DisableDomainReload);

        public override object? InitializeLifetimeService() => null;

        public void Load(IEditorHost host, EditorSession session, string[] assemblyPaths)
        {
            Native.Attach(host, session);
#if NET
            var own = System.Runtime.Loader.AssemblyLoadContext.GetLoadContext(typeof(ScriptDomain).Assembly)!;
            Enter(() => TypeCache.Index(assemblyPaths.Select(own.LoadFromAssemblyPath)));
#else
            AppDomain.CurrentDomain.UnhandledException += (_, failure) =>
            {
                if (failure.ExceptionObject is Exception exception and not ThreadAbortException)
                    UnityEngine.Debug.LogException(exception);
            };
            Enter(() => TypeCache.Index(assemblyPaths.Select(System.Reflection.Assembly.LoadFrom)));
#endif
            Enter(() => Survivors.Restore(typeof(ScriptDomain).Assembly));
            Enter(AssetIndex.ImportAtStartUp);
            Enter(PlayerSettings.ServeApplication);
            Enter(UnityEditor.SceneManagement.EditorSceneManager.FollowAssets);

            foreach (Type type in TypeCache.GetTypesWithAttribute<InitializeOnLoadAttribute>())
                Enter(() => RuntimeHelpers.RunClassConstructor(type.TypeHandle));
            InvokeEach(TypeCache.GetMethodsWithAttribute<InitializeOnLoadMethodAttribute>());
            InvokeEach(TypeCache.GetMethodsWithAttribute<DidReloadScripts>()
                .OrderBy(method => method.GetCustomAttribute<DidReloadScripts>().Order));
            Enter(AssemblyReloadEvents.RaiseAfter);
        }

        public void Tick()
        {
            SynchronizationContext.SetSynchronizationContext(context);
            sinceLastTick.Restart();

            // Unity has a scene open by its first tick, whether or not a script asks for one.
            _ = Scenes.All;

            // Unity runs posted work from the player loop (UnitySynchronizationContext.ExecuteTasks), which a pause stops.
            if (!PlayerLoop.IsPaused)
                context.RunPosted();
            EditorApplication.Tick();
            Native.Session.Shared.CountTick();
        }

        public void TickUntilHostHasWork()
        {
            EditorSession session = Native.Session;
            do
            {
                session.Shared.WaitForWake((int)Math.Max(0, session.TickMilliseconds - sinceLastTick.ElapsedMilliseconds));
                Tick();
            }
            while (!session.Shared.HostHasWork);
        }

        public void Log(string type, string message) =>
            Enter(() => Application.WriteLog(Enum.Parse<LogType>(type), message, ""));

        public bool ExecuteMenuItem(string path)
        {
            bool ran = false;
            Enter(() => ran = EditorApplication.ExecuteMenuItem(path));
            return ran;
        }

        public bool IsMenuItemChecked(string path)
        {
            Enter(() => MenuBar.OpenMenuOf(path));
            return Menu.GetChecked(path);
        }

        public void ImportAssets() => Enter(AssetIndex.ImportAll);

        public void RaiseCompilationStarted() => Enter(CompilationPipeline.RaiseStarted);

        public void RaiseAssemblyCompilationFinished(string outputPath, MessageRecord[] messages) =>
            Enter(() => CompilationPipeline.RaiseAssemblyFinished(outputPath, messages));

        public void RaiseCompilationFinished() => Enter(CompilationPipeline.RaiseFinished);

        public void RaisePlayModeStateChanged(string state) =>
            Enter(() => EditorApplication.RaisePlayModeStateChanged(Enum.Parse<PlayModeStateChange>(state)));

        public void RaisePackageRemoval(PackageRecord package) => Enter(() => Events.RaiseRemoval(package));

        public void RaiseBeforeAssemblyReload()
        {
            Enter(AssemblyReloadEvents.RaiseBefore);
            Enter(Lifecycle.DisableAll);
            Enter(() => Survivors.Save(typeof(ScriptDomain).Assembly));
        }

        public void RaiseQuitting() => Enter(EditorApplication.RaiseQuitting);

        private void InvokeEach(IEnumerable<MethodInfo> methods)
        {
            foreach (MethodInfo method in methods)
                Enter(() => method.Invoke(null, null));
        }

        private void Enter(Action action)
        {
            SynchronizationContext.SetSynchronizationContext(context);
            Scripts.Run(action);
        }
    }
}
